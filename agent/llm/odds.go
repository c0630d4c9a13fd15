package llm

import (
	"encoding/json"
	"math"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// tokensWeighed is how many rival tokens are asked for. Some servers list no more than five.
const tokensWeighed = 5

// Odds says how likely a reply was to open with each of the likeliest tokens. The tokens are in
// lower case, with no spaces.
type Odds map[string]float64

// readOdds takes a chunk's logprobs. It returns nil if they have no token but blanks, or cannot be read.
func readOdds(data json.RawMessage) Odds {
	var logprobs openai.ChatCompletionStreamChoiceLogprobs
	if json.Unmarshal(data, &logprobs) != nil {
		return nil
	}
	for _, position := range logprobs.Content {
		if strings.TrimSpace(position.Token) == "" {
			continue
		}
		odds := Odds{}
		for _, rival := range position.TopLogprobs {
			odds[strings.ToLower(strings.TrimSpace(rival.Token))] += math.Exp(rival.Logprob)
		}
		return odds
	}
	return nil
}
