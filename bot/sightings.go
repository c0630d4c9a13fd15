package bot

import "sync"

// sightingsKept is the least number of recent messages that have a sighting.
const sightingsKept = 10000

// sighting is what the bot made of a member's message when it last saw the message.
type sighting struct {
	// wasForBot is set if the message called for an answer, whether or not it got one.
	wasForBot bool
	// isUnjudged marks a message that was only read back. An earlier process may have answered it.
	isUnjudged  bool
	attachments int
}

// sightings remembers the latest messages by id, and holds none of their words.
type sightings struct {
	mu           sync.Mutex
	newer, older map[uint64]sighting
}

func (s *sightings) put(id string, seen sighting) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newer == nil || len(s.newer) >= sightingsKept {
		s.older = s.newer
		s.newer = map[uint64]sighting{}
	}
	s.newer[idNumber(id)] = seen
}

func (s *sightings) get(id string) (seen sighting, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen, found = s.newer[idNumber(id)]; !found {
		seen, found = s.older[idNumber(id)]
	}
	return seen, found
}
