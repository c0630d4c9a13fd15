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
	hint := ""
	if cause := r.cause(); cause != nil && cause != ErrRejected {
		hint = " (" + cause.Error() + ")"
	}
	message := []rune(r.message)
	return fmt.Sprintf("the model server answered %d: %s%s", r.status, string(message[:min(len(message), 400)]), hint)
}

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
		if code, _ := strconv.Atoi(string(detail.Code)); code >= 400 && code < 600 {
			r.status = code
		}
	}
	if key := p.config.APIKey; len(key) >= 8 {
		r.message = strings.ReplaceAll(r.message, key, "[key]")
	}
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
	overflowWords    = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|too many tokens|token count.*exceeds|maximum model length`)
	contextSizeWords = regexp.MustCompile(`(?i)(?:maximum context length is|context length of only|context size \(|tokens >|tokens allowed \(|maximum model length of|n_ctx:) ?(\d+)`)
	lackingWords     = regexp.MustCompile(`(?i)not support|unsupported|requires|must alternate|only user and`)
	permanentWords   = regexp.MustCompile(`(?i)image input is not supported`)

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
	if r.status == http.StatusTooManyRequests || r.cause() == ErrFiltered || !overflowWords.MatchString(r.message) {
		return 0, false
	}
	if match := contextSizeWords.FindStringSubmatch(r.message); match != nil {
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
	if r.cause() == ErrFiltered {
		return available & noImages // The filter may object to a picture alone.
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

// isServersRule reports whether the server will always refuse such a request, as opposed
// to having failed by mishap.
func (r *refusal) isServersRule() bool { return r.status < 500 || lackingWords.MatchString(r.message) }

// isTransient reports whether the same request may succeed later.
func (r *refusal) isTransient() bool {
	isBusyOrDown := r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout || r.status >= 500
	return isBusyOrDown && r.cause() == nil && !permanentWords.MatchString(r.message)
}

func (p *Provider) logQuirks(model string, quirks quirk) {
	for _, remedy := range remedies {
		if quirks.has(remedy.quirk) && remedy.notice != "" {
			p.log.Info(remedy.notice, "model", model)
		}
	}
}
