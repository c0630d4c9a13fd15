package media

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
)

// maxModelList is in bytes.
const maxModelList = 4 << 20

// Service is a model behind an OpenAI-compatible API. It is off if it has no Model.
type Service struct{ Model, BaseURL, APIKey string }

// IsOn reports whether the owner has named a model.
func (s Service) IsOn() bool { return s.Model != "" }

// NewRequest returns a request to a path of a service's API, with the service's key.
func NewRequest(ctx context.Context, s Service, method, path string, body io.Reader) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(s.BaseURL, "/")+path, body)
	if err != nil {
		return nil, ErrNotFound // The error would quote the address, which may hold a password.
	}
	if s.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+s.APIKey)
	}
	return req, nil
}

// ListModels tries a service's address and key at no cost. It returns no models and no error
// for a server that answers but has no list, such as whisper.cpp.
func (s Service) ListModels(ctx context.Context) (models []string, _ error) {
	req, err := NewRequest(ctx, s, http.MethodGet, "/models", nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, NetworkFailure(err)
	}
	defer resp.Body.Close()
	cause := CauseOf(resp.StatusCode, "")
	// A key may be restricted to its one service, and then be forbidden the list.
	isBadKey := errors.Is(cause, ErrKey) && resp.StatusCode != http.StatusForbidden
	if isBadKey || errors.Is(cause, ErrDown) {
		return nil, cause
	}
	var list struct{ Data []struct{ ID string } }
	json.NewDecoder(io.LimitReader(resp.Body, maxModelList)).Decode(&list) // Any other answer lists nothing.
	for _, model := range list.Data {
		models = append(models, model.ID)
	}
	return models, nil
}
