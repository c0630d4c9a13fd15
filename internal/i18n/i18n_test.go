package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Phrases stand beside the code that says them, so this reads the source.
func TestEveryPhraseHasBothLanguagesAndTheSamePlaceholders(t *testing.T) {
	placeholder := regexp.MustCompile(`%(?:\[\d\])?([a-z])`)
	verbs := func(literal string) (verbs []string) {
		for _, match := range placeholder.FindAllStringSubmatch(literal, -1) {
			verbs = append(verbs, match[1])
		}
		slices.Sort(verbs)
		return verbs
	}
	files := token.NewFileSet()
	phrases := 0
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			composite, ok := node.(*ast.CompositeLit)
			if !ok {
				continue
			}
			literals := map[string]string{}
			for _, element := range composite.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					key, named := pair.Key.(*ast.Ident)
					if value, literal := pair.Value.(*ast.BasicLit); named && literal {
						literals[key.Name] = value.Value
					}
				}
			}
			en, ja := literals["EN"], literals["JA"]
			if en == "" && ja == "" {
				continue
			}
			phrases++
			if len(en) <= 2 || len(ja) <= 2 || !slices.Equal(verbs(en), verbs(ja)) {
				t.Errorf("%s: %s and %s do not match", files.Position(node.Pos()), en, ja)
			}
		}
		return nil
	})
	if err != nil || phrases == 0 {
		t.Fatalf("read %d phrases: %v", phrases, err)
	}
}

func TestIsJapanese(t *testing.T) {
	for text, want := range map[string]bool{
		"こんにちは": true, "占って": true, "グー": true, "Pythonでsortするには？": true,
		"hello": false, `¯\_(ツ)_/¯`: false, "你好": false, "What does ねこ mean in English?": false,
	} {
		if got := IsJapanese(text); got != want {
			t.Errorf("IsJapanese(%q) = %v", text, got)
		}
	}
}
