package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	openai "github.com/sashabaranov/go-openai"

	"omen/internal/fakediscord"
	"omen/internal/testkit"
)

// wordErrors counts the words that must be added, dropped or changed to turn what was said into what was heard.
type wordErrors struct{ errors, words int }

var spokenWord = regexp.MustCompile(`[\pL\pN]+`)

func (w *wordErrors) add(said, heard string) {
	want := spokenWord.FindAllString(strings.ToLower(said), -1)
	got := spokenWord.FindAllString(strings.ToLower(heard), -1)
	// distances[j] is that between the words of want so far and the first j of got.
	distances := make([]int, len(got)+1)
	for j := range distances {
		distances[j] = j
	}
	for _, word := range want {
		next := []int{distances[0] + 1}
		for j, other := range got {
			replaced := distances[j]
			if word != other {
				replaced++
			}
			next = append(next, min(replaced, distances[j+1]+1, next[j]+1))
		}
		distances = next
	}
	w.errors += distances[len(got)]
	w.words += len(want)
}

func TestWordErrorsAreCounted(t *testing.T) {
	var count wordErrors
	count.add("Well, the *cat* sat down.", "the hat sat right down")
	testkit.Equal(t, []int{count.errors, count.words}, []int{3, 5})
}

// record has the speech server say a member's words.
func record(t *testing.T, speechURL, words string) []byte {
	config := openai.DefaultConfig("")
	config.BaseURL = speechURL
	request := openai.CreateSpeechRequest{Model: "piper", Input: words, ResponseFormat: openai.SpeechResponseFormatOpus}
	audio, err := openai.NewClientWithConfig(config).CreateSpeech(t.Context(), request)
	testkit.Must(t, err)
	defer audio.Close()
	ogg, err := io.ReadAll(audio)
	testkit.Must(t, err)
	return ogg
}

// postsAfterClip sends a voice message in a DM, and returns the posts that follow once there are
// so many. A notice fails the test.
func (in *install) postsAfterClip(ogg []byte, count int) (posts []fakediscord.Post) {
	in.Helper()
	earlier := len(in.discord.Posts(fakediscord.DM))
	in.discord.SayAloud(aki, fakediscord.DM, ogg)
	testkit.Eventually(in.TB, "the answer to a voice message", func() bool {
		posts = in.discord.Posts(fakediscord.DM)[earlier:]
		for _, post := range posts {
			testkit.Lacks(in.TB, post.Content(), "⚠️")
		}
		return len(posts) >= count || in.Failed()
	})
	if len(posts) < count {
		in.FailNow()
	}
	return posts
}

func TestLiveAudio(t *testing.T) {
	const mostErrors = 0.15
	hearing := []string{"OMEN_TRANSCRIPTION_MODEL=whisper", "OMEN_TRANSCRIPTION_URL=" + liveSetting(t, "LIVE_TRANSCRIPTION_URL")}
	speechURL := liveSetting(t, "LIVE_SPEECH_URL")
	in := liveInstall(t)
	in.set(hearing...)
	in.set("OMEN_SPEECH_MODEL=piper", "OMEN_SPEECH_URL="+speechURL, "OMEN_LANG=en")
	t.Log(in.expect(0, "", "check").stdout)
	in.start()
	in.discord.Command(aki, fakediscord.DM, "channel voice:match")
	// A second bot hears the first one's voice messages, and its transcripts are the way back to words.
	listener := installFor(t)
	listener.set(hearing...)
	listener.start()

	var questions, answers wordErrors
	for _, c := range []struct {
		said string
		// ogg is nil if Piper is to say the words.
		ogg []byte
		// want is a part of the reply, which shows that the words were understood.
		want string
	}{
		{"Hello. What is the capital of France?", testkit.Clip(t, "english"), "Paris"},
		{"The name of my cat is Pickle, and she sleeps all day.", nil, ""},
		{"Please tell my fortune for tomorrow.", nil, "🔮"},
		{"Do you remember the name of my cat?", nil, "Pickle"},
		{"I am nervous about my new job. What should I do?", nil, ""},
	} {
		if c.ogg == nil {
			c.ogg = record(t, speechURL, c.said)
		}
		posts := in.postsAfterClip(c.ogg, 3)
		transcript, reply, audio := posts[0].Content(), posts[1].Content(), posts[2].File
		if audio == nil || !audio.IsVoice {
			t.Fatalf("%q is followed by no voice message", reply)
		}
		heardBack := listener.postsAfterClip(audio.Data, 2)[0].Content()
		t.Logf("\nsaid:       %s\nheard:      %s\nreply:      %s\nheard back: %s (%.1f s)", c.said, transcript, reply, heardBack, audio.Seconds)
		testkit.Contains(t, reply, c.want)
		words, _, _ := strings.Cut(reply, "\n-# ") // Small print is not read.
		questions.add(c.said, transcript)
		answers.add(words, heardBack)
	}
	for name, count := range map[string]wordErrors{"questions": questions, "answers": answers} {
		t.Logf("the %s have %d word errors in %d words", name, count.errors, count.words)
		if float64(count.errors) > mostErrors*float64(count.words) {
			t.Errorf("want at most %.0f%%", 100*mostErrors)
		}
	}
}
