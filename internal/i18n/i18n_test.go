package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var placeholder = regexp.MustCompile(`%%|%[-+#0]?[\d.]*(?:\[(\d)\])?([a-z])`)

// verbsOf lists each verb of a format with the number of the argument that it takes, once.
func verbsOf(format string) (verbs []string) {
	argument := 0
	for _, match := range placeholder.FindAllStringSubmatch(format, -1) {
		if match[0] == "%%" {
			continue
		}
		argument++
		if match[1] != "" {
			argument, _ = strconv.Atoi(match[1])
		}
		verbs = append(verbs, strconv.Itoa(argument)+match[2])
	}
	slices.Sort(verbs)
	return slices.Compact(verbs)
}

func TestVerbsAreComparedByTheirArguments(t *testing.T) {
	for japanese, isSame := range map[string]bool{
		"%s に %d 件": true, "%[2]d 件が %[1]s に": true, "%d 件が %s に": false, "%[2]d 件が %s に": false, "%s に": false,
	} {
		if slices.Equal(verbsOf("%s has %d"), verbsOf(japanese)) != isSame {
			t.Errorf("%q has the verbs %v", japanese, verbsOf(japanese))
		}
	}
}

// Phrases stand beside the code that says them, so this reads the source.
func TestEveryPhraseHasBothLanguagesAndTheSamePlaceholders(t *testing.T) {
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
			hasNamedEnglish := false // The English is a constant of another package, and cannot be read here.
			for _, element := range composite.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					key, named := pair.Key.(*ast.Ident)
					if value, literal := pair.Value.(*ast.BasicLit); named && literal {
						literals[key.Name] = value.Value
					}
					if _, isName := pair.Value.(*ast.SelectorExpr); named && isName && key.Name == "EN" {
						hasNamedEnglish = true
					}
				}
			}
			en, ja := literals["EN"], literals["JA"]
			if en == "" && ja == "" || hasNamedEnglish && ja != "" {
				continue
			}
			phrases++
			if len(en) <= 2 || len(ja) <= 2 || !slices.Equal(verbsOf(en), verbsOf(ja)) {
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
