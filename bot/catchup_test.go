package bot

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"omen/agent"
	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// exchange has a message echoed, waits for its turn to end, and returns the message's id.
func (r *rig) exchange(from discord.Person, channel, text string) string {
	r.Helper()
	id := r.Say(from, channel, at+text)
	r.await(channel, "re: "+text)
	r.awaitAnswered()
	return id
}

func (r *rig) awaitAnswered() {
	r.Helper()
	testkit.Eventually(r, "the turns to end", func() bool {
		unanswered, err := r.store.Unanswered(r.Context())
		return err == nil && len(unanswered) == 0
	})
}

func (r *rig) restart() {
	r.stop()
	r.start()
}

func (r *rig) forget(from discord.Person, channel, scope string) {
	r.Helper()
	r.Press(from, channel, r.Command(from, channel, "forget scope:"+scope).Controls()[0])
}

// queueBehindAnEdit stalls the general channel on an edit of a message, and has Aki's text wait behind that.
func (r *rig) queueBehindAnEdit(id, text string) {
	r.Helper()
	r.store.held.Store("Edit"+general, true)
	r.Edit(id, at+"edited")
	r.Say(aki, general, at+text)
	testkit.Eventually(r, "the write", func() bool { return r.store.waiting.Load() == 1 })
}

func (r *rig) countRequests(method, pathEnd string) (n int) {
	for _, request := range r.Requests() {
		if request.Method == method && strings.HasSuffix(request.Path, pathEnd) {
			n++
		}
	}
	return n
}

func ago(d time.Duration) discord.Object {
	return discord.Object{"timestamp": time.Now().Add(-d).Format(time.RFC3339)}
}

func TestWhatArrivesDuringARestartIsAnsweredOnce(t *testing.T) {
	for _, webhooks := range []bool{false, true} {
		t.Run(fmt.Sprint("webhooks ", webhooks), func(t *testing.T) {
			r := newRig(t, discord.Faults{Webhooks: webhooks})
			thread := r.NewThread(general, discord.PublicThread, true)
			known := []string{general, discord.DM, thread}
			for _, channel := range known {
				r.exchange(aki, channel, "before")
			}
			r.stop()
			for _, channel := range known {
				r.Say(aki, channel, at+"too old", ago(11*time.Minute))
				r.Say(aki, channel, at+"留守中")
			}
			r.Say(haru, general, "not for the bot")
			r.Say(aki, discord.Games, at+"the first here")
			r.start()
			r.await(discord.Games, "re: the first here")
			for _, channel := range known {
				r.await(channel, "re: 留守中")
			}
			r.awaitAnswered()

			r.restart()
			for _, channel := range known {
				r.exchange(aki, channel, "after")
				testkit.Equal(t, r.contents(channel), []string{"re: before", "re: 留守中", "re: after"})
				testkit.Lacks(t, r.model.Latest().Text(), "too old")
			}
		})
	}
}

func TestWhatArrivesWhileASessionIsReplacedIsAnswered(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.exchange(aki, general, "before")
	overheard := r.Say(haru, general, "the word is plum")
	r.exchange(aki, general, "again")
	r.EndSessions()
	r.Delete(overheard)
	r.Say(aki, general, at+"between")
	r.await(general, "re: between")
	testkit.Lacks(t, r.model.Latest().Text(), "plum")
	testkit.Equal(t, r.Identifies(), 2)
}

func TestAMessageThatWasReceivedButNotStoredIsAnswered(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.store.held.Store("Hear"+general, true)
	r.Say(aki, general, at+"unstored")
	testkit.Eventually(t, "the write", func() bool { return r.store.waiting.Load() == 1 })
	r.Say(haru, general, at+"parked behind it")
	testkit.Eventually(t, "the parking", func() bool {
		parked, _ := r.store.Parked(t.Context(), general)
		return len(parked) == 1
	})
	r.stop()
	r.store.held.Clear()
	r.start()
	r.await(general, "re: parked behind it")
	prompt := r.model.Latest().Text()
	testkit.Equal(t, strings.Count(prompt, "Aki: unstored")+strings.Count(prompt, `"Aki">unstored`), 1)
}

func TestEditsAndDeletionsDuringARestartAreHonoured(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Say("ok")))
	var ids []string
	for _, text := range []string{"my cat is Mohci", "the sky is blue", "暗証番号は八八"} {
		id := r.Say(aki, general, at+text)
		r.AwaitPost(general, func(p discord.Post) bool { return p.ReplyTo == id })
		ids = append(ids, id)
	}
	r.awaitAnswered()
	for range 150 {
		r.Say(haru, general, "chatter")
	}
	r.stop()
	r.Edit(ids[0], at+"my cat is Mochi, says <@"+haru.ID+">")
	r.Delete(ids[2])
	r.start()
	got := r.prompt(general, "and?")
	testkit.Contains(t, got, "my cat is Mochi, says @春", "the sky is blue")
	testkit.Lacks(t, got, "Mohci", "暗証番号")
}

func TestAMessageDeletedDuringARestartIsNotAnswered(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Answer{Hold: make(chan struct{})}))
	regretted := r.Say(aki, general, at+"regretted")
	testkit.Eventually(t, "the turn", func() bool { return len(r.model.Requests()) == 1 })
	r.stop()
	r.Delete(regretted)
	r.model.Answer(echo)
	r.start()
	r.exchange(aki, general, "next")
	testkit.Equal(t, len(r.model.Requests()), 2)
	testkit.Lacks(t, r.model.Latest().Text(), "regretted")
}

func TestAHistoryThatCannotBeReadErasesNothing(t *testing.T) {
	r := newRig(t, discord.Faults{NoHistory: true})
	r.exchange(aki, general, "plum")
	r.restart()
	r.exchange(aki, general, "next")
	testkit.Contains(t, r.model.Latest().Text(), "plum")
}

func TestWhatWasErasedDoesNotComeBackAfterARestart(t *testing.T) {
	const exchanges = 20 // That makes more ids than a session's list of erased ones holds.
	for name, erase := range map[string]func(*rig){
		"me":         func(r *rig) { r.forget(aki, general, "me") },
		"everywhere": func(r *rig) { r.forget(aki, discord.Games, "everywhere") },
		"channel":    func(r *rig) { r.forget(admin, general, "channel") },
		"undo": func(r *rig) {
			for range exchanges {
				r.Command(aki, general, "undo")
			}
		},
		"me, and then a retry": func(r *rig) {
			r.forget(aki, general, "me")
			r.Command(haru, general, "retry")
			r.awaitAnswered()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, discord.Faults{})
			r.exchange(haru, general, "first")
			for i := range exchanges {
				r.exchange(aki, general, fmt.Sprint("秘密", i))
			}
			erase(r)
			r.restart()
			r.exchange(haru, general, "last")
			testkit.Lacks(t, r.model.Latest().Text(), "秘密")
		})
	}
}

func TestAMessageForgottenBeforeItWasStoredDoesNotComeBack(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.exchange(haru, general, "first")
	downloading := make(chan struct{})
	r.Say(aki, general, at+"秘密", discord.Object{"attachments": []discord.Object{endlessFile(t, downloading)}})
	<-downloading
	r.forget(aki, general, "me")
	r.restart()
	r.exchange(haru, general, "last")
	testkit.Equal(t, r.contents(general), []string{"re: first", "re: last"})
	testkit.Lacks(t, r.model.Latest().Text(), "秘密")
}

func TestForgettingEverywhereDoesNotOvertakeAMessageInASlowChannel(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.queueBehindAnEdit(r.exchange(haru, general, "first"), "秘密")

	forgotten := make(chan struct{})
	go func() {
		defer close(forgotten)
		r.forget(aki, discord.Games, "everywhere")
	}()
	select {
	case <-forgotten:
	case <-r.Deferred():
	}
	r.store.held.Clear()
	<-forgotten
	r.exchange(haru, general, "last")
	testkit.Lacks(t, r.model.Latest().Text(), "秘密")
}

func TestARefusedMessageIsNotRefusedAgainAfterARestart(t *testing.T) {
	r := newRig(t, discord.Faults{})
	for _, channel := range []string{general, discord.DM} {
		r.exchange(aki, channel, "first")
		r.Say(aki, channel, at+strings.Repeat("長", 9000))
		r.AwaitPost(channel, func(p discord.Post) bool { return strings.HasPrefix(p.Content(), failureMark) })
	}
	r.restart()
	for _, channel := range []string{general, discord.DM} {
		r.exchange(aki, channel, "last")
		testkit.Equal(t, len(r.Posts(channel)), 3)
	}
}

func TestAMissedMessageKeepsItsAuthorsNameAndRoles(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.stop()
	r.config.Access = agent.Access{Deny: []string{discord.Regulars}}
	r.SetRoles(aki.ID, discord.Regulars)
	r.Say(aki, general, at+"denied")
	r.Say(haru, general, at+"allowed")
	r.start()
	r.await(general, "re: allowed")
	testkit.Contains(t, r.model.Latest().Text(), "春")
	testkit.Lacks(t, r.model.Latest().Text(), "denied")
}

func TestTheCatchUpReadIsBounded(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.exchange(aki, general, "first")
	r.stop()
	for i := range 5000 {
		r.Say(aki, general, fmt.Sprint(at, "flood ", i))
	}
	before := r.countRequests("GET", "/messages")
	r.start()
	r.await(general, "re: flood 4999")
	if pages := r.countRequests("GET", "/messages") - before; pages > 5 {
		t.Errorf("read %d pages", pages)
	}
	testkit.Equal(t, r.countRequests("GET", "/members/"+aki.ID), 1)
	testkit.Lacks(t, r.model.Latest().Text(), "flood 4979")
}

func TestAStalledChannelHoldsUpNoOther(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.queueBehindAnEdit(r.exchange(aki, general, "first"), "behind the edit")
	r.exchange(haru, discord.Games, "elsewhere")
	testkit.Equal(t, r.contents(general), []string{"re: first"})
}

// endlessFile returns an attachment whose download closes begun, and never ends.
func endlessFile(t *testing.T, begun chan struct{}) discord.Object {
	begin := sync.OnceFunc(func() { close(begun) })
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		begin()
		<-req.Context().Done()
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return discord.Object{"filename": "notes.txt", "url": server.URL}
}
