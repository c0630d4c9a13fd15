package testkit

// SmallTalk has 20 English and 20 Japanese greetings and acknowledgements, one
// a line, written by a language model.
const SmallTalk = `hi
Hello there!
hey, how's it going?
Good morning everyone
good night, see you tomorrow
What's up?
thanks!
Thank you so much, that helps a lot
ok
okay, got it
sounds good to me
yeah, makes sense
haha nice
lol
no worries
oh wow, that's great!
sorry about that
long time no see
brb
Have a nice day 😊
こんにちは
おはようございます！
こんばんは〜
おやすみなさい
ただいま
いってきます
お久しぶりです
よろしくお願いします
ありがとう！
ありがとうございます、助かりました
了解です
わかった
なるほどね
そうなんだ
うんうん
いいね！
すごいですねw
お疲れさまでした
ごめんね
またね、バイバイ`
