package chatlog

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"omen/internal/testkit"
)

var tokyo = time.FixedZone("JST", 9*60*60)

func sample(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name + ".jsonl")
	testkit.Must(t, err)
	return string(data)
}

func read(t *testing.T, text string) Log {
	t.Helper()
	log, err := Read(text, tokyo)
	testkit.Must(t, err)
	return log
}

func linesOf(log Log) (lines []string) {
	for _, m := range log.Messages {
		role := []string{"character", "user", "narrator"}[m.Role]
		if m.IsHidden {
			role = "hidden " + role
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", role, m.Name, m.Text))
	}
	return lines
}

func TestAChatHasTheChosenSwipes(t *testing.T) {
	testkit.Equal(t, linesOf(read(t, sample(t, "single"))), []string{
		"character Masaru: *Masaru waves.* Welcome to the lighthouse, Sam.",
		"user Sam: I have brought the brass key.",
		"character Masaru: \"At last!\"\n\n*He unlocks the lamp room.*",
	})
}

func TestAGroupChatIsTheSameWithOrWithoutItsHeader(t *testing.T) {
	log := read(t, sample(t, "group"))
	testkit.Equal(t, linesOf(log), []string{
		"character マサル: 灯台へようこそ。",
		"user アキ: 真鍮の鍵を持ってきたよ。",
		"hidden user アキ: 合言葉は「かもめ」。",
		"narrator : 嵐が近づいている。",
		"character ルナ: *窓を閉める* 今夜は船を出せないわ。",
	})
	testkit.Equal(t, log.Characters, []string{"マサル", "ルナ"})
	testkit.Equal(t, log.LeftOut, 2)
	_, headless, _ := strings.Cut(sample(t, "group"), "\n")
	testkit.Equal(t, read(t, headless), log)
}

func TestOtherProgramsFormsAreRead(t *testing.T) {
	log := read(t, `{"user_name":"アキ","character_name":"Luna"}
{"is_user":"true","is_system":"","mes":42,"extra":[]}

{"name":null,"is_user":0,"mes":{"message":"from Chub"},"swipes":[{"message":"from Chub"}]}
{"name":"Luna","mes":"","extra":{"image":"data:image/png;base64,AAAA"}}`)
	testkit.Equal(t, linesOf(log), []string{"user アキ: 42", "character Luna: from Chub"})
	testkit.Equal(t, log.LeftOut, 1)
}

func TestANameIsTheSameHoweverItIsComposed(t *testing.T) {
	log := read(t, `{"name":"ガク","mes":"a"}`+"\n"+`{"name":"カ\u3099ク ","mes":"b"}`)
	testkit.Equal(t, log.Characters, []string{"ガク"})
}

func TestEveryFormOfDateIsRead(t *testing.T) {
	const unread = "0001-01-01T00:00:00Z"
	for date, want := range map[string]string{
		`"2024-06-05T05:56:50.682Z"`:    "2024-06-05T14:56:50+09:00",
		`"2024-06-05T07:56:50+0200"`:    "2024-06-05T14:56:50+09:00",
		`"2024-06-05T14:56:50"`:         "2024-06-05T14:56:50+09:00",
		`"June 5, 2024 2:56pm"`:         "2024-06-05T14:56:00+09:00",
		`"June 5, 2024 12:05am"`:        "2024-06-05T00:05:00+09:00",
		`"2024-6-5 @14h 56m 50s 682ms"`: "2024-06-05T14:56:50+09:00",
		`"2024-6-5 @4h 6m 5s 2ms"`:      "2024-06-05T04:06:05+09:00",
		`"2024-6-5@14h56m50s"`:          "2024-06-05T14:56:50+09:00",
		`"2024-06-05@14h56m50s682ms"`:   "2024-06-05T14:56:50+09:00",
		`1717567010682`:                 "2024-06-05T14:56:50+09:00",
		`"1717567010682"`:               "2024-06-05T14:56:50+09:00",
		`1717567010`:                    "2024-06-05T14:56:50+09:00",
		`"05/06/2024"`:                  unread,
		`"六月 5, 2024 2:56pm"`:           unread,
		`9000000000000000000`:           unread,
		`null`:                          unread,
	} {
		log := read(t, `{"name":"A","mes":"m","send_date":`+date+`}`)
		testkit.Equal(t, date+" "+log.Messages[0].Time.Format(time.RFC3339), date+" "+want)
	}
}

func TestDigestsOutlastACopyAndTellRepeatsApart(t *testing.T) {
	const yes = `{"name":"アキ","is_user":true,"send_date":"June 5, 2024 2:56pm","mes":"はい"}` + "\n"
	short := read(t, sample(t, "single")+yes).Messages
	long := read(t, sample(t, "single")+yes+yes).Messages
	testkit.Equal(t, long[:len(short)], short)
	testkit.Equal(t, long[3].Digest != long[4].Digest, true)

	undated := func(first string) string {
		return read(t, `{"name":"A","mes":"`+first+`"}`+"\n"+`{"name":"A","mes":"ok"}`).Messages[1].Digest
	}
	testkit.Equal(t, undated("one") != undated("two"), true)
}

func TestAFaultNamesItsLineAndCause(t *testing.T) {
	const good = `{"name":"A","mes":"m"}` + "\n"
	var crowd strings.Builder
	for i := range MaxCharacters + 1 {
		fmt.Fprintf(&crowd, `{"name":"c%d","mes":"m"}`+"\n", i)
	}
	for _, test := range []struct{ text, english, japanese string }{
		{"", "not a SillyTavern chat log", "チャットログではありません"},
		{"Luna: a chat exported as text", "export the chat as JSONL", "JSONL 形式"},
		{"[\n" + good + "]", "line 1: the JSON is damaged or cut short; each line must be one whole object", "1行に1つ"},
		{`{"id":"1","speaker":"Aki","text":"t","mes":"m"}`, "not a SillyTavern chat log", "チャットログではありません"},
		{`{"chat_metadata":{}}`, "no messages", "メッセージがありません"},
		{good + "\n" + `{"name":"A","mes":"途中`, "line 3: the JSON is damaged or cut short", "3行目：JSON が壊れて"},
		{good + `{"name":"A","extra":` + strings.Repeat("[", 1<<20), "line 2: the JSON", "2行目"},
		{good + `{"name":"A"}`, `line 2: "mes" is missing`, `"mes" がありません`},
		{good + `{"is_user":true,"mes":"m"}`, `"name" is missing`, `"name" がありません`},
		{good + `{"name":"A","mes":["m"]}`, `"mes" must be text`, "文字列"},
		{good + `{"name":"A","mes":"m","is_user":"maybe"}`, `"is_user" must be true or false`, "true か false"},
		{`{"name":"A","mes":"` + strings.Repeat("長", MaxTextLength+1) + `"}`, "longer than 50000", "50000文字"},
		{strings.Repeat(good, MaxMessages+1), "line 20001: a log may have at most 20000", "20000件"},
		{crowd.String(), "at most 200 characters", "200人"},
	} {
		_, err := Read(test.text, tokyo)
		failed, isFault := errors.AsType[*Fault](err)
		if !isFault {
			t.Fatalf("got %v, want a fault with %q", err, test.english)
		}
		testkit.Contains(t, failed.Error(), test.english)
		testkit.Contains(t, failed.In("ja"), test.japanese)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f, "single"))
	f.Add(sample(f, "group"))
	f.Add(`{"name":1,"mes":{"message":"\ud800"},"send_date":"2024-6-5 @4h 6m 5s","is_user":"1"}`)
	f.Fuzz(func(t *testing.T, text string) {
		log, err := Read(text, tokyo)
		if _, isFault := errors.AsType[*Fault](err); isFault == (log.Messages != nil) {
			t.Fatalf("got %d messages and the error %v", len(log.Messages), err)
		}
		seen := map[string]bool{}
		for _, m := range log.Messages {
			isNamed := m.Name != "" || m.Role == Narrator
			if seen[m.Digest] || !isNamed || m.Text == "" || !utf8.ValidString(m.Name+m.Text) {
				t.Fatalf("bad message %+v", m)
			}
			if _, err := m.Time.MarshalJSON(); err != nil {
				t.Fatal(err)
			}
			seen[m.Digest] = true
		}
	})
}

func TestAGreetingTakesTheUsersNameFromALaterLine(t *testing.T) {
	log, err := Read(`{"chat_metadata":{},"user_name":"unused","character_name":"unused"}
{"name":"ルナ","mes":"{{char}}よ。ようこそ、{{user}}。"}
{"name":"アキ","is_user":true,"mes":"{{user}}って誰？"}
{"name":"ハル","is_user":true,"mes":"やあ"}`, time.UTC)
	testkit.Must(t, err)
	testkit.Equal(t, []string{log.Messages[0].Text, log.Messages[1].Text}, []string{"ルナよ。ようこそ、アキ。", "{{user}}って誰？"})
}
