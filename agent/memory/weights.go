package memory

var w = struct {
	kinds                                                             [termKinds]float32
	family, k1, b                                                     float32
	feedback, feedbackDocs, feedbackTerms, feedbackOther              float32
	forward, back, fade, fadeBytes, answer                            float32
	sittingK1, sittingB, sittingFactor, sittingShare                  float32
	dateFactor, dateShare, daysAfter, daysBefore, after, before, year float32
	speaker, when                                                     float32
	substance, cost, personal, timed, asking, opening                 float32
	meaning, meaningFrom, meaningCurve, leastBest, floor              float32
}{
	kinds: [termKinds]float32{1, 0.7, 0.7, 0.6, 0.4, 0.2}, family: 0.4, k1: 0.6, b: 0.4,
	feedback: 0.25, feedbackDocs: 6, feedbackTerms: 16, feedbackOther: 0.7,
	forward: 0.25, back: 0.32, fade: 0.9, fadeBytes: 400, answer: 0.3,
	sittingK1: 1.2, sittingB: 0.6, sittingFactor: 0.65, sittingShare: 0.15,
	dateFactor: 2, dateShare: 0.5, daysAfter: 10, daysBefore: 4, after: 0.8, before: 0.4, year: 0.2,
	speaker: 2.5, when: 1.5, substance: 0.5, cost: 0.4, personal: 1.5, timed: 1.2, asking: 0.9, opening: 1.1,
	meaning: 0.3, meaningFrom: 0.65, meaningCurve: 0.3, leastBest: 4, floor: 0.02,
}
