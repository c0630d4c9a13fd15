package sheet

var (
	idNaming    = in("Id", "ID")
	nameField   = &Field{Key: "name", Kind: Text, Label: in("Name", "名前")}
	effectField = &Field{Key: "effects", Kind: Amounts, Label: in("Changes each need by", "欲求の増減")}
)

var lifeField = &Field{Key: "life", Kind: Group, Fields: []*Field{
	{Key: "tick", Kind: Plain, IsRare: true, Example: "30m", Label: in("Length of a tick", "1ステップの長さ")},
	{Key: "needs", Kind: Map, Label: in("Needs", "欲求"), Add: in("Add a need", "欲求を追加"), Naming: idNaming, Item: needField,
		Help: in("Levels that rise and fall, such as energy or money.", "元気やお金など、増えたり減ったりする値です。")},
	{Key: "actions", Kind: Map, Label: in("Actions", "行動"), Add: in("Add an action", "行動を追加"), Naming: idNaming, Item: actionField,
		Help: in("What the character does to meet its needs.", "欲求を満たすために、キャラクターがすることです。")},
	{Key: "gifts", Kind: Map, Label: in("Gifts", "差し入れ"), Add: in("Add a gift", "差し入れを追加"), Naming: idNaming, Item: giftField,
		Help: in("What members can do for the character.", "メンバーがキャラクターにしてあげられることです。")},
}}

var needField = &Field{Kind: Group, Fields: []*Field{
	nameField,
	{Key: "start", Kind: Plain, Label: in("Starts at", "初期値")},
	{Key: "drift", Kind: Plain, Example: "0", Label: in("Change each tick", "1ステップごとの増減")},
	{Key: "min", Kind: Plain, Example: "0", Label: in("Lowest", "最小")},
	{Key: "max", Kind: Plain, Example: "10", Label: in("Highest", "最大")},
	{Key: "best", Kind: Choice, IsRare: true, Choices: []string{"high", "low"}, Label: in("Best when", "望ましい状態")},
	{Key: "words", Kind: Map, IsRare: true, Label: in("Words for its levels", "状態を表す言葉"), Add: in("Add a word", "言葉を追加"),
		Naming: in("From level", "この値から"), Item: &Field{Kind: Text, Label: in("Word", "言葉")}},
}}

var actionField = &Field{Kind: Group, Fields: []*Field{
	nameField,
	{Key: "description", Kind: Text, Label: in("When and why", "どんなときにするか")},
	{Key: "duration", Kind: Plain, Example: "1h30m", Label: in("Takes", "所要時間")},
	{Key: "at", Kind: Line, Example: "21:00-23:00", Label: in("Only at", "時間帯")},
	{Key: "chance", Kind: Plain, Example: "1", Label: in("Chance of success", "成功する確率")},
	effectField,
	{Key: "requires", Kind: Amounts, Label: in("Needs at least", "必要な最低値")},
	{Key: "asleep", Kind: Flag, Label: in("The character is asleep", "眠っている")},
	{Key: "picture", Kind: Line, IsRare: true, Label: in("Picture", "画像")},
	{Key: "events", Kind: List, IsRare: true, Label: in("What may happen", "起こるかもしれない出来事"), Add: in("Add an event", "出来事を追加"),
		Item: &Field{Kind: Group, Fields: []*Field{
			{Key: "description", Kind: Text, Required: true, Label: in("What happened", "起きたこと")},
			{Key: "chance", Kind: Plain, Required: true, Example: "0.2", Label: in("Chance", "確率")},
			effectField,
		}}},
}}

var giftField = &Field{Kind: Group, Fields: []*Field{
	nameField,
	{Key: "description", Kind: Text, Label: in("Description", "説明")},
	effectField,
	{Key: "per_day", Kind: Plain, Example: "3", Label: in("Most in a day", "1日の上限")},
}}
