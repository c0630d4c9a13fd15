package skill

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"omen/agent/persona"
	"omen/internal/clip"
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
	servers map[string]*mcpServer // by their settings, so that a reload keeps them
}

// NewLibrary contacts nobody until a skill is wanted.
func NewLibrary(services Services, log *slog.Logger) *Library {
	return &Library{services: services, fetcher: newFetcher(services.FetchAllow), log: log, servers: map[string]*mcpServer{}}
}

// ChangeChatMode names the skill that switches persona.
const ChangeChatMode = "change_chat_mode"

const (
	endConversationName = "end_conversation"
	researchName        = "research"
	imageAnalysisName   = "image_analysis"
	receiveGiftName     = "receive_gift"
)

var builtIn = map[string]func(Scene) Skill{
	ChangeChatMode:        changeChatMode,
	endConversationName:   endConversation,
	"fortune_telling":     fortuneTelling,
	"rock_paper_scissors": rockPaperScissors,
	"get_current_time":    currentTime,
	"get_location":        location,
	"get_weather":         weather,
	"web_search":          webSearch,
	"read_web_page":       readWebPage,
	imageAnalysisName:     imageAnalysis,
	receiveGiftName:       receiveGift,
}

func init() { builtIn[researchName] = research } // it uses the others

// lookUps only read, so a page's text can do no harm through them.
var lookUps = []string{"get_current_time", "get_location", "get_weather", "web_search", "read_web_page"}

// realWorld has the skills that would bring the clock, the place or a life into a story.
var realWorld = []string{"get_current_time", "get_location", "get_weather", researchName, receiveGiftName}

// Names lists the built-in skills.
func Names() []string { return slices.Sorted(maps.Keys(builtIn)) }

func steers(name string) bool { return name == ChangeChatMode || name == endConversationName }

// ownersSkill finds none for a server's own persona, even in a built-in's place.
func ownersSkill(set *persona.Set, p *persona.Persona, name string) (persona.HTTPSkill, bool) {
	own, ok := set.Skills[name]
	return own, ok && !p.Own
}

// isLookUp does not trust the owner's replacement of one unless it is a GET.
func isLookUp(set *persona.Set, p *persona.Persona, name string) bool {
	own, replaced := ownersSkill(set, p, name)
	return slices.Contains(lookUps, name) && (!replaced || own.Method == http.MethodGet)
}

// Of lists a persona's skills: research in place of the look-ups if it has that,
// receive_gift if it has gifts, and the two that every persona has.
func Of(set *persona.Set, p *persona.Persona) []string {
	researches := p.Research || slices.Contains(p.Skills, researchName)
	names := slices.DeleteFunc(slices.Clone(p.Skills), func(name string) bool {
		return steers(name) || researches && (name == researchName || isLookUp(set, p, name))
	})
	if researches {
		names = append(names, researchName)
	}
	if len(p.Gifts()) > 0 && !slices.Contains(names, receiveGiftName) {
		names = append(names, receiveGiftName)
	}
	return append(names, ChangeChatMode, endConversationName)
}

// For returns the skills on offer in a scene.
func (l *Library) For(ctx context.Context, scene Scene) []Skill {
	names := Of(scene.Personas, scene.Persona)
	if scene.HasPicture && scene.Describe != nil && !slices.Contains(names, imageAnalysisName) {
		names = append(names, imageAnalysisName)
	}
	return l.named(ctx, scene, slices.DeleteFunc(names, func(name string) bool {
		return (scene.Locked || scene.Story) && steers(name) || scene.Story && slices.Contains(realWorld, name)
	}))
}

func (l *Library) named(ctx context.Context, scene Scene, names []string) (skills []Skill) {
	scene.library = l
	for _, name := range names {
		if own, ok := ownersSkill(scene.Personas, scene.Persona, name); ok {
			if scene.allows(own.Allow) {
				skills = append(skills, httpSkill(name, own, isLookUp(scene.Personas, scene.Persona, name)))
			}
		} else if build := builtIn[name]; build != nil {
			skill := build(scene)
			skill.Name, skill.Independent = name, skill.Independent || slices.Contains(lookUps, name)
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
	passes := func(ids []string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(list, id) })
	}
	return slices.Contains(list, persona.Everyone) || len(s.Authors) > 0 && !slices.ContainsFunc(s.Authors, func(ids []string) bool { return !passes(ids) })
}

const (
	serviceTimeout = 15 * time.Second
	maxAnswer      = 2 << 20
)

func (l *Library) userAgent() string {
	if l.services.Contact == "" {
		return "Omen/1 (a self-hosted Discord bot)"
	}
	return "Omen/1 (" + l.services.Contact + ")"
}

// withoutAddress drops the URL from a client's error, as it may hold a secret.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("it did not answer in time")
	}
	return err
}

// statusError is a service's refusal.
type statusError struct {
	status int
	reason string
}

func (e statusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s", e.status, e.reason))
}

// ask gets JSON from a service that the owner chose, and so needs no guard.
func (l *Library) ask(ctx context.Context, service, address string, query url.Values, header http.Header, answer any) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s failed: %w", service, withoutAddress(err))
			l.log.Warn("a look-up failed", "error", err)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	req.Header = http.Header{"User-Agent": {l.userAgent()}, "Accept": {"application/json"}}
	maps.Copy(req.Header, header)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body := json.NewDecoder(io.LimitReader(resp.Body, maxAnswer))
	if resp.StatusCode != http.StatusOK {
		var refusal struct{ Reason string }
		body.Decode(&refusal) // only Open-Meteo gives one
		return statusError{resp.StatusCode, clip.To(refusal.Reason, 200)}
	}
	if err := body.Decode(answer); err != nil {
		return fmt.Errorf("its answer could not be read: %w", err)
	}
	return nil
}
