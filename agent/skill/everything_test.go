package skill

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"omen/internal/testkit"
)

func TestMCPsReferenceServer(t *testing.T) {
	modules := os.Getenv("NODE_MODULES")
	if modules == "" {
		t.Skip("needs @modelcontextprotocol/server-everything; .ci/peers installs it and runs this")
	}
	script := filepath.Join(modules, "@modelcontextprotocol/server-everything/dist/index.js")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	server := exec.Command("node", script, "streamableHttp")
	server.Env = append(os.Environ(), fmt.Sprint("PORT=", address.Port))
	testkit.Must(t, server.Start())
	defer server.Wait()
	defer server.Process.Kill()
	testkit.Eventually(t, "the server", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})

	for _, where := range []string{fmt.Sprintf("command: [node, %q]", script), fmt.Sprintf(`url: "http://%s/mcp"`, address)} {
		r := newRig(t, nil)
		r.own("mcp:everything", "mcp: {everything: {%s, allow: [everyone]}}", where)
		t.Log(r.offered())
		testkit.Contains(t, r.call("echo", `{"message":"こんにちは"}`), "こんにちは")
		testkit.Contains(t, r.call("get-sum", `{"a":2,"b":3}`), "5")
		testkit.Contains(t, r.call("get-sum", `{"a":"two"}`), "Error: bad arguments")
		testkit.Contains(t, r.call("get-tiny-image", `{}`), "cannot be shown")
		r.library.Close()
	}
}
