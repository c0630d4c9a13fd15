package localmodel

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"omen/internal/i18n"
	"omen/internal/wait"
)

var (
	textNotLoaded = i18n.Text{EN: "the built-in model could not be loaded: %w", JA: "内蔵モデルを読み込めません：%w"}
	textExited    = i18n.Text{EN: "it exited", JA: "llama-server が終了しました"}
)

const (
	defaultContext = 8192
	// promptCacheMiB holds the router's prompt and several characters' between their turns.
	promptCacheMiB = 1024
	// batchTokens is small because the server drops a cancelled request only
	// between batches, and background work must give way to members quickly.
	batchTokens = 256
	// embeddingTokens holds the longest text that recall embeds.
	embeddingTokens = 512
	healthPeriod    = 100 * time.Millisecond
)

var errClosed = i18n.Errorf(i18n.Text{EN: "the built-in model has been stopped", JA: "内蔵モデルは停止しています"})

// Options size a server. Zero means the default.
type Options struct {
	// Context is the number of tokens that one request may fill.
	Context int
	// Slots is the number of requests served at once.
	Slots int
}

// Server keeps one llama-server running on loopback, from its first use until
// Close. It is safe for concurrent use.
type Server struct {
	installation *Installation
	options      Options
	log          *slog.Logger
	key          string

	starting   sync.Once
	supervisor sync.WaitGroup
	ctx        context.Context
	stop       context.CancelFunc

	mu      sync.Mutex
	current *launch
}

// launch is one run of the program.
type launch struct {
	// settled is closed once the model has loaded, or has failed to.
	settled chan struct{}
	// Either address or err is set before settled is closed.
	address string
	err     error
}

func newLaunch() *launch { return &launch{settled: make(chan struct{})} }

// NewServer starts nothing until the first call of Start or Await.
func NewServer(installation *Installation, options Options, log *slog.Logger) *Server {
	ctx, stop := context.WithCancel(context.Background())
	return &Server{
		installation: installation,
		options:      options,
		log:          log,
		key:          rand.Text(),
		ctx:          ctx,
		stop:         stop,
		current:      newLaunch(),
	}
}

// Key returns the API key, which keeps other programs on the machine out.
func (s *Server) Key() string { return s.key }

// Start has the model loaded in the background, unless that has begun.
func (s *Server) Start() { s.starting.Do(func() { s.supervisor.Go(s.supervise) }) }

// Await starts the server if need be, and returns its base URL once the model has
// loaded. The URL may change when the server is restarted.
func (s *Server) Await(ctx context.Context) (string, error) {
	s.Start()
	l := s.currentLaunch()
	select {
	case <-l.settled:
		return l.address, l.err
	case <-s.ctx.Done():
		return "", errClosed
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// IsReady reports whether the model is loaded at this moment.
func (s *Server) IsReady() bool {
	l := s.currentLaunch()
	select {
	case <-l.settled:
		return l.err == nil
	default:
		return false
	}
}

// Close ends the program and waits for it.
func (s *Server) Close() {
	s.stop()
	s.starting.Do(func() {}) // No later Await may start the supervisor.
	s.supervisor.Wait()
}

func (s *Server) currentLaunch() *launch {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *Server) prepareNextLaunch() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = newLaunch()
}

// supervise restarts the program whenever it ends. After a crash, requests wait
// for the next launch. After a failure to load, they get that error until the next try.
func (s *Server) supervise() {
	pauses := backoff.NewExponentialBackOff()
	for {
		l := s.currentLaunch()
		began := time.Now()
		err := s.run(l)
		if s.ctx.Err() != nil {
			return
		}
		loaded := l.address != ""
		if loaded {
			s.prepareNextLaunch()
		} else {
			l.err = i18n.Errorf(textNotLoaded, err)
			close(l.settled)
		}
		if loaded && time.Since(began) > pauses.MaxInterval {
			pauses.Reset()
		}
		s.log.Error("llama-server stopped, and will be started again", "error", err)
		if !wait.Sleep(s.ctx, pauses.NextBackOff()) {
			return
		}
		if !loaded {
			s.prepareNextLaunch()
		}
	}
}

// run runs the program to its end, and settles the launch if the model loads.
func (s *Server) run(l *launch) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	var output outputTail
	program := exec.CommandContext(s.ctx, s.installation.programPath, s.arguments(port)...)
	program.Env = childEnvironment(s.key)
	program.Stdout = &output
	program.Stderr = &output
	program.WaitDelay = time.Second // OMEN_LLAMA_SERVER may be a script whose child holds the pipe.
	release, err := startTethered(program)
	if err != nil {
		return err
	}
	defer release()

	running, exited := context.WithCancelCause(context.Background())
	go func() {
		err := program.Wait()
		exited(cmp.Or(err, i18n.Errorf(textExited)))
	}()
	root := "http://127.0.0.1:" + port
	if !awaitHealth(running, root) {
		return fmt.Errorf("%w\n%s", explainExit(context.Cause(running)), output.lastLines())
	}
	l.address = root + "/v1"
	close(l.settled)
	<-running.Done()
	// The error leaves out the server's output, which may quote members' prompts.
	return explainExit(context.Cause(running))
}

func (s *Server) arguments(port string) []string {
	common := []string{
		"--model", s.installation.modelPath,
		"--alias", s.installation.Model.Name,
		"--host", "127.0.0.1",
		"--port", port,
		"--offline",
		"--no-webui",
	}
	if s.installation.isEmbedder {
		tokens := strconv.Itoa(embeddingTokens)
		// Most embedding models must read a whole text in one batch.
		return append(common,
			"--embedding",
			"--parallel", "1",
			"--ctx-size", tokens,
			"--batch-size", tokens,
			"--ubatch-size", tokens,
			"--cache-ram", "0",
		)
	}
	slots := cmp.Or(s.options.Slots, 1)
	return append(common,
		"--parallel", strconv.Itoa(slots),
		"--ctx-size", strconv.Itoa(slots*cmp.Or(s.options.Context, defaultContext)),
		"--batch-size", strconv.Itoa(batchTokens),
		"--cache-ram", strconv.Itoa(promptCacheMiB),
		"--swa-full", // Without this flag, Gemma cannot use the prompt cache.
		"--reasoning", "off",
	)
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

// awaitHealth reports false if ctx ends before the model has loaded.
func awaitHealth(ctx context.Context, root string) bool {
	for !isHealthy(ctx, root) {
		if !wait.Sleep(ctx, healthPeriod) {
			return false
		}
	}
	return true
}

func isHealthy(ctx context.Context, root string) bool {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, root+"/health", nil)
	if err != nil {
		return false
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}
