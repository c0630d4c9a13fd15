package route

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/classify"
	"omen/agent/internal/mark"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// mostListed is how many personas the model is asked to choose among.
const mostListed = 8

// personaMeant returns the character who is asked for by name or by description, or nil.
func (r *router) personaMeant(ctx context.Context, m move) (*persona.Persona, error) {
	if named := cmp.Or(r.wording.personaAskedFor(), m.persona); named != nil {
		return named, nil
	}
	if named := r.Cast.Find(m.detail); named != nil && named != r.Speaker { // The model has mended a typo.
		return named, nil
	}
	candidates := r.Cast.Personas
	if len(candidates) > mostListed {
		wanted := r.text
		if m.detail != "" && r.lang() != i18n.Japanese { // A small model garbles a Japanese description.
			wanted = m.detail
		}
		var isClear bool
		candidates, isClear = r.Search(ctx, wanted)
		if isClear {
			return candidates[0], nil
		}
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(p *persona.Persona) bool { return p == r.Speaker })
	if len(candidates) == 0 {
		return nil, nil
	}
	if described := describedIn(r.text, candidates); described != nil {
		return described, nil
	}
	return r.askWhichPersona(ctx, candidates)
}

// describedIn returns the candidate whose description plainly has most in common with the
// message, or nil. Such a candidate is a better guess than a small model's.
func describedIn(message string, candidates []*persona.Persona) *persona.Persona {
	const leastLikeness = 1.05
	const leastLead = 1.5
	said := classify.Features(classify.Normalise(message))
	var best *persona.Persona
	var highest, second float64
	for _, p := range candidates {
		about := slices.Concat([]string{p.Name.EN, p.Name.JA, p.Description.EN, p.Description.JA, p.Looks.EN, p.Looks.JA}, p.Aliases)
		likeness := moveModel().Likeness(said, classify.Features(classify.Normalise(strings.Join(about, " "))))
		if likeness > highest {
			best = p
			second = highest
			highest = likeness
		} else {
			second = max(second, likeness)
		}
	}
	if highest < leastLikeness || highest < second*leastLead {
		return nil
	}
	return best
}

func (r *router) askWhichPersona(ctx context.Context, candidates []*persona.Persona) (*persona.Persona, error) {
	const nobody = "nobody"
	lang := r.lang()
	question := "Which of these characters does the writer ask for?"
	var ids []string
	for _, p := range candidates {
		question += fmt.Sprintf("\n%s: %s", p.ID, mark.Line(clip.To(p.Description.In(lang)+" "+p.Looks.In(lang), descriptionLength)))
		ids = append(ids, p.ID)
	}
	id, err := r.askForField(ctx, summon, question+"\n"+nobody+": none of these\n", "character", append(ids, nobody)...)
	return r.Cast.ByID(id), err
}
