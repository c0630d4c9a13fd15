package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

var (
	textRedirects  = i18n.Text{EN: "too many redirects", JA: "リダイレクトが多すぎます"}
	textBadAddress = i18n.Text{
		EN: "not an address such as http://localhost:11434/v1",
		JA: "アドレスは http://localhost:11434/v1 のように書いてください",
	}
	textNoneListed = i18n.Text{
		EN: "%w, and the server lists none: install one, or set OMEN_MODEL",
		JA: "%w。サーバーにもモデルがありません。モデルをインストールするか、OMEN_MODEL を設定してください",
	}
	textSeveralListed = i18n.Text{
		EN: "%w: set OMEN_MODEL to one of the server's %d, such as %s",
		JA: "%w。サーバーにある %d 個のモデルから1つを、OMEN_MODEL に設定してください（例：%s）",
	}
)

// OpenAI is the address used when no other is set.
const OpenAI = "https://api.openai.com/v1"

// Tool modes.
const (
	ToolsAuto   = "auto"
	ToolsNative = "native"
	ToolsPrompt = "prompt"
	// ToolsRouted keeps tools from the character's request. A request of its own
	// decides which skill a message calls for.
	ToolsRouted = "routed"
)

// Config describes a server. Zero values are found out or given a default.
type Config struct {
	BaseURL  string // as ParseBaseURL returns it
	APIKey   string
	Model    string
	ToolMode string
	// Context is how many tokens a request may fill, reply included.
	Context     int
	Concurrency int
	// Timeout is the longest silence to wait through.
	Timeout time.Duration
	// ExtraBody is a JSON object whose fields go into every chat request.
	ExtraBody string
	// Supervisor, if set, runs the server, and takes the place of BaseURL.
	Supervisor Supervisor
}

// Provider is one server, with all that has been learnt about it. It is safe
// for concurrent use.
type Provider struct {
	config Config
	log    *slog.Logger
	gate   gate
	// failedAt is when the provider last failed, in Unix nanoseconds.
	failedAt atomic.Int64

	// asking lets one caller probe while the rest wait, each under its context.
	asking chan struct{}
	mu     sync.Mutex
	server *server
	models map[string]*model
	// modelFailedAt is when each model last failed, by its name.
	modelFailedAt map[string]time.Time
	// launched is the address at which the supervisor last started the server.
	launched string
}

// NewProvider contacts nobody until the provider is used.
func NewProvider(config Config, log *slog.Logger) *Provider {
	return &Provider{
		config:        config,
		log:           log,
		asking:        make(chan struct{}, 1),
		models:        map[string]*model{},
		modelFailedAt: map[string]time.Time{},
	}
}

var httpClient = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = defaultConcurrency
	// A stream holds its buffers throughout, and its chunks are small.
	transport.ReadBufferSize = 1024
	transport.WriteBufferSize = 1024
	return &http.Client{Transport: transport, CheckRedirect: keepKeyHome}
}()

// keepKeyHome does for Anthropic's header what net/http does for Authorization.
func keepKeyHome(req *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	if len(via) >= maxRedirects {
		return i18n.Errorf(textRedirects)
	}
	if req.URL.Host != via[0].URL.Host {
		req.Header.Del(anthropicKeyHeader)
	}
	return nil
}

var versionSegment = lazyregexp.New(`/v\d[a-z\d]*(/|$)`)

// ParseBaseURL accepts an API's address with or without its scheme and /v1.
func ParseBaseURL(address string) (string, error) {
	schemeless := !strings.Contains(address, "://")
	if schemeless {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	isHTTP := err == nil && (u.Scheme == "http" || u.Scheme == "https")
	if !isHTTP || u.Hostname() == "" || u.RawQuery != "" {
		return "", i18n.Errorf(textBadAddress)
	}
	hasOtherPort := u.Port() != "" && u.Port() != "443"
	if schemeless && (isLocal(u.Hostname()) || hasOtherPort) {
		u.Scheme = "http"
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	if !versionSegment.MatchString(u.Path) {
		u.Path += "/v1"
	}
	return u.String(), nil
}

func isLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}

func (p *Provider) host() string {
	u, err := url.Parse(p.config.BaseURL)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// patience returns how long to wait for the first token and for each later
// one. A local model may have to load, and then read the prompt on a CPU.
func (p *Provider) patience(s *server) (first, later time.Duration) {
	first = 2 * time.Minute
	if s.kind != "" || isLocal(p.host()) {
		first = 10 * time.Minute
	}
	return cmp.Or(p.config.Timeout, first), cmp.Or(p.config.Timeout, 2*time.Minute)
}

// model is what is known of one model on a server.
type model struct {
	name   string
	server *server

	// parameters is the model's size, or zero if that is not known.
	parameters float64
	routed     bool
	// spokenAs has the names of the speakers whose prompts the model has read.
	spokenAs sync.Map

	mu sync.Mutex
	traits
}

// traits are the facts about a model that requests can correct.
type traits struct {
	Abilities
	quirks quirk
	// suspected are the quirks that mended the last request, though the server gave no reason.
	suspected quirk
	meter     meter
	// reasoningRoom is how many tokens the model has been found to need for reasoning.
	reasoningRoom int
	// reasonsInText is set if that reasoning comes as part of the reply's text.
	reasonsInText bool
	// thinks is set while the chat template is known to open a reasoning block.
	thinks bool
}

func (m *model) current() traits {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.traits
}

func (m *model) learn(change func(*traits)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.traits)
}

// loadOrProbe returns what load finds. If that is nil, it runs probe and hands the result
// to keep. load and keep run under the provider's lock.
func loadOrProbe[T any](ctx context.Context, p *Provider, load func() *T, probe func() (*T, error), keep func(*T)) (*T, error) {
	known := func() *T {
		p.mu.Lock()
		defer p.mu.Unlock()
		return load()
	}
	if v := known(); v != nil {
		return v, nil
	}
	select {
	case p.asking <- struct{}{}:
		defer func() { <-p.asking }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if v := known(); v != nil {
		return v, nil
	}
	v, err := probe()
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	keep(v)
	return v, nil
}

func (p *Provider) knownServer(ctx context.Context) (*server, error) {
	if _, err := p.address(ctx); err != nil {
		return nil, err
	}
	return loadOrProbe(ctx, p,
		func() *server { return p.server },
		func() (*server, error) { return p.probeServer(ctx) },
		func(s *server) {
			p.server = s
			p.gate.resize(cmp.Or(p.config.Concurrency, s.slots))
		})
}

func (p *Provider) knownModel(ctx context.Context, name string) (*model, error) {
	s, err := p.knownServer(ctx)
	if err != nil {
		return nil, err
	}
	name = cmp.Or(name, p.config.Model)
	if name == "" {
		name, err = p.OnlyModel(ctx)
		if err != nil {
			return nil, err
		}
	}
	return loadOrProbe(ctx, p,
		func() *model { return p.models[name] },
		func() (*model, error) { return p.probeModel(ctx, s, name) },
		func(m *model) { p.models[name] = m })
}

// forget drops what was learnt. A server that went away may come back with
// another model or context size.
func (p *Provider) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.server = nil
	clear(p.models)
}

// ErrNoModel means that no model is named and the server has several or none.
var ErrNoModel = i18n.Errorf(i18n.Text{EN: "no model is chosen", JA: "モデルが選ばれていません"})

// OnlyModel returns the server's one chat model.
func (p *Provider) OnlyModel(ctx context.Context) (string, error) {
	s, err := p.knownServer(ctx)
	if err != nil {
		return "", err
	}
	names := s.chatModels()
	if len(names) == 1 {
		return names[0], nil
	}
	p.forget() // A model may be installed later.
	if len(names) == 0 {
		return "", errors.Join(i18n.Errorf(textNoneListed, ErrNoModel), s.listErr)
	}
	examples := strings.Join(names[:min(len(names), 5)], ", ")
	return "", i18n.Errorf(textSeveralListed, ErrNoModel, len(names), examples)
}

// Listing says what a server is and which chat models it offers.
type Listing struct {
	Kind   string // empty unless it is a local server that Omen knows
	Models []string
}

// ErrNoList means that a server answers, but has no list of its models or refuses to give it.
var ErrNoList = i18n.Errorf(i18n.Text{EN: "the server does not list its models", JA: "サーバーからモデルの一覧を取得できません"})

// List asks the server afresh.
func (p *Provider) List(ctx context.Context) (Listing, error) {
	s, err := p.probeServer(ctx)
	if err == nil {
		err = s.listErr
	}
	r, refused := errors.AsType[*refusal](err)
	switch {
	case refused && r.status == http.StatusNotFound:
		return Listing{}, ErrNoList
	case refused:
		return Listing{}, fmt.Errorf("%w: %w", ErrNoList, err)
	case err != nil:
		return Listing{}, err
	}
	return Listing{s.kind, s.chatModels()}, nil
}

// Abilities are what a model is known or assumed to do.
type Abilities struct {
	Model       string
	Context     int
	NativeTools bool
	// Images is nil where the server does not say.
	Images *bool
}

// Abilities probes the model if it is not yet known.
func (r Route) Abilities(ctx context.Context) (Abilities, error) {
	m, err := r.Provider.knownModel(ctx, r.Model)
	if err != nil {
		return Abilities{}, err
	}
	t := m.current()
	t.NativeTools = !t.quirks.has(promptTools)
	return t.Abilities, nil
}

// mergeExtra adds the operator's fields, which win, to a request body.
func (p *Provider) mergeExtra(body map[string]json.RawMessage) error {
	if p.config.ExtraBody == "" {
		return nil
	}
	return json.Unmarshal([]byte(p.config.ExtraBody), &body)
}

// extraTokenLimit returns the limit on a reply among the operator's fields, or zero.
func (p *Provider) extraTokenLimit() int {
	var limits struct {
		Tokens           int32 `json:"max_tokens"`
		CompletionTokens int32 `json:"max_completion_tokens"`
	}
	if p.config.ExtraBody != "" {
		json.Unmarshal([]byte(p.config.ExtraBody), &limits) // A value of another type is no limit.
	}
	return int(max(limits.Tokens, limits.CompletionTokens))
}

// setsReasoning reports whether the operator's extra fields turn reasoning on or off.
func (p *Provider) setsReasoning() bool {
	return strings.Contains(p.config.ExtraBody, `"reasoning`) || strings.Contains(p.config.ExtraBody, `thinking`)
}
