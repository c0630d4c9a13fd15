package agent

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"

	"omen"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

// This file scores `reply: natural` on labelled group talk. testdata/group-talk/README.md has the format.

// alchemist has a name that is part of many words in both languages.
const alchemist = "personas:\n  al:\n    name: {en: Al, ja: アル}\n    prompt: You are a helpful alchemist.\n"

func isDoubt(req fake.Request) bool {
	return strings.Contains(req.System(), "whom the last line is spoken to")
}

// talkScore counts what became of the lines of some talks.
type talkScore struct {
	meant, answered       int
	others, buttedIn      int
	requestsForOthers     int
	requestsForMeantLines int
}

// talkPlayer says the lines of a file in channels with `reply: natural`. The characters'
// replies are the file's, so that the lines after them make sense.
type talkPlayer struct {
	*rig
	opinion func(fake.Request) fake.Answer
	place   Place
	score   talkScore
}

func playTalks(t *testing.T, path string, opinion func(fake.Request) fake.Answer) talkScore {
	file, err := os.ReadFile(path)
	testkit.Must(t, err)
	personas := strings.Replace(omen.Personas, "\npersonas:\n", "\n"+alchemist, 1)
	p := talkPlayer{rig: newRig(t, rigOptions{personas: personas}), opinion: opinion}
	rows := strings.Split(string(file), "\n")
	for i, row := range rows {
		kind, text, _ := strings.Cut(row, " ")
		switch kind {
		case "#":
			p.place = Place{Lang: "en"}
			p.place.Server = "home"
			p.place.Channel = fmt.Sprint("talk", i)
			p.admin(p.place, "channel reply:natural")
			p.admin(p.place, "mode persona:"+text)
		case "~":
			p.clockAhead.Add(int64(10 * time.Minute))
			p.overheard.DropOld()
		case "+":
			p.play(text, true, strings.TrimPrefix(rows[i+1], "= "))
		case "-":
			p.play(text, false, "Hm?")
		}
	}
	t.Logf("%s: %+v", filepath.Base(path), p.score)
	return p.score
}

func (p *talkPlayer) play(row string, isMeant bool, reply string) {
	const betweenLines = 15 * time.Second
	p.clockAhead.Add(int64(betweenLines))
	p.model.Answer(func(req fake.Request) fake.Answer {
		if isDoubt(req) {
			return p.opinion(req)
		}
		return fake.Say(reply)
	})
	who, text, _ := strings.Cut(row, ": ")
	who, repliedTo, isReply := strings.Cut(who, " > ")
	m := message(who, text)
	if isReply {
		m.Quote = new(message(repliedTo, "…"))
	}

	before := len(p.model.Requests())
	lastWrite := p.lastWrite()
	var err error
	m.To, err = p.MeantFor(p.Context(), p.place, m)
	testkit.Must(p, err)
	requests := len(p.model.Requests()) - before
	isAnswered := m.To != ""
	if isAnswered {
		p.send(p.place, m)
		p.jobs.Settle(p.Context(), store.AdviceJob) // Its writes belong to this line, and not to the next.
	} else {
		p.Overhear(p.place.Channel, m)
		testkit.Equal(p, p.lastWrite(), lastWrite)
	}
	if isAnswered != isMeant {
		p.Logf("answered %t, after %d requests: %s", isAnswered, requests, row)
	}
	p.score.count(isMeant, isAnswered, requests)
}

// lastWrite returns the start of the store's file, which every write changes.
func (r *rig) lastWrite() string {
	file, err := os.Open(filepath.Join(r.dir, "omen.db"))
	testkit.Must(r, err)
	defer file.Close()
	metaPages := make([]byte, 2*os.Getpagesize())
	_, err = io.ReadFull(file, metaPages)
	testkit.Must(r, err)
	return string(metaPages)
}

func (s *talkScore) count(isMeant, isAnswered bool, requests int) {
	if isMeant {
		s.meant++
		s.requestsForMeantLines += requests
		if isAnswered {
			s.answered++
		}
		return
	}
	s.others++
	s.requestsForOthers += requests
	if isAnswered {
		s.buttedIn++
		s.requestsForOthers++ // The reply costs one too.
	}
}

func (s talkScore) expect(t *testing.T, answeredPercent, buttedInPercent int) {
	if 100*s.answered < answeredPercent*s.meant || 100*s.buttedIn > buttedInPercent*s.others {
		t.Errorf("answered %d of %d lines meant for the character, and %d of %d others; want %d%%, and at most %d%%",
			s.answered, s.meant, s.buttedIn, s.others, answeredPercent, buttedInPercent)
	}
}

func noOpinion(fake.Request) fake.Answer { return fake.Say("I cannot tell.") }

// The floors are a little under today's figures, so that a change for the worse is seen.
func TestGroupTalkWithoutAModelsOpinion(t *testing.T) {
	if testkit.RaceEnabled {
		t.Skip("the talks are too long for the race detector")
	}
	t.Run("hard", func(t *testing.T) { playTalks(t, "testdata/group-talk/hard.txt", noOpinion).expect(t, 80, 6) })
	t.Run("chatter", func(t *testing.T) {
		score := playTalks(t, "testdata/group-talk/chatter.txt", noOpinion)
		score.expect(t, 85, 2)
		if score.others < 1000 || 1000*score.requestsForOthers > 50*score.others {
			t.Errorf("%d lines for others cost %d requests; want at most 50 in 1,000", score.others, score.requestsForOthers)
		}
	})
}

func TestLiveNaturalReplies(t *testing.T) {
	address, model := liveModel(t)
	config := openai.DefaultConfig("")
	config.BaseURL = address
	client := openai.NewClientWithConfig(config)
	opinion := func(req fake.Request) fake.Answer {
		// The client would leave out a temperature of zero.
		request := openai.ChatCompletionRequest{Model: model, MaxCompletionTokens: cmp.Or(req.MaxTokens, req.MaxCompletionTokens), Temperature: 1e-6}
		for _, m := range req.Messages {
			request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: m.Role, Content: m.Content})
		}
		response, err := client.CreateChatCompletion(t.Context(), request)
		if err != nil {
			t.Error(err)
			return noOpinion(req)
		}
		return fake.Say(response.Choices[0].Message.Content)
	}
	playTalks(t, cmp.Or(os.Getenv("LIVE_TALKS"), "testdata/group-talk/everyday.txt"), opinion).expect(t, 90, 3)
}
