package recall

import (
	"fmt"

	"omen/agent/internal/fewshot"
	"omen/agent/internal/mark"
	"omen/internal/clip"
)

// This file has the prompts that follow an answer through later news.

// change is two notes that may give an old and a new answer to one question.
type change struct{ question, earlier, later, oldAnswer, newAnswer string }

// toExtract asks for the new answer.
func (c change) toExtract() string {
	return fmt.Sprintf("%s\nOld answer: %s\nLater note: %s", questionLine(c.question), answerLine(c.oldAnswer), mark.Line(c.later))
}

// toWeigh asks whether the change has happened.
func (c change) toWeigh() string {
	return fmt.Sprintf("Earlier: %s\nLater: %s\n%s\nHas the answer changed from “%s” to “%s”?",
		mark.Line(c.earlier), mark.Line(c.later), questionLine(c.question), answerLine(c.oldAnswer), answerLine(c.newAnswer))
}

func answerLine(answer string) string {
	const mostCharacters = 60
	return mark.InQuotes(mark.Line(clip.To(answer, mostCharacters)))
}

type changeExample struct {
	change
	// verdict is yes or no.
	verdict string
}

var englishChanges = []changeExample{
	{change{"which sport do I do?", "I fence on Tuesdays", "the club shut, so Tuesdays are for archery. the kit costs a fortune", "fencing", "archery"}, yes},
	{change{"where do I work?", "long shift at Lidl again", "just back from a week in Ghent, and work has piled up", "Lidl", "Ghent"}, no},
	{change{"what do I play?", "ten years of viola with Mrs Bell", "my teacher retired. I have lessons with Mr Cho", "viola", "Mr Cho"}, no},
	{change{"when is the recital?", "my recital is in June", "hall flooded lol. we're on in October", "June", "October"}, yes},
	{change{"what am I scared of?", "on a soup diet. also terrified of moths", "gave up on the diet, it's pasta every night", "moths", "pasta"}, no},
	{change{"what do I drink at night?", "can't sleep without my cocoa", "too much sugar, so it's been peppermint all week", "cocoa", "peppermint"}, yes},
}

var japaneseChanges = []changeExample{
	{change{"私がやってるスポーツは？", "火曜はフェンシングの日", "道場が閉まって、弓道に通ってる。道具が高い", "フェンシング", "弓道"}, yes},
	{change{"どこで働いてるんだっけ", "花屋の仕事、立ちっぱなし", "仕事がたまってる。週末は函館に行ってきた", "花屋", "函館"}, no},
	{change{"弾ける楽器なんだっけ", "石井先生にビオラを習って10年", "先生が引退して、レッスンは森先生になった", "ビオラ", "森先生"}, no},
	{change{"発表会いつだっけ？", "6月に発表会がある", "会場が水漏れだって。10月にやるらしい", "6月", "10月"}, yes},
	{change{"私の苦手なものは？", "夜はスープだけ。あと蛾が無理", "ダイエットはやめて、毎晩パスタ食べてる", "蛾", "パスタ"}, no},
	{change{"寝る前に何飲んでるっけ", "寝る前のココアが楽しみ", "甘すぎて、ここんとこ白湯ばっかり", "ココア", "白湯"}, yes},
}

func weighChangeTask(examples []changeExample) fewshot.Task {
	task := weighingTask(`You are given two things that a person has said, and a question of theirs. ` +
		`Write "yes" if the answer to that question has changed as stated. Otherwise write "no".`)
	for _, e := range examples {
		task.Examples = append(task.Examples, fewshot.Example{Question: e.toWeigh(), Answer: e.verdict})
	}
	return task
}

func extractNewTask(examples []changeExample) fewshot.Task {
	task := extractingTask("Extract the new answer from the later note: the thing that has taken the place of the old answer. " +
		"Copy one word or name from the note, exactly.")
	for _, e := range examples {
		if e.verdict == yes {
			task.Examples = append(task.Examples, fewshot.Example{Question: e.toExtract(), Answer: e.newAnswer})
		}
	}
	return task
}
