package settings

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"omen/internal/setup/envfile"
	"omen/internal/testkit"
)

// readEnvExample returns the settings of .env.example, with those that are commented out.
func readEnvExample(t *testing.T) map[string]string {
	example, err := os.ReadFile(filepath.Join(testkit.Root(), ".env.example"))
	testkit.Must(t, err)
	uncommented := regexp.MustCompile(`(?m)^# ([A-Z_]+=)`).ReplaceAll(example, []byte("$1"))
	path := filepath.Join(t.TempDir(), ".env")
	testkit.Must(t, os.WriteFile(path, uncommented, 0o600))
	assignments, err := envfile.Read(path)
	testkit.Must(t, err)
	values := map[string]string{}
	for _, assignment := range assignments {
		values[assignment.Name] = assignment.Value
	}
	return values
}

func TestEnvExampleListsEverySettingWithAValueThatIsTaken(t *testing.T) {
	listed := readEnvExample(t)
	table := new(Settings).table()
	testkit.Equal(t, slices.Sorted(maps.Keys(listed)), slices.Sorted(maps.Keys(table)))
	for name, value := range listed {
		if value == "" {
			continue
		}
		if err := table[name](value); err != nil {
			t.Errorf("%s is %v", name, err)
		}
	}
}
