package settings

import (
	"log/slog"
	"os"
	"testing"

	"omen/internal/testkit"
)

func TestTheLogHidesEverySecretOfTheSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("OPENAI_API_KEY", "chat-key-1")
	env := "OTHER_KEY=chat-key-1-and-more\nOMEN_SEARCH_URL=http://me:password-in-url@127.0.0.1:1\nSHORT_KEY=ok\n"
	testkit.Must(t, os.WriteFile(".env", []byte(env), 0o600))
	s, err := Load()
	testkit.Must(t, err)
	logFile, err := os.Create("log")
	testkit.Must(t, err)
	defer logFile.Close()

	stderr := os.Stderr
	os.Stderr = logFile
	log := s.NewLogger(slog.LevelInfo)
	os.Stderr = stderr
	log.Info("token refused", "error", "キーchat-key-1, chat-key-1-and-more, password-in-url")

	logged, err := os.ReadFile("log")
	testkit.Must(t, err)
	testkit.Contains(t, string(logged), "token refused", `"キー[secret], [secret], [secret]"`)
}
