package media

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"omen/internal/i18n"
)

// This file tells why a request to one of the services has failed, and whether it may be charged for.

// After these, a service has done no work.
var (
	ErrDown = i18n.Errorf(i18n.Text{EN: "the service is down or busy", JA: "サービスが停止しているか、混み合っています"})
	ErrKey  = i18n.Errorf(i18n.Text{
		EN: "the service does not accept the key, or the account has no credit",
		JA: "サービスが API キーを受け付けないか、アカウントの残高がありません",
	})
	ErrNotFound = i18n.Errorf(i18n.Text{EN: "the service has no such address or model", JA: "サービスに、そのアドレスかモデルがありません"})
	ErrRefused  = i18n.Errorf(i18n.Text{EN: "the service refused the request", JA: "サービスがリクエストを受け付けませんでした"})
)

// After these, a service may have done the work and charged for it.
var (
	ErrTooSlow  = i18n.Errorf(i18n.Text{EN: "the service took too long", JA: "サービスの応答が、時間内に返ってきませんでした"})
	ErrNoAnswer = i18n.Errorf(i18n.Text{EN: "the service's answer did not arrive", JA: "サービスの応答が届きませんでした"})
)

var textWithCause = i18n.Text{EN: "%w: %w", JA: "%w：%w"}

// WasFree reports whether an error shows that the service has done no work.
func WasFree(err error) bool {
	return errors.Is(err, ErrDown) || errors.Is(err, ErrKey) || errors.Is(err, ErrNotFound) || errors.Is(err, ErrRefused)
}

// CauseOf returns the error for an answer that is no success. It quotes nothing of the answer.
func CauseOf(status int, answer string) error {
	// OpenAI gives an empty account the status of a rate limit, and a wrong model may get any status.
	switch {
	case status == http.StatusGatewayTimeout: // The server behind the gateway may still be working.
		return ErrTooSlow
	case status == http.StatusUnauthorized || status == http.StatusPaymentRequired || status == http.StatusForbidden,
		strings.Contains(answer, "insufficient_quota") || strings.Contains(answer, "billing_hard_limit"):
		return ErrKey
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented,
		strings.Contains(answer, "model_not_found"):
		return ErrNotFound
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return ErrDown
	}
	return ErrRefused
}

// NetworkFailure returns the error for a request that got no answer, without the request's address.
func NetworkFailure(err error) error {
	cause := ErrNoAnswer
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		cause = ErrDown
	}
	return i18n.Errorf(textWithCause, cause, WithoutAddress(err))
}

// WithoutAddress drops the address from an error, as it may hold a password, a signature or a reply's words.
func WithoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
