package classify

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"omen/internal/testkit"
)

func trainOnTea() *Model {
	var examples []Example
	for label, messages := range map[string][]string{
		"order": {"pour me some tea please", "please pour the tea", "some coffee please", "pour me a coffee", "お茶をいれてください", "紅茶をいれて", "珈琲をください"},
		"talk":  {"the tea was cold", "that coffee was good", "my tea was bitter", "he was late", "お茶がおいしかった", "紅茶は苦かった", "珈琲がぬるかった"},
	} {
		for _, message := range messages {
			examples = append(examples, Example{label, Features(message)})
		}
	}
	return Train(examples)
}

func TestWhatIsLearntHoldsForNewMessages(t *testing.T) {
	model := trainOnTea()
	for message, isOrder := range map[string]bool{
		"pour us some cocoa": true,
		"pleasee":            true,
		"麦茶をいれて":             true,
		"the cocoa was hot":  false,
		"麦茶がつめたかった":          false,
	} {
		if odds := model.LogOdds(Features(message), "talk")["order"]; odds > 0 != isOrder {
			t.Errorf("the odds that %q is an order are %.1f", message, odds)
		}
	}
}

func TestNumbersAndSpacingMakeNoDifference(t *testing.T) {
	testkit.Equal(t, Features("take  5 coins"), Features("take 1000 coins"))
	testkit.Equal(t, Features("100円 あげる"), Features("5円あげる"))
}

func TestAnyTextHasFiniteOdds(t *testing.T) {
	model := trainOnTea()
	rapid.Check(t, func(t *rapid.T) {
		odds := model.LogOdds(Features(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))), "talk")
		if odds["talk"] != 0 || math.IsNaN(odds["order"]) || math.IsInf(odds["order"], 0) {
			t.Fatalf("the odds are %v", odds)
		}
	})
}
