package llm

import "omen/agent/llm/internal/sift"

// siftAndTrim is sift.Stream for a request that may have a Trim. It reads no further than the speaker's words.
func siftAndTrim(next func() (string, bool), show func(string), options sift.Options, trim func(string, bool) (string, bool)) sift.Result {
	if trim == nil {
		return sift.Stream(next, show, options)
	}
	options.KeepsOthersOpening = true
	isOver := false
	nextUnlessOver := func() (string, bool) {
		if isOver {
			return "", false
		}
		return next()
	}
	shown := ""
	showOwn := func(text string) {
		var own string
		if own, isOver = trim(text, true); own != shown {
			shown = own
			show(own)
		}
	}
	sifted := sift.Stream(nextUnlessOver, showOwn, options)
	sifted.Text, _ = trim(sifted.Text, false)
	return sifted
}
