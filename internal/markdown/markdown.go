// Package markdown keeps people's text from being read as formatting.
package markdown

import "strings"

var escaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`, "[", `\[`, "<", `\<`)

// Escape returns a text that shows as it is written, in the middle of a line.
func Escape(text string) string { return escaper.Replace(text) }

var remover = strings.NewReplacer("**", "", "`", "", `\\`, `\`, `\*`, "*", `\_`, "_", `\~`, "~", "\\`", "`", `\|`, "|", `\[`, "[", `\<`, "<")

// Plain removes the marks of bold text and of code, and undoes Escape.
func Plain(text string) string { return remover.Replace(text) }
