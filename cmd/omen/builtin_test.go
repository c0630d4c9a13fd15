package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"omen/internal/fakediscord"
	"omen/internal/fakellama"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestOmenRunsAModelFileAndSaysThatItIsWaking(t *testing.T) {
	in := newInstall(t)
	loaded := make(chan struct{})
	in.model.Answer(func(req fakemodel.Request) fakemodel.Answer {
		return fakemodel.Answer{Text: "story", Hold: loaded}
	})
	in.set("OPENAI_BASE_URL=", "OMEN_MODEL=小さな model.gguf", "OMEN_LLAMA_SERVER="+fakellama.Install(t, fakellama.Script(t, in.model.URL)))
	testkit.Contains(t, in.expect(1, "", "chat").stderr, "OMEN_MODEL names a file that cannot be read")
	in.write("小さな model.gguf", "<html>")
	testkit.Contains(t, in.expect(1, "", "check").stdout, "is not a GGUF model")
	in.write("小さな model.gguf", "GGUF")

	bot := in.start()
	in.ask(fakediscord.Haru, general, "運勢を占って", "💤 占い師")
	close(loaded)
	post := in.discord.AwaitPost(general, func(p fakediscord.Post) bool { return strings.Contains(p.Content(), "🔮") })
	testkit.Lacks(t, post.Content(), "💤")
	in.ask(fakediscord.Haru, general, "ありがとう", "story")
	posts := in.discord.Posts(general)
	testkit.Lacks(t, strings.Join(posts[len(posts)-1].Versions, ""), "💤")
	in.stop(bot)
	testkit.Contains(t, in.expect(0, "", "check").stdout, "Omen runs 小さな model itself", "tools: routed")
}

func TestTheBuiltInModelIsDownloadedOnlyToRunIt(t *testing.T) {
	in := newInstall(t)
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("something else")) }))
	defer mirror.Close()
	in.set("OMEN_MODEL=builtin", "OMEN_MODEL_DIR=models", "HF_ENDPOINT="+mirror.URL, "OMEN_LLAMA_URL="+mirror.URL)
	report := in.run("", "check").stdout
	if strings.Contains(report, "is free") {
		t.Skip("needs room on the disk for the model")
	}
	testkit.Contains(t, report, "Gemma 4 E2B is not installed yet")
	testkit.Contains(t, in.expect(1, "", "chat").stderr, "is not the pinned file")
	in.set("OPENAI_BASE_URL=", "OMEN_EMBEDDING_MODEL=any")
	testkit.Contains(t, in.expect(2, "", "chat").stderr, "needs OMEN_EMBEDDING_URL")
	in.set("OMEN_EMBEDDING_MODEL=", "OMEN_MODEL=builtin:gemma")
	testkit.Contains(t, in.expect(2, "", "chat").stderr, "no built-in model named", "gemma-4-e4b")
}

func TestOmenRunsAnEmbeddingModelOfItsOwn(t *testing.T) {
	in := newInstall(t)
	in.model.Embed(func(_ context.Context, text string) []float32 {
		if strings.Contains(text, "bees") || strings.Contains(text, "honey") {
			return []float32{1, 0}
		}
		return []float32{0, 1}
	})
	in.set("OPENAI_BASE_URL=", "OMEN_MODEL=chat.gguf", "OMEN_EMBEDDING_MODEL=meaning.gguf")
	in.set("OMEN_LLAMA_SERVER=" + fakellama.Install(t, fakellama.Script(t, in.model.URL)))
	in.write("chat.gguf", "GGUF")
	in.write("past.jsonl", past)
	testkit.Contains(t, in.expect(1, "", "memory", "import", "--channel", "c", "past.jsonl").stderr, "OMEN_EMBEDDING_MODEL names a file that cannot be read")

	in.write("meaning.gguf", "GGUF")
	in.expect(0, "", "memory", "import", "--channel", "c", "past.jsonl")
	testkit.Contains(t, in.expect(0, "", "memory", "search", "--channel", "c", "who makes honey").stdout, "I keep bees")
	testkit.Contains(t, in.expect(0, "", "check").stdout, "meaning gives embeddings")

	in.set("OMEN_EMBEDDING_MODEL=builtin", "OMEN_MODEL_DIR=models")
	if report := in.run("", "check").stdout; !strings.Contains(report, "is free") {
		testkit.Contains(t, report, "Qwen3 Embedding 0.6B is not installed yet")
	}
}
