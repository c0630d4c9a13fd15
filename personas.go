// Package omen holds the personas that are built into the program.
package omen

import _ "embed"

// Personas is the text of personas.yaml, used when no such file is at hand.
//
//go:embed personas.yaml
var Personas string
