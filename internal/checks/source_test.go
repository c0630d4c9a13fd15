package checks

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"

	"omen/internal/testkit"
)

const modulePath = "omen"

// sourceFile is a parsed Go file.
type sourceFile struct {
	// path is relative to the module's folder, with forward slashes.
	path      string
	syntax    *ast.File
	positions *token.FileSet
}

func parseSource(t *testing.T, path, text string) sourceFile {
	t.Helper()
	positions := token.NewFileSet()
	syntax, err := parser.ParseFile(positions, path, text, parser.SkipObjectResolution)
	testkit.Must(t, err)
	return sourceFile{path: path, syntax: syntax, positions: positions}
}

// moduleSource returns the module's Go files, whatever their build constraints.
func moduleSource(t *testing.T) []sourceFile {
	t.Helper()
	module := os.DirFS(testkit.Root())
	var files []sourceFile
	err := fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isHidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (isHidden || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if entry.IsDir() || isHidden || !strings.HasSuffix(path, ".go") {
			return nil
		}
		text, err := fs.ReadFile(module, path)
		if err != nil {
			return err
		}
		files = append(files, parseSource(t, path, string(text)))
		return nil
	})
	testkit.Must(t, err)
	return files
}
