package route

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/lexicon"
)

// This file reads what picture a message asks for.

// wish is a request for a picture.
type wish struct {
	lang string
	// subject is what to draw, in the member's words. For a selfie it is the setting. It may be empty.
	subject  string
	isSelfie bool
	// isRepeat asks for the last drawing again, and pointsBack for what has just been said.
	isRepeat, pointsBack bool
	// namesPicture is set if the words cannot mean another kind of drawing.
	namesPicture bool
}

const (
	// asksNow matches what stands before the verb of an English request.
	asksNow = `(?:(?:^|[.!?,:;] *|@\S+ )(?:(?:hey|yo|ok|okay|now|just|go|and|then|so|pls|plz|please|kindly) )*|` +
		`\b(?:(?:can|could|will|would) (?:you|u|ya)|(?:want|need|like|love) (?:you|u) to) (?:(?:please|pls|just|maybe|also|quickly) )*)`
	pictureNoun = `(?:an? |another |some |your )?(?:(?:cute|quick|nice|little|small|new|funny|cool|pretty) )*` +
		`(?:picture|pic|image|drawing|illustration|portrait|painting|sketch|doodle|photo)s?\b`
	restOfSentence = `([^.!?]*)`
	// japaneseEnd matches what follows the て of a Japanese request. Other endings tell of what happens.
	japaneseEnd = `(?:みて|みせて|見せて)?(?:ください(?:ませ)?|下さい|くださる|くれ(?:る|ない|ません|ます)?|ちょうだい|[ほ欲]しい(?:です|んだけど|んですが)?|` +
		`(?:もら|いただ)(?:える|えない|えます|えません|けます|けません|っていい|ってもいい))?[かなねよやー〜~]*(?:$|[。.!?♪w\p{So}]| ?お願い)`
	japanesePicture = `(?:絵|イラスト|画像|似顔絵)`
)

var (
	asksForSelfie = ignoringCase(`(?:` + asksNow + `(?:send|take|post|show|snap|share|give|gimme|draw)(?: me| us)?|\b(?:can|could|may) (?:i|we) (?:get|have|see)) ` +
		`(?:(?:an? |another |your |ur )?(?:(?:cute|quick|little|new) )?(?:selfie|self[- ]portrait)|` + pictureNoun + ` of (?:yourself|urself|you|u))` +
		`(?:$|[.!?,]| ?\p{So}| ((?:at|in|on|with|from|as|by|under|while|for|please|pls|plz|now|\w+ing)\b[^.!?]*))` +
		`|^selfie,? (?:please|pls|plz)\W*$`)
	// asksToDraw captures any word for a picture, and the subject.
	asksToDraw = ignoringCase(asksNow + `(?:draw|paint|sketch|doodle|illustrate) (?:for (?:me|us) )?(?:(?:me |us )?(` + pictureNoun + `)(?: of\b)?)?` + restOfSentence)
	asksToMake = ignoringCase(asksNow + `(?:make|create|generate) (?:me |us )?(` + pictureNoun + `) of ` + restOfSentence)
	// drawsOtherwise matches what follows the verb in its other senses.
	drawsOtherwise = ignoringCase(`^(?:(?:an?|the|my|your|our|his|her|their|some|one|two|three|\d+|another|today's|own) )*(?:(?:new|quick|good|lucky|love|daily|fresh|tarot|big|deep|better|last|more) )*` +
		`(?:fortunes?(?:$|[^ ]| [^tc]| t[^e])|(?:omikuji|luck|slips?|lots?|straws?|cards?|tarot|runes?|conclusions?|attention|inspiration|comparisons?|parallels?|` +
		`distinctions?|lines?|breath|blood|bath|curtains?|blinds|winners?|names?|numbers?|tickets?|money|cash|town|walls?|nails|fence|point|blank|one|another|again)\b)|` +
		`^(?:your|ur|my|thy) (?:sword|weapon|blade|gun|bow)|` +
		`^(?:up|out|on|in|into|from|near|nearer|closer|back|with|to|for|over|by|at|as|before|after|until|or|and|n|but|so|if|when|whenever|while|then|though|` +
		`is|was|isn't|has|does|dries|drying|like|it|them|mine|yours|ours|his$|hers|anything|more|better|faster|first|now|today|already|much|well|too|lol|time|huh|right|game)\b`)
	asksToRedraw   = ignoringCase(`^(?:(?:please|pls|now|ok) )?(?:draw (?:it |that )?again|draw (?:me )?(?:another|one more)(?: one)?|redraw (?:it|that))(?:,? please)?\W*$|^(?:もう[一1][回度枚]描いて|描き直して)` + japaneseEnd)
	forTheMember   = ignoringCase(`^(?:me|us) (an?|some|something|the|your|yourself|two|three|\d+|another|one|my|mine|today's)\b`)
	theMember      = ignoringCase(`^(?:me|us)\b`)
	theSpeaker     = ignoringCase(`\b(?:yourself|urself)\b|^(?:you|u)\b|^(?:あなた|きみ|君|お前|自分)(?:自身)?(?:$|[のがと])`)
	japaneseMember = ignoringCase(`^` + lexicon.JapaneseI + `($|[がとを])`)
	politeEnd      = ignoringCase(`(?:,? ?\b(?:for (?:me|us)|please|pls|plz|thanks|thx))+$`)
	noSubject      = ignoringCase(`^(?:something|何か|なにか|なんか|何でもいいから|好きな(?:もの)?)?$`)
	earlierThing   = ignoringCase(`^(?:that|this|it|それ|これ|その|この|今の)$`)
	japaneseAside  = ignoringCase(`^(?:(?:ねえ|ねぇ|じゃあ|ちょっと|今度は|次は|お願い|よかったら)[、, ]*)+|[、, ]*(?:[一1]枚)?$`)

	asksForJapaneseSelfie = ignoringCase(`([^。.!?、,]*?)(?:(?:自撮り|セルフィー?|自画像)(?:写真|画像)?|(?:あなた|きみ|君|自分)の写真)[をも]?(?:[一1]枚)?` +
		`(?:(?:送って|おくって|見せて|みせて|撮って|とって|して|描いて|貼って)` + japaneseEnd + `|ちょうだい|ください|お願い)`)
	// asksToDrawInJapanese captures the subject, and any word for a picture. 書いて and かいて are for pictures only with such a word.
	asksToDrawInJapanese = ignoringCase(`([^。.!?]*?)(?:の?(` + japanesePicture + `)[をも]? ?(?:[一1]枚)?(?:描いて|書いて|かいて|作って|生成して)|を(絵|イラスト)にして|[をも]? ?描いて)` + japaneseEnd)
	// japaneseOtherwise matches the start of 思い描く, and what is drawn only in the mind or on a face.
	japaneseOtherwise = ignoringCase(`(?:思い|夢|未来|将来|ビジョン|理想|眉毛?|弧|[頭心胸](?:の中)?[にで])$`)
)

// readWish reports whether a message asks the speaker for a picture.
func readWish(message string, speaker *persona.Persona, cast []*persona.Persona) (_ wish, isAsked bool) {
	// A line break ends a sentence.
	text := clippedLine(strings.NewReplacer("\n", ". ", "’", "'").Replace(norm.NFKC.String(message)))
	text = withoutOpeningName(text, speaker)
	if asksToRedraw.MatchString(text) {
		return wish{isRepeat: true, namesPicture: true}, true
	}
	w, isAsked := englishWish(text)
	if !isAsked {
		w, isAsked = japaneseWish(text)
	}
	w.pointsBack = earlierThing.MatchString(w.subject)
	if noSubject.MatchString(w.subject) {
		w.subject = ""
	}
	w.subject = theSpeaker.ReplaceAllStringFunc(w.subject, func(pronoun string) string {
		particle := strings.TrimLeftFunc(pronoun, func(r rune) bool { return !strings.ContainsRune("のがと", r) })
		return speaker.Name.In(w.lang) + particle
	})
	// A character is not drawn in the way that a sword is.
	isCharacter := func(p *persona.Persona) bool { return isName(w.subject, p.Name.EN) }
	w.namesPicture = w.namesPicture || slices.ContainsFunc(cast, isCharacter)
	return w, isAsked
}

// withoutOpeningName drops the speaker's name where it only opens the message.
func withoutOpeningName(text string, speaker *persona.Persona) string {
	for i, r := range text {
		isSpeaker := func(name string) bool { return isName(text[:i], name) }
		mayEndCall := strings.ContainsRune(" ,、", r) && !strings.HasPrefix(text[i:], " 描") // マサル 描いて asks for a picture of Masaru.
		if mayEndCall && slices.ContainsFunc(speaker.AllNames(), isSpeaker) {
			return strings.TrimLeft(text[i:], " ,、")
		}
	}
	return text
}

func englishWish(text string) (_ wish, isAsked bool) {
	tidy := func(words string) string { return politeEnd.ReplaceAllString(strings.Trim(words, " ,:"), "") }
	if match := asksForSelfie.FindStringSubmatch(text); match != nil {
		return wish{lang: i18n.English, subject: tidy(match[1]), isSelfie: true, namesPicture: true}, true
	}
	match := asksToMake.FindStringSubmatch(text)
	if match == nil {
		match = asksToDraw.FindStringSubmatch(text)
	}
	if match == nil {
		return wish{}, false
	}
	w := wish{lang: i18n.English, namesPicture: match[1] != ""}
	w.subject = forTheMember.ReplaceAllString(tidy(match[2]), "$1")
	isOtherSense := w.subject == "" || drawsOtherwise.MatchString(w.subject)
	if isOtherSense && !w.namesPicture {
		return wish{}, false
	}
	// Omen does not know what a member looks like.
	w.subject = theMember.ReplaceAllString(w.subject, "a person")
	return w, true
}

func japaneseWish(text string) (_ wish, isAsked bool) {
	tidy := func(words string) string { return japaneseAside.ReplaceAllString(strings.TrimSpace(words), "") }
	if match := asksForJapaneseSelfie.FindStringSubmatch(text); match != nil {
		return wish{lang: i18n.Japanese, subject: tidy(match[1]), isSelfie: true, namesPicture: true}, true
	}
	match := asksToDrawInJapanese.FindStringSubmatch(text)
	if match == nil {
		return wish{}, false
	}
	w := wish{lang: i18n.Japanese, subject: tidy(match[1]), namesPicture: match[2]+match[3] != ""}
	if !w.namesPicture && (w.subject == "" || japaneseOtherwise.MatchString(w.subject)) {
		return wish{}, false
	}
	w.subject = japaneseMember.ReplaceAllString(w.subject, "ある人$1")
	return w, true
}
