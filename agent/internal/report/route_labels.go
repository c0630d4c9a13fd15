package report

import "omen/internal/i18n"

// This file has the words for a route. The values are stored, so none may change.

// Reason is why a persona had the floor.
type Reason string

// The reasons.
const (
	ChannelsOwn Reason = "channel"
	Named       Reason = "named"
	RepliedTo   Reason = "replied_to"
	Addressed   Reason = "addressed"
	Switched    Reason = "switched"
	ToSeveral   Reason = "to_several"
	SpokenOf    Reason = "spoken_of"
	Partner     Reason = "partner"
	Expert      Reason = "expert"
	NobodyElse  Reason = "nobody_else"
	CalledOn    Reason = "called_on"
	Cued        Reason = "cued"
	Retried     Reason = "retried"
	SpokeFirst  Reason = "spoke_first"
)

var reasonLabels = map[Reason]i18n.Text{
	ChannelsOwn: {EN: "It is the channel's character", JA: "このチャンネルのキャラクターのため"},
	Named:       {EN: "It was called by name", JA: "名前を呼ばれたため"},
	RepliedTo:   {EN: "The message replied to its post", JA: "その投稿への返信だったため"},
	Addressed:   {EN: "The message was meant for it", JA: "そのキャラクター宛ての発言だったため"},
	Switched:    {EN: "The character before handed over to it", JA: "前のキャラクターから交代したため"},
	ToSeveral:   {EN: "The message was to several of the cast", JA: "複数のキャラクターに向けた発言だったため"},
	SpokenOf:    {EN: "The message spoke of it", JA: "発言で話題にされたため"},
	Partner:     {EN: "It was the last to speak to that member", JA: "そのメンバーと最後に話した相手だったため"},
	Expert:      {EN: "The message was about its subject", JA: "そのキャラクターに関わる話題だったため"},
	NobodyElse:  {EN: "Nobody was named, so the last or the first of the cast spoke", JA: "指名がなく、直前の話し手（いなければ先頭のキャラクター）だったため"},
	CalledOn:    {EN: "Another character of the scene spoke to it", JA: "シーンのほかのキャラクターに話しかけられたため"},
	Cued:        {EN: "A member had the story go on", JA: "メンバーが物語を先へ進めたため"},
	Retried:     {EN: "A member asked for the reply to be written again", JA: "メンバーが返事の書き直しを頼んだため"},
	SpokeFirst:  {EN: "It started the conversation itself", JA: "自分から話しかけたため"},
}

// Label returns the words for people.
func (r Reason) Label() i18n.Text { return labelOf(reasonLabels, r) }

// ToolMode is how a speech's skills were chosen.
type ToolMode string

// The tool modes.
const (
	Native   ToolMode = "native"
	InPrompt ToolMode = "prompt"
	Routed   ToolMode = "routed"
)

var toolModeLabels = map[ToolMode]i18n.Text{
	Native:   {EN: "Native tool calls", JA: "ネイティブのツール呼び出し"},
	InPrompt: {EN: "Tool calls written as text", JA: "テキストによるツール呼び出し"},
	Routed:   {EN: "Routed mode", JA: "ルーティングモード"},
}

// Label returns the words for people.
func (t ToolMode) Label() i18n.Text { return labelOf(toolModeLabels, t) }

// Decider is what settled a move in routed mode.
type Decider string

// The deciders.
const (
	ByRules      Decider = "rules"
	ByClassifier Decider = "classifier"
	ByModel      Decider = "model"
	ByFailure    Decider = "failure"
)

var deciderLabels = map[Decider]i18n.Text{
	ByRules:      {EN: "Decided by rules", JA: "ルールで判定"},
	ByClassifier: {EN: "Decided by the classifier", JA: "分類器で判定"},
	ByModel:      {EN: "Decided with the model's label", JA: "モデルのラベルを使って判定"},
	ByFailure:    {EN: "The router failed", JA: "ルーターが失敗"},
}

// Label returns the words for people.
func (d Decider) Label() i18n.Text { return labelOf(deciderLabels, d) }

// Move is what a message called for: Talk, Impossible, or a kind of move of the package route.
type Move string

// These moves run no skill.
const (
	Talk       Move = "talk"
	Impossible Move = "impossible"
)

var moveLabels = map[Move]i18n.Text{
	Talk:       {EN: "Plain talk", JA: "ふつうの会話"},
	Impossible: {EN: "A request that nobody here can serve", JA: "ここでは応えられない頼みごと"},
	"fortune":  {EN: "A fortune", JA: "占い"},
	"throw":    {EN: "A hand of rock-paper-scissors", JA: "じゃんけんの手"},
	"play":     {EN: "A wish to play", JA: "遊びの誘い"},
	"weather":  {EN: "The weather", JA: "天気"},
	"time":     {EN: "The time", JA: "時刻"},
	"search":   {EN: "A web search", JA: "ウェブ検索"},
	"read":     {EN: "Reading a page", JA: "ページの閲覧"},
	"where":    {EN: "The character's whereabouts", JA: "キャラクターの居場所"},
	"look":     {EN: "Looking at a picture", JA: "画像の確認"},
	"gift":     {EN: "A gift", JA: "贈り物"},
	"call":     {EN: "Calling another character", JA: "別のキャラクターの呼び出し"},
	"bye":      {EN: "A goodbye", JA: "別れのあいさつ"},
	"remind":   {EN: "A reminder", JA: "リマインダー"},
	"research": {EN: "A later look-up", JA: "あとで調べる依頼"},
	"dice":     {EN: "A roll of dice", JA: "ダイスロール"},
	"draw":     {EN: "A picture", JA: "絵の依頼"},
	"custom":   {EN: "One of the owner's skills", JA: "オーナーが追加したスキル"},
}

// Label returns the words for people.
func (m Move) Label() i18n.Text { return labelOf(moveLabels, m) }
