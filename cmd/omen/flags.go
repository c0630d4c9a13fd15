package main

import (
	"errors"
	"flag"
	"io"

	"omen/internal/i18n"
)

var (
	textBadFlag       = i18n.Text{EN: "%v\n\n%s", JA: "オプションが正しくありません：%v\n\n%s"}
	textExtraArgument = i18n.Text{EN: "unexpected argument %q\n\n%s", JA: "余分な引数 %q があります\n\n%s"}
)

// newFlags returns a flag set that prints nothing, as the usage text describes every flag.
func newFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("omen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// parseFlags returns the arguments that are not flags, which may stand anywhere
// among the flags. More than maxOperands of them is an error.
func parseFlags(flags *flag.FlagSet, args []string, maxOperands int) (operands []string, err error) {
	for {
		err := flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			return nil, err
		}
		if err != nil {
			return nil, usagef(textBadFlag, err, usage)
		}
		if flags.NArg() == 0 {
			return operands, nil
		}
		if len(operands) == maxOperands {
			return nil, usagef(textExtraArgument, flags.Arg(0), usage)
		}
		operands = append(operands, flags.Arg(0))
		args = flags.Args()[1:]
	}
}
