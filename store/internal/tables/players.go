package tables

import (
	"context"
	"slices"

	"omen/internal/spelling"
	"omen/store"
	"omen/store/internal/erasure"
)

var players = records("players", OfChannel, 2) // member: store.Player

func dropPlayers(t *txn, c *channel, plan *erasure.Plan) (dropped bool) {
	if plan.Person == "" && plan.Before.IsZero() {
		return false
	}
	for _, p := range t.players(c.Channel) {
		if p.Member == plan.Person || p.Time.Before(plan.Before) {
			dropped = true
			t.remove(players, c.Channel, []byte(p.Member))
		}
	}
	return dropped
}

func (t *txn) players(channel string) []store.Player {
	return list[store.Player](t, players, Span{Owner: channel})
}

func (s *Store) Players(ctx context.Context, channel string) ([]store.Player, error) {
	return read(ctx, s, func(t *txn) []store.Player { return t.players(channel) })
}

func (s *Store) SavePlayer(ctx context.Context, place store.Place, epoch int64, player store.Player, most int) error {
	_, err := s.updateChannel(ctx, place, func(t *txn, c *channel) {
		if c.Epoch != epoch { // The player may have kept a description that has since been erased.
			t.fail(store.ErrStale)
		}
		all := t.players(c.Channel)
		others := slices.DeleteFunc(slices.Clone(all), func(p store.Player) bool { return p.Member == player.Member })
		if len(others) < len(all) {
			t.revise(c)
		}
		switch {
		case player.Name == "":
			t.remove(players, c.Channel, []byte(player.Member))
		case slices.ContainsFunc(others, func(p store.Player) bool { return spelling.IsSameName(p.Name, player.Name) }):
			t.fail(store.ErrNameTaken)
		case len(others) >= most:
			t.fail(store.ErrChannelFull)
		default:
			t.put(players, c.Channel, []byte(player.Member), player)
			t.indexPerson(player.Member, c.Channel)
			c.updateOldest(player.Time)
		}
	})
	return err
}

func (s *Store) AddRoll(ctx context.Context, place store.Place, lang string, roll store.Message) error {
	_, err := s.updateChannel(ctx, place, func(t *txn, c *channel) {
		if t.hasSeen(c, roll.ID) {
			return
		}
		c.openConversation(lang)
		saved := roll
		c.assignSeq(&saved)
		t.putMessage(c, saved)
	})
	return err
}
