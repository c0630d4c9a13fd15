package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"omen/agent"
	"omen/internal/finding"
	"omen/internal/i18n"
	"omen/internal/setup/check"
	"omen/internal/terminal"
	"omen/store"
)

const (
	// usualStudio is where `omen studio` listens if OMEN_STUDIO is off.
	usualStudio = "127.0.0.1:7070"
	// studioStopTimeout is how long requests get to notice a stop.
	studioStopTimeout = time.Second
)

var (
	textStudioLink = i18n.Text{
		EN: "Open the Studio with this link. Whoever has it can read and change everything, until Omen stops.\n%s",
		JA: "次のリンクでスタジオを開けます。Omen を止めるまで、このリンクを知っている人はすべてを閲覧・変更できます。\n%s",
	}
	textStudioAddress = i18n.Text{EN: "the Studio cannot listen; set OMEN_STUDIO to another address: %w", JA: "スタジオを起動できません。OMEN_STUDIO に別のアドレスを設定してください：%w"}
	textStudioBeside  = i18n.Text{
		EN: "%w\nTo have the Studio while the bot runs, set OMEN_STUDIO=" + usualStudio + " and restart the bot.",
		JA: "%w\nボットを動かしながらスタジオを使うには、OMEN_STUDIO=" + usualStudio + " を設定して、ボットを再起動してください。",
	}
)

// serveStudioAlone does none of the bot's background work, which would need Discord.
func serveStudioAlone(args []string) error {
	if _, err := parseFlags(newFlags(), args, 0); err != nil {
		return err
	}
	a, err := loadOrSetUp(false)
	if err != nil {
		return err
	}
	opened, err := a.openStore()
	if errors.Is(err, store.ErrInUse) {
		return i18n.Errorf(textStudioBeside, err)
	}
	if err != nil {
		return err
	}
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	svc := newService(a.agentConfig(), opened, a.builtin)
	if err = a.startStudio(svc, cmp.Or(a.settings.Studio, usualStudio)); err == nil {
		<-ctx.Done()
	}
	return errors.Join(err, svc.stop())
}

// startStudio serves the Studio until the service stops.
func (a *app) startStudio(svc *service, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return i18n.Errorf(textStudioAddress, err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() {
		a.log.Warn("the Studio listens beyond this machine, without encryption; use it only on a network that you trust", "address", address)
	}
	host, _, _ := net.SplitHostPort(address)
	running := check.Running{Builtin: a.builtin, Store: svc.store.Store, StoreAddress: a.settings.Store}
	studio := svc.agent.NewStudio(agent.StudioConfig{
		Address: net.JoinHostPort(host, fmt.Sprint(bound.Port)),
		Lang:    a.settings.Lang,
		Check:   func(ctx context.Context, lang string) []finding.Finding { return check.Findings(ctx, lang, running) },
		BackUp: func(ctx context.Context) (string, error) {
			return a.storeOpener().BackUpNow(ctx, svc.store.Store, cmp.Or(a.settings.BackupDir, "backups"), time.Now().In(a.settings.Zone))
		},
	})
	svc.goBackground(func(ctx context.Context) {
		defer studio.Close()
		server := &http.Server{
			Handler: studio, BaseContext: func(net.Listener) context.Context { return ctx },
			ReadHeaderTimeout: 5 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		}
		defer server.Close()
		go server.Serve(listener)
		<-ctx.Done()
		soon, cancel := context.WithTimeout(context.Background(), studioStopTimeout)
		defer cancel()
		server.Shutdown(soon) // Close ends what is left.
	})
	fmt.Fprintln(os.Stderr, textStudioLink.In(a.settings.Lang, studio.Link()))
	return nil
}
