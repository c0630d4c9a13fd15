package when

import (
	"regexp"
	"sync"
)

// form is one way to write a piece. Its pattern matches folded text.
type form struct {
	pattern *regexp.Regexp
	// read reports false if the words mean something else where they stand.
	read func(match) (piece, bool)
}

// These are the parts of patterns. A reader finds each by the name of its group.
const (
	monthName = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	dayName   = `(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu|thurs?|fri)`
	ordinal   = `(?:st|nd|rd|th)`
	hour      = `(?P<hour>\d\d?)`
	minute    = `(?P<minute>\d\d)`
	meridiem  = `(?P<meridiem>[ap]\.m\b\.?|[ap]m\b)`

	unit     = `(?:seconds?|secs?|minutes?|minuets|mintues|mins?|hours?|hrs?|days?|weeks?|wks?|months?|years?)`
	quantity = `(?:\d+(?:\.\d+)?|an?|another|(?:a )?couple(?: of)?|half(?: an?)?|a half|(?:a |3 )?quarters? (?:of )?an)`
	// amount is "2 hours", "an hour and a half", "1h30" or "1時間半".
	amount = `(?:\b` + quantity + `(?: and a half| more)?[ -]?` + unit + `(?: and a half)?\b|\b(?:\d+(?:\.\d+)?[smhdw])+(?:\d\d?)?\b|` +
		`\b(?:\d+(?:hrs?|mins?)){2}\b|\d+(?:\.\d+)? ?(?:秒間?|分間?|時間半?|日間?|週間|[かヶカケ]月|年)|半日|半年)`
	length = `(?P<length>` + amount + `(?:(?:,? and |, | |と)?` + amount + `)*)`
	about  = `(?:(?:about|around|like|exactly|roughly|just) |~)?`
	approx = `(?:[くぐ]らい|ほど)?`

	mealOrWork = `(?:work|school|class|breakfast|lunch|dinner|supper|bed)`
)

// grammar has longer forms before the forms that they contain, as each takes its words
// out of the text.
var grammar = sync.OnceValue(func() []form {
	var forms []form
	add := func(read func(match) (piece, bool), pattern string) {
		forms = append(forms, form{regexp.MustCompile(pattern), read})
	}

	add(readInstant, `\b\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:z\b|[+-]\d\d:?\d\d)|<t:(?P<unix>\d{1,11})(?::\w)?>`)
	add(as(repeating), `\b(?:every ?day|(?:every|each) (?:other |single )?(?:`+amount+`|`+unit+`|`+dayName+`|morning|afternoon|evening|night|week(?:day|end)|sat|sun)|`+
		`daily|hourly|nightly|weekly|monthly|weekdays|weekends|(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b|毎(?:[日朝晩夜週月年]|時間?)|隔[週日]|平日|`+amount+`(?:ごと|おき|毎)`)
	add(as(choice), `\b(?:between \d[\d:]*(?: ?[ap]m)? and |\d\d?(?: or |-|~))\d[\d:]* ?(?:`+unit+`|[ap]m)\b|\bbetween \d[\d:]* and \d[\d:]*|\b\d\d?[~、か-]\d\d?(?:時間?|分|日)後?`)
	add(as(bygone), length+` ago\b|\b(?:yesterday|last (?:night|week|month|year|`+dayName+`))\b|一?昨[日夜晩]|きのう|おととい|先[週月]|去年`)

	add(as(date), `\b\d{4}[-/]\d\d?[-/]\d\d?(?:t|\b)|(?:\d{4}年|来年の?|今年の?)?\d\d?月 ?\d\d?日|\b\d\d?/\d\d?(?:/\d{4})?\b`)
	add(as(date), `\b(?:the )?\d\d?`+ordinal+`? (?:of )?`+monthName+`\b(?:,? 20\d\d\b)?|\b`+monthName+`\.? (?:the )?\d\d?`+ordinal+`?\b(?:,? 20\d\d\b)?`)

	add(as(date), `\b(?:new year'?s (?:eve|day)|(?:christmas|xmas) (?:eve|day))\b|大晦日|大みそか|元日`)

	// Hours come before lengths, as 8時30分 and "10 minutes to 5" hold one.
	add(readJapaneseClock, `(?P<meridiem>午前|午後|\b[ap]m)? ?`+hour+` ?(?:時|じ)(?P<other>間|的|停止|限|かん|ゃ)?(?: ?(?P<half>半)| ?(?P<minute>\d\d?) ?分(?P<to>前)?)?`)
	add(readSpokenClock, `\b(?:(?P<fraction>half|(?:a )?quarter)|(?P<minute>\d\d?)(?: min(?:ute)?s?)?) (?P<way>past|after|to|till?) (?:`+hour+`|(?P<noon>noon|midnight))(?: ?`+meridiem+`|\b)`)
	add(readClock, `\b`+hour+`(?:[:. ]?`+minute+`)?(?::00)? ?`+meridiem)
	add(readClock, `(?:(?P<meridiem>午前|午後) ?|\b)`+hour+`:`+minute+`(?::\d\d(?:\.\d+)?)?(?:ish)?\b|\b`+hour+` ?o'? ?clock\b`)

	add(readLead, length+` (?:before(?:hand)?|earlier|early|ahead(?: of)?|in advance|prior(?: to)?)\b|`+length+approx+`前|\b(?:the|a) day before\b|前日`)
	add(readDelay, `\b(?:in|after|within) `+about+length+`(?:'? time\b| from now\b)?|`+length+` (?:from now|later|(?:are|is) up|(?:have|has) passed)\b|`+
		`(?:今から|いまから|あと|後)`+length+approx+`(?:後|したら|[経た]ったら|で)?|`+length+approx+`(?:後|ご|あと|したら|[経た]ったら|[経た]った頃)`)

	add(readNearDay, `\b(?:(?:the )?day after (?:tomorrow|tmrw?)|tom+or+ow|tmrw?|tmw|tomoz?|2mor+ow?|today)\b|しあさって|明[々明]後日|あさって|明後日|あした|あす|明日|今日|きょう|本日`)
	add(as(week), `\b(?:(?:next|this|the) weekend|weekend|(?:next|this) week)\b|(?:再?来|今)週末?|週末`)
	add(as(nextMonth), `\bnext month\b|来月`)
	add(as(weekday), `\b(?:(?:next|this|on) (?:sat|sun)|(?:next |this )?`+dayName+`)\b|(?:今度の|次の)?[日月火水木金土]曜日?|\([日月火水木金土]\)`)
	add(readShortWeekend, `\b(?:sat|sun)\b`)
	add(readDayOfMonth, `\b(?:the )?(?P<day>\d\d?)`+ordinal+`\b|(?P<day>\d\d?)日`)
	add(readPart, `\b(?:(?:this |in the |by the |at )?(?:early morning|morning|afternoon|evening|night)|first thing|tonight|tonite|2nite|noon|midday|midnight|lunch ?time|at lunch|`+
		`over ?night|while i(?: sleep|'?m (?:asleep|sleeping)| am asleep)|in the [ap]m|pm)\b|^am$|`+
		`[今明][朝夜晩]|こんや|早朝|朝(?:(?:イチ|いち|一番?)で?|方)?|正午|午前中?|午後|お?昼(?:休み|過ぎ|間)?|夕方|真?夜中|深夜|夜の(?:間|うち)|夜通し|(?:一|ひと)晩(?:かけて|で)?|寝て(?:い)?る(?:間|あいだ|うち)|夜|晩`)

	add(readBareDelay, length)
	add(readBareMinutes, `\bin `+about+`(?P<minute>\d{1,3})\b`)
	add(readBareHour, `(?P<word>\b(?:at|by|for|around|about|say|it|meant?) |@ ?|\b)(?:like |about |around )?(?P<half>half )?`+hour+`(?:[. ]?`+minute+`)?(?:ish)?\b`)
	add(as(zone), `\b(?:(?:utc|gmt)(?:[+-]\d+)?|jst|kst|bst|ist|ces?t|ae[sd]t|[ecmp][sd]t|pacific|eastern)\b|日本時間`)
	add(as(vague), `\b(?:later(?: on)?|some ?time|some ?day|soon|eventually|whenever|at some point|in a (?:little )?(?:bit|while)|in a few(?: `+unit+`)?|`+
		`(?:after|before) `+mealOrWork+`|next year)\b|あとで|後で|のちほど|後ほど|いつか|そのうち|今度|しばらくしたら|数(?:分|時間|日)後|後日|来年|月末|`+
		`寝る前|(?:仕事|学校|ご飯|ごはん)の(?:あと|後|前)|(?:帰っ|終わっ|着い)たら`)
	return forms
})

// as returns a reader for words that need no more than their kind.
func as(k kind) func(match) (piece, bool) {
	return func(match) (piece, bool) { return piece{kind: k}, true }
}
