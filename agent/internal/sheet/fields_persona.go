package sheet

import "omen/agent/internal/lorebook"

// Parts has every key of a persona. A key that the parser gains needs a field here.
var Parts = []Part{
	{"profile", in("Profile", "基本"), profileFields},
	{"voice", in("Voice", "話し方"), voiceFields},
	{"skills", in("Skills", "スキル"), skillFields},
	{"lore", in("Lore", "ロア"), loreFields},
	{"life", in("Life", "暮らし"), []*Field{lifeField}},
}

var profileFields = []*Field{
	{Key: "name", Kind: Text, Required: true, Label: in("Name", "名前"),
		Help: in("One language is enough for any text. Omen then uses it for both.", "どの欄も、片方の言語だけで構いません。その場合は両方の言語で使われます。")},
	{Key: "description", Kind: Text, Rows: 2, Label: in("Description", "紹介文"),
		Help: in("Members see this in /mode. It also tells the model when to switch to this character.", "/mode でメンバーに表示されます。モデルが話し手を交代する手がかりにもなります。")},
	{Key: "prompt", Kind: Text, Rows: 9, Required: true, Label: in("Prompt", "プロンプト"),
		Help: in("The system prompt: who the character is, written as “You are…”.", "システムプロンプトです。「あなたは〜です」の形で、生い立ちや性格を書きます。")},
	{Key: "looks", Kind: Text, Rows: 2, Label: in("Looks", "見た目"),
		Help: in("Members can then ask for “the one in the red cap”. Pictures of the character are drawn from it.", "「赤い帽子の子」のような呼び方でも通じるようになります。このキャラクターの絵を描くときにも使われます。")},
	{Key: "avatar", Kind: Picture, Label: in("Face", "アイコン"), Example: "avatars/nagi.png",
		Help: in("Upload a picture, or give a file's path or a web address.", "画像をアップロードするか、ファイルのパスまたは URL を指定します。")},
	{Key: "voice", Kind: Text, Label: in("Speaking voice", "読み上げの声"),
		Help: in("The speech service's name or number for a voice, such as nova or 3. Empty means the default character's.", "音声合成サービスでの声の名前か番号です（例：nova、3、ずんだもん/あまあま）。空欄なら既定のキャラクターと同じ声になります。")},
	{Key: "aliases", Kind: Words, Label: in("Other names", "別の呼び名"), Help: in("One to a line.", "1行に1つずつ書きます。")},
	{Key: "nickname", Kind: Line, Label: in("Nickname", "ニックネーム"),
		Help: in("What {{char}} stands for, if not the name.", "{{char}} を名前以外に置き換えたいときに指定します。")},
	{Key: "nsfw", Kind: Flag, Label: in("Speak only in age-restricted channels", "年齢制限のあるチャンネルでだけ話す")},
	{Key: "from_card", Kind: Hidden},
}

var voiceFields = []*Field{
	{Key: "manner", Kind: Text, Label: in("Manner", "口調"),
		Help: in("A few words, such as “Be tart.” A small model is told them after every message.", "「ツンツンしたタメ口で。」のように短く書きます。小さなモデルには毎回伝えられます。")},
	{Key: "dialogues", Kind: List, Label: in("Sample dialogues", "会話の例"), Add: in("Add a dialogue", "会話を追加"),
		Help: in("Three or four short exchanges set the voice best.", "短いやりとりを3、4個書くと、話し方がいちばん安定します。"),
		Item: &Field{Kind: Group, Fields: []*Field{
			{Key: "user", Kind: Text, Required: true, Label: in("Someone says", "相手の発言")},
			{Key: "reply", Kind: Text, Rows: 2, Required: true, Label: in("The character replies", "キャラクターの返事")},
		}}},
	{Key: "greetings", Kind: List, Label: in("Greetings", "あいさつ"), Add: in("Add a greeting", "あいさつを追加"),
		Help: in("One is posted when /mode switches to the character.", "/mode でこのキャラクターに切り替えたとき、どれか1つが投稿されます。"),
		Item: &Field{Kind: Text, Rows: 3, Label: in("Greeting", "あいさつ")}},
	{Key: "examples", Kind: List, Label: in("Sample lines", "セリフの例"), Add: in("Add a line", "セリフを追加"),
		Item: &Field{Kind: Text, Rows: 2, Label: in("Line", "セリフ")}},
	{Key: "reminder", Kind: Text, Rows: 2, IsRare: true, Label: in("Post-history instructions", "履歴の後の指示"),
		Help: in("These follow the newest message, where a model pays most attention.", "最新のメッセージの直後に入ります。モデルがいちばん注目する位置です。")},
	{Key: "rules", Kind: Text, Rows: 3, IsRare: true, Label: in("Rules for replying", "返事のルール"),
		Help: in("These replace Omen's own. {{original}} stands for those.", "Omen の標準のルールを置き換えます。{{original}} と書くと標準のルールが入ります。")},
	{Key: "respell", Kind: Map, IsRare: true, Label: in("Corrections", "表記の修正"), Add: in("Add a correction", "修正を追加"),
		Help:   in("Words that a small model misspells. /…/ is a regular expression.", "小さなモデルが書き間違える言葉を直します。/…/ は正規表現になります。"),
		Naming: in("Wrong", "誤"), Item: &Field{Kind: Line, Label: in("Right", "正")}},
}

var skillFields = []*Field{
	{Key: "skills", Kind: Checks, Label: in("Skills", "スキル"),
		Help: in("Every character can also hand over, and end a conversation.", "話し手の交代と会話の終了は、どのキャラクターでもできます。")},
	{Key: "think", Kind: Flag, Label: in("Write a hidden thought before each reply", "返事の前に、心の中で考える")},
	{Key: "reflect", Kind: Flag, Label: in("Review past replies, to stay in character", "過去の返事を振り返り、キャラクターを保つ")},
	{Key: "research", Kind: Flag, Label: in("Look things up in a separate request", "調べものは別のリクエストで行う")},
	{Key: "provider", Kind: Choice, Label: in("Provider", "プロバイダー")},
	{Key: "model", Kind: Line, Label: in("Model", "モデル"), Help: in("Empty means the provider's.", "空欄ならプロバイダーのモデルを使います。")},
	{Key: "temperature", Kind: Plain, Example: "0.7", Label: in("Temperature", "温度（temperature）"), Help: in("From 0 to 2.", "0 から 2 まで。")},
	{Key: "max_tokens", Kind: Plain, Label: in("Longest reply", "返事の長さの上限"), Help: in("In tokens.", "トークン数で指定します。")},
}

var loreFields = []*Field{
	{Key: "lore", Kind: List, Label: in("Lorebook (World Info)", "ロアブック（ワールド情報）"), Add: in("Add an entry", "項目を追加"),
		Help: in("An entry joins the prompt when a recent message has one of its keys.", "最近のメッセージにキーが出てくると、その項目がプロンプトに入ります。"),
		Item: &Field{Kind: Group, Fields: []*Field{
			{Key: "keys", Kind: Words, Label: in("Keys, one to a line", "キー（1行に1つ）")},
			{Key: "text", Kind: Text, Rows: 3, Required: true, Label: in("Text", "内容")},
			{Key: "constant", Kind: Flag, Label: in("Always in the prompt", "常にプロンプトに入れる")},
			{Key: "secondary_keys", Kind: Words, IsRare: true, Label: in("Secondary keys", "セカンダリキー")},
			{Key: "logic", Kind: Choice, IsRare: true, Choices: lorebook.Logics, Label: in("Which of them must appear", "セカンダリキーの条件")},
			{Key: "order", Kind: Plain, IsRare: true, Label: in("Order", "並び順")},
			{Key: "priority", Kind: Plain, IsRare: true, Label: in("Priority", "優先度")},
			{Key: "chance", Kind: Plain, IsRare: true, Example: "1", Label: in("Chance", "確率")},
			{Key: "depth", Kind: Plain, IsRare: true, Label: in("Scan depth", "検索する件数")},
			{Key: "case_sensitive", Kind: Flag, IsRare: true, Label: in("Match case", "大文字と小文字を区別する")},
		}}},
	{Key: "lore_budget", Kind: Plain, IsRare: true, Label: in("Most tokens for lore", "ロアに使うトークンの上限")},
	{Key: "lore_depth", Kind: Plain, IsRare: true, Example: "4", Label: in("Messages to search", "検索するメッセージの件数")},
	{Key: "lore_recursive", Kind: Flag, IsRare: true, Label: in("Let entries trigger each other", "項目の内容から別の項目を呼び出す")},
}
