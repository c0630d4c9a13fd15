package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"omen/internal/clip"
	"omen/internal/i18n"
)

var (
	textRefused   = i18n.Text{EN: "the model server answered %d: %s", JA: "モデルのサーバーがエラー %d を返しました：%s"}
	textWithCause = i18n.Text{EN: "%s (%v)", JA: "%s（%v）"}
)

// refusal is an error that a server answered with.
type refusal struct {
	status  int
	message string
	// shown, if set, is the message without anything that it may have quoted.
	shown      string
	retryAfter time.Duration
	// llama.cpp gives these with an overflow.
	context, promptTokens int
}

func (r *refusal) Error() string { return r.In(i18n.English) }

// In words the refusal in a language. The server's own message stays as it is.
func (r *refusal) In(lang string) string {
	text := textRefused.With(r.status, clip.To(cmp.Or(r.shown, r.message), 400))
	if cause := r.cause(); cause != nil && cause != ErrRejected {
		text = textWithCause.With(text, cause)
	}
	return text.In(lang)
}

// longestRefusal is how many characters of a server's error are read.
const longestRefusal = 2000

// errorDetail has the fields that servers put in an error.
type errorDetail struct {
	Message, Param, Type string
	Code                 json.RawMessage
	Metadata             struct{ Raw string }
	Context              int `json:"n_ctx"`
	PromptTokens         int `json:"n_prompt_tokens"`
}

// namedCode returns the error's code if that is a word and not a status.
func (d errorDetail) namedCode() string {
	var code string
	if json.Unmarshal(d.Code, &code) != nil || code == d.Type {
		return ""
	}
	return code
}

// readErrorDetail reads an error body, which may be an object, nested or flat, a
// string, or an array of either. Plain text gives the zero value.
func readErrorDetail(body []byte) errorDetail {
	var array []json.RawMessage
	if json.Unmarshal(body, &array) == nil && len(array) > 0 {
		body = array[0]
	}
	var envelope struct{ Error json.RawMessage }
	if json.Unmarshal(body, &envelope) == nil && envelope.Error != nil {
		body = envelope.Error
	}
	var detail errorDetail
	if json.Unmarshal(body, &detail.Message) != nil {
		json.Unmarshal(body, &detail) // The fields that do fit are kept.
	}
	return detail
}

// refusal reads a server's error, and keeps the API key out of its message.
func (p *Provider) refusal(status int, header http.Header, body []byte) *refusal {
	detail := readErrorDetail(body)
	r := &refusal{
		status:       status,
		message:      string(bytes.TrimSpace(body)),
		retryAfter:   retryAfter(header),
		context:      detail.Context,
		promptTokens: detail.PromptTokens,
	}
	if detail.Message != "" {
		parts := strings.Join([]string{detail.Message, detail.Metadata.Raw, detail.Param, detail.Type, detail.namedCode()}, " ")
		r.message = strings.Join(strings.Fields(parts), " ")
	}
	if status == http.StatusOK { // The error came in place of a reply.
		r.status = http.StatusBadGateway
		if code, _ := strconv.Atoi(strings.Trim(string(detail.Code), `"`)); code >= 400 && code < 600 {
			r.status = code
		}
	}
	if key := p.config.APIKey; len(key) >= 8 {
		r.message = strings.ReplaceAll(r.message, key, "[key]")
	}
	r.message = clip.To(r.message, longestRefusal)
	return r
}

// retryAfter returns zero if the server names no wait.
func retryAfter(header http.Header) time.Duration {
	after := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(after, 64); err == nil {
		return time.Duration(min(seconds, 86400) * float64(time.Second))
	}
	if at, err := http.ParseTime(after); err == nil {
		return time.Until(at)
	}
	return 0
}

// quirk is a set of things that a server will not take as they are first sent.
type quirk uint

const (
	promptTools quirk = 1 << iota
	completionTokens
	noTokenLimit
	noTemperature
	lowEffort
	noReasoningSwitch
	noReasoningEcho
	blankReasoning
	noUsage
	noSchema
	noSystemRole
	noImages
	noOdds
)

func (q quirk) has(other quirk) bool { return q&other == other }

// wording is a regular expression that is compiled at each use. Refusals are rare, and
// all of these patterns together would otherwise hold much memory.
type wording string

func (w wording) compile() *regexp.Regexp { return regexp.MustCompile(string(w)) }

func (w wording) MatchString(message string) bool { return w.compile().MatchString(message) }

// Servers have no common codes for refusals, so their words have to be matched.
// All such matching is here and in cause.go. The first rule that would change the request wins.
var (
	overflowWords    = wording(`(?i)context[ _](length|size|window)|prompt is too long|too many tokens|token count.*exceeds|maximum model length`)
	contextSizeWords = wording(`(?i)(?:maximum context length is|context length of only|context size \(|tokens >|tokens allowed \(|maximum model length of|n_ctx:) ?(\d+)`)
	lackingWords     = wording(`(?i)not support|unsupported|requires|must alternate|only user and`)
	ruleWords        = wording(`(?i)unrecogni[sz]ed|unknown (name|field|param|arg)|deprecated|not (allowed|permitted|enabled)|` +
		`must be (['"]|passed)|is missing in|only works|no endpoints|mandatory|invalid (value|option)`)
	crowdedWords   = wording(`(?i)context size has been exceeded`)
	reasoningWords = wording(`(?i)reasoning|think|chat_template_kwargs`)
	permanentWords = wording(`(?i)image input is not supported`)

	remedies = []struct {
		quirk  quirk
		words  wording
		notice string
	}{
		{completionTokens, wording(`max_tokens.*max_completion_tokens`), "sending max_completion_tokens in place of max_tokens"},
		{noOdds, wording(`(?i)log_?probs`), "the server gives no odds of tokens, so look-ups in memory go by the model's word"},
		{blankReasoning, wording(`(?i)(reasoning_content|thinking).{0,60}(missing|must be passed|required)|missing.{0,20}reasoning_content`), "the server wants reasoning with every earlier reply, so it gets a blank where none is kept"},
		{noReasoningEcho, wording(`reasoning_(content|details)|['".]reasoning['":]`), "the server refuses its own reasoning, so that is not sent back"},
		{noImages, wording(`(?i)image|vision|multi-?modal|content.*string`), ""},
		{promptTools, wording(`(?i)\btools?\b|tool[_-]choice|function.?call`), "the model has no native tool calls, so skills are described in the prompt"},
		{noTemperature, wording(`(?i)temperature`), "the model takes no temperature, so none is sent"},
		{lowEffort, reasoningWords, "the model cannot stop reasoning, so it is asked for a low effort"},
		{noReasoningSwitch, reasoningWords, "the server has no switch for this model's reasoning"},
		{noUsage, wording(`stream_options|include_usage`), "the server reports no token counts"},
		{noSchema, wording(`(?i)response_format|json_schema|structured output|grammar`), "the server enforces no JSON schema"},
		{noTokenLimit, wording(`max_(completion_|output_)?tokens`), "the server refuses the limit on reply length, so none is sent"},
		{noSystemRole, wording(`(?i)(system|developer) (role|message|instruction|prompt)|role.*'system'|only user and assistant roles`), "the model has no system role, so the persona opens the first message"},
		{promptTools, wording(`(?i)roles must alternate`), ""},
		{noSystemRole, wording(`(?i)roles must alternate`), ""},
	}
)

// overflow reports whether the prompt was too long, and the context if named.
func (r *refusal) overflow() (context int, ok bool) {
	if r.status == http.StatusTooManyRequests || r.cause() == ErrFiltered || !overflowWords.MatchString(r.message) {
		return 0, false
	}
	if match := contextSizeWords.compile().FindStringSubmatch(r.message); match != nil {
		context, _ = strconv.Atoi(match[1])
	}
	return cmp.Or(r.context, context), true
}

// mayBeCrowdedOut reports llama.cpp's refusal for a full context, which its slots may share.
func (r *refusal) mayBeCrowdedOut() bool { return crowdedWords.MatchString(r.message) }

// remedy returns the quirk that the refusal points to, among those that would change the
// request, or zero.
func (r *refusal) remedy(available quirk) quirk {
	switch r.status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusTooManyRequests:
		return 0
	}
	if r.cause() == ErrFiltered || r.status == http.StatusRequestEntityTooLarge {
		return available & noImages // The server may object to a picture alone.
	}
	for _, remedy := range remedies {
		if available.has(remedy.quirk) && remedy.words.MatchString(r.message) {
			return remedy.quirk
		}
	}
	return 0
}

// namesNoCause reports whether the server may have refused any one of the request's fields.
func (r *refusal) namesNoCause() bool {
	return r.cause() == ErrRejected && (r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity)
}

// statesRule reports whether the server says that it will always refuse such a request, as
// opposed to having failed by mishap.
func (r *refusal) statesRule() bool {
	return lackingWords.MatchString(r.message) || r.status < http.StatusInternalServerError && ruleWords.MatchString(r.message)
}

// isTransient reports whether the same request may succeed later.
func (r *refusal) isTransient() bool {
	isBusyOrDown := r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout || r.status >= 500
	return isBusyOrDown && r.cause() == nil && !permanentWords.MatchString(r.message)
}

// isOutage reports whether an error is a server's word that it is down, or a proxy's for it.
func isOutage(err error) bool {
	r, refused := errors.AsType[*refusal](err)
	return refused && r.status >= http.StatusBadGateway && r.isTransient()
}

func (p *Provider) logQuirks(model string, quirks quirk) {
	for _, remedy := range remedies {
		if quirks.has(remedy.quirk) && remedy.notice != "" {
			p.log.Info(remedy.notice, "model", model)
		}
	}
}
