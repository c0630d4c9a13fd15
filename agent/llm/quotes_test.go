package llm

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func sameVector(context.Context, string) []float32 { return []float32{1, 2} }

func TestAnErrorKeepsItsCauseAndLosesWhatItQuotes(t *testing.T) {
	const secret = "I am pregnant\nwith Zoltán's ｔｗｉｎｓ, PIN 80417. 妊娠しました"
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	traces := []string{"pregn", "zolt", "twins", "ｔｗ", "80417", "妊", "598a", "e5%a6", `xe5`, "22922", "å¦", strings.ToLower(encoded[4:12])}
	for name, quoted := range map[string]string{
		"whole":        secret,
		"cut short":    secret[:11] + "...",
		"one word":     "'PREGNANT'",
		"one kanji":    "「妊」",
		"escaped":      strconv.QuoteToASCII(strconv.QuoteToASCII(secret)),
		"as bytes":     `b'pregnant\nwith \xe5\xa6\x8a'`,
		"in a URL":     url.PathEscape(secret),
		"in HTML":      html.EscapeString(secret) + "&#22922;",
		"in Base64":    encoded,
		"normalised":   "zoltans twins",
		"misread":      "å¦\u008aå¨",
		"run together": "pregnant_with_twins iampregnant \\fpregnant",
	} {
		message := "Upstream validation failed for field messages: " + quoted
		for shape, answer := range map[string]fake.Answer{
			"an object":   fake.Refuse(400, message),
			"plain text":  {Status: 422, Body: message},
			"in a stream": sse(fake.Refuse(0, message).Body),
		} {
			t.Run(name+", "+shape, func(t *testing.T) {
				r := newRig(t, Config{})
				answer.Header = http.Header{"Retry-After": {"3600"}}
				r.Answer(fake.Script(answer))
				r.Handle("/v1/embeddings", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, fake.Refuse(0, message).Body, 400) })
				_, chatErr := r.try(Request{Messages: []Message{{Text: secret}}})
				_, embedErr := Route{Provider: r.provider, Model: "e"}.Embed(t.Context(), []string{secret})
				for _, err := range []error{chatErr, embedErr} {
					testkit.Contains(t, fmt.Sprint(err), "Upstream validation failed for field messages")
					testkit.Lacks(t, strings.ToLower(fmt.Sprint(err, r.log)), traces...)
				}
			})
		}
	}
}

func TestAnUnreadableChunkIsNotQuoted(t *testing.T) {
	t.Parallel()
	r := newRig(t, Config{})
	r.Answer(fake.Script(sse(`pregnant {`)))
	_, err := r.try(greeting())
	testkit.Contains(t, fmt.Sprint(err), "cut its reply short")
	testkit.Lacks(t, fmt.Sprint(err), "pregn")
}

func TestAShortQuoteIsNotTakenForTheServersWords(t *testing.T) {
	for _, line := range []string{"context lengthって何？", "context size?", "insufficient funds", "Aki: 敏感な話", "moderation とは", "invalid api key"} {
		t.Run(line, func(t *testing.T) {
			r := newRig(t, Config{Context: 8192})
			r.Answer(fake.Script(fake.Refuse(400, "Bad input: "+line)))
			_, err := r.try(Request{Messages: []Message{{Text: line}}})
			testkit.Equal(t, errors.Is(err, ErrRejected) && !errors.Is(err, ErrFiltered), true)
			model, _ := Route{Provider: r.provider}.Abilities(t.Context())
			testkit.Equal(t, model.Context, 8192)
		})
	}
}

func TestAShortLineDoesNotHideTheServersWords(t *testing.T) {
	for _, line := range []string{"context", "e", "API key"} {
		r := newRig(t, Config{}, fake.Refuse(400, "Context size exceeded"), fake.Say("やあ"))
		testkit.Equal(t, r.ask(Request{Messages: []Message{{Text: line}}}).Text, "やあ")
	}
}
