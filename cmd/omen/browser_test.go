package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"

	"omen/internal/testkit"
)

// browser is a tab of a real Chromium that has opened the Studio's link.
type browser struct {
	*rod.Page
	t    *testing.T
	root string
}

// chromiumPath skips the test if there is no Chromium, except in CI.
func chromiumPath(t *testing.T) string {
	for _, name := range []string{os.Getenv("TEST_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("TEST_CHROMIUM_REQUIRED") != "" {
		t.Fatal("Chromium is not installed")
	}
	t.Skip("Chromium is not installed")
	return ""
}

// patiently bounds each wait for an element.
func patiently() utils.Sleeper {
	const pause, tries = 50 * time.Millisecond, 400
	return utils.EachSleepers(utils.CountSleeper(tries), utils.BackoffSleeper(pause, pause, nil))
}

// openBrowser fails the test on any script error, breach of the content policy, or request to elsewhere.
func openBrowser(t *testing.T, link string) *browser {
	program := launcher.New().Bin(chromiumPath(t)).Leakless(false).UserDataDir(t.TempDir()).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("accept-lang", "en").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := program.Launch()
	testkit.Must(t, err)
	chromium := rod.New().ControlURL(address).NoDefaultDevice()
	testkit.Must(t, chromium.Connect())
	root, _, _ := strings.Cut(link, "/?")
	b := &browser{Page: chromium.MustPage().Sleeper(patiently), t: t, root: root}
	b.Page = b.WithPanic(func(cause any) { t.Fatal(cause, string(debug.Stack())) })

	var problems testkit.Log
	go b.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			fmt.Fprintln(&problems, e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				fmt.Fprintln(&problems, e.Entry.Text)
			}
		},
		func(e *proto.NetworkRequestWillBeSent) {
			if strings.HasPrefix(e.Request.URL, "http") && !strings.HasPrefix(e.Request.URL, root) {
				fmt.Fprintln(&problems, "a request to", e.Request.URL)
			}
		},
		func(*proto.PageJavascriptDialogOpening) { proto.PageHandleJavaScriptDialog{Accept: true}.Call(b) },
	)()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(b.textOf("body"))
		}
		chromium.Close()
		program.Cleanup()
		testkit.Equal(t, problems.String(), "")
	})
	b.MustSetViewport(1280, 860, 1, false)
	b.MustNavigate(link).MustWaitLoad()
	return b
}

func (b *browser) visit(path string) { b.MustNavigate(b.root + path).MustWaitLoad() }

// textOf returns "" while the page is loading.
func (b *browser) textOf(selector string) string {
	found, err := b.Eval(`s => document.readyState == "complete" ? [...document.querySelectorAll(s)].map(e => e.innerText).join("\n") : ""`, selector)
	if err != nil {
		return ""
	}
	return found.Value.Str()
}

// see waits until the elements show all the texts.
func (b *browser) see(selector string, texts ...string) {
	b.t.Helper()
	testkit.Eventually(b.t, fmt.Sprint(selector, " to show ", texts), func() bool {
		shown := b.textOf(selector)
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(shown, text) })
	})
}

// input looks again after an error, which a page that is just being left gives.
func (b *browser) input(name string) (field *rod.Element) {
	b.t.Helper()
	testkit.Eventually(b.t, "the field "+name, func() bool {
		var err error
		field, err = b.Element(fmt.Sprintf("[name=%q]:not([type=hidden])", name))
		return err == nil && b.textOf("body") != ""
	})
	return field
}

func (b *browser) fill(name, text string) { b.input(name).MustSelectAllText().MustInput(text) }

func (b *browser) valueOf(name string) (value string) {
	b.t.Helper()
	testkit.Eventually(b.t, "the value of "+name, func() bool {
		property, err := b.input(name).Property("value")
		value = property.Str()
		return err == nil
	})
	return value
}

// clickIfOnTop aims and clicks in one step, as an autosave may move or replace a control at any moment.
const clickIfOnTop = `() => {
	this.scrollIntoView({block: "center", inline: "center"})
	const box = this.getClientRects()[0]
	const isOnTop = box !== undefined && this.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
	if (isOnTop) {
		this.focus()
		this.click()
	}
	return isOnTop
}`

// press clicks the first link, button or summary whose text matches a pattern.
func (b *browser) press(pattern string) {
	b.t.Helper()
	testkit.Eventually(b.t, "a click on "+pattern, func() bool {
		clicked, err := b.MustElementR("a, button, summary", pattern).Evaluate(rod.Eval(clickIfOnTop).ByUser())
		// The only error to expect is that the click has already taken the page away.
		return err != nil || clicked.Value.Bool()
	})
}

// leave does something that loads a page, and waits for that page.
func (b *browser) leave(act func()) {
	b.t.Helper()
	b.MustEval(`() => { document.body.dataset.left = "yes"; document.getElementById("alert").replaceChildren() }`)
	act()
	testkit.Eventually(b.t, "the next page", func() bool {
		if alert := b.textOf("#alert"); alert != "" {
			b.t.Fatal(alert)
		}
		return b.textOf("body:not([data-left])") != ""
	})
}

func (b *browser) follow(pattern string) {
	b.t.Helper()
	b.leave(func() { b.press(pattern) })
}
