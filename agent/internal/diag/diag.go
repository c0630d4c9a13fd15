// Package diag is how the parts of an agent tell the owner what is going on.
package diag

import (
	"errors"
	"log/slog"
	"runtime/debug"
	"sync"
)

// Log is a logger, with a trace for persona authors. It is safe for concurrent use.
type Log struct {
	*slog.Logger
	trace  func(line string)
	warned sync.Map
}

// New returns a Log. trace may be nil.
func New(logger *slog.Logger, trace func(line string)) *Log {
	return &Log{Logger: logger, trace: trace}
}

// Trace reports a skill call, a thought or advice to whoever asked for a trace.
func (l *Log) Trace(line string) {
	if l.trace != nil {
		l.trace(line)
	}
}

// WarnOnce logs a warning the first time that it applies to a subject.
func (l *Log) WarnOnce(subject, message string, args ...any) {
	if _, warned := l.warned.LoadOrStore(subject+message, true); !warned {
		l.Warn(message, args...)
	}
}

// ErrPanicked is put in an error variable before risky work sets it, so that a deferred
// function can tell that the work has panicked.
var ErrPanicked = errors.New("a panic")

// RecoverPanic confines a panic to one piece of work. It must be deferred directly.
func (l *Log) RecoverPanic(channel string) {
	if r := recover(); r != nil {
		l.Error("a bug in Omen stopped one piece of work; please report it", "channel", channel, "panic", r, "stack", string(debug.Stack()))
	}
}
