package setup

import (
	"errors"
	"log/slog"
	"net/http"
	"testing"

	"omen/agent/llm"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestSetUpListsAnthropicsModels(t *testing.T) {
	model := newModel(t)
	model.ListLikeAnthropic("sk-ant-key")
	_, env := runSetUp(t, "en", "", nil, "6", model.URL, "secret:sk-ant-key", "1", "", "", "2")
	testkit.Contains(t, env, "OMEN_MODEL="+fakemodel.Name)
}

func TestSetUpTakesATypedNameAfterAnyRefusedList(t *testing.T) {
	for _, status := range []int{401, 403, 404, 405, 500} {
		model := newModel(t)
		model.Handle("/v1/models", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		_, env := runSetUp(t, "ja", "", nil, "6", model.URL, "secret:sk-key", "typed-model", "", "", "2")
		testkit.Contains(t, env, "OMEN_MODEL=typed-model\n")
	}
}

func TestAGreetingNeedsAnAnswer(t *testing.T) {
	greet := func(answer func(fakemodel.Request) fakemodel.Answer) error {
		provider := llm.NewProvider(llm.Config{BaseURL: fakemodel.New(t, answer).URL}, slog.New(slog.DiscardHandler))
		return Greet(t.Context(), llm.Route{Provider: provider}, nil)
	}
	testkit.Must(t, greet(fakemodel.AlwaysReason(500, fakemodel.Script(fakemodel.Say("Hello.")))))
	if err := greet(fakemodel.Script(fakemodel.Say(""))); !errors.Is(err, llm.ErrEmpty) {
		t.Errorf("an empty reply gave %v", err)
	}
}
