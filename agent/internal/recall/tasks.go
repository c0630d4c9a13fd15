package recall

import (
	"omen/agent/internal/fewshot"
	"omen/agent/internal/mark"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file has the prompts that find an answer. A small model follows English instructions best,
// but answers in the language of the examples.

// questionLength is in characters. A longer message loses its middle.
const questionLength = 400

const yes, no = "yes", "no"

// example has no answer if the note does not give one.
type example struct{ note, question, answer string }

var englishExamples = []example{
	{"ugh, my terrier Pip chewed through a cable again. third one this year", "what kind of dog do I have?", "terrier"},
	{"just back from a week in Ghent, and work has piled up", "where do I work?", ""},
	{"my uncle Ray is dragging me to a quiz. I mend clocks all day, I know nothing", "what does Ray do for a living?", ""},
	{"gave up fencing, it's archery now. the kit costs a fortune", "Which sport do I do?", "archery"},
	{"rainy days are the worst. fell off a ladder at school and my wrist was never the same", "Which part of me did I injure?", "wrist"},
	{"my aunt sent apples again, so I gave half to Mori at work", "what's my aunt called?", ""},
}

var japaneseExamples = []example{
	{"叔母の澄子が金沢から来た。お土産に和傘をくれて、うれしかった", "叔母に何をもらったんだっけ？", "和傘"},
	{"母がりんごを送ってくれた", "母の趣味って何だっけ", ""},
	{"好きな季節は秋。毎朝みそ汁を飲んでる", "私の好きな花、覚えてる？", ""},
	{"フェンシングはやめて、弓道にした。道具が高い", "私がやってるスポーツは？", "弓道"},
	{"雨の日はつらい。小学生のとき、鉄棒から落ちて手首を痛めた", "昔どこをけがしたっけ", "手首"},
	{"兄は釣りばかりしてる。同僚の森さんも一緒", "兄の名前、言える？", ""},
}

// tasks are those of one language.
type tasks struct{ weigh, extract, weighChange, extractNew fewshot.Task }

var (
	englishTasks  = tasksWith(englishExamples, englishChanges)
	japaneseTasks = tasksWith(japaneseExamples, japaneseChanges)
)

func tasksFor(question string) tasks {
	if i18n.IsJapanese(question) {
		return japaneseTasks
	}
	return englishTasks
}

func tasksWith(examples []example, changes []changeExample) tasks {
	weigh := weighingTask(`You are given a note of what a person has said, and a question of theirs. ` +
		`Write "yes" if the answer is in the note, even in passing or in other words. Otherwise write "no".`)
	extract := extractingTask("Extract the answer to the question from the note. Copy one word or name from the note, exactly.")
	for _, e := range examples {
		question := noteAndQuestion(e.note, e.question)
		if e.answer == "" {
			weigh.Examples = append(weigh.Examples, fewshot.Example{Question: question, Answer: no})
			continue
		}
		weigh.Examples = append(weigh.Examples, fewshot.Example{Question: question, Answer: yes})
		extract.Examples = append(extract.Examples, fewshot.Example{Question: question, Answer: e.answer})
	}
	return tasks{weigh, extract, weighChangeTask(changes), extractNewTask(changes)}
}

// weighingTask is answered with "yes" or "no".
func weighingTask(instructions string) fewshot.Task {
	return fewshot.Task{Speaker: "archivist", Instructions: instructions, AnswerTokens: 1, WantsOdds: true}
}

// extractingTask is answered with a few words of a note.
func extractingTask(instructions string) fewshot.Task {
	return fewshot.Task{Speaker: "archivist", Instructions: instructions, AnswerTokens: 24, WantsOdds: true}
}

func noteAndQuestion(note, question string) string {
	return "Note: " + mark.Line(note) + "\n" + questionLine(question)
}

func questionLine(question string) string {
	return "Question: " + mark.Line(clip.Ends(question, questionLength))
}
