package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

var (
	toolName        = regexp.MustCompile(`^[\w-]{1,64}$`)
	schemaReference = regexp.MustCompile(`"\$ref":"|"\$defs":`)
)

// mayFollow lists the roles that each role may follow. "" is the start of the chat.
var mayFollow = map[string][]string{
	"system":    {""},
	"user":      {"", "system", "assistant"},
	"assistant": {"user", "tool"},
	"tool":      {"assistant", "tool"},
}

// validate applies OpenAI's rules, and those of the strictest chat templates.
func validate(req Request) error {
	emptyTools := req.Has("tools") && len(req.Tools) == 0
	if req.Model == "" || len(req.Messages) == 0 || emptyTools {
		return errors.New("model and messages are required, and tools cannot be empty")
	}
	for _, tool := range req.Tools {
		if !isFunction(tool.Type, tool.Function.Name) || tool.Function.Parameters.Type != "object" {
			return fmt.Errorf("invalid tool %+v", tool)
		}
	}
	if schemaReference.Match(req.Fields["tools"]) {
		return errors.New("a tool's schema has a reference, which Gemini refuses")
	}
	return validateMessages(req.Messages)
}

func isFunction(kind, name string) bool { return kind == "function" && toolName.MatchString(name) }

func validateMessages(messages []Message) error {
	var unanswered []string // These are the ids of the calls that still need a result.
	previousRole := ""
	for i, m := range messages {
		empty := m.Content == "" && len(m.ToolCalls) == 0
		if empty || !slices.Contains(mayFollow[m.Role], previousRole) {
			return fmt.Errorf("message %d is empty, or is %q after %q", i, m.Role, previousRole)
		}
		if answered := slices.Index(unanswered, m.ToolCallID); answered >= 0 {
			unanswered = slices.Delete(unanswered, answered, answered+1)
		} else if m.Role == "tool" || len(unanswered) > 0 {
			return fmt.Errorf("message %d parts a tool call from its result", i)
		}
		for _, call := range m.ToolCalls {
			validArguments := json.Valid([]byte(call.Function.Arguments))
			if call.ID == "" || !isFunction(call.Type, call.Function.Name) || !validArguments {
				return fmt.Errorf("invalid tool call %+v", call)
			}
			unanswered = append(unanswered, call.ID)
		}
		previousRole = m.Role
	}
	if previousRole == "assistant" || len(unanswered) > 0 {
		return errors.New("the last message is the assistant's")
	}
	return nil
}
