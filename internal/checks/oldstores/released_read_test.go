package oldstores

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"omen/internal/testkit"
	"omen/store"
)

// listing has a line for each value that was read, such as `Facts(hall)[0].Text = "…"`.
// Fields go by their Go names, so a renamed JSON key shows as a lost value.
type listing struct {
	*testing.T
	lines []string
}

// readAll lists what each of the store's reading methods returns.
func readAll(t *testing.T, s store.Store) []string {
	ctx := t.Context()
	l := &listing{T: t}
	testkit.Must(t, s.Whole(ctx))
	l.result("Servers")(s.Servers(ctx))
	l.result("SpeakingFirst")(s.SpeakingFirst(ctx))
	l.result("Unanswered")(s.Unanswered(ctx))
	for _, minutes := range []int{60, 300} {
		l.result("QuietChannels(%d)", minutes)(s.QuietChannels(ctx, at(minutes)))
		l.result("DueJobs(%d)", minutes)(s.DueJobs(ctx, at(minutes)))
	}
	for _, person := range []string{"haru", "natsu", "aki", "fuyu"} {
		l.result("ChannelsOf(%s)", person)(s.ChannelsOf(ctx, person))
	}
	for _, server := range []string{"home", "left", direct.ServerKey()} {
		l.readServer(s, server)
	}
	for _, place := range places {
		l.readChannel(s, place)
	}
	slices.Sort(l.lines)
	return l.lines
}

func (l *listing) readServer(s store.Store, server string) {
	ctx := l.Context()
	l.result("Server(%s)", server)(s.Server(ctx, server))
	l.result("Sessions(%s)", server)(s.Sessions(ctx, server))
	l.result("Personas(%s)", server)(s.Personas(ctx, server))
	for _, persona := range []string{"nagi", "toki"} {
		l.result("Life(%s, %s)", server, persona)(s.Life(ctx, server, persona))
		l.result("Avatar(%s, %s)", server, persona)(s.Avatar(ctx, server, persona))
	}
	here, everywhere, err := s.Spent(ctx, server, day)
	l.result("Spent(%s)", server)([]store.Usage{here, everywhere}, err)
}

func (l *listing) readChannel(s store.Store, place store.Place) {
	ctx := l.Context()
	channel := place.Channel
	l.result("Session(%s)", channel)(s.Session(ctx, place))
	l.result("Parked(%s)", channel)(s.Parked(ctx, channel))
	l.result("Summaries(%s)", channel)(s.Summaries(ctx, channel, 0))
	l.result("Summaries(%s, latest)", channel)(s.Summaries(ctx, channel, 1))
	l.result("Facts(%s)", channel)(s.Facts(ctx, channel))
	l.result("Embeddings(%s)", channel)(s.Embeddings(ctx, channel, 0, store.End))
	messages, err := s.Messages(ctx, channel, 0, store.End)
	l.result("Messages(%s)", channel)(messages, err)
	for _, m := range messages {
		for _, id := range m.IDs() {
			found, err := s.Message(ctx, channel, id)
			l.result("Message(%s, %s).Seq", channel, id)(found.Seq, err)
		}
	}
}

// result returns a function that takes a method's results, and lists them under a name.
func (l *listing) result(format string, args ...any) func(any, error) {
	return func(value any, err error) {
		name := fmt.Sprintf(format, args...)
		if err != nil {
			l.Fatalf("%s: %v", name, err)
		}
		l.addValue(name, reflect.ValueOf(value))
	}
}

func (l *listing) addValue(path string, value reflect.Value) {
	kind := value.Kind()
	isBytes := kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8
	switch {
	case value.Type() == reflect.TypeFor[time.Time]():
		l.addLine(path, value.Interface().(time.Time).Format(time.RFC3339Nano))
	case kind == reflect.String || isBytes:
		l.addLine(path, fmt.Sprintf("%q", value))
	case kind == reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() {
				l.addValue(path+"."+field.Name, value.Field(i))
			}
		}
	case kind == reflect.Slice:
		l.addLine(path+" length", fmt.Sprint(value.Len()))
		for i := range value.Len() {
			l.addValue(fmt.Sprintf("%s[%d]", path, i), value.Index(i))
		}
	case kind == reflect.Map:
		l.addLine(path+" length", fmt.Sprint(value.Len()))
		for key, element := range value.Seq2() {
			l.addValue(fmt.Sprintf("%s[%v]", path, key), element)
		}
	default:
		l.addLine(path, fmt.Sprint(value))
	}
}

func (l *listing) addLine(path, value string) { l.lines = append(l.lines, path+" = "+value) }
