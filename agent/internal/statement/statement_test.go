package statement

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"omen/internal/testkit"
)

func TestAMessageIsCutIntoOneThingEach(t *testing.T) {
	for message, want := range map[string][]string{
		"I have a cat called Mochi and I work as a nurse":        {"I have a cat called Mochi", "I work as a nurse"},
		"I'm a nurse and live in Leeds lol":                      {"I'm a nurse", "I live in Leeds"},
		"Masaru, my sister Ana is a vet. She's allergic to cats": {"my sister Ana is a vet", "my sister's allergic to cats"},
		"My wife and I run a bakery.":                            {"My wife and I run a bakery"},
		"My dentist is Dr. Okafor":                               {"My dentist is Dr. Okafor"},
		"did I tell you I collect stamps?":                       {"I collect stamps"},
		"I finally moved! It's all boxes here in Harrogate":      {"I finally moved. It's all boxes here in Harrogate"},
		"猫を飼ってて、名前はモチです":                                         {"猫を飼ってる。名前はモチです"},
		"私は看護師で、大阪に住んでるよ":                                        {"私は看護師", "大阪に住んでるよ"},
		"そういえば妹は札幌に住んでて、美容師をしてる":                                 {"妹は札幌に住んでる", "妹は美容師をしてる"},
	} {
		testkit.Equal(t, All(message, []string{"masaru"}), want)
	}
}

func TestQuestionsRequestsAndMoodsTellNothing(t *testing.T) {
	messages := []string{
		"What's my cat called?", "remind me to feed my cat", "can you tell my fortune", "I'm so tired", "I love you", "I think so",
		"if I had a dog I'd call it Rex", "You live in Osaka", "> I live in Osaka",
		"私の猫の名前は？", "猫の絵を描いて", "今日は疲れた", "あなたは大阪に住んでる", "もし犬を飼ってたら",
	}
	for _, message := range append(messages, strings.Split(testkit.SmallTalk, "\n")...) {
		if got := All(message, nil); got != nil {
			t.Errorf("%q tells %q", message, got)
		}
	}
}

func TestWhichStatementsOutdateWhich(t *testing.T) {
	for _, c := range []struct {
		earlier, later string
		want           Verdict
	}{
		{"I live in Tokyo", "I moved to Osaka", Outdated},
		{"東京に住んでる", "大阪に引っ越したよ", Outdated},
		{"my favourite colour is red", "my favorite color is green now", Outdated},
		{"好きな色は赤", "好きな色は緑になった", Outdated},
		{"I drink coffee every morning", "I switched to tea", Doubtful},
		{"ギターを弾いてる", "ギターはやめた", Doubtful},
		{"I live in Tokyo", "my sister moved to Osaka", Unrelated},
		{"母は東京に住んでる", "祖母は大阪に引っ越した", Unrelated},
		{"my favourite colour is red", "my favourite food is curry now", Unrelated},
		{"I like ramen", "I like sushi", Unrelated},
	} {
		if got := Read(c.later).Against(Read(c.earlier)); got != c.want {
			t.Errorf("%q against %q is %d, want %d", c.later, c.earlier, got, c.want)
		}
	}
}

func TestOnlyAQuestionOnOnesOwnLifeAsksOfSelf(t *testing.T) {
	for message, want := range map[string]bool{
		"What's my cat called?": true, "where do I live": true, "do you remember my birthday?": true, "how do I get to work?": true,
		"私の仕事なんだっけ": true, "妹の名前は？": true, "うちの犬、何歳か覚えてる？": true,
		"what should I eat?": false, "how do I fix my bike?": false, "What's your favourite food?": false, "What do you remember about me?": false,
		"what's my fortune?": false, "my cat is called Mochi": false, "what did I just say?": false, "what am I supposed to do now?": false,
		"好きな食べ物は？": false, "私は何を食べたらいい？": false, "犬はなぜ吠えるの？": false, "私のこと覚えてる？": false,
	} {
		if AsksOfSelf(message) != want {
			t.Errorf("%q: want %t", message, want)
		}
	}
}

func TestEveryGroupOfWordsHasABit(t *testing.T) {
	for name, group := range vocab().named {
		if group == 0 {
			t.Errorf("%s is past the 64 groups that a set holds", name)
		}
	}
}

func TestAnyMixOfWordsGivesWholeText(t *testing.T) {
	pieces := strings.Fields("I my she and but , . ! ? 。 、 妹は 猫 てて、 で、 けど、 名前は lives moved Dr. lol 笑 \n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var message strings.Builder
		for range random.IntN(12) {
			message.WriteString(pieces[random.IntN(len(pieces))] + strings.Repeat(" ", random.IntN(2)))
		}
		for _, text := range All(message.String(), nil) {
			if text == "" || !utf8.ValidString(text) || strings.Contains(text, "\n") {
				t.Fatalf("%q tells %q", message.String(), text)
			}
		}
	}
}
