package manage

import (
	"cmp"
	"context"
	"slices"

	"omen/agent/internal/lore"
	"omen/agent/internal/report"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/store"
)

// This file reads the records that a report's parts point to.

// reading is the outcome of looking for a part's record.
type reading struct {
	Excerpt
	isErased, isHidden bool
}

var (
	erased = reading{isErased: true}
	hidden = reading{isHidden: true}
)

func shownIf(maySee bool, excerpt Excerpt) reading {
	if !maySee {
		return hidden
	}
	return reading{Excerpt: excerpt}
}

// partReader has the records of one report, as they are now.
type partReader struct {
	viewer Viewer
	store.Reported
	lang string
	// speaker is nil if the persona is gone.
	speaker *persona.Persona
	pointed map[store.Pointer]store.Pointed
	// books has the shared lorebooks by their Version.
	books   map[int64]namedBook
	players []store.Player
	note    store.AuthorsNote
}

type namedBook struct {
	name string
	lore.Content
}

func (m Reports) explainParts(ctx context.Context, found store.Reported, account report.Report, viewer Viewer) ([]ExplainedPart, error) {
	r := partReader{viewer: viewer, Reported: found, lang: account.Lang}
	s, err := m.States.Of(ctx, found.Place)
	if err != nil {
		return nil, err
	}
	r.speaker = s.Cast.Whole().ByID(found.Reply.Persona)
	if r.pointed, err = m.follow(ctx, account.Parts); err != nil {
		return nil, err
	}
	if r.books, err = m.booksOf(ctx, found.Place.ServerKey(), account.Parts); err != nil {
		return nil, err
	}
	if r.players, err = m.Store.Players(ctx, found.Place.Channel); err != nil {
		return nil, err
	}
	if r.note, err = m.Store.AuthorsNote(ctx, found.Place.Channel); err != nil {
		return nil, err
	}

	parts := make([]ExplainedPart, len(account.Parts))
	for i, part := range account.Parts {
		read := r.read(part)
		parts[i] = ExplainedPart{
			Kind: part.Kind, Outcome: part.Outcome, Cause: part.Cause, Tokens: part.Tokens, Count: max(part.Count, 1),
			IsErased: read.isErased, IsHidden: read.isHidden, Excerpt: read.Excerpt,
		}
	}
	slices.SortStableFunc(parts, func(a, b ExplainedPart) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	return parts, nil
}

func rankOf(part ExplainedPart) int {
	rank := 2 * slices.Index(report.Kinds, part.Kind)
	if part.Outcome == report.Cut {
		rank++
	}
	return rank
}

func (m Reports) follow(ctx context.Context, parts []report.Part) (map[store.Pointer]store.Pointed, error) {
	var pointers []store.Pointer
	for _, part := range parts {
		if part.Source.Channel != "" {
			pointers = append(pointers, part.Source.Pointer)
		}
	}
	records, err := m.Store.Follow(ctx, pointers)
	pointed := map[store.Pointer]store.Pointed{}
	for i, record := range records {
		pointed[pointers[i]] = record
	}
	return pointed, err
}

// booksOf reads the books that the parts point to, if they are unchanged.
func (m Reports) booksOf(ctx context.Context, server string, parts []report.Part) (map[int64]namedBook, error) {
	books, err := m.Store.Lorebooks(ctx, server)
	if err != nil {
		return nil, err
	}
	books = slices.DeleteFunc(books, func(book store.Lorebook) bool {
		return !slices.ContainsFunc(parts, func(part report.Part) bool { return part.Source.Book == book.Version })
	})
	if len(books) == 0 {
		return nil, nil
	}
	var ids []string
	for _, book := range books {
		ids = append(ids, book.ID)
	}
	contents, err := lore.ContentsOf(ctx, m.Store, server, ids...)
	if err != nil {
		return nil, err
	}
	// A book that was replaced between the two reads must not pass for the old one.
	current, err := m.Store.Lorebooks(ctx, server)
	byVersion := map[int64]namedBook{}
	for i, book := range books {
		if slices.Contains(current, book) {
			byVersion[book.Version] = namedBook{book.Name, contents[i]}
		}
	}
	return byVersion, err
}

func (r partReader) read(part report.Part) reading {
	source := part.Source
	switch {
	case source.Channel != "":
		return r.readMemory(part)
	case source.Book != 0:
		return r.readSharedLore(source)
	case source.Digest != 0:
		return r.readPersona(part)
	case source.Written != 0 && part.Kind == report.Player:
		return r.readPlayer(source)
	case source.Written != 0 && r.note.Time.UnixNano() == source.Written:
		return reading{Excerpt: Excerpt{Text: r.note.Text, Time: r.note.Time}}
	case source.Written != 0:
		return erased
	}
	return reading{}
}

func (r partReader) readMemory(part report.Part) reading {
	otherChannel := ""
	if part.Source.Channel != r.Place.Channel {
		if !r.viewer.seesOtherChannels() {
			return hidden
		}
		otherChannel = part.Source.Channel
	}
	switch record := r.pointed[part.Source.Pointer]; {
	case record.Message != nil:
		m := *record.Message
		return shownIf(r.viewer.seesMessage(m, part.Kind), Excerpt{Title: m.Speaker, Text: m.Shown(), Time: m.Time, OtherChannel: otherChannel})
	case record.Summary != nil:
		return reading{Excerpt: Excerpt{Text: record.Summary.Text, Time: record.Summary.Time, OtherChannel: otherChannel}}
	case record.Fact != nil:
		f := *record.Fact
		return shownIf(r.viewer.seesFact(f, r.Reply.Persona), Excerpt{Title: f.Name, Text: f.Text, Time: f.Time, OtherChannel: otherChannel})
	}
	return erased
}

func (r partReader) readSharedLore(source report.Source) reading {
	book := r.books[source.Book]
	switch {
	case !r.viewer.seesLore():
		return hidden
	case source.Entry >= len(book.Entries):
		return erased
	}
	entry := book.Entries[source.Entry]
	return reading{Excerpt: Excerpt{Title: cmp.Or(entry.Title, book.name), Text: entry.Text, Keys: entry.Keys}}
}

func (r partReader) readPersona(part report.Part) reading {
	switch {
	case !r.viewer.seesPersona():
		return hidden
	case r.speaker == nil:
		return erased
	}
	isMeant := func(text i18n.Text) bool { return report.DigestOf(text) == part.Source.Digest }
	for _, text := range []i18n.Text{r.speaker.Prompt, r.speaker.Rules} {
		if isMeant(text) {
			return reading{Excerpt: Excerpt{Text: text.In(r.lang)}}
		}
	}
	for _, entry := range r.speaker.Lore {
		if isMeant(entry.Text) {
			return reading{Excerpt: Excerpt{Text: entry.Text.In(r.lang), Keys: entry.Keys}}
		}
	}
	return erased
}

// readPlayer finds a player by its time, so that a report need not hold a member's id.
func (r partReader) readPlayer(source report.Source) reading {
	found := slices.DeleteFunc(slices.Clone(r.players), func(p store.Player) bool { return p.Time.UnixNano() != source.Written })
	if len(found) != 1 {
		return erased
	}
	return shownIf(r.viewer.seesPlayer(found[0]), Excerpt{Title: found[0].Name, Text: found[0].Description, Time: found[0].Time})
}
