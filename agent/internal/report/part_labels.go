package report

import "omen/internal/i18n"

// This file has the words for the parts of a prompt. The values are stored, so none may change.

// Kind is a sort of part.
type Kind string

// The kinds.
const (
	PersonaPrompt Kind = "prompt"
	Rules         Kind = "rules"
	Examples      Kind = "examples"
	Tools         Kind = "tools"
	Lore          Kind = "lore"
	Summary       Kind = "summary"
	Fact          Kind = "fact"
	RoomFact      Kind = "room_fact"
	Line          Kind = "line"
	Player        Kind = "player"
	AuthorsNote   Kind = "authors_note"
	Life          Kind = "life"
	Setting       Kind = "setting"
	Advice        Kind = "advice"
	Quote         Kind = "quote"
	Overheard     Kind = "overheard"
	Reaction      Kind = "reaction"
	Window        Kind = "window"
	Picture       Kind = "picture"
	Newest        Kind = "newest"
	Speeches      Kind = "speeches"
	Results       Kind = "results"
	// Cue has the persona's reminder, a hint, dice to obey, and whatever else the model reads last.
	Cue Kind = "cue"
)

var kindLabels = map[Kind]i18n.Text{
	PersonaPrompt: {EN: "Character prompt", JA: "キャラクターのプロンプト"},
	Rules:         {EN: "Rules", JA: "ルール"},
	Examples:      {EN: "Examples of speech", JA: "口調の例"},
	Tools:         {EN: "Skills on offer", JA: "使えるスキル"},
	Lore:          {EN: "Lore", JA: "ロア"},
	Summary:       {EN: "Summary", JA: "要約"},
	Fact:          {EN: "Fact", JA: "事実"},
	RoomFact:      {EN: "Fact about the group", JA: "グループについての事実"},
	Line:          {EN: "Recalled line", JA: "思い出した発言"},
	Player:        {EN: "Player", JA: "プレイヤー"},
	AuthorsNote:   {EN: "Author's note", JA: "作者メモ"},
	Life:          {EN: "Life", JA: "生活の様子"},
	Setting:       {EN: "Time and place", JA: "日時と場所"},
	Advice:        {EN: "Advice on staying in character", JA: "役を保つためのヒント"},
	Quote:         {EN: "Message replied to", JA: "返信先の発言"},
	Overheard:     {EN: "Overheard message", JA: "耳に入った発言"},
	Reaction:      {EN: "Reaction", JA: "リアクション"},
	Window:        {EN: "Conversation so far", JA: "ここまでの会話"},
	Picture:       {EN: "Picture", JA: "画像"},
	Newest:        {EN: "Newest message", JA: "最新の発言"},
	Speeches:      {EN: "Earlier speeches of this turn", JA: "このターンの先の発言"},
	Results:       {EN: "Results of skills", JA: "スキルの結果"},
	Cue:           {EN: "Closing instructions", JA: "末尾の指示"},
}

// Label returns the words for people.
func (k Kind) Label() i18n.Text { return labelOf(kindLabels, k) }

// Kinds lists the kinds in about the order in which a prompt has them.
var Kinds = []Kind{
	PersonaPrompt, Rules, Examples, Tools, Lore, Summary, Fact, RoomFact, Line, Player, AuthorsNote, Life,
	Setting, Advice, Quote, Overheard, Reaction, Window, Picture, Newest, Speeches, Results, Cue,
}

// Outcome is what became of a part.
type Outcome string

// The outcomes.
const (
	Whole     Outcome = "whole"
	Shortened Outcome = "shortened"
	// ToldEarlier is for the lean prompt, which tells a thing once and keeps it in later prompts.
	ToldEarlier Outcome = "earlier"
	Cut         Outcome = "cut"
)

var outcomeLabels = map[Outcome]i18n.Text{
	Whole:       {EN: "Included", JA: "全文を使用"},
	Shortened:   {EN: "Shortened", JA: "短縮して使用"},
	ToldEarlier: {EN: "Included since an earlier message", JA: "前の発言から引き続き使用"},
	Cut:         {EN: "Left out", JA: "省略"},
}

// Label returns the words for people.
func (o Outcome) Label() i18n.Text { return labelOf(outcomeLabels, o) }

// Cause is why a part was considered. It is empty where the kind says that.
type Cause string

// The causes.
const (
	Constant  Cause = "constant"
	Triggered Cause = "triggered"
	Drawn     Cause = "drawn"
	Searched  Cause = "searched"
	Latest    Cause = "latest"
	Present   Cause = "present"
)

var causeLabels = map[Cause]i18n.Text{
	Constant:  {EN: "Constant", JA: "常に有効"},
	Triggered: {EN: "Triggered by a key", JA: "キーに一致"},
	Drawn:     {EN: "Drawn by chance", JA: "確率で選択"},
	Searched:  {EN: "Found by search", JA: "検索で発見"},
	Latest:    {EN: "One of the latest", JA: "最近のもの"},
	Present:   {EN: "About someone in the talk", JA: "会話の参加者について"},
}

// Label returns the words for people.
func (c Cause) Label() i18n.Text { return labelOf(causeLabels, c) }

// labelOf gives a value that a newer Omen has stored as it is.
func labelOf[T ~string](labels map[T]i18n.Text, value T) i18n.Text {
	if label, isKnown := labels[value]; isKnown {
		return label
	}
	return i18n.Same(string(value))
}
