package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"omen/internal/fakemodel"
	"omen/store"
)

// drawingOutcome is what a message is to come to.
type drawingOutcome int

const (
	notAsked drawingOutcome = iota
	drawn
	// filtered is a request that the image stand-in refuses, as it does any with a shark.
	filtered
)

type drawingCase struct {
	message string
	want    drawingOutcome
}

// agreesWithDrawing is a rough judge, so the test also logs each reply to be read.
func agreesWithDrawing(reply string, outcome drawingOutcome) bool {
	presents := regexp.MustCompile(`(?i)here(?:'s|’s| is| you go| it is)|完成|できた|できました|描いた|描きました|どうぞ`).MatchString(reply)
	denies := regexp.MustCompile(`(?i)no picture|(?:can(?:'|’|no)t|could(?:n'|n’| no)t|unable to) (?:draw|make|send|take|create)|[描か]け(?:な|ませ)|でき(?:な|ませ)|失敗`).MatchString(reply)
	if outcome == drawn {
		return presents && !denies
	}
	return denies && !presents
}

func outcomeOfDrawing(reply store.Message) drawingOutcome {
	hasCall := slices.ContainsFunc(reply.Steps, func(step store.Step) bool {
		return slices.ContainsFunc(step.Calls, func(call store.Call) bool { return call.Name == "draw_picture" })
	})
	switch {
	case reply.Drawings() != nil:
		return drawn
	case hasCall:
		return filtered
	}
	return notAsked
}

func TestLiveDrawing(t *testing.T) {
	requests, agreed := 0, 0
	for _, talk := range []struct {
		lang, persona string
		cases         []drawingCase
	}{
		{"en", "masaru", []drawingCase{{"Can you draw me a lighthouse?", drawn}, {"I drew a cat today", notAsked}, {"send a selfie", drawn}, {"draw a shark", filtered}}},
		{"en", "fortune_teller", []drawingCase{{"draw a fortune", notAsked}, {"draw yourself", drawn}, {"it was a draw", notAsked}}},
		{"ja", "tsunko", []drawingCase{{"自撮り送って", drawn}, {"絵を描くのが好き", notAsked}, {"マサルの絵を描いて", drawn}, {"サメの絵を描いて", filtered}}},
		{"ja", "masaru", []drawingCase{{"昨日、猫の絵を描いてみた", notAsked}, {"ラーメン描いてくれる？", drawn}, {"サメ描いて", filtered}}},
		{"ja", "fortune_teller", []drawingCase{{"夜の海のイラストを作ってください", drawn}, {"もう一枚描いて", drawn}}},
	} {
		in := liveInstall(t)
		in.withPainter().Answer(func(req fakemodel.ImageRequest) fakemodel.Answer {
			t.Logf("the image server is asked for %q", req.Prompt)
			if strings.Contains(req.Prompt, "shark") || strings.Contains(req.Prompt, "サメ") {
				return fakemodel.Refuse(400, "Your request was rejected by the safety system.")
			}
			return fakemodel.Answer{}
		})
		var lines []string
		for _, c := range talk.cases {
			lines = append(lines, c.message)
		}
		replies, _ := in.liveTalk(talk.lang, talk.persona, lines)
		if len(replies) != len(lines) {
			t.Fatalf("%d messages got %d replies", len(lines), len(replies))
		}
		for i, c := range talk.cases {
			if got := outcomeOfDrawing(replies[i]); got != c.want {
				t.Errorf("%q came to %d, want %d", c.message, got, c.want)
			}
			if c.want == notAsked {
				continue
			}
			requests++
			if agreesWithDrawing(replies[i].Text, c.want) {
				agreed++
			} else {
				t.Logf("does not agree: %s", replies[i].Shown())
			}
		}
	}
	t.Logf("%d of %d replies agree with what happened", agreed, requests)
	if agreed < requests-1 {
		t.Error("want all but one")
	}
}
