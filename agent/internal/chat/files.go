package chat

import (
	"context"
	"errors"
	"time"
)

// MaxFileSize is the largest file that can be posted, in bytes. It is Discord's limit.
const MaxFileSize = 10 << 20

// These refuse a file before anything is sent.
var (
	ErrMayNotPostFiles = errors.New("the bot may not attach files in the channel; give it Attach Files")
	ErrFileTooLarge    = errors.New("the file is larger than 10 MiB")
)

// ErrNotPosted marks the failure to post a file that has been made, and perhaps paid for.
var ErrNotPosted = errors.New("the file could not be posted")

// FilePoster is an Audience that can post a file under a speaker's name. The Audience's Remove
// takes such a post away.
type FilePoster interface {
	// MayPostFiles is worth asking before a file is paid for.
	MayPostFiles() bool
	// PostFile makes one post. Its Via may differ from that of the speaker's other posts.
	PostFile(ctx context.Context, file FilePost) (Posted, error)
}

// FilePost is a post that has a file and no words.
type FilePost struct {
	Speaker Speaker
	// Key keeps a retried post from appearing twice. No two files may share one. It may be empty.
	Key string
	// Name is the file's name, in ASCII, and Type its media type, such as image/png.
	Name, Type string
	Data       []byte
	// Description is the alternative text, if any.
	Description string
	// Voice, if not nil, has an Ogg Opus file shown as a voice message where that is possible.
	Voice *Waveform
}

// Waveform is what a voice message shows of its sound.
type Waveform struct {
	Duration time.Duration
	// Levels has the loudness of up to 256 equal stretches.
	Levels []byte
}
