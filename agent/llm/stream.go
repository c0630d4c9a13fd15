package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"omen/agent/llm/internal/sift"
)

// dataLines reduces a response to its data lines, and its errors to refusals.
// go-openai trips over comments, misses some errors, and takes plain JSON for
// an empty stream.
type dataLines struct {
	x       *exchange
	header  http.Header
	lines   *bufio.Reader
	begun   bool
	pending []byte
}

func newDataLines(x *exchange, resp *http.Response) *dataLines {
	return &dataLines{x: x, header: resp.Header, lines: bufio.NewReaderSize(io.LimitReader(resp.Body, maxResponse), 512)}
}

func (d *dataLines) Read(p []byte) (int, error) {
	for len(d.pending) == 0 {
		data, err := d.next()
		if err != nil {
			return 0, err
		}
		if bytes.Contains(data, []byte(`"error"`)) && isError(data) {
			return 0, d.x.provider.refusal(http.StatusOK, d.header, data)
		}
		if len(data) > 0 {
			d.pending = slices.Concat([]byte("data: "), data, []byte("\n"))
		}
	}
	n := copy(p, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

// next returns the payload of the next line, which is empty for most kinds.
func (d *dataLines) next() ([]byte, error) {
	line, err := d.lines.ReadBytes('\n')
	if err != nil && (err != io.EOF || len(line) == 0) {
		return nil, err
	}
	line = bytes.TrimSpace(line)
	if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
		d.x.alive(false) // Only data counts, as a proxy's keep-alive comments say nothing of the model.
		d.begun = true
		return bytes.TrimSpace(data), nil
	}
	if data, ok := bytes.CutPrefix(line, []byte("error:")); ok {
		return nil, d.x.provider.refusal(http.StatusOK, d.header, data)
	}
	opensPlainJSON := bytes.HasPrefix(line, []byte("{")) || !d.begun && bytes.HasPrefix(line, []byte("["))
	if !opensPlainJSON {
		return nil, nil
	}
	rest, err := io.ReadAll(d.lines)
	if err != nil {
		return nil, err
	}
	var whole bytes.Buffer
	err = json.Compact(&whole, append(line, rest...))
	return whole.Bytes(), err
}

func isError(data []byte) bool {
	var body struct {
		Error  json.RawMessage
		Object string
	}
	json.Unmarshal(bytes.Trim(data, "[]"), &body) // An unreadable chunk fails later.
	return body.Object == "error" || body.Error != nil && string(body.Error) != "null"
}

type chunk struct {
	Choices []struct {
		Delta        delta
		Message      *delta // A server that did not stream sends this.
		FinishReason string `json:"finish_reason"`
	}
	Usage *Usage
}

// delta has no field for reasoning, which is thereby dropped.
type delta struct {
	Content   content
	Refusal   string
	ToolCalls []callDelta `json:"tool_calls"`
}

// content is a string, or a list of parts of which only the text is wanted.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return fastjson.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Text content }
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		*c += part.Text
	}
	return err
}

type callDelta struct {
	Index    *int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage // This is a piece of a string, or a whole object.
	}
	Extra json.RawMessage `json:"extra_content"`
}

// assembler turns chunks into text, and collects the calls on the way.
type assembler struct {
	receive func() ([]byte, error)
	alive   func(token bool)

	calls []Call
	// byIndex leads from the server's index of a call to the call's place in calls.
	byIndex  map[int]int
	usage    Usage
	written  size
	finished bool
	// finishReason is the server's word for why the reply ended.
	finishReason string
	err          error
}

func (a *assembler) nextText() (string, bool) {
	for {
		data, err := a.receive()
		var c chunk
		if err == nil {
			err = fastjson.Unmarshal(data, &c) // There is a chunk for every token, so speed counts.
		}
		if err != nil {
			a.fail(err)
			return "", false
		}
		if c.Usage != nil {
			a.usage = *c.Usage
		}
		if len(c.Choices) == 0 {
			continue
		}
		choice := c.Choices[0]
		d := *cmp.Or(choice.Message, &choice.Delta)
		if choice.Message != nil || choice.FinishReason != "" && choice.FinishReason != "error" {
			a.finished = true
		}
		a.finishReason = cmp.Or(choice.FinishReason, a.finishReason)
		for _, part := range d.ToolCalls {
			a.merge(part)
		}
		if text := string(d.Content) + d.Refusal; text != "" {
			a.alive(true)
			a.written = a.written.plus(measure(text))
			return text, true
		}
	}
}

// fail records why the stream ended. Once the reply is whole, only its token count can
// still be lost, which is no error.
func (a *assembler) fail(err error) {
	if a.finished {
		return
	}
	if _, refused := errors.AsType[*refusal](err); !refused {
		err = fmt.Errorf("%w: %w", errCut, err)
	}
	a.err = err
}

// merge adds a streamed part to its call.
func (a *assembler) merge(part callDelta) {
	var arguments string
	if json.Unmarshal(part.Function.Arguments, &arguments) != nil {
		arguments = string(part.Function.Arguments)
	}
	i, found := a.findCall(part)
	if !found || part.opensCallAfter(a.calls[i], arguments) {
		i = len(a.calls)
		a.calls = append(a.calls, Call{})
	}
	if part.Index != nil {
		if a.byIndex == nil {
			a.byIndex = map[int]int{}
		}
		a.byIndex[*part.Index] = i
	}
	call := &a.calls[i]
	call.ID = cmp.Or(call.ID, part.ID)
	call.Name = cmp.Or(call.Name, part.Function.Name)
	call.Arguments += arguments
	if part.Extra != nil && string(part.Extra) != "null" {
		call.Extra = part.Extra
	}
}

// findCall finds a part's call by index, else by id, else takes the last call.
// Gemini sends no index.
func (a *assembler) findCall(part callDelta) (i int, found bool) {
	switch {
	case part.Index != nil:
		i, found = a.byIndex[*part.Index]
		return i, found
	case part.ID != "":
		i = slices.IndexFunc(a.calls, func(c Call) bool { return c.ID == part.ID })
	default:
		i = len(a.calls) - 1
	}
	return i, i >= 0
}

// opensCallAfter reports whether the part starts another call, as some servers give every
// call the same index. A second name does so, unless the server only repeats the name.
func (part callDelta) opensCallAfter(known Call, arguments string) bool {
	if part.Function.Name == "" || known.Name == "" {
		return false
	}
	hasOtherID := part.ID != "" && part.ID != known.ID
	if part.Function.Name != known.Name || hasOtherID {
		return true
	}
	return arguments != "" && json.Valid([]byte(known.Arguments))
}

var unfitForName = regexp.MustCompile(`[^\w-]`)

// ToolName returns the nearest name that providers take.
func ToolName(name string) string {
	name = unfitForName.ReplaceAllString(name, "_")
	return cmp.Or(name[:min(len(name), 64)], "unnamed")
}

// finishCalls returns the native calls, mended where they can be, or else the calls
// found in the text. A server that sends both has sent the same calls twice.
func (a *assembler) finishCalls(sifted sift.Result, options sift.Options) []Call {
	calls := a.calls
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
