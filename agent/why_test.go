package agent

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"omen/agent/internal/manage"
	"omen/agent/internal/report"
	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

const keeper = `personas:
  keeper:
    name: Keeper
    prompt: I keep the lighthouse.
    skills: [fortune_telling, change_chat_mode]
    examples: [Mind the stairs.]
    lore:
      - {constant: true, text: The lamp is green.}
      - {keys: [灯台], text: 灯台には地下室がある。}
  gull: {name: Gull, prompt: I am a gull.}
`

func (r *rig) reports() manage.Reports { return r.commands.Operations.Reports }

// explain returns what the owner sees of a reply.
func (r *rig) explain(place Place, seq int64) manage.Explanation {
	r.Helper()
	explanation, err := r.reports().Explain(r.Context(), place.Channel, seq, manage.Owner)
	testkit.Must(r, err)
	return explanation
}

func (r *rig) explainLast(place Place) manage.Explanation {
	r.Helper()
	all := r.stored(place)
	return r.explain(place, all[len(all)-1].Seq)
}

// partsOf gives each part a line: its kind, outcome and cause, and its text or that it is erased.
func partsOf(e manage.Explanation) (lines string) {
	for _, part := range e.Parts {
		if part.IsErased {
			part.Text = "ERASED"
		}
		lines += strings.Join(strings.Fields(fmt.Sprint(part.Kind, " ", part.Outcome, " ", part.Cause, " ", part.Text)), " ") + "\n"
	}
	return lines
}

// why returns all the pages of a member's /why, each of which must fit a Discord message.
func (r *rig) why(place Place, who string, rights Right) (text string) {
	caller := Caller{Place: place, User: "id:" + who, Rights: rights}
	for args, page := (Args{}), 1; ; page++ {
		answer := r.Do(r.Context(), caller, "why", args)
		if length := len(utf16.Encode([]rune(answer.Text))); length > 2000 || answer.Public {
			r.Fatalf("a page is public, or has %d units", length)
		}
		text += answer.Text + "\n"
		next := slices.IndexFunc(answer.Buttons, func(b Button) bool { return b.Args["page"] == fmt.Sprint(page+1) })
		if next < 0 {
			return text
		}
		args = answer.Buttons[next].Args
	}
}

// checkReports fails if a report, or what anyone is shown of it, has one of the texts.
func (r *rig) checkReports(forgotten []string) {
	recent, err := r.reports().Recent(r.Context(), "", manage.MaxRecent)
	testkit.Must(r, err)
	for _, reply := range recent {
		explanation := r.explain(Place{Place: store.Place{Channel: reply.Channel}}, reply.Seq)
		testkit.Lacks(r, fmt.Sprint(explanation), forgotten...)
		_, stored, err := r.store.(store.Reports).Report(r.Context(), reply.Channel, reply.Seq)
		testkit.Must(r, err)
		testkit.Lacks(r, string(stored), "secret", "treasure", "宝物", "Aki", "Haru", "Mio")
	}
}

func TestAReportPointsToWhatWentIn(t *testing.T) {
	withBothPrompts(t, func(t *testing.T, options rigOptions) {
		options.personas = keeper
		r := newRig(t, options)
		r.model.Answer(func(req fake.Request) fake.Answer {
			if isSummary(req) && !isRouter(req) {
				return digest("猫の話をした", fact{About: "Aki", Text: "猫を飼っている"})
			}
			return labelling("story", "{}")(req)
		})
		told := message("Aki", "うちの三毛猫はタマという名前です")
		r.send(hall, told)
		r.endAndSummarise(hall)
		r.lore(hall, "Admin", "add", Args{"name": "波", "keys": "灯台", "text": "波が高い。"})
		r.say(hall, "Aki", "三毛猫のタマは灯台が好き")
		r.restart()

		e := r.explainLast(hall)
		testkit.Contains(t, partsOf(e), "prompt whole I keep the lighthouse.", "rules whole", "examples whole", "setting whole",
			"lore whole constant The lamp is green.", "lore whole triggered 灯台には地下室がある。", "lore whole triggered 波が高い。",
			"summary whole latest 猫の話をした", "fact whole present 猫を飼っている", "line whole searched "+told.Text, "newest whole 三毛猫のタマは灯台が好き")
		testkit.Equal(t, []any{e.Route.Reason, e.Request.Provider, e.Request.Model}, []any{report.ChannelsOwn, "default", r.model.Latest().Model})
		if e.Request.PromptTokens == 0 || e.Request.CompletionTokens == 0 || e.Request.Context == 0 || e.Request.FirstWord == 0 {
			t.Errorf("a figure is missing: %+v", e.Request)
		}

		r.run(hall, "Aki", allRights, "memory edit:s2 text:別の要約")
		r.lore(hall, "Admin", "delete", Args{"name": "波", "confirm": "yes"})
		r.lore(hall, "Admin", "add", Args{"name": "波", "keys": "灯台", "text": "波は低い。"})
		r.savePersonas(strings.Replace(keeper, "I keep", "I left", 1))
		testkit.Eventually(t, "the file to be read", func() bool { return strings.Contains(partsOf(r.explainLast(hall)), "prompt whole ERASED") })
		testkit.Contains(t, partsOf(r.explainLast(hall)), "summary whole latest ERASED", "lore whole triggered ERASED", told.Text)
	})
}

func TestAReportSaysWhatWasCut(t *testing.T) {
	r := newRig(t, rigOptions{personas: keeper, provider: llm.Config{Context: 1800}})
	r.lore(hall, "Admin", "add", Args{"name": "潮", "keys": "灯台", "text": strings.Repeat("潮", 1400)})
	r.say(hall, "Aki", "最初の話"+strings.Repeat("あ", 900))
	r.say(hall, "Aki", "灯台"+strings.Repeat("の話", 2000))
	testkit.Contains(t, partsOf(r.explainLast(hall)), "lore cut triggered 潮", "window cut", "newest shortened 灯台")
}

func TestAReportNamesTheFallbackThatAnswered(t *testing.T) {
	spare := fake.New(t, func(fake.Request) fake.Answer { return fake.Answer{Text: "はい", PromptTokens: 321} })
	broken := fake.New(t, func(fake.Request) fake.Answer { return fake.Answer{Status: 401, Body: "{}"} })
	r := newRig(t, rigOptions{personas: fmt.Sprintf(`providers:
  main: {base_url: %q, model: first, fallback: spare}
  spare: {base_url: %q, model: second, tool_mode: prompt}
personas:
  plain: {name: Plain, prompt: I am Plain, provider: main}
`, broken.URL, spare.URL)})
	r.say(hall, "Aki", "こんにちは")
	e := r.explainLast(hall)
	testkit.Equal(t, []any{e.Request.Provider, e.Request.Model, e.Route.ToolMode}, []any{"spare", "second", report.InPrompt})
	testkit.Equal(t, []any{e.Request.PromptTokens, e.Request.IsEstimated}, []any{321, false})
}

func TestAReportSaysWhySomeoneSpoke(t *testing.T) {
	r := newRig(t, rigOptions{personas: keeper})
	reason := func() report.Reason { return r.explainLast(hall).Route.Reason }
	r.say(hall, "Aki", "Gull, are you up?")
	testkit.Equal(t, reason(), report.Named)
	answer := message("Aki", "本当に？")
	answer.Quote = &Message{ID: r.stored(hall)[1].Posts[0], WithBot: true, Text: "ok"}
	r.send(hall, answer)
	testkit.Equal(t, reason(), report.RepliedTo)
	testkit.Contains(t, partsOf(r.explainLast(hall)), "quote whole ok", "window whole")
	r.steer("retry")
	testkit.Equal(t, reason(), report.Retried)
	r.script(fake.Answer{Calls: []fake.Call{{Name: "change_chat_mode", Arguments: `{"mode":"gull"}`}}})
	r.say(hall, "Aki", "カモメに代わって")
	testkit.Equal(t, []any{reason(), r.explainLast(hall).Route.ToolMode}, []any{report.Switched, report.Native})

	r = newSceneRig(t, rigOptions{})
	r.model.Answer(playing(map[string]fake.Answer{"Mio": fake.Say("Ren, what do you think?")}))
	r.say(hall, "Aki", "Mio, shall we go?")
	testkit.Equal(t, []report.Reason{r.explain(hall, 2).Route.Reason, reason()}, []report.Reason{report.Named, report.CalledOn})
	testkit.Contains(t, partsOf(r.explainLast(hall)), "speeches whole")
}

func TestARoutedReportHasTheMoveAndWhatWasToldEarlier(t *testing.T) {
	r := newRoutedRig(t, rigOptions{personas: keeper})
	r.say(hall, "Aki", "灯台はどこ？")
	r.say(hall, "Aki", "今日の運勢を占って")
	e := r.explainLast(hall)
	testkit.Equal(t, []any{e.Route.ToolMode, e.Route.Decisions[0].Move, e.Calls[0].Name}, []any{report.Routed, report.Move("fortune"), "fortune_telling"})
	testkit.Contains(t, partsOf(e), "lore earlier triggered 灯台には地下室がある。", "results whole")

	r.model.Answer(labelling("weather: Osaka", "{}"))
	r.say(hall, "Aki", "What's the weather in Osaka?")
	testkit.Equal(t, r.explainLast(hall).Route.Decisions, []report.Decision{{Move: report.Impossible, By: report.ByModel}})
}

func TestAReportFollowsItsTakeAndOwnsUpToChanges(t *testing.T) {
	r := newStory(t, "一")
	r.steer("retry", fake.Say("二"))
	testkit.Equal(t, r.explainLast(hall).Route.Reason, report.Retried)
	r.steer("swipe")
	e := r.explainLast(hall)
	testkit.Equal(t, []any{e.Text, e.Route.Reason, e.Caveat.EN}, []any{"一", report.ChannelsOwn, ""})
	recent, err := r.reports().Recent(t.Context(), "home", 5)
	testkit.Must(t, err)
	testkit.Equal(t, recent, []manage.RecentReply{e.RecentReply})

	r.steer("continue", fake.Say("そして扉が閉まる。"))
	testkit.Contains(t, r.why(hall, "Haru", 0), "has since been continued")
	r.steer("edit text:三")
	testkit.Contains(t, r.why(hall, "Haru", 0), "has since edited")
	r.steer("undo")
	_, err = r.reports().Explain(t.Context(), hall.Channel, e.Seq, manage.Owner)
	testkit.Equal(t, errors.Is(err, manage.ErrNoReport), true)
}

func TestAMemberSeesOnlyWhatTheyMay(t *testing.T) {
	r := newRig(t, rigOptions{personas: keeper})
	here, there := sharedPlaces(r)
	r.talk(there, "Aki", "灯台の鍵は elsewhere1", "ok", digest("gist"))
	r.run(there, "Aki", 0, "memory edit:new text:elsewhere2")
	r.talk(here, "Aki", "灯台の窓は **oldline**", "ok", digest("shared gist"))
	r.run(here, "Aki", 0, "memory edit:new text:ownfact")
	r.lore(here, "Admin", "add", Args{"name": "波", "keys": "灯台", "text": "sharedlore"})
	r.script(fake.Answer{Calls: []fake.Call{{Name: "fortune_telling", Arguments: `{"for":"argument"}`}}}, fake.Say("<thought>musing</thought>ok"))
	r.say(here, "Aki", "灯台の鍵と窓を占って")
	testkit.Contains(t, fmt.Sprint(r.explainLast(here)), "elsewhere1", "elsewhere2", "I keep", "地下室", "argument")

	never := []string{"elsewhere", "I keep", "地下室", "argument", "musing", "garden"}
	asker, other, moderator := r.why(here, "Aki", 0), r.why(here, "Haru", 0), r.why(here, "Mio", allRights)
	testkit.Contains(t, asker, "ownfact", `\*\*oldline\*\*`, "shared gist", `fortune\_telling`, "🔮", "- Lore: 3, ", "not shown to you: 3")
	testkit.Lacks(t, asker, append(never, "sharedlore")...)
	testkit.Lacks(t, other, append(never, "sharedlore", "ownfact", "oldline")...)
	testkit.Contains(t, moderator, "sharedlore", "oldline")
	testkit.Lacks(t, moderator, append(never, "ownfact")...)
	here.Lang = "ja"
	testkit.Contains(t, r.why(here, "Haru", 0), "Keeperが返事をした理由", "ロア：3件", "非表示 3件")
}

func TestARetryShowsNoOtherMemberALineOfAnImportedLog(t *testing.T) {
	r := newLighthouseRig(t, llm.Config{})
	r.importLog("Aki", logLine("Sam", "投稿していない台詞")+logLine("Masaru", "そうか。"))
	r.steer("retry", fake.Say("なるほど。"))
	testkit.Contains(t, r.why(hall, "Aki", 0), "投稿していない台詞")
	testkit.Contains(t, r.why(hall, "Mio", ManageMessages), "投稿していない台詞")
	testkit.Lacks(t, r.why(hall, "Haru", 0), "投稿していない台詞")
}

func TestAPlayersDescriptionIsShownOnlyToItsMember(t *testing.T) {
	inBothStories(t, func(t *testing.T, r *rig) {
		r.play("Aki", "蓮", "実は王子")
		r.castScene(hall, r.config.Personas.Current().Default.ID)
		r.scene(hall, "Aki", "note", Args{"text": "雨が降っている"})
		r.say(hall, "Aki", "扉を開ける")
		testkit.Contains(t, r.why(hall, "Aki", 0), "実は王子", "雨が降っている")
		testkit.Lacks(t, r.why(hall, "Haru", allRights), "実は王子")
		r.play("Aki", "蓮", "ただの旅人")
		r.scene(hall, "Aki", "note", Args{"text": "晴れた"})
		testkit.Contains(t, partsOf(r.explainLast(hall)), "player whole ERASED", "authors_note whole ERASED")
	})
}

func TestALongReportIsBoundedAndPaged(t *testing.T) {
	r := newRig(t, rigOptions{personas: keeper, provider: llm.Config{Context: 100_000}})
	for i := range 45 {
		r.lore(hall, "Admin", "add", Args{"name": fmt.Sprint("頁", i), "text": fmt.Sprint(i, strings.Repeat("🌊*", 60))})
	}
	r.say(hall, "Aki", "こんにちは")
	text := r.why(hall, "Aki", allRights)
	testkit.Contains(t, text, "- Lore: 46, ", "こんにちは")
	testkit.Equal(t, strings.Count(text, "頁"), 39)
	testkit.Contains(t, r.run(hall, "Aki", 0, "why reply:99 page:-1").Text, "has no report")
}

func TestTheOwnerIsShownNoDM(t *testing.T) {
	r := newRig(t, rigOptions{})
	dm := Place{Place: store.Place{Channel: "dm"}}
	testkit.Contains(t, r.why(dm, "Aki", 0), "no such reply")
	r.say(dm, "Aki", "内緒の話")
	testkit.Contains(t, r.why(dm, "Aki", 0), "内緒の話")
	_, err := r.reports().Explain(t.Context(), dm.Channel, 2, manage.Owner)
	testkit.Equal(t, errors.Is(err, manage.ErrPrivate), true)
	recent, err := r.reports().Recent(t.Context(), "", 9)
	testkit.Must(t, err)
	testkit.Equal(t, len(recent), 0)
}

func TestAStoreWithoutReportsStillAnswers(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.Close(t.Context())
	config := r.config
	config.Store = struct{ store.Store }{r.store}
	r.Agent = New(config)
	testkit.Equal(t, r.say(hall, "Aki", "こんにちは"), "ok")
	testkit.Contains(t, r.why(hall, "Aki", 0), "has no report")
}
