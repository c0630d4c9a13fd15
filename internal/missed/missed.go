// Package missed has what the bot and the agent must agree on about messages that a restart has left unanswered.
package missed

import "time"

// AnswerWithin is how old a missed message may be and still be answered.
const AnswerWithin = 10 * time.Minute
