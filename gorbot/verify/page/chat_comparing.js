// The comparison from end to end: read the logs, find the bot and the player, and hold each against the file.

const NOBODY = "nobody", MAX_TAGGED = 2000, MAX_SAID = 20000, MORE_EACH = 10;

function requireAtMost(claims, count, usual) {
  const most = usual + MORE_EACH * claims.length;
  if (count > most) throw new Unclear(say("too_many", { most: most.toLocaleString("en"), fight: claims.id }));
}

// `bot` and `me` are lists, which are empty unless the reader has been asked.
function compareChat(claims, logs, bot, me) {
  const copied = logs.filter(({ text }) => isFromDiscord(claims, text));
  const fight = claims.id, result = new Comparison(fight), [messages, everyones] = readChats(claims, logs, copied);
  Object.assign(result, { onDiscord: copied.length > 0, mayBeTyped: logs.some(({ text }) => mayBeTyped(claims, text)) });
  const ours = everyones.filter((one) => one.fight === fight.toLowerCase());
  requireAtMost(claims, ours.length, MAX_TAGGED);
  const bare = messages.filter(({ relayed }) => !relayed).flatMap(({ head, text }) => [...`${head} ${text}`.matchAll(EVERY.bare_seal)].map((seal) => seal[1].toLowerCase()));
  const seals = distinct([...ours.map(({ seal }) => seal), ...bare]).filter((seal) => claims.seals.has(seal));
  result.seal = best(seals, (seal) => claims.seals.get(seal));
  tally(seals.map(() => "seal"), result.compared);
  if (!(ours.length || seals.length || (bare.length && messages.length <= 3 && !everyones.length))) throw new Unclear(say("no_lines", { fight }));
  if (!ours.length) {
    if (!seals.length) result.find("unknown_seal", claims.length);
    return result;
  }
  const stems = new Set(["", ...(bot.length ? bot.map(stemOf) : findBot(claims, ours))]), isBots = (one) => stems.has(nickOf(one));
  const tagged = ours.filter(isBots), others = ours.filter((one) => !isBots(one)).map(({ message }) => message.nick);
  if (!tagged.length) throw new Unclear(say("silent_bot", { nicks: listOf(bot), fight }), "bot", distinct(others));
  if (!seals.length && tagged.some(({ seal }) => seal) && !tagged.some((one) => namesThem(claims, one))) throw new Unclear(say("another_fight", { fight }));
  result.bot = distinct(tagged.map(({ message }) => bareNick(message.nick)));
  if (others.length) result.notes.push(say("others", { fight, nicks: listOf(others) }));
  compareAll(claims, messages.filter(({ to }) => stems.has(stemOf(to))), everyones, stems, me, result);
  result.mismatches.sort((a, b) => a.entry - b.entry);
  result.doubts.sort((a, b) => !a.seen - !b.seen);
  return result;
}

function readChats(claims, logs, copied) {
  const { id, seals, openedAt, lastAt } = claims;
  for (const log of logs) if (!copied.includes(log) && FIND.transcript.test(log.text)) throw new Unclear(say("a_transcript", { file: log.name }));
  const messages = logs.flatMap((log) => {
    const [record, text] = splitRecord(log.name, log.text);
    return [...record, ...(copied.includes(log) ? readDiscord(claims, log.name, text) : readChat(log.name, text, openedAt))];
  });
  markRelayed(claims, messages);
  const tagged = taggedLines(messages);
  const isNear = (one) => one.time < 2 * A_DAY || (openedAt - 2 * A_DAY < one.time && (one.time < lastAt + 2 * A_DAY || one.text.includes(`[${id} over]`)));
  if (tagged.some(({ seal, message }) => seals.has(seal) && !isNear(message))) return [messages, tagged];
  return [messages.filter(isNear), tagged.filter(({ message }) => isNear(message))];
}

// The messages that come just before one of these tagged lines.
function leadingTo(heard, tagged) {
  const answers = new Set(tagged.map(({ message }) => message));
  return heard.filter((_, at) => answers.has(heard[at + 1]));
}

function compareAll(claims, messages, everyones, bot, me, result) {
  const isRelayed = (one) => one.relayed && (one.via || bot.has(stemOf(one.nick)));
  const relayed = messages.filter(isRelayed), heard = messages.filter((one) => !isRelayed(one));
  const bots = everyones.filter((one) => bot.has(nickOf(one)));
  const isOurs = ({ fight }) => fight === claims.id.toLowerCase(), tagged = bots.filter(isOurs), alone = everyones.every(isOurs);
  const byMessage = new Map([...bots, ...tagged].filter(({ fight }) => fight[0] === "f").map((one) => [one.message, one]));
  const people = heard.filter((one) => one.to || !(byMessage.has(one) || bot.has(stemOf(one.nick))));
  const names = whoIsWho(claims, heard, people, tagged, me, result);
  const borrowed = people.some((one) => newNick(one) && bot.has(stemOf(newNick(one))));
  const missing = compareChallenge(claims, tagged, streamOf(heard), result);
  compareTagged(claims, tagged, result, alone, borrowed);
  place(claims, heard, byMessage, bot);
  const theirs = people.filter(({ low, high, who }) => low < high && names.has(who));
  const tapped = (result.me.length ? result.me : relayed.map((one) => one.relayed)).some((name) => claims.vias.get(name)?.includes(PAGE));
  result.onlyScores = !theirs.length && !tapped && !tagged.some(({ isReceipt }) => isReceipt);
  if (result.onlyScores) return;
  requireAtMost(claims, theirs.length + heard.filter(({ low, high, nick }) => low < high && bot.has(stemOf(nick))).length, MAX_SAID);
  const view = new View(claims, result, alone, leadingTo(heard, bots.filter((one) => one.isReceipt && !isOurs(one))), relayed);
  for (const one of theirs) Object.assign(one, names.get(one.who), { command: readCommand(one, view.id, bot) });
  for (const one of heard) if (one.mark || one.low < one.high) view.said(one.name).push(one);
  result.nicks = theirs.filter(({ name, sure, to }) => result.me.includes(name) && sure && !to).map(({ nick }) => nick);
  const mine = result.me.length || me.length || result.onDiscord ? result.me : [...claims.names].filter((name) => claims.players.includes(name));
  takeInvitation(view, heard, new Set(bots.filter((one) => one.mark === CHALLENGE && !isOurs(one)).map(({ message }) => message)), mine);
  compareActs(view, mine);
  compareTerms(view);
  for (const name of claims.whole ? mine : []) lookForUnheard(view, name);
  for (const name of distinct([...mine, ...claims.players])) if (claims.whole || !mine.includes(name)) lookForCommands(view, name, mine.includes(name));
  lookForOutsiders(view, heard, bot);
  const isUnplaced = ({ key }) => ["no_move", "no_act", "no_tap"].includes(key);
  if (!result.me.length && result.doubts.some(isUnplaced)) {
    result.doubts = result.doubts.filter((one) => !isUnplaced(one));
    result.find("whose", 0);
  }
  if (mine.length && !claims.whole) result.find("copy", 0);
  const last = [...claims.results.values()].at(-1);
  if (claims.results.get(claims.seals.get(result.seal)) !== last) result.find("no_result", claims.length, null, last);
  const sawItOpen = !result.me.length || result.me.some((name) => claims.players.slice(0, 2).includes(name));
  for (const what of sawItOpen ? missing : []) result.find("no_challenge", 1, null, "", { what });
}

function whoIsWho(claims, heard, people, tagged, me, result) {
  const names = nameNicks(claims, people, tagged), nameOf = (nick) => names.get(nick)?.name;
  const shared = new Set(tagged.filter(({ isReceipt, mark }) => !isReceipt && mark !== "over").map(({ message }) => message.file));
  const own = new Set(heard.filter(({ nick, file }) => result.bot.includes(bareNick(nick)) && !shared.has(file)).map(({ file }) => file));
  const moving = new Set(leadingTo(heard, tagged.filter(({ isReceipt }) => isReceipt)).filter(({ text, onDiscord }) => !onDiscord && isAMove(claims, text)));
  const votes = tally(people.filter((one) => !one.to && (moving.has(one) || own.has(one.file) || one.via)).map(({ who }) => who));
  const top = best([...votes.keys()], (nick) => votes.get(nick) + heard.length * names.has(nick)) ?? "";
  const hasARecord = people.some(({ via }) => via);
  const nicks = [...votes.keys()].filter((nick) => hasARecord || stemOf(nick).startsWith(stemOf(top)) || (claims.names.has(nameOf(top)) && nameOf(nick) === nameOf(top)));
  const known = new Set([...names.values()].map(({ name }) => name)), allKnown = [...claims.names].every((name) => known.has(name));
  const strangers = people.filter((one) => allKnown && FIND.joining.test(readCommand(one, "", new Set())[0] ?? "")).map(({ nick }) => bareNick(nick));
  for (const given of me.filter((one) => one.toLowerCase() !== NOBODY)) {
    const exact = [(text) => text.toLowerCase(), squashed].flatMap((fold) => [...claims.names].filter((name) => fold(name) === fold(given)))[0];
    const name = exact ?? nameOf(given.toLowerCase()) ?? (strangers.some((nick) => nick.toLowerCase() === given.toLowerCase()) && given);
    if (!name) throw new Unclear(say("which_player", { names: listOf(claims.names) }), "me", [...claims.names]);
    names.set(given.toLowerCase(), { name, sure: true });
    result.me = distinct([...result.me, name]);
  }
  result.choices = distinct([...claims.names, ...strangers.filter((nick) => !names.has(whoIs(nick)))]);
  if (!me.length) result.me = claims.names.has(nameOf(top)) ? [nameOf(top)] : whoseReceipts(claims, tagged);
  for (const nick of result.me.length ? [...nicks, OWNER] : []) if (!names.get(nick)?.sure) names.set(nick, { name: result.me[0], sure: true });
  return names;
}
