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

	"omen/agent/internal/advice"
	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/command"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/eval"
	"omen/agent/internal/heed"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/living"
	"omen/agent/internal/lore"
	"omen/agent/internal/manage"
	"omen/agent/internal/media/speech"
	"omen/agent/internal/models"
	"omen/agent/internal/prompt"
	"omen/agent/internal/recall"
	"omen/agent/internal/schedule"
	"omen/agent/internal/storage"
	"omen/agent/internal/turn"
	"omen/agent/llm"
	"omen/agent/memory"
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

// These are how many jobs of a kind run at once. Advice, openings and reminders are of little use if they come late.
const (
	slowJobsAtOnce   = 4
	timelyJobsAtOnce = 64
)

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
	judge     heed.Judge
	inbox     *inbox.Inbox
	desk      *turn.Desk
	turns     *turn.Runner
	commands  *command.Runner
	eraser    *erase.Eraser

	// These do the background work.
	jobs      *schedule.Scheduler
	upkeep    *schedule.Upkeep
	retention *erase.Retention
	skills    *skill.Library

	// These serve the owner.
	stats     *Stats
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

// assemble takes the parts that the Studio's trials share with the bot.
func assemble(config Config, pool *models.Pool, skills *skill.Library, stats *Stats) *Agent {
	lifetime, stop := context.WithCancel(context.Background())
	now := config.Now
	log := diag.New(config.Log, config.Trace)
	records := storage.Extend(config.Store)

	// These say what is in force in a place, and what is allowed there.
	gate := limit.Gate{Access: config.Access, Store: records}
	ledger := &limit.Ledger{Budget: config.Budget, Store: records, Stats: stats, Log: log, Zone: config.Zone, Now: now}
	allowances := limit.Allowances{Daily: config.Media.Daily, Store: records, Zone: config.Zone, Now: now}
	turnPace := &limit.Pace{Rate: config.Access.Rate, Now: now}
	noticePace := &limit.Pace{Rate: Rate{Turns: 1, Per: time.Minute}, Now: now}
	playerPace := &limit.Pace{Rate: config.Access.Rate, Now: now}
	doubtPace := &limit.Pace{Rate: heed.DoubtRate, Now: now}
	index := memory.New(records, config.Embedder, config.Log)
	casts := &chat.Casts{File: config.Personas, Store: records, Memory: index, Now: now}
	library := &lore.Library{Store: records, Now: now}
	locator := &chat.Locator{IsShared: config.Cluster != nil, IsDenied: gate.DeniesPlace}
	states := &chat.States{Store: records, Casts: casts, Zone: config.Zone, BudgetDay: ledger.BudgetDay, IsAgeRestricted: locator.IsAgeRestricted}
	faces := chat.Faces{Store: records, Log: log}
	lives := living.Lives{Store: records, Models: pool, Ledger: ledger, Log: log}
	jobs := schedule.New(schedule.Config{Store: records, Owns: locator.Owns, Lifetime: lifetime, Log: log, Now: now})

	// These hold people's words in RAM, so the eraser must reach each of them.
	queues := &inbox.Inbox{}
	tasks := &erase.Tasks{}
	overheard := &chat.Overheard{Now: now}
	reactions := &chat.Reactions{Now: now}
	board := &advice.Board{}
	notebook := &prompt.Notebook{}
	reader := aloud.New(aloud.Config{
		Service: speech.New(config.Media), Store: records, Allowances: allowances, Locator: locator,
		NoticePace: &limit.Pace{Rate: aloud.NoticeRate, Now: now}, Lifetime: lifetime, Log: log,
	})
	eraser := &erase.Eraser{
		Store: records, Lore: records, Cluster: config.Cluster, Tasks: tasks, Inbox: queues, Overheard: overheard, Reactions: reactions, Log: log,
		DropDerived: func(ctx context.Context, channel string) {
			index.Revise(ctx, channel)
			board.Drop(channel)
			reader.Review(ctx, channel)
			notebook.DropRetelling(channel)
			jobs.Wake() // Summaries may be due again.
		},
	}
	retention := &erase.Retention{Period: config.Retention, Store: records, Eraser: eraser, Owns: locator.Owns, Now: now}
	searcher := recall.Searcher{Store: records, Memory: index, Tasks: tasks, Retention: retention}

	stops := &turn.Stops{}
	buttons := turn.Buttons{Store: records, Locator: locator, Log: log}
	turns := &turn.Runner{
		Settings: turn.Settings{Idle: config.Idle, SkillRounds: config.SkillRounds, Home: config.Location},
		Lifetime: lifetime, Now: now, Log: log, Stats: stats,
		Store: records, States: states, Tasks: tasks, Eraser: eraser, Jobs: jobs, Stops: stops, Buttons: buttons, Aloud: reader,
		Recall: searcher, Lore: library, Overheard: overheard, Reactions: reactions, Advice: board, Notebook: notebook, Lives: lives,
		Models: pool, Skills: skills, Faces: faces,
		Easel:         turn.Easel{Service: config.Media.Image, Allowances: allowances},
		Conversations: turn.Conversations{Store: records, Eraser: eraser, Advice: board, Notebook: notebook, Buttons: buttons, Jobs: jobs, Now: now},
	}
	desk := &turn.Desk{
		Runner: turns, Inbox: queues, Locator: locator, Eraser: eraser, Ledger: ledger, TurnPace: turnPace, NoticePace: noticePace,
		Ears: turn.NewEars(config.Media.Transcription, allowances),
	}
	judge := heed.Judge{
		Store: records, States: states, Inbox: queues, Overheard: overheard,
		Models: pool, Ledger: ledger, DoubtPace: doubtPace, Log: log, Now: now, HearsVoice: config.Media.Transcription.IsOn(),
	}

	coach := advice.Coach{Board: board, Store: records, Models: pool, Log: log, Now: now}
	openings := schedule.Openings{
		Store: records, States: states, Chores: desk, SpeakFirst: turns.SpeakFirst,
		Lives: lives, Ledger: ledger, Locator: locator, Gate: gate, Log: log, Now: now,
	}
	jobs.Register(store.SummaryJob, slowJobsAtOnce, schedule.Summaries{
		Store: records, States: states, Models: pool, Memory: index, Tasks: tasks,
		Retention: retention, Ledger: ledger, Log: log, Now: now,
	})
	jobs.Register(store.LifeJob, slowJobsAtOnce, schedule.Lives{Lives: lives, States: states, Log: log, Now: now})
	jobs.Register(store.AdviceJob, timelyJobsAtOnce, schedule.Advice{Coach: coach, States: states, Tasks: tasks, Ledger: ledger, Log: log})
	jobs.Register(store.OpeningJob, timelyJobsAtOnce, openings)
	denials := limit.Gate{Access: Access{Deny: config.Access.Deny, NoDMs: config.Access.NoDMs}}
	jobs.Register(store.ReminderJob, timelyJobsAtOnce, &schedule.Reminders{
		Store: records, States: states, Locator: locator, Faces: faces, Gate: denials, Tasks: tasks,
		Ledger: ledger, WordReminder: turns.WordReminder, Log: log, Now: now, Started: now(),
	})
	jobs.Register(store.ResearchJob, slowJobsAtOnce, schedule.Research{
		Store: records, States: states, Models: pool, Skills: skills, Gate: denials, Tasks: tasks,
		Ledger: ledger, Home: config.Location, Log: log, Now: now,
	})

	talk := manage.Talk{Store: records, Chores: desk, Inbox: queues, Eraser: eraser, Aloud: reader, Ledger: ledger, TurnPace: turnPace, Log: log}
	operations := command.Operations{
		Settings: manage.Settings{Store: records, Chores: desk, Greet: turns.Greet, Now: now, CanSpeak: reader.IsOn(), CanHear: config.Media.Transcription.IsOn()},
		Talk:     talk,
		Replies:  manage.Replies{Talk: talk, Stops: stops, Buttons: buttons, Rewrite: turns.Rewrite, Lengthen: turns.Continue},
		Memories: manage.Memories{Store: records, Memory: index, Now: now},
		Personas: manage.Personas{Store: records},
		Lore:     manage.Lore{Store: records},
		Scenes:   manage.Scenes{Store: records, Ledger: ledger, TurnPace: turnPace, HearCue: desk.HearCue, Now: now},
		Players:  manage.Players{Store: records, Pace: playerPace, Now: now},
		Reports:  manage.Reports{Store: records, States: states},
		Lives:    lives, Ledger: ledger, Faces: faces, Reminders: manage.Reminders{Store: records},
		Gauges: limit.Gauges{Allowances: allowances, Services: config.Media},
	}
	history := manage.History{Store: records, States: states, Memory: index, Recall: searcher, Idle: config.Idle, Now: now}
	importPace := &limit.Pace{Rate: manage.ImportRate, Now: now}
	operations.Stories = manage.Stories{History: history, Scenes: operations.Scenes, Chores: desk, ImportPace: importPace}
	operations.PersonaLives = &manage.PersonaLives{Personas: operations.Personas, Models: pool, Ledger: ledger, TurnPace: turnPace}
	upkeep := &schedule.Upkeep{
		EndQuiet: desk.EndQuietConversations, Memory: index, Ledger: ledger, Retention: retention, Openings: openings,
		Expiry: make(chan struct{}, 1), Log: log, Now: now,
		Tidy: []func(){
			// This also reports a broken file without waiting for a message.
			func() { skills.Serve(config.Personas.Current()) },
			overheard.DropOld, reactions.DropOld, casts.DropUnused, library.DropUnused, reader.NoticePace.DropRested,
			turnPace.DropRested, noticePace.DropRested, doubtPace.DropRested, importPace.DropRested, playerPace.DropRested,
		},
	}
	a := &Agent{
		config: config, lifetime: lifetime, stop: stop,
		gate: gate, locator: locator, overheard: overheard, judge: judge, inbox: queues, desk: desk, turns: turns, eraser: eraser,
		jobs: jobs, upkeep: upkeep, retention: retention, skills: skills,
		stats: stats, models: pool, lives: lives,
		commands: &command.Runner{Operations: operations, States: states, Gate: gate, Log: log, Now: now},
		history:  history,
	}
	a.evaluator = eval.Evaluator{Personas: config.Personas, Models: pool, Rehearse: turns.Rehearse, Start: a.startForExam}
	return a
}
