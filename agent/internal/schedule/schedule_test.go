package schedule

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"omen/agent/internal/diag"
	"omen/agent/internal/storage"
	"omen/internal/testkit"
	"omen/store"
	"omen/store/bolt"
)

// rig is a running Scheduler on a real store. Its worker notes each job, and then calls do.
type rig struct {
	*testing.T
	*Scheduler
	store storage.Store
	log   testkit.Log
	began time.Time
	do    func(store.Job) time.Time

	mu   sync.Mutex
	runs []string
}

func withRig(t *testing.T, do func(store.Job) time.Time, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		opened, err := bolt.Open(filepath.Join(t.TempDir(), "omen.db"), bolt.Options{})
		testkit.Must(t, err)
		defer opened.Close()
		r := &rig{T: t, store: storage.Extend(opened), began: time.Now(), do: do}
		ctx, stop := context.WithCancel(t.Context())
		r.Scheduler = New(Config{
			Store: r.store, Lifetime: ctx, Log: diag.New(r.log.Logger(), nil), Now: time.Now,
			Owns: func(server string) bool { return server != "elsewhere" },
		})
		r.Register(store.LifeJob, 1, r)
		r.Register(store.AdviceJob, 1, r)
		var running sync.WaitGroup
		running.Go(func() { r.Scheduler.Run(ctx) })
		defer running.Wait()
		defer stop()
		test(r)
	})
}

func (r *rig) Do(_ context.Context, job store.Job) (time.Time, error) {
	r.mu.Lock()
	r.runs = append(r.runs, fmt.Sprint(job.Persona, " at ", time.Since(r.began)))
	r.mu.Unlock()
	return r.do(job), nil
}

func (r *rig) put(kind store.JobKind, server, persona string, dueIn time.Duration) store.Job {
	job := store.Job{Kind: kind, Place: store.Place{Channel: "hall", Server: server}, Persona: persona, Due: time.Now().Add(dueIn)}
	testkit.Must(r.T, r.store.PutJob(r.Context(), job))
	return job
}

// runsAfter lets time pass, and returns the jobs that have begun so far.
func (r *rig) runsAfter(d time.Duration) []string {
	time.Sleep(d)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.runs)
}

func TestAJobRunsWhenDueAndAgainWhenItsWorkerSays(t *testing.T) {
	runs := 0
	twice := func(store.Job) time.Time {
		runs++
		if runs == 1 {
			return time.Now().Add(time.Minute)
		}
		return time.Time{}
	}
	withRig(t, twice, func(r *rig) {
		r.put(store.LifeJob, "home", "masaru", 10*time.Second)
		r.put(store.LifeJob, "elsewhere", "ayaka", 0)
		testkit.Equal(r.T, r.runsAfter(10*time.Minute), []string{"masaru at 10s", "masaru at 1m10s"})
	})
}

func TestASlowJobHoldsUpNoOtherKindAndIsNotStartedTwice(t *testing.T) {
	slowLives := func(job store.Job) time.Time {
		if job.Kind == store.LifeJob {
			time.Sleep(time.Minute)
		}
		return time.Time{}
	}
	withRig(t, slowLives, func(r *rig) {
		r.put(store.LifeJob, "home", "slow", time.Second)
		r.put(store.LifeJob, "home", "next", 2*time.Second)
		r.put(store.AdviceJob, "home", "quick", 3*time.Second)
		testkit.Equal(r.T, r.runsAfter(5*time.Minute), []string{"slow at 1s", "quick at 3s", "next at 1m1s"})
	})
}

func TestJobsThatAreStartedDuringARunShareTheNext(t *testing.T) {
	slow := func(store.Job) time.Time {
		time.Sleep(time.Minute)
		return time.Time{}
	}
	withRig(t, slow, func(r *rig) {
		for _, persona := range []string{"first", "second", "third"} {
			time.Sleep(100 * time.Millisecond)
			r.Start(r.put(store.AdviceJob, "home", persona, 0))
		}
		testkit.Equal(r.T, r.runsAfter(5*time.Minute), []string{"first at 100ms", "third at 1m0.1s"})
	})
}

// fullDisk refuses to store a job's next time.
type fullDisk struct{ store.Schedule }

func (fullDisk) RescheduleJob(context.Context, store.Job, time.Time) error {
	return errors.New("the disk is full")
}

func TestAJobWhoseEndCannotBeStoredWaitsAMinute(t *testing.T) {
	withRig(t, func(store.Job) time.Time { return time.Time{} }, func(r *rig) {
		synctest.Wait()
		r.config.Store = fullDisk{r.store}
		r.put(store.LifeJob, "home", "masaru", time.Second)
		r.Wake() // This shows the race detector that the change of store came first.
		testkit.Equal(r.T, r.runsAfter(90*time.Second), []string{"masaru at 1s", "masaru at 1m1s"})
	})
}

func TestAJobThatPanicsWaitsAnHour(t *testing.T) {
	withRig(t, func(store.Job) time.Time { panic("a bug") }, func(r *rig) {
		r.put(store.LifeJob, "home", "masaru", time.Second)
		testkit.Equal(r.T, r.runsAfter(90*time.Minute), []string{"masaru at 1s", "masaru at 1h0m1s"})
		testkit.Contains(r.T, r.log.String(), "please report it")
	})
}
