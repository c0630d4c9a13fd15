package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"omen/internal/i18n"
	"omen/store"
)

// This file has the commands that take the last exchange back: /retry and /undo.

// exchangeLength is more messages than one exchange has.
const exchangeLength = 2 * maxWaiting

var (
	retryCommand = Command{
		Name:  "retry",
		About: i18n.Text{EN: "Have the last reply written again", JA: "直前の返事を書き直します"},
		run:   func(r *request) (Answer, error) { return r.betweenTurns(r.retry) },
	}
	undoCommand = Command{
		Name:  "undo",
		About: i18n.Text{EN: "Take back the last exchange", JA: "直前のやりとりを取り消します"},
		run:   func(r *request) (Answer, error) { return r.betweenTurns(r.undo) },
	}

	stillAnswering = i18n.Text{EN: "I am still answering. Please wait until that is done.", JA: "まだ返事を書いています。終わってからもう一度どうぞ。"}
	noExchange     = i18n.Text{EN: "There is no exchange to take back in this conversation.", JA: "この会話には、取り消せるやりとりがありません。"}
	notYours       = i18n.Text{EN: "Only the person who asked, or someone with Manage Messages, can do that.", JA: "話しかけた本人か、「メッセージの管理」の権限がある人だけが操作できます。"}
	retrying       = i18n.Text{EN: "🔁 Writing it again.", JA: "🔁 書き直します。"}
	undone         = i18n.Text{EN: "↩️ That exchange is taken back and forgotten.", JA: "↩️ 直前のやりとりを取り消して、忘れました。"}
	postStays      = i18n.Text{EN: " I could not delete my post, though.", JA: "ただし、投稿は削除できませんでした。"}
)

// redo is what a retried turn keeps of the discarded replies: their calls.
type redo struct {
	replies []store.Message
	// by has the roles of whoever asked for it.
	by Message
}

// betweenTurns runs work on the last exchange, if the caller may and no turn is running.
func (r *request) betweenTurns(work func(asked, replies []store.Message) (Answer, error)) (answer Answer, err error) {
	soon, cancel := context.WithTimeout(r.ctx, time.Second)
	defer cancel()
	if r.awaitChannel(soon, r.Channel); r.busy(r.Channel) {
		return r.say(stillAnswering)
	}
	answer, _ = r.say(stillAnswering)
	<-r.between(r.session.Place, func(context.Context) error {
		var asked, replies []store.Message
		switch asked, replies, err = r.lastExchange(); {
		case err != nil:
		case len(asked)+len(replies) == 0:
			answer, _ = r.say(noExchange)
		case !r.may(ManageMessages) && !slices.ContainsFunc(asked, func(m store.Message) bool { return m.Author == r.User }):
			answer, _ = r.say(notYours)
		default:
			answer, err = work(asked, replies)
		}
		return nil
	})
	return answer, err
}

func (r *request) lastExchange() (asked, replies []store.Message, err error) {
	if r.session, err = r.store.Session(r.ctx, r.session.Place); err != nil {
		return nil, nil, err
	}
	// Numbers are not reused, so after many retries the exchange lies further back.
	window, err := r.store.Messages(r.ctx, r.Channel, r.session.Cut+1, store.End)
	window = window[max(len(window)-exchangeLength, 0):]
	end := len(window)
	if end > 0 && window[end-1].Unprompted {
		return nil, window[end-1:], err
	}
	for end > 0 && window[end-1].IsReply() {
		end--
	}
	start := end
	// A gap is where a reply has been erased.
	for start > 0 && !window[start-1].IsReply() && (start == end || window[start-1].Seq+1 == window[start].Seq) {
		start--
	}
	return window[start:end], window[end:], err
}

// discard erases the replies with the named messages, and takes their posts away.
func (r *request) discard(ids []string, replies []store.Message, done i18n.Text) (Answer, error) {
	e := store.Erasure{IDs: ids}
	if len(replies) > 0 {
		e.From = replies[0].Seq
	}
	if err := r.erase(r.ctx, r.Channel, e); err != nil {
		return Answer{}, err
	}
	var failed error
	for _, reply := range replies {
		failed = errors.Join(failed, r.Audience.Remove(r.ctx, Posted{reply.Posts, reply.Via}))
	}
	answer, _ := r.say(done)
	if failed != nil {
		r.log.Warn("could not delete a discarded reply", "channel", r.Channel, "error", failed)
		answer.Text += postStays.In(r.Lang)
	}
	return answer, nil
}

func (r *request) undo(asked, replies []store.Message) (Answer, error) {
	var ids []string
	for _, m := range asked {
		if m.Author == r.User || r.may(ManageMessages) {
			ids = append(ids, m.ID)
		}
	}
	return r.discard(ids, replies, undone)
}

func (r *request) retry(asked, replies []store.Message) (Answer, error) {
	if len(asked) == 0 {
		return r.say(noExchange)
	}
	if _, affordable := r.charged(r.ctx, r.session.Place); !affordable {
		return r.say(budgetSpent)
	}
	if allowed, _ := r.pace.take(r.User); !allowed {
		return r.say(tooFast)
	}
	answer, err := r.discard(nil, replies, retrying)
	if err != nil {
		return answer, err
	}
	kept := redo{by: Message{Author: r.User, Roles: r.Roles}}
	for _, reply := range replies {
		for i := range reply.Steps {
			reply.Steps[i].Text = ""
		}
		kept.replies = append(kept.replies, store.Message{Persona: reply.Persona, Steps: reply.Steps})
	}
	if _, err := r.store.UpdateSession(r.ctx, r.session.Place, func(s *store.Session) { s.Pending = asked[0].Seq }); err != nil {
		return answer, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	o := r.owners[r.Channel]
	o.queue = slices.Insert(o.queue, 0, waiting{place: r.Caller.Place, audience: r.Audience, redo: &kept})
	return answer, nil
}
