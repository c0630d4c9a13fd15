package lexicon

// JapaneseI is a pattern for the common Japanese words for "I". It leaves out オレ and ボク, as
// they also begin words such as オレンジ.
const JapaneseI = `(?:私|わたし|わたくし|あたし|僕|ぼく|俺|おれ)`
