// Package fakellama stands in for the llama-server program in tests. The test binary
// itself runs as the server. It checks the API key, and forwards each request to a
// model stand-in.
package fakellama

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"omen/internal/testkit"
)

const upstreamVariable = "FAKE_LLAMA_UPSTREAM"

// Script returns a shell script that acts as llama-server. upstream ends in /v1.
func Script(t testing.TB, upstream string) string {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	self, err := os.Executable()
	testkit.Must(t, err)
	// The race detector would otherwise wait a second at each exit.
	return fmt.Sprintf("#!/bin/sh\nGORACE=atexit_sleep_ms=0 %s='%s' exec '%s' \"$@\"\n", upstreamVariable, strings.TrimSuffix(upstream, "/v1"), self)
}

// Install writes a script as a program, and returns its path.
func Install(t testing.TB, script string) string {
	path := filepath.Join(t.TempDir(), "llama-server")
	testkit.Must(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

// RunIfAsked belongs at the start of TestMain. It does not return in a process
// that a Script started.
//
// The server also answers /pid with its process id, and /environment with its variables.
func RunIfAsked() {
	upstream, asked := os.LookupEnv(upstreamVariable)
	if !asked {
		return
	}
	if slices.Contains(os.Args, "--version") {
		os.Exit(0)
	}
	target, err := url.Parse(upstream)
	if err != nil {
		log.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	mux := http.NewServeMux()
	mux.HandleFunc("/health", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("/pid", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, os.Getpid()) })
	mux.HandleFunc("/environment", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, os.Environ()) })
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+os.Getenv("LLAMA_API_KEY") {
			http.Error(w, "Invalid API Key", http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	})
	flag := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	log.Fatal(http.ListenAndServe(net.JoinHostPort(flag("--host"), flag("--port")), mux))
}
