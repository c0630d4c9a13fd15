//go:build unix

package localmodel

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"omen/internal/testkit"
)

type entry struct{ name, content, link string }

func tarball(t *testing.T, entries ...entry) []byte {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Mode: 0o755, Size: int64(len(e.content)), Linkname: e.link}
		if e.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		testkit.Must(t, archive.WriteHeader(header))
		_, err := archive.Write([]byte(e.content))
		testkit.Must(t, err)
	}
	testkit.Must(t, errors.Join(archive.Close(), compressed.Close()))
	return data.Bytes()
}

var (
	workingProgram = entry{name: engineFolder + "/llama-server", content: "#!/bin/sh\necho version 1\n"}
	weights        = []byte("GGUF" + strings.Repeat("weights ", 20_000))
)

// mirror serves an archive and a model, and pins both.
type mirror struct {
	*Installation
	mu     sync.Mutex
	ranges []string
	// serveModel, if set, answers the next request for the model.
	serveModel http.HandlerFunc
}

func newMirror(t *testing.T, entries ...entry) *mirror {
	m := &mirror{}
	archive := tarball(t, entries...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/"+engineBuild+"/llama-") {
			w.Write(archive)
			return
		}
		m.mu.Lock()
		special := m.serveModel
		m.serveModel = nil
		m.ranges = append(m.ranges, r.Header.Get("Range"))
		m.mu.Unlock()
		if special != nil {
			special(w, r)
			return
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
	}))
	t.Cleanup(server.Close)
	linkedPins = fmt.Sprintf("engine=%x:%d,model=%x:%d", sha256.Sum256(archive), len(archive), sha256.Sum256(weights), len(weights))
	t.Cleanup(func() { linkedPins = "" })
	var err error
	m.Installation, err = Locate(Settings{Model: Builtin, Dir: filepath.Join(t.TempDir(), "モデル"), ModelMirror: server.URL, EngineMirror: server.URL})
	testkit.Must(t, err)
	return m
}

func (m *mirror) install(t *testing.T) error {
	return m.Install(t.Context(), func(string, int64, int64) {})
}

func (m *mirror) files() (names []string) {
	entries, _ := os.ReadDir(m.Dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func TestInstallFetchesBothFilesOnce(t *testing.T) {
	m := newMirror(t, workingProgram, entry{name: engineFolder + "/libggml.so.0", content: "library"}, entry{name: engineFolder + "/libggml.so", link: "libggml.so.0"})
	var done, total int64
	testkit.Must(t, m.Install(t.Context(), func(_ string, d, all int64) { done, total = d, all }))
	testkit.Equal(t, []int64{done, total}, []int64{int64(len(weights)), int64(len(weights))})
	testkit.Equal(t, m.files(), []string{Models[0].file.name, engineFolder})
	library, err := os.ReadFile(filepath.Join(m.Dir, engineFolder, "libggml.so"))
	testkit.Must(t, err)
	testkit.Equal(t, string(library), "library")

	testkit.Must(t, m.install(t))
	testkit.Equal(t, len(m.ranges), 1)
}

func TestABrokenDownloadIsResumed(t *testing.T) {
	m := newMirror(t, workingProgram)
	m.serveModel = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
		w.Write(weights[:50_000])
	}
	testkit.Must(t, m.install(t))
	testkit.Equal(t, m.ranges, []string{"bytes=0-", "bytes=50000-"})
}

func TestAnEarlierRunsDownloadIsResumed(t *testing.T) {
	for name, received := range map[string]int{"partly": 1000, "wholly": len(weights)} {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t, workingProgram)
			testkit.Must(t, os.MkdirAll(m.Dir, 0o755))
			testkit.Must(t, os.WriteFile(m.weights.partPath(), weights[:received], 0o644))
			testkit.Must(t, m.install(t))
			testkit.Equal(t, m.ranges, []string{fmt.Sprintf("bytes=%d-", received)})
		})
	}
}

func TestAMirrorThatCannotResumeStartsOver(t *testing.T) {
	m := newMirror(t, workingProgram)
	testkit.Must(t, os.MkdirAll(m.Dir, 0o755))
	testkit.Must(t, os.WriteFile(m.weights.partPath(), weights[:1000], 0o644))
	m.serveModel = func(w http.ResponseWriter, _ *http.Request) { w.Write(weights) }
	testkit.Must(t, m.install(t))
}

func TestAFailedInstallNamesTheCauseAndLeavesNothingHalfDone(t *testing.T) {
	lacksLibrary := entry{name: workingProgram.name, content: "#!/bin/sh\necho 'error while loading shared libraries: libgomp.so.1' >&2\nexit 127\n"}
	for name, c := range map[string]struct {
		entries []entry
		spoil   func(*testing.T, *mirror)
		want    string
		left    []string
	}{
		"an escaping path":  {entries: []entry{workingProgram, {name: "../outside", content: "x"}}, want: "leads out of"},
		"an absolute path":  {entries: []entry{workingProgram, {name: "/outside", content: "x"}}, want: "leads out of"},
		"an escaping link":  {entries: []entry{{name: "up", link: ".."}, {name: "up/outside", content: "x"}}, want: "leads out of"},
		"a missing library": {entries: []entry{lacksLibrary}, want: "install libgomp1"},
		"a missing loader":  {entries: []entry{{name: workingProgram.name, content: "#!/no/such/loader\n"}}, want: "glibc"},
		"another archive":   {spoil: func(_ *testing.T, m *mirror) { m.engine.sha256 = "0" }, want: "is not the pinned file"},
		"too little space":  {spoil: func(_ *testing.T, m *mirror) { m.weights.size = 1 << 60 }, want: "is free"},
		"another model": {want: "is not the pinned file", left: []string{engineFolder}, spoil: func(_ *testing.T, m *mirror) {
			m.serveModel = func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("<html>Sign in</html>")) }
		}},
		"no such model": {want: "404 Not Found", left: []string{engineFolder}, spoil: func(_ *testing.T, m *mirror) { m.serveModel = http.NotFound }},
		"a disk that fills": {want: "no space left", left: []string{engineFolder}, spoil: func(t *testing.T, m *mirror) {
			if !exists("/dev/full") {
				t.Skip("needs /dev/full")
			}
			testkit.Must(t, errors.Join(os.MkdirAll(m.Dir, 0o755), os.Symlink("/dev/full", m.weights.partPath())))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.entries == nil {
				c.entries = []entry{workingProgram}
			}
			m := newMirror(t, c.entries...)
			if c.spoil != nil {
				c.spoil(t, m)
			}
			testkit.Contains(t, fmt.Sprint(m.install(t)), c.want)
			testkit.Equal(t, m.files(), c.left)
			testkit.Equal(t, m.IsComplete(), false)
		})
	}
}

func TestAZipFileIsUnpackedWithinItsFolder(t *testing.T) {
	for name, want := range map[string]string{"llama-server.exe": "<nil>", "../outside.dll": "leads out of"} {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		_, err := archive.Create(name)
		testkit.Must(t, errors.Join(err, archive.Close()))
		dir := t.TempDir()
		testkit.Must(t, os.WriteFile(filepath.Join(dir, "a.zip"), data.Bytes(), 0o644))
		testkit.Contains(t, fmt.Sprint(unpack(filepath.Join(dir, "a.zip"), filepath.Join(dir, "out"))), want)
		testkit.Equal(t, exists(filepath.Join(dir, "out", name)), want == "<nil>")
	}
}

func TestModelsAreNamedLeniently(t *testing.T) {
	in, err := Locate(Settings{Model: "Builtin:Qwen3_4B", Dir: t.TempDir()})
	testkit.Must(t, err)
	testkit.Equal(t, in.Model.Name, "qwen3-4b")
	_, err = Locate(Settings{Model: "builtin:gema-4-e4b", Dir: t.TempDir()})
	testkit.Contains(t, fmt.Sprint(err), "did you mean gemma-4-e4b?")
}
