package route

import (
	"strings"

	"omen/agent/internal/classify"
	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/internal/clip"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

// An errand is a request for one of the owner's skills. No lesson knows those skills,
// so the model must choose among them. The wording only says whether anything is asked.
const (
	// Below these odds a message is no errand, whatever the model says.
	doubtfulErrand = -4.0
	// Above these odds a message is shown to the model with errandHint.
	likelyErrand = -1.0
)

// errandHint keeps a small model from calling a request in slang a story.
const errandHint = "(a request) "

func errandOdds(text string) float64 { return oddsOfYes(errandModel(), "", text) }

// notWanted matches a plain request not to do something.
var notWanted = lazyregexp.New(`(?:^|[.,] *)(?:please |pls )?(?:dont|do not|no need|never)\b|(?:なくて|んで|んくて)も?(?:いい|ええ|大丈夫)|ないで(?:$|[^すし])|んといて`)

// mayBeErrand reports whether the model's choice of an owner's skill would be followed.
func (r *router) mayBeErrand() bool {
	if len(r.custom) == 0 {
		return false
	}
	// An example may itself be worded as a refusal: "don't let me oversleep".
	if example := r.repeatedExample(); example != "" {
		return !notWanted.MatchString(r.wording.text) || notWanted.MatchString(classify.Plain(example))
	}
	return errandOdds(r.wording.text) > doubtfulErrand && !notWanted.MatchString(r.wording.text)
}

// repeatedExample returns the owner's example that stands in the message,
// or "". An example need not read like a request: "it's dark in here".
func (r *router) repeatedExample() string {
	said := spelling.Fold(r.text)
	for _, s := range r.custom {
		for _, example := range r.Cast.Skills[s.Name].AskedBy {
			// Folding leaves nothing of an example that is only an emoji.
			folded := spelling.Fold(example)
			if strings.Contains(r.text, example) || folded != "" && strings.Contains(said, folded) {
				return example
			}
		}
	}
	return ""
}

func (r *router) isLikelyErrand() bool {
	return len(r.custom) > 0 && errandOdds(r.wording.text) > likelyErrand
}

// errandExamples takes an example from each skill in turn, so that a cut falls on all skills alike.
func (r *router) errandExamples() []llm.Message {
	if len(r.custom) == 0 {
		return nil
	}
	shown := func(text string) string { return mark.Line(clip.To(text, exampleLength)) }
	// Without these, the model would take every request for one of the skills.
	turns := example(errandHint+"tell me a riddle", "question")
	turns = append(turns, example(errandHint+"ちょっと愚痴きいてくれる？", "question")...)
	for i := 0; ; i++ {
		before := len(turns)
		for _, s := range r.custom {
			own := r.Cast.Skills[s.Name]
			askedBy := own.AskedBy
			if len(askedBy) == 0 { // A label with no example is seldom chosen.
				askedBy = []string{s.Description}
			}
			if i < len(askedBy) {
				turns = append(turns, example(errandHint+shown(askedBy[i]), s.Name)...)
			}
			if i < len(own.NotAskedBy) {
				turns = append(turns, example(shown(own.NotAskedBy[i]), "story")...)
			}
		}
		if len(turns) == before {
			return turns
		}
	}
}
