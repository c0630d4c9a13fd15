// Package localmodel downloads llama-server and a model, and runs them as a
// child of Omen.
package localmodel

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

var (
	textNoFolder = i18n.Text{
		EN: "there is no folder for the model (%w); name one in OMEN_MODEL_DIR",
		JA: "モデルを置くフォルダーがありません（%w）。OMEN_MODEL_DIR で指定してください",
	}
	textUnknownModel  = i18n.Text{EN: "there is no built-in model named %q; %s", JA: "%q という内蔵モデルはありません。%s"}
	textFolderNotMade = i18n.Text{
		EN: "%w; name another folder in OMEN_MODEL_DIR",
		JA: "フォルダーを作れません（%w）。OMEN_MODEL_DIR で別のフォルダーを指定してください",
	}
	textUnreadableModel = i18n.Text{
		EN: "%s names a file that cannot be read: %w",
		JA: "%s に指定されたファイルを読み込めません：%w",
	}
	textNotGGUF = i18n.Text{
		EN: "%s is not a GGUF model; it may be a web page or an unfinished download",
		JA: "%s は GGUF のモデルではありません。Web ページや、ダウンロード途中のファイルかもしれません",
	}
)

// Builtin is the value of OMEN_MODEL that chooses the default model.
const Builtin = "builtin"

const (
	huggingFace   = "https://huggingface.co"
	llamaReleases = "https://github.com/ggml-org/llama.cpp/releases/download"
)

// Settings are the owner's choices. Only Model is required.
type Settings struct {
	// Model is "builtin", "builtin:NAME" or the path of a .gguf file.
	Model string
	// IsEmbedder is set for a model that gives embeddings, and does not chat.
	IsEmbedder bool
	// Program is a llama-server to use in place of the pinned one.
	Program string
	// Dir is where downloads are kept.
	Dir string
	// ModelMirror and EngineMirror stand in for Hugging Face and llama.cpp's releases.
	ModelMirror  string
	EngineMirror string
}

// IsBuiltin reports whether a value of OMEN_MODEL names a model that Omen downloads.
func IsBuiltin(model string) bool {
	kind, _, _ := strings.Cut(model, ":")
	return strings.EqualFold(kind, Builtin)
}

// IsFile reports whether a value of OMEN_MODEL could be the path of a model.
func IsFile(model string) bool { return strings.EqualFold(filepath.Ext(model), ".gguf") }

// Installation is a llama-server and a model, which may not be on the disk yet.
type Installation struct {
	// Model has only a Name and a Title if it is the owner's own file.
	Model Model
	// Dir is where downloads are kept. It is empty if both files are the owner's own.
	Dir string

	isEmbedder  bool
	modelPath   string
	programPath string
	// engine and weights are nil where the owner brings the file.
	engine  *download
	weights *download
}

// Locate works out where the files belong. It contacts nobody and writes nothing.
func Locate(settings Settings) (*Installation, error) {
	in := &Installation{programPath: settings.Program, isEmbedder: settings.IsEmbedder}
	if IsBuiltin(settings.Model) || settings.Program == "" {
		dir, err := downloadFolder(settings.Dir)
		if err != nil {
			return nil, err
		}
		in.Dir = dir
	}
	if settings.Program == "" {
		if err := in.locateEngine(cmp.Or(settings.EngineMirror, llamaReleases)); err != nil {
			return nil, err
		}
	}
	if !IsBuiltin(settings.Model) {
		name := strings.TrimSuffix(filepath.Base(settings.Model), filepath.Ext(settings.Model))
		in.Model = Model{Name: name, Title: name}
		in.modelPath = settings.Model
		return in, nil
	}
	if err := in.locateWeights(settings.Model, cmp.Or(settings.ModelMirror, huggingFace)); err != nil {
		return nil, err
	}
	return in, nil
}

func (in *Installation) locateEngine(site string) error {
	archive, err := engineForThisSystem()
	if err != nil {
		return err
	}
	address := site + "/" + engineBuild + "/" + archive.name
	in.engine = &download{pin: archive, address: address, path: filepath.Join(in.Dir, archive.name)}
	in.programPath = filepath.Join(in.Dir, engineFolder, programName())
	return nil
}

func (in *Installation) locateWeights(setting, site string) error {
	choices, kind := Models, "model"
	if in.isEmbedder {
		choices, kind = embedders, "embedder"
	}
	model, err := modelNamed(setting, choices)
	if err != nil {
		return err
	}
	address := strings.Join([]string{site, model.repository, "resolve", model.revision, model.file.name}, "/")
	in.Model = model
	in.modelPath = filepath.Join(in.Dir, model.file.name)
	in.weights = &download{pin: model.file.orLinked(kind), address: address, path: in.modelPath}
	return nil
}

func downloadFolder(chosen string) (string, error) {
	if chosen != "" {
		return filepath.Abs(chosen)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", i18n.Errorf(textNoFolder, err)
	}
	return filepath.Join(cache, "omen"), nil
}

func modelNamed(setting string, choices []Model) (Model, error) {
	_, name, _ := strings.Cut(setting, ":")
	if name == "" {
		return choices[0], nil
	}
	var names []string
	for _, model := range choices {
		if spelling.Fold(model.Name) == spelling.Fold(name) {
			return model, nil
		}
		names = append(names, model.Name)
	}
	return Model{}, i18n.Errorf(textUnknownModel, name, spelling.Suggest(name, names))
}

func (in *Installation) lacksEngine() bool  { return in.engine != nil && !exists(in.programPath) }
func (in *Installation) lacksWeights() bool { return in.weights != nil && !exists(in.modelPath) }

// IsComplete reports whether nothing is left to download.
func (in *Installation) IsComplete() bool { return !in.lacksEngine() && !in.lacksWeights() }

// Remaining returns about how many bytes are left to download.
func (in *Installation) Remaining() int64 {
	var bytes int64
	if in.lacksEngine() {
		bytes += in.engine.remaining()
	}
	if in.lacksWeights() {
		bytes += in.weights.remaining()
	}
	return bytes
}

// Progress is told how many bytes of a file have arrived.
type Progress func(file string, done, total int64)

// Install downloads whatever is missing, and checks that the program runs. The
// program comes first, so that a system that cannot run the program does not
// download the model.
func (in *Installation) Install(ctx context.Context, progress Progress) error {
	if err := in.Check(ctx); err != nil {
		return err
	}
	if in.IsComplete() {
		return nil
	}
	if err := os.MkdirAll(in.Dir, 0o755); err != nil {
		return i18n.Errorf(textFolderNotMade, err)
	}
	if in.lacksEngine() {
		if err := installEngine(ctx, in.engine, progress); err != nil {
			return err
		}
	}
	if in.lacksWeights() {
		return in.weights.fetch(ctx, progress)
	}
	return nil
}

// Check tests the files that are there, and that the disk has room for the rest.
func (in *Installation) Check(ctx context.Context) error {
	if in.weights == nil {
		if err := checkGGUF(in.modelPath, in.setting()); err != nil {
			return err
		}
	}
	if !in.lacksEngine() {
		if err := tryProgram(ctx, in.programPath); err != nil {
			return err
		}
	}
	if in.IsComplete() {
		return nil
	}
	return checkSpace(in.Dir, in.Remaining())
}

// setting returns the name of the setting that chose the model.
func (in *Installation) setting() string {
	if in.isEmbedder {
		return "OMEN_EMBEDDING_MODEL"
	}
	return "OMEN_MODEL"
}

func checkGGUF(path, setting string) error {
	file, err := os.Open(path)
	if err != nil {
		return i18n.Errorf(textUnreadableModel, setting, err)
	}
	defer file.Close()
	const magic = "GGUF"
	start, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	if err != nil || string(start) != magic {
		return errors.Join(i18n.Errorf(textNotGGUF, path), err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
