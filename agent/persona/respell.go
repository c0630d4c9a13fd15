package persona

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"omen/internal/i18n"
	"omen/internal/spelling"
)

var textBadRespelling = i18n.Text{EN: "%s cannot be used: %v", JA: "%s は正規表現として使えません：%v"}

// Respelling corrects a word that a model gets wrong.
type Respelling struct {
	// Wrong is a word, or a regular expression between slashes.
	Wrong string `json:"wrong"`
	Right string `json:"right"`

	pattern *regexp.Regexp
}

// Respelt returns a reply with the persona's respellings made, in their order.
func (p *Persona) Respelt(reply string) string {
	for _, r := range p.Respell {
		if r.pattern != nil {
			reply = r.pattern.ReplaceAllLiteralString(reply, r.Right)
		} else if r.Wrong != "" {
			reply = spelling.ReplaceWord(reply, r.Wrong, r.Right)
		}
	}
	return reply
}

func (p *parser) respellings(n *yaml.Node) (all []Respelling) {
	for key, value := range p.entries(n) {
		r := Respelling{Wrong: key.Value, Right: p.scalar(value)}
		if len(r.Wrong) > 2 && strings.HasPrefix(r.Wrong, "/") && strings.HasSuffix(r.Wrong, "/") {
			var err error
			r.pattern, err = regexp.Compile(r.Wrong[1 : len(r.Wrong)-1])
			if err != nil {
				p.fail(key, textBadRespelling, r.Wrong, err)
			}
		}
		all = append(all, r)
	}
	return all
}
