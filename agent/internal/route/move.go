package route

import (
	"encoding/json"
	"strings"

	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
)

// kind is a sort of move. The values are the labels of instructions.txt and of the lessons.
type kind string

const (
	talk    kind = ""
	fortune kind = "fortune"
	throw   kind = "throw"
	play    kind = "play"
	weather kind = "weather"
	clock   kind = "time"
	search  kind = "search"
	read    kind = "read"
	where   kind = "where"
	look    kind = "look"
	gift    kind = "gift"
	summon  kind = "call"
	goodbye kind = "bye"
	// remind and searchLater are for a later time. The model has no label for them.
	remind      kind = "remind"
	searchLater kind = "research"
	// rollDice and drawPicture are found by rules alone.
	rollDice    kind = "dice"
	drawPicture kind = "draw"
	// refusal is plain talk that turns something down.
	refusal kind = "refusal"
	// custom is one of the owner's skills.
	custom kind = "custom"
)

// skillFor names the built-in skill behind each kind of move.
var skillFor = map[kind]string{
	fortune: toolcall.FortuneTelling,
	throw:   toolcall.RockPaperScissors,
	play:    toolcall.RockPaperScissors,
	weather: toolcall.GetWeather,
	clock:   toolcall.GetCurrentTime,
	search:  toolcall.WebSearch,
	read:    toolcall.ReadWebPage,
	where:   toolcall.GetLocation,
	look:    toolcall.ImageAnalysis,
	gift:    toolcall.ReceiveGift,
	goodbye: toolcall.EndConversation,

	remind:      skill.SetReminder,
	searchLater: skill.ResearchLater,
}

// move is what a message calls for.
type move struct {
	kind kind
	// detail is what followed the model's label: a city, a query, a name.
	detail string
	// skill is the name of the owner's skill, for a custom move.
	skill string
	// persona is who was offered, for a switch that accepts an offer.
	persona *persona.Persona
	// followsUp is set if the message asks for the move only by way of the exchange before.
	followsUp bool
	// earlier has the arguments of the call that this move follows up, if any.
	earlier *arguments
	// later has the arguments of a move for a later time, which are found with the move.
	later arguments
}

// arguments has the parameters of all the built-in skills.
type arguments struct {
	Topic string `json:"topic,omitempty"`
	// LookUp tells research which skill to run, with these same arguments.
	LookUp   string `json:"look_up,omitempty"`
	Mode     string `json:"mode,omitempty"`
	UserHand string `json:"user_hand,omitempty"`
	Gift     string `json:"gift,omitempty"`
	Dice     string `json:"dice,omitempty"`
	City     string `json:"city,omitempty"`
	When     string `json:"when,omitempty"`
	Text     string `json:"text,omitempty"`
	Query    string `json:"query,omitempty"`
	URL      string `json:"url,omitempty"`
	Question string `json:"question,omitempty"`
	Analysis string `json:"analysis,omitempty"`

	Description string `json:"description,omitempty"`
}

func call(name string, args arguments) llm.Call {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.Encode(args) // A struct of strings always encodes.
	return rawCall(name, strings.TrimSpace(encoded.String()))
}

// lastCall returns the zero Call if the exchange has none.
func (e Exchange) lastCall() llm.Call {
	if len(e.Calls) == 0 {
		return llm.Call{}
	}
	return e.Calls[len(e.Calls)-1]
}

// lastArgumentsOf returns the arguments of the last call, or none if that was to another skill.
func (e Exchange) lastArgumentsOf(name string) (args arguments) {
	if last := e.lastCall(); last.Name == name {
		json.Unmarshal([]byte(last.Arguments), &args) // Arguments that cannot be read are not carried on.
	}
	return args
}

// lastMove returns the move behind the last skill of an exchange.
func (e Exchange) lastMove(isCustom func(name string) bool) move {
	if len(e.Calls) == 0 {
		return move{}
	}
	last := e.lastCall()
	args := new(e.lastArgumentsOf(last.Name))
	if isCustom(last.Name) {
		return move{kind: custom, skill: last.Name, earlier: args}
	}
	if last.Name == toolcall.Research && args.LookUp == "" { // The router did not make this call.
		return move{kind: search, earlier: args}
	}
	for _, kind := range []kind{fortune, throw, weather, clock, search, gift, remind, searchLater} {
		if skillFor[kind] == last.Name || last.Name == toolcall.Research && skillFor[kind] == args.LookUp {
			return move{kind: kind, earlier: args}
		}
	}
	return move{}
}
