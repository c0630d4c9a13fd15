# How people word each move. A small model takes a mention for a request and
# cannot read slang, so these patterns check its label and make up for a miss.
#
# Each line is a regular expression. It is matched against the message in lower
# case, without apostrophes or quotations, with every full stop and ! as "." and
# with stretched letters shortened. Hiragana and katakana count as the same.
#
# For each move:
#   mentions  the subject, in any sense. The model's label then decides.
#   ignores   talk about the subject that asks for nothing. It is removed first.
#   asks      a plain request, which holds whatever the model's label is.
#   asks_of_performer
#             a plain request only when said to a character who has the skill.

# {name} in a pattern stands for any of the alternatives listed here. The code adds
# {other} for the name of another character, and {self} for the speaker's own.
phrases:
  gap: ['[^.?]{0,30}?']
  clause: ['[^.?,]{0,24}?']
  near: ['[^.?]{0,10}?']
  rest: ['[^.?,]{0,40}']
  start: ['^ *', '[^\pL\pN ] *']
  end: [' *$', ' *[^\pL\pN ]', ' (?:lol|lmao|haha|x+|o/|pls|plz|please)\b']
  # Japanese has no spaces between words, so a space ends a phrase.
  stop: ['[ーぁぃぅぇぉっ]*(?:$|[^\pL\pN]|w|笑|ノシ)']
  you: ['\b(?:you|u|ya|yu|ye)\b']
  your: ['\b(?:your|ur|yer)\b']
  please: ['\b(?:please|pls|plz|plx|pretty please)\b']
  can_you: ['\b(?:can|could|would|will|cud|wud) (?:{you}|someone|somebody|anyone)', '\b(?:mind|any chance)\b']
  i_want: ['\b(?:i (?:want|need|wanna|would like|could use)|id (?:like|love)|wanna|need|gimme|give me|lemme|let me|(?:can|could|may) (?:i|we)|hit me with|time for)\b']
  not: ['\b(?:dont|do not|no need(?: to| for)?|never|wont|not gonna|not going to|not|no more|stop|didnt|shouldnt|cant|aint|without)\b']
  said: ['\b(?:said|says|saying|told|tells|asked|asks|asking|kept|keeps|yelled|texted|wrote|went like|was like)\b']
  earlier: ['\b(?:yesterday|last (?:night|nite|week|month|year|time|\w+day)|earlier|ago|used to|once|this morning|the other day)\b', '昨日|きのう|この前|このまえ|こないだ|この間|先週|先月|去年|昔|さっき|前回|今朝']
  # This follows the て form of a verb, and makes it a request.
  for_me: ['くれ(?:$|[^たて])|くださ|下さ|くだせ|くん(?:ない|ね|ろ)|ちょ|ほし|欲し|貰[えい]|もら(?:え|いた|いま|って(?:も)?(?:いい|ええ|よか)|お)|もろ[てた]|いただ[きけ]|頂[きけ]|おくれ|たも|たって|やって{stop}|みて|[やよなねん]?{stop}']
  i_beg: ['お願い|願います|おねがい|おね[しが]|おなしゃ|頼む|たのむ|たのん|頼みま|たのみま|頼める|たのめる|よろ(?:しく|{stop})|ください|ちょうだい|プリ[ー]?ズ|求む|希望|はよ{stop}|くれ{stop}']
  no_thanks: ['(?:なくて|んで|んくて|へんで)も?(?:いい|ええ|よい|よか|大丈夫|だいじょ)|ないで|んといて|んとって', '[はも](?:もう)?(?:いい(?:や|わ|よ|から|です|かな|{stop})|ええ(?:わ|よ|から|{stop})|いら[なんね]|結構|けっこう|やめ|パス|なし|また今度|遠慮|せん|しない|不要)']
  reported: ['(?:って|と|とか|なんて)(?:[はも])?(?:言|い[っわう]|ゆ[っわう]|聞かれ|きかれ|書い|送っ|頼まれ)']
  some_day: ['\b(?:some ?day|one day|next time|(?:some )?other (?:day|time|week)|another (?:day|time)|maybe later|might|if i|i wish|wish i|would have|wouldve)\b', '今度|こんど|いつか|そのうち']
  asking: ['\?', '{please}', '{can_you}', '{i_want}', '\b(?:tell me|what|wat|whats|how|hows|when|who|where|check|find|look|is|do|does|will|am i|should)\b', '{i_beg}', '[てで]{for_me}', 'たい|せて|ちくり', 'かな|かしら|やろ|だろ|でしょう|どう|っけ']

  fortune: ['\bf[ou]r?t(?:une|ue|un|ume)s?\b']
  weather: ['\bw(?:ea|e|a)th(?:er|r)\b', '\bfore?cast\b']
  # These make a mention of one of the owner's skills no request for it.
  not_wanted: ['{start}(?:please |pls )?(?:dont|do not|no need|never)\b', '(?:なくて|んで|んくて)も?(?:いい|ええ|大丈夫)|ないで(?:{stop}|ね|くだ)|んといて']
  luck: ['{fortune}', '\b(?:luck|omikuji|horoscope|tarot|readings?|future|fate|destiny|stars|cards|slips?)\b', '運勢|うんせ|[おぉ]みくじ|御神籤|占[いっうわえお]|うらな[いっつうわえ]|\p{Han}運|運気|(?:ガチャ|くじ|の)運|運[をがは ]|[大中小末]吉|吉と出|(?:引|ひ)かせ']
  rock: ['\broc?c?k+\b', '\b(?:stone|fist)\b', 'グ[ーうぅ〜~]|(?:握り|にぎり)(?:こぶし|拳)', '[✊👊🪨🤜🤛]']
  paper: ['\bpap+(?:er|r|re|ur|a)\b', 'パ[ーあぁ〜~]', '[✋🖐🤚📄📃🫲🫱]']
  scissors: ['\bs[ck]?i[sz]+[oe]?r[sz]?\b', '\bsic+s*ors\b', '\bsnip\b', 'チ[ョヨ]キ', '[✌✂]']
  hand: ['{rock}', '{paper}', '{scissors}']
  game: ['\b(?:janken|rps|ro ?sham ?bo)\b', '{rock}[ ,.-]*{paper}[ ,.-]*(?:or |and )?{scissors}', 'じゃ[ー]?んけ[ー]?ん', '{rock}[ ,・]*{scissors}[ ,・]*{paper}']
  sky: ['{weather}', '\b(?:rain\w*|snow\w*|sunny|storm\w*|windy|humid|temp|temps|temperature|degrees|umbrella|brolly|pour\w*|drizzl\w*)\b', '天気|てんき|予報|気温|降水|雨|雪|晴れ|傘|台風|降[るりっら]|ふる\?|風']
  warmth: ['\b(?:hot|cold|warm|chilly|freezing|jacket|coat|nice out)\b', '暑|寒|あつい|さむい|冷え|ひえ|何度|なんど|上着|コート']
  day: ['\b(?:today|tonight|tonite|tomorrow|tmrw?|tmr|tomoz|2moro|weekend|wknd|rn|right now|atm|later|(?:mon|tues|wednes|thurs|fri|satur|sun)day|this (?:week|evening|afternoon)|next week)\b', '今日|きょう|明日|あした|あす|明後日|あさって|週末|今夜|今晩|来週|今週|午後|夕方|曜|土日|いま|今']
  not_place: ['^(?:{day}|{sky}|{warmth}|{what_time}|here|there|outside|home|now|time|none|ここ|こっち|そっち|外|の|は| )+$']
  what_time: ['\b(?:what|wat|wut|wht)s? (?:the )?(?:current |local )?time\b', '何時|なんじ|なん時']
  food: ['\b(?:ramen|noodles?|bowl|tonkotsu|miso|shoyu|meal|food|lunch|dinner|breakfast|snacks?|pizza|burger|curry|rice|soup|sandwich|gyoza|sushi|bento|cake|cookies?|fries|tacos?|burrito|donuts?|bread|pasta|leftovers|dumplings?|eat|dig in)\b', 'ラ[ー]?メン|ら[あぁ]めん|麺|家系|二郎|味噌|豚骨|とんこつ|チャーシュー|替え玉|[一\d]杯|出前|食事|ごはん|ご飯|飯|弁当|おにぎり|カレー|餃子|チャーハン|うどん|そば|丼|パン|ピザ|寿司|お菓子|ケーキ|たこ焼き|肉|食べ|食[えいっ]|たべ|召し上が', '[🍜🍛🍙🍕🍔🍱🍣🥟🍰🍪]']
  power: ['\bbat+e?r+(?:y|ies|ey)\b', '\b(?:charge[rd]?|charging|recharge|power ?bank|9v|aaa?s?|plug\w*|outlet|cable)\b', '電池|でんち|バッテリ|充電|じゅうでん|モバ(?:イル)?[バ充]|ケーブル|単[一二三四1-4]|コンセント|エネループ', '[🔋🔌]']
  money: ['\b(?:money|cash|bucks?|dollars?|quid|tenner|fiver|yen|euros?|coins?|allowance|change|tips?)\b', '[$£€¥] ?\d', '\d ?[$€]', 'お金|おかね|[こ小][づず遣]か?い|[\d千万百]円|お年玉|小銭|駄賃|チップ|投げ銭|諭吉', '[💸💴💵💰🪙]']
  present: ['{food}', '{power}', '{money}']
  # Another character, told by a description.
  someone: ['\b(?:the|that|{your}) (?:\S+ ){1,3}(?:guy|girl|lady|kid|boy|dude|woman|man|one|friend|gal|chick|bot)\b', '\b(?:someone|somebody) (?:else|who)\b', '(?:の|な|い|る|た)(?:人|ひと|方|子|やつ|キャラ)|ちびっこ|ボウズ|坊主|お?[姉兄]さん|お?ねえさん|同僚さん']
  whom: ['{other}', '{someone}']
  # These words can hardly mean anything else.
  farewell:
    - '\b(?:good ?bye+|bye+|baibai|buh ?bye|byebye|cya|c ya|ttyl|gtg|g2g|gn|gnight|good ?night|goodnite|nighty? night|nite nite|farewell|peace out|toodles|ta ra|cheerio|adios|adieu|sayonara|laters|l8r)\b'
    - '{start}(?:ok |okay |alright |well )?(?:see (?:ya|you|u)|catch (?:you|u|ya)|talk (?:to (?:you|u|ya) )?(?:later|soon|tomorrow|tmrw))\b'
    - '(?:さよ[う]?なら|バイバイ|ばい(?:なら|ちゃ|びー)|おや[すし]み(?:なさい?(?:ませ)?)?|じゃあ?また(?:今度|こんど)?[ねな]?|また(?:来る|くる|来ます|きます)[ねわよ]|おやす|お休みなさい|さいなら|あばよ|さらばだ?|また(?:ね|な|明日|あした|来週|あとで|後で)[ねな]?)(?:です|やで|メカ)?(?:{stop}|{self})'
    - '{start}(?:じゃ[あぁー]+[ねのな]|それじゃあ?ね|ほな(?:ね|な|また)|ほいじゃ[ねの]?|ノシ){stop}'
  # These mean goodbye beside a farewell, or if the model thinks so too.
  leaving:
    - '\b(?:(?:gotta|got to|have to|need to|must|better|gonna|should|time to|imma|ima) (?:go|run|dip|bounce|head (?:out|off)|sleep|crash|leave|be off|log off|jet|dash)(?: now| to (?:bed|sleep|work|class))?{end}|im (?:off|out|leaving){end}|going to (?:bed|sleep)|see (?:ya|you|u)|take care|ciao)'
    - '(?:寝|ね|落ち|おち|抜け|ぬけ|帰|かえ)(?:る|ます|ります)|(?:行|い)って(?:くる|きま)|行く[わね]|この(?:へん|辺)で|失礼(?:します|いたします|する)|お[い]?とま|また(?:今度|こんど|来る|くる|来ます|きます)|これにて|お先|おつ|ごきげんよう|ノシ{stop}'
    - '{signing_off}'
  # With these the writer says plainly that they are leaving the chat.
  signing_off:
    - '\b(?:(?:logging|signing) off|im (?:heading (?:out|off)|outta here|off to (?:bed|sleep))|calling it a night|take my leave|hitting the (?:hay|sack)|thats (?:all|it|me(?: done)?) for (?:today|now|tonight|tonite))'
    - '(?:{start}|そろそろ|もう)(?:落ち|おち|寝|抜け)(?:る[ねわ]|ます[ねわ]?){stop}'
    - '{that_is_all}'
  that_is_all: ['(?:今日は|そろそろ)(?:この(?:へん|辺)で(?:{stop}|失礼)|ここまで(?:[でな]?{stop}|に[しす])|失礼(?:し|す|いた)|おいとま)', 'これにて(?:御免|ごめん|失礼|{stop})']

moves:
  fortune:
    mentions: ['{luck}', '星座']
    ignores:
      - '(?:好き|すき)な[^.?]*'
      - '{not}{clause}{luck}'
      - '\bno {near}{luck}'
      - '{luck}{near}{no_thanks}'
      - 'fort\w+ (?:cookie|teller)s?|(?:good|bad|tough|best of) luck|{your} {near}{luck}'
      - '\b(?:worst|best|weirdest|scariest|first) {near}{luck}|{luck} (?:that )?{you}'
      - '{said}{gap}{luck}'
      - '\b(?:got|had|drew|pulled|gave)\b{near}{luck}'
      - '{some_day}{gap}{luck}|{luck}{gap}{some_day}'
      - '(?:自分|じぶん|他人|客)の{near}{luck}|(?:占っ|うらなっ)(?:たり|たこと|て[たる])'
      - '{luck}{near}(?:引いた|ひいた|引いて(?:ん|た|る)|ひいて(?:ん|た|る)|もらった|だった|やった|でした|され[たて]|出た|でた|信じ|当た[るらっ]|あた[るらっ])'
      - '(?:占い|うらない|おみくじ)(?:って|とか|師|の(?:勉強|仕事|コツ|やり方))'
    asks:
      - '\b(?:read|tell|draw|pull|check|do|give|gimme|get|see|predict|divine)\b{near}\b(?:my|me|us|our|a|an|another|one|todays)\b{clause}\b(?:{fortune}|luck|omikuji|horoscope|tarot|reading)\b'
      - '\b(?:read|tell|predict|divine) (?:me )?my (?:future|fate)\b'
      - '{i_want}{gap}(?:{fortune}|omikuji|horoscope|reading\b|luck (?:read|check))'
      - '(?:{fortune}|omikuji|reading|luck check|horoscope){near}{please}'
      - '\b(?:whats|what is|hows|how is) (?:my|todays){near}{luck}'
      - '\bwhat (?:do|does|r|are) (?:the|my|ur|your) {luck} (?:say|hold|have|got)'
      - '\b(?:draw|pull) (?:me )?(?:one|another)\b'
      - '\b(?:fortune|omikuji) me\b'
      - '^(?:きょうの|今日の|本日の|todays |my |daily )?(?:{fortune}|運勢|うんせい?|おみくじ|omikuji)[^\pL]*$'
      - '(?:占っ|うらな[っつ]|占う|うらのう|占ちゃっ)[てと](?:{for_me}|いて)'
      - '{luck}{near}(?:見|み|観|視|診|教え|おしえ|引い|ひい|し|やっ|調べ|チェックし)(?:て{for_me}|たって|といて)'
      - '(?:{luck}|[一1](?:枚|回|本)|本日|今日){near}(?:引|ひ)かせて'
      - '{luck}{near}(?:{i_beg}|(?:引|ひ)きた[いぃ]|(?:引|ひ)[くこ]|知りたい|しりたい|(?:は|って)?どう(?:\?|かな|です|なん|よ|や|だ)|どんな(?:感じ|かんじ|もん)|は\?)'
    asks_of_performer:
      - '(?:視|観|引い|ひい)て{for_me}|(?:か|相性|行方|ゆくえ|未来|今後)[をも]?(?:見|み)て{for_me}|(?:引|ひ)かせて'
      - '\b(?:do {your} thing|shake the box|work {your} magic|whats in store|(?:fresh|new) (?:one|draw|slip))\b'

  throw:
    mentions: ['{hand}']
    ignores:
      - '(?:最初|さいしょ)は{rock}'
      - '{game}'
      - '{hand}{near}\b(?:beats?|loses?|wins?|vs|is (?:for|the|just|so|a|over\w+|fine|op|bad)|was|covers?|cuts?|concert|music|band|climbing|star|towels?|due|bottom)\b(?:{near}{hand})?'
      - '\b(?:whats|why|threw|picked|played|went|chose|lost|won|think|thought|if i|expect\w*|always|usually|why|{not}|(?:do|did|would|will) {you}|{you} (?:throw|pick|go))\b[^.?,]{0,22}?{hand}(?: beats {hand})?'
      - '\b(?:a|the|my|some|of|toilet|term|pet|classic|punk|hard|{your}|{you}) {hand}'
      - '\b(?:the|my|{your}) (?:good|old|new|kitchen|best) {hand}|(?:大変|とても|すごく|超){rock}'
      - '{earlier}{near}{hand}'
      - '{hand}{near}(?:負けた|まけた|負けて|勝った|かった|勝てる|出した|だした|出して(?:た|る|一|負|勝)|ばっか|ばかり|になった|派|が(?:強|好|一番|いちばん))'
      - '{hand}[ー]*(?:って|っと|と(?:{hand}|[見み]せ|思)|とか|じゃなく|は出さ|はださ|\?)'
      - '{hand},? (?:or|and) {hand}|{hand}[かと]{hand}'
      - '{farewell} *✌'
      - '(?:スー|ペー|キー|ハイ|アッ|ジッ|ラッ)パー|パー(?:ティ|ト|ク|マ|カー|セン|フェ|ソ|ツ|ル|ス|プル)|グー(?:グル|たら|ぜん|すか|パン)|チョキチョキ|[ンラバドッ]グー'
    asks:
      - '[✊👊🪨✋🖐🤚✌✂]'
      - '{start}(?:(?:ok|okay|uh+|um+|hmm+|fine|then|and|so|aight|alright|shoot|go|big|its) )*{hand}(?: again| this time| it is| baby| obviously)?{end}'
      - '^{hand}'
      - '{hand} is my\b'
      - '\b(?:throw\w*|pick\w*|choose|play\w*|go(?:ing|in)?(?: with| for)?|shoot|take|have|eat|lock\w* in|open\w* with|hand is|say|a+nd)\W+{hand}'
      - '{hand}(?: then| again| ftw| bro| baby| this time)?{end}'
      - '(?:グ[ーうぅ]|パ[ーあぁ]|チ[ョヨ]キ|こぶし|拳)(?:[ぃぁぅー]|{stop}|[でねな]{stop}|である|だ[ぁあーっ]*{stop}|や[でっ]?{stop}|じゃ[いあ]?{stop}|で(?:す|した)|ど[ー]?ん|で(?:勝負|しょうぶ|い[くきこ]|行[くきこ]|どう|{i_beg})|(?:を)?(?:出す|だす|出し(?:ます|ちゃ|たる|とく)|だしま)|に(?:する|します|決め|しと)|しか|一択)'

  play:
    mentions: ['{game}']
    ignores:
      - '{not}{clause}{game}'
      - '\b(?:played|lost|won|beat|was|were)\b{gap}{game}'
      - '{game}(?:{near}{no_thanks}|で|って|{near}(?:した(?:ら|{stop}|んだ)|負け|勝っ|弱|強))'
    asks:
      - '\b(?:lets|wanna|want to|can we|could we|shall we|up for|down for|fancy|how about|time for|challenge|play me|in the mood)\b{gap}{game}'
      - '{game}{near}(?:しよ|しょ[うー]|やろ|したい|やりたい|せえへん|せん\?|しない\?|しません|しようぜ|させて|勝負{stop}|勝負(?:し|だ|や))'

  weather:
    mentions: ['{sky}', '{warmth}']
    ignores:
      - 'under the weather|rain check|天気屋|雨宿り|雨[男女]|晴れ[男女]'
      - '{not} (?:\w+ ){0,3}{sky}'
      - '{sky}{near}{no_thanks}'
      - '{said}{gap}{sky}'
      - '\b(?:do|did|have|are|were) {you} (?:like|love|hate|prefer|enjoy|ever|mind|get|scared|afraid){rest}'
      - '\bfav\w* {gap}{sky}'
      - '{sky}(?:の日|{near}(?:好き|すき|嫌い|きらい|苦手|だった|やった|外れ|はずれ))'
    asks:
      - '\b(?:whats?|wats?|hows?|check|tell me|gimme|give me|get me|look up|pull up|ask \S+ (?:about|for))\b{gap}(?:{weather}|temp|temperature)\b'
      - '\b(?:{weather}|temp|temperature)\b{gap}(?:{please}|{day} *\?)'
      - '{day} {weather}'
      - '{start}(?:{weather}) (?:in|for|check|report)\b'
      - '\b(?:is|will|if|whether) (?:it|its|there)\b{gap}(?:{sky}|{warmth}|\bdry\b){gap}(?:{day}|\bin\b|\?)'
      - '\b(?:is it|will it|it) (?:gonna|going to|supposed to|meant to) (?:be )?(?:{sky}|{warmth})'
      - '\bhow (?:hot|cold|warm|chilly|humid|many degrees) (?:is it|it is|will it|is|does it)\b'
      - '\b(?:do|will|should|am) i (?:gonna )?(?:need|bring|take|pack|wear)\b{near}(?:umbrella|brolly|jacket|coat)'
      - '(?:天気|てんき|予報|気温|降水確率){near}(?:[でま]しょうか|(?:教え|おしえ|調べ|しらべ|見|み|聞い|きい|確認し)(?:て{for_me}|といて)|どう|どんな|どない|どげん|知りたい|しりたい|わか[るり]|{i_beg}|[は]?\?|何度|なんど|どのくらい|どれくらい)'
      - '{day}{gap}(?:{sky}|{warmth})[^.? ]{0,8}(?:\?|かな|かしら|か(?:どうか)?(?:教え|おしえ|調べ|しらべ|見て|みて|わか|知り|聞き|聞いて|きいて))'
      - '(?:傘|カッパ|合羽|上着|コート|長靴){near}(?:いる|要る|必要|持って|もって|着て){gap}(?:\?|かな)'

  time:
    mentions: ['{what_time}', '\b(?:time|clock|timezone)\b', '時刻|時間|時差']
    ignores:
      - '(?:{said}|{not}){gap}{what_time}(?:{gap}{what_time})?'
      - '{what_time} (?:do|did|does|should|are|r|will|would)\b'
      - '{what_time}(?:間|に|から|まで|ごろ|頃|だと思|やと思)'
      - '{what_time}{near}{reported}'
    asks:
      - '{what_time} (?:is it|it is|izit|it|in|over|there|rn|now)\b'
      - '\b(?:the|current|local) time (?:is )?(?:it )?(?:in|over in|there|rn|now)\b'
      - '\btime (?:check|in {gap}(?:\?|{please}|rn|now))'
      - '(?:今|いま|現在|現地){near}(?:{what_time}|時刻)'
      - '(?:って|は){what_time}(?:{stop}|なん|だ|です|や|か)'
      - '(?:時刻|現地時間|(?:今|いま)の時間){near}(?:教え|おしえ|調べ|\?|わか|{i_beg})'

  search:
    mentions: ['\b(?:search\w*|googl\w*|look(?:ed|ing)? (?:\w+ )?(?:up|into)|find out|research|wiki\w*|fact ?check|online|internet|find|(?:check|confirm) (?:if|whether|what|when|how|who|where)|settle|verify|dig up)\b', '調べ|しらべ|検索|けんさく|ググ|ネットで']
    ignores:
      - '{not} (?:\w+ ){0,2}(?:search\w*|googl\w*|look\w* (?:\w+ )?up)'
      - '\b(?:i|we|he|she|they|ill|ive|id|already|just|to)\b (?:\w+ )?(?:googled|searched|looked)(?: \w+)?(?: up)?'
      - '\b(?:ill|i can|i will|i|lemme|let me) (?:just )?(?:google|search|look)(?: \w+)?(?: up)?'
      - '\b(?:job|the|my|a|some|of|{your}) (?:search|google|research)\b|\b(?:search|google|research) (?:is|was|says|said|history|maps|bar|paper)\b'
      - '(?:調べ|しらべ|検索し?|ググ[らっ]?)(?:{no_thanks}|た(?:ら|けど|ん|の|結果|{stop})|てた|てみた|ても[^らろ]|てる|るの|もの|物|なんて|といえば)'
    asks:
      - '(?:{can_you}|{please}|{i_want} {you} to|\bgo)(?: \w+)? (?:google|search|look (?:\w+ )?up|look into|find out|find me|dig up|research|fact ?check)\b'
      - '(?:{start}|{self},? |\b(?:hey|yo|quick|ok) )(?:search (?:up|for)|look (?:\w+ )?up|look into|find out|find me|fact ?check|(?:google|search) (?:how|what|when|where|who|why|if|whether|the|it|that|this|me))\b'
      - '(?:調べ|しらべ|検索し|けんさくし|ググっ|ググ)(?:て{for_me}|ちくり|といて|たって|ろ|れ{stop})'
      - '(?:検索|けんさく|調査|リサーチ|調べもの){near}{i_beg}'

  read:
    mentions: ['https?://']
    ignores: []
    asks:
      - '\b(?:read|summar\w+|tldr|tl.dr|open|check|explain|translate|whats? (?:is |does )?(?:this|it|that))\b.*https?://'
      - 'https?://.*\b(?:read|summar\w+|tldr|tl.dr|explain|translate|whats? (?:is |does )?(?:this|it|that))\b'
      - '(?:読ん|よん|要約|まとめ|書いて|訳し|見て|みて).*https?://|https?://.*(?:読ん|よん|要約|まとめ|書いて|訳し|見て|みて)'

  where:
    mentions: ['\bwhere (?:are|r) (?:{you}|we)', '{your} location', 'どこに(?:いる|おる|います)|現在地|ここ(?:って|は)?どこ']
    ignores: []
    asks: []

  look:
    mentions: []
    ignores: []
    asks:
      - '\b(?:the|that|this|my) (?:picture|pic|photo|image|screenshot)\b'
      - '(?:この|その|あの|さっきの)(?:画像|写真|絵|スクショ)'

  gift:
    mentions: ['\b(?:{you}|{your}|urs|yours|here|heres|take|have|treat|catch|enjoy)\b', 'あげ|やる|ど[うー]ぞ|プレゼント|差し入れ|おご|奢|受け|きみ|君|お前|おまえ|あんた|{self}|ほい|ほれ|ほら|はい|(?:持|も|買|か|作|つく)ってき|[とど]いた|たった|[てで]{for_me}']
    ignores:
      - '{not} (?:\w+ ){0,2}(?:giv\w+|shar\w+|buy\w*|get\w*|hav\w+|treat\w*|for){rest}'
      - '\b(?:none|no \w+|nothing) (?:left )?for {you}'
      - '\b(?:gave|gives|bought|buys|slips|slipped|got|treated|handed|give|buy|lend|spot|loan) me\b[^.?]*'
      - '{said}[^.?]*'
      - '.*\b(?:lend|spot|loan) me\b.*'
      - '[^.?]*(?:{some_day}|\bid\b|\bi would\b)[^.?]*'
      - '[^.? ]*(?:たら|れば)[^.? ]*(?:のに|けど|んだが)'
      - '\b(?:do|did|does|how|whats?|why|have) (?:\w+ ){0,3}(?:{you}|{your})[^.?]*'
      - '[^.? ]*(?:あげ|やら|おごら|奢ら)(?:ない|へん|ん{stop}|んよ|んぞ|んで|ません|ねー|ねえ|られ|たい|た{stop}|たら|たん)'
      - '[^.? ]*(?:てくれた|てもらった|[をに]もらった|おごられ|奢られ)'
    asks:
      - '\b(?:heres|here is|here are|take (?:this|these|my))\b{gap}{present}'
      - '(?:{start}|{self} |\b(?:here|please|pls|go on) )(?:have|take) (?:some|a|an|this|these|my)\b{clause}{present}'
      - '\b(?:got|brought|bought|made|saved|ordered|cooked|give|giving|gives|hands?|handing|slides?|tosses|passes|sending|sent|buying|treating|venmod) {you}{gap}{present}'
      - '{present}.*(?:\b(?:its|theyre|all|now) (?:yours|urs)\b|\bon me\b|\bmy treat\b|\bfor {you}|\bhere {you} go\b|\beat up\b|\bdig in\b|\benjoy\b|{your} name on it|\b(?:take|keep|have) (?:it|them|em)\b)'
      - '(?:\bmy treat\b|\bon me\b|\bhere {you} go\b).*{present}'
      - '\b(?:plug\w*|charg\w+) {you}'
      - '{present}.*(?:あげ[るまよ]|あげちゃ|やる(?:よ|わ|で|から|けん|{stop})|ど[うー]ぞ|差し入れ|さしいれ|[お奢]ご?り(?:や|だ|ね|{stop})|おごる|奢る|おごっ(?:たる|ちゃる|てあげ|てや)|プレゼント|受け[取と]|うけと|(?:お前|おまえ|きみ|君|{self})の(?:分|ぶん|な|だ|や)|[挿さ]し(?:といた|とく|てあげ)|[挿さ]すで|(?:持|も|買)ってきた(?:った|よ|で|ぞ)|(?:取|と)っと[いきけ]|お食べ|おたべ|(?:食べ|たべ)(?:て{stop}|て[ねやよ]|な{stop}|なよ|や|り|んしゃい)|食え|くえ|食いな|召し上が|使って{stop}|使って[ねやよ]|使いな|使え{stop}|してあげ|したる|しといた)'
      - '(?:あげる|ど[うー]ぞ|差し入れ|おごり|奢り|プレゼント|ほれ|ほい|はい,|(?:^|[ )])つ).{0,12}{present}'

  call:
    mentions: ['{someone}', '\b(?:switch|swap|talk|speak|chat|put|bring|send|trade|get|see|want|wanna|need|around|there)\b', '戻して|会いた|用が|いる\?|おる\?|代わ|かわっ|替わ|変わっ|交代|チェンジ|呼ん|よんで|話した|しゃべりた|つない|繋い']
    ignores:
      - '{not} (?:\w+ ){0,4}{other}'
      - '{other} (?:\w+ )?(?:said|says|told|was|called|beat|gave|keeps|thinks)\b'
      - '\b(?:talked|spoke|talking|was|think of|think about|tell|say hi to|like|know|met|with(?: the)? {other} (?:earlier|yesterday))\b (?:to |with |the )*{other}'
      - '\b(?:an?|my) {other}|{other}(?:掃除機|アニメ|工学)'
      - '{whom}{gap}{reported}'
      - '{whom}{near}(?:{no_thanks}|言われ|いわれ|言って|ゆうて|話した(?:ら|とき|時|んだ|{stop}|けど|こと)|どう思|仲|によろしく)'
    asks:
      - '\b(?:talk|speak|chat|switch|swap|change|hand|pass|transfer|connect|put me|take me|send me|go back|back|a word)\b{gap}\b(?:to|with|w|for|2|in|into)\b (?:\w+ ){0,3}{other}'
      - '\b(?:get|fetch|bring|call|summon|put|send|grab|gimme|give me|want|need|become|be|tag in|wake up|ask)\b (?:\w+ ){0,3}{other}(?:[^s]|$)'
      - '\b(?:is|wheres|where is) (?:\w+ ){0,2}{other}(?: \w+)? (?:around|there|here|in|free|available|awake|about)\b'
      - '{other}(?: \w+)?,? {please}{end}'
      - '\b(?:talk to|speak (?:to|with)|(?:switch|swap|morph|turn|change)(?: me)?(?: over)? (?:to|into|for|with)|fetch|summon|gimme|bring(?: me| out| back)?|put|send(?: in)?|get me) {someone}'
      - '\b(?:switch me|swap me|trade places|swap (?:out|places)|(?:tag|send|bring) (?:her|him|them) (?:in|over|here|out)|put (?:her|him|them) on)\b'
      - '{whom}.{0,20}(?:(?:代わ|かわ|替わ|変わ|にな)[っつ]て{for_me}|(?:連|つ)れて[っき]て|(?:代|か|替|変)えて{for_me}|戻して{for_me}|(?:代|か|替)われ|交代|こうたい|チェンジ|バトンタッチ|切り替え|(?:呼|よ)んで(?:{for_me}|きて|来て)|(?:呼|よ)べ|(?:出|だ)して{for_me}|召喚|カモン)'
      - '{whom}.{0,20}(?:つない|繋い)で'
      - '{other}[^.? ]{0,4}(?:と|に){near}(?:(?:話し|はなし|しゃべり|喋り|おしゃべりし|会い|あい|相談し|遊び)た[いぃく]|(?:話|はな)させて|(?:話|はな)せる|用が)'
      - '{other}(?:さん|ちゃん|くん|様|さま)?(?:を|で)? ?(?:{i_beg}|(?:いる|おる|います(?:か)?)\?)'

  bye:
    mentions: ['{farewell}', '{leaving}', '\b(?:night|nite|later|bed|sleep|leave|leaving|off|peace|out|done|go|going|close)\b', '寝|ねる|落ち|帰|行く|いくわ|じゃあ|では|また|おしまい|終わり|おわり|お疲れ|退勤|ほな|したっけ', '[👋💤]']
    ignores:
      - '(?:{said}|\b(?:say|word|means?|meaning|spell|called|song|waved?|kiss\w*|hate|bad at)\b)[\pL\pN ,]*'
      - '(?:{not}|\b(?:before|when|if|whenever|until|a|the|no|had|have a)\b) (?:\w+ ){0,3}(?:{farewell}|{leaving})'
      - '(?:{farewell}|{leaving}).*\b(?:jk|just kidding|kidding|sike|psych|not yet|but first|but (?:i|im) (?:cant|dont|not|wanna)|actually wait|wait no|one more|one last|before i go|brb|anyway|wyd)\b'
      - '.*\b(?:brb|be right back|afk|not done|not leaving)\b.*'
      - '.*(?:すぐ(?:戻|もど)|離席|ちょっと待って).*'
      - '{farewell},? (?:to )?(?:my|the|cruel|sweet|old|to|for \w+ing)\b[^.?]*'
      - '(?:さよ[う]?なら|さらば|バイバイ|グッバイ)[ ,]?(?:(?:俺|おれ|私|わたし|僕|ぼく|うち|ワイ|我|わ)[のが]|\p{Han})[^.? ]*'
      - '\b(?:he|she|they|you|u|is|was|were|hes|shes|theyre|everyone) (?:\w+ )?{leaving}'
      - '\bto see (?:ya|you|u)'
      - '\b(?:i|can|could) see (?:ya|you|u)|take care of (?:my|the|a|it|that|this|him|her|them)\b'
      - '(?:{farewell}|{signing_off})[^.? ]{0,4}(?:{reported}|って|の(?:挨拶|あいさつ|一言|ひとこと))'
      - '(?:さよ[う]?なら|バイバイ|おやすみ|またね|また明日)(?:{reported}|って|の|[もをが]?言|し[たて]|する|も)'
      - '(?:{farewell}|{leaving}).*(?:嘘|うそ|なんてね|なんちゃって|冗談|まだ(?:寝|ね|落ち|帰|い[るま]|話)|その前に|前に(?:一|ひと|もう))'
      - 'さよなら(?:ホームラン|勝ち|負け|ヒット)|おやすみ(?:モード|中|の日|だ|な(?:の|ん)|です|もら|取)'
      # Someone who asks a question is waiting for its answer.
      - '.*\?.{0,6}$'
    # A talk must not end by mistake, so without the model's word a farewell counts
    # only at the end of the message, or beside word of leaving.
    asks:
      - '(?:{farewell}|{signing_off})(?: for now| then| now| later| soon| tomorrow| tmrw)?[ ,]*(?:{self}(?:さん|ちゃん|くん)?|[a-z]{1,7})?(?:[^\pL]|\([^)]*\)|[^() ]{0,8}\)|[wーxo]|ノシ)*$'
      - '{that_is_all}'
      - '{leaving}.*{farewell}|{farewell}.*{leaving}'

# How people go on from the exchange before, in a short message.
follow_ups:
  again:
    - '^\W*(?:(?:no+|ok|okay|lol|haha|ugh|hm+|wait|do it|do that|try|go|draw|roll|just|please|pls|can i (?:have|get)|have|heres)\W+)*(?:again|another(?: one)?|one more(?: time)?|once more|redo|reroll|re-?draw|retry|do-?over|me next|my turn|mine too)(?:{end}| for {you})'
    - '(?:もう(?:一|1|いっ|いち)(?:回|かい|度|ど|枚|まい|丁|ちょう?|杯|個|本)|もっかい|もっぺん|ワンモア|リベンジ|おかわり)(?:だけ)?(?:{stop}|{i_beg}|[引ひ][いかく]|やって|して|どうぞ|あげ)|[引ひ]き(?:直|なお)[しさす]|やり(?:直|なお)[しさ]|(?:私|わたし|俺|おれ|僕|ぼく|うち)(?:の)?も(?:{i_beg}|やって|[引ひ])'
  same: ['\bsame\b', '同じ|おなじ|おんなじ']
  unwanted: ['{not}', '{no_thanks}', '\b(?:later|tomorrow|{you} said)\b', '{some_day}', '言って|いって']
  # Only the place, the day or the subject changes.
  instead: ['^(?:(?:ok|okay|thanks|thx|cool|hm+|oh|nice)\W+)*(?:and|what about|how about|wb|hbu|same for|now|also|then)\b.*(?:\?|{day})', '^\W*(?:what about|how about|wb|same|now do|and in|and for)\b', '^(?:\S+ ){0,2}{day} *\?$', '(?:は|だと|なら|のほう|の方|も)(?:どう[^.?]{0,4})?\?$', '(?:は|も)(?:どう(?:かな|だろう?)?|{i_beg}|教えて|おしえて){stop}$', '^(?:じゃあ?)?{day}は$', '^ん?じゃあ?.*(?:は|だと)$']
  # The character's own question offers to do something.
  offer: ['\b(?:shall|should|want|wanna|would {you} like|care for|how about|need me|like me)\b', 'ましょう|ますか|ようか|あげ|いかが|どう|する\?|しよ|ほしい|みる|やる']
  yes: ['^\W*(?:oh+ |ooh+ |um+ )?(?:yes+|yeah?|yep|yup|ya|sure|ok|okay|please|pls|plz|go (?:on|ahead|for it)|do it|why not|absolutely|of course|id love)\b', '^(?:うん|はい|ええ|おう|ぜひ|是非|じゃあ?|[あえお]っ?)?[ ,.]*(?:{i_beg}|やって|して|呼んで|調べて|見て|みて|うん{stop}|はい{stop}|ぜひ|是非|いいね|いいよ)']
  no: ['{not}', '\b(?:no|nah|nope|later|never ?mind|nvm|thanks|thank you|thx|ty|you|u|{your}|yourself)\b', '{no_thanks}', 'いや|ううん|やめ|いいや|ありがと|あなた|あんた|きみ|君|そっち|{self}']

# Two swapped letters in one of these words are put right first.
often_mistyped: [fortune, weather, forecast, scissors, battery, rock, paper, time, search, google]

# What a gift may be. The same patterns are tried on each gift's name and description.
gift_kinds: ['{power}', '{money}', '{food}']
