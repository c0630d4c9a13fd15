package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"omen/agent"
	"omen/bot"
	"omen/internal/i18n"
	"omen/store"
)

var textCannotListen = i18n.Text{EN: "OMEN_LISTEN: %w", JA: "OMEN_LISTEN のアドレスで待ち受けできません：%w"}

// startMonitor serves /healthz and /metrics until the returned server is closed.
func startMonitor(address string, health http.Handler, metrics *prometheus.Registry, log *slog.Logger) (*http.Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, i18n.Errorf(textCannotListen, err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /healthz", health)
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second, IdleTimeout: time.Minute}
	go server.Serve(listener)
	log.Info("serving /healthz and /metrics", "address", listener.Addr().String())
	return server, nil
}

func healthHandler(status *bot.Status, s store.Store) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		ctx, cancel := context.WithTimeout(req.Context(), 2*time.Second)
		defer cancel()
		owned, connected, known := status.Shards()
		switch {
		case !known || connected < owned:
			http.Error(w, "the gateway is down", http.StatusServiceUnavailable)
		case s.Whole(ctx) != nil:
			http.Error(w, "the store is out of reach", http.StatusServiceUnavailable)
		case owned == 0:
			fmt.Fprintln(w, "standby")
		default:
			fmt.Fprintln(w, "ok")
		}
	}
}

func newMetrics(status *bot.Status, stats *agent.Stats, busyChannels func() int) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		counter("omen_model_requests_total", "Chat requests that a model took up.", nil, &stats.Requests),
		counter("omen_discord_rate_limits_total", "Requests that Discord answered with 429.", nil, &status.RateLimited),
		gauge("omen_busy_channels", "Channels with a turn running or waiting.", busyChannels),
		gauge("omen_shards_owned", "Gateway shards that this process owns.", func() int {
			owned, _, _ := status.Shards()
			return owned
		}),
		gauge("omen_shards_connected", "Those of them that are connected.", func() int {
			_, connected, _ := status.Shards()
			return connected
		}),
	)
	registerLabelled := func(name, help, label string, countByValue map[string]*atomic.Int64) {
		for value, count := range countByValue {
			registry.MustRegister(counter(name, help, prometheus.Labels{label: value}, count))
		}
	}
	registerLabelled("omen_turns_total", "Turns that have ended.", "outcome", map[string]*atomic.Int64{
		"answered": &stats.Answered,
		"failed":   &stats.Failed,
	})
	registerLabelled("omen_refused_messages_total", "Messages refused at a limit.", "limit", map[string]*atomic.Int64{
		"length": &stats.TooLong,
		"queue":  &stats.TooMany,
		"rate":   &stats.TooFast,
		"budget": &stats.OverBudget,
	})
	registerLabelled("omen_tokens_total", "Tokens spent, reported or estimated.", "kind", map[string]*atomic.Int64{
		"prompt":     &stats.PromptTokens,
		"completion": &stats.CompletionTokens,
	})
	return registry
}

func counter(name, help string, labels prometheus.Labels, count *atomic.Int64) prometheus.Collector {
	options := prometheus.CounterOpts{Name: name, Help: help, ConstLabels: labels}
	return prometheus.NewCounterFunc(options, func() float64 { return float64(count.Load()) })
}

func gauge(name, help string, read func() int) prometheus.Collector {
	options := prometheus.GaugeOpts{Name: name, Help: help}
	return prometheus.NewGaugeFunc(options, func() float64 { return float64(read()) })
}
