// Package checks holds tests of the module as a whole: that the released Go API
// still compiles, that imports point one way, and that a line holds one statement.
package checks
