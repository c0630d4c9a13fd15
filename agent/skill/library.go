package skill

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"omen/agent/internal/toolcall"
	"omen/agent/persona"
)

// Services say where the look-up skills ask. An empty address means the public one.
type Services struct {
	WeatherURL, GeocodingURL, WikipediaURL string
	// SearchURL is a SearXNG instance. Without it a BraveKey chooses Brave, and
	// without that Wikipedia serves.
	SearchURL, BraveKey string
	// FetchAllow lists private hosts, with or without a port, that may be read.
	FetchAllow []string
	// Contact goes in the User-Agent, as Wikipedia asks.
	Contact string

	braveURL string
}

// Library holds what skills keep between turns. It is safe for concurrent use.
type Library struct {
	services Services
	fetcher  *http.Client
	log      *slog.Logger

	mu      sync.Mutex
	servers map[string]*mcpServer // The key is the settings, so that a reload keeps a server.
}

// NewLibrary contacts nobody until a skill is wanted.
func NewLibrary(services Services, log *slog.Logger) *Library {
	return &Library{services: services, fetcher: newFetcher(services.FetchAllow), log: log, servers: map[string]*mcpServer{}}
}

// ChangeChatMode names the skill that switches persona.
const ChangeChatMode = "change_chat_mode"

var builtIn = map[string]func(Scene) Skill{
	ChangeChatMode:             changeChatMode,
	toolcall.EndConversation:   endConversation,
	toolcall.React:             react,
	toolcall.RollDice:          rollDice,
	toolcall.DrawPicture:       drawPicture,
	toolcall.FortuneTelling:    fortuneTelling,
	toolcall.RockPaperScissors: rockPaperScissors,
	toolcall.GetCurrentTime:    currentTime,
	toolcall.GetLocation:       location,
	toolcall.GetWeather:        weather,
	toolcall.WebSearch:         webSearch,
	toolcall.ReadWebPage:       readWebPage,
	toolcall.ImageAnalysis:     imageAnalysis,
	toolcall.ReceiveGift:       receiveGift,
	SetReminder:                setReminder,
	ResearchLater:              researchLater,
}

// research uses builtIn, so listing it above would make an initialisation cycle.
func init() { builtIn[toolcall.Research] = research }

// lookUps only read, so a page's text can do no harm through them.
var lookUps = []string{toolcall.GetCurrentTime, toolcall.GetLocation, toolcall.GetWeather, toolcall.WebSearch, toolcall.ReadWebPage}

// realWorld has the skills that would bring the clock, the place or a life into a story.
var realWorld = []string{toolcall.GetCurrentTime, toolcall.GetLocation, toolcall.GetWeather, toolcall.Research, toolcall.ReceiveGift, SetReminder, ResearchLater}

// Names lists the built-in skills.
func Names() []string { return slices.Sorted(maps.Keys(builtIn)) }

// steers reports whether a skill changes who speaks, or ends the conversation.
func steers(name string) bool { return name == ChangeChatMode || name == toolcall.EndConversation }

// ownersSkill returns the skill that the owner defined under a name. A server's own
// persona gets no such skill, even where the skill replaces a built-in.
func ownersSkill(set *persona.Set, p *persona.Persona, name string) (persona.HTTPSkill, bool) {
	own, ok := set.Skills[name]
	return own, ok && !p.Own
}

// isLookUp reports whether a skill only reads. The owner's replacement of a look-up
// counts only if it is a GET.
func isLookUp(set *persona.Set, p *persona.Persona, name string) bool {
	own, replaced := ownersSkill(set, p, name)
	return slices.Contains(lookUps, name) && (!replaced || own.Method == http.MethodGet)
}

// Of lists a persona's skills: research in place of the look-ups if it has that,
// receive_gift if it has gifts, and the two that every persona has.
func Of(set *persona.Set, p *persona.Persona) []string {
	researches := p.Research || slices.Contains(p.Skills, toolcall.Research)
	names := slices.DeleteFunc(slices.Clone(p.Skills), func(name string) bool {
		return steers(name) || researches && (name == toolcall.Research || isLookUp(set, p, name))
	})
	if researches {
		names = append(names, toolcall.Research)
	}
	if len(p.Gifts()) > 0 && !slices.Contains(names, toolcall.ReceiveGift) {
		names = append(names, toolcall.ReceiveGift)
	}
	return append(names, ChangeChatMode, toolcall.EndConversation)
}

// For returns the skills on offer in a scene.
func (l *Library) For(ctx context.Context, scene Scene) []Skill {
	names := Of(scene.Personas, scene.Persona)
	if scene.HasPicture && scene.Describe != nil && !slices.Contains(names, toolcall.ImageAnalysis) {
		names = append(names, toolcall.ImageAnalysis)
	}
	// Imported cards list no skills, and a story without dice would make its rolls up.
	_, isOwners := ownersSkill(scene.Personas, scene.Persona, toolcall.RollDice)
	if scene.Story && !isOwners && !slices.Contains(names, toolcall.RollDice) {
		names = append(names, toolcall.RollDice)
	}
	return l.named(ctx, scene, slices.DeleteFunc(names, func(name string) bool {
		if steers(name) {
			return scene.Locked || scene.Story
		}
		if IsDrawing(scene.Personas, scene.Persona, name) {
			return scene.Draw == nil
		}
		return scene.Story && slices.Contains(realWorld, name)
	}))
}

// named builds the named skills, less any that an allow list forbids here.
func (l *Library) named(ctx context.Context, scene Scene, names []string) (skills []Skill) {
	scene.library = l
	for _, name := range names {
		if own, ok := ownersSkill(scene.Personas, scene.Persona, name); ok {
			if scene.allows(own.Allow) {
				skills = append(skills, httpSkill(name, own, isLookUp(scene.Personas, scene.Persona, name)))
			}
		} else if build := builtIn[name]; build != nil {
			skill := build(scene)
			skill.Name = name
			skill.Independent = skill.Independent || slices.Contains(lookUps, name)
			skills = append(skills, skill)
		}
	}
	// A server's tools come last, so that they yield any name that is taken.
	for _, name := range names {
		if name, ok := strings.CutPrefix(name, persona.MCPPrefix); ok && scene.allows(scene.Personas.MCP[name].Allow) {
			skills = l.server(name, scene.Personas.MCP[name]).addSkills(ctx, skills)
		}
	}
	return skills
}

// allows reports whether every author of the turn passes an allow list.
func (s Scene) allows(list []string) bool {
	if slices.Contains(list, persona.Everyone) {
		return true
	}
	isListed := func(id string) bool { return slices.Contains(list, id) }
	for _, ids := range s.Authors {
		if !slices.ContainsFunc(ids, isListed) {
			return false
		}
	}
	return len(s.Authors) > 0
}
