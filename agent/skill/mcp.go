package skill

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/clip"
)

const (
	// firstWait is how long a turn waits for a server that is still starting.
	firstWait    = 10 * time.Second
	reconnectGap = 30 * time.Second
	maxMCPTools  = 64
)

// inherited is all of the bot's environment that a child process gets.
var inherited = strings.Fields("PATH HOME USER LANG LC_ALL TZ TMPDIR TEMP TMP SYSTEMROOT SYSTEMDRIVE COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA")

// mcpServer is a connection that is made again whenever it has failed.
type mcpServer struct {
	name   string
	config persona.MCPServer
	log    *slog.Logger
	// ctx ends when the server is no longer wanted.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup
	// connecting lets one attempt run at a time.
	connecting chan struct{}
	// tried is closed once the first attempt has ended, or has taken too long.
	tried chan struct{}

	mu      sync.Mutex
	session *mcp.ClientSession
	// tools outlast a connection, so that a restart does not change the prompt.
	tools       []mcpTool
	lastAttempt time.Time
}

// mcpTool is a server's tool, with its schema read.
type mcpTool struct {
	*mcp.Tool
	// Arguments are checked against the declared schema. The model is shown the offered one.
	declared, offered *jsonschema.Schema
}

func mcpKey(name string, config persona.MCPServer) string {
	return fmt.Sprintf("%q", []any{name, config.Command, config.Env, config.URL, config.Headers, config.Timeout})
}

// server returns the server with these settings, starting it if need be.
func (l *Library) server(name string, config persona.MCPServer) *mcpServer {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := mcpKey(name, config)
	if l.servers[key] == nil {
		s := &mcpServer{
			name:        name,
			config:      config,
			log:         l.log,
			connecting:  make(chan struct{}, 1),
			tried:       make(chan struct{}),
			lastAttempt: time.Now(),
		}
		s.ctx, s.stop = context.WithCancel(context.Background())
		tried := sync.OnceFunc(func() { close(s.tried) })
		patience := time.AfterFunc(firstWait, tried)
		s.work.Go(func() {
			s.connect(s.ctx)
			patience.Stop()
			tried()
		})
		l.servers[key] = s
	}
	return l.servers[key]
}

// Serve starts the MCP servers that the personas use, and stops any others.
func (l *Library) Serve(set *persona.Set) {
	wanted := map[string]bool{}
	for _, p := range set.Personas {
		for _, name := range p.Skills {
			if name, ok := strings.CutPrefix(name, persona.MCPPrefix); ok {
				l.server(name, set.MCP[name])
				wanted[mcpKey(name, set.MCP[name])] = true
			}
		}
	}
	l.mu.Lock()
	unwanted := maps.Clone(l.servers)
	maps.DeleteFunc(unwanted, func(key string, _ *mcpServer) bool { return wanted[key] })
	maps.DeleteFunc(l.servers, func(key string, _ *mcpServer) bool { return !wanted[key] })
	l.mu.Unlock()
	var wg sync.WaitGroup
	for _, s := range unwanted {
		wg.Go(s.close)
	}
	wg.Wait()
}

// Close stops all MCP servers.
func (l *Library) Close() {
	l.Serve(&persona.Set{})
	l.fetcher.CloseIdleConnections()
}

// Tools connects to one MCP server and lists its tools.
func (l *Library) Tools(ctx context.Context, name string, config persona.MCPServer) (names []string, _ error) {
	s := l.server(name, config)
	if _, err := s.connect(ctx); err != nil {
		return nil, err
	}
	for _, skill := range s.addSkills(ctx, nil) {
		names = append(names, skill.Name)
	}
	return names, nil
}

func (s *mcpServer) close() {
	s.stop()
	s.connecting <- struct{}{} // The turn is never given back, so no attempt follows.
	s.mu.Lock()
	session := s.session
	s.mu.Unlock()
	s.drop(session)
	s.work.Wait()
}

// drop lets go of a connection that has failed, unless it was replaced already.
func (s *mcpServer) drop(session *mcp.ClientSession) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session != nil && s.session == session {
		s.session = nil
		s.work.Go(func() { session.Close() })
	}
}

type withHeaders map[string]string

func (h withHeaders) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	for name, value := range h {
		req.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(req)
}

func (s *mcpServer) transport() mcp.Transport {
	if s.config.URL != "" {
		client := &http.Client{Transport: withHeaders(s.config.Headers), CheckRedirect: ownersClient.CheckRedirect}
		return &mcp.StreamableClientTransport{Endpoint: s.config.URL, HTTPClient: client, MaxRetries: -1}
	}
	cmd := exec.Command(s.config.Command[0], s.config.Command[1:]...)
	cmd.Env = []string{} // A nil Env would hand over every secret.
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	for name, value := range s.config.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second}
}

// connect returns the current session, and makes a new session if there is none.
func (s *mcpServer) connect(ctx context.Context) (*mcp.ClientSession, error) {
	select {
	case s.connecting <- struct{}{}:
		defer func() { <-s.connecting }()
	case <-ctx.Done():
		return nil, withoutAddress(ctx.Err())
	}
	s.mu.Lock()
	session := s.session
	s.mu.Unlock()
	if session != nil {
		return session, nil
	}
	session, err := s.openSession(ctx)
	if err != nil {
		err = errors.New(s.config.Redact(withoutAddress(err).Error()))
		if s.ctx.Err() == nil {
			s.log.Warn("could not connect to an MCP server", "server", s.name, "error", err)
		}
		return nil, err
	}
	return session, nil
}

// openSession connects and lists the tools. Its error may hold the owner's secrets.
func (s *mcpServer) openSession(ctx context.Context) (*mcp.ClientSession, error) {
	if len(s.config.Unset) > 0 {
		return nil, errors.New("its owner must set " + strings.Join(s.config.Unset, ", "))
	}

	// A first start may have to download the server.
	ctx, cancel := context.WithTimeout(ctx, max(s.config.Timeout, time.Minute))
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "omen", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(_ context.Context, req *mcp.ToolListChangedRequest) {
			go s.listTools(s.ctx, req.Session) // If this fails, the old list stays.
		},
	})
	session, err := client.Connect(ctx, s.transport(), nil)
	if err != nil {
		return nil, err
	}
	if err := s.listTools(ctx, session); err != nil {
		session.Close()
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session = session
	s.work.Go(func() { // Noticing that a server has exited spares the next call a failure.
		session.Wait()
		s.drop(session)
	})
	return session, nil
}

func (s *mcpServer) listTools(ctx context.Context, session *mcp.ClientSession) error {
	var tools []mcpTool
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		schema := schemaOf(tool)
		tools = append(tools, mcpTool{Tool: tool, declared: schema, offered: withoutReferences(schema)})
		if len(tools) == maxMCPTools {
			break
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools = tools
	return nil
}

// addSkills adds the server's tools under names that are legal and not yet taken.
func (s *mcpServer) addSkills(ctx context.Context, skills []Skill) []Skill {
	select {
	case <-s.tried:
	case <-ctx.Done():
	}
	s.mu.Lock()
	tools := s.tools
	if tools == nil && time.Since(s.lastAttempt) > reconnectGap && s.ctx.Err() == nil {
		s.lastAttempt = time.Now()
		s.work.Go(func() { s.connect(s.ctx) })
	}
	s.mu.Unlock()

	for _, tool := range tools {
		name := freeName(tool.Name, skills)
		skills = append(skills, Skill{
			Tool:        llm.Tool{Name: name, Description: clip.To(tool.Description, 1000), Parameters: tool.offered},
			Independent: tool.Annotations != nil && tool.Annotations.ReadOnlyHint,
			Doing:       "⚙ " + name + "…",
			run: func(ctx context.Context, arguments string) (Result, error) {
				if err := validate(tool.declared, arguments); err != nil {
					return Result{}, err
				}
				text, err := s.call(ctx, tool.Name, arguments)
				return Result{Text: text, Note: "⚙ " + name}, err
			},
		})
	}
	return skills
}

// freeName returns a legal name for a tool that no built-in or other skill has.
func freeName(wanted string, skills []Skill) string {
	isTaken := func(name string) bool {
		return builtIn[name] != nil || slices.ContainsFunc(skills, func(s Skill) bool { return s.Name == name })
	}
	legal := llm.ToolName(wanted)
	name := legal
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprintf("%.60s_%d", legal, n)
	}
	return name
}

// schemaOf gives every tool an object with properties, as providers require.
func schemaOf(tool *mcp.Tool) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	if data, err := json.Marshal(tool.InputSchema); err != nil || json.Unmarshal(data, schema) != nil {
		schema = &jsonschema.Schema{}
	}
	schema.Schema = ""
	schema.Type = "object"
	schema.Types = nil
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	return schema
}

func (s *mcpServer) call(ctx context.Context, tool, arguments string) (string, error) {
	patient, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	stopWatching := context.AfterFunc(s.ctx, cancel)
	defer stopWatching()
	session, err := s.connect(patient)
	if err != nil {
		return "", fmt.Errorf("%s cannot be reached: %w", s.name, err)
	}
	result, err := session.CallTool(patient, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		// Only a refusal of the arguments shows that the connection is sound. The
		// call is never sent again, as it may have taken effect.
		refusal, refused := errors.AsType[*jsonrpc.Error](err)
		isSound := refused && refusal.Code == jsonrpc.CodeInvalidParams
		if !isSound && ctx.Err() == nil {
			s.drop(session)
		}
		return "", errors.New(s.config.Redact(fmt.Sprintf("%s failed: %v", s.name, withoutAddress(err))))
	}
	text := s.config.Redact(textOf(result))
	if result.IsError {
		return "", errors.New(text)
	}
	return cmp.Or(text, "Done."), nil
}

func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, content.Text)
		case *mcp.EmbeddedResource:
			parts = append(parts, cmp.Or(content.Resource, &mcp.ResourceContents{}).Text)
		case *mcp.ResourceLink:
			parts = append(parts, content.Name+" "+content.URI)
		default:
			parts = append(parts, "(a picture or sound, which cannot be shown)")
		}
	}
	if parts == nil && result.StructuredContent != nil {
		structured, _ := json.Marshal(result.StructuredContent) // The content was JSON already.
		return string(structured)
	}
	return strings.Join(parts, "\n")
}
