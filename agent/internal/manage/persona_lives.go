package manage

import (
	"context"
	"errors"
	"sync"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/draft"
	"omen/agent/internal/limit"
	"omen/agent/internal/models"
	"omen/agent/life"
	"omen/internal/i18n"
	"omen/store"
)

// draftPatience leaves time to answer within the 15 minutes that Discord gives a command.
const draftPatience = 12 * time.Minute

var (
	draftUnderWay = i18n.Text{EN: "a life is already being drafted in this server, so wait for that one", JA: "このサーバーでは、いま別の下書きを作っています。終わるまでお待ちください"}
	draftTooSlow  = i18n.Text{EN: "the model had not finished after %d minutes, so try again when it is less busy", JA: "%d分たってもモデルが書き終わりませんでした。空いているときにもう一度試してください"}
)

// PersonaLives gives a server's own personas a life, or takes it away. It is safe for concurrent use.
type PersonaLives struct {
	Personas Personas
	Models   *models.Pool
	Ledger   *limit.Ledger
	TurnPace *limit.Pace

	// drafting has the ServerKey of each server with a draft under way. One at a time keeps
	// an impatient admin from filling the model's queue.
	drafting sync.Map
}

// Draft has the model draft a life in lang, and starts it in place of any that the persona had.
// It counts as one of the member's turns, and against the server's budget. A failure changes nothing.
// It refuses with ErrNotOwn, ErrTooFast, llm.ErrBudget or a persona.Fault.
func (m *PersonaLives) Draft(ctx context.Context, s chat.State, member, id, lang string) (*life.Rules, error) {
	cast := s.Cast.Whole()
	p := cast.ByID(id)
	if p == nil || !p.Own {
		return nil, ErrNotOwn
	}
	server := s.Session.ServerKey()
	if _, isUnderWay := m.drafting.LoadOrStore(server, true); isUnderWay {
		return nil, fault(draftUnderWay)
	}
	defer m.drafting.Delete(server)
	if allowed, _ := m.TurnPace.Take(member); !allowed {
		return nil, ErrTooFast
	}

	asking, cancel := context.WithTimeout(m.Ledger.WithBudget(ctx, s.Session.Place), draftPatience)
	defer cancel()
	drafted, err := draft.Life(asking, m.Models.Speaking(cast.Set, p), lang, p)
	if err != nil && errors.Is(asking.Err(), context.DeadlineExceeded) {
		return nil, fault(draftTooSlow, int(draftPatience.Minutes()))
	}
	if err != nil {
		return nil, err
	}
	return drafted.Rules, m.set(ctx, s, id, drafted.YAML)
}

// Remove leaves a persona without a life.
func (m *PersonaLives) Remove(ctx context.Context, s chat.State, id string) error {
	return m.set(ctx, s, id, "")
}

// set reads the persona afresh, as it may have been edited or deleted while the model wrote.
func (m *PersonaLives) set(ctx context.Context, s chat.State, id, rules string) error {
	p, err := m.Personas.Find(ctx, s, id)
	if err != nil {
		return err
	}
	p.Life = rules
	if err := m.Personas.Save(ctx, s, p, nil); err != nil {
		return err
	}
	// The old life's deeds would otherwise be told under the new actions' names.
	return m.Personas.Store.UpdateLife(ctx, s.Session.ServerKey(), p.ID, func(lived *store.Life) { *lived = store.Life{} })
}
