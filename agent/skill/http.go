package skill

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"omen/agent/llm"
	"omen/agent/persona"
)

// ownersClient follows no redirect, which would take the owner's secret headers elsewhere.
var ownersClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// httpSkill returns a skill that the owner defined. Its calls keep their order, as a robot's
// steps must, unless it replaces a look-up.
func httpSkill(name string, own persona.HTTPSkill, independent bool) Skill {
	tool := llm.Tool{Name: name, Description: own.Description, Parameters: withoutReferences(own.Parameters)}
	skill := Skill{Tool: tool, Independent: independent, Doing: "⚙ " + name + "…"}
	skill.run = func(ctx context.Context, arguments string) (Result, error) {
		if len(own.Unset) > 0 {
			return Result{}, errors.New("this skill is not set up: its owner must set " + strings.Join(own.Unset, ", "))
		}
		if err := validate(own.Parameters, arguments); err != nil {
			return Result{}, err
		}
		ctx, cancel := context.WithTimeout(ctx, own.Timeout)
		defer cancel()
		req, err := newRequest(ctx, own, arguments)
		if err != nil {
			return Result{}, err
		}
		text, err := send(req)
		if err != nil {
			return Result{}, errors.New(own.Redact(name + " failed: " + err.Error()))
		}
		return Result{Text: cmp.Or(own.Redact(text), "Done."), Note: "⚙ " + name}, nil
	}
	return skill
}

func newRequest(ctx context.Context, own persona.HTTPSkill, arguments string) (*http.Request, error) {
	var values map[string]json.RawMessage
	if err := json.Unmarshal([]byte(arguments), &values); err != nil {
		return nil, err
	}
	// The model may send only what the owner declared.
	maps.DeleteFunc(values, func(name string, _ json.RawMessage) bool {
		return own.Parameters.Properties[name] == nil && own.Parameters.AdditionalProperties == nil
	})
	pathTemplate, queryTemplate, _ := strings.Cut(own.URL, "?")
	path, err := fillTemplate(pathTemplate, values, url.PathEscape)
	if err != nil {
		return nil, err
	}
	fixedQuery, err := fillTemplate(queryTemplate, values, url.QueryEscape)
	if err != nil {
		return nil, err
	}
	query, err := url.ParseQuery(fixedQuery)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(values, func(name string, _ json.RawMessage) bool { return strings.Contains(own.URL, "{"+name+"}") })

	var body []byte
	if own.Method != http.MethodGet {
		body, _ = json.Marshal(values) // The values were JSON already.
	} else {
		for name, value := range values {
			if !query.Has(name) {
				query.Set(name, asText(value))
			}
		}
	}
	req, err := http.NewRequestWithContext(ctx, own.Method, strings.TrimSuffix(path+"?"+query.Encode(), "?"), bytes.NewReader(body))
	if err != nil {
		return nil, withoutAddress(err)
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	for name, value := range own.Headers {
		req.Header.Set(name, value)
	}
	return req, nil
}

// fillTemplate puts the arguments in place of the placeholders in a part of a URL.
func fillTemplate(template string, values map[string]json.RawMessage, escape func(string) string) (string, error) {
	var err error
	filled := persona.Placeholder.ReplaceAllStringFunc(template, func(placeholder string) string {
		name := strings.Trim(placeholder, "{}")
		text := asText(values[name])
		if strings.Trim(text, ".") == "" { // Dots could lead out of the owner's path.
			err = fmt.Errorf("%s cannot be empty or only dots", name)
		}
		return escape(text)
	})
	return filled, err
}

func asText(value json.RawMessage) string {
	text := string(value)
	json.Unmarshal(value, &text) // A value that is no string stays as it is written.
	return text
}

func send(req *http.Request) (string, error) {
	resp, err := ownersClient.Do(req)
	if err != nil {
		return "", withoutAddress(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, 8*maxResult))
	if err != nil {
		return "", withoutAddress(err)
	}
	text := strings.ToValidUTF8(strings.TrimSpace(string(body)), "")
	if resp.StatusCode >= 300 {
		return "", statusError{resp.StatusCode, text}
	}
	return text, nil
}
