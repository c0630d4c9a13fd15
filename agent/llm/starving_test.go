package llm

import (
	"testing"
	"testing/synctest"

	"omen/internal/testkit"
)

func TestBackgroundWorkGetsASlotThoughPeopleKeepWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &gate{slots: 1}
		_, leave, _ := g.enter(t.Context(), false)
		served := 0
		servedBeforeBackground := 0
		for i := range 3 * maxOvertakings {
			go func() {
				ctx, leave, _ := g.enter(t.Context(), i == 0)
				if i == 0 && ctx.Err() == nil {
					servedBeforeBackground = served
				}
				served++
				leave()
			}()
			synctest.Wait()
		}
		leave()
		synctest.Wait()
		testkit.Equal(t, servedBeforeBackground, maxOvertakings)
	})
}
