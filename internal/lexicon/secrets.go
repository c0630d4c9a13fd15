package lexicon

import (
	"maps"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/internal/lazyregexp"
)

// secret finds what is a secret by its form, or by the words that lead up to it. Where a
// pattern has a group, the group is the secret.
var secret = lazyregexp.New(strings.Join([]string{
	// A word that announces it: "the password to the vault is swordfish", 合言葉は梅.
	`(?i:\b(?:pass(?:word|code|phrase)|code(?:word)?|pin|secret|address|e-?mail|phone|number|account|token|username|surname|(?:real|full|last) name)` +
		`(?: (?:to|for|of)(?: \w+){1,3}?)?(?: is\b| was\b|'s\b| ?[:=])([^,.!?;\n]+))`,
	`(?:合言葉|合い言葉|パスワード|暗号|暗証|番号|コード|秘密|住所|アドレス|メアド|電話|口座|本名|名字|苗字)(?:は|が|[:=])([^、。,!?\n]+)`,
	// Where someone lives.
	`\b(?:live|lives|living) (?:in|at|on|near)((?: \p{Lu}\pL+)+)`,
	`([\p{Han}ァ-ヺー]{2,})(?:に住|在住)`,
	`\b(\d+(?: \p{Lu}\pL+)+) (?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Blvd)\b`,
	`\p{Han}{2,3}[都道府県]\p{Han}+[市区町村]\p{Han}*|\p{Han}+\d+(?:丁目|番地)`,
	// An e-mail address, a handle or a link.
	`[\w.+-]*@\w[\w.-]*|https?://([!-~]+)`,
	// A number of some length, or letters mixed with digits, though not dice such as 2d6.
	`\d+(?:[` + numberJoiners + `]\d+)+|\w*(?:\d{3}|[A-Za-z]{3}\d|\d[A-Za-z]{3}|[A-Za-z]\d+[A-Za-z])\w*|[〇一二三四五六七八九]{3,}`,
}, "|"))

// SecretsIn returns the telling marks of a text's codes, numbers, addresses and the like.
func SecretsIn(text string) Marks {
	text = norm.NFKC.String(text)
	found := foundBy(secret, text)
	marks := MarksOf(found)
	// A word in hiragana is known only by what surrounds it.
	for _, phrase := range phrasesOf(Normalize(text)) {
		if strings.Contains(found, phrase) {
			marks[phrase] = Telling
		}
	}
	maps.DeleteFunc(marks, func(_ string, weight int) bool { return weight < Telling })
	return marks
}
