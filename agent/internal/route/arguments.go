package route

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"omen/agent/internal/classify"
	"omen/agent/internal/mark"
	"omen/agent/internal/toolcall"
	"omen/agent/life"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

// callFor returns the call that makes a move. It reports false if the message
// lacks something that the skill needs.
func (r *router) callFor(ctx context.Context, m move, performer *persona.Persona) (_ llm.Call, complete bool, _ error) {
	name := skillFor[m.kind]
	direct, isDirect := findSkill(r.SkillsOf(performer), name)
	_, isReplaced := r.Cast.Skills[name]
	if isReplaced && isDirect && !performer.Own {
		use, err := r.callWithOwnSchema(ctx, direct)
		return use, true, err
	}

	args, complete, err := r.argumentsFor(ctx, m, performer)
	if r.repeatsLookUp(m, args) {
		complete = false
	}
	if !isDirect {
		args.Topic = r.text
		args.LookUp = name
		name = toolcall.Research
	}
	return call(name, args), complete, err
}

// argumentsFor returns the arguments of a built-in skill, and reports whether they are complete.
func (r *router) argumentsFor(ctx context.Context, m move, performer *persona.Persona) (args arguments, complete bool, err error) {
	complete = true
	switch m.kind {
	case throw:
		args.UserHand = r.wording.hand()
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
	case remind, searchLater:
		args = m.later
	}
	return args, complete, err
}

// repeatsLookUp reports whether a follow-up would only repeat the look-up before, unasked.
// A remark on a look-up can read like a follow-up, but gives nothing new to look up.
func (r *router) repeatsLookUp(m move, args arguments) bool {
	before := m.earlier
	if !m.followsUp || before == nil || !isLookUp(m.kind) {
		return false
	}
	isSame := args.City == before.City && args.When == before.When && args.Query == before.Query
	asksAgain := r.wording.mentions(againGroup) || r.wording.someClauseAsks(m.kind)
	return isSame && !asksAgain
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

var katakanaName = lazyregexp.New(`[ァ-ヶ][ァ-ヶー]+(?:って|[はがの]|いま|今)`)

// cityIn returns the place in a model's answer, without any day that follows it.
// A name that is not in the message was copied from an example, or made up.
func (r *router) cityIn(answer string) string {
	words := slices.DeleteFunc(strings.Fields(answer), isNoPlace)
	city := strings.Trim(strings.Join(words, " "), " ,")
	name, _, _ := strings.Cut(city, ",")
	said := r.text
	if r.offer.kind != talk { // The message may be a yes to it.
		said += r.offer.sentence
	}
	if folded := spelling.Fold(name); folded == "" || !strings.Contains(spelling.Fold(said), folded) {
		return ""
	}
	return city
}

// fillers are what is left of a word that names no place, once its days and its weather are gone.
var fillers = lazyregexp.New(`^(?:here|there|outside|home|now|rn|later|none|ここ|[こそあ]っち|いま|あす|[今外日風のは])*$`)

// isNoPlace reports whether a word that a model gives for a place is plainly none.
func isNoPlace(word string) bool {
	word = classify.Normalise(word)
	rest := replaceMentions(word, func(m mention) string {
		if slices.Contains([]string{"day", "weather", "sky", "rainwear", "time", "hours"}, m.group) {
			return ""
		}
		return word[m.start:m.end]
	})
	return fillers.MatchString(rest)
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

// giftMeant returns "" for something that the speaker has no use for.
func (r *router) giftMeant(ctx context.Context, m move) (string, error) {
	gifts := r.Speaker.Gifts()
	matching := giftsIn(r.wording, gifts)
	wantsMore := m.followsUp || r.wording.mentions(againGroup)
	if len(matching) == 0 && wantsMore && m.earlier != nil && m.earlier.Gift != "" {
		return m.earlier.Gift, nil
	}
	if len(matching) == 0 { // The model may know what sort of thing it is.
		matching = giftsIn(wording{text: classify.Normalise(m.detail)}, gifts)
	}
	switch {
	case len(matching) == 1:
		return matching[0].ID, nil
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

// giftsIn returns the gifts that a message names, or else those of the sort that it gives.
func giftsIn(given wording, gifts []life.Gift) []life.Gift {
	var ofSort, named []life.Gift
	sort := given.giftSort()
	isOfSort := func(m mention) bool { return m.sort == sort }
	isNamed := func(name string) bool { return spelling.IndexWords(spelling.Words(given.text), name) >= 0 }
	for _, g := range gifts {
		described := classify.Normalise(strings.Join([]string{g.Name.EN, g.Name.JA, g.Description.EN, g.Description.JA}, " "))
		sorts := mentionsOf(giftGroup, described)
		matchesSort := slices.ContainsFunc(sorts, isOfSort)
		if matchesSort {
			ofSort = append(ofSort, g)
		}
		// A gift of another sort is named in passing: "spend it on ramen".
		isOfOtherSort := !matchesSort && len(sorts) > 0 && sort != ""
		if !isOfOtherSort && slices.ContainsFunc([]string{g.ID, g.Name.EN, g.Name.JA}, isNamed) {
			named = append(named, g)
		}
	}
	if len(named) > 0 {
		return named
	}
	return ofSort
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
	if isShort(r.text) && r.lastMove().skill == own.Name {
		question += " Last time they were " + mark.Line(clip.To(r.message.Before.lastCall().Arguments, descriptionLength))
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
