package persona

import "omen/agent/life"

// ParseLife reads the YAML that goes under a persona's life:, on its own. Its error names the
// line and cause of each fault.
func ParseLife(text string) (*life.Rules, error) {
	p := &parser{document: document{filename: "life"}, set: &Set{}}
	var rules *life.Rules
	if root := p.load(text); root != nil {
		rules = p.life(root)
	}
	if err := p.err(); err != nil {
		return nil, err
	}
	return rules, nil
}
