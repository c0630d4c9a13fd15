package bot

import (
	"iter"
	"slices"
	"strings"

	"omen/internal/lazyregexp"
)

// This file keeps each server's own emoji.

// offeredEmoji is how many names the agent is given.
const offeredEmoji = 12

// emojiInfo is an emoji as Discord describes it. A Unicode emoji has only a name.
type emojiInfo struct {
	ID, Name  string
	Animated  bool
	Available *bool
	Roles     []string
}

// emojiSet has the emoji that anyone may use in a server, the most recently used first. It is
// their tags run together, as in "<:cat:1><a:wave:2>", which takes less RAM than a map or a slice.
type emojiSet string

var emojiName = lazyregexp.New(`^\w+$`)

// replacedBy returns the set for a new list. The emoji that were on offer stay in front.
func (s emojiSet) replacedBy(list []emojiInfo) emojiSet {
	var tags []string
	for _, e := range list {
		isUsable := len(e.Roles) == 0 && (e.Available == nil || *e.Available) && emojiName.MatchString(e.Name)
		switch {
		case isUsable && e.Animated:
			tags = append(tags, "<a:"+e.Name+":"+e.ID+">")
		case isUsable:
			tags = append(tags, "<:"+e.Name+":"+e.ID+">")
		}
	}
	next := emojiSet(strings.Join(tags, ""))
	for _, name := range slices.Backward(s.firstNames()) {
		next = next.withFirst(next.find(name))
	}
	return next
}

// all yields each emoji's name and tag.
func (s emojiSet) all() iter.Seq2[string, string] {
	return func(yield func(name, tag string) bool) {
		for tag := range strings.SplitAfterSeq(string(s), ">") {
			if tag == "" || !yield(tag[strings.Index(tag, ":")+1:strings.LastIndex(tag, ":")], tag) {
				return
			}
		}
	}
}

// find returns the tag for a name, or for one that differs only in case, or "".
func (s emojiSet) find(wanted string) (found string) {
	for name, tag := range s.all() {
		if name == wanted {
			return tag
		}
		if found == "" && strings.EqualFold(name, wanted) {
			found = tag
		}
	}
	return found
}

func (s emojiSet) firstNames() (names []string) {
	for name := range s.all() {
		if len(names) == offeredEmoji {
			break
		}
		names = append(names, name)
	}
	return names
}

// withFirst moves a tag to the front, if the set has it.
func (s emojiSet) withFirst(tag string) emojiSet {
	before, after, isFound := strings.Cut(string(s), tag)
	if !isFound || before == "" {
		return s
	}
	return emojiSet(tag + before + after)
}

func (d *directory) putEmoji(e directoryEvent) {
	if g, isKnown := d.guilds[e.Guild]; isKnown {
		g.emoji = g.emoji.replacedBy(e.Emojis)
		d.guilds[e.Guild] = g
	}
}

func (d *directory) emoji(guild string) emojiSet {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.guilds[guild].emoji
}

var emojiTag = lazyregexp.New(`<a?:\w+:\d+>`)

// noteEmojiIn moves the emoji of a member's text to the front of the server's set.
func (d *directory) noteEmojiIn(guild, text string) {
	for _, tag := range emojiTag.FindAllString(text, offeredEmoji) {
		d.change(func() {
			if g, isKnown := d.guilds[guild]; isKnown {
				g.emoji = g.emoji.withFirst(tag)
				d.guilds[guild] = g
			}
		})
	}
}
