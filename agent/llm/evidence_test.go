package llm

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestAStrayRefusalTeachesNothing(t *testing.T) {
	for _, message := range []string{"Bad request", "I think the upstream tool broke", "Invalid input: do you think that tools are not supported"} {
		stray := fake.Refuse(400, message)
		r := newRig(t, Config{}, stray, fake.Say("やあ"), fake.Say("やあ"), stray, stray)
		req := greeting()
		req.Messages[0].Text = "Do you think that tools are not supported?"
		for range 4 {
			r.try(req)
		}
		testkit.Equal(t, string(r.Latest().Raw), string(r.Requests()[0].Raw))
	}
}

func TestAFieldThatIsRefusedWithoutAWordIsLearntTheSecondTime(t *testing.T) {
	r := newRig(t, Config{})
	r.Answer(enforce(rule{having("stream_options"), fake.Answer{Status: 422, Body: "Unprocessable"}}))
	r.ask(greeting())
	r.ask(greeting())
	requests := r.count()
	r.ask(greeting())
	testkit.Equal(t, r.count(), requests+1)
	testkit.Equal(t, r.Latest().Has("reasoning_effort"), true)
}

func TestSlotsThatShareAContextAreUsedOneAtATime(t *testing.T) {
	r := newRig(t, Config{})
	hold := make(chan struct{})
	release := sync.OnceFunc(func() { close(hold) })
	r.ShareContext(func(fake.Request) fake.Answer {
		<-hold
		return fake.Say("やあ")
	})
	var asking sync.WaitGroup
	for range 4 {
		asking.Go(func() {
			if _, err := r.chat(greeting()).Run(t.Context()); err != nil {
				t.Error(err)
				release()
			}
		})
	}
	testkit.Eventually(t, "a refusal", func() bool { return r.log.String() != "" })
	release()
	asking.Wait()
	model, err := Route{Provider: r.provider}.Abilities(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, model.Context, 4096)
	if r.provider.gate.slots == 4 {
		t.Error("the concurrency was not lowered")
	}
}

func TestARequestThatRanAloneAndOverflowedShrinksTheContext(t *testing.T) {
	r := newRig(t, Config{Concurrency: 4}, fake.Refuse(500, "Context size has been exceeded."))
	r.ask(greeting())
	model, _ := Route{Provider: r.provider}.Abilities(t.Context())
	if model.Context >= defaultContext || r.provider.gate.slots != 4 {
		t.Errorf("context %d, %d slots", model.Context, r.provider.gate.slots)
	}
}

func TestAFailingModelIsBenchedAloneAndAFailingAccountWhole(t *testing.T) {
	for status, wantsFirst := range map[int]bool{404: true, 400: true, 401: false} {
		first := newRig(t, Config{}, fake.Refuse(status, "model 'typo' not found"))
		second := newRig(t, Config{})
		for _, model := range []string{"typo", "typo", fake.Name} {
			chat := first.chat(greeting())
			chat.Routes = []Route{{Provider: first.provider, Model: model}, {Provider: second.provider}}
			_, err := chat.Run(t.Context())
			testkit.Must(t, err)
		}
		testkit.Equal(t, first.Latest().Model == fake.Name, wantsFirst)
		testkit.Equal(t, first.count()+second.count(), 4)
	}
}

func TestAnthropicsListIsAskedForWithItsOwnHeaders(t *testing.T) {
	r := newRig(t, Config{APIKey: "sk-ant-key"})
	r.ListLikeAnthropic("sk-ant-key")
	listing, err := r.provider.List(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, listing.Models, []string{fake.Name})

	r.ListLikeAnthropic("another key")
	if _, err := r.provider.List(t.Context()); !errors.Is(err, ErrNoList) || !errors.Is(err, ErrKey) {
		t.Errorf("got %v", err)
	}
}

func TestTheKeyFollowsNoRedirectToAnotherServer(t *testing.T) {
	elsewhere := newRig(t, Config{})
	elsewhere.Handle("/v1/models", func(_ http.ResponseWriter, req *http.Request) {
		if req.Header.Get("X-Api-Key") != "" {
			t.Error("the key was passed on")
		}
	})
	r := newRig(t, Config{APIKey: "sk-ant-key"})
	r.Handle("/v1/models", func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("X-Api-Key") == "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, req, elsewhere.URL+"/models", http.StatusFound)
	})
	r.provider.List(t.Context())
}

func TestAnOllamaEmbedderIsNoChatModelThoughItListsTools(t *testing.T) {
	r := newRig(t, Config{})
	r.Serve("/api/version", `{"version":"0.24.0"}`)
	r.Serve("/v1/models", `{"data":[{"id":"embedder"},{"id":"talker"}]}`)
	r.Handle("/api/show", func(w http.ResponseWriter, req *http.Request) {
		if body, _ := io.ReadAll(req.Body); strings.Contains(string(body), "embedder") {
			io.WriteString(w, `{"capabilities":["embedding","tools"]}`)
		} else {
			io.WriteString(w, `{"capabilities":["completion","tools"]}`)
		}
	})
	listing, err := r.provider.List(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, listing.Models, []string{"talker"})
}
