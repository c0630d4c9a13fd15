// Package oldstores tests that stores written by the released program open whole.
//
// testdata holds such stores, and a listing of all that the released code read from
// them. The script named remake writes both, by running the released_*_test.go files
// inside a copy of the released commit. Those files may use only what that commit has.
package oldstores
