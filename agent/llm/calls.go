package llm

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"omen/agent/llm/internal/sift"
	"omen/internal/lazyregexp"
)

// maxCalls is the most native calls that are read from one reply.
const maxCalls = 64

// callDelta is a streamed part of a call.
type callDelta struct {
	Index    *int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage // This is a piece of a string, or a whole object.
	}
	Extra json.RawMessage `json:"extra_content"`
}

func (part callDelta) arguments() string {
	var arguments string
	if json.Unmarshal(part.Function.Arguments, &arguments) != nil {
		return string(part.Function.Arguments)
	}
	return arguments
}

// callList puts streamed parts together into calls.
type callList struct {
	calls []*partialCall
	// byIndex leads from the server's index of a call to the call.
	byIndex map[int]*partialCall
}

type partialCall struct {
	id, name  string
	arguments []byte
	extra     json.RawMessage
}

func (c *partialCall) length() int { return len(c.id) + len(c.name) + len(c.arguments) }

// cutOff leaves the call with arguments that no skill takes, and that take no room.
func (c *partialCall) cutOff() { c.arguments = []byte("{") }

// merge adds a part to its call, and returns that call and the bytes by which it has grown.
// It returns nil if the part would open one call too many.
func (l *callList) merge(part callDelta) (_ *partialCall, grown int) {
	arguments := part.arguments()
	call := l.find(part)
	if call == nil || part.opensCallAfter(call, arguments) {
		if len(l.calls) == maxCalls {
			return nil, 0
		}
		call = &partialCall{}
		l.calls = append(l.calls, call)
	}
	if part.Index != nil {
		if l.byIndex == nil {
			l.byIndex = map[int]*partialCall{}
		}
		l.byIndex[*part.Index] = call
	}
	before := call.length()
	call.id = cmp.Or(call.id, part.ID)
	call.name = cmp.Or(call.name, part.Function.Name)
	call.arguments = append(call.arguments, arguments...)
	if part.Extra != nil && string(part.Extra) != "null" {
		call.extra = part.Extra
	}
	return call, call.length() - before
}

// find finds a part's call by index, else by id, else takes the last call.
// Gemini sends no index.
func (l *callList) find(part callDelta) *partialCall {
	if part.Index != nil {
		return l.byIndex[*part.Index]
	}
	for _, call := range slices.Backward(l.calls) {
		if part.ID == "" || part.ID == call.id {
			return call
		}
	}
	return nil
}

// opensCallAfter reports whether the part starts another call, as some servers give every
// call the same index. A second name does so, unless the server only repeats the name.
func (part callDelta) opensCallAfter(known *partialCall, arguments string) bool {
	if part.Function.Name == "" || known.name == "" {
		return false
	}
	hasOtherID := part.ID != "" && part.ID != known.id
	if part.Function.Name != known.name || hasOtherID {
		return true
	}
	// The braces spare most parts a reading of all the arguments so far.
	followsObject := strings.HasPrefix(strings.TrimSpace(arguments), "{") && bytes.HasSuffix(bytes.TrimSpace(known.arguments), []byte("}"))
	return followsObject && json.Valid(known.arguments)
}

func (l *callList) native() []Call {
	var calls []Call
	for _, c := range l.calls {
		calls = append(calls, Call{ID: c.id, Name: c.name, Arguments: string(c.arguments), Extra: c.extra})
	}
	return calls
}

var unfitForName = lazyregexp.New(`[^\w-]`)

// ToolName returns the nearest name that providers take.
func ToolName(name string) string {
	name = unfitForName.ReplaceAllString(name, "_")
	return cmp.Or(name[:min(len(name), 64)], "unnamed")
}

// finish returns the native calls, mended where they can be, or else the calls
// found in the text. A server that sends both has sent the same calls twice.
func (l *callList) finish(sifted sift.Result, options sift.Options) []Call {
	calls := l.native()
	for i, call := range calls {
		if mended, ok := sift.Mend(sift.Call{Name: call.Name, Arguments: call.Arguments}, options); ok {
			calls[i].Name = mended.Name
			calls[i].Arguments = mended.Arguments
		}
	}
	if len(calls) == 0 {
		for _, call := range slices.Concat(sifted.Calls, sifted.Unknown) {
			calls = append(calls, Call{Name: call.Name, Arguments: call.Arguments})
		}
	}
	for i := range calls {
		// The call goes back in later requests, where a name has rules, and
		// Mistral takes only ids of nine letters and digits.
		calls[i].Name = ToolName(calls[i].Name)
		if calls[i].ID == "" || slices.ContainsFunc(calls[:i], func(c Call) bool { return c.ID == calls[i].ID }) {
			calls[i].ID = strings.ToLower(rand.Text()[:9])
		}
	}
	return calls
}
