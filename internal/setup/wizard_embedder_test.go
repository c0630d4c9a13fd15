package setup

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"omen/agent/llm"
	"omen/internal/fakellama"
	"omen/internal/localmodel"
	"omen/internal/setup/envfile"
	"omen/internal/setup/settings"
	"omen/internal/testkit"
)

const (
	chatWeights     = "gemma-4-E2B_q4_0-it.gguf"
	embedderWeights = "Qwen3-Embedding-0.6B-Q8_0.gguf"
)

// acceptEmbedder runs a first set-up that chooses the built-in model and accepts the embedder.
// The weights named are on the disk already. The mirror has no file with a pinned hash.
func acceptEmbedder(t *testing.T, lang string, installed ...string) (said, env, downloads string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	t.Chdir(t.TempDir())
	var requests testkit.Log
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(&requests, r.URL.Path)
		io.WriteString(w, "GGUF, but another model")
	}))
	t.Cleanup(mirror.Close)
	local := localmodel.Settings{Program: fakellama.Install(t, "#!/bin/sh\n"), Dir: t.TempDir(), ModelMirror: mirror.URL}
	for _, name := range installed {
		testkit.Must(t, os.WriteFile(filepath.Join(local.Dir, name), []byte("GGUF"), 0o600))
	}

	current := &settings.Settings{Lang: lang, Model: llm.Config{BaseURL: llm.OpenAI}, Local: local}
	var output strings.Builder
	w := NewWizard(current, &typist{[]string{"1", "２"}}, &output, slog.New(slog.DiscardHandler))
	w.localServers = nil
	if err := w.Run(t.Context(), Missing{provider: true}); err != nil {
		t.Fatalf("%v after:\n%s", err, &output)
	}
	written, err := os.ReadFile(envfile.Path)
	testkit.Must(t, err)
	return output.String(), string(written), requests.String()
}

func TestAnAcceptedEmbedderIsSavedAndThenUsed(t *testing.T) {
	said, env, downloads := acceptEmbedder(t, "ja", chatWeights, embedderWeights)
	testkit.Contains(t, said, "Qwen3 Embedding 0.6B", "Apache-2.0", "約 1.5 GB のメモリ")
	testkit.Contains(t, env, "OMEN_MODEL=builtin\n", "OMEN_EMBEDDING_MODEL=builtin\n")
	testkit.Equal(t, downloads, "")

	saved, err := settings.Load()
	testkit.Must(t, err)
	testkit.Equal(t, saved.LocalEmbedder.Model, localmodel.Builtin)
}

func TestAnAcceptedEmbedderIsNotSavedIfItsDownloadFails(t *testing.T) {
	said, env, downloads := acceptEmbedder(t, "en", chatWeights)
	testkit.Contains(t, downloads, "/Qwen/Qwen3-Embedding-0.6B-GGUF/resolve/", embedderWeights)
	testkit.Contains(t, said, "The model was not installed", "is not the pinned file")
	testkit.Contains(t, env, "OMEN_MODEL=builtin\n")
	testkit.Lacks(t, env, "OMEN_EMBEDDING_MODEL")
}
