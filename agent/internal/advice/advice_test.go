package advice

import (
	"testing"

	"omen/internal/testkit"
)

func TestAdviceIsReadFromJSONOrPlainWords(t *testing.T) {
	for reply, want := range map[string]string{
		"```json\n{\"advice\": \"語尾は「メカ」で。\"}\n```":    "語尾は「メカ」で。",
		"Stay tart.\nAnd here is why.":                 "Stay tart.",
		`{"advice": "問題ありません。"}`:                       "",
		`{"advice": "The lines are well in keeping wi`: "",
	} {
		testkit.Equal(t, adviceIn(reply), want)
	}
}
