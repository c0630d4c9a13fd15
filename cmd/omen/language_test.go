package main

import (
	"strings"
	"testing"

	"omen/internal/fakemodel"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

func TestTheTerminalKeepsToTheChosenLanguage(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_LANG=en")
	in.model.Answer(fakemodel.Script(fakemodel.Say("ok")))
	in.expect(0, "/server language:ja\n運勢\n", "chat")
	testkit.Equal(t, i18n.IsJapanese(in.model.Requests()[0].System()), true)
}

func TestTheLanguageIsFoundInSettingsThatCannotBeRead(t *testing.T) {
	in := newInstall(t)
	for env, want := range map[string]string{
		"トークン\nOMEN_LANG=ja\n":            ".env の 1 行目: 「名前=値」の形で",
		"OMEN_IDLE=すぐ\nOMEN_LANG=ja_JP\n": `.env の 1 行目: OMEN_IDLE の値が正しくありません："すぐ" は時間の長さ`,
		"OMEN_LANG=ja\n# \xff\xff\n":      ".env の 2 行目: UTF-8、",
	} {
		in.write(".env", env)
		testkit.Contains(t, in.expect(2, "").stderr, "omen: "+want)
		testkit.Contains(t, in.expect(1, "", "check").stdout, "FAIL  設定          "+want)
	}
	in.set("LANG=ja_JP.UTF-8")
	in.write(".env", "OMEN_LANG=jp\n")
	testkit.Contains(t, in.expect(2, "").stderr, "次の中から選んでください：ja, en")
	testkit.Contains(t, in.expect(0, "", "help").stdout, "使い方：", "omen setup")
	testkit.Contains(t, in.expect(2, "", "setup").stderr, "ターミナルで `omen setup` を実行するか")
	in.write(".env", "OMEN_LANG=en\nOMEN_IDLE=soon\n")
	testkit.Contains(t, in.expect(1, "", "check").stdout, `FAIL  settings  .env, line 2: OMEN_IDLE is "soon", not`)
}

func TestWhatStopsOmenAtStartIsSaidInJapanese(t *testing.T) {
	in := newInstall(t)
	in.set("OMEN_LANG=ja")
	in.write("personas.yaml", "personas:\n  nagi:\n    name: 凪\n    promt: 灯台守。\n")
	testkit.Contains(t, in.expect(2, "").stderr, `personas.yaml の 4 行目: "promt" というキーはありません。prompt の間違いではありませんか？`)

	in.write("personas.yaml", "personas:\n  nagi: {name: 凪, prompt: 灯台守。, avatar: none.png}\n")
	in.set("DISCORD_TOKEN=wrong", "OMEN_KEY="+strings.Repeat("A", 43))
	testkit.Contains(t, in.expect(1, "").stderr, "omen: DISCORD_TOKEN のトークンが Discord に拒否されました", "this picture is not shown")

	in.set("OMEN_KEY=" + strings.Repeat("Q", 43))
	testkit.Contains(t, in.expect(1, "").stderr, "omen: omen.db: データストアは、別のキーで暗号化されています。データは変更していません")

	in.write("omen.db", strings.Repeat("not a store", 1000))
	in.model.Answer(fakemodel.Script(fakemodel.Refuse(402, "no credit")))
	testkit.Contains(t, in.expect(1, "", "check").stdout,
		"warn  キャラクター  personas.yaml の 2 行目: この画像は表示されません",
		"FAIL  データストア  omen.db が壊れています（先頭のページ",
		"エラー 402 を返しました：no credit", "（アカウントの残高が足りません）",
		"FAIL  Discord       DISCORD_TOKEN のトークンが")

	in.write("card.json", "{}")
	testkit.Contains(t, in.expect(1, "", "personas", "import", "card.json").stderr, "このカードは取り込んでいません")
}
