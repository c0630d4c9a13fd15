package agent

import (
	"context"
	"time"

	"omen/agent/internal/eval"
	"omen/store"
)

// understudy returns a second agent, with another store and no limits. It shares the model
// clients, the skills' connections and the counters.
func (a *Agent) understudy(config Config, records store.Store) *Agent {
	config.Store = records
	config.Cluster = nil
	config.Access = Access{}
	config.Budget = Budget{}
	return assemble(config, a.models, a.skills, a.stats)
}

// startForExam returns an agent on which memory is scored.
func (a *Agent) startForExam(records store.Store, now func() time.Time) eval.Subject {
	config := a.config
	config.Now = now
	config.Retention = 0
	examined := a.understudy(config, records)
	examined.turns.IsDryRun = true
	return eval.Subject{
		Hear:   examined.Hear,
		End:    examined.turns.Conversations.End,
		Settle: examined.Settle,
		Close: func() {
			examined.stop()
			examined.endWork(context.Background())
		},
	}
}
