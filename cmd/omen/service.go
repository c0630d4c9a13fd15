package main

import (
	"context"
	"sync"
	"time"

	"omen/agent"
	"omen/internal/setup"
	"omen/internal/setup/storage"
)

// stopTimeout is how long running turns get to finish at a stop.
const stopTimeout = 7 * time.Second

// service is an agent and the work that runs beside it, with all that must be
// closed after the agent.
type service struct {
	agent   *agent.Agent
	store   storage.Opened
	builtin setup.Builtins

	background       sync.WaitGroup
	backgroundCtx    context.Context
	cancelBackground context.CancelFunc
}

func newAgent(config agent.Config, opened storage.Opened) *agent.Agent {
	config.Store = opened.Store
	config.Cluster = opened.Cluster
	return agent.New(config)
}

// newService takes over the store and the built-in models, which stop closes.
func newService(config agent.Config, opened storage.Opened, builtin setup.Builtins) *service {
	s := &service{agent: newAgent(config, opened), store: opened, builtin: builtin}
	builtin.Embedder.Start() // A turn does not wait for it to load.
	// What expired while Omen was not running must not reach the first prompt.
	if err := s.agent.Expire(context.Background(), time.Now()); err != nil {
		config.Log.Error("could not erase what has expired", "error", err)
	}
	s.backgroundCtx, s.cancelBackground = context.WithCancel(context.Background())
	return s
}

// startService also starts the agent's background work.
func startService(config agent.Config, opened storage.Opened, builtin setup.Builtins) *service {
	s := newService(config, opened, builtin)
	s.goBackground(s.agent.Run)
	return s
}

// goBackground runs work until stop, which waits for the work before it closes the store.
func (s *service) goBackground(work func(context.Context)) {
	s.background.Go(func() { work(s.backgroundCtx) })
}

// stop gives the turns under way some time to finish, and then closes everything.
func (s *service) stop() error {
	s.cancelBackground()
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	s.agent.Close(ctx)
	s.background.Wait()
	s.builtin.Stop()
	return s.store.Close()
}
