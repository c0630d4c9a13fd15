package llm

import (
	"cmp"
	"errors"
	"net/url"
	"time"
)

// restAfterFailure is how long a route that has a fallback is skipped.
const restAfterFailure = time.Minute

func (r Route) modelName() string { return cmp.Or(r.Model, r.Provider.config.Model) }

// bench has a route's fallback take over for a while. A failure of the connection or the
// account benches the provider, and any other only the model. A rejection benches nothing,
// as the next prompt may pass.
func (r Route) bench(err error) {
	p := r.Provider
	_, isUnreachable := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, ErrRejected):
		p.log.Warn("a provider rejected a request, so its fallback gets that request", "error", err)
	case isUnreachable || errors.Is(err, ErrKey) || errors.Is(err, ErrCredit):
		p.failedAt.Store(time.Now().UnixNano())
		p.log.Warn("a provider failed, so its fallback takes over", "for", restAfterFailure, "error", err)
	default:
		p.mu.Lock()
		p.modelFailedAt[r.modelName()] = time.Now()
		p.mu.Unlock()
		p.log.Warn("a model failed, so its provider's fallback takes over its work", "for", restAfterFailure, "error", err)
	}
}

func (r Route) isResting() bool {
	p := r.Provider
	p.mu.Lock()
	defer p.mu.Unlock()
	isProviderResting := time.Since(time.Unix(0, p.failedAt.Load())) < restAfterFailure
	return isProviderResting || time.Since(p.modelFailedAt[r.modelName()]) < restAfterFailure
}
