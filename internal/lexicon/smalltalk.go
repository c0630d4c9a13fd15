package lexicon

import (
	"strings"
	"sync"
	"unicode"

	"omen/internal/lazyregexp"
)

// Small talk is a message made of nothing but these, and of stop words. They
// are still searched for as part of a longer message.
var (
	pleasantries = set(`hi hii hello hey heya hiya howdy yo sup wassup greetings welcome morning afternoon evening night
		goodnight nite gm gn bye goodbye farewell cya later laters soon tomorrow today tonight day weekend next time long see ya
		take care talk catch gotta go going goes gone back brb ttyl afk sleep well sweet dreams
		thanks thank thx ty tysm cheers appreciate appreciated lot lots bunch million ton help helps helped helpful
		sorry oops apologies worries worry problem np nevermind never mind bad
		ok okay kk alright right sure yes yeah yep yup yea nope nah maybe perhaps course indeed exactly absolutely definitely
		totally certainly true agreed agree fair enough point got get gotcha understood understand noted roger makes sense
		sounds sound looks seems works good great nice cool awesome amazing perfect excellent wonderful lovely fine neat
		interesting funny glad happy pleasure meet hear know think guess hope really quite pretty way one job work luck
		congrats congratulations wow whoa oh ah aw aww hm uh um huh lol lmao rofl omg haha hehe xd yay
		thats whats hows youre ur everyone everybody everything guys folks friend buddy mate dude man new still anyway best
		made make year birthday merry christmas holidays week hows heading head bed leaving logging off stay safe rest dear pal bro
		folk howdy hola ciao bless kind kindly sweet brilliant fantastic lovely super cute epic rock rocks love loved like agreed
		alrighty okey dokey aye aight bet word sounds plan deal done clear copy cheerio evenin mornin ages checking saying around
		likewise anytime mention matter biggie prob probs worries honestly seriously wait gosh god goodness hooray nicely bravo far`)

	// Each Japanese phrase is a core with endings, or an exclamation. Endings
	// alone would spell nouns such as カレー.
	pleasantCores = anyOf(`おはよ おは 早う こんにち こんばん こんちは こんちわ 今晩 今日 今夜 明日 あした きょう やすみ お休み やあ やっほ はろ もしもし おっす
		どうも はじめまして 初めまして よろしく 宜しく よろ お願い おねがい 久しぶり ひさしぶり 久々 ただいま おかえり お帰り いらっしゃい
		いってき 行ってき いってら 行ってら いってくる 行ってくる さような さよな ばい また じゃあ じゃ では あとで 後で 今度 失礼 しつれい きげんよう
		ありがと 有難 有り難 あざ さんきゅ 感謝 助か たすか どういたしまして こちらこそ いつも 本当 ほんと すみません すいません ごめん 申し訳
		疲れ つかれ おつ 乙 苦労 くろう いただき ちそう おめでと 頑張 がんば 元気 げんき 調子 どう 気をつけて 大丈夫 だいじょうぶ 問題ない
		はい ええ うん いいえ いえ いや おっけ おけ 了解 りょうかい りょ 承知 かしこまり わか 分か なるほど 成程 たしかに 確かに もちろん
		そう そっか そだ それ その 通り とおり やっぱ まじ ふむ ふーん だよね だね です いい 良い よい よか 良か すご 凄 さすが 流石 最高 素敵 すてき
		面白 おもしろ 嬉し うれし 楽し たのし 残念 笑 草 うける あは えへ ふふ はは みんな みなさん 皆 とても ちょっと そろそろ もう 寝 ねる
		戻り 戻っ 帰り 帰る 感じ お先 い一日 い週末 い夢 あけまして 明けまして 今年も 誕生日おめでと めりーくりすます 無沙汰 世話 邪魔 大事 気にしない 構い かまい いらっしゃ ようこそ
		恐れ入 恐縮 同感 納得 賛成 任せ まかせ ないす どんまい ふぁいと やった やば よし わーい かわい 可愛 えら 偉 こんちゃ ちわ ちーっす ども へー`)
	pleasantEndings = anyOf(`ござい ます ました ません ましょ でした でしょ だ する し いたし なさい ください ない あり さま 様 さん ちゃん くん っしゃい
		る り れ く ら た て と で に の は わ も を が か ね な よ ぞ さ あ い う え お ん す っ ー ぁ ぃ ぅ ぇ ぉ`)
	japanesePleasantries = lazyregexp.New(`^(?:[おご]?` + pleasantCores + pleasantEndings + `*|[あうえおへほふわん][あうえおーっぁぃぅぇぉ]*)*$`)

	laughter = lazyregexp.New(`^(?:a?(?:h[aeo])+h?|w+|lo+l|o+h+|a+h+|h+m+|m+|u+m+|hey+|hi+|yes+|ok+|no+|so+|\d{1,3})$`)
)

// anyOf returns a pattern that matches any one of the words.
func anyOf(words string) string { return "(?:" + strings.Join(strings.Fields(words), "|") + ")" }

// IsSmallTalk reports whether a text tells and asks nothing. It takes a normalized text.
func IsSmallTalk(text string) bool {
	var japanese strings.Builder
	for _, r := range text {
		if s := scriptOf(r); s != gap && s != letter {
			japanese.WriteRune(r)
		}
	}
	for w, kind := range Tokens(text) {
		if kind == Word && !isEmptyWord(w) {
			return false
		}
	}
	return japanese.Len() == 0 || japanesePleasantries.MatchString(ToHiragana(japanese.String()))
}

// isEmptyWord reports whether a word asks nothing: a pleasantry, a stop word, laughter or a piece of a kaomoji.
func isEmptyWord(w string) bool {
	hasLetters := strings.ContainsFunc(w, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	isDecoration := !hasLetters || len([]rune(w)) == 1
	return isDecoration || pleasantries[w] || stopWords[w] || laughter.MatchString(w)
}

// IsPleasantry reports whether a term is one that small talk is made of.
func IsPleasantry(term string) bool { return pleasantStems()[term] }

// pleasantStems has the pleasantries as terms.
var pleasantStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for w := range pleasantries {
		stems[Stem(w)] = true
	}
	return stems
})
