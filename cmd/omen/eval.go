package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"

	"omen/agent"
	"omen/agent/llm"
	"omen/internal/clip"
	"omen/internal/progress"
	"omen/internal/textfile"
)

const largestCases = 8 << 20

func evaluate(args []string) error {
	var mode string
	var asJSON bool
	files, err := parseFlags(args, 1, func(flags *flag.FlagSet) {
		flags.StringVar(&mode, "mode", "", "")
		flags.BoolVar(&asJSON, "json", false, "")
	})
	if err != nil {
		return err
	}
	if mode != "" {
		mode, err = toolModeSetting(mode)
		if err != nil {
			return usagef("--mode is %w", err)
		}
	}
	var cases *string
	source := "the built-in cases are for the personas that come with Omen, so name a file of your own"
	if len(files) == 1 {
		text, err := textfile.Read(files[0], largestCases)
		if err != nil {
			return usageError{err}
		}
		cases, source = &text, files[0]
	}

	report, err := score(cases, mode)
	if errors.Is(err, agent.ErrCases) {
		return usagef("%s: %w", source, err)
	}
	if err != nil {
		return err
	}
	if asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	printEvaluation(report)
	return nil
}

var toolModeSetting = oneOf(llm.ToolsAuto, llm.ToolsNative, llm.ToolsPrompt, llm.ToolsRouted)

func score(cases *string, mode string) (agent.Evaluation, error) {
	a, err := load(slog.LevelWarn)
	if err != nil {
		return agent.Evaluation{}, err
	}
	if a.needsModel() {
		return agent.Evaluation{}, usagef("%s\n%s", missingModel, howToSetUp)
	}
	if err := a.installModel(); err != nil {
		return agent.Evaluation{}, err
	}
	defer a.builtin.stop()
	ctx, cancel := interruptible()
	defer cancel()
	characters := a.newAgent(opened{}, nil)
	defer characters.Close(context.Background()) // It stops any MCP servers.
	bar := progress.Bar{Output: os.Stderr, Terminal: onTerminal()}
	defer bar.End()
	return characters.Evaluate(ctx, cases, mode, bar.Count)
}

func printEvaluation(report agent.Evaluation) {
	for _, s := range report.Scores {
		fmt.Printf("%s, %s mode: %d of %d right (%.0f%%)\n", report.Model, s.Mode, s.Right, s.Total, s.Percent())
		if s.Abandoned {
			fmt.Println("  stopped early, as it could no longer do best")
		}
		for _, lang := range slices.Sorted(maps.Keys(s.Languages)) {
			tally := s.Languages[lang]
			fmt.Printf("  %s: %d of %d\n", lang, tally.Right, tally.Total)
		}
		fmt.Printf("  acted unasked: %d; ended a talk by mistake: %d\n", s.Unasked, s.EndedByMistake)
		for _, miss := range s.Misses {
			fmt.Printf("  ✗ %s: %q\n    wanted %s, got %s\n", miss.ID, clip.To(miss.Message, 120), listCalls(miss.Want), listCalls(miss.Got))
		}
		fmt.Println()
	}
	if report.Suits == "" {
		fmt.Println("No tool mode that was tried suits this model: its characters would often miss what they are asked.")
		return
	}
	fmt.Printf("The %s mode suits this model: OMEN_TOOL_MODE=%s\n", report.Suits, report.Suits)
}

func listCalls(calls []string) string {
	if len(calls) == 0 {
		return "plain talk"
	}
	return strings.Join(calls, " then ")
}
