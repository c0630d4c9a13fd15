package main

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

// spec is an OpenAPI document, as far as requests go.
type spec struct {
	Paths      map[string]map[string]json.RawMessage
	Components struct{ Schemas map[string]json.RawMessage }
}

var (
	schemaRef     = regexp.MustCompile(`"#/\$defs/([^"]+)"`)
	pathParameter = regexp.MustCompile(`\{[^}]+\}`)
)

func readSpec(t *testing.T, name string) (s spec) {
	data := bytes.ReplaceAll(testkit.Shared(t, name), []byte("#/components/schemas/"), []byte("#/$defs/"))
	testkit.Must(t, json.Unmarshal(data, &s))
	return s
}

// check fails unless the route exists and the body fits its schema.
func (s spec) check(t *testing.T, method, path string, body []byte) {
	var found json.RawMessage
	for pattern, methods := range s.Paths {
		matches := regexp.MustCompile("^" + pathParameter.ReplaceAllString(pattern, `[^/@]+`) + "$").MatchString(path)
		if operation := methods[strings.ToLower(method)]; matches && operation != nil {
			found = operation
		}
	}
	var operation struct {
		RequestBody struct {
			Content map[string]struct{ Schema json.RawMessage }
		}
	}
	if err := json.Unmarshal(found, &operation); err != nil {
		t.Fatalf("%s %s is not in the specification", method, path)
	}
	if len(body) == 0 {
		return
	}

	schema := &jsonschema.Schema{}
	root := operation.RequestBody.Content["application/json"].Schema
	testkit.Must(t, json.Unmarshal(root, schema))
	schema.Defs = map[string]*jsonschema.Schema{}
	for queue := []json.RawMessage{root}; len(queue) > 0; queue = queue[1:] {
		for _, ref := range schemaRef.FindAllSubmatch(queue[0], -1) {
			if name := string(ref[1]); schema.Defs[name] == nil {
				schema.Defs[name] = &jsonschema.Schema{}
				testkit.Must(t, json.Unmarshal(s.Components.Schemas[name], schema.Defs[name]))
				queue = append(queue, s.Components.Schemas[name])
			}
		}
	}
	resolved, err := schema.Resolve(nil)
	testkit.Must(t, err)
	var instance any
	testkit.Must(t, json.Unmarshal(body, &instance))
	if err := resolved.Validate(instance); err != nil {
		t.Errorf("%s %s: %v\n%s", method, path, err, body)
	}
}

func TestRequestsFitTheServicesSpecifications(t *testing.T) {
	discord := readSpec(t, "specs/discord-openapi.json")
	openAI := readSpec(t, "specs/openai-openapi.json")
	in := newInstall(t)
	converse(in)
	in.discord.Press(aki, general, in.discord.Command(aki, general, "mode").Controls()[0], "tsunko")
	form := in.discord.Press(aki, general, in.discord.Command(aki, general, "memory").Controls()[0])
	in.discord.Submit(aki, general, form, "猫が好き")
	in.discord.Complete(aki, general, "mode persona:占")
	in.discord.Complete(admin, general, "server timezone:nowhere")
	in.ask(aki, in.discord.NewThread(general, fakediscord.PublicThread, false), "hello", "Heard")
	in.discord.Command(aki, general, "mode persona:masaru")
	in.discord.Command(aki, general, "status")
	in.discord.Submit(admin, general, in.discord.Command(admin, general, "persona create"), "Nagi", "", "You keep a lighthouse.")
	in.discord.Command(admin, general, "persona export persona:nagi")
	in.discord.SetFaults(fakediscord.Faults{Webhooks: true})
	post := in.discord.NewThread(fakediscord.Forum, fakediscord.PublicThread, true)
	in.discord.Say(aki, post, fakediscord.Mention+"hello")
	in.discord.AwaitPost(post, func(p fakediscord.Post) bool { return p.Webhook != "" })
	in.discord.Command(admin, post, "channel style:story")
	in.discord.Say(aki, post, fakediscord.Mention+"a story")
	in.discord.AwaitPost(post, func(p fakediscord.Post) bool { return strings.Contains(p.Content(), "a story") })
	in.discord.Command(aki, post, "retry hint:雨")
	take := in.discord.AwaitPost(post, func(p fakediscord.Post) bool { return p.Buttons != nil })
	in.discord.PressOnPost(admin, take, "◀")
	in.discord.PressOnPost(fakediscord.Haru, take, "🔁")()
	in.discord.Submit(aki, post, in.discord.UseOnMessage(aki, take.ID, "Edit reply"), "直した")
	in.discord.Say(aki, post, fakediscord.Mention+"the end")
	in.discord.AwaitPost(post, func(p fakediscord.Post) bool { return strings.Contains(p.Content(), "the end") })
	in.discord.Command(aki, post, "undo")
	in.expect(0, "", "check")
	in.model.Answer(fakemodel.Script(fakemodel.Use("react", `{"emoji":"👍"}`)))
	thanks := in.discord.Say(aki, general, fakediscord.Mention+"thanks")
	testkit.Eventually(t, "a reaction", func() bool { return in.discord.BotReactions(thanks) != nil })
	in.discord.Command(aki, general, "undo")

	for _, req := range in.discord.Requests() {
		discord.check(t, req.Method, req.Path, req.Body)
	}
	for _, req := range in.model.Requests() {
		openAI.check(t, "POST", "/chat/completions", req.Raw)
	}
}
