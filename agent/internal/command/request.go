package command

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strconv"
	"time"

	"golang.org/x/text/unicode/norm"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/agent/persona"
	"omen/internal/i18n"
)

// This file has the request, and the helpers that several commands share.

var (
	needsRight    = i18n.Text{EN: "That needs the %s permission.", JA: "この操作には「%s」の権限が必要です。"}
	notSaved      = i18n.Text{EN: "Nothing was changed: %s.", JA: "何も変更していません：%s。"}
	notDownloaded = i18n.Text{EN: "the file could not be downloaded, or is larger than %d MiB", JA: "ファイルを取得できないか、%d MiB を超えています"}
	eraseLabel    = i18n.Text{EN: "Erase", JA: "消す"}
	cancelLabel   = i18n.Text{EN: "Cancel", JA: "やめる"}
	cancelled     = i18n.Text{EN: "Nothing was erased.", JA: "何も消していません。"}
)

// request is one use of a command.
type request struct {
	Caller
	ctx  context.Context
	args Args
	// state is what was in force in the caller's channel at the time now.
	state chat.State
	now   time.Time
	do    *Operations
}

// say answers the caller alone.
func (r *request) say(text i18n.Text, args ...any) (Answer, error) {
	return Answer{Text: text.In(r.Lang, args...)}, nil
}

// announce answers the whole channel.
func (r *request) announce(text i18n.Text, args ...any) (Answer, error) {
	return Answer{Text: text.In(r.Lang, args...), Public: true}, nil
}

func (r *request) refuse(right Right) (Answer, error) {
	return r.say(needsRight, rightNames[right].In(r.Lang))
}

// speakingPlace is the place for a persona's turn, in which the server's language wins over the caller's.
func (r *request) speakingPlace() chat.Place {
	place := r.Place
	place.Lang = cmp.Or(r.state.Server.Lang, place.Lang)
	return place
}

// flag returns the value of an option of the kind Flag, or nil if it was not given.
func (r *request) flag(name string) *bool {
	value, given := r.args[name]
	if !given {
		return nil
	}
	return new(value == "true")
}

// parseNumber reads a whole number, also in a Japanese keyboard's full-width digits.
func parseNumber(text string) (int, error) { return strconv.Atoi(norm.NFKC.String(text)) }

func (r *request) member() manage.Member {
	return manage.Member{ID: r.User, Name: r.Name, Roles: r.Roles, IsModerator: r.may(ManageMessages), Place: r.speakingPlace(), Audience: r.Audience}
}

func (r *request) isLockedOut() bool { return r.state.IsLocked() && !r.may(ManageChannels) }

// findPersona returns the persona whom a name or a description plainly means, or else the nearest.
func (r *request) findPersona(name string) (found *persona.Persona, nearest []*persona.Persona) {
	if p := r.state.Cast.Find(name); p != nil {
		return p, nil
	}
	if r.state.Cast.Barred(name) != nil { // A search might find someone else by that name.
		return nil, nil
	}
	nearest, isClear := r.state.Cast.Search(r.ctx, name, MaxChoices, suggestPatience)
	if isClear {
		return nearest[0], nil
	}
	return nil, nearest
}

// sayFault answers a persona.Fault in the caller's language, and passes on any other error.
func (r *request) sayFault(err error) (Answer, error) {
	if f, ok := errors.AsType[persona.Fault](err); ok {
		return r.say(notSaved, f.Text.In(r.Lang, f.Args...))
	}
	return Answer{}, err
}

func (r *request) download(option string, limit int) ([]byte, error) {
	if file, ok := r.Files[r.args[option]]; ok {
		if data, err := chat.Download(r.ctx, file, limit); err == nil {
			return data, nil
		}
	}
	return nil, persona.Fault{Text: notDownloaded, Args: []any{limit >> 20}}
}

// confirm asks before something is erased. One button runs the command again with confirm:yes.
// The other sends confirm:no, which the Runner answers without running the command.
func (r *request) confirm(question string) (Answer, error) {
	confirmed := maps.Clone(r.args)
	confirmed["confirm"] = "yes"
	return Answer{Text: question, Buttons: []Button{
		{Label: eraseLabel.In(r.Lang), Args: confirmed, Danger: true},
		{Label: cancelLabel.In(r.Lang), Args: Args{"confirm": "no"}},
	}}, nil
}

func (r *request) isConfirmed() bool { return r.args["confirm"] == "yes" }
func (r *request) isCancelled() bool { return r.args["confirm"] == "no" }
