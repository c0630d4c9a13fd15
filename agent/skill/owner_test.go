package skill

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omen/agent/persona"
	"omen/internal/testkit"
)

// The test binary doubles as an MCP server on standard input and output.
func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "serve-mcp") {
		toyServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	m.Run()
}

func toyServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "toy"}, nil)
	type args struct {
		Do string `json:"do"`
	}
	for _, name := range []string{"toy.act", "get_weather"} {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(ctx context.Context, _ *mcp.CallToolRequest, a args) (*mcp.CallToolResult, any, error) {
			switch a.Do {
			case "die":
				os.Exit(1)
			case "hang":
				<-ctx.Done()
			case "fail":
				return nil, nil, fmt.Errorf("できません")
			case "env":
				a.Do = strings.Join(os.Environ(), " ")
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "did " + a.Do}}}, nil, nil
		})
	}
	return server
}

// own loads a personas file whose one persona has the skills.
func (r *rig) own(skills, yaml string, args ...any) {
	getenv := func(name string) string { return map[string]string{"KEY": "top-secret"}[name] }
	set, err := persona.Parse("p.yaml", fmt.Sprintf("personas: {p: {name: P, prompt: p, skills: [%s]}}\n", skills)+fmt.Sprintf(yaml, args...), persona.Environment{Skills: Names(), Getenv: getenv})
	testkit.Must(r.T, err)
	r.Personas = set
	r.Persona = set.Default
}

func (r *rig) offered() (names []string) {
	for _, s := range r.library.For(r.Context(), r.Scene) {
		names = append(names, s.Name)
	}
	return slices.DeleteFunc(names, steers)
}

func (r *rig) call(name, arguments string) string {
	skills := r.library.For(r.Context(), r.Scene)
	return skills[slices.IndexFunc(skills, func(s Skill) bool { return s.Name == name })].Run(r.Context(), arguments).Text
}

func TestArgumentsAreEscapedWhereverTheyLandAndSecretsStayOut(t *testing.T) {
	r := newRig(t, nil)
	r.web.Mux.HandleFunc("/echo/", func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		fmt.Fprintf(w, "%s %s %s %s", req.Method, req.RequestURI, body, req.Header.Get("Authorization"))
	})
	r.web.Mux.HandleFunc("/slow", func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() })
	r.web.Mux.Handle("/moved", http.RedirectHandler("/echo/", http.StatusFound))
	r.own("get, post, slow, moved, unset", `skills:
  get: &get
    description: d
    allow: everyone
    parameters: {properties: {room: {type: string}, q: {type: string}, mode: {type: string}, n: {type: integer}}, required: [room]}
    http: {method: get, url: "%[1]s/echo/{room}?mode=safe", headers: {Authorization: "Bearer ${KEY}"}}
  post: {<<: *get, http: {url: "%[1]s/echo/"}}
  slow: {<<: *get, http: {method: GET, url: "%[1]s/slow?key=${KEY}", timeout: 50ms}}
  moved: {<<: *get, http: {url: "%[1]s/moved"}}
  unset: {<<: *get, http: {url: "%[1]s/echo/", headers: {A: "${ABSENT}"}}}`, r.web.URL)

	testkit.Equal(t, r.call("get", `{"room":"../居間?x","q":"a&b=c","mode":"wild","n":2,"admin":true}`),
		"GET /echo/..%2F%E5%B1%85%E9%96%93%3Fx?mode=safe&n=2&q=a%26b%3Dc  Bearer [secret]")
	testkit.Equal(t, r.call("post", `{"room":"\",\"admin\":true"}`), `POST /echo/ {"room":"\",\"admin\":true"}`)
	for want, got := range map[string]string{
		"only dots":                              r.call("get", `{"room":".."}`),
		"bad arguments":                          r.call("post", `{"room":1}`),
		"slow failed: it did not answer in time": r.call("slow", `{"room":"a"}`),
		"answered 302":                           r.call("moved", `{"room":"a"}`),
		"must set ABSENT":                        r.call("unset", `{"room":"a"}`),
	} {
		testkit.Contains(t, got, "Error: ", want)
	}
}

func TestEveryAuthorMustBeAllowed(t *testing.T) {
	r := newRig(t, nil)
	r.own("get_weather", `skills: {get_weather: {description: d, allow: [1, crew], http: {url: %q}}}`, r.web.URL)
	for want, authors := range map[int][][]string{1: {{"1"}, {"2", "crew"}}, 0: {{"1"}, {"3", "guests"}}} {
		r.Authors = authors
		testkit.Equal(t, len(r.offered()), want)
	}
}

func TestMCPOverStdioSurvivesADeadOrSlowServerAndGetsNoSecrets(t *testing.T) {
	t.Setenv("DISCORD_TOKEN", "the bot's own")
	r := newRig(t, nil)
	r.own("mcp:toy, mcp:absent", `mcp:
  toy: {command: [%q, serve-mcp], env: {GIVEN: "${KEY}"}, allow: [everyone], timeout: 2s}
  absent: {command: [no-such-program], allow: [everyone]}`, os.Args[0])
	testkit.Equal(t, r.offered(), []string{"get_weather_2", "toy_act"})
	testkit.Contains(t, r.log.String(), "no-such-program")

	environment := r.call("toy_act", `{"do":"env"}`)
	testkit.Contains(t, environment, "GIVEN=[secret]", "PATH=")
	testkit.Lacks(t, environment, "DISCORD_TOKEN")
	for do, want := range map[string]string{"fail": "できません", "die": "toy failed", "hang": "did not answer in time"} {
		testkit.Contains(t, r.call("toy_act", `{"do":"`+do+`"}`), "Error: ", want)
		testkit.Equal(t, r.call("toy_act", `{"do":"踊る"}`), "did 踊る")
	}
}

func TestMCPOverHTTPReconnectsAfterARestart(t *testing.T) {
	r := newRig(t, nil)
	var current atomic.Pointer[mcp.StreamableHTTPHandler]
	restart := func() {
		current.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return toyServer() }, nil))
	}
	restart()
	r.web.Mux.HandleFunc("/mcp", func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Authorization") == "top-secret" {
			current.Load().ServeHTTP(w, req)
		}
	})
	r.own("mcp:toy", `mcp: {toy: {url: "%s/mcp", headers: {Authorization: "${KEY}"}, allow: [everyone]}}`, r.web.URL)
	testkit.Equal(t, r.call("toy_act", `{"do":"one"}`), "did one")
	restart()
	r.call("toy_act", `{"do":"this may be lost"}`)
	testkit.Equal(t, r.call("toy_act", `{"do":"two"}`), "did two")
}
