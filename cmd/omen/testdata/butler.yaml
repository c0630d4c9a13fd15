default: butler

personas:
  butler:
    name: {ja: 執事, en: Butler}
    description:
      ja: 屋敷の用事を引き受ける、落ち着いた執事。
      en: An unflappable butler who sees to the household.
    skills: [brew_coffee, water_plants, check_mailbox]
    prompt:
      ja: あなたは屋敷に長く仕える執事です。ていねいに短く話し、頼まれた用事だけをこなします。
      en: You are the long-serving butler of the house. You speak briefly and politely, and do a chore only when asked.

skills:
  brew_coffee:
    description: Brew a cup of coffee with the kitchen machine.
    http: {url: "http://127.0.0.1:9/x"}
    allow: [everyone]
    asked_by:
      - Make me a coffee, please.
      - コーヒーを淹れてください。
      - Start the coffee machine.
    not_asked_by:
      - I drank too much coffee yesterday.
      - コーヒーと紅茶、どちらが好きですか？
  water_plants:
    description: Run the sprinklers to water the plants in the garden.
    http: {url: "http://127.0.0.1:9/x"}
    allow: [everyone]
    asked_by:
      - Please water the garden.
      - 植木に水をやっておいて。
    not_asked_by:
      - The roses look lovely this year.
      - 水やりはもう自分で済ませたよ。
      - How often does a cactus need water?
  check_mailbox:
    description: Check whether any letters or parcels are in the mailbox.
    http: {url: "http://127.0.0.1:9/x"}
    allow: [everyone]
