// Package skill holds what a character can do besides talk.
package skill

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/llm"
	"omen/agent/persona"
)

// Scene is what a skill may know of the turn that uses it.
type Scene struct {
	Lang     string
	Persona  *persona.Persona
	Personas *persona.Set
	// Locked keeps the model from switching persona or ending the conversation.
	Locked bool
}

// Result is the outcome of a call.
type Result struct {
	// Text is what the model reads.
	Text string
	// Note is shown under the reply, so that a model cannot fake an outcome.
	Note string
	// SwitchTo is the persona who speaks from now on.
	SwitchTo *persona.Persona
	// End ends the conversation after this turn.
	End bool
}

// Skill is a tool with the code behind it.
type Skill struct {
	llm.Tool
	// Once marks a draw, which a model may not repeat for a better outcome.
	Once bool
	run  func(context.Context, string) (Result, error)
}

// Run checks the arguments and runs the skill. Its error is meant for the model.
func (s Skill) Run(ctx context.Context, arguments string) (Result, error) {
	return s.run(ctx, arguments)
}

var builtIn = map[string]func(Scene) Skill{
	"change_chat_mode":    changeChatMode,
	"end_conversation":    endConversation,
	"fortune_telling":     fortuneTelling,
	"rock_paper_scissors": rockPaperScissors,
}

// Names lists the skills that a persona may have.
func Names() []string { return slices.Sorted(maps.Keys(builtIn)) }

// Of lists a persona's skills, with the two that every persona has.
func Of(p *persona.Persona) []string {
	return append(slices.DeleteFunc(slices.Clone(p.Skills), steers), "change_chat_mode", "end_conversation")
}

func steers(name string) bool { return name == "change_chat_mode" || name == "end_conversation" }

// For returns the skills on offer in a scene.
func For(scene Scene) []Skill {
	var skills []Skill
	for _, name := range Of(scene.Persona) {
		if !scene.Locked || !steers(name) {
			skill := builtIn[name](scene)
			skill.Name = name
			skills = append(skills, skill)
		}
	}
	return skills
}

// define makes a skill of a function, whose argument struct yields the schema.
// Arguments that it does not know are passed over: small models add many.
func define[Args any](description string, run func(context.Context, Args) (Result, error)) Skill {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // Args is one of this package's own types
	}
	schema.AdditionalProperties = nil
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	// The copy that the model sees may gain enums, which a skill checks itself
	// so as to take other spellings too.
	skill := Skill{Tool: llm.Tool{Description: description, Parameters: schema.CloneSchemas()}}
	skill.run = func(ctx context.Context, arguments string) (Result, error) {
		var args Args
		if err := validate(schema, arguments); err != nil {
			return Result{}, err
		}
		if err := json.Unmarshal([]byte(arguments), &args); err != nil {
			return Result{}, err
		}
		return run(ctx, args)
	}
	return skill
}

func validate(schema *jsonschema.Schema, arguments string) error {
	var instance any
	if json.Unmarshal([]byte(arguments), &instance) != nil {
		return errors.New("the arguments are not a whole JSON object")
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	if err := resolved.Validate(instance); err != nil {
		return fmt.Errorf("bad arguments: %w", err)
	}
	return nil
}

// offering tells the model which values a parameter takes.
func (s Skill) offering(parameter string, values ...string) Skill {
	property := s.Parameters.Properties[parameter]
	for _, value := range values {
		property.Enum = append(property.Enum, value)
	}
	return s
}
