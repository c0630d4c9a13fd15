package oldstores

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/pgtest"
	"omen/internal/testkit"
	"omen/store"
)

// keyings pair each stored fixture with a key to open it by.
var keyings = []struct {
	name, fixture string
	key           []byte
}{
	{"plain", "plain", nil},
	{"with a key", "sealed", key},
	{"plain, then given a key", "plain", key},
}

func TestReleasedBoltFilesOpenWhole(t *testing.T) {
	for _, keying := range keyings {
		t.Run(keying.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "omen.db")
			testkit.Must(t, os.WriteFile(path, readFixture(t, keying.fixture+".bolt"), 0o600))
			checkStore(t, func() store.Store { return openBolt(t, path, keying.key) })
		})
	}
}

func TestReleasedDatabasesOpenWhole(t *testing.T) {
	for _, keying := range keyings {
		t.Run(keying.name, func(t *testing.T) {
			address := pgtest.New(t)
			pgtest.Exec(t, address, string(readFixture(t, keying.fixture+".sql")))
			checkStore(t, func() store.Store { return openPostgres(t, address, keying.key) })
		})
	}
}

func readFixture(t *testing.T, name string) []byte {
	file, err := os.Open(filepath.Join("testdata", name+".gz"))
	testkit.Must(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	testkit.Must(t, err)
	data, err := io.ReadAll(reader)
	testkit.Must(t, err)
	return data
}

// checkStore opens the store twice, as the first time may migrate it.
func checkStore(t *testing.T, open func() store.Store) {
	first := open()
	checkReads(t, first)
	testkit.Must(t, first.Close())

	second := open()
	checkReads(t, second)
	checkWrites(t, second)
	checkReminders(t, second)
	checkErasures(t, second)
}

// checkReads compares each value that the released code read. A field that has been
// added since may hold anything.
func checkReads(t *testing.T, s store.Store) {
	today := map[string]string{}
	for _, line := range readAll(t, s) {
		path, value, _ := strings.Cut(line, " = ")
		today[path] = value
	}
	for line := range strings.SplitSeq(string(readFixture(t, "listing.txt")), "\n") {
		path, released, _ := strings.Cut(line, " = ")
		if value, found := today[path]; !found {
			t.Errorf("%s is missing; the released code read %s", path, released)
		} else if value != released {
			t.Errorf("%s is %s; the released code read %s", path, value, released)
		}
	}
	if t.Failed() {
		t.FailNow()
	}
}

// checkWrites carries on with the work that the released program left unfinished.
func checkWrites(t *testing.T, s store.Store) {
	ctx := t.Context()
	f := filler{t, s}

	parked, err := s.Parked(ctx, hall.Channel)
	testkit.Must(t, err)
	replayed := store.Message{ID: "h6", Time: at(102), Author: "aki", Text: "Since when?"}
	f.hear(hall, "en", append(parked, replayed)...)
	f.reply(hall, store.Message{Time: at(105), Persona: "nagi", Text: "お待たせ。"})
	testkit.Equal(t, textsFrom(t, s, hall, 6), []string{"Since when?", "待ってるよ", "Hello?", "お待たせ。"})
	unanswered, err := s.Unanswered(ctx)
	testkit.Must(t, err)
	testkit.Equal(t, unanswered, nil)

	f.hear(stage, "en", store.Message{ID: "deleted", Time: at(43), Author: "natsu", Text: "Wrong channel."})
	testkit.Equal(t, textsFrom(t, s, stage, 3), []string{"*bows*"})

	f.summarise(garden, store.Summary{First: 3, Last: 3, Time: at(20), Text: "薔薇が咲いた。"})
	jobs, err := s.DueJobs(ctx, at(300))
	testkit.Must(t, err)
	testkit.Equal(t, len(jobs), 1)
	testkit.Equal(t, jobs[0].Place, stage)

	testkit.Must(t, s.Spend(ctx, "home", store.Usage{Day: day, Tokens: 100}))
	here, everywhere, err := s.Spent(ctx, "home", day)
	testkit.Must(t, err)
	testkit.Equal(t, []int64{here.Tokens, everywhere.Tokens}, []int64{1300, 1334})
}

func textsFrom(t *testing.T, s store.Store, place store.Place, first int64) []string {
	messages, err := s.Messages(t.Context(), place.Channel, first, store.End)
	testkit.Must(t, err)
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Text)
	}
	return texts
}

// checkErasures shows that the released indexes still lead to all that must go.
func checkErasures(t *testing.T, s store.Store) {
	ctx := t.Context()
	erase := func(channel string, erasure store.Erasure) {
		_, err := s.Erase(ctx, channel, erasure)
		testkit.Must(t, err)
	}
	contents := func() string { return strings.Join(readAll(t, s), "\n") }

	testkit.Contains(t, contents(), "欠航")
	erase(hall.Channel, store.Erasure{IDs: []string{"overheard"}})
	testkit.Lacks(t, contents(), "欠航")

	// Garden repeats the name of Haru's cat, though Haru never wrote there.
	testkit.Contains(t, contents(), "モナカ", "内緒")
	channels, err := s.ChannelsOf(ctx, "haru")
	testkit.Must(t, err)
	for _, channel := range channels {
		erase(channel, store.Erasure{Person: "haru"})
	}
	testkit.Lacks(t, contents(), "モナカ", "内緒", `"haru"`)
	testkit.Contains(t, contents(), "The roses are out.", "Keeps no wasps.")

	for _, place := range places {
		erase(place.Channel, store.Erasure{Session: true})
	}
	for _, server := range []string{"home", "left", direct.ServerKey()} {
		testkit.Must(t, s.DropServer(ctx, server))
	}
	for _, line := range readAll(t, s) {
		isList := strings.Contains(line, " length = ")
		// Spent always gives two totals.
		if isList && !strings.HasSuffix(line, " = 0") && !strings.HasPrefix(line, "Spent") {
			t.Errorf("after everything was erased, %s", line)
		}
	}
}
