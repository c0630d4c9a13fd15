package llm

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"omen/internal/i18n"
)

// These are the causes for which a server refuses a request for good. Match them with errors.Is.
var (
	// ErrRejected means that the server refused a request, and that no setting, parameter or
	// overflow explains why. What the prompt says may be the cause.
	ErrRejected = i18n.Errorf(i18n.Text{EN: "the model server rejected the request", JA: "モデルのサーバーにリクエストを拒否されました"})
	// ErrFiltered means that a content filter stopped the request or its reply. Such an error
	// also matches ErrRejected.
	ErrFiltered = i18n.Errorf(i18n.Text{
		EN: "the provider's content filter stopped the request",
		JA: "プロバイダーのコンテンツフィルターに止められました",
	})
	// ErrKey means that the server does not accept the API key.
	ErrKey = i18n.Errorf(i18n.Text{EN: "check the API key", JA: "API キーを確認してください"})
	// ErrCredit means that the account cannot pay for the request.
	ErrCredit = i18n.Errorf(i18n.Text{EN: "the account is out of credit", JA: "アカウントの残高が足りません"})
	// ErrQuota means that the account has used up its allowance for the day, or for some other long time.
	ErrQuota = i18n.Errorf(i18n.Text{EN: "the account has reached its usage limit for now", JA: "アカウントが現在の利用上限に達しています"})
	// ErrUnknownModel means that the server has no such model, or none that the key may use.
	ErrUnknownModel = i18n.Errorf(i18n.Text{EN: "check the model's name and the base URL", JA: "モデル名とサーバーのアドレスを確認してください"})
)

var (
	filterWords = wording(`(?i)content[ _-]?(filter|policy|management|moderation|exists risk)|moderation|` +
		`\bflagged\b|usage polic|policy.?violation|prohibited.content|data.?inspection|inappropriate|high.risk|` +
		`\bcensor|guardrail|sensitive[ _](content|word|information)|new_sensitive|safety (system|filter|polic|check|reason|setting)|敏感|违规`)
	keyWords = wording(`(?i)(invalid|incorrect|missing|expired)[ _](x-)?api[ _-]?key|api[ _-]?key[ _](is )?(not valid|invalid|expired)|` +
		`authentication[ _](error|fail)|not authenticated|reported as leaked`)
	closedAccountWords = wording(`(?i)(account|organi[sz]ation) (has been|was|is) (disabled|suspended|deactivated|terminated|banned)`)
	creditWords        = wording(`(?i)insufficient[ _](quota|credit|balance|funds)|credit balance|(out of|no|any) credits|` +
		`arrearage|billing[ _](hard|not)|spend(ing)?[ _](limit|cap)|key limit exceeded|specified API usage limit|exceeded_current_quota|` +
		`credits are depleted|budget( has been |_)exceeded|(余额|额度)(不足|已用尽)`)
	dailyWords        = wording(`(?i)per[ _-]?day|daily`)
	unknownModelWords = wording(`(?i)model[ _]not[ _](found|exist)|(unknown|invalid|no such)[ _]model|not a valid model|` +
		`model\b.{0,100}\b(does not exist|not found|decommissioned)|supported API model names|模型不存在`)
	deniedModelWords = wording(`(?i)(access to|not allowed to access) (the )?model`)
)

// cause returns the lasting cause of the refusal, or nil if it has none or is an overflow.
func (r *refusal) cause() error {
	isRejection := r.status == http.StatusBadRequest || r.status == http.StatusForbidden ||
		r.status == http.StatusUnprocessableEntity || r.status == http.StatusUnavailableForLegalReasons
	switch {
	case r.status == http.StatusUnauthorized && deniedModelWords.MatchString(r.message):
		return ErrUnknownModel // A proxy may limit a good key to some models.
	case r.status == http.StatusUnauthorized:
		return ErrKey
	case r.status == http.StatusPaymentRequired:
		return ErrCredit
	case r.status == http.StatusNotFound:
		return ErrUnknownModel
	case r.comesFromFilter():
		return ErrFiltered
	case creditWords.MatchString(r.message):
		return ErrCredit
	case keyWords.MatchString(r.message) || closedAccountWords.MatchString(r.message):
		return ErrKey
	case r.isLongLimit():
		return ErrQuota
	case !isRejection:
		return nil
	case unknownModelWords.MatchString(r.message) || deniedModelWords.MatchString(r.message):
		return ErrUnknownModel
	case overflowWords.MatchString(r.message):
		return nil
	}
	return ErrRejected
}

// comesFromFilter reports whether a filter has judged this request. A filter may also be named
// because it is busy or down, or as the reason for closing an account.
func (r *refusal) comesFromFilter() bool {
	isBusyOrDown := r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable || r.status == http.StatusGatewayTimeout
	return !isBusyOrDown && filterWords.MatchString(r.message) && !closedAccountWords.MatchString(r.message)
}

// isLongLimit reports a rate limit that will not lift in a moment.
func (r *refusal) isLongLimit() bool {
	const moment = 5 * time.Minute
	if r.status != http.StatusTooManyRequests {
		return false
	}
	return r.retryAfter > moment || r.retryAfter == 0 && dailyWords.MatchString(r.message)
}

// isFilterFinish reports whether a finish_reason says that a filter stopped the reply.
func isFilterFinish(reason string) bool {
	reason = strings.ToLower(reason)
	return strings.HasPrefix(reason, "content_filter") || slices.Contains([]string{"refusal", "sensitive", "safety", "prohibited_content"}, reason)
}

// Is lets errors.Is match a refusal with its cause.
func (r *refusal) Is(target error) bool {
	cause := r.cause()
	return cause == target || cause == ErrFiltered && target == ErrRejected
}
