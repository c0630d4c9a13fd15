package llm

import (
	"errors"
	"net/http"
	"regexp"
)

// These are the causes for which a server refuses a request for good. Match them with errors.Is.
var (
	// ErrRejected means that the server refused a request, and that no setting, parameter or
	// overflow explains why. What the prompt says may be the cause.
	ErrRejected = errors.New("the model server rejected the request")
	// ErrFiltered means that a content filter stopped the request or its reply. Such an error
	// also matches ErrRejected.
	ErrFiltered = errors.New("the provider's content filter stopped the request")
	// ErrKey means that the server does not accept the API key.
	ErrKey = errors.New("check the API key")
	// ErrCredit means that the account cannot pay for the request.
	ErrCredit = errors.New("the account is out of credit")
	// ErrUnknownModel means that the server has no such model, or none that the key may use.
	ErrUnknownModel = errors.New("check the model's name and the base URL")
)

var (
	filterWords = regexp.MustCompile(`(?i)content[ _-]?(filter|policy|management|moderation|exists risk)|moderation|` +
		`\bflagged\b|usage polic|policy.?violation|prohibited.content|data.?inspection|inappropriate|high.risk|` +
		`censor|guardrail|sensitive[ _](content|word|information)|new_sensitive|safety (system|filter|polic|check|reason|setting)|敏感|违规`)
	keyWords = regexp.MustCompile(`(?i)(invalid|incorrect|missing|expired)[ _](x-)?api[ _-]?key|api[ _-]?key[ _](is )?(not valid|invalid|expired)|` +
		`authentication[ _](error|fail)|not authenticated`)
	creditWords = regexp.MustCompile(`(?i)insufficient[ _](quota|credit|balance|funds)|credit balance|(out of|no|any) credits|` +
		`arrearage|billing[ _](hard|not)|spending limit|key limit exceeded|specified API usage limit|exceeded_current_quota|余额不足`)
	unknownModelWords = regexp.MustCompile(`(?i)model[ _]not[ _](found|exist)|(unknown|invalid|no such)[ _]model|not a valid model|` +
		`model\b.{0,100}\b(does not exist|not found|decommissioned)|access to (the )?model`)
)

// cause returns the lasting cause of the refusal, or nil if it has none or is an overflow.
func (r *refusal) cause() error {
	isRejection := r.status == http.StatusBadRequest || r.status == http.StatusForbidden ||
		r.status == http.StatusUnprocessableEntity || r.status == http.StatusUnavailableForLegalReasons
	switch {
	case r.status == http.StatusUnauthorized:
		return ErrKey
	case r.status == http.StatusPaymentRequired:
		return ErrCredit
	case r.status == http.StatusNotFound:
		return ErrUnknownModel
	case r.status != http.StatusTooManyRequests && filterWords.MatchString(r.message):
		return ErrFiltered
	case creditWords.MatchString(r.message):
		return ErrCredit
	case !isRejection:
		return nil
	case keyWords.MatchString(r.message):
		return ErrKey
	case unknownModelWords.MatchString(r.message):
		return ErrUnknownModel
	case overflowWords.MatchString(r.message):
		return nil
	}
	return ErrRejected
}

// Is lets errors.Is match a refusal with its cause.
func (r *refusal) Is(target error) bool {
	cause := r.cause()
	return cause == target || cause == ErrFiltered && target == ErrRejected
}
