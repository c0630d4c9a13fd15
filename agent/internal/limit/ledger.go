package limit

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"omen/agent/internal/diag"
	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/store"
)

// BudgetSpent tells a member why the characters are silent.
var BudgetSpent = i18n.Text{
	EN: "I have used up today's token budget, and will be back tomorrow. /usage shows it.",
	JA: "今日のトークンを使い切りました。また明日お話ししましょう。/usage で確認できます。",
}

// Budget has the tokens that may be spent in a day. Zero lifts a limit.
type Budget struct{ WholeBot, EachServer int64 }

// Stats count from the start of the process.
type Stats struct {
	Answered, Failed               atomic.Int64
	TooLong, TooMany, TooFast      atomic.Int64
	OverBudget                     atomic.Int64
	Requests                       atomic.Int64
	PromptTokens, CompletionTokens atomic.Int64
	// Waits counts the replies that have had a first word, and WaitedMilliseconds adds up the time until it.
	Waits, WaitedMilliseconds atomic.Int64
}

// ownersKey stands in for a ServerKey where the owner spends tokens outside any server.
const ownersKey = "owner"

// spendTimeout bounds the storing of what one request has spent.
const spendTimeout = 30 * time.Second

// Ledger counts the tokens that are spent, and holds them to the Budget.
type Ledger struct {
	Budget Budget
	Store  store.Store
	Stats  *Stats
	Log    *diag.Log
	// Zone is the bot's own clock, by which days turn. No server can move it.
	Zone *time.Location
	Now  func() time.Time
	// Payer, if set, takes over all that WithBudget would count, as its owner's spending.
	Payer *Ledger

	mu sync.Mutex
	// unstored has, by ServerKey, the usage that waits for the server's next write.
	unstored map[string]store.Usage
}

func (l *Ledger) today() string { return l.Now().In(l.Zone).Format(time.DateOnly) }

// BudgetDay returns today's date, or "" if there is no budget to check usage against.
func (l *Ledger) BudgetDay() string {
	if l.Budget == (Budget{}) {
		return ""
	}
	return l.today()
}

// Affords reports whether a situation, read for BudgetDay, leaves any room in the budget.
func (l *Ledger) Affords(s store.Situation) bool {
	if l.Budget.WholeBot > 0 && s.SpentEverywhere.Tokens >= l.Budget.WholeBot {
		l.Log.WarnOnce(l.today(), "today's OMEN_DAILY_TOKENS are spent, so the characters are silent until midnight", "tokens", s.SpentEverywhere.Tokens)
		return false
	}
	return l.Budget.EachServer == 0 || s.SpentHere.Tokens < l.Budget.EachServer
}

// WithBudget returns a context whose model requests count against a place's server.
func (l *Ledger) WithBudget(ctx context.Context, place store.Place) context.Context {
	if l.Payer != nil {
		return l.Payer.WithOwnersBudget(ctx)
	}
	server := place.ServerKey()
	return llm.WithBudget(ctx, llm.Budget{
		HasRoom: func() bool { return l.HasRoom(ctx, server) },
		Spend:   func(usage llm.Usage) { l.spend(server, usage) },
	})
}

// WithOwnersBudget returns a context whose model requests count against the whole bot, and against
// no server. None is refused, as the owner asks for each, perhaps to learn why the bot is silent.
func (l *Ledger) WithOwnersBudget(ctx context.Context) context.Context {
	return llm.WithBudget(ctx, llm.Budget{
		HasRoom: func() bool { return true },
		Spend:   func(usage llm.Usage) { l.spend(ownersKey, usage) },
	})
}

// WithUnstoredBudget is WithBudget for requests that must cause no write. What they spend
// counts at once, and is stored along with the server's next other request.
func (l *Ledger) WithUnstoredBudget(ctx context.Context, place store.Place) context.Context {
	server := place.ServerKey()
	return llm.WithBudget(ctx, llm.Budget{
		HasRoom: func() bool { return l.HasRoom(ctx, server) },
		Spend:   func(usage llm.Usage) { l.count(server, usage) },
	})
}

// HasRoom is Affords on a server's usage as it stands now. It takes a ServerKey.
func (l *Ledger) HasRoom(ctx context.Context, server string) bool {
	if l.Budget == (Budget{}) {
		return true
	}
	here, everywhere, err := l.spent(ctx, server, l.today())
	if err != nil { // The work will meet the same fault, and report it.
		return true
	}
	return l.Affords(store.Situation{SpentHere: here, SpentEverywhere: everywhere})
}

// spent returns a day's usage, stored or not.
func (l *Ledger) spent(ctx context.Context, server, day string) (here, everywhere store.Usage, _ error) {
	here, everywhere, err := l.Store.Spent(ctx, server, day)
	l.mu.Lock()
	defer l.mu.Unlock()
	for key, usage := range l.unstored {
		if usage.Day != day {
			continue
		}
		everywhere = sum(everywhere, usage)
		if key == server {
			here = sum(here, usage)
		}
	}
	return here, everywhere, err
}

func sum(a, b store.Usage) store.Usage {
	return store.Usage{Day: b.Day, Tokens: a.Tokens + b.Tokens, Estimated: a.Estimated + b.Estimated, Cost: a.Cost + b.Cost}
}

func (l *Ledger) spend(server string, usage llm.Usage) {
	l.count(server, usage)
	l.store(server)
}

// count adds one request to the statistics, and to the server's unstored usage.
func (l *Ledger) count(server string, usage llm.Usage) {
	l.Stats.Requests.Add(1)
	l.Stats.PromptTokens.Add(int64(usage.Prompt))
	l.Stats.CompletionTokens.Add(int64(usage.Completion))
	spent := store.Usage{Day: l.today(), Tokens: int64(usage.Prompt + usage.Completion), Cost: usage.Cost}
	if usage.Estimated {
		spent.Estimated = spent.Tokens
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unstored == nil {
		l.unstored = map[string]store.Usage{}
	}
	if earlier := l.unstored[server]; earlier.Day == spent.Day {
		spent = sum(earlier, spent)
	}
	l.unstored[server] = spent
}

// store takes no turn's context, as what a stopped turn has spent is spent all the same.
func (l *Ledger) store(server string) {
	l.mu.Lock()
	spent, isDue := l.unstored[server]
	delete(l.unstored, server)
	l.mu.Unlock()
	if !isDue { // A request that ended at the same moment has stored both.
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), spendTimeout)
	defer cancel()
	if err := l.Store.Spend(ctx, server, spent); err != nil {
		l.Log.Error("could not store the tokens spent", "error", err)
	}
}

// Report is today's usage beside the budget.
type Report struct {
	Day              string
	Here, Everywhere store.Usage
	Budget           Budget
	// ResetsIn is the time left until midnight.
	ResetsIn time.Duration
}

// Report returns today's usage in a server. It takes a ServerKey.
func (l *Ledger) Report(ctx context.Context, server string) (Report, error) {
	now := l.Now().In(l.Zone)
	midnight := time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, l.Zone)
	day := now.Format(time.DateOnly)
	here, everywhere, err := l.spent(ctx, server, day)
	return Report{Day: day, Here: here, Everywhere: everywhere, Budget: l.Budget, ResetsIn: midnight.Sub(now)}, err
}
