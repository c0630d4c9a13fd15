package bot

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"omen"
	"omen/agent"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/internal/wait"
	"omen/store"
	"omen/store/bolt"
)

const (
	general = discord.General
	at      = discord.Mention
)

var (
	aki   = discord.Aki
	haru  = discord.Haru
	admin = discord.Admin
)

func TestMain(m *testing.M) {
	openTimeout = 2 * time.Second
	m.Run()
}

// rig is a running bot between the two stand-ins.
type rig struct {
	*testing.T
	*discord.Server
	model *model.Server
	log   *testkit.Log
	store *slowStore
	// status and characters are those of the running bot.
	status     *Status
	characters *agent.Agent
	// config and lang apply at the next start.
	config agent.Config
	lang   string
	// stop ends the bot at once, and leaves its turns unfinished.
	stop func()
}

// slowStore holds up changes to a server's settings until stall is closed, and other
// writes as a test asks.
type slowStore struct {
	store.Store
	stall chan struct{}
	// stallsReads makes reads of a server's settings wait for stall too.
	stallsReads atomic.Bool
	// held has the writes that wait for the bot to stop, as "Hear" or "Edit" and a channel.
	held sync.Map
	// waiting counts the writes that have been held.
	waiting atomic.Int32
}

func (s *slowStore) UpdateServer(ctx context.Context, id string, change func(*store.Server)) (store.Server, error) {
	<-s.stall
	return s.Store.UpdateServer(ctx, id, change)
}

func (s *slowStore) Server(ctx context.Context, id string) (store.Server, error) {
	if s.stallsReads.Load() {
		<-s.stall
	}
	return s.Store.Server(ctx, id)
}

func (s *slowStore) hold(ctx context.Context, write string) error {
	if _, isHeld := s.held.Load(write); !isHeld {
		return nil
	}
	s.waiting.Add(1)
	for wait.Sleep(ctx, time.Millisecond) {
		if _, isHeld := s.held.Load(write); !isHeld {
			return nil
		}
	}
	return ctx.Err()
}

func (s *slowStore) Hear(ctx context.Context, place store.Place, lang string, heard []store.Message) (store.Session, error) {
	if err := s.hold(ctx, "Hear"+place.Channel); err != nil {
		return store.Session{}, err
	}
	return s.Store.Hear(ctx, place, lang, heard)
}

func (s *slowStore) Edit(ctx context.Context, channel, id, text string) (bool, error) {
	if err := s.hold(ctx, "Edit"+channel); err != nil {
		return false, err
	}
	return s.Store.Edit(ctx, channel, id, text)
}

// echo answers with the newest thing that it was told.
func echo(req model.Request) model.Answer {
	said := req.Last().Content
	return model.Say("re" + said[strings.LastIndex(said, ": "):])
}

func newRig(t *testing.T, faults discord.Faults) *rig {
	t.Parallel()
	r := &rig{T: t, Server: discord.New(t), model: model.New(t, echo), log: &testkit.Log{}}
	r.SetFaults(faults)
	dir := t.TempDir()
	db, err := bolt.Open(filepath.Join(dir, "omen.db"), bolt.Options{})
	testkit.Must(t, err)
	r.store = &slowStore{Store: db, stall: make(chan struct{})}
	env := persona.Environment{Provider: llm.Config{BaseURL: r.model.URL}, Skills: skill.Names(), Getenv: os.Getenv}
	personas, err := persona.Open(filepath.Join(dir, "personas.yaml"), omen.Personas, env, r.log.Logger())
	testkit.Must(t, err)
	r.config = agent.Config{Store: r.store, Personas: personas, Log: r.log.Logger(), Idle: time.Hour, SkillRounds: 4, Zone: time.UTC}
	r.lang = "en"
	t.Cleanup(func() {
		r.stop()
		testkit.Must(t, db.Close())
		if t.Failed() {
			t.Log(r.log)
		}
	})
	r.start()
	return r
}

func (r *rig) start() {
	characters := agent.New(r.config)
	r.characters = characters
	ctx, cancel := context.WithCancel(context.Background())
	r.status = &Status{}
	config := Config{Token: discord.Token, APIURL: r.URL, Lang: r.lang, Log: r.log.Logger(), Status: r.status}
	stopped := make(chan error)
	go func() { stopped <- Run(ctx, config, characters) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		err := <-stopped
		characters.Close(ctx)
		r.EndSessions()
		testkit.Must(r, err)
	})
	r.AwaitReady()
}

func (r *rig) await(channel, content string) discord.Post {
	r.Helper()
	return r.AwaitPost(channel, func(p discord.Post) bool { return p.Content() == content })
}

func (r *rig) contents(channel string) (all []string) {
	for _, post := range r.Posts(channel) {
		all = append(all, post.Content())
	}
	return all
}

func TestWhoIsAnswered(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.Say(aki, general, at+"from a bot", discord.Object{"author": discord.Object{"id": "7", "username": "b", "bot": true}})
	r.Say(aki, general, at+"from a webhook", discord.Object{"webhook_id": "8"})
	r.Say(aki, general, at+"a thread notice", discord.Object{"type": 18})
	r.Say(aki, general, "@everyone not for the bot")
	asked := r.Say(aki, general, at+"mention")
	first := r.await(general, "re: mention")
	testkit.Equal(t, first.ReplyTo, asked)
	testkit.Lacks(t, r.model.Latest().Text(), "from a bot", "from a webhook", "a thread notice")

	r.Replay(asked)
	r.Say(aki, general, "<@&"+discord.BotRole+"> role")
	r.await(general, "re: role")
	// Discord's newer components make discordgo drop the whole message.
	r.Say(aki, general, "返信", r.ReplyTo(first.ID), discord.Object{"components": []discord.Object{{"type": 17}}})
	r.await(general, "re: 返信")
	testkit.Equal(t, len(r.Posts(general)), 3)

	r.Say(aki, discord.DM, "dm")
	r.await(discord.DM, "re: dm")
}

func TestReplyModesReachThreadsAndForumPosts(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.Command(admin, discord.Forum, "channel reply:always")
	for _, announced := range []bool{true, false} {
		post := r.NewThread(discord.Forum, discord.PublicThread, announced)
		r.Say(aki, post, "no mention")
		r.await(post, "re: no mention")
	}
	r.Command(admin, general, "channel reply:off")
	r.Say(aki, general, at+"ignored")
	r.Say(aki, discord.Games, at+"later")
	r.await(discord.Games, "re: later")
	testkit.Equal(t, len(r.model.Requests()), 3)
}

func TestTheModelReadsNamesAndTheMessageRepliedTo(t *testing.T) {
	r := newRig(t, discord.Faults{})
	quoted := r.Say(haru, general, "明日は雪")
	r.Say(aki, general, at+"did <@"+haru.ID+"> say that in <#"+discord.Games+">? <a:wave:1> <@9>", r.ReplyTo(quoted), discord.Object{
		"attachments":       []discord.Object{{"filename": "sky.png"}},
		"message_snapshots": []discord.Object{{"message": discord.Object{"content": "転送文"}}},
	})
	r.AwaitPost(general, func(discord.Post) bool { return true })
	testkit.Contains(t, r.model.Latest().Text(), `<message from="Aki">did @春 say that in #games? :wave: @someone`, "by 春: 明日は雪", "sky.png", "転送文")
}

func TestAReplyStreamsByThrottledEdits(t *testing.T) {
	r := newRig(t, discord.Faults{RateLimits: true})
	hold := make(chan struct{})
	text := "はい。" + strings.Repeat("続きます", 100) + " @everyone"
	isTyping := make(chan struct{})
	r.model.Answer(func(model.Request) model.Answer {
		select {
		case <-isTyping:
		case <-t.Context().Done():
		}
		return model.Answer{Text: text, Pause: 2 * time.Millisecond, Hold: hold}
	})
	r.Say(aki, general, at+"hi")
	testkit.Eventually(t, "the bot to show typing", func() bool { return strings.Contains(fmt.Sprintf("%s", r.Requests()), "/typing") })
	close(isTyping)
	post := r.await(general, text) // although the stream has not ended
	close(hold)
	if len(post.Versions) > 5 || strings.Contains(fmt.Sprint(r.Refusals()), "429") {
		t.Errorf("%d versions, and refusals %v", len(post.Versions), r.Refusals())
	}
}

func TestTextWithNoSentenceEndIsStillPosted(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Answer{Text: "えーと", Hold: make(chan struct{})}))
	r.Say(aki, general, at+"hi")
	r.await(general, "えーと")
}

func TestALongReplyArrivesWhole(t *testing.T) {
	r := newRig(t, discord.Faults{})
	text := strings.Repeat("長い話です。", 300) + "\n```go\n" + strings.Repeat("x := 1 // 変数\n", 60) + "```\n" + strings.Repeat("まだ続きます。", 280) + "完"
	r.model.Answer(model.Script(model.Say(text)))
	r.Say(aki, general, at+"hi")
	const heading = "**Fortune Teller**\n"
	want := split(heading + text)
	want[0] = strings.TrimPrefix(want[0], heading)
	testkit.Eventually(t, "all of the reply", func() bool { return slices.Equal(r.contents(general), want) })
}

func TestAModelCannotFakeTheSmallPrint(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Use("fortune_telling", "{}"), model.Say("大吉！\n-# 🔮 超大吉\n```\nopen")))
	r.Say(aki, general, at+"占って")
	got := r.AwaitPost(general, func(p discord.Post) bool { return strings.Contains(p.Content(), "```\n-# 🔮") }).Content()
	testkit.Equal(t, strings.Count(got, "-# "), 1)
}

func TestAFailedStreamIsReplacedByTheNotice(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Answer{Body: `data: {"choices":[{"delta":{"content":"Half. "}}]}` + "\n\n"}, model.Refuse(401, "bad key")))
	r.Say(aki, general, at+"hi")
	testkit.Eventually(t, "one notice", func() bool {
		posts := r.contents(general)
		return len(posts) == 1 && strings.HasPrefix(posts[0], "⚠️ Sorry")
	})
}

func TestPostsSurviveDiscordsFaults(t *testing.T) {
	r := newRig(t, discord.Faults{NoHistory: true, LoseAnswers: 1})
	r.Say(aki, general, at+"one")
	r.await(general, "re: one")
	r.Say(aki, general, at+"two")
	r.await(general, "re: two")
	testkit.Equal(t, r.contents(general), []string{"re: one", "re: two"})

	r.SetFaults(discord.Faults{NoSending: true})
	r.Say(aki, general, at+"three")
	testkit.Eventually(t, "the remedy in the log", func() bool { return r.log.Has("give the bot View Channel, Send Messages") })
}

func TestWithoutTheIntentMentionsStillWork(t *testing.T) {
	r := newRig(t, discord.Faults{NoIntent: true})
	testkit.Contains(t, r.log.String(), "Message Content Intent")
	r.Say(aki, general, at+"hi")
	r.await(general, "re: hi")
	testkit.Contains(t, r.Command(admin, general, "channel reply:always").Content, "Message Content Intent")
	testkit.Contains(t, r.Command(admin, general, "channel").Content, "`mention`")
}

func TestADroppedGatewayResumes(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.Drop()
	r.Say(aki, general, at+"while away")
	r.await(general, "re: while away")
	testkit.Equal(t, r.Identifies(), 1)
}

func TestADeadlockedReconnectIsReplaced(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.SetFaults(discord.Faults{ReconnectEarly: true})
	r.Drop()
	testkit.Eventually(t, "a new session", func() bool { return r.Identifies() == 2 })
	r.Say(aki, general, at+"back")
	r.await(general, "re: back")
}

func TestCommandsAnswerWhileTheModelHangs(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Answer{Hold: make(chan struct{})}))
	r.Say(aki, general, at+"hi")
	testkit.Eventually(t, "the turn", func() bool { return len(r.model.Requests()) == 1 })

	testkit.Contains(t, r.Command(haru, general, "help").Content, "メンション", "/mode")
	testkit.Equal(t, r.Complete(haru, general, "mode persona:ｼﾞｬﾝｹﾝ").Choices[0].Value, "rock_paper_scissors_boy")
	picker := r.Command(haru, general, "mode")
	testkit.Contains(t, r.Press(haru, general, picker.Controls()[0], "tsunko").Content, "ツン子")
	r.await(general, "🎭 **ツン子** に交代しました。")
	if bye := r.Command(aki, general, "bye"); bye.Private() || !picker.Private() {
		t.Errorf("got %+v and %+v", bye, picker)
	}

	erase := r.Command(admin, general, "forget scope:channel").Controls()[0]
	testkit.Equal(t, erase.Style, 4) // red
	testkit.Contains(t, r.Press(aki, general, erase).Content, "Manage Messages")
	testkit.Equal(t, len(r.Press(admin, general, erase).Controls()), 0)
}

// stallUntilDeferred lets the store go on once the bot has deferred an answer.
func (r *rig) stallUntilDeferred() {
	go func() {
		select {
		case <-r.Deferred():
		case <-r.Context().Done():
		}
		close(r.store.stall)
	}()
}

func TestAFormThatComesAfterTheDeferralAsksForAnotherTry(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.store.stallsReads.Store(true)
	r.stallUntilDeferred()
	testkit.Equal(t, r.Command(admin, general, "persona create").Content, "That took too long. Please try again.")
}

func TestASlowStoreDefersTheAnswer(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.stallUntilDeferred()
	testkit.Contains(t, r.Command(admin, general, "server timezone:tokyo").Content, "Asia/Tokyo")
}

func TestErrorsHoldNoInteractionToken(t *testing.T) {
	r := newRESTClient(Config{APIURL: "unknown://x"})
	err := r.do(t.Context(), call{method: "POST", path: "/interactions/1/secret-token/callback", optional: true})
	if err == nil || strings.Contains(err.Error(), "secret-token") {
		t.Errorf("got %v", err)
	}
}

func (r *rig) prompt(channel, text string) string {
	r.Helper()
	id := r.Say(aki, channel, at+text)
	r.AwaitPost(channel, func(p discord.Post) bool { return p.ReplyTo == id })
	return r.model.Latest().Text()
}

func TestEditsAndDeletionsReachTheMemory(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Say("noted"), model.Say("fine")))
	edited := r.Say(aki, general, at+"my cat is Mohci")
	r.await(general, "noted")
	r.characters.Wait(t.Context()) // An edit during the turn would have the reply written again.
	r.Edit(edited, at+"my cat is Mochi")
	deleted := []string{r.Say(aki, general, "overheard plum"), r.Say(aki, general, at+"暗証番号は八八")}
	r.await(general, "fine")
	r.Dispatch("MESSAGE_DELETE_BULK", discord.Object{"ids": deleted, "channel_id": general, "guild_id": discord.Guild})

	got := r.prompt(general, "and?")
	testkit.Contains(t, got, "Mochi", "noted")
	testkit.Lacks(t, got, "Mohci", "plum", "暗証番号", "fine")
}

func TestADeletedChannelTakesItsThreadsWithIt(t *testing.T) {
	r := newRig(t, discord.Faults{})
	thread := r.NewThread(general, discord.PublicThread, true)
	r.prompt(general, "one")
	r.prompt(thread, "two")
	r.Dispatch("CHANNEL_DELETE", discord.Object{"id": general, "guild_id": discord.Guild})
	r.prompt(discord.Games, "three")
	testkit.Eventually(t, "the erasure", func() bool {
		sessions, _ := r.store.Sessions(t.Context(), discord.Guild)
		return len(sessions) == 1 && sessions[0].Channel == discord.Games
	})
}

func TestOnlyARemovalStartsTheCountdown(t *testing.T) {
	r := newRig(t, discord.Faults{})
	left := func(event string, unavailable bool) bool {
		r.Dispatch(event, discord.Object{"id": discord.Guild, "unavailable": unavailable})
		r.prompt(general, "sync")
		server, err := r.store.Server(t.Context(), discord.Guild)
		testkit.Must(t, err)
		return !server.Left.IsZero()
	}
	close(r.store.stall)
	testkit.Equal(t, []bool{left("GUILD_DELETE", true), left("GUILD_DELETE", false), left("GUILD_CREATE", false)}, []bool{false, true, false})
}

func TestOnlyWhatEveryoneCanViewIsShared(t *testing.T) {
	r := newRig(t, discord.Faults{})
	close(r.store.stall)
	r.model.Answer(model.Script(model.Say("ok")))
	r.Command(admin, general, "server memory:server")
	for channel, text := range map[string]string{
		discord.Games: "party in games", r.NewThread(discord.Games, discord.PublicThread, true): "party in a thread",
		discord.Staff: "party of staff", r.NewThread(discord.Staff, discord.PublicThread, true): "party of staff too",
		r.NewThread(general, discord.PrivateThread, true): "party of two",
	} {
		r.prompt(channel, text)
	}
	got := r.prompt(general, "any party?")
	testkit.Contains(t, got, "party in games", "party in a thread")
	testkit.Lacks(t, got, "party of")
	testkit.Lacks(t, r.prompt(discord.Staff, "any party?"), "party in")
	testkit.Contains(t, r.Command(admin, discord.Staff, "channel").Content, "stays its own")

	hidden := []discord.Object{{"id": discord.Guild, "type": 0, "allow": "0", "deny": "1024"}}
	r.Dispatch("CHANNEL_UPDATE", discord.Object{"id": discord.Games, "guild_id": discord.Guild, "permission_overwrites": hidden})
	testkit.Lacks(t, r.prompt(general, "any party now?"), "party in")
}

func TestAMemberWritesAndDeletesAFactThroughButtons(t *testing.T) {
	r := newRig(t, discord.Faults{})
	list := r.Command(haru, general, "memory")
	list = r.Submit(haru, general, r.Press(haru, general, list.Controls()[0]), "そばアレルギーです")
	testkit.Contains(t, list.Content, "あなたについて", "そばアレルギーです")
	testkit.Lacks(t, r.Command(admin, general, "memory").Content, "そば")

	menu := list.Controls()[0]
	detail := r.Press(haru, general, menu, menu.Options[0].Value)
	testkit.Equal(t, r.Press(haru, general, detail.Controls()[0]).Controls()[0].Value, "そばアレルギーです")
	testkit.Lacks(t, r.Press(haru, general, detail.Controls()[1]).Content, "そば")
	testkit.Equal(t, len(r.Posts(general)), 0)
}

func TestAChannelDeletedWhileAwayIsErased(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.prompt(general, "one")
	r.prompt(discord.Games, "two")
	r.Vanish(discord.Games)
	testkit.Eventually(t, "the erasure", func() bool {
		sessions, _ := r.store.Sessions(t.Context(), discord.Guild)
		return len(sessions) == 1 && sessions[0].Channel == general
	})
}

func TestAReplyToAForgottenPostDoesNotBringItBack(t *testing.T) {
	r := newRig(t, discord.Faults{})
	asked := r.Say(aki, general, at+"the word is plum")
	post := r.await(general, "re: the word is plum")
	r.Press(aki, general, r.Command(aki, general, "forget scope:me").Controls()[0])
	for i, id := range []string{asked, post.ID} {
		r.Say(aki, general, fmt.Sprint(at, "what word ", i), r.ReplyTo(id))
		r.await(general, fmt.Sprint("re: what word ", i))
		testkit.Lacks(t, r.model.Latest().Text(), "plum")
	}
}

func TestDeletingAReplyAsItStreamsEndsIt(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Answer{Text: "Rude.\n", Hold: make(chan struct{})}, model.Say("next")))
	r.Say(aki, general, at+"hi")
	post := r.await(general, "Rude.")
	testkit.Eventually(t, "its id to be stored", func() bool {
		stored, _ := r.store.Message(t.Context(), general, post.ID)
		return stored.Seq != 0
	})
	r.Dispatch("MESSAGE_DELETE", discord.Object{"id": post.ID, "channel_id": general})
	<-r.model.Latest().Context.Done()
	testkit.Contains(t, r.prompt(general, "again"), "again")
	testkit.Equal(t, len(r.model.Requests()), 2)
}
