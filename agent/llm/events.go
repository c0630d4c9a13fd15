package llm

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"omen/internal/i18n"
)

const (
	maxResponse = 16 << 20
	// maxEvent bounds one line of a stream, and a reply that is not streamed.
	maxEvent = 1 << 20
	// maxEventParts bounds an event's brackets and commas, as each may cost the decoder hundreds of bytes.
	maxEventParts = 20000
)

var (
	// errDone is the server's word that the stream is whole.
	errDone    = errors.New("[DONE]")
	errTooLong = i18n.Errorf(i18n.Text{
		EN: "the model server sent far more than a reply can hold",
		JA: "モデルのサーバーから、返事としては大きすぎるデータが届きました",
	})
)

// events reads the payloads of a stream of server-sent events, or a plain JSON body as one
// payload. go-openai's reader trips over comments, misses some errors, takes plain JSON for
// an empty stream, and cannot tell [DONE] from a broken connection.
type events struct {
	body  *io.LimitedReader
	lines *bufio.Scanner
	// refusal makes an error of a payload that reports one.
	refusal func(payload []byte) error
	begun   bool
}

func newEvents(body io.Reader, refusal func(payload []byte) error) *events {
	e := &events{body: &io.LimitedReader{R: body, N: maxResponse}, refusal: refusal}
	e.lines = bufio.NewScanner(e.body)
	e.lines.Buffer(make([]byte, 512), maxEvent)
	return e
}

// next returns a payload, which is valid until the next call.
func (e *events) next() ([]byte, error) {
	for e.lines.Scan() && e.body.N > 0 {
		payload, err := e.payloadOf(bytes.TrimSpace(e.lines.Bytes()))
		switch {
		case err != nil:
			return nil, err
		case string(payload) == "[DONE]":
			return nil, errDone
		case hasTooManyParts(payload):
			return nil, errTooLong
		case bytes.Contains(payload, []byte(`"error"`)) && isError(payload):
			return nil, e.refusal(payload)
		case len(payload) > 0:
			return payload, nil
		}
	}
	return nil, e.whyEnded()
}

// payloadOf returns nothing for most kinds of line.
func (e *events) payloadOf(line []byte) ([]byte, error) {
	if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
		e.begun = true
		return bytes.TrimSpace(data), nil
	}
	if data, ok := bytes.CutPrefix(line, []byte("error:")); ok {
		return nil, e.refusal(data)
	}
	opensPlainJSON := bytes.HasPrefix(line, []byte("{")) || !e.begun && bytes.HasPrefix(line, []byte("["))
	if !opensPlainJSON {
		return nil, nil
	}
	whole := bytes.Clone(line)
	for e.lines.Scan() {
		whole = append(whole, e.lines.Bytes()...)
		if len(whole) > maxEvent {
			return nil, errTooLong
		}
	}
	if err := e.whyEnded(); err != io.EOF {
		return nil, err
	}
	return whole, nil
}

func (e *events) whyEnded() error {
	err := e.lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong) || e.body.N == 0:
		return errTooLong
	case err != nil:
		return err
	}
	return io.EOF
}

func hasTooManyParts(payload []byte) bool {
	count := func(mark string) int { return bytes.Count(payload, []byte(mark)) }
	return len(payload) > maxEventParts && count("{")+count("[")+count(",") > maxEventParts
}

func isError(data []byte) bool {
	var body struct {
		Error  json.RawMessage
		Object string
	}
	json.Unmarshal(bytes.Trim(data, "[]"), &body) // An unreadable chunk fails later.
	return body.Object == "error" || body.Error != nil && string(body.Error) != "null"
}
