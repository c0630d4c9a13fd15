package llm

import (
	"errors"
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func reasonedCall() fake.Answer {
	answer := fake.Use("get_tide", `{"port":"呉"}`)
	answer.Reasoning = "呉の潮を調べよう。"
	return answer
}

func TestReasoningGoesBackWithItsCallsWithinTheTurn(t *testing.T) {
	r := newRig(t, Config{}, reasonedCall())
	reply := r.ask(greeting())
	second := r.secondRound(reply)
	testkit.Equal(t, second.Messages[2].Reasoning, "呉の潮を調べよう。")
	testkit.Lacks(t, string(second.Raw), "extra_content")
	testkit.Equal(t, r.count(), 2)

	// In a later turn the server still wants the field, but gets none of the reasoning.
	later := greeting()
	later.Messages = append(later.Messages, Message{FromModel: true, Calls: reply.Calls}, Message{FromModel: true, Text: "満潮だよ"}, Message{Text: "ありがとう"})
	r.ask(later)
	testkit.Lacks(t, string(r.Latest().Raw), "調べよう")
	r.ask(later)
	testkit.Equal(t, r.count(), 5)
	testkit.Equal(t, r.Latest().Has("reasoning_effort"), true)
}

func TestReasoningGoesBackUnderTheNameThatItCameBy(t *testing.T) {
	const call = `"tool_calls":[{"id":"a","extra_content":{"s":1},"function":{"name":"get_tide","arguments":"{}"}}]`
	r := newRig(t, Config{}, sse(
		deltaOf(`"reasoning":"潮","reasoning_details":[{"type":"reasoning.text","index":0,"text":"潮"}]`),
		deltaOf(`"reasoning":"だ","reasoning_details":[{"type":"reasoning.text","index":0,"text":"だ","signature":"c2ln"}]`),
		deltaOf(`"reasoning_details":[{"type":"reasoning.encrypted","index":0,"data":"ZGF0YQ"}]`),
		deltaOf(call), finished))
	second := string(r.secondRound(r.ask(greeting())).Raw)
	testkit.Contains(t, second, `"reasoning":"潮だ"`, `"text":"潮だ"`, `"signature":"c2ln"`, `"data":"ZGF0YQ"`, `"extra_content":{"s":1}`)
	testkit.Lacks(t, second, "reasoning_content")
}

func TestReasoningGoesToNoOtherModelNorToAServerThatRefusesIt(t *testing.T) {
	r := newRig(t, Config{}, sse(deltaOf(`"reasoning_content":"秘密","tool_calls":[{"function":{"name":"get_tide"}}]`), finished))
	reply := r.ask(greeting())
	testkit.Lacks(t, string(newRig(t, Config{Model: "other"}).secondRound(reply).Raw), "秘密")

	hasReasoning := func(req fake.Request) bool { return strings.Contains(string(req.Raw), "reasoning_content") }
	r.Answer(enforce(rule{hasReasoning, fake.Refuse(400, "property 'reasoning_content' is unsupported")}))
	testkit.Contains(t, string(r.secondRound(reply).Raw), `"reasoning_effort":"none"`)
}

func TestAModelThatCannotStopReasoningIsGivenRoom(t *testing.T) {
	upTo := func(tokens int, cut fake.Answer) func(fake.Request) fake.Answer {
		cut.FinishReason = "length"
		return enforce(rule{func(req fake.Request) bool { return req.MaxTokens <= tokens }, cut})
	}
	thoughts := strings.Repeat("考える。", 20)
	for name, test := range map[string]struct {
		answer func(fake.Request) fake.Answer
		effort string
	}{
		"it refuses the switch":       {fake.AlwaysReason(2000, enforce()), `"low"`},
		"it reasons unseen":           {upTo(900, fake.Answer{}), `"none"`},
		"it reasons in a field":       {upTo(900, fake.Answer{Reasoning: thoughts}), `"none"`},
		"it reasons in the text":      {upTo(900, fake.Say("<think>"+thoughts)), `"none"`},
		"it leaves room for one word": {upTo(900, fake.Answer{Reasoning: thoughts, Text: "や"}), `"none"`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Config{})
			r.Answer(test.answer)
			req := greeting()
			req.MaxTokens = 64
			testkit.Equal(t, r.ask(req).Text, "やあ")
			requests := r.count()
			chat := r.chat(req)
			chat.Build = func(room Room) Request { // This prompt takes all the room that it is offered.
				req.Messages = []Message{{Text: room.Clip(strings.Repeat("潮", 9000), room.Context-300)}}
				return req
			}
			_, err := chat.Run(t.Context())
			testkit.Must(t, err)
			testkit.Equal(t, r.count(), requests+1)
			testkit.Equal(t, string(r.Latest().Fields["reasoning_effort"]), test.effort)
		})
	}
}

func TestAModelThatNeverGetsToAnswerFailsInAFewRequests(t *testing.T) {
	r := newRig(t, Config{})
	r.Answer(fake.AlwaysReason(1e6, nil))
	if _, err := r.try(greeting()); !errors.Is(err, ErrEmpty) || r.count() > 6 {
		t.Errorf("got %v after %d requests", err, r.count())
	}
}

func TestAReplyThatIsMerelyLongLeavesTheLimitAlone(t *testing.T) {
	r := newRig(t, Config{}, fake.Answer{Text: "<think>\n\n</think>長い話", FinishReason: "length"}, fake.Answer{FinishReason: "length"})
	req := greeting()
	for _, limit := range []int{64, 1, 64} {
		req.MaxTokens = limit
		r.ask(req)
		testkit.Equal(t, r.Latest().MaxTokens, limit)
	}
}
