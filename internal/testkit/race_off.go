//go:build !race

package testkit

// RaceEnabled is set in a build with the race detector.
const RaceEnabled = false
