// Package skill holds what a character can do besides talk.
package skill

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/toolcall"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/store"
)

// Scene is what a skill may know of the turn that uses it.
type Scene struct {
	Lang     string
	Persona  *persona.Persona
	Personas *persona.Set
	// Locked keeps the model from switching persona or ending the conversation.
	Locked bool
	// Story has the effect of Locked, and also keeps the real clock and place out.
	Story bool
	// Search finds the personas nearest to a description, and reports whether the
	// first is plainly the one meant.
	Search func(ctx context.Context, wanted string) ([]*persona.Persona, bool)

	// Now is on the characters' clock, and Location is their home.
	Now      time.Time
	Location string
	// Asked is the text of the messages being answered.
	Asked string
	// Authors has, for each member who wrote, the ids that an allow list may name.
	Authors [][]string
	// Links are the addresses that may be read.
	Links []string
	// HasPicture is set if a picture has been posted lately.
	HasPicture bool
	// Describe, if not nil, has a model describe those pictures.
	Describe func(ctx context.Context, task string) (string, error)
	// Researchers are the models that do research.
	Researchers []llm.Route
	// Trace is told of each call that a researcher makes.
	Trace func(line string)

	// Give, if not nil, applies a gift and returns the condition that it leaves.
	Give func(ctx context.Context, gift life.Gift) (string, error)
	// Promise, if not nil, stores a reminder for the member who asked for it.
	Promise func(ctx context.Context, request Request) (store.Reminder, error)
	// React, if not nil, puts an emoji on the newest message. A server's own is given as :name:.
	React func(ctx context.Context, emoji string) error
	// Draw, if not nil, has an image model draw a picture, and posts it.
	Draw func(ctx context.Context, prompt string) Result

	library *Library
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
	// Links are the addresses that a search found, which may then be read.
	Links  []string
	Failed bool
	// Drawing is where the picture that the call drew is posted.
	Drawing store.Drawing

	// found are the pages that a search listed, and read the pages that were fetched.
	found, read []link
}

// Failure tells the model of an error, which it may be able to mend.
func Failure(err error) Result {
	return Result{Text: toolcall.FailurePrefix + clip.To(err.Error(), 900), Failed: true}
}

// Skill is a tool with the code behind it.
type Skill struct {
	llm.Tool
	// Once marks a draw, which a model may not repeat for a better outcome.
	Once bool
	// Independent marks a skill that changes nothing, and so may run beside others.
	Independent bool
	// Doing is shown while a slow skill runs.
	Doing string
	run   func(context.Context, string) (Result, error)
}

// maxResult is how many characters of a result are kept.
const maxResult = 8000

// Run checks the arguments and runs the skill.
func (s Skill) Run(ctx context.Context, arguments string) (result Result) {
	defer func() { // Strangers' pages and schemas go through other people's parsers.
		if r := recover(); r != nil {
			result = Failure(fmt.Errorf("%s broke down: %v", s.Name, r))
		}
	}()
	result, err := s.run(ctx, arguments)
	if err != nil {
		return Failure(err)
	}
	result.Text = clip.To(result.Text, maxResult)
	return result
}

// define makes a skill of a function, whose argument struct yields the schema.
// Arguments that the struct lacks are passed over: small models add many.
func define[Args any](description string, run func(context.Context, Args) (Result, error)) Skill {
	schema := inferred[Args]()
	skill := Skill{Tool: llm.Tool{Description: description, Parameters: schema}}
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

// schemas has the schema of each argument type, to spare each turn the reflection.
var schemas sync.Map

func inferred[Args any]() *jsonschema.Schema {
	if schema, known := schemas.Load(reflect.TypeFor[Args]()); known {
		return schema.(*jsonschema.Schema)
	}
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // Args is one of this package's own types.
	}
	schema.AdditionalProperties = nil
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	schemas.Store(reflect.TypeFor[Args](), schema)
	return schema
}

func validate(schema *jsonschema.Schema, arguments string) error {
	var instance any
	if json.Unmarshal([]byte(arguments), &instance) != nil || instance == nil {
		return errors.New("the arguments are not a whole JSON object")
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return nil // An MCP server may have a schema that only the server can check.
	}
	if err := resolved.Validate(instance); err != nil {
		return fmt.Errorf("bad arguments: %w", err)
	}
	return nil
}

// offer is a schema with the values that one of its parameters takes.
type offer struct {
	schema *jsonschema.Schema
	values string
}

// offers lets turns share their schemas. Each server's cast may add one.
var offers = struct {
	sync.Mutex
	schemas map[offer]*jsonschema.Schema
}{schemas: map[offer]*jsonschema.Schema{}}

const maxOffers = 256

// offering tells the model which values a parameter takes. The skill checks them
// itself, so as to take other spellings too.
func (s Skill) offering(parameter string, values ...string) Skill {
	key := offer{s.Parameters, parameter + "\x00" + strings.Join(values, "\x00")}
	offers.Lock()
	defer offers.Unlock()
	if shared := offers.schemas[key]; shared != nil {
		s.Parameters = shared
		return s
	}
	s.Parameters = key.schema.CloneSchemas()
	property := s.Parameters.Properties[parameter]
	for _, value := range values {
		property.Enum = append(property.Enum, value)
	}
	if len(offers.schemas) == maxOffers {
		clear(offers.schemas)
	}
	offers.schemas[key] = s.Parameters
	return s
}
