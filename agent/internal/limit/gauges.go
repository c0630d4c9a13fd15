package limit

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"omen/agent/internal/media"
	"omen/internal/i18n"
	"omen/store"
)

var (
	picturesToday = i18n.Text{EN: "Pictures today", JA: "今日の絵"}
	audioToday    = i18n.Text{EN: "Audio today (min:sec)", JA: "今日の音声（分:秒）"}
	usedOfLimit   = i18n.Text{EN: "%s of %s", JA: "%s / %s"}
	usedFreely    = i18n.Text{EN: "%s, with no limit", JA: "%s（上限なし）"}
)

// Gauges tells how much of the day's pictures and audio is used, for the services that are on.
type Gauges struct {
	Allowances Allowances
	Services   media.Config
}

// Gauge is the day's use of pictures, or of audio, against its limits.
type Gauge struct {
	Title          i18n.Text
	Server, Member i18n.Text
}

// Read returns a gauge for each service that is on. If none is, it does not read the store.
func (g Gauges) Read(ctx context.Context, place store.Place, member string) (gauges []Gauge, _ error) {
	hasPictures := g.Services.Image.IsOn()
	hasAudio := g.Services.HasAudio()
	if !hasPictures && !hasAudio {
		return nil, nil
	}
	used, err := g.Allowances.Today(ctx, place)
	if err != nil {
		return nil, err
	}
	own := used.ByMember[member]
	daily := g.Allowances.Daily
	share := g.Allowances.MembersShare()
	if hasPictures {
		gauges = append(gauges, Gauge{
			Title:  picturesToday,
			Server: against(used.Total.Pictures, daily.Pictures, strconv.Itoa),
			Member: against(own.Pictures, share.Pictures, strconv.Itoa),
		})
	}
	if hasAudio {
		gauges = append(gauges, Gauge{
			Title:  audioToday,
			Server: against(used.Total.Audio, daily.Audio, minutesAndSeconds),
			Member: against(own.Audio, share.Audio, minutesAndSeconds),
		})
	}
	return gauges, nil
}

func against[Amount int | time.Duration](used, limit Amount, write func(Amount) string) i18n.Text {
	if limit == 0 {
		return usedFreely.With(write(used))
	}
	return usedOfLimit.With(write(used), write(limit))
}

func minutesAndSeconds(d time.Duration) string {
	seconds := int(d.Round(time.Second).Seconds())
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// WithCommas groups the digits of a count in threes, as both languages do.
func WithCommas[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
