package storage

import (
	"context"
	"encoding/json"

	"omen/store"
)

// A store that cannot keep reports keeps the replies alone.

func (e *extended) SaveReportedReply(ctx context.Context, channel string, epoch int64, reply store.Message, _ json.RawMessage) (store.Message, error) {
	return e.SaveReply(ctx, channel, epoch, reply)
}

func (*extended) Report(context.Context, string, int64) (store.Reported, json.RawMessage, error) {
	return store.Reported{}, nil, nil
}

func (*extended) RecentlyReported(context.Context, string, int) ([]store.Reported, error) {
	return nil, nil
}

func (*extended) Follow(_ context.Context, pointers []store.Pointer) ([]store.Pointed, error) {
	return make([]store.Pointed, len(pointers)), nil
}
