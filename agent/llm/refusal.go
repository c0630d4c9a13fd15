package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// refusal is an error that a server answered with.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
	// llama.cpp gives these with an overflow.
	context, promptTokens int
}

func (r *refusal) Error() string {
	hint := map[int]string{
		http.StatusUnauthorized:    " (check the API key)",
		http.StatusPaymentRequired: " (the account is out of credit)",
		http.StatusNotFound:        " (check the model's name and the base URL)",
	}[r.status]
	message := []rune(r.message)
	return fmt.Sprintf("the model server answered %d: %s%s", r.status, string(message[:min(len(message), 400)]), hint)
}

// refusal reads an error body, which may be an object, nested or flat, a
// string, an array of either, or plain text.
func (p *Provider) refusal(status int, header http.Header, body []byte) *refusal {
	r := &refusal{status: status, message: string(bytes.TrimSpace(body))}
	var array []json.RawMessage
	if json.Unmarshal(body, &array) == nil && len(array) > 0 {
		body = array[0]
	}
	var envelope struct{ Error json.RawMessage }
	if json.Unmarshal(body, &envelope) == nil && envelope.Error != nil {
		body = envelope.Error
	}
	var detail struct {
		Message, Param, Type string
		Code                 json.RawMessage
		Metadata             struct{ Raw string }
		Context              int `json:"n_ctx"`
		PromptTokens         int `json:"n_prompt_tokens"`
	}
	if json.Unmarshal(body, &detail.Message) != nil {
		json.Unmarshal(body, &detail) // keeps whatever fields do fit
	}
	if detail.Message != "" {
		r.message = strings.Join(strings.Fields(strings.Join([]string{detail.Message, detail.Metadata.Raw, detail.Param, detail.Type}, " ")), " ")
	}
	r.context, r.promptTokens = detail.Context, detail.PromptTokens
	if status == http.StatusOK { // the error came in place of a reply
		code, _ := strconv.Atoi(string(detail.Code))
		if r.status = http.StatusBadGateway; code >= 400 && code < 600 {
			r.status = code
		}
	}
	if key := p.config.APIKey; len(key) >= 8 {
		r.message = strings.ReplaceAll(r.message, key, "[key]")
	}
	after := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(after, 64); err == nil {
		r.retryAfter = time.Duration(min(seconds, 86400) * float64(time.Second))
	} else if at, err := http.ParseTime(after); err == nil {
		r.retryAfter = time.Until(at)
	}
	return r
}

// quirk is a set of things that a server will not take as they are first sent.
type quirk uint

const (
	promptTools quirk = 1 << iota
	completionTokens
	noTokenLimit
	noTemperature
	noReasoningSwitch
	noUsage
	noSchema
	noSystemRole
	noImages
)

func (q quirk) has(other quirk) bool { return q&other == other }

// Servers have no common codes for refusals, so their words have to be matched.
// All such matching is here. The first rule that would change the request wins.
var (
	overflowWords = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|too many tokens|token count.*exceeds|maximum model length`)
	contextSize   = regexp.MustCompile(`(?i)(?:maximum context length is|context length of only|context size \(|tokens >|tokens allowed \(|maximum model length of|n_ctx:) ?(\d+)`)
	lackingWords  = regexp.MustCompile(`(?i)not support|unsupported|requires|must alternate|only user and`)
	lastingWords  = regexp.MustCompile(`(?i)insufficient_quota|image input is not supported`)

	remedies = []struct {
		quirk  quirk
		words  *regexp.Regexp
		notice string
	}{
		{completionTokens, regexp.MustCompile(`max_tokens.*max_completion_tokens`), "sending max_completion_tokens in place of max_tokens"},
		{noImages, regexp.MustCompile(`(?i)image|vision|multi-?modal|content.*string`), ""},
		{promptTools, regexp.MustCompile(`(?i)\btools?\b|tool[_-]choice|function.?call`), "the model has no native tool calls, so skills are described in the prompt"},
		{noTemperature, regexp.MustCompile(`(?i)temperature`), "the model takes no temperature, so none is sent"},
		{noReasoningSwitch, regexp.MustCompile(`(?i)reasoning|think|chat_template_kwargs`), "the server has no switch for this model's reasoning"},
		{noUsage, regexp.MustCompile(`stream_options|include_usage`), "the server reports no token counts"},
		{noSchema, regexp.MustCompile(`(?i)response_format|json_schema|structured output|grammar`), "the server enforces no JSON schema"},
		{noTokenLimit, regexp.MustCompile(`max_(completion_|output_)?tokens`), "the server refuses the limit on reply length, so none is sent"},
		{noSystemRole, regexp.MustCompile(`(?i)(system|developer) (role|message|instruction|prompt)|role.*'system'|only user and assistant roles`), "the model has no system role, so the persona opens the first message"},
		{promptTools, regexp.MustCompile(`(?i)roles must alternate`), ""},
		{noSystemRole, regexp.MustCompile(`(?i)roles must alternate`), ""},
	}
)

// overflow reports whether the prompt was too long, and the context if named.
func (r *refusal) overflow() (context int, ok bool) {
	if r.status == http.StatusTooManyRequests || !overflowWords.MatchString(r.message) {
		return 0, false
	}
	if match := contextSize.FindStringSubmatch(r.message); match != nil {
		context, _ = strconv.Atoi(match[1])
	}
	return cmp.Or(r.context, context), true
}

// remedy returns the quirks with which to try again, among those that would
// change the request, or zero.
func (r *refusal) remedy(available quirk) quirk {
	switch r.status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusTooManyRequests:
		return 0
	}
	for _, remedy := range remedies {
		if available.has(remedy.quirk) && remedy.words.MatchString(r.message) {
			return remedy.quirk
		}
	}
	if r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity {
		// No cause is named: drop the optional fields one by one.
		for _, q := range []quirk{noImages, noReasoningSwitch, noSchema, noUsage} {
			if available.has(q) {
				return q
			}
		}
	}
	return 0
}

// habitual reports whether a refusal is the server's rule rather than a mishap.
func (r *refusal) habitual() bool { return r.status < 500 || lackingWords.MatchString(r.message) }

// passing reports whether the same request may succeed later.
func (r *refusal) passing() bool {
	return (r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout || r.status >= 500) && !lastingWords.MatchString(r.message)
}

func (p *Provider) logQuirks(model string, quirks quirk) {
	for _, remedy := range remedies {
		if quirks.has(remedy.quirk) && remedy.notice != "" {
			p.log.Info(remedy.notice, "model", model)
		}
	}
}
