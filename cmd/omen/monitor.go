package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"omen/bot"
)

// monitor serves /healthz and /metrics until stop is called.
func (a *app) monitor(r *running, status *bot.Status) (stop func() error, _ error) {
	listener, err := net.Listen("tcp", a.listen)
	if err != nil {
		return nil, fmt.Errorf("OMEN_LISTEN: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(metrics(r, status), promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, req *http.Request) {
		ctx, cancel := context.WithTimeout(req.Context(), 2*time.Second)
		defer cancel()
		switch owned, connected, known := status.Shards(); {
		case !known || connected < owned:
			http.Error(w, "the gateway is down", http.StatusServiceUnavailable)
		case r.store.Whole(ctx) != nil:
			http.Error(w, "the store is out of reach", http.StatusServiceUnavailable)
		case owned == 0:
			fmt.Fprintln(w, "standby")
		default:
			fmt.Fprintln(w, "ok")
		}
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second, IdleTimeout: time.Minute}
	go server.Serve(listener)
	a.log.Info("serving /healthz and /metrics", "address", listener.Addr().String())
	return server.Close, nil
}

func metrics(r *running, status *bot.Status) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	gauge := func(name, help string, read func() int) {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) }))
	}
	counters := func(name, help, label string, byValue map[string]*atomic.Int64) {
		for value, count := range byValue {
			options := prometheus.CounterOpts{Name: name, Help: help}
			if label != "" {
				options.ConstLabels = prometheus.Labels{label: value}
			}
			registry.MustRegister(prometheus.NewCounterFunc(options, func() float64 { return float64(count.Load()) }))
		}
	}
	stats := r.Stats()
	counters("omen_turns_total", "Turns that have ended.", "outcome", map[string]*atomic.Int64{"answered": &stats.Answered, "failed": &stats.Failed})
	counters("omen_refused_messages_total", "Messages refused at a limit.", "limit", map[string]*atomic.Int64{
		"length": &stats.TooLong, "queue": &stats.TooMany, "rate": &stats.TooFast, "budget": &stats.OverBudget,
	})
	counters("omen_tokens_total", "Tokens spent, reported or estimated.", "kind", map[string]*atomic.Int64{"prompt": &stats.PromptTokens, "completion": &stats.CompletionTokens})
	counters("omen_model_requests_total", "Chat requests that a model took up.", "", map[string]*atomic.Int64{"": &stats.Requests})
	counters("omen_discord_rate_limits_total", "Requests that Discord answered with 429.", "", map[string]*atomic.Int64{"": &status.RateLimited})
	gauge("omen_busy_channels", "Channels with a turn running or waiting.", r.Busy)
	gauge("omen_shards_owned", "Gateway shards that this process owns.", func() int { owned, _, _ := status.Shards(); return owned })
	gauge("omen_shards_connected", "Those of them that are connected.", func() int { _, connected, _ := status.Shards(); return connected })
	return registry
}
