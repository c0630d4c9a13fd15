// A bot in discord.js that does each thing that Omen does. It shares no code
// with discordgo, so it shows where the stand-in only agrees with our reading.
const { ActionRowBuilder, ButtonBuilder, ButtonStyle, Client, Events, GatewayIntentBits, MessageFlags, Partials } = require('discord.js');

const quiet = { parse: [], repliedUser: false };
const client = new Client({
  intents: [GatewayIntentBits.Guilds, GatewayIntentBits.GuildMessages, GatewayIntentBits.DirectMessages, GatewayIntentBits.MessageContent],
  partials: [Partials.Channel],
  allowedMentions: quiet,
  rest: { api: process.env.DISCORD_API_URL },
});

client.once(Events.ClientReady, () => client.application.commands.set([
  { name: 'pick', description: 'Pick', options: [{ type: 3, name: 'what', description: 'What', autocomplete: true }] },
]));

client.on(Events.MessageCreate, async (message) => {
  if (message.author.bot) return;
  await message.channel.sendTyping();
  const seen = [message.member?.displayName, message.channel.parent?.name, message.mentions.has(client.user), message.cleanContent];
  const reply = await message.reply('…');
  const tooEarly = await client.rest.delete(`/channels/${message.channelId}/messages/1`).catch((error) => error.code);
  await reply.edit(`${seen.join('|')}|${tooEarly}`);
});

client.on(Events.InteractionCreate, async (interaction) => {
  if (interaction.isAutocomplete()) {
    await interaction.respond([{ name: interaction.options.getFocused(), value: 'v' }]);
  } else if (interaction.isChatInputCommand()) {
    const button = new ButtonBuilder().setCustomId('go').setLabel('Go').setStyle(ButtonStyle.Danger);
    await interaction.deferReply({ flags: MessageFlags.Ephemeral });
    await interaction.editReply({
      content: `${interaction.options.getString('what')}|${interaction.locale}|${interaction.memberPermissions.has('ManageChannels')}`,
      components: [new ActionRowBuilder().addComponents(button)],
    });
  } else if (interaction.isButton()) {
    await interaction.update({ content: `pressed ${interaction.customId}`, components: [] });
  }
});

client.login(process.env.DISCORD_TOKEN);
