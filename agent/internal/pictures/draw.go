// Package pictures draws a picture and posts it. A turn stores the call before the image server is asked,
// and makes no stored call again, so nothing is paid for twice. The call succeeds only once the
// picture is posted, so no reply tells of a picture that is not there.
package pictures

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/limit"
	"omen/agent/internal/media"
	"omen/agent/internal/media/drawing"
	"omen/agent/skill"
	"omen/store"
)

// Drawer has what every picture is drawn with.
type Drawer struct {
	Service    media.Service
	Allowances limit.Allowances
	Store      store.Store
	Log        *diag.Log
	// Lifetime ends when the agent stops waiting for its turns.
	Lifetime context.Context
}

// Tally has what a turn has drawn, in this attempt and in earlier ones.
type Tally struct {
	// calls counts the calls, whatever came of them.
	calls  int
	posted []store.Drawing
}

// Add counts a call. posted is empty if no picture came of it.
func (t *Tally) Add(posted store.Drawing) {
	t.calls++
	if posted.Post != "" {
		t.posted = append(t.posted, posted)
	}
}

// Order says for whom a turn draws, and where the picture goes.
type Order struct {
	Drawer
	Place    store.Place
	Audience chat.Audience
	Speaker  chat.Speaker
	// Lang is that of the note beneath the reply.
	Lang string
	// Askers has the turn's messages, each of which may get one picture, in that order.
	Askers []store.Message
	Tally  *Tally
}

// Draw draws and posts the picture of the next asker. ctx bounds the call. writing ends sooner, at a stop
// or an erasure, which a picture that is paid for may outlast.
func (o Order) Draw(ctx, writing context.Context, prompt string) skill.Result {
	if o.Tally.calls >= len(o.Askers) {
		return o.alreadyDrawn()
	}
	posted, err := o.drawAndPost(ctx, writing, o.Askers[o.Tally.calls], prompt)
	o.Tally.Add(posted)
	return o.result(posted, err)
}

// Finish returns the result of a call that was cut short, by whether its picture is in the channel.
func (o Order) Finish() skill.Result {
	if found := o.findPosted(); found.Post != "" {
		return o.result(found, nil)
	}
	return o.result(store.Drawing{}, context.Canceled)
}

func (o Order) drawAndPost(ctx, writing context.Context, asked store.Message, prompt string) (store.Drawing, error) {
	poster, showsFiles := o.Audience.(chat.FilePoster)
	if !showsFiles {
		return store.Drawing{}, errShowsNoPictures
	}
	if !poster.MayPostFiles() {
		return store.Drawing{}, chat.ErrMayNotPostFiles
	}
	picture, err := o.buyPicture(ctx, writing, asked, prompt)
	if err != nil {
		return store.Drawing{}, err
	}
	if writing.Err() != nil && o.isErased(ctx, asked) {
		return store.Drawing{}, context.Canceled
	}
	description, _, _ := strings.Cut(prompt, "\n")
	if writing.Err() != nil { // An edit or an erasure may have taken words that the description repeats.
		description = ""
	}
	posted, err := poster.PostFile(ctx, chat.FilePost{
		Speaker: o.Speaker, Key: o.fileName(asked),
		Name: o.fileName(asked) + "." + picture.Format, Type: "image/" + picture.Format,
		Data: picture.Data, Description: description,
	})
	if err != nil {
		return store.Drawing{}, fmt.Errorf("%w: %w", chat.ErrNotPosted, err)
	}
	return store.Drawing{Post: posted.IDs[0], Via: posted.Via}, nil
}

// buyPicture counts a picture against the day's limits, unless the server has plainly drawn none.
func (o Order) buyPicture(ctx, writing context.Context, asked store.Message, prompt string) (drawing.Picture, error) {
	member := asked.Author
	if err := o.Allowances.Take(ctx, o.Place, member, store.MediaUse{Pictures: 1}); err != nil {
		return drawing.Picture{}, err
	}
	request, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatching := context.AfterFunc(writing, func() {
		// After an erasure the turn starts over, and wants the picture if its message still stands.
		if !errors.Is(context.Cause(writing), erase.ErrForgotten) || o.isErased(ctx, asked) {
			cancel()
		}
	})
	defer stopWatching()
	picture, err := drawing.Draw(request, o.Service, prompt)
	if media.WasFree(err) {
		err = errors.Join(err, o.Allowances.Adjust(ctx, o.Place, member, store.MediaUse{Pictures: -1}))
	}
	return picture, err
}

func (o Order) isErased(ctx context.Context, m store.Message) bool {
	found, err := o.Store.Messages(ctx, o.Place.Channel, m.Seq, m.Seq)
	return err == nil && len(found) == 0
}

// fileName returns the name, less its extension, by which a message's picture can be found after a crash.
func (o Order) fileName(asked store.Message) string {
	digest := sha256.Sum256([]byte(o.Place.Channel + " " + asked.ID))
	return fmt.Sprintf("drawing-%x", digest[:4])
}

// findPosted returns a picture that was posted for the turn and that no call has, if there is one.
func (o Order) findPosted() store.Drawing {
	finder, canFind := o.Audience.(chat.FileFinder)
	if !canFind {
		return store.Drawing{}
	}
	for _, asked := range o.Askers {
		posted := finder.FindFile(o.Lifetime, asked.ID, o.fileName(asked))
		for _, id := range posted.IDs {
			if found := (store.Drawing{Post: id, Via: posted.Via}); !slices.Contains(o.Tally.posted, found) {
				return found
			}
		}
	}
	return store.Drawing{}
}
