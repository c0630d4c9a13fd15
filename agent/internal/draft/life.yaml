needs:
  energy:
    name: {en: Energy, ja: 元気}
    start: 8
    drift: -0.12
    words: {0: {en: exhausted, ja: へとへと}, 2: {en: tired, ja: 疲れぎみ}, 4: {en: fine, ja: まずまず}, 7: {en: lively, ja: 元気いっぱい}}
  hunger:
    name: {en: Hunger, ja: おなか}
    start: 3
    drift: 0.3
    words: {0: {en: full, ja: いっぱい}, 2: {en: content, ja: ちょうどいい}, 5: {en: hungry, ja: すいている}, 8: {en: starving, ja: ぺこぺこ}}
  boredom:
    name: {en: Boredom, ja: 退屈}
    start: 3
    drift: 0.25
    words: {0: {en: cheerful, ja: ごきげん}, 3: {en: at ease, ja: 平気}, 6: {en: bored, ja: 退屈ぎみ}, 8: {en: bored stiff, ja: 退屈でたまらない}}
actions:
  work:
    name: $work
    description: {en: The day's work., ja: 毎日の務め。}
    at: $work_at
    duration: $work_duration
    effects: {energy: -1.5, boredom: 1}
    events:
      - {chance: 0.2, description: $work_event, effects: {boredom: -1}}
  habit:
    name: $habit
    description: {en: A daily habit., ja: 欠かさない日課。}
    at: $habit_at
    duration: $habit_duration
    effects: {boredom: -1.5}
  eat:
    name: $eating
    description: {en: For hunger., ja: おなかがすいたら。}
    requires: {hunger: 4}
    effects: {hunger: -5}
  hobby:
    name: $hobby
    description: {en: It lifts the mood., ja: 気分転換になる。}
    duration: 1h30m
    effects: {energy: -0.3, boredom: -2}
  outing:
    name: $outing
    description: {en: The best cure for boredom., ja: 退屈がよく晴れる。}
    duration: 2h
    effects: {energy: -1, boredom: -4}
    events:
      - {chance: 0.25, description: $outing_event, effects: {boredom: -1}}
  rest:
    name: $rest
    description: {en: A little rest., ja: 少し休む。}
    duration: 1h
    effects: {energy: 0.4}
  sleep:
    name: $sleep
    description: {en: For the night., ja: 夜になったら。}
    duration: 8h
    effects: {energy: 11, hunger: -2.5, boredom: -3}
    asleep: true
gifts:
  food:
    name: $food
    description: $food_gift
    effects: {hunger: -4, boredom: -1}
  present:
    name: $present
    description: $present_gift
    effects: {boredom: -3}
    per_day: 2
