//go:build unix

package localmodel

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"omen/internal/fakellama"
	"omen/internal/testkit"
)

const parentVariable = "PLAY_PARENT_OF"

func TestMain(m *testing.M) {
	fakellama.RunIfAsked()
	if program := os.Getenv(parentVariable); program != "" {
		address, err := serverOf(program).Await(context.Background())
		fmt.Println(address, err)
		io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

func serverOf(program string) *Server {
	return NewServer(&Installation{programPath: program, modelPath: "model.gguf"}, Options{}, slog.New(slog.DiscardHandler))
}

// get returns "" if the server does not answer.
func get(address, path string) string {
	resp, err := http.Get(strings.TrimSuffix(address, "/v1") + path)
	if err != nil {
		return ""
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return string(body)
}

func TestAServerThatDiesIsRestartedUntilClose(t *testing.T) {
	t.Setenv("DISCORD_TOKEN", "a-secret")
	server := serverOf(fakellama.Install(t, fakellama.Script(t, "")))
	defer server.Close()
	testkit.Equal(t, server.IsReady(), false)
	address, err := server.Await(t.Context())
	testkit.Must(t, err)
	testkit.Equal(t, server.IsReady(), true)
	testkit.Contains(t, address, "http://127.0.0.1:")
	testkit.Contains(t, get(address, "/environment"), "LLAMA_API_KEY="+server.Key())
	testkit.Lacks(t, get(address, "/environment"), "a-secret")

	first := get(address, "/pid")
	pid, err := strconv.Atoi(first)
	testkit.Must(t, err)
	testkit.Must(t, syscall.Kill(pid, syscall.SIGKILL))
	testkit.Eventually(t, "another process", func() bool {
		address, _ = server.Await(t.Context())
		now := get(address, "/pid")
		return now != "" && now != first
	})

	server.Close()
	testkit.Equal(t, get(address, "/pid"), "")
}

func TestAModelThatCannotLoadGivesTheServersOwnWords(t *testing.T) {
	server := serverOf(fakellama.Install(t, "#!/bin/sh\necho 'unknown model architecture: 未来' >&2\nexit 1\n"))
	defer server.Close()
	_, err := server.Await(t.Context())
	testkit.Contains(t, fmt.Sprint(err), "could not be loaded", "unknown model architecture: 未来")
}

func TestTheServerDoesNotOutliveAKilledParent(t *testing.T) {
	self, err := os.Executable()
	testkit.Must(t, err)
	parent := exec.Command(self)
	parent.Env = append(os.Environ(), parentVariable+"="+fakellama.Install(t, fakellama.Script(t, "")))
	_, err = parent.StdinPipe()
	testkit.Must(t, err)
	output, err := parent.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, parent.Start())
	address, _ := bufio.NewReader(output).ReadString(' ')
	address = strings.TrimSpace(address)
	wasRunning := get(address, "/pid") != ""

	testkit.Must(t, parent.Process.Kill())
	parent.Wait()
	testkit.Equal(t, wasRunning, true)
	testkit.Eventually(t, "the server to end", func() bool { return get(address, "/pid") == "" })
}
