package main

import "omen/internal/i18n"

var usage = i18n.Text{
	EN: `Usage:
  omen                   run the Discord bot (the first run guides you through set-up)
  omen setup             run set-up again, with your current settings as defaults
  omen chat              talk to the characters in this terminal
      [--persona ID] [--channel ID] [--user NAME] [--trace]
  omen studio            make, try and understand characters in a browser
  omen check [--offline] check the settings, personas, store, model and Discord
  omen eval [--mode MODE | --memory] [--json] [FILE]
                         score the model on skills, switches and memory, and find its tool mode
  omen personas [--json] list the personas
  omen personas import PATH [--id ID]
                         add a character card, or a folder of them
  omen life              simulate some days of a character's life, to tune it
      [--persona ID] [--days N] [--seed N] [--rules]
  omen memory import --channel ID [--user NAME] FILE
                         load past messages, or a SillyTavern chat log
  omen memory search --channel ID [--budget CHARS] [--user NAME] [--json] [QUERY]
                         show what a message would recall
  omen memory export --channel ID [--format json|markdown]
                         print everything held for a channel, or a transcript
  omen store backup FILE write a copy of the store
  omen store copy --to STORE
                         move everything to another file, or to PostgreSQL
  omen --version

Settings come from the environment and from .env; .env.example lists them.
`,
	JA: `使い方：
  omen                   Discord ボットを起動する（必要なら、先にセットアップ）
  omen setup             セットアップをやり直す（Enter で今の値のまま）
  omen chat              このターミナルでキャラクターと話す
      [--persona ID] [--channel ID] [--user 名前] [--trace]
  omen studio            ブラウザーでキャラクターを作り、試し、返事の理由を調べる
  omen check [--offline] 設定、キャラクター、データ、モデル、Discord を点検する
  omen eval [--mode モード | --memory] [--json] [ファイル]
                         モデルのスキル選びと記憶を採点し、合うツールモードを調べる
  omen personas [--json] キャラクターの一覧を表示する
  omen personas import パス [--id ID]
                         キャラクターカードを追加する（フォルダーごとも可）
  omen life              キャラクターの数日間を早送りして、調整に役立てる
      [--persona ID] [--days 日数] [--seed 数] [--rules]
  omen memory import --channel ID [--user 名前] ファイル
                         過去の発言や、SillyTavern のチャットログを読み込む
  omen memory search --channel ID [--budget 文字数] [--user 名前] [--json] [発言]
                         その発言で何を思い出すかを表示する
  omen memory export --channel ID [--format json|markdown]
                         チャンネルの保存内容すべて、または会話録を出力する
  omen store backup ファイル
                         データストアのバックアップを作る
  omen store copy --to 移行先
                         全データを、別のファイルや PostgreSQL に移す
  omen --version

設定は、環境変数と .env から読み込みます。設定の一覧は .env.example にあります。
`,
}
