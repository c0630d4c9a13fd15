package turn

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/inbox"
	"omen/agent/internal/prompt"
	"omen/agent/memory"
	"omen/store"
)

// storeBatch stores a batch of messages to the same addressees, and gathers what the prompt needs.
// If all of them have been answered before, it leaves t.Fresh empty.
func (t *turn) storeBatch(ctx context.Context, batch []inbox.Item, to addressees) error {
	newest := batch[len(batch)-1]
	place := newest.Place
	t.LastActive = t.Session.Active
	if err := t.endStaleConversation(ctx, batch[0]); err != nil {
		return err
	}
	t.announceMissedPersona()
	t.giveFloor(to.first)
	t.addressedFor = to.reason
	records, err := t.recordsOf(ctx, place, batch, to)
	if err != nil {
		return err
	}
	isGathered, err := t.storeWhileGathering(ctx, place, batch, records)
	if err != nil || t.Session.Pending == 0 {
		return err
	}
	t.epoch = t.Session.Epoch
	t.MemberLang = chat.LanguageOf(newest.Message.Text, t.Session.Lang, place.Lang)
	if isGathered {
		return nil
	}

	begun, err := t.readPending(ctx)
	if err != nil {
		return err
	}
	if !t.isPrompted() {
		return t.giveUp(ctx, begun)
	}
	t.Quotes = slices.DeleteFunc(t.Quotes, func(q prompt.Quote) bool { // A withheld message takes its quote with it.
		return !slices.ContainsFunc(t.Fresh, func(m store.Message) bool { return m.ID == q.By.ID })
	})
	if begun != nil || t.attempt.Number > 0 {
		t.resumeFrom(begun)
	}
	return t.searchMemory(ctx, place)
}

// endStaleConversation ends a conversation that had gone quiet before a message came.
// The sweep may not have come round yet, or Omen was not running.
func (t *turn) endStaleConversation(ctx context.Context, first inbox.Item) (err error) {
	quietSince := first.Time.Add(-t.runner.Idle)
	if !t.Session.IsTalking() || t.Session.Active.After(quietSince) {
		return nil
	}
	// With memory off this erases, and so has the turn start over.
	if err := t.runner.Conversations.EndIfQuiet(ctx, first.Place.Place, quietSince); err != nil {
		return err
	}
	t.Session, err = t.runner.Store.Session(ctx, first.Place.Place)
	return err
}

// recordsOf returns the messages as they are to be stored. It opens their files and notes their quotes.
func (t *turn) recordsOf(ctx context.Context, place chat.Place, batch []inbox.Item, to addressees) (records []store.Message, _ error) {
	for _, item := range batch {
		record := item.Record()
		record.Time = record.Time.In(t.Zone) // A message keeps the date on which it was said there.
		record.Speaker = t.SpeakerOf(item.Message)
		record.To = to.first
		record.AlsoTo = to.others
		record.Turn = record.ID
		record.Fiction = record.Fiction || t.IsStory()
		record.Files, record.FileParts = t.openAttachments(ctx, item.Message)
		records = append(records, record)
		t.authors = append(t.authors, chat.IDsOf(place, item.Message))
		if item.Message.Quote != nil {
			if err := t.addQuote(ctx, item.Message); err != nil {
				return nil, err
			}
		}
	}
	return records, nil
}

// storeWhileGathering reads the window and the memory while the write waits for the disk.
// It reports whether what it read still holds for the session as stored.
//
// Until the two are joined, the writing goroutine alone sets t.Overheard, t.untoldReactions and t.attempt,
// and this one assumes that the messages will get the next Seqs.
func (t *turn) storeWhileGathering(ctx context.Context, place chat.Place, batch []inbox.Item, records []store.Message) (isGathered bool, _ error) {
	r := t.runner
	before := t.Session
	after := t.Session
	var write errgroup.Group
	write.Go(func() (err error) {
		err = diag.ErrPanicked
		defer r.Log.RecoverPanic(place.Channel)
		return r.Tasks.UnlessErased(ctx, place.Channel, func() (err error) {
			for _, item := range batch {
				r.Overheard.KeepPictures(place.Channel, item.Message)
			}
			t.takeOverheard(ctx)
			after, err = r.Store.Hear(ctx, place.Place, t.MemberLang, records)
			t.attempt.IsStored = t.attempt.IsStored || err == nil
			return err
		})
	})
	if before.Pending == 0 {
		runtime.Gosched() // The write goes first.
		t.Fresh = slices.Clone(records)
		for i := range t.Fresh {
			t.Fresh[i].Seq = before.Last + int64(i) + 1
		}
		// After a failure the caller reads again, and reports the error.
		var err error
		t.Window, err = t.loadWindow(ctx, before.Cut+1, before.Last)
		isGathered = err == nil && t.searchMemory(ctx, place) == nil
	}
	err := write.Wait()
	if err == nil {
		t.Session = after
	}

	addedOnlyThese := after.Last == before.Last+int64(len(records))
	isSameMemory := after.Revision == before.Revision && after.Learnt == before.Learnt && after.Cut == before.Cut
	if isGathered && err == nil && addedOnlyThese && isSameMemory {
		return true, nil
	}
	t.Fresh = nil
	t.Window = nil
	return false, err
}

func (t *turn) takeOverheard(ctx context.Context) {
	t.Overheard = t.runner.Overheard.HeardIn(t.State)
	t.runner.Tasks.HoldOverheard(ctx, slices.Concat(t.Overheard, t.takeReactions()))
}

// storedMessage returns the message that people saw under an id. Its Seq is zero if none is stored.
func (t *turn) storedMessage(ctx context.Context, id string) (store.Message, error) {
	if m, known := t.quoted[id]; known {
		return m, nil
	}
	m, err := t.runner.Store.Message(ctx, t.channel(), id)
	if err == nil {
		t.quoted[id] = m
	}
	return m, err
}

// addQuote gives the prompt what a message replies to.
func (t *turn) addQuote(ctx context.Context, m chat.Message) error {
	if t.IsStory() {
		m.Name = t.SpeakerOf(m)
		m.Quote = new(chat.InCharacter(*m.Quote))
		m.Quote.Name = t.SpeakerOf(*m.Quote)
		if m.Quote.Text == "" && m.Quote.Attachments == nil {
			return nil
		}
	}
	stored, err := t.storedMessage(ctx, m.Quote.ID)
	if err != nil {
		return err
	}
	isStored := stored.Seq != 0
	if stored.Withheld {
		return nil
	}
	// Discord keeps showing what the bot has forgotten, and a reply to that must not bring it back.
	if !isStored && m.Quote.WithBot && t.Session.Epoch > 0 {
		return nil
	}
	m.Quote = withWordsForAudio(*m.Quote, stored)
	line := prompt.UnstoredLine(t.channel(), *m.Quote)
	if isStored {
		line.Who = stored.Entity()
		line.Speaker = stored.Speaker
		line.Echoes = stored.Echoes
		line.Source = t.originOf(stored)
	}
	if m.Quote.WithBot && (!isStored || stored.IsReply()) {
		line.Kind = memory.Replied
	}
	files, _ := t.openAttachments(ctx, *m.Quote)
	line.Text = strings.TrimSpace(line.Text + "\n" + files)
	t.Quotes = append(t.Quotes, prompt.Quote{By: m, Line: line})
	return nil
}

// withWordsForAudio has a quote of a member's voice message, or of a reply's audio, quote its stored words.
func withWordsForAudio(quote chat.Message, stored store.Message) *chat.Message {
	isAudio := func(file chat.Attachment) bool { return strings.HasPrefix(file.Name, aloud.FileName+".") }
	if stored.IsVoice || stored.IsReply() && slices.ContainsFunc(quote.Attachments, isAudio) {
		quote.Text = stored.Said()
		quote.Attachments = nil
	}
	return &quote
}
