package checks

import (
	"go/ast"
	"go/types"
	"strings"
	"testing"

	"omen/internal/testkit"
)

// exampleRelease is a package that stands for a released API.
const exampleRelease = `
const Limit = 25
var Default Place
type Where struct{ Channel string }
type Place struct { Where; Lang string }
func (Place) Key() string { return "" }
func (*Place) Move(to string) {}
type Audience interface{ Open(Place) error }
type Kind int
type Right int
type label struct{ EN string }
func Hear(place Place, texts ...string) label { return label{} }
`

func TestTheAPICheckFindsEachKindOfBreak(t *testing.T) {
	for name, test := range map[string]struct {
		from, to string
		// broken has the subjects of the lines that fail.
		broken []string
	}{
		"a removed name":           {"var Default Place", "", []string{"omen/agent.Default"}},
		"a changed value":          {"Limit = 25", "Limit = 26", []string{"omen/agent.Limit"}},
		"a constant given a type":  {"Limit = 25", "Limit int = 25", []string{"omen/agent.Limit"}},
		"a changed signature":      {"texts ...string", "texts []string", []string{"omen/agent.Hear"}},
		"a changed field":          {"Lang string", "Lang int", []string{"omen/agent.Place.Lang"}},
		"a lost promotion":         {"{ Where;", "{ Where Where;", []string{"omen/agent.Place.Channel"}},
		"a field that is promoted": {"Lang string }", "more }; type more struct{ Lang string }", []string{"omen/agent.Place.Lang"}},
		"a lost comparison":        {"Lang string", "Lang string; roles []string", []string{"omen/agent.Place =="}},
		"a pointer receiver":       {"(Place) Key", "(*Place) Key", []string{"omen/agent.Place.Key"}},
		"a removed method":         {"Move(", "move(", []string{"omen/agent.Place pointer.Move"}},
		"a wider interface":        {"Open(Place) error", "Open(Place) error; Close()", []string{"omen/agent.Audience"}},
		"a sealed interface":       {"Open(Place) error", "Open(Place) error; seal()", []string{"omen/agent.Audience"}},
		"two types made one":       {"Right int", "Right = Kind", []string{"omen/agent.Right", "omen/agent.Right =="}},
		"a hidden type's field":    {"EN string", "English string", []string{"hidden.label.EN"}},

		"an added name":       {"type Kind int", "type Kind int; type Alias = Kind; func New() {}", nil},
		"an added field":      {"Lang string", "Lang string; Category string", nil},
		"a value receiver":    {"(*Place) Move", "(Place) Move", nil},
		"a renamed parameter": {"place Place,", "where Place,", nil},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Contains(t, exampleRelease, test.from)
			changed := checkExample(t, "omen/agent", strings.Replace(exampleRelease, test.from, test.to, 1), nil)
			testkit.Equal(t, brokenSubjects(t, changed), test.broken)
		})
	}
}

func TestTheAPICheckFollowsAliases(t *testing.T) {
	const moved = `
		type Where struct{ Channel string }
		type Spot struct { Where; Lang string }
		func (Spot) Key() string { return "" }
		func (*Spot) Move(to string) {}
		type Audience interface{ Open(Spot) error }`
	const public = `
		import "omen/agent/internal/chat"
		const Limit = 25
		var Default chat.Spot
		type Where = chat.Where
		type Place = chat.Spot
		type Audience = chat.Audience
		type Kind int
		type Right int
		type label struct{ EN string }
		func Hear(place chat.Spot, texts ...string) label { return label{} }`
	check := func(moved string) []string {
		chat := checkExample(t, "omen/agent/internal/chat", moved, nil)
		return brokenSubjects(t, checkExample(t, "omen/agent", public, chat))
	}
	testkit.Equal(t, check(moved), nil)
	testkit.Equal(t, check(strings.Replace(moved, "Lang", "Language", 1)), []string{"omen/agent.Place.Lang"})
}

func brokenSubjects(t *testing.T, today *types.Package) []string {
	released := listAPI([]*types.Package{checkExample(t, "omen/agent", exampleRelease, nil)}, nil)
	var subjects []string
	for _, broken := range brokenPromises(released, []*types.Package{today}) {
		subjects = append(subjects, subjectOf(broken.Released))
	}
	return subjects
}

// checkExample type-checks declarations, which may import one other package.
func checkExample(t *testing.T, importPath, declarations string, imported *types.Package) *types.Package {
	t.Helper()
	name := importPath[strings.LastIndex(importPath, "/")+1:]
	file := parseSource(t, name+".go", "package "+name+"\n"+declarations)
	config := types.Config{Importer: oneImport{imported}}
	pkg, err := config.Check(importPath, file.positions, []*ast.File{file.syntax}, nil)
	testkit.Must(t, err)
	return pkg
}

type oneImport struct{ pkg *types.Package }

func (i oneImport) Import(string) (*types.Package, error) { return i.pkg, nil }
