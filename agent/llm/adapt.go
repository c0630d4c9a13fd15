package llm

import (
	"net/http"
	"slices"
)

// adaptation is how one request has been changed in answer to its refusals.
//
// A change is remembered only on evidence: the request then succeeded, and either the server
// had said that it lacks the feature, or the same change has mended two requests in a row.
type adaptation struct {
	// suspectedBefore are the quirks that mended the model's last request, with no reason given.
	suspectedBefore quirk

	// named are the remedies that refusals' words pointed to.
	named quirk
	// stated and hinted are those of named that the server gave as its rule, or only mentioned.
	stated, hinted quirk
	// lastRemedy answered a refusal that had the lastMessage.
	lastRemedy  quirk
	lastMessage string

	// guess is the field that is left out for a refusal that names no cause.
	guess   quirk
	guessed []quirk
}

func (a *adaptation) quirks() quirk { return a.named | a.guess }

// answer changes the request after a refusal, and reports false if nothing is left to try.
// available are the quirks that would change the request that was refused.
func (a *adaptation) answer(r *refusal, available quirk) bool {
	if r.message == a.lastMessage { // The last remedy was not what the server wanted.
		a.stated &^= a.lastRemedy
		a.hinted &^= a.lastRemedy
	}
	remedy := r.remedy(available)
	a.lastRemedy = remedy
	a.lastMessage = r.message
	switch {
	case remedy == 0:
		return r.namesNoCause() && a.guessAgain(available|a.guess)
	case r.statesRule():
		a.stated |= remedy
	case r.status < http.StatusInternalServerError:
		a.hinted |= remedy
	}
	a.named |= remedy
	return true
}

// guessAgain leaves out each optional field alone, and at last all of them.
func (a *adaptation) guessAgain(available quirk) bool {
	const optional = noOdds | noImages | noReasoningSwitch | noSchema | noUsage | noReasoningEcho
	for _, guess := range []quirk{a.suspectedBefore & optional, noOdds, noImages, noReasoningSwitch, noSchema, noUsage, optional} {
		guess &= available
		if guess != 0 && !slices.Contains(a.guessed, guess) {
			a.guess = guess
			a.guessed = append(a.guessed, guess)
			return true
		}
	}
	return false
}

// lessons returns what a request that has succeeded proves, and what it only suggests.
// It teaches nothing of pictures, as the fault may lie in this one picture.
func (a *adaptation) lessons() (proven, suspected quirk) {
	suspected = (a.hinted | a.guess) &^ noImages
	proven = a.stated&^noImages | suspected&a.suspectedBefore
	return proven, suspected &^ proven
}
