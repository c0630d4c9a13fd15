package skill

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"omen/internal/clip"
)

// This file asks the outside services that look-ups use.

const (
	serviceTimeout = 15 * time.Second
	maxAnswer      = 2 << 20
)

func (l *Library) userAgent() string {
	if l.services.Contact == "" {
		return "Omen/1 (a self-hosted Discord bot)"
	}
	return "Omen/1 (" + l.services.Contact + ")"
}

// withoutAddress drops the URL from a client's error, as it may hold a secret.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it did not answer in time")
	}
	return err
}

// statusError is a service's refusal.
type statusError struct {
	status int
	reason string
}

func (e statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s", e.status, e.reason))
}

// ask gets JSON from a service that the owner chose, and so needs no guard.
func (l *Library) ask(ctx context.Context, service, address string, query url.Values, header http.Header, answer any) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s failed: %w", service, withoutAddress(err))
			l.log.Warn("a look-up failed", "error", err)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	req.Header = http.Header{"User-Agent": {l.userAgent()}, "Accept": {"application/json"}}
	maps.Copy(req.Header, header)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body := json.NewDecoder(io.LimitReader(resp.Body, maxAnswer))
	if resp.StatusCode != http.StatusOK {
		var refusal struct{ Reason string }
		body.Decode(&refusal) // Only Open-Meteo gives a reason.
		return statusError{resp.StatusCode, clip.To(refusal.Reason, 200)}
	}
	if err := body.Decode(answer); err != nil {
		return fmt.Errorf("its answer could not be read: %w", err)
	}
	return nil
}
