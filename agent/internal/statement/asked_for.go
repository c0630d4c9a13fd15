package statement

import (
	"strings"

	"omen/internal/lazyregexp"
)

// This file tells what kind of thing a question asks for.

// AsksJobOrHome reports whether the question is for a job or a home, which many a message names in passing.
func (q Question) AsksJobOrHome() bool {
	return q.isOn("job") || q.isOn("home")
}

// AsksName reports whether the question is for a name.
func (q Question) AsksName() bool { return q.isOn("name") }

// onlySeemsToAskAge reports whether a question gives the age itself, as "what did I get when I turned 60?" does,
// or asks with いくつ for another number, as 「段位いくつ？」 does.
func (q Question) onlySeemsToAskAge() bool {
	if !q.isOn("age") {
		return false
	}
	isForOtherNumber := strings.Contains(q.text, "いくつ") && !ofAge.MatchString(q.text) && q.relations == 0 && len(q.particularWords()) > 0
	return q.hasNumber || isForOtherNumber
}

// AsksAversion reports whether the question is for what the member dislikes, fears or must avoid, and not for its remedy.
func (q Question) AsksAversion() bool { return q.HasAversion() && !q.isOn("health") }

// AsksWhen reports whether the question may be for a date.
func (q Question) AsksWhen() bool {
	return ofWhen.MatchString(q.text) || q.isOn("plan") || q.isOn("birthday")
}

var ofWhen = lazyregexp.New(`\b(?:when|date|day|month|year)\b|いつ|何[年月日曜]|日[にはっ程付]`)

// AsksRelationsName reports whether the question is for the name of a relation or a pet.
func (q Question) AsksRelationsName() bool { return q.AsksName() && q.relations != 0 }

// AsksOfFamily reports whether the question is on a relative by blood, whose place nobody else can take.
func (q Question) AsksOfFamily() bool {
	return q.relations != 0 && q.relations&replaceableRelations() == 0
}

// AsksOwnName reports whether the question is "what's my name?".
func (q Question) AsksOwnName() bool {
	return q.asksOnlyName() && q.relations == 0 && q.topics == vocab().named["name"] && !ofKin.MatchString(q.text)
}

func (q Question) asksOnlyName() bool {
	return q.topics&^vocab().named["pet"] == vocab().named["name"] && len(q.particularWords()) == 0
}
