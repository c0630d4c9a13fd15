// Package mend puts right the slips that a small model is known to make in a reply. Left in the
// conversation, a slip would be copied in every later reply. The corrections work on a draft as
// well as on a finished reply. Package prompt decides which of them apply.
package mend

import "omen/internal/lazyregexp"

// replySentence matches a sentence with its closing marks, and the space after it. A full stop
// that no space follows is part of a number or an address.
var replySentence = lazyregexp.New(`(?s).+?(?:[.!?]+["”’*)]*(?:\s+|$)|[。！？]+[」』）*]*\s*|\n+|$)`)

func sentencesOf(text string) []string { return replySentence.FindAllString(text, -1) }
