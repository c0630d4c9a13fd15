package route

import (
	"omen/agent/internal/mark"
	"omen/agent/llm"
	"omen/internal/clip"
)

// An errand is a request for one of the owner's skills. No lesson knows those skills,
// so the model must choose among them. The wording only says whether anything is asked.
const (
	// Below these odds a message is no errand, whatever the model says.
	doubtfulErrand = -4.0
	// Above these it is shown to the model with errandHint.
	likelyErrand = -1.0
)

// errandHint keeps a small model from calling a request in slang a story.
const errandHint = "(a request) "

func errandOdds(text string) float64 { return oddsOfYes(errandModel(), "", text) }

func (r *router) mayBeErrand() bool {
	return len(r.custom) > 0 && errandOdds(r.wording.text) > doubtfulErrand
}

func (r *router) isLikelyErrand() bool {
	return len(r.custom) > 0 && errandOdds(r.wording.text) > likelyErrand
}

// errandExamples takes one from each skill in turn, so that a cut falls on all alike.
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
