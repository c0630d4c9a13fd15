# Words that mean much the same. The classifiers also read each message with one mark for
# all the words of a topic, so what they learn of "bye" holds for "cheerio" too. Whether a
# word asks for anything is left to them.
#
# The longest match wins. Case and apostrophes are ignored, and hiragana and katakana count
# as the same. A comma within a phrase is written as 、. Topics that share the part before a slash share a mark.

# The hand that a member throws is read from these.
hand/rock: rock, roc, rok, rokc, rcok, r0ck, rockk, stone, fist, boulder, guu, グー, グぅ, グう, グ~, グ〜, こぶし, げんこつ, 拳, 石, 岩, ✊, 👊, 🪨, 🤜, 🤛
hand/paper: >-
  paper, papr, papper, paepr, papre, papur, papa, paperr, paa, open hand, open palm, flat hand,
  パー, パぁ, パあ, パ~, パ〜, 手のひら, てのひら, 紙, ✋, 🖐, 🤚, 📄, 📃, 📜, 🫲, 🫱
hand/scissors: >-
  scissors, scissor, sissors, sissor, scisors, sisors, scizzors, sizzors, scissorz, sizzorz, sicssors, scsisors, scissros,
  sccisors, scissers, skissors, scissorss, shears, snip, snips, choki, チョキ, チヨキ, チョーキ, はさみ, ピース, ✌, ✂
# No hand is thrown in the game's names and chants.
game: >-
  janken, jankenpon, rps, roshambo, ro sham bo, rock paper scissors, rock paper scissor, rock paper sissors,
  rock paper scisors, rock paper or scissors, rock-paper-scissors, rock、 paper、 scissors, rock、 paper or scissors,
  rock. paper. scissors, rock... paper... scissors, rock.. paper.. scissors, saisho wa guu,
  じゃんけん, じゃーんけん, じゃんけーん, じゃーんけーん, 最初はグー, さいしょはグー, さーいしょはグー, グーチョキパー

# A gift is also known by these, so that a slice of pizza counts as a gift that is a meal.
gift/power: >-
  battery, batteries, batery, battry, batterey, batt, charge, charger, charged, charging, recharge, power bank, powerbank,
  9v, aa, aas, plug, plugs, plugged, plugging, outlet, cable,
  電池, でんち, バッテリー, バッテリ, 充電, じゅうでん, モバ充, モババ, ケーブル, 単三, 単四, 単3, 単4, 単一, コンセント, エネループ, 🔋, 🔌
gift/money: >-
  money, cash, buck, bucks, dollar, dollars, quid, tenner, fiver, yen, euro, euros, coin, coins, allowance, $, £, €, ¥,
  お金, おかね, 小遣い, こづかい, こずかい, 小づかい, 円, お年玉, 小銭, 駄賃, チップ, 投げ銭, カンパ, 諭吉, 💸, 💴, 💵, 💰, 🪙, 🧧
gift/food: >-
  ramen, noodle, noodles, bowl, tonkotsu, miso, shoyu, udon, meal, food, lunch, dinner, breakfast, snack, snacks, leftovers,
  eat, dig in, pizza, burger, curry, rice, soup, sandwich, gyoza, sushi, bento, cake, cookie, cookies, fries, taco, tacos,
  burrito, donut, donuts, bread, pasta, dumplings,
  ラーメン, らぁめん, 麺, 家系, 二郎, 味噌, 豚骨, とんこつ, チャーシュー, 替え玉, 一杯, 出前, 食事, ごはん, 飯, 弁当, 食べ, 食え, 食い, たべ,
  おにぎり, カレー, 餃子, チャーハン, うどん, そば, 丼, パン, ピザ, 寿司, お菓子, ケーキ, たこ焼き, 肉, 🍜, 🍛, 🍙, 🍕, 🍔, 🍱, 🍣, 🥟, 🍰, 🍪
giving: >-
  for you, for u, for ya, my treat, on me, here you go, here u go, here ya go, all yours, all urs, take this, take these, heres,
  got you, got u, brought you, brought u, bought you, bought u, made you, made u,
  あげる, あげま, どうぞ, どーぞ, 差し入れ, おごり, おごる, 奢り, 奢る, プレゼント, やるよ, やるわ, やるで, 召し上が, めしあが

farewell: >-
  bye, byee, goodbye, good bye, byebye, bye bye, baibai, cya, c ya, ttyl, gn, gnight, goodnight, good night, goodnite,
  night night, nighty night, nite nite, farewell, peace out, toodles, ta ra, cheerio, adios, adieu, ciao, sayonara, laters, l8r,
  see you, see ya, see u, catch you, catch ya, catch u, take care,
  さよなら, さようなら, さいなら, バイバイ, ばいなら, ばいちゃ, ばいびー, おやすみ, おやす, おやしみ, お休みなさい, あばよ, さらば, ノシ, 👋,
  またね, またー, またな, また明日, またあした, また来週, またあとで, また後で, また今度, またこんど, また来る, またくる, また来ます,
  じゃあね, じゃーね, じゃぁね, じゃあの, じゃーの, ほなね, ほなな, ほなまた
leaving: >-
  gtg, g2g, gotta go, gotta run, gotta dip, gotta bounce, gotta dash, have to go, have to run, need to go, must go, must dash,
  better go, logging off, logging out, signing off, heading off, heading out, im off, im out, im leaving, off to bed, going to bed,
  going to sleep, calling it a night, thats all for, thats it for,
  寝る, 寝ます, 落ちる, 落ちます, おちる, おちます, 抜ける, 抜けます, 帰る, 帰ります, 行ってくる, いってくる, 行ってきま, いってきま,
  ログアウト, おしまいに, このへんで, この辺で, ここまで, 失礼し, 失礼す, 失礼いた, お暇, おいとま
# After a farewell, these keep the talk open.
staying: >-
  jk, just kidding, kidding, sike, psych, not yet, wait, but first, one more thing, brb, be right back, afk,
  嘘, うそ, なんてね, なんちゃって, 冗談, その前に, すぐ戻, すぐもど, 離席, ちょっと待って

luck: >-
  fortune, fortunes, fortun, fortue, fortnue, forutne, frotune, fourtune, forchune, luck, omikuji, horoscope, tarot, reading,
  future, fate, destiny,
  運勢, うんせい, うんせ, おみくじ, 金運, 恋愛運, 仕事運, 健康運, 勝負運, ガチャ運, くじ運, 全体運, 総合運, 運気, 運を
# This is here so that the "reading" in it is not taken for a fortune.
books: am i reading
divining: 占, うらな
weather: weather, wether, weathr, waether, wheather, forecast, forcast, temp, temps, temperature, degrees, 天気, てんき, 予報, 気温, 降水確率
sky: >-
  rain, rains, raining, rainy, snow, snows, snowing, sunny, storm, storming, stormy, windy, humid, pouring, drizzle,
  hot, cold, warm, chilly, freezing, 雨, 雪, 晴れ, 台風, 暑, 寒, 何度, なんど
rainwear: umbrella, brolly, coat, jacket, 傘, 上着, コート, カッパ, 降る, 降り, 降って, 降ら
hours: time, clock, 時間, 時差
time: what time, wat time, wut time, wht time, whats the time, wats the time, local time, current time, 何時, なんじ, なん時, 時刻
day: >-
  today, tonight, tonite, tomorrow, tomorow, tmrw, tmr, tomoz, 2moro, wknd, atm, weekend, monday, tuesday, wednesday, thursday, friday, saturday, sunday,
  今日, きょう, 明日, あした, 明後日, あさって, 週末, 今夜, 今晩, 来週, 今週, 午後, 夕方, 土日, 月曜, 火曜, 水曜, 木曜, 金曜, 土曜, 日曜
searching: >-
  search, serach, google, googel, look up, lookup, look it up, look that up, look this up, look into, find out, research,
  fact check, dig up, find me, online, wikipedia, the web, ネットで, 調べ, しらべ, 検索, 検索し, けんさく, けんさくし, ググ, ググっ

switching: >-
  switch, swap, fetch, summon, talk to, talk with, talk w, speak to, speak with, speak w, chat to, chat with, chat w,
  pass me, hand me, transfer me, put me, take over,
  代わって, かわって, かわつて, 替わって, 代われ, 交代, こうたい, チェンジ, バトンタッチ, 切り替え, 呼んで, よんで, つないで, 繋いで
someone: guy, girl, lady, kid, boy, dude, woman, fella, lad, gal, の人, のひと, の子, ぼうや, 坊主, お姉さん, おねえさん
asking: >-
  please, pls, plss, plz, can you, can u, can ya, could you, could u, would you, would u, will you, will u,
  お願い, おねがい, おねしゃす, 頼む, たのむ, ください, ちょうだい, ほしい, 欲しい, くれん, くれる, くれない, くれへん, くんない, もらえ
again: >-
  again, another, one more, once more, redo, retry, refresh, recheck, reroll, redraw, do over,
  もう一回, もう1回, もういっかい, もっかい, もう一度, もういちど, もう一枚, もっぺん, もう一丁, もう一本, もう一個, もう一杯, ワンモア, おかわり, リベンジ, 引き直, ひき直
agreeing: yes, yeah, yea, yep, yup, sure, go on, go ahead, go for it, do it, why not, うん, はい, ぜひ, 是非
same: same, sticking, stick with, as before, 同じ, おなじ, おんなじ, 変えな, 変えん, そのまま
