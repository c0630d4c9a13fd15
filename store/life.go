package store

import "time"

// Life is how one persona is doing in one server. It holds only numbers, times
// and ids, so it can carry nothing from one channel to another.
type Life struct {
	// At is the last tick that has been simulated. Zero means that the life has not begun.
	At     time.Time          `json:"at"`
	Levels map[string]float64 `json:"levels"`
	// Deeds are those of the last day, and end with the present one.
	Deeds []Deed `json:"deeds"`
	Gifts []Gift `json:"gifts,omitempty"`
	// Open is set while the present deed is only the rules' choice, which nobody
	// has seen and a model may replace.
	Open   bool      `json:"open,omitempty"`
	Talked time.Time `json:"talked,omitzero"`
	Woken  time.Time `json:"woken,omitzero"`
}

// Deed is one action, done or under way.
type Deed struct {
	Action string    `json:"action"`
	Began  time.Time `json:"began"`
	Ends   time.Time `json:"ends"`
	// Failed marks an action that failed its random roll.
	Failed bool `json:"failed,omitempty"`
	// Event numbers, from 1, the action's event that happened.
	Event int `json:"event,omitempty"`
}

// Gift is something that a persona was given.
type Gift struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
}
