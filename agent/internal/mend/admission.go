package mend

import (
	"slices"
	"strings"

	"omen/internal/lazyregexp"
)

// This file mends a Japanese reply that is to say that the member has never told the answer.

var (
	// ofNotKnowing matches an admission in any character's manner of speech.
	ofNotKnowing = lazyregexp.New(`(?:知[らり]|しら|[わ分]か[らりん]|(?:聞い|きい|伺っ|覚え|もらっ|いただい)[てと](?:い|お[らり]|ら)?|存じ(?:上げ)?|(?:記憶|情報)[にはが](?:あり|ござい)?)(?:な[いくか]|ね[えぇー]|ませ|へん|ん|ぬ|ず)|情報を持っていません|初耳|` +
		`(?:not|n['’]t) (?:\w+ )?(?:sure|certain|know|recall|remember)`)
	// askingToTell matches a request to the member for the answer.
	askingToTell = lazyregexp.New(`教え|おしえ|聞かせ|知りたい|言って[ねよ]|話して(?:く|み|ほし|いただ)|[?？]`)
)

// brokenAdmissions puts right a small model's slips of grammar, such as the polite form for others.
var brokenAdmissions = strings.NewReplacer(
	"まだ聞いておられません", "まだ聞いていません",
	"まだ聞いておらず、教え", "まだ聞いていません。教え",
	"わからません", "わかりません",
	"を知らない方です", "を知りません",
	"直接知らない方です", "知りません",
)

// mendedAdmission keeps of a reply the admission, and the request to be told. A small model goes on to guess,
// or to apologise at length. It may also copy the form of its last answers and admit nothing, and is then replaced.
func (l LookUp) mendedAdmission(reply string) string {
	sentences := sentencesOf(reply)
	i := slices.IndexFunc(sentences, ofNotKnowing.MatchString)
	if i < 0 {
		return l.plainAdmission(reply)
	}
	requests := slices.DeleteFunc(sentences[i+1:], func(sentence string) bool { return !askingToTell.MatchString(sentence) })
	return joined(sentences[:i], sentences[i], requests)
}
