package agent

import (
	"context"
	"time"

	"omen/agent/internal/advice"
	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/command"
	"omen/agent/internal/desk"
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
	"omen/agent/internal/pictures"
	"omen/agent/internal/prompt"
	"omen/agent/internal/recall"
	"omen/agent/internal/rewrite"
	"omen/agent/internal/schedule"
	"omen/agent/internal/storage"
	"omen/agent/internal/turn"
	"omen/agent/memory"
	"omen/agent/skill"
	"omen/store"
)

// This file builds an agent's parts, and hands each the others that it uses.

// These are how many jobs of a kind run at once. Advice, openings and reminders are of little use if they come late.
const (
	slowJobsAtOnce   = 4
	timelyJobsAtOnce = 64
)

// parts has what more than one step of assemble needs. No part is given it.
type parts struct {
	config   Config
	lifetime context.Context
	now      func() time.Time
	log      *diag.Log
	records  storage.Store
	models   *models.Pool
	skills   *skill.Library
	stats    *Stats

	// These say what is allowed.
	gate       limit.Gate
	ledger     *limit.Ledger
	allowances limit.Allowances
	turnPace   *limit.Pace

	// These say what is in force in a place.
	locator *chat.Locator
	states  *chat.States
	faces   chat.Faces
	lore    *lore.Library
	lives   living.Lives
	jobs    *schedule.Scheduler

	// These hold people's words in RAM, so the eraser must reach each of them.
	memory    *memory.Memory
	inbox     *inbox.Inbox
	tasks     *erase.Tasks
	overheard *chat.Overheard
	reactions *chat.Reactions
	advice    *advice.Board
	notebook  *prompt.Notebook
	aloud     *aloud.Reader

	eraser    *erase.Eraser
	retention *erase.Retention
	recall    recall.Searcher

	// tidy has the functions that drop what is no longer needed from RAM.
	tidy []func()
}

// assemble takes the parts that the Studio's trials share with the bot.
func assemble(config Config, pool *models.Pool, skills *skill.Library, stats *Stats) *Agent {
	lifetime, stop := context.WithCancel(context.Background())
	p := &parts{
		config: config, lifetime: lifetime, now: config.Now, log: diag.New(config.Log, config.Trace),
		records: storage.Extend(config.Store), models: pool, skills: skills, stats: stats,
	}
	p.addLimits()
	p.addPlaces()
	p.addErasure()

	turns := p.newTurns()
	frontDesk := p.newDesk(turns)
	judge := p.newJudge()
	history := manage.History{Store: p.records, States: p.states, Memory: p.memory, Recall: p.recall, Idle: config.Idle, Now: p.now}
	commands := &command.Runner{Operations: p.newOperations(turns, frontDesk, history), States: p.states, Gate: p.gate, Log: p.log, Now: p.now}
	openings := p.registerWorkers(turns, frontDesk)
	upkeep := p.newUpkeep(frontDesk, openings)

	a := &Agent{
		config: config, lifetime: lifetime, stop: stop,
		gate: p.gate, locator: p.locator, overheard: p.overheard, reactions: p.reactions, judge: judge, inbox: p.inbox,
		desk: frontDesk, turns: turns, commands: commands, eraser: p.eraser,
		aloud: p.aloud, jobs: p.jobs, upkeep: upkeep, retention: p.retention, skills: skills,
		stats: stats, ledger: p.ledger, models: pool, history: history, lives: p.lives,
	}
	a.evaluator = eval.Evaluator{Personas: config.Personas, Models: pool, Rehearse: turns.Rehearse, Start: a.startForExam}
	return a
}

// newPace returns a Pace that the upkeep tidies.
func (p *parts) newPace(rate Rate) *limit.Pace {
	pace := &limit.Pace{Rate: rate, Now: p.now}
	p.tidy = append(p.tidy, pace.DropRested)
	return pace
}

func (p *parts) addLimits() {
	config := p.config
	p.gate = limit.Gate{Access: config.Access, Store: p.records}
	p.ledger = &limit.Ledger{Budget: config.Budget, Store: p.records, Stats: p.stats, Log: p.log, Zone: config.Zone, Now: p.now}
	p.allowances = limit.Allowances{Daily: config.Media.Daily, Store: p.records, Zone: config.Zone, Now: p.now}
	p.turnPace = p.newPace(config.Access.Rate)
}

func (p *parts) addPlaces() {
	config := p.config
	p.memory = memory.New(p.records, config.Embedder, config.Log)
	casts := &chat.Casts{File: config.Personas, Store: p.records, Memory: p.memory, Now: p.now}
	p.locator = &chat.Locator{IsShared: config.Cluster != nil, IsDenied: p.gate.DeniesPlace}
	p.states = &chat.States{
		Store: p.records, Casts: casts, Zone: config.Zone,
		BudgetDay: p.ledger.BudgetDay, IsAgeRestricted: p.locator.IsAgeRestricted,
	}
	p.faces = chat.Faces{Store: p.records, Log: p.log}
	p.lore = &lore.Library{Store: p.records, Now: p.now}
	p.lives = living.Lives{Store: p.records, Models: p.models, Ledger: p.ledger, Log: p.log}
	p.jobs = schedule.New(schedule.Config{Store: p.records, Owns: p.locator.Owns, Lifetime: p.lifetime, Log: p.log, Now: p.now})
	p.tidy = append(p.tidy, casts.DropUnused, p.lore.DropUnused)
}

// addErasure adds the parts that hold words in RAM, and the eraser that reaches them.
func (p *parts) addErasure() {
	p.inbox = &inbox.Inbox{}
	p.tasks = &erase.Tasks{}
	p.overheard = &chat.Overheard{Now: p.now}
	p.reactions = &chat.Reactions{Now: p.now}
	p.advice = &advice.Board{}
	p.notebook = &prompt.Notebook{}
	p.aloud = aloud.New(aloud.Config{
		Service: speech.New(p.config.Media), Store: p.records, Allowances: p.allowances, Locator: p.locator,
		NoticePace: p.newPace(aloud.NoticeRate), Lifetime: p.lifetime, Log: p.log,
	})
	p.tidy = append(p.tidy, p.overheard.DropOld, p.reactions.DropOld)

	p.eraser = &erase.Eraser{
		Store: p.records, Lore: p.records, Cluster: p.config.Cluster, Log: p.log,
		Tasks: p.tasks, Inbox: p.inbox, Overheard: p.overheard, Reactions: p.reactions,
		DropDerived: func(ctx context.Context, channel string) {
			p.memory.Revise(ctx, channel)
			p.advice.Drop(channel)
			p.aloud.Review(ctx, channel)
			p.notebook.DropRetelling(channel)
			p.jobs.Wake() // Summaries may be due again.
		},
	}
	p.retention = &erase.Retention{Period: p.config.Retention, Store: p.records, Eraser: p.eraser, Owns: p.locator.Owns, Now: p.now}
	p.recall = recall.Searcher{Store: p.records, Memory: p.memory, Tasks: p.tasks, Retention: p.retention}
}

func (p *parts) newTurns() *turn.Runner {
	buttons := rewrite.Buttons{Store: p.records, Locator: p.locator, Log: p.log}
	return &turn.Runner{
		Settings: turn.Settings{Idle: p.config.Idle, SkillRounds: p.config.SkillRounds, Home: p.config.Location},
		Lifetime: p.lifetime, Now: p.now, Log: p.log, Stats: p.stats,
		Store: p.records, States: p.states, Tasks: p.tasks, Eraser: p.eraser, Jobs: p.jobs,
		Stops: &inbox.Stops{}, Buttons: buttons, Aloud: p.aloud,
		Rewriter: rewrite.Rewriter{Store: p.records, Eraser: p.eraser, Faces: p.faces, Aloud: p.aloud, Log: p.log, Lifetime: p.lifetime},
		Inbox:    p.inbox, Ledger: p.ledger, TurnPace: p.turnPace,
		Recall: p.recall, Lore: p.lore, Overheard: p.overheard, Reactions: p.reactions,
		Advice: p.advice, Notebook: p.notebook, Lives: p.lives,
		Models: p.models, Skills: p.skills, Faces: p.faces,
		Drawer: pictures.Drawer{Service: p.config.Media.Image, Allowances: p.allowances, Store: p.records, Log: p.log, Lifetime: p.lifetime},
		Conversations: turn.Conversations{
			Store: p.records, Eraser: p.eraser, Advice: p.advice, Notebook: p.notebook, Buttons: buttons, Jobs: p.jobs, Now: p.now,
		},
	}
}

func (p *parts) newDesk(turns *turn.Runner) *desk.Desk {
	return &desk.Desk{
		Turns: turns, Conversations: turns.Conversations, Idle: p.config.Idle,
		Lifetime: p.lifetime, Now: p.now, Log: p.log, Stats: p.stats,
		Store: p.records, States: p.states, Inbox: p.inbox, Stops: turns.Stops, Locator: p.locator,
		Tasks: p.tasks, Eraser: p.eraser, Aloud: p.aloud,
		Ledger: p.ledger, TurnPace: p.turnPace, NoticePace: p.newPace(Rate{Turns: 1, Per: time.Minute}),
		Transcriber: desk.NewTranscriber(p.config.Media.Transcription, p.allowances),
	}
}

func (p *parts) newJudge() heed.Judge {
	return heed.Judge{
		Store: p.records, States: p.states, Inbox: p.inbox, Overheard: p.overheard,
		Models: p.models, Ledger: p.ledger, DoubtPace: p.newPace(heed.DoubtRate), Log: p.log, Now: p.now,
		HearsVoice: p.config.Media.Transcription.IsOn(),
	}
}

func (p *parts) newOperations(turns *turn.Runner, frontDesk *desk.Desk, history manage.History) command.Operations {
	talk := manage.Talk{
		Store: p.records, Chores: frontDesk, Inbox: p.inbox, Eraser: p.eraser, Aloud: p.aloud,
		Ledger: p.ledger, TurnPace: p.turnPace, Log: p.log, RestoreCorrected: turns.RestoreCorrected,
	}
	personas := manage.Personas{Store: p.records}
	scenes := manage.Scenes{Store: p.records, Ledger: p.ledger, TurnPace: p.turnPace, HearCue: frontDesk.HearCue, Now: p.now}
	return command.Operations{
		Settings: manage.Settings{
			Store: p.records, Chores: frontDesk, Greet: turns.Greet, Now: p.now,
			CanSpeak: p.aloud.IsOn(), CanHear: p.config.Media.Transcription.IsOn(),
		},
		Talk:         talk,
		Forgetting:   manage.Forgetting{Store: p.records, Inbox: p.inbox, Eraser: p.eraser},
		Replies:      manage.Replies{Talk: talk, Stops: turns.Stops, Buttons: turns.Buttons, Rewrite: turns.Rewriter.Rewrite, Lengthen: turns.Continue},
		Memories:     manage.Memories{Store: p.records, Memory: p.memory, Now: p.now},
		Personas:     personas,
		PersonaLives: &manage.PersonaLives{Personas: personas, Models: p.models, Ledger: p.ledger, TurnPace: p.turnPace},
		Lore:         manage.Lore{Store: p.records},
		Reminders:    manage.Reminders{Store: p.records},
		Scenes:       scenes,
		Stories:      manage.Stories{History: history, Scenes: scenes, Chores: frontDesk, ImportPace: p.newPace(manage.ImportRate)},
		Players:      manage.Players{Store: p.records, Pace: p.newPace(p.config.Access.Rate), Now: p.now},
		Reports:      manage.Reports{Store: p.records, States: p.states},
		Lives:        p.lives,
		Ledger:       p.ledger,
		Gauges:       limit.Gauges{Allowances: p.allowances, Services: p.config.Media},
		Faces:        p.faces,
	}
}

// registerWorkers gives each kind of job its worker. It returns the worker that the upkeep also uses.
func (p *parts) registerWorkers(turns *turn.Runner, frontDesk *desk.Desk) schedule.Openings {
	p.jobs.Register(store.SummaryJob, slowJobsAtOnce, schedule.Summaries{
		Store: p.records, States: p.states, Models: p.models, Memory: p.memory, Tasks: p.tasks,
		Retention: p.retention, Ledger: p.ledger, Log: p.log, Now: p.now,
	})
	p.jobs.Register(store.LifeJob, slowJobsAtOnce, schedule.Lives{Lives: p.lives, States: p.states, Log: p.log, Now: p.now})
	p.jobs.Register(store.AdviceJob, timelyJobsAtOnce, schedule.Advice{
		Coach:  advice.Coach{Board: p.advice, Store: p.records, Models: p.models, Log: p.log, Now: p.now},
		States: p.states, Tasks: p.tasks, Ledger: p.ledger, Log: p.log,
	})

	denials := limit.Gate{Access: Access{Deny: p.config.Access.Deny, NoDMs: p.config.Access.NoDMs}}
	p.jobs.Register(store.ReminderJob, timelyJobsAtOnce, &schedule.Reminders{
		Store: p.records, States: p.states, Locator: p.locator, Faces: p.faces, Gate: denials, Tasks: p.tasks,
		Ledger: p.ledger, WordReminder: turns.WordReminder, Log: p.log, Now: p.now, Started: p.now(),
	})
	p.jobs.Register(store.ResearchJob, slowJobsAtOnce, schedule.Research{
		Store: p.records, States: p.states, Models: p.models, Skills: p.skills, Gate: denials, Tasks: p.tasks,
		Ledger: p.ledger, Home: p.config.Location, Log: p.log, Now: p.now,
	})

	openings := schedule.Openings{
		Store: p.records, States: p.states, Chores: frontDesk, SpeakFirst: turns.SpeakFirst,
		Lives: p.lives, Ledger: p.ledger, Locator: p.locator, Gate: p.gate, Log: p.log, Now: p.now,
	}
	p.jobs.Register(store.OpeningJob, timelyJobsAtOnce, openings)
	return openings
}

// newUpkeep must come last, when every part has added to p.tidy.
func (p *parts) newUpkeep(frontDesk *desk.Desk, openings schedule.Openings) *schedule.Upkeep {
	// This also reports a broken personas file without waiting for a message.
	serveSkills := func() { p.skills.Serve(p.config.Personas.Current()) }
	return &schedule.Upkeep{
		EndQuiet: frontDesk.EndQuietConversations, Memory: p.memory, Ledger: p.ledger, Retention: p.retention, Openings: openings,
		Tidy: append(p.tidy, serveSkills), Expiry: make(chan struct{}, 1), Log: p.log, Now: p.now,
	}
}
