package turn

import (
	"maps"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/pictures"
	"omen/agent/internal/toolcall"
	"omen/agent/skill"
	"omen/store"
)

// callLog has what a turn's calls have given so far.
type callLog struct {
	// outcomes has the results of each skill's calls, by the skill's name.
	outcomes map[string][]string
	// earlier has the results from before the turn was taken up again, by name and arguments.
	earlier map[string]skill.Result
	// unclear has the skills with an earlier call that was cut short, or whose details are erased.
	unclear map[string]bool
	// tries counts each skill's calls that have been run, whatever came of them.
	tries    map[string]int
	drawings *pictures.Tally
}

func newCallLog() callLog {
	return callLog{
		outcomes: map[string][]string{}, earlier: map[string]skill.Result{}, unclear: map[string]bool{}, tries: map[string]int{},
		drawings: &pictures.Tally{},
	}
}

func (l callLog) addEarlier(call store.Call) {
	if chat.IsReaction(call) { // Making it again does no harm.
		return
	}
	if call.Name == toolcall.DrawPicture {
		l.drawings.Add(call.Drawing)
	}
	if call.Erased || call.Result == cutShort {
		l.unclear[call.Name] = true
	}
	if call.Erased {
		return
	}
	l.earlier[call.Name+call.Arguments] = skill.Result{Text: call.Result, Links: call.Links}
	l.outcomes[call.Name] = append(l.outcomes[call.Name], call.Result)
}

// keepRollsOf leaves in the log only the rolls that a speaker has made in the given speeches. A
// cast shares any other draw, but each member has dice of its own.
func (l callLog) keepRollsOf(speaker string, speeches []store.Message) {
	delete(l.outcomes, toolcall.RollDice)
	delete(l.unclear, toolcall.RollDice)
	delete(l.tries, toolcall.RollDice)
	maps.DeleteFunc(l.earlier, func(call string, _ skill.Result) bool { return strings.HasPrefix(call, toolcall.RollDice+"{") })
	for _, speech := range speeches {
		for _, call := range chat.CallsIn(speech.Steps) {
			if speech.Persona == speaker && call.Name == toolcall.RollDice && !toolcall.IsFailure(call.Result) {
				l.addEarlier(call)
			}
		}
	}
}
