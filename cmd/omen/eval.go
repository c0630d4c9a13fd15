package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"

	"omen/agent"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/progress"
	"omen/internal/setup"
	"omen/internal/setup/settings"
	"omen/internal/terminal"
	"omen/internal/textfile"
)

var (
	textBadMode        = i18n.Text{EN: "--mode is %w", JA: "--mode の値が正しくありません：%w"}
	textModeWithMemory = i18n.Text{
		EN: "--memory uses the tool mode that is set, so it cannot go with --mode; set OMEN_TOOL_MODE instead",
		JA: "--memory は設定済みのツールモードを使うため、--mode と同時には指定できません。OMEN_TOOL_MODE を設定してください",
	}
	textNeedsOwnCases = i18n.Text{
		EN: "the built-in cases are for the personas that come with Omen, so name a file of your own",
		JA: "内蔵のテストケースは付属のキャラクター用です。自分で用意したファイルを指定してください",
	}
)

const maxCasesSize = 8 << 20

func evaluate(args []string) error {
	flags := newFlags()
	mode := flags.String("mode", "", "")
	asJSON := flags.Bool("json", false, "")
	onlyMemory := flags.Bool("memory", false, "")
	files, err := parseFlags(flags, args, 1)
	if err != nil {
		return err
	}
	if *mode != "" && *onlyMemory {
		return usagef(textModeWithMemory)
	}
	if *mode != "" {
		*mode, err = settings.ParseToolMode(*mode)
		if err != nil {
			return usagef(textBadMode, err)
		}
	}
	var cases *string // Nil means the built-in cases.
	faultPrefix := textNeedsOwnCases
	if len(files) == 1 {
		text, err := textfile.Read(files[0], maxCasesSize)
		if err != nil {
			return usageError{err}
		}
		cases = &text
		faultPrefix = i18n.Same(files[0])
	}

	// A file has cases of one sort, and a mode is tried only on acting.
	isFullExam := cases == nil && *mode == ""
	report, err := scoreModel(exam{cases: cases, mode: *mode, hasActing: !*onlyMemory, hasMemory: *onlyMemory || isFullExam})
	if errors.Is(err, agent.ErrCases) {
		return usagef(i18n.Same("%s: %w"), faultPrefix, err)
	}
	if err != nil {
		return err
	}
	if *asJSON {
		return printJSON(report, "  ")
	}
	if !*onlyMemory {
		printActing(report)
	}
	if report.Memory != nil {
		printMemory(*report.Memory)
	}
	return nil
}

// exam is what a model is to be scored on.
type exam struct {
	cases                *string
	mode                 string
	hasActing, hasMemory bool
}

func scoreModel(e exam) (agent.Evaluation, error) {
	a, err := load(slog.LevelWarn)
	if err != nil {
		return agent.Evaluation{}, err
	}
	if setup.LacksProvider(a.personas.Current()) {
		return agent.Evaluation{}, usagef(twoLines, setup.NoModel, setup.HowToSetUp)
	}
	if err := setup.CheckProviderKeys(a.personas.Current()); err != nil {
		return agent.Evaluation{}, usageError{err}
	}
	if err := installModels(a.builtin.All()...); err != nil {
		return agent.Evaluation{}, err
	}
	defer a.builtin.Stop()
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	characters := agent.New(a.agentConfig())
	defer characters.Close(context.Background()) // Closing stops any MCP servers.
	bar := progress.Bar{Output: os.Stderr, Terminal: terminal.IsInteractive()}
	defer bar.End()
	var report agent.Evaluation
	if e.hasActing {
		report, err = characters.Evaluate(ctx, e.cases, e.mode, bar.Count)
	}
	if err != nil || !e.hasMemory {
		return report, err
	}
	memory, err := characters.EvaluateMemory(ctx, e.cases, func(done, total int) { bar.Count("memory", done, total) })
	report.Memory = &memory
	return report, err
}

func printMemory(score agent.MemoryScore) {
	fmt.Printf("memory: %d of %d things were kept and answered rightly\n", score.Told.Right, score.Told.Total)
	fmt.Printf("  changed, and given the new value: %d of %d\n", score.Changed.Right, score.Changed.Total)
	fmt.Printf("  right answers that it said it was not sure of: %d\n", score.Hedged)
	fmt.Printf("  never told, and not made up: %d of %d\n", score.NeverTold.Right, score.NeverTold.Total)
	for _, reply := range score.Replies {
		if reply.Fault != "" {
			fmt.Printf("  ✗ %q\n    %s: %q\n", clip.To(reply.Ask, 120), reply.Fault, clip.To(reply.Reply, 120))
		}
	}
}

func printActing(report agent.Evaluation) {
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
