package prompt

import (
	"slices"
	"strings"

	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// This file has what a scene adds to either prompt: the rest of the cast, the speeches that the
// message has had so far, and the author's note.

var (
	othersInScene = i18n.Text{
		EN: "Also in the scene, and played by others: %s. You may speak to them by name. Never write what they say or do.",
		JA: "この場面には、ほかに%sがいます。名前を呼んで話しかけてもかまいませんが、そのせりふや行動は書きません。",
	}
	describedAs = i18n.Text{EN: "%s (%s)", JA: "%s（%s）"}
	listMark    = i18n.Text{EN: "; ", JA: "、"}

	// cueOwnPart stands last, as a small model otherwise takes the voice that it has just read.
	cueOwnPart = i18n.Text{
		EN: "You are %[1]s. Write only %[1]s's next words and deeds, in %[1]s's own way of speaking.",
		// Asked for 「…の行動」, a small model narrates its own character in the third person.
		JA: "あなたは%[1]s本人。いま言われたことに、いつもの口調のせりふで答える。ほかの人物の言動は書かない。",
	}
	cueAddressee = i18n.Text{EN: "You are answering %s.", JA: "返事の相手は%s。"}
	cueOwnLabel  = i18n.Text{EN: "Begin with “%s:”.", JA: "「%s：」で書き始める。"}
	cueGoOn      = i18n.Text{EN: "Move the story on.", JA: "物語を先へ進める。"}
	authorsNote  = i18n.Text{EN: "Author's note, to be followed and never read out: %s", JA: "作者メモ（読み上げず、これに沿って書く）：%s"}
)

// castLine introduces the rest of the cast. It changes only when the cast does.
func (b *builder) castLine() string {
	const descriptionLength = 100
	var others []string
	for _, p := range b.SceneCast() {
		if p == b.Persona {
			continue
		}
		name := mark.Name(p.Name.In(b.lang))
		description := mark.Line(clip.To(p.Description.In(b.lang), descriptionLength))
		if description = b.room.Clip(strings.TrimRight(description, ".。"), b.room.Context/64); description != "" {
			name = describedAs.In(b.lang, name, description)
		}
		others = append(others, name)
	}
	if others == nil {
		return ""
	}
	return "\n" + othersInScene.In(b.lang, strings.Join(others, listMark.In(b.lang)))
}

// ownPartCue tells a member of a cast whose turn it is.
func (b *builder) ownPartCue() string {
	if !b.HasScene() {
		return ""
	}
	return cueOwnPart.In(b.lang, mark.Name(b.Persona.Name.In(b.lang)))
}

// sceneCue is the scene's share of the cue. A lean prompt has ownPartCue after every message anyway.
func (b *builder) sceneCue() string {
	var sentences []string
	if !b.IsLean {
		sentences = append(sentences, b.ownPartCue())
	}
	if b.IsLean && b.HasScene() && b.hasChangedPlayer() { // A small model goes on using the name that it used last.
		sentences = append(sentences, cueAddressee.In(b.lang, mark.Name(b.Newest().Speaker)))
	}
	if b.HasScene() && b.room.Emptied { // The last try may have been another's lines and nothing else.
		sentences = append(sentences, cueOwnLabel.In(b.lang, mark.Name(b.Persona.Name.In(b.lang))))
	}
	if (b.HasScene() || b.IsCued()) && b.hasTurnedJapanese() { // The cue's own language would win otherwise.
		manner := b.Persona.Macros(i18n.Japanese).Fill(b.Persona.Manner.JA)
		sentences = append(sentences, noteLanguage, b.room.Clip(manner, longestStandingReminder))
	}
	return bracket(b.lang, sentences...)
}

// hasChangedPlayer reports whether the speaker answers another player than the one who spoke before.
func (b *builder) hasChangedPlayer() bool {
	if len(b.Fresh) == 0 || b.IsCued() || len(b.Spoken) > 0 {
		return false
	}
	for _, m := range slices.Backward(b.Window) {
		if !m.IsReply() && !m.IsCue {
			return m.Author != b.Newest().Author
		}
	}
	return false
}

// IsCued reports whether the turn answers a cue, which always has a turn to itself.
func (in *Input) IsCued() bool { return len(in.Fresh) > 0 && in.Fresh[0].IsCue }

// hasTurnedJapanese reports whether the speaker must be told to use Japanese. A cue has the
// language of the words before it.
func (b *builder) hasTurnedJapanese() bool {
	if b.lang == i18n.Japanese { // After a change of language, a small model goes on as it last spoke.
		last := b.lastOwnReply()
		return last != "" && b.MemberLang == i18n.Japanese && !i18n.IsJapanese(last)
	}
	if b.IsCued() && len(b.Window) > 0 {
		return i18n.IsJapanese(b.Window[len(b.Window)-1].Said())
	}
	return b.needsLanguageNote()
}

// authorsNoteCue follows the newest message in either prompt, and stays in neither.
func (b *builder) authorsNoteCue() string {
	if b.AuthorsNote.Text == "" {
		return ""
	}
	wanted := mark.Line(b.FreshMacros().Fill(b.AuthorsNote.Text))
	text := b.room.Clip(wanted, b.room.Context/8)
	b.recordText(report.Part{Kind: report.AuthorsNote, Source: report.Source{Written: b.AuthorsNote.Time.UnixNano()}}, wanted, text)
	return bracket(b.lang, authorsNote.In(b.lang, text))
}

// authorsNoteSource is the id of the origin of an author's note.
const authorsNoteSource = "authors-note"

// IsAuthorsNote reports whether a line of a Report is the author's note.
func IsAuthorsNote(line memory.Line) bool { return line.Source.ID == authorsNoteSource }

// reportScene lets an erasure find the replies that retell the author's note, or an earlier speech's sources.
func (b *builder) reportScene() {
	if note := b.AuthorsNote; note.Text != "" {
		source := store.Origin{Channel: b.Session.Channel, Person: note.Author, ID: authorsNoteSource}
		b.report.Shown = append(b.report.Shown, memory.Line{Who: note.Author, Text: note.Text, Source: source})
	}
	for _, speech := range b.Spoken {
		b.report.Shown = append(b.report.Shown, memory.Line{Echoes: speech.Echoes})
	}
}

// attributed returns another's words under their name. A cue has neither words nor a name.
func (b *builder) attributed(m store.Message, text string, names *mark.Cast) string {
	if m.IsCue {
		return bracket(b.lang, cueGoOn.In(b.lang))
	}
	return mark.Message(names.Of(m), text)
}

// spokenMessages returns the turn's earlier speeches as a later prompt will show them, if they
// fit the tokens. Otherwise each is shortened.
func (b *builder) spokenMessages(names *mark.Cast, tokens int) []llm.Message {
	render := func(speeches []store.Message) (messages []llm.Message) {
		for _, m := range speeches {
			messages = append(messages, b.renderPast(m, names)...)
		}
		return messages
	}
	whole := render(b.Spoken)
	if whole == nil {
		return nil
	}
	if size := b.room.Size(llm.Request{Messages: whole}); size <= tokens {
		b.recordGroup(report.Speeches, report.Whole, len(b.Spoken), size)
		return whole
	}
	short := slices.Clone(b.Spoken)
	texts := make([]string, len(short))
	for i := range short {
		texts[i] = short[i].Shown()
		short[i].Steps = nil
		short[i].Text = "…\n…" // This measures the frame of a speech of several lines.
	}
	frames := b.room.Size(llm.Request{Messages: render(short)})
	for i, text := range b.room.Share(texts, max(tokens-frames, 0)) {
		short[i].Text = text
	}
	messages := render(short)
	b.recordGroup(report.Speeches, report.Shortened, len(short), b.room.Size(llm.Request{Messages: messages}))
	return messages
}
