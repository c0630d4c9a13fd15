package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"omen/internal/i18n"
)

var textUnreachable = i18n.Text{EN: "reach the model server: %w", JA: "モデルのサーバーに接続できません：%w"}

// The local servers that Omen recognises.
const (
	Ollama   = "Ollama"
	llamaCpp = "llama.cpp"
	lmStudio = "LM Studio"
	vLLM     = "vLLM"
)

const (
	defaultConcurrency = 64
	defaultContext     = 8192
	// Beyond largestUsefulContext a longer prompt costs more than it brings. OMEN_CONTEXT overrides the limit.
	largestUsefulContext = 16384
	probeTimeout         = 10 * time.Second
	// llamaLoading is what llama.cpp answers to everything until its model is ready.
	llamaLoading = "Loading model"
)

// server is what a server has said about itself.
type server struct {
	kind    string
	baseURL string
	slots   int
	listed  []listedModel
	listErr error // Some proxies chat but will not list their models.
}

// listedModel has the fields that OpenAI, OpenRouter, vLLM and LM Studio list.
type listedModel struct {
	ID      string `json:"id"`
	OwnedBy string `json:"owned_by"`
	Type    string `json:"type"`

	ContextLength int `json:"context_length"`
	MaxModelLen   int `json:"max_model_len"`
	LoadedContext int `json:"loaded_context_length"`
	MaxContext    int `json:"max_context_length"`

	Parameters   []string `json:"supported_parameters"`
	Capabilities []string `json:"capabilities"`
	Architecture struct {
		Input []string `json:"input_modalities"`
	} `json:"architecture"`
	// Meta is llama.cpp's.
	Meta struct {
		Parameters float64 `json:"n_params"`
	} `json:"meta"`
}

func (s *server) root() string { return strings.TrimSuffix(s.baseURL, "/v1") }

func (s *server) chatModels() []string {
	var names []string
	for _, m := range s.listed {
		if m.ID != "" && m.Type != "embeddings" {
			names = append(names, m.ID)
		}
	}
	slices.Sort(names)
	return names
}

// newRequest makes a request outside the chat API: a GET, or a POST of body as JSON.
func (p *Provider) newRequest(ctx context.Context, address string, body any) (*http.Request, error) {
	method := http.MethodGet
	var payload []byte
	if body != nil {
		method = http.MethodPost
		payload = mustJSON(body)
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if p.config.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+p.config.APIKey)
	}
	return req, nil
}

// do turns every failing status into a *refusal.
func (p *Provider) do(req *http.Request) (*http.Response, error) {
	resp, err := httpClient.Do(req)
	if err != nil || resp.StatusCode < 300 {
		return resp, err
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10))
	return nil, p.refusal(resp.StatusCode, resp.Header, body)
}

func (p *Provider) ask(ctx context.Context, address string, body, answer any) error {
	req, err := p.newRequest(ctx, address, body)
	if err != nil {
		return err
	}
	return p.decodeAnswer(req, answer)
}

// decodeAnswer sends a request, and passes over the answer's fields of an unexpected type.
func (p *Provider) decodeAnswer(req *http.Request, answer any) error {
	if _, bounded := req.Context().Deadline(); !bounded {
		ctx, cancel := context.WithTimeout(req.Context(), probeTimeout)
		defer cancel()
		req = req.WithContext(ctx)
	}
	resp, err := p.do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	err = json.NewDecoder(io.LimitReader(resp.Body, maxResponse)).Decode(answer)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return &refusal{status: http.StatusNotFound, message: "the answer is not JSON"}
	}
	return nil
}

func (p *Provider) list(ctx context.Context, address string) ([]listedModel, error) {
	var answer struct{ Data []listedModel }
	err := p.ask(ctx, address, nil, &answer)
	return answer.Data, err
}

const anthropicKeyHeader = "X-Api-Key"

// listModels asks in OpenAI's way, and then in Anthropic's, whose list refuses the
// header that its chat API takes.
func (p *Provider) listModels(ctx context.Context, baseURL string) ([]listedModel, error) {
	listed, listErr := p.list(ctx, baseURL+"/models")
	r, refused := errors.AsType[*refusal](listErr)
	mayWantOtherHeaders := refused && r.status >= http.StatusBadRequest && r.status <= http.StatusForbidden
	if !mayWantOtherHeaders || p.config.APIKey == "" {
		return listed, listErr
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+"/models?limit=1000", nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set(anthropicKeyHeader, p.config.APIKey)
	req.Header.Set("Anthropic-Version", "2023-06-01")
	var answer struct{ Data []listedModel }
	if p.decodeAnswer(req, &answer) != nil {
		return nil, listErr
	}
	return answer.Data, nil
}

func (p *Provider) probeServer(ctx context.Context) (*server, error) {
	address, err := p.address(ctx)
	if err != nil {
		return nil, err
	}
	s := &server{baseURL: address, slots: defaultConcurrency}
	s.listed, s.listErr = p.listModels(ctx, s.baseURL)
	r, refused := errors.AsType[*refusal](s.listErr)
	isLoading := refused && r.status == http.StatusServiceUnavailable && strings.Contains(r.message, llamaLoading)
	if s.listErr != nil && (!refused || isLoading) {
		return nil, i18n.Errorf(textUnreachable, s.listErr)
	}
	if refused && r.status == http.StatusNotFound && s.root() != s.baseURL {
		// A few APIs have no /v1.
		if listed, err := p.list(ctx, s.root()+"/models"); err == nil && len(listed) > 0 {
			s.baseURL = s.root()
			s.listed = listed
			s.listErr = nil
		}
	}
	if s.root() != s.baseURL && !p.isOpenAI() {
		p.identify(ctx, s)
	}
	return s, nil
}

// isOpenAI reports whether the server is the default one, which is spared the
// questions that only local servers answer.
func (p *Provider) isOpenAI() bool { return p.config.BaseURL == OpenAI }

// identify finds out which local server this is, if any, and how many slots it has.
func (p *Provider) identify(ctx context.Context, s *server) {
	var version struct{ Version string }
	if p.ask(ctx, s.root()+"/api/version", nil, &version) == nil && version.Version != "" {
		s.kind = Ollama
		s.slots = 1
		p.markOllamaEmbedders(ctx, s)
	} else if props, ok := p.llamaProps(ctx, s, ""); ok {
		s.kind = llamaCpp
		s.slots = max(props.Slots, 1)
	} else if slices.ContainsFunc(s.listed, func(m listedModel) bool { return m.OwnedBy == "vllm" }) {
		s.kind = vLLM
	} else if listed, _ := p.list(ctx, s.root()+"/api/v0/models"); len(listed) > 0 && listed[0].MaxContext > 0 {
		s.kind = lmStudio
		s.slots = 1
		s.listed = listed
	}
}

type llamaProps struct {
	Slots    int `json:"total_slots"`
	Settings *struct {
		Context int `json:"n_ctx"`
	} `json:"default_generation_settings"`
	Template string `json:"chat_template"`
	Caps     struct {
		Tools *bool `json:"supports_tools"`
	} `json:"chat_template_caps"`
	Modalities struct{ Vision *bool }
}

func (p *Provider) llamaProps(ctx context.Context, s *server, model string) (props llamaProps, ok bool) {
	address := s.root() + "/props"
	if model != "" {
		address += "?model=" + url.QueryEscape(model)
	}
	err := p.ask(ctx, address, nil, &props)
	return props, err == nil && props.Settings != nil
}

func (p *Provider) probeModel(ctx context.Context, s *server, name string) (*model, error) {
	m := &model{name: name, server: s, traits: traits{Abilities: Abilities{Model: name, NativeTools: true}, meter: defaultMeter}}
	if i := slices.IndexFunc(s.listed, func(l listedModel) bool { return l.ID == name }); i >= 0 {
		m.readListing(s.listed[i])
	} else if s.kind == llamaCpp && len(s.listed) == 1 { // It answers to any name with its one model.
		m.parameters = s.listed[0].Meta.Parameters
	}
	switch s.kind {
	case Ollama:
		if err := p.probeOllama(ctx, m); err != nil {
			return nil, err
		}
	case llamaCpp:
		if props, ok := p.llamaProps(ctx, s, name); ok {
			m.Context = props.Settings.Context
			m.Images = props.Modalities.Vision
			m.NativeTools = *cmp.Or(props.Caps.Tools, new(strings.Contains(props.Template, "tools")))
		}
	}

	p.chooseContext(m)
	if m.Images != nil && !*m.Images { // Ollama would take the picture and ignore it.
		m.quirks |= noImages
	}
	if p.isOpenAI() {
		m.quirks |= completionTokens
	}
	p.chooseToolMode(m)
	return m, nil
}

// chooseContext replaces the context that the server reported with the context to use.
func (p *Provider) chooseContext(m *model) {
	reported := m.Context
	m.Context = cmp.Or(p.config.Context, min(reported, largestUsefulContext), defaultContext)
	if reported > 0 && m.Context > reported {
		p.log.Warn("the server's context is smaller than the one set, so Omen keeps to the server's", "model", m.name, "set", m.Context, "server", reported)
		m.Context = reported
	}
}

func (p *Provider) chooseToolMode(m *model) {
	mode := cmp.Or(p.config.ToolMode, ToolsAuto)
	m.routed = mode == ToolsRouted || mode == ToolsAuto && p.isSmallAndLocal(m)
	switch {
	case mode == ToolsPrompt:
		m.quirks |= promptTools
	case mode != ToolsNative && !m.NativeTools:
		m.quirks |= promptTools
		if !m.routed {
			p.logQuirks(m.name, promptTools)
		}
	}
}

// lmStudioContext is what LM Studio gives a model that it loads on demand.
const lmStudioContext = 4096

func (m *model) readListing(l listedModel) {
	m.parameters = l.Meta.Parameters
	m.Context = cmp.Or(l.LoadedContext, l.MaxModelLen, l.ContextLength, min(l.MaxContext, lmStudioContext))
	if l.Parameters != nil {
		m.NativeTools = slices.Contains(l.Parameters, "tools")
	}
	if l.Architecture.Input != nil {
		m.Images = new(slices.Contains(l.Architecture.Input, "image"))
	}
	if m.server.kind == lmStudio {
		m.NativeTools = slices.Contains(l.Capabilities, "tool_use")
		m.Images = new(l.Type == "vlm")
	}
}

// mustJSON encodes one of this package's own values, which cannot fail.
func mustJSON(v any) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(b.Bytes())
}
