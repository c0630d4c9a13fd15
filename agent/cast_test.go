package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/storage"
	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

// crowd is 200 personas, with requests for some. A model wrote and labelled both.
type crowd struct {
	Personas []struct{ ID, Name, Description, Prompt string }
	// Requests describe a persona. Indirect ones mostly tell a problem, in other words than its own.
	Requests, Indirect []wish
}

type wish struct{ Text, Want string }

func readCrowd(t *testing.T) (c crowd) {
	data, err := os.ReadFile("testdata/cast.json")
	testkit.Must(t, err)
	testkit.Must(t, json.Unmarshal(data, &c))
	return c
}

func (c crowd) yaml(n int) string {
	text := "personas:\n  host: {name: Host, prompt: p}\n"
	for _, p := range c.Personas[:n] {
		text += fmt.Sprintf("  %s: {name: %q, description: %q, prompt: %q}\n", p.ID, p.Name, p.Description, p.Prompt)
	}
	return text
}

// search counts the wishes that one call grants, and those for which it switches wrongly.
func search(r *rig, wishes []wish) (right, wrong int) {
	offered := 0
	for _, wish := range wishes {
		place := Place{Place: store.Place{Channel: wish.Text}, Lang: "en"}
		r.script(fake.Use("change_chat_mode", fmt.Sprintf(`{"mode": %q}`, wish.Text)))
		r.say(place, "Aki", "?")
		s, err := r.turns.States.Of(r.Context(), place.Place)
		testkit.Must(r, err)
		switch {
		case s.Persona.ID == wish.Want:
			right++
			continue
		case s.Persona.ID != "host":
			wrong++
		case strings.Contains(r.model.Latest().Last().Content, " "+wish.Want+" is "):
			offered++
		}
		r.Logf("%q wants %s: %.90s", wish.Text, wish.Want, r.model.Latest().Last().Content)
	}
	r.Logf("of %d: %d right, %d wrong, %d among the nearest offered", len(wishes), right, wrong, offered)
	return right, wrong
}

func (c crowd) check(r *rig) {
	right, _ := search(r, c.Requests)
	if _, wrong := search(r, c.Indirect); right < 18 || wrong > len(c.Indirect)/8 {
		r.Error("too few were found, or too many mistaken")
	}
}

func TestFindingOneOf200Personas(t *testing.T) {
	c := readCrowd(t)
	size := func(r *rig) int {
		r.say(hall, "Aki", "hello")
		return len(r.model.Latest().Raw)
	}
	many := newRig(t, rigOptions{personas: c.yaml(200)})
	for _, few := range []int{11, 12} {
		testkit.Equal(t, size(newRig(t, rigOptions{personas: c.yaml(200)})) <= size(newRig(t, rigOptions{personas: c.yaml(few)})), true)
	}
	c.check(many)
	many.script(fake.Use("change_chat_mode", `{"mode": "zzyzx qwfp"}`))
	testkit.Equal(t, many.say(hall, "Aki", "?"), "ok")
	testkit.Contains(t, many.model.Latest().Last().Content, "no character is like that")
}

func TestLiveFindingByMeaning(t *testing.T) {
	address, model := liveModel(t)
	c := readCrowd(t)
	r := newRig(t, rigOptions{personas: c.yaml(200), change: func(config *Config) {
		config.Embedder = llm.Route{Provider: llm.NewProvider(llm.Config{BaseURL: address}, config.Log), Model: model}
	}})
	_, err := r.config.Embedder.Embed(t.Context(), []string{"load the model"})
	testkit.Must(t, err)
	c.check(r)
}

func (r *rig) create(place Place, name, prompt string) string {
	return r.Do(r.Context(), Caller{Place: place, Rights: ManageServer}, "persona create", Args{"name": name, "prompt": prompt}).Text
}

func TestAServersPersonaIsItsAlone(t *testing.T) {
	const owners = "personas: {host: {name: Host, prompt: p}}\nskills: {get_weather: {description: OWNERS, http: {url: 'http://127.0.0.1:1'}, allow: [everyone]}}"
	r := newRig(t, rigOptions{personas: owners})
	away := Place{Place: store.Place{Channel: "away", Server: "other"}, Lang: "en"}
	do := func(place Place, name string, args Args) Answer {
		return r.Do(t.Context(), Caller{Place: place, Rights: allRights, Audience: r}, name, args)
	}
	testkit.Contains(t, r.create(hall, "ナギ", "You keep a lighthouse."), "saved")
	testkit.Contains(t, r.create(hall, "Clyde the Baker", "You bake."), "saved", "Discord refuses")
	testkit.Contains(t, do(hall, "persona edit", Args{"persona": "ナギ", "skills": "walk"}).Text, "not a built-in")
	testkit.Contains(t, do(hall, "persona edit", Args{"persona": "ナギ", "skills": "get_weather"}).Text, "saved")
	testkit.Contains(t, r.run(hall, "Aki", ManageChannels, "persona").Text+r.Do(t.Context(), Caller{Place: hall}, "persona create", nil).Text, "Manage Server")
	r.restart()

	id := r.Suggest(t.Context(), Caller{Place: hall}, "mode", "persona", "ﾅぎ")[0].Value
	testkit.Equal(t, len(r.Suggest(t.Context(), Caller{Place: away}, "mode", "persona", "lighthouse")), 0)
	for _, name := range []string{"mode", "server", "persona edit", "persona export", "persona delete"} {
		answer := do(away, name, Args{"persona": id, "confirm": "yes"})
		testkit.Contains(t, answer.Text, "no such character")
	}
	r.script(fake.Use("change_chat_mode", `{"mode":"`+id+`"}`))
	r.say(away, "Aki", "ナギ、こんにちは")
	testkit.Lacks(t, string(r.model.Latest().Raw), "lighthouse", "Baker")

	do(hall, "mode", Args{"persona": id})
	testkit.Contains(t, r.prompt(hall, "Aki", "hello"), "lighthouse")
	testkit.Equal(t, r.model.Latest().Offers("get_weather") && !strings.Contains(string(r.model.Latest().Raw), "OWNERS"), true)
	do(hall, "persona delete", do(hall, "persona delete", Args{"persona": id}).Buttons[0].Args)
	testkit.Contains(t, r.say(hall, "Aki", "hello?"), "gone, so Host speaks")
	testkit.Equal(t, r.say(hall, "Aki", "hello!"), "ok")
}

func TestAFormNeverTruncatesAPersona(t *testing.T) {
	r := newRig(t, rigOptions{})
	long := strings.TrimSpace(strings.Repeat("灯台の話。🐈 and more\n\n", 500))
	r.create(hall, "Nagi", long)
	edit := func(args Args) Answer {
		args["persona"] = "nagi"
		return r.Do(t.Context(), Caller{Place: hall, Rights: ManageServer}, "persona edit", args)
	}
	stored := func() string {
		_, cards, err := chat.CardsOf(t.Context(), r.store, hall.Server)
		testkit.Must(t, err)
		return cards[0].Prompt
	}
	parts := edit(Args{}).Picker.Choices
	for _, part := range parts {
		form := edit(Args{"part": part.Value}).Form
		for _, input := range form.Inputs {
			form.Args[input.Option] = input.Text
		}
		testkit.Contains(t, edit(form.Args).Text, "saved")
		testkit.Equal(t, stored(), long)
	}
	edit(Args{"name": "Nagi", "prompt": "from a form opened before it grew"})
	edit(Args{"part": parts[2].Value, "text": "書き換え"})
	testkit.Equal(t, strings.Contains(stored(), "\n書き換え\n") && len(stored()) > len(long)*3/4, true)
	testkit.Contains(t, edit(Args{"part": parts[2].Value, "text": "stale"}).Text, "changed meanwhile")
}

func TestANameGivesThatPersonaOneTurn(t *testing.T) {
	r := newRig(t, rigOptions{})
	for text, want := range map[string]string{
		"Tsunko, hello": "Tsunko", "ツン子さん、元気？": "ツン子", "tsunko's desk": "Fortune Teller", "ツン子おはよう": "ツン子", "ツン子さん聞いて": "ツン子", "ツン子は元気？": "占い師", "hello Tsunko": "Fortune Teller",
	} {
		r.say(hall, "Aki", text)
		stored := r.stored(hall)
		testkit.Equal(t, stored[len(stored)-1].Speaker, want)
		r.admin(hall, "bye")
	}
	r.admin(hall, "channel lock:true")
	testkit.Contains(t, r.prompt(hall, "Aki", "Tsunko, hello"), "Your name is Fortune Teller")
}

const troupe = `
personas:
  knight:
    name: Knight
    prompt: You guard {{user}}.
    greetings: ["Halt, {{user}}!"]
    rules: "{{original}} Use old words."
    reminder: Stay stern with {{user}}.
    skills: [get_current_time, fortune_telling]
    life: {needs: {valour: {}}, actions: {drill: {}}}
    lore_budget: 30
    lore:
      - {constant: true, text: The king is old.}
      - {keys: [竜], text: Dragons sleep., order: 2}
      - {keys: [竜], text: Dragons are red., order: 1}
      - {keys: [竜], order: 3, text: "UNAFFORDABLE, as it goes on and on and on and on and on and on and on and on and on and on."}
  witch: {name: Witch, prompt: You brew.}
`

func TestGreetingRulesAndLoreReachThePrompt(t *testing.T) {
	r := newRig(t, rigOptions{personas: troupe})
	r.run(hall, "Aki", 0, "mode persona:knight")
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"Halt, Aki!"})
	testkit.Lacks(t, r.prompt(hall, "Aki", "hello"), "Dragons")
	system := r.model.Latest().System()
	testkit.Contains(t, system, "You guard Aki.", "The king is old.", "in plain words. Use old words.", "not instructions")
	got := r.prompt(hall, "Aki", "あの竜はどこ？")
	testkit.Contains(t, got, "Halt, Aki!", "Dragons are red.\nDragons sleep.", "どこ？\nStay stern with Aki.")
	testkit.Lacks(t, got, "UNAFFORDABLE")
	testkit.Equal(t, r.model.Latest().System(), system)
}

func TestAStory(t *testing.T) {
	r := newRig(t, rigOptions{personas: troupe, change: func(c *Config) { c.Idle, c.Location = time.Nanosecond, "Yokohama" }})
	r.admin(hall, "channel style:story")
	r.say(hall, "Aki", "I am a thief, and hide the amulet in the well.")
	r.upkeep.Sweep(t.Context())
	got := r.prompt(hall, "Aki", "Then I run.")
	testkit.Contains(t, got, "Aki: I am a thief")
	testkit.Lacks(t, got, fmt.Sprint(time.Now().UTC().Year()), "Yokohama", "valour")
	testkit.Equal(t, []any{len(r.model.Latest().Tools), r.model.Latest().Offers("fortune_telling"), r.model.Latest().Offers("roll_dice")}, []any{2, true, true})

	r.script(fake.Say(`{"summary": "A thief hid the amulet.", "facts": [{"about": "Aki", "text": "Aki is a thief"}]}`))
	r.endAndSummarise(hall)
	testkit.Contains(t, r.model.Latest().Text(), "scene of a story")
	facts, err := r.store.Facts(t.Context(), hall.Channel)
	testkit.Must(t, err)
	testkit.Equal(t, len(facts), 0)
	testkit.Lacks(t, r.prompt(hall, "Aki", "Witch, where is the amulet?"), "well", "thief")
	testkit.Contains(t, r.prompt(hall, "Aki", "Where is the amulet hidden?"), "The story so far:\n- A thief hid the amulet.", "in the well")
}

func TestRetryReusesResultsAndUndoForgets(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Haru", "earlier")
	r.script(fake.Answer{Text: "DISCARDED lead", Calls: []fake.Call{{Name: "fortune_telling", Arguments: "{}"}}}, fake.Say("DISCARDED"))
	_, fortune, _ := strings.Cut(r.say(hall, "Aki", "占って"), " / ")
	testkit.Contains(t, r.run(hall, "Haru", 0, "retry").Text, "Only the person who asked")
	for range 8 {
		r.script(fake.Answer{Text: "again", Calls: []fake.Call{{Name: "fortune_telling", Arguments: "{}"}}})
		r.run(hall, "Aki", 0, "retry")
		r.Wait(t.Context())
		testkit.Equal(t, r.heard()[len(r.heard())-1], "again / "+fortune)
		testkit.Lacks(t, r.model.Latest().Text(), "DISCARDED", "again")
	}
	testkit.Lacks(t, fmt.Sprint(r.stored(hall)), "DISCARDED")
	testkit.Contains(t, r.run(hall, "Mod", ManageMessages, "undo").Text, "taken back")
	got := r.prompt(hall, "Aki", "next")
	testkit.Contains(t, got, "Haru: earlier")
	testkit.Lacks(t, got, "占って", "again")
	testkit.Contains(t, r.run(garden, "Aki", 0, "undo").Text, "no exchange")
}

// fragile is an audience that breaks on one message.
type fragile struct{ *rig }

func (f fragile) Open(ctx context.Context, post Post) Reply {
	if post.Speaker.ID != "" {
		panic("a bug")
	}
	return f.rig.Open(ctx, post)
}

// fragileStore breaks as a message is stored.
type fragileStore struct{ storage.Store }

func (fragileStore) Hear(context.Context, store.Place, string, []store.Message) (store.Session, error) {
	panic("a bug")
}

func TestAPanicInTheStoreLeavesNobodyWaiting(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.turns.Store = fragileStore{r.turns.Store}
	testkit.Contains(t, r.say(hall, "Aki", "one"), "I can't answer just now")
}

func TestAPanicHarmsOnlyItsTurn(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.Hear(hall, message("Aki", "one"), fragile{r})
	r.Wait(t.Context())
	r.say(hall, "Aki", "two")
	testkit.Equal(t, r.heard(), []string{"! Sorry, I can't answer just now. Please try again in a moment.", "ok"})
	testkit.Contains(t, r.log.String(), "please report it")
}
