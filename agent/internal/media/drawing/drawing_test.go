package drawing

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"omen/agent/internal/media"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

const key = "the-image-key"

func newServer(t *testing.T, model string) (*fake.Server, *fake.Painter, media.Service) {
	server := fake.New(t, nil)
	return server, server.Paint(), media.Service{Model: model, BaseURL: server.URL, APIKey: key}
}

func listing(field, value string) fake.Answer {
	return fake.Answer{Body: fmt.Sprintf(`{"created":1.5,"data":[{%q:%q}]}`, field, value)}
}

func always(answer fake.Answer) func(fake.ImageRequest) fake.Answer {
	return func(fake.ImageRequest) fake.Answer { return answer }
}

func TestEachKindOfModelDrawsAtTheFirstRequest(t *testing.T) {
	for model, format := range map[string]string{"gpt-image-1.5": "", "dall-e-2": "b64_json", "dall-e-3": "b64_json", "flux": "b64_json"} {
		_, painter, service := newServer(t, model)
		picture, err := Draw(t.Context(), service, strings.Repeat("猫", 1500))
		testkit.Must(t, err)
		testkit.Equal(t, picture, Picture{Data: fake.SmallPNG(), Format: "png"})
		testkit.Equal(t, len(painter.Requests()), 1)
		testkit.Equal(t, painter.Requests()[0].ResponseFormat, format)
	}
}

func TestARefusedParameterIsChanged(t *testing.T) {
	_, painter, service := newServer(t, "my-deployment")
	painter.Answer(func(req fake.ImageRequest) fake.Answer {
		switch {
		case req.ResponseFormat != "":
			return fake.Refuse(400, "Unknown parameter: 'response_format'.")
		case req.Size == "":
			return fake.Answer{Status: 422, Body: `{"detail":[{"loc":["body","size"],"msg":"Field required"}]}`}
		}
		return fake.Answer{}
	})
	_, err := Draw(t.Context(), service, "a cat")
	testkit.Must(t, err)
	testkit.Equal(t, len(painter.Requests()), 3)
}

func TestAPictureMayComeInAnyUsualForm(t *testing.T) {
	server, painter, service := newServer(t, "local")
	server.Handle("/out/1.png", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+key {
			w.Write(fake.SmallPNG())
		}
	})
	inline := "data:image/png;base64," + base64.StdEncoding.EncodeToString(fake.SmallPNG())
	for _, answer := range []fake.Answer{
		listing("url", server.URL+"/files/picture.png"), listing("url", "/out/1.png"), listing("url", inline), listing("b64_json", inline),
	} {
		painter.Answer(always(answer))
		picture, err := Draw(t.Context(), service, "a cat")
		testkit.Must(t, err)
		testkit.Equal(t, picture.Data, fake.SmallPNG())
	}
}

func TestAnAddressLeadsToNoOtherPrivateServer(t *testing.T) {
	var visits atomic.Int32
	neighbour := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	defer neighbour.Close()
	server, painter, service := newServer(t, "local")
	server.Handle("/away", http.RedirectHandler(neighbour.URL, http.StatusFound).ServeHTTP)
	for _, address := range []string{neighbour.URL + "/?signature=abc", "/away"} {
		painter.Answer(always(listing("url", address)))
		_, err := Draw(t.Context(), service, "a cat")
		testkit.Equal(t, errors.Is(err, ErrNoPicture), true)
		testkit.Lacks(t, err.Error(), "signature")
	}
	testkit.Equal(t, visits.Load(), 0)
}

func TestAFailureNamesItsCauseAndIsNotRepeated(t *testing.T) {
	const prompt = "秘密の猫"
	for _, c := range []struct {
		answer fake.Answer
		want   error
	}{
		{fake.Refuse(400, "Your request was rejected by the safety system: 秘密"), ErrFiltered},
		{fake.Refuse(401, "Incorrect API key provided: "+key), media.ErrKey},
		{fake.Refuse(400, "cannot parse "+prompt), media.ErrRefused},
		{fake.Refuse(429, "insufficient_quota"), media.ErrKey},
		{fake.Refuse(429, "Rate limit reached"), media.ErrDown},
		{fake.Answer{Status: 502, Body: "<html>"}, media.ErrDown},
		{fake.Answer{Status: 504, Body: "<html>"}, media.ErrTooSlow},
		{fake.Answer{Body: "<html>"}, ErrNoPicture},
		{fake.Answer{Body: `{"data":[]}`}, ErrNoPicture},
		{listing("b64_json", "!"), ErrNoPicture},
		{listing("b64_json", "aGVsbG8="), ErrNoPicture},
		{listing("url", "/missing"), ErrNoPicture},
		{listing("url", "/large"), ErrTooLarge},
		{fake.Answer{Body: `{"data":[{"b64_json":"` + strings.Repeat("A", maxAnswer)}, ErrTooLarge},
	} {
		server, painter, service := newServer(t, "local")
		server.Handle("/large", func(w http.ResponseWriter, _ *http.Request) { w.Write(make([]byte, 2*MaxBytes)) })
		painter.Answer(always(c.answer))
		_, err := Draw(t.Context(), service, prompt)
		if !errors.Is(err, c.want) {
			t.Fatalf("%.80s: got %v, want %v", c.answer.Body, err, c.want)
		}
		testkit.Lacks(t, err.Error(), key, "秘密")
		testkit.Equal(t, len(painter.Requests()), 1)
	}
}
