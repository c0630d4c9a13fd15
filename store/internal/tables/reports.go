package tables

import (
	"context"
	"encoding/json"
	"slices"

	"omen/store"
)

// A session lists its reports' ids, and an id gives the keys of all the report's rows. So a turn
// can add one report and push out another without a read.
var (
	reports = records("reports", OfChannel, 2) // id: the report
	// The owners of reportsByTime are no channels. It has that shape in order to be read from its end.
	reportsByTime = index("reports_by_time", OfChannel, 2) // listOf a server, id and channel: the reply's Seq
)

// listOf returns the owner of a server's rows in reportsByTime, or with "" that of all servers' rows.
func listOf(server string) string { return "reports of " + server }

// listsOf returns the lists that have a channel's reports. A DM is in none.
func listsOf(c *channel) []string {
	if c.Server == "" {
		return nil
	}
	return []string{listOf(""), listOf(c.Server)}
}

func listKey(c *channel, id int64) []byte { return append(seqKey(id), c.Channel...) }

// reportID sorts by time. It is the same if the write is run again, and differs between replies
// of the same moment.
func reportID(reply store.Message) int64 { return reply.Time.UnixMicro()*1000 + reply.Seq%1000 }

// putReport stores a report in place of any that the reply has, and returns its id.
func (t *txn) putReport(c *channel, reply store.Message, report json.RawMessage) (id int64) {
	id = reportID(reply)
	t.dropReports(c, reply.Report, id)
	if len(c.Reports) >= store.MaxReports {
		t.dropReports(c, c.Reports[0])
	}
	c.Reports = append(c.Reports, id)
	t.put(reports, c.Channel, seqKey(id), report)
	t.listReport(c, id, reply.Seq)
	return id
}

func (t *txn) listReport(c *channel, id, seq int64) {
	for _, list := range listsOf(c) {
		t.putRaw(reportsByTime, list, listKey(c, id), seqKey(seq))
	}
}

// dropReports passes over any id that the channel does not keep.
func (t *txn) dropReports(c *channel, ids ...int64) {
	for _, id := range ids {
		i := slices.Index(c.Reports, id)
		if i < 0 {
			continue
		}
		c.Reports = slices.Concat(c.Reports[:i], c.Reports[i+1:])
		t.remove(reports, c.Channel, seqKey(id))
		for _, list := range listsOf(c) {
			t.remove(reportsByTime, list, listKey(c, id))
		}
	}
}

// dropReportsOf removes the reports of the replies that have lost their words. read has those replies
// as they were, among others. A retry hands takes on to another reply, and their reports go with them.
func (t *txn) dropReportsOf(c *channel, lost, read []store.Message) {
	isLost := map[int64]bool{}
	for _, m := range lost {
		isLost[m.Seq] = true
	}
	var orphans []int64
	heirs := map[int64]int64{}
	for _, m := range read {
		if m.Report == 0 && m.OtherTakes == nil {
			continue
		}
		for _, take := range m.Takes() {
			switch {
			case !slices.Contains(c.Reports, take.Report):
			case isLost[m.Seq]:
				orphans = append(orphans, take.Report)
			default:
				heirs[take.Report] = m.Seq
			}
		}
	}
	for _, id := range orphans {
		if seq, isHandedOn := heirs[id]; isHandedOn {
			t.listReport(c, id, seq)
		} else {
			t.dropReports(c, id)
		}
	}
}

func (t *txn) reported(channel string, seq int64) store.Reported {
	return store.Reported{
		Place: get[store.Session](t, sessions, channel, nil).Place,
		Reply: get[store.Message](t, messages, channel, seqKey(seq)),
	}
}

func (s *Store) Report(ctx context.Context, channel string, seq int64) (store.Reported, json.RawMessage, error) {
	var report json.RawMessage
	found, err := read(ctx, s, func(t *txn) store.Reported {
		found := t.reported(channel, seq)
		report = get[json.RawMessage](t, reports, channel, seqKey(found.Reply.Report))
		return found
	})
	return found, report, err
}

func (s *Store) RecentlyReported(ctx context.Context, server string, limit int) ([]store.Reported, error) {
	if limit <= 0 {
		return nil, nil
	}
	// The rows of takes that are not chosen are passed over, so more rows than the limit may be needed.
	for wanted := limit; ; wanted *= 2 {
		isAll := false
		found, err := read(ctx, s, func(t *txn) (found []store.Reported) {
			rows := t.rows(reportsByTime, Span{Owner: listOf(server), Last: wanted})
			isAll = len(rows) < wanted
			for _, row := range rows {
				id, channel := keySeq(row.Key), string(row.Key[len(seqKey(0)):])
				if r := t.reported(channel, keySeq(row.Value)); r.Reply.Report == id {
					found = append(found, r)
				}
			}
			return found
		})
		if err != nil || isAll || len(found) >= limit {
			return found[:min(len(found), limit)], err
		}
	}
}

func (s *Store) Follow(ctx context.Context, pointers []store.Pointer) ([]store.Pointed, error) {
	return read(ctx, s, func(t *txn) []store.Pointed {
		found := make([]store.Pointed, len(pointers))
		for i, p := range pointers {
			found[i] = t.follow(p)
		}
		return found
	})
}

func (t *txn) follow(p store.Pointer) (found store.Pointed) {
	isSame := func(revised, unix int64) bool { return revised <= p.Revision && (p.Unix == 0 || p.Unix == unix) }
	switch {
	case p.Message != 0:
		if m := get[*store.Message](t, messages, p.Channel, seqKey(p.Message)); m != nil && isSame(m.Revised, m.Time.Unix()) {
			found.Message = m
		}
	case p.Summary != 0:
		if s := get[*store.Summary](t, summaries, p.Channel, seqKey(p.Summary)); s != nil && isSame(s.Revised, s.Time.Unix()) {
			found.Summary = s
		}
	case p.Fact != 0: // A fact that is changed gets a new id.
		if f := get[*store.Fact](t, facts, p.Channel, seqKey(p.Fact)); f != nil && isSame(0, f.Time.Unix()) {
			found.Fact = f
		}
	}
	return found
}
