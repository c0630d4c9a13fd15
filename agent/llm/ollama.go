package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"omen/internal/i18n"
)

var textPullFirst = i18n.Text{
	EN: "%w: run `ollama pull %s`, or choose another with OMEN_MODEL",
	JA: "%w。`ollama pull %s` を実行するか、OMEN_MODEL で別のモデルを選んでください",
}

// Ollama cuts a prompt that is too long without a word, persona and all. So its
// context and the model's token weights must be known before the first request.

const ollamaContext = 4096

type ollamaRequest struct {
	Model   string         `json:"model"`
	Prompt  string         `json:"prompt,omitempty"`
	Raw     bool           `json:"raw,omitempty"`
	Stream  bool           `json:"stream"`
	Options map[string]int `json:"options,omitempty"`
}

type ollamaShow struct {
	Capabilities []string
	RemoteHost   string `json:"remote_host"`
	Info         struct {
		Parameters float64 `json:"general.parameter_count"`
	} `json:"model_info"`
}

func (p *Provider) ollamaShow(ctx context.Context, s *server, name string) (show ollamaShow, err error) {
	err = p.ask(ctx, s.root()+"/api/show", ollamaRequest{Model: name}, &show)
	return show, err
}

func (p *Provider) markOllamaEmbedders(ctx context.Context, s *server) {
	for i, m := range s.listed {
		show, _ := p.ollamaShow(ctx, s, m.ID)
		// An embedder lists tools too if its template mentions them.
		if slices.Contains(show.Capabilities, "embedding") && !slices.Contains(show.Capabilities, "completion") {
			s.listed[i].Type = "embeddings"
		}
	}
}

// weighingSample is Japanese prose, on which tokenisers differ fourfold.
const weighingSample = "今夜は星がよく見えますね。昨日の会議では、来月の旅行の計画について話しました。グーを出したら勝てるかな？ 運勢は大吉です。"

func (p *Provider) probeOllama(ctx context.Context, m *model) error {
	show, err := p.ollamaShow(ctx, m.server, m.name)
	if r, ok := errors.AsType[*refusal](err); ok && r.status == http.StatusNotFound && strings.Contains(r.message, m.name) {
		return i18n.Errorf(textPullFirst, err, m.name)
	}
	if show.Capabilities != nil {
		m.NativeTools = slices.Contains(show.Capabilities, "tools")
		m.Images = new(slices.Contains(show.Capabilities, "vision"))
	}
	if show.RemoteHost != "" {
		return nil
	}
	m.parameters = show.Info.Parameters
	// Weighing also loads the model, and only a loaded model tells its context.
	p.weighOllamaTokens(ctx, m)
	p.readOllamaContext(ctx, m)
	return nil
}

// weighOllamaTokens measures how many tokens the model takes for a Japanese character.
func (p *Provider) weighOllamaTokens(ctx context.Context, m *model) {
	patience, _ := p.patience(m.server)
	loading, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var weighed struct {
		Tokens int `json:"prompt_eval_count"`
	}
	sample := ollamaRequest{Model: m.name, Prompt: weighingSample, Raw: true, Options: map[string]int{"num_predict": 1}}
	if p.ask(loading, m.server.root()+"/api/generate", sample, &weighed) == nil && weighed.Tokens > 0 {
		m.meter.wide = float64(weighed.Tokens) / float64(measure(weighingSample).wide)
	}
}

func (p *Provider) readOllamaContext(ctx context.Context, m *model) {
	var loaded struct {
		Models []struct {
			Name    string
			Context int `json:"context_length"`
		}
	}
	m.Context = cmp.Or(p.config.Context, ollamaContext)
	if p.ask(ctx, m.server.root()+"/api/ps", nil, &loaded) != nil {
		return
	}
	for _, l := range loaded.Models {
		isThisModel := strings.EqualFold(l.Name, m.name) || strings.EqualFold(l.Name, m.name+":latest")
		if isThisModel && l.Context > 0 {
			m.Context = l.Context
		}
	}
}

// Pull has an Ollama server download a model, and reports the bytes of each part.
func (p *Provider) Pull(ctx context.Context, name string, progress func(done, total int64)) error {
	s, err := p.knownServer(ctx)
	if err != nil {
		return err
	}
	defer p.forget()
	req, err := p.newRequest(ctx, s.root()+"/api/pull", ollamaRequest{Model: name, Stream: true})
	if err != nil {
		return err
	}
	resp, err := p.do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	lines := json.NewDecoder(resp.Body)
	for {
		var line struct {
			Status, Error    string
			Completed, Total int64
		}
		switch err := lines.Decode(&line); {
		case err == io.EOF:
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		case line.Error != "":
			return errors.New(line.Error)
		case line.Status == "success":
			return nil
		case line.Total > 0:
			progress(line.Completed, line.Total)
		}
	}
}
