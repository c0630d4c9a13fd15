// Package agent holds conversations: it takes people's messages, has a persona
// answer them, and keeps the memory. It knows nothing of Discord.
//
// The work is done by the packages under internal. This package puts them together,
// and gives their types and operations their public names.
package agent

import (
	"context"
	"log/slog"
	"time"

	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/command"
	"omen/agent/internal/desk"
	"omen/agent/internal/erase"
	"omen/agent/internal/eval"
	"omen/agent/internal/heed"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/living"
	"omen/agent/internal/manage"
	"omen/agent/internal/models"
	"omen/agent/internal/schedule"
	"omen/agent/internal/turn"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/store"
)

// Config is what an agent works with.
type Config struct {
	Store store.Store
	// Cluster is set if other processes may share the store.
	Cluster  store.Cluster
	Personas *persona.File
	Log      *slog.Logger

	// BackgroundModel, on the default provider, writes summaries. If it is
	// empty, each persona's own model does.
	BackgroundModel string
	// VisionModel, on the default provider, describes pictures.
	VisionModel string
	Services    skill.Services
	// Media has the services that hear, speak and draw.
	Media Media
	// Embedder, if it has a provider, adds recall by meaning.
	Embedder llm.Route
	// Retention is the age past which everything is erased, or zero.
	Retention time.Duration
	// Idle is the silence that ends a conversation.
	Idle time.Duration
	// SkillRounds is how often a turn may call skills before it must answer.
	SkillRounds int
	// Zone is the characters' time zone where a server sets none.
	Zone *time.Location
	// Location is the characters' home.
	Location string
	Access   Access
	Budget   Budget
	// Trace, if set, is told of skill calls, thoughts and advice.
	Trace func(line string)
	// Now, if set, is the agent's clock in place of time.Now.
	Now func() time.Time
}

// Agent is safe for concurrent use.
type Agent struct {
	config Config
	// lifetime ends, by stop, when Close runs out of patience.
	lifetime context.Context
	stop     context.CancelFunc

	// These take in what happens in the channels.
	gate      limit.Gate
	locator   *chat.Locator
	overheard *chat.Overheard
	reactions *chat.Reactions
	judge     heed.Judge
	inbox     *inbox.Inbox
	desk      *desk.Desk
	turns     *turn.Runner
	commands  *command.Runner
	eraser    *erase.Eraser

	// These do the background work.
	aloud     *aloud.Reader
	jobs      *schedule.Scheduler
	upkeep    *schedule.Upkeep
	retention *erase.Retention
	skills    *skill.Library

	// These serve the owner.
	stats     *Stats
	ledger    *limit.Ledger
	models    *models.Pool
	history   manage.History
	lives     living.Lives
	evaluator eval.Evaluator
}

// New returns an agent that answers at once. Run does its background work.
func New(config Config) *Agent {
	if config.Now == nil {
		config.Now = time.Now
	}
	pool := &models.Pool{BackgroundModel: config.BackgroundModel, VisionModel: config.VisionModel, Log: config.Log}
	return assemble(config, pool, skill.NewLibrary(config.Services, config.Log), &Stats{})
}
