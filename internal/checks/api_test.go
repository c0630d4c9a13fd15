package checks

import (
	"bytes"
	"flag"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omen/internal/testkit"
)

const (
	releasedCommit  = "2585afc"
	releasedListing = "testdata/released-api.txt"
)

var relist = flag.Bool("relist", false, "write "+releasedListing+" afresh from commit "+releasedCommit)

// TestTheReleasedAPIStillCompiles checks that every line in the listing of the released
// API is true of today's code. Names may be added, and a type may move behind an alias.
// As in Go's own promise, a struct may gain fields, though that breaks unkeyed literals.
//
// The listing is committed, because a clone may lack the history. After a change to its
// format, or to releasedCommit, make it again with git and tar at hand:
//
//	go test ./internal/checks -run ReleasedAPI -relist
func TestTheReleasedAPIStillCompiles(t *testing.T) {
	if *relist {
		released := listAPI(loadPublicPackages(t, unpackRelease(t)), nil)
		testkit.Must(t, os.WriteFile(releasedListing, []byte(strings.Join(released, "\n")+"\n"), 0o644))
	}
	listing, err := os.ReadFile(releasedListing)
	testkit.Must(t, err)
	released := strings.FieldsFunc(string(listing), func(r rune) bool { return r == '\n' || r == '\r' })

	// The test cache sees the files that this process reads, and not those that `go list` does.
	moduleSource(t)
	for _, broken := range brokenPromises(released, loadPublicPackages(t, testkit.Root())) {
		t.Errorf("the released API has changed\nreleased: %s\ntoday:    %s", broken.Released, broken.Today)
	}
}

// unpackRelease returns a folder that holds the released commit.
func unpackRelease(t *testing.T) string {
	dir := t.TempDir()
	archive := filepath.Join(t.TempDir(), "release.tar")
	output(t, testkit.Root(), "git", "archive", "-o", archive, releasedCommit)
	output(t, dir, "tar", "-xf", archive)
	return dir
}

// loadPublicPackages returns the packages of the module in dir that another module can import.
func loadPublicPackages(t *testing.T, dir string) []*types.Package {
	var public []string
	for path := range strings.FieldsSeq(output(t, dir, "go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...")) {
		if !isInternal(path) {
			public = append(public, path)
		}
	}

	exportFiles := map[string]string{}
	listExports := append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, public...)
	for line := range strings.Lines(output(t, dir, "go", listExports...)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exportFiles[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})

	var packages []*types.Package
	for _, path := range public {
		pkg, err := compiled.Import(path)
		testkit.Must(t, err)
		packages = append(packages, pkg)
	}
	return packages
}

func isInternal(importPath string) bool {
	return slices.Contains(strings.Split(importPath, "/"), "internal")
}

func output(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(stdout)
}

// brokenPromise is a line of the released listing, and what stands in its place.
type brokenPromise struct{ Released, Today string }

func brokenPromises(released []string, packages []*types.Package) []brokenPromise {
	releasedSubjects := map[string]bool{}
	for _, line := range released {
		releasedSubjects[subjectOf(line)] = true
	}
	today := map[string]string{}
	for _, line := range listAPI(packages, releasedSubjects) {
		today[subjectOf(line)] = line
	}
	var broken []brokenPromise
	for _, line := range released {
		current, exists := today[subjectOf(line)]
		if !exists {
			current = "(gone)"
		}
		if current != line {
			broken = append(broken, brokenPromise{Released: line, Today: current})
		}
	}
	return broken
}

func subjectOf(line string) string {
	subject, _, _ := strings.Cut(line, ": ")
	return subject
}
