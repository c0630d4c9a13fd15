package turn

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/erase"
	"omen/agent/internal/limit"
	"omen/agent/internal/media"
	"omen/agent/internal/media/drawing"
	"omen/agent/internal/route"
	"omen/agent/internal/toolcall"
	"omen/agent/skill"
	"omen/store"
)

// This file draws a picture and posts it. The call is stored before the image server is asked, and
// no stored call is made again, so nothing is paid for twice. The call succeeds only once the
// picture is posted, so no reply tells of a picture that is not there.

// Easel is what turns draw with.
type Easel struct {
	Service    media.Service
	Allowances limit.Allowances
}

// drawingLog has what a turn has drawn, in this attempt and in earlier ones.
type drawingLog struct {
	// calls counts the calls, whatever came of them.
	calls  int
	posted []store.Drawing
}

func (l *drawingLog) add(posted store.Drawing) {
	l.calls++
	if posted.Post != "" {
		l.posted = append(l.posted, posted)
	}
}

// drawer returns a way to draw, or nil if there is no image model. writing ends with the turn.
func (t *turn) drawer(writing context.Context) func(context.Context, string) skill.Result {
	if !t.runner.Easel.Service.IsOn() {
		return nil
	}
	return func(ctx context.Context, prompt string) skill.Result {
		log := t.calls.drawings
		if log.calls >= len(t.Fresh) {
			return t.alreadyDrawn()
		}
		posted, err := t.draw(ctx, writing, t.askersOfDrawings()[log.calls], prompt)
		log.add(posted)
		return t.drawingResult(posted, err)
	}
}

// askersOfDrawings returns the turn's messages in the order in which they get a picture. A call
// does not say which message it is for, so those that plainly ask come first.
func (t *turn) askersOfDrawings() []store.Message {
	var asking, others []store.Message
	for _, m := range t.Fresh {
		if len(t.Fresh) == 1 || route.AsksForPicture(m.Text, t.Persona, t.Cast.Personas) {
			asking = append(asking, m)
		} else {
			others = append(others, m)
		}
	}
	slices.Reverse(others)
	return append(asking, others...)
}

func (t *turn) draw(ctx, writing context.Context, asked store.Message, prompt string) (store.Drawing, error) {
	poster, showsFiles := t.audience.(chat.FilePoster)
	if !showsFiles {
		return store.Drawing{}, errShowsNoPictures
	}
	if !poster.MayPostFiles() {
		return store.Drawing{}, chat.ErrMayNotPostFiles
	}
	picture, err := t.buyPicture(ctx, writing, asked, prompt)
	if err != nil {
		return store.Drawing{}, err
	}
	if writing.Err() != nil && t.isErased(ctx, asked) {
		return store.Drawing{}, context.Canceled
	}
	description, _, _ := strings.Cut(prompt, "\n")
	if writing.Err() != nil { // An edit or an erasure may have taken words that the description repeats.
		description = ""
	}
	posted, err := poster.PostFile(ctx, chat.FilePost{
		Speaker: t.runner.Faces.Speaker(t.State), Key: t.drawingName(asked),
		Name: t.drawingName(asked) + "." + picture.Format, Type: "image/" + picture.Format,
		Data: picture.Data, Description: description,
	})
	if err != nil {
		return store.Drawing{}, fmt.Errorf("%w: %w", chat.ErrNotPosted, err)
	}
	return store.Drawing{Post: posted.IDs[0], Via: posted.Via}, nil
}

// buyPicture counts a picture against the day's limits, unless the server has plainly drawn none.
func (t *turn) buyPicture(ctx, writing context.Context, asked store.Message, prompt string) (drawing.Picture, error) {
	easel := t.runner.Easel
	member := asked.Author
	if err := easel.Allowances.Take(ctx, t.Session.Place, member, store.MediaUse{Pictures: 1}); err != nil {
		return drawing.Picture{}, err
	}
	request, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatching := context.AfterFunc(writing, func() {
		// After an erasure the turn starts over, and wants the picture if its message still stands.
		if !errors.Is(context.Cause(writing), erase.ErrForgotten) || t.isErased(ctx, asked) {
			cancel()
		}
	})
	defer stopWatching()
	picture, err := drawing.Draw(request, easel.Service, prompt)
	if media.WasFree(err) {
		err = errors.Join(err, easel.Allowances.Adjust(ctx, t.Session.Place, member, store.MediaUse{Pictures: -1}))
	}
	return picture, err
}

func (t *turn) isErased(ctx context.Context, m store.Message) bool {
	found, err := t.runner.Store.Messages(ctx, t.channel(), m.Seq, m.Seq)
	return err == nil && len(found) == 0
}

// drawingName returns the name, less its extension, by which a message's picture can be found after a crash.
func (t *turn) drawingName(asked store.Message) string {
	digest := sha256.Sum256([]byte(t.channel() + " " + asked.ID))
	return fmt.Sprintf("drawing-%x", digest[:4])
}

func (t *turn) isDrawing(call store.Call) bool {
	return skill.IsDrawing(t.Cast.Set, t.Persona, call.Name)
}

// finishDrawing gives a call that was cut short its result, by whether its picture is in the channel.
func (t *turn) finishDrawing(call *store.Call) {
	result := t.drawingResult(store.Drawing{}, context.Canceled)
	if found := t.findDrawing(); found.Post != "" {
		result = t.drawingResult(found, nil)
	}
	call.Result = result.Text
	call.Note = result.Note
	call.Drawing = result.Drawing
}

// findDrawing returns a picture that was posted for the turn and that no call has, if there is one.
func (t *turn) findDrawing() store.Drawing {
	finder, canFind := t.audience.(chat.FileFinder)
	if !canFind {
		return store.Drawing{}
	}
	for _, asked := range t.askersOfDrawings() {
		posted := finder.FindFile(t.runner.Lifetime, asked.ID, t.drawingName(asked))
		for _, id := range posted.IDs {
			if found := (store.Drawing{Post: id, Via: posted.Via}); !slices.Contains(t.calls.drawings.posted, found) {
				return found
			}
		}
	}
	return store.Drawing{}
}

// removeDrawings takes the pictures of a discarded reply away, except those of a reply that it was to replace.
func (t *turn) removeDrawings(ctx context.Context, reply store.Message) {
	drawings := slices.DeleteFunc(reply.Drawings(), func(d store.Drawing) bool {
		return slices.ContainsFunc(t.replaced, func(old store.Message) bool { return slices.Contains(old.Drawings(), d) })
	})
	if err := chat.RemoveDrawings(ctx, t.audience, drawings); err != nil && ctx.Err() == nil {
		t.runner.Log.Warn("could not delete a discarded picture", "channel", t.channel(), "error", err)
	}
}

// drawingSteps returns only the calls to draw of some speeches.
func drawingSteps(speeches []*speech) (steps []store.Step) {
	for _, s := range speeches {
		for _, call := range chat.CallsIn(s.snapshot().Steps) {
			if call.Name == toolcall.DrawPicture {
				steps = append(steps, store.Step{Calls: []store.Call{call}})
			}
		}
	}
	return steps
}
