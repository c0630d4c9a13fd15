package localmodel

import (
	"runtime"
	"strconv"
	"strings"

	"omen/internal/i18n"
)

var textNoBuild = i18n.Text{
	EN: "llama.cpp has no build for %s; build llama-server and name it in OMEN_LLAMA_SERVER",
	JA: "llama.cpp には %s 用のビルドがありません。llama-server をビルドして、OMEN_LLAMA_SERVER に指定してください",
}

// Model is a model that Omen can download.
type Model struct {
	// Name follows "builtin:" in OMEN_MODEL.
	Name    string
	Title   string
	Licence string
	// Memory is about how many bytes of RAM the running model needs.
	Memory int64

	repository string
	revision   string
	file       pin
}

// pin identifies a download by its content, so that no mirror has to be trusted.
type pin struct {
	name   string
	sha256 string
	// size is in bytes, or zero where it is not known.
	size int64
}

const gigabyte = 1_000_000_000

// Models lists the built-in models. The first is the default.
var Models = []Model{
	{
		Name: "gemma-4-e2b", Title: "Gemma 4 E2B", Licence: "Apache-2.0", Memory: 5 * gigabyte,
		repository: "google/gemma-4-E2B-it-qat-q4_0-gguf",
		revision:   "675cff42a74c774d6cb76f76d8eacb49b48c9b93",
		file:       pin{"gemma-4-E2B_q4_0-it.gguf", "fa401b55b07ee70a54c6dae3903c783a6e65064312529ea57175cb5f8dec6634", 3349516256},
	},
	{
		Name: "gemma-4-e4b", Title: "Gemma 4 E4B", Licence: "Apache-2.0", Memory: 8 * gigabyte,
		repository: "google/gemma-4-E4B-it-qat-q4_0-gguf",
		revision:   "4b4a2c1d584be7264f87aac328a1bc739ce81b6c",
		file:       pin{"gemma-4-E4B_q4_0-it.gguf", "676c35070db6dbe52f93e9c864ee0fba4eddea94b9c875d9cb10daff453fbaee", 5154941280},
	},
	{
		Name: "qwen3-4b", Title: "Qwen3 4B Instruct", Licence: "Apache-2.0", Memory: 5 * gigabyte,
		repository: "unsloth/Qwen3-4B-Instruct-2507-GGUF",
		revision:   "a06e946bb6b655725eafa393f4a9745d460374c9",
		file:       pin{"Qwen3-4B-Instruct-2507-Q4_K_M.gguf", "3605803b982cb64aead44f6c1b2ae36e3acdb41d8e46c8a94c6533bc4c67e597", 2497281120},
	},
}

// embedders lists the built-in embedding models. The first is the default.
var embedders = []Model{
	{
		Name: "qwen3-embedding-0.6b", Title: "Qwen3 Embedding 0.6B", Licence: "Apache-2.0", Memory: 3 * gigabyte / 2,
		repository: "Qwen/Qwen3-Embedding-0.6B-GGUF",
		revision:   "370f27d7550e0def9b39c1f16d3fbaa13aa67728",
		file:       pin{"Qwen3-Embedding-0.6B-Q8_0.gguf", "06507c7b42688469c4e7298b0a1e16deff06caf291cf0a5b278c308249c3e439", 639150592},
	},
}

// engineBuild is the release of llama.cpp that Omen downloads.
const engineBuild = "b10621"

// engines has that release's archive for each system.
var engines = map[string]pin{
	"linux/amd64":   {"llama-b10621-bin-ubuntu-x64.tar.gz", "91d7b03ddae498a39f28fdb85d84d2b4a0fd3838d10b4f897e0ef8975bb9b583", 16291771},
	"linux/arm64":   {"llama-b10621-bin-ubuntu-arm64.tar.gz", "95940151be63492f70f659da420b268244cc83a6ee70e310d2600ccdb7ea4deb", 0},
	"darwin/arm64":  {"llama-b10621-bin-macos-arm64.tar.gz", "429c8270608600188035e5e92f7d78dffb7900904fe7dd7e6a84f48068cd13cf", 10954823},
	"darwin/amd64":  {"llama-b10621-bin-macos-x64.tar.gz", "33c44e036e0e223f71a29fc74a0ab3e130ca9eadeb032ecc1c7af25985b8b91b", 0},
	"windows/amd64": {"llama-b10621-bin-win-cpu-x64.zip", "0e8b65e650e369f70f8307d890508886f171ef4fb00facccddd4a1b7ffdaca51", 18068018},
	"windows/arm64": {"llama-b10621-bin-win-cpu-arm64.zip", "c072e8bb057751587243c1e0ed28d82e23c7e0544a426e0d476f1e77792bf3ce", 0},
}

// linkedPins replaces pins in a test's build, as "engine=SHA256:SIZE,model=SHA256:SIZE,embedder=…".
// Only the linker can set it, so no setting can bypass a hash.
var linkedPins string

// orLinked returns the pin, or its replacement in linkedPins.
func (p pin) orLinked(kind string) pin {
	for entry := range strings.SplitSeq(linkedPins, ",") {
		if value, found := strings.CutPrefix(entry, kind+"="); found {
			hash, size, _ := strings.Cut(value, ":")
			p.sha256 = hash
			p.size, _ = strconv.ParseInt(size, 10, 64) // A size that is left out is unknown.
		}
	}
	return p
}

func engineForThisSystem() (pin, error) {
	system := runtime.GOOS + "/" + runtime.GOARCH
	engine, found := engines[system]
	if !found {
		return pin{}, i18n.Errorf(textNoBuild, system)
	}
	return engine.orLinked("engine"), nil
}
