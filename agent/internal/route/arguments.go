package route

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"omen/agent/internal/mark"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// callFor returns the call that makes a move. It reports false if the message
// lacks something that the skill needs.
func (r *router) callFor(ctx context.Context, m move, performer *persona.Persona) (_ llm.Call, complete bool, _ error) {
	name := skillFor[m.kind]
	direct, isDirect := findSkill(r.SkillsOf(performer), name)
	if _, replaced := r.Cast.Skills[name]; replaced && isDirect && !performer.Own {
		use, err := r.callWithOwnSchema(ctx, direct)
		return use, true, err
	}

	var args arguments
	var err error
	complete = true
	switch m.kind {
	case throw:
		_, rest := cues().moves[throw].read(r.wording.text)
		args.UserHand = lastHand(rest)
		if args.UserHand == "" && m.earlier != nil {
			args.UserHand = m.earlier.UserHand
		}
		complete = args.UserHand != ""
	case gift:
		args.Gift, err = r.giftMeant(ctx, m)
		complete = args.Gift != ""
	case weather:
		args.City, err = r.cityMeant(ctx, m)
		args.When = r.dayMeant(m)
	case clock:
		// Every character knows the time here, so that is no reason to switch.
		args.City, err = r.cityMeant(ctx, m)
		complete = args.City != "" || performer == r.Speaker
	case search:
		args.Query, err = r.queryMeant(ctx, m)
		complete = args.Query != ""
	case read:
		links := skill.LinksIn(r.message.Text)
		complete = len(links) > 0
		if complete {
			args.URL = links[0] // The links are sorted, so this reading has no punctuation after it.
			args.Question = strings.TrimSpace(strings.ReplaceAll(r.text, args.URL, ""))
		}
	case look:
		args.Analysis = r.text
	}
	if !isDirect {
		args.Topic = r.text
		args.LookUp = name
		name = researchSkill
	}
	return call(name, args), complete, err
}

// The model answers in the language of the question.
var (
	whichPlace = i18n.Text{
		EN: "Copy the name of the city or region from that message. Leave it empty if there is none.",
		JA: "そのメッセージに出てくる地名を、そのまま書き写してください。なければ空にします。",
	}
	whichKeywords = i18n.Text{
		EN: "What should be searched for? Give a few keywords from that message.",
		JA: "何を検索すればよいですか？そのメッセージから、検索語をいくつか抜き出してください。",
	}
)

func (r *router) lang() string {
	if i18n.IsJapanese(r.text) {
		return i18n.Japanese
	}
	return i18n.English
}

// isRomanised reports whether the model answered a Japanese message in Latin letters.
func (r *router) isRomanised(answer string) bool {
	return r.lang() == i18n.Japanese && !strings.ContainsFunc(answer, func(c rune) bool { return c > unicode.MaxLatin1 })
}

// cityMeant returns "" for the characters' home.
func (r *router) cityMeant(ctx context.Context, m move) (string, error) {
	if city := r.cityIn(m.detail); city != "" {
		return city, nil
	}
	earlier := ""
	if m.earlier != nil {
		earlier = m.earlier.City
	}
	if earlier != "" && strings.HasPrefix(m.detail, earlier) && skill.DayIn(r.text) != "" { // Only the day has changed.
		return earlier, nil
	}
	answer, err := r.askForField(ctx, m.kind, whichPlace.In(r.lang()), "place")
	return cmp.Or(r.cityIn(answer), r.romanisedCity(m.detail), earlier), err
}

// romanisedCity returns the label's city if the model may have put a Japanese name
// into Latin letters, and cannot have taken it from an example.
func (r *router) romanisedCity(detail string) string {
	if !r.isRomanised(detail) || strings.Contains(examplesFile, detail) || !katakanaName.MatchString(r.text) {
		return ""
	}
	return detail
}

var katakanaName = regexp.MustCompile(`[ァ-ヶ][ァ-ヶー]+(?:って|[はがの]|いま|今)`)

// cityIn returns the place in a model's answer, without any day that follows it.
// A name that is not in the message was copied from an example, or made up.
func (r *router) cityIn(answer string) string {
	words := slices.DeleteFunc(strings.Fields(answer), func(word string) bool { return cues().notPlace.MatchString(normalise(word)) })
	city := strings.Trim(strings.Join(words, " "), " ,")
	name, _, _ := strings.Cut(city, ",")
	said := r.text
	if r.isShort() { // It may be a yes to the character's offer.
		said += r.lastQuestion()
	}
	if folded := spelling.Fold(name); folded == "" || !strings.Contains(spelling.Fold(said), folded) {
		return ""
	}
	return city
}

// dayMeant returns "" for today.
func (r *router) dayMeant(m move) string {
	day := skill.DayIn(r.text)
	if day == "" && m.earlier != nil {
		return m.earlier.When
	}
	return day
}

func (r *router) queryMeant(ctx context.Context, m move) (string, error) {
	// A small model garbles Japanese names when it puts a query into English.
	if m.detail != "" && !r.isRomanised(m.detail) {
		return m.detail, nil
	}
	return r.askForField(ctx, search, whichKeywords.In(r.lang()), "keywords")
}

// personaMeant returns the character who is asked for by name or by description, or nil.
func (r *router) personaMeant(ctx context.Context, m move) (*persona.Persona, error) {
	cue := cues().moves[summon]
	_, rest := cue.read(r.wording.text)
	if named := cmp.Or(r.wording.namedIn(cue.asks.FindString(rest)), r.wording.namedIn(rest)); named != nil {
		return named, nil
	}
	if named := r.Cast.Find(m.detail); named != nil && named != r.Speaker {
		return named, nil
	}
	// A small model chooses badly from a Japanese description, so there the words decide.
	isJapanese := i18n.IsJapanese(r.text)
	wanted := r.text
	if m.detail != "" && !isJapanese {
		wanted = m.detail
	}
	candidates, clear := r.Search(ctx, wanted)
	candidates = slices.DeleteFunc(candidates, func(p *persona.Persona) bool { return p == r.Speaker && isJapanese })
	if len(candidates) > 0 && (clear || isJapanese && len(r.Cast.Personas) <= mostListed) {
		return candidates[0], nil
	}
	// A description seldom shares words with a persona, so a small cast is listed whole.
	if len(r.Cast.Personas) <= mostListed {
		candidates = r.Cast.Personas
	}
	const nobody = "nobody"
	lang := r.lang()
	question := "Which of these characters does the writer ask for?"
	var ids []string
	for _, p := range candidates {
		if p != r.Speaker {
			question += fmt.Sprintf("\n%s: %s", p.ID, mark.Line(clip.To(p.Description.In(lang)+" "+p.Looks.In(lang), descriptionLength)))
			ids = append(ids, p.ID)
		}
	}
	if ids == nil {
		return nil, nil
	}
	id, err := r.askForField(ctx, summon, question+"\n"+nobody+": none of these\n", "character", append(ids, nobody)...)
	return r.Cast.ByID(id), err
}

// mostListed is how many personas the model is asked to choose among.
const mostListed = 8

// giftMeant returns "" for something that the speaker has no use for.
func (r *router) giftMeant(ctx context.Context, m move) (string, error) {
	gifts := r.Speaker.Gifts()
	_, given := cues().moves[gift].read(r.wording.text)
	matching := slices.DeleteFunc(slices.Clone(gifts), func(g life.Gift) bool { return !isGiftIn(given, g) })
	if len(matching) == 0 { // The model may know what sort of thing it is.
		matching = slices.DeleteFunc(slices.Clone(gifts), func(g life.Gift) bool { return !isGiftIn(normalise(m.detail), g) })
	}
	switch {
	case len(matching) == 1:
		return matching[0].ID, nil
	case len(matching) == 0 && m.earlier != nil:
		return m.earlier.Gift, nil
	case len(matching) > 1:
		gifts = matching
	}

	const other = "something_else"
	question := "What does the writer give?"
	var ids []string
	for _, g := range gifts {
		question += fmt.Sprintf("\n%s: %s", g.ID, mark.Line(cmp.Or(g.Description.EN, g.Name.EN)))
		ids = append(ids, g.ID)
	}
	id, err := r.askForField(ctx, gift, question+"\n"+other+": anything else, or nothing\n", "gift", append(ids, other)...)
	if !slices.Contains(ids, id) {
		return "", err
	}
	return id, nil
}

// isGiftIn reports whether a text names the gift, or something of the same kind.
func isGiftIn(text string, g life.Gift) bool {
	for _, name := range []string{g.ID, g.Name.EN, g.Name.JA} {
		if spelling.IndexWords(spelling.Words(text), name) >= 0 {
			return true
		}
	}
	described := normalise(strings.Join([]string{g.Name.EN, g.Name.JA, g.Description.EN, g.Description.JA}, " "))
	for _, kind := range cues().giftKinds {
		if kind.MatchString(text) && kind.MatchString(described) {
			return true
		}
	}
	return false
}

// planCustom calls one of the owner's skills.
func (r *router) planCustom(ctx context.Context, own skill.Skill) (Plan, error) {
	use, err := r.callWithOwnSchema(ctx, own)
	if err != nil {
		return Plan{}, err
	}
	return planOf(use), nil
}

// callWithOwnSchema has the model fill in a skill's parameters.
func (r *router) callWithOwnSchema(ctx context.Context, own skill.Skill) (llm.Call, error) {
	parameters := own.Parameters.Properties
	if len(parameters) == 0 {
		return rawCall(own.Name, "{}"), nil
	}
	question := fmt.Sprintf("Give the arguments of %s for that message, as a JSON object.", own.Name)
	if before := r.message.Before.Calls; r.isShort() && r.lastMove().detail == own.Name {
		question += " Last time they were " + mark.Line(clip.To(before[len(before)-1].Arguments, descriptionLength))
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		question += "\n" + mark.Line(name)
		if parameter := parameters[name]; parameter != nil {
			question += mark.Line(fmt.Sprintf(": %s %s", parameter.Type, clip.To(parameter.Description, exampleLength)))
			if parameter.Enum != nil {
				question += " " + mark.Line(clip.To(fmt.Sprint(parameter.Enum), exampleLength))
			}
		}
	}
	answer, err := r.askForJSON(ctx, own.Name, question, own.Parameters)
	if err != nil {
		return llm.Call{}, err
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, answer)
	return rawCall(own.Name, compact.String()), err
}
