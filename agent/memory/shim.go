package memory

import "omen/internal/lexicon"

type termKind = lexicon.Kind

const hiraganaPair = lexicon.HiraganaPair

var (
	normalize = lexicon.Normalize
	termsOf   = lexicon.TermsOf
)
