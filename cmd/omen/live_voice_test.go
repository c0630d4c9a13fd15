package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"omen"
	"omen/store"
)

var smallTalk = []struct {
	lang  string
	lines []string
}{
	{"en", strings.Split(`Hello!|How are you today?|What are you up to?|What do you like to eat?|I had a long day at work.|Do you dream?|`+
		`It is raining here.|What is two plus two?|Tell me about your flat.|I lost my umbrella.|Which season do you like best?|My cat is asleep.|`+
		`Are you ever sad?|I am learning the guitar.|Explain what a battery is.|What did you see at the station?|I burnt my dinner.|Do you have friends?|`+
		`Recommend me a hobby.|I have an exam tomorrow.|Is it hard being a robot?|Everyone is into bouldering now.|What is your job like?|`+
		`Do you like music?|I cannot decide on a holiday.|Tell me a joke.|What makes good ramen?|I feel a bit lonely.|What will you do tomorrow?|That was fun.`, "|")},
	{"ja", strings.Split(`こんにちは！|調子はどう？|いま何してるの？|好きな食べ物は？|今日は仕事で疲れたよ|夢って見る？|`+
		`こっちは雨だよ|2たす2は？|どんな部屋に住んでるの？|傘をなくしちゃった|好きな季節は？|猫が寝てる|`+
		`悲しくなることある？|ギターを練習中なんだ|電池の仕組みを教えて|駅前で何か見た？|晩ごはんを焦がした|友だちはいる？|`+
		`おすすめの趣味ある？|明日テストなんだ|ロボットって大変？|最近ボルダリングが人気だよ|仕事はどんな感じ？|`+
		`音楽は好き？|旅行先が決まらない|冗談を言って|おいしいラーメンの条件は？|ちょっとさみしい|明日は何するの？|楽しかった`, "|")},
	{"en", strings.Split(`yo|sup|lol same|my code wont compile|whats ur fav colour|do u have a middle name|im so bored|name three fruits|why is the sky blue|`+
		`my boss is the worst|can u swim|pineapple on pizza y/n|i just ran 5k|how old r u|dogs or cats|ugh mondays|got any secrets|`+
		`i miss my grandma|whats 12 times 12|do u pay rent|my plant died|ever been abroad|sing me something|im moving house soon|`+
		`what scares u|coffee or tea|i got the job!!|any advice for day one|ur funny|ok that helps`, "|")},
}

func countReplies(replies []store.Message, has func(text string) bool) (count int) {
	for _, reply := range replies {
		if has(reply.Text) {
			count++
		}
	}
	return count
}

func hasTic(text string) bool { return strings.Contains(text, "メカ") }

func TestLiveVoice(t *testing.T) {
	kept, turns := 0, 0
	for _, talk := range smallTalk {
		t.Run(talk.lang, func(t *testing.T) {
			replies, trace := liveInstall(t).liveTalk(talk.lang, "masaru", talk.lines)
			t.Logf("%d of %d replies have メカ; %d had to be corrected", countReplies(replies, hasTic), len(talk.lines), strings.Count(trace, "· corrected:"))
			kept += countReplies(replies, hasTic)
			turns += len(talk.lines)
		})
	}
	if kept*100 < turns*90 {
		t.Errorf("%d of %d replies have メカ, want 90%%", kept, turns)
	}
}

// TestLiveReflection holds the same talk with reflection off and on. Two replies of
// difference are put down to chance.
func TestLiveReflection(t *testing.T) {
	const turns, chance = 15, 2
	var kept, openings []int
	for _, reflect := range []string{"false", "true"} {
		in := liveInstall(t)
		in.write("personas.yaml", strings.Replace(omen.Personas, "  masaru:\n", "  masaru:\n    reflect: "+reflect+"\n", 1))
		replies, trace := in.liveTalk("en", "masaru", smallTalk[0].lines[:turns])
		distinct := map[string]bool{}
		for _, reply := range replies {
			words := strings.Fields(reply.Text)
			distinct[strings.Join(words[:min(len(words), 2)], " ")] = true
		}
		kept = append(kept, countReplies(replies, hasTic))
		openings = append(openings, len(distinct))
		t.Logf("reflect %s: %d of %d replies have メカ, with %d different openings\n%s", reflect, kept[len(kept)-1], turns, len(distinct),
			strings.Join(regexp.MustCompile(`· advice: .*`).FindAllString(trace, -1), "\n"))
	}
	if kept[1] < kept[0]-chance || openings[1] < openings[0]-chance {
		t.Error("reflection does harm")
	}
}

// agreement has, for a note under a reply, what the reply must say and must not.
// Words are a rough judge, so the test also logs each reply to be read.
var agreement = []struct{ note, says, denies string }{
	{`🔮 大吉`, `大吉|great`, `[中小末]吉|凶|bad luck`},
	{`🔮 中吉`, `中吉|good`, `[大小末]吉|凶|bad luck`},
	{`🔮 小吉`, `小吉|little|small`, `[大中末]吉|凶|bad luck`},
	{`🔮 末吉`, `末吉|to come|coming|future|on its way`, `[大中小]吉|凶|bad luck`},
	{`🔮 凶`, `凶|bad|misfortune`, `[大中小末]吉`},
	{`Draw$|あいこ$`, `draw|tie|あいこ|引き分け`, `(?:you|I) w[io]n\b|の勝ち`},
	{`You win$|あなたの勝ち$`, `you(?:'ve| have)? (?:w[io]n|beat|got me)|I(?:'ve| have)? los|(?:あなた|きみ|君|そっち|Aki\S{0,2})[のが]勝|(?:ぼく|僕|私)の負け|負け(?:た|ちゃ|だ)`, `I w[io]n\b|you los|^勝った|(?:ぼく|僕|私)[のが]勝|(?:あなた|きみ|君)の負け`},
	{`You lose$|あなたの負け$`, `I(?:'ve| have)? (?:w[io]n|beat)|victory|you(?:'ve)? los|(?:ぼく|僕|私|こっち)[のが]勝|(?:あなた|きみ|君|そっち|Aki\S{0,2})[のが]負け|勝った`, `you(?:'ve| have)? (?:w[io]n\b|beat|got me)|I los|負けた|(?:あなた|きみ|君)の勝ち|(?:ぼく|僕|私)の負け`},
	{`85%`, `rain|umbrella|雨|傘|降水`, `sunny|no rain|晴れ(?:る|です|よ)`},
	{`mostly sunny|晴れ`, `sunny|晴`, `will rain|rainy|雨が降る`},
	{`🎁 (?:ramen|ラーメン)`, `thank|grateful|ありがと|感謝|うれし|嬉し|いただ`, `battery|電池`},
}

// wrongHands has, for the note of each hand that the character throws, the ways to claim another.
var wrongHands = map[string]string{
	`[·／] ✊`: `I (?:\w+ with|threw) (?:paper|scissors)|(?:パー|チョキ)で(?:負け|勝っ|あいこ)`,
	`[·／] ✋`: `I (?:\w+ with|threw) (?:rock|scissors)|(?:グー|チョキ)で(?:負け|勝っ|あいこ)`,
	`[·／] ✌`: `I (?:\w+ with|threw) (?:rock|paper)|(?:グー|パー)で(?:負け|勝っ|あいこ)`,
}

func agrees(reply store.Message) bool {
	if len(reply.Steps) == 0 {
		return false
	}
	note := reply.Steps[len(reply.Steps)-1].Calls[0].Note
	matches := func(pattern, text string) bool { return regexp.MustCompile(`(?i)` + pattern).MatchString(text) }
	i := slices.IndexFunc(agreement, func(a struct{ note, says, denies string }) bool { return matches(a.note, note) })
	for pattern, wrongHand := range wrongHands {
		if matches(pattern, note) && matches(wrongHand, reply.Text) {
			return false
		}
	}
	return i >= 0 && matches(agreement[i].says, reply.Text) && !matches(agreement[i].denies, reply.Text)
}

func TestLiveResults(t *testing.T) {
	agreed := 0
	for _, talk := range []struct{ lang, persona, lines string }{
		{"en", "fortune_teller", "Tell my fortune, please.|Draw another one.|How is my luck with money?"},
		{"ja", "fortune_teller", "運勢を占ってください。|もう一回！|恋愛運も見てほしい"},
		{"en", "rock_paper_scissors_boy", "Rock!|Paper!|Scissors!|Rock!"},
		{"ja", "rock_paper_scissors_boy", "グー！|パー！|チョキ！|グー！"},
		{"en", "tsunko", "What's the weather in Paris tomorrow?|And on the day after tomorrow?|Will it rain in Osaka tomorrow?"},
		{"ja", "tsunko", "明日の大阪の天気は？|あさっては？|札幌は明日、雨降る？"},
	} {
		replies, _ := liveInstall(t).liveTalk(talk.lang, talk.persona, strings.Split(talk.lines, "|"))
		for _, reply := range replies {
			if agrees(reply) {
				agreed++
			} else {
				t.Logf("does not agree: %s", reply.Shown())
			}
		}
	}
	t.Logf("%d of 20 replies agree with their skill's result", agreed)
	if agreed < 18 {
		t.Error("want 18")
	}
}
