package checks

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"omen/internal/testkit"
)

// layers lists the module's packages from top to bottom. A package may import only
// those below it. An entry that ends in /... is a package and all beneath its folder,
// which may import each other. Test files may import anything.
var layers = []string{
	"cmd/omen",
	"internal/terminal",
	"internal/setup/...",
	"internal/localmodel",
	"bot",
	"agent",

	"agent/internal/command",
	"agent/internal/studio/...",
	"agent/internal/eval",
	"agent/internal/manage",
	"agent/internal/sheet",
	"agent/internal/schedule",
	"agent/internal/desk",
	"agent/internal/turn",
	"agent/internal/rewrite",
	"agent/internal/remind",
	"agent/internal/pictures",
	"agent/internal/heed",
	"agent/internal/recall",
	"agent/internal/aloud",
	"agent/internal/advice",
	"agent/internal/living",
	"agent/internal/draft",
	"agent/internal/erase",
	"agent/internal/route",
	"agent/internal/prompt",
	"agent/internal/mend",
	"agent/internal/inbox",
	"agent/internal/limit",
	"agent/internal/lore",
	"agent/internal/chat",
	"agent/internal/models",
	"agent/internal/storage",
	"agent/internal/scratch",
	"agent/internal/diag",
	"agent/internal/report",

	"agent/skill",
	"agent/memory",
	"agent/persona",
	"agent/life",
	"agent/internal/fewshot",
	"agent/llm/...",

	"agent/internal/media/...",
	"agent/internal/lorebook",
	"agent/internal/intake",
	"agent/internal/yamltext",
	"agent/internal/transcript",
	"agent/internal/mark",
	"agent/internal/sequel",
	"agent/internal/dice",
	"agent/internal/ooc",
	"agent/internal/when",
	"agent/internal/statement",
	"agent/internal/classify",
	"agent/internal/dates",
	"agent/internal/lenient",
	"agent/internal/toolcall",

	"store/bolt",
	"store/postgres",
	"store/internal/...",
	"store",

	"internal/checks/...",
	"internal/fakediscord",
	"internal/fakellama",
	"internal/fakemodel",
	"internal/fakeweb",
	"internal/fakespeech",
	"internal/pgtest",
	"internal/testkit",

	".", // The module's root only embeds personas.yaml.
	"internal/disk",
	"internal/progress",
	"internal/chatlog",
	"internal/textfile",
	"internal/emoji",
	"internal/markdown",
	"internal/fault",
	"internal/finding",
	"internal/lexicon",
	"internal/spelling",
	"internal/i18n",
	"internal/clip",
	"internal/lazyregexp",
	"internal/missed",
	"internal/wait",
}

const discordLibrary = "github.com/bwmarrin/discordgo"

func TestImportsPointDown(t *testing.T) {
	for _, fault := range importFaults(moduleSource(t)) {
		t.Error(fault)
	}
}

// importFaults reports each wrong import, and once each package that has no layer.
func importFaults(files []sourceFile) []string {
	var faults []string
	for _, file := range files {
		if strings.HasSuffix(file.path, "_test.go") {
			continue
		}
		folder := path.Dir(file.path)
		if layerOf(folder) < 0 {
			fault := fmt.Sprintf("%s has no layer: add it to layers in internal/checks/layers_test.go, below the packages that import it and above those that it imports", folder)
			if !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
			continue
		}
		for _, spec := range file.syntax.Imports {
			imported := strings.Trim(spec.Path.Value, "\"`")
			if reason := whyForbidden(folder, imported); reason != "" {
				faults = append(faults, fmt.Sprintf("%s may not import %s: %s", file.path, imported, reason))
			}
		}
	}
	return faults
}

// whyForbidden returns nothing if the package in a folder may have the import.
func whyForbidden(folder, imported string) string {
	if isWithin(imported, discordLibrary) && folder != "bot" {
		return "only bot knows of Discord"
	}
	if !isWithin(imported, modulePath) {
		return ""
	}
	target := path.Clean("." + strings.TrimPrefix(imported, modulePath))
	if isForTests(target) && !isForTests(folder) {
		return "that package is for tests only"
	}
	if layer := layerOf(target); layer >= 0 && layer < layerOf(folder) {
		return "that package is higher in layers, in internal/checks/layers_test.go"
	}
	return ""
}

// layerOf returns the index in layers of the package in a folder, or -1.
func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(entry string) bool {
		root, isTree := strings.CutSuffix(entry, "/...")
		return folder == root || isTree && isWithin(folder, root)
	})
}

func isWithin(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

func isForTests(folder string) bool {
	helpers := []string{"internal/testkit", "internal/pgtest", "store/internal/storetest"}
	return strings.HasPrefix(folder, "internal/fake") || slices.Contains(helpers, folder)
}

func TestTheImportCheckFindsEachKindOfFault(t *testing.T) {
	for _, test := range []struct{ file, imported, fault string }{
		{"bot/bot.go", "omen/agent", ""},
		{"cmd/omen/main.go", "omen", ""},
		{"agent/agent.go", "omen/bot", "higher in layers"},
		{"agent/agent_test.go", "omen/bot", ""},
		{"agent/internal/prompt/note.go", "omen/agent/internal/turn", "higher in layers"},
		{"store/internal/tables/txn.go", "omen/store/internal/seal", ""},
		{"store/internal/tables/txn.go", "omen/store/bolt", "higher in layers"},
		{"agent/internal/unheard/new.go", "fmt", "agent/internal/unheard has no layer"},
		{"bot/bot.go", discordLibrary, ""},
		{"cmd/omen/main.go", discordLibrary, "only bot"},
		{"agent/agent.go", "omen/internal/fakemodel", "for tests only"},
		{"store/bolt/bolt.go", "omen/internal/testkit", "for tests only"},
		{"internal/pgtest/pgtest.go", "omen/internal/testkit", ""},
		{"store/internal/storetest/memory.go", "omen/internal/testkit", ""},
	} {
		t.Run(test.file+" imports "+test.imported, func(t *testing.T) {
			file := parseSource(t, test.file, fmt.Sprintf("package p; import %q", test.imported))
			faults := importFaults([]sourceFile{file})
			if test.fault == "" {
				testkit.Equal(t, faults, nil)
			}
			testkit.Contains(t, strings.Join(faults, "\n"), test.fault)
		})
	}
}
