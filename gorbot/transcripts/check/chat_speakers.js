// Who is the bot, which lines are of this fight, and whose log it is. gorbot/transcripts/chat_speakers.py is the original.

const NOBODY = "(I only watched)", CHALLENGE = "challenge";
const RECEIPT = /\[F\d+ R\d+\] (?=locked: |committed: )/;

// The chat log cannot be compared as it is. `ask` names the field that would settle it.
class Unclear extends Error {
  constructor(message, ask, options) {
    super(message);
    Object.assign(this, { ask, options });
  }
}

const whichPlayer = (names) => new Unclear("Choose your name in the fight, above.", "me", [...names]);
const distinct = (items) => [...new Set(items)];
const stemOf = (nick) => squashed(nick).replace(/\d+$/, "");

function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

// Whoever said them.
function taggedLines({ id }, lines) {
  const tag = pattern`\[${id} (\w+)\] (.+)`, challenge = pattern`^[^:"]*\(${id}: (rules=.*)`, found = [];
  const add = (at, mark, words) => found.push({
    at, line: lines[at], mark, words,
    seal: /(?:^|\| |^reveal: )seal ([0-9a-f]{16})$/.exec(words)?.[1],
    isReceipt: /^(?:locked|committed): /.test(words),
  });
  lines.forEach((line, at) => {
    if (!line.text.includes(id) || line.nick === OWNER) return;
    const opens = challenge.exec(spaced(line.text)), said = tag.exec(spaced(line.text));
    if (opens) add(at, CHALLENGE, opens[1].split(` [${id} `)[0]);
    if (said && !said[2].startsWith("write:")) add(at, said[1], said[2]);
  });
  return found;
}

// Whoever takes the bot's nick while it is away keeps their own name here, until the bot shows a new seal.
function unmask(claims, lines) {
  const first = new Map(), borrowed = new Map();
  for (const { seal, line } of taggedLines(claims, lines)) if (claims.seals.has(seal)) within(first, seal, line);
  const proofs = new Set(first.values()), bot = new Set([...proofs].map(({ nick }) => stemOf(nick)));
  const free = new Set(); // or anyone could write an action that reads like a change of nick
  for (const line of lines) {
    const held = `${line.quitter ?? line.who} ${line.file}`, taken = `${line.becomes?.toLowerCase()} ${line.file}`;
    if (proofs.has(line)) borrowed.delete(held);
    const nick = borrowed.get(held) ?? line.nick;
    free.delete(held);
    if (line.becomes || line.quitter) {
      borrowed.delete(held);
      free.add(held);
    }
    if (line.becomes && free.has(taken) && bot.has(stemOf(line.becomes)) && !bot.has(stemOf(nick))) borrowed.set(taken, nick);
    Object.assign(line, { nick, who: nick.toLowerCase() });
  }
}

// Its nicks. Others can only repeat a seal, so the bot is whoever says the true ones first.
function findBot(claims, lines, tagged, chosen) {
  const first = new Map();
  for (const { seal, line } of tagged) if (claims.seals.has(seal)) within(first, seal, line.who);
  const votes = tally(first.size ? first.values() : distinct(tagged.map(({ line }) => line.who)));
  const best = [...votes.values()].reduce((a, b) => Math.max(a, b));
  const leaders = [...votes.keys()].filter((who) => votes.get(who) === best);
  // A false seal for these same fighters is what a lying bot would say, so that is never passed over unasked.
  const fighters = [...claims.names].slice(0, 2);
  const untrue = tagged.filter(({ seal, words }) => seal && !claims.seals.has(seal) && fighters.every((name) => words.includes(name)));
  const liars = tally(distinct(untrue.map(({ line, seal }) => `${seal} ${line.who}`)).map((said) => said.slice(SEAL_LENGTH + 1)));
  const suspects = [...leaders, ...[...liars.keys()].filter((who) => liars.get(who) >= Math.max(best, 2))];
  if (!chosen && distinct(suspects.map(stemOf)).length > 1) {
    throw new Unclear("Choose the bot's nick, above.", "bot", distinct(tagged.map(({ line }) => line.nick)));
  }
  const stem = stemOf(chosen || leaders[0]);
  const bot = new Set([...votes.keys(), ...suspects, chosen.toLowerCase()].filter((who) => who && stemOf(who) === stem));
  // Only forwards, since anyone can write an action that reads like a change of nick.
  for (const { becomes, who } of lines) if (becomes && bot.has(who)) bot.add(becomes.toLowerCase());
  return bot;
}

// The bot's lines without those of another fight that had the same number; and the days of this one.
function ofThisFight(claims, tagged) {
  const runs = runsIn(claims, tagged), isTrue = ({ seal }) => claims.seals.has(seal);
  const isOther = (run) => !run.some(isTrue) && run.some(({ seal }) => seal);
  const other = new Set(tagged.some(isTrue) ? runs.filter(isOther).flat() : []);
  const days = claims.days();
  other.forEach(({ line }) => days.delete(line.day));
  tagged.filter(isTrue).forEach(({ line }) => days.add(line.day));
  days.add("");
  return [tagged.filter((one) => !other.has(one) && days.has(one.line.day)), days];
}

// The lines, cut wherever a fight starts afresh.
function runsIn(claims, tagged) {
  const runs = [];
  let seals = new Set(), mark = "", isTrue = false;
  for (const one of tagged) {
    const last = runs.at(-1)?.at(-1).line;
    const opens = one.mark === CHALLENGE || (one.mark === "R0" && mark !== "R0" && !seals.has(one.seal));
    const starts = mark && (opens || (mark === "over" && one.mark !== "over" && !one.isReceipt));
    // Or a host could start "another fight" in the middle of this one, and lie in that.
    const running = isTrue && mark !== "over" && last.day === one.line.day;
    if (last?.file !== one.line.file || (starts && !running)) {
      runs.push([]);
      [seals, mark, isTrue] = [new Set(), "", false];
    }
    runs.at(-1).push(one);
    if (!one.seal) continue;
    seals.add(one.seal);
    isTrue ||= claims.seals.has(one.seal);
    if (!one.words.startsWith("reveal:")) mark = one.mark;
  }
  return runs;
}

// By the nick that talks to the bot in private. Never by the receipts, since a host could swap those.
function findPlayer(claims, lines, tagged, bot) {
  const channels = new Set(tagged.filter((one) => !one.isReceipt && one.mark !== "over").map(({ line }) => line.file));
  const moves = new Set(claims.typed.filter(({ sort }) => sort === "move").map((typed) => typed.gist));
  const windows = new Set(lines.filter(({ who, file }) => bot.has(who) && !channels.has(file)).map(({ file }) => file));
  const said = tagged.filter((one) => one.isReceipt).flatMap((one) => beforeReceipt(lines, one, bot));
  const sent = said.length
    ? said.filter(({ file, text }) => windows.has(file) || moves.has(gist(text)))
    : lines.filter(({ file, who }) => windows.has(file) && !bot.has(who)); // some rulesets have no receipts
  const nicks = distinct(sent.map(({ nick }) => nick)).filter((nick) => nick !== OWNER && nick !== NAMELESS);
  if (!said.length && distinct(nicks.map(stemOf)).length > 1) return "";
  const names = distinct(nicks.map((nick) => nameOf(claims, lines, nick))).filter(Boolean);
  return names.length === 1 ? names[0] : "";
}

// What people said since the receipt of an earlier round, the newest first.
function beforeReceipt(lines, receipt, bot) {
  const own = RECEIPT.exec(receipt.line.text)?.[0], said = [];
  for (let at = receipt.at - 1; at >= 0; at--) {
    const line = lines[at], earlier = bot.has(line.who) && RECEIPT.exec(line.text)?.[0];
    if (line.file !== receipt.line.file || (earlier && own && earlier !== own)) break;
    if (mayBeHeard(line, bot)) said.push(line);
  }
  return said;
}

// Whether a person said it where the bot could hear. A /msg to anyone else may hold a password.
function mayBeHeard({ text, who, to }, bot) {
  return Boolean(text) && !bot.has(who) && who !== NAMELESS && (!to || bot.has(to));
}

// The name in the fight: the nick itself, or else that of the one person whose channel lines it said.
function nameOf(claims, lines, nick) {
  const who = nick.toLowerCase(), names = [...claims.names];
  const named = names.find((name) => name.toLowerCase() === who) ?? names.find((name) => squashed(name) === squashed(nick));
  if (named) return named;
  const writers = new Map();
  for (const typed of claims.typed) {
    if (typed.sort === "pose" || typed.sort === "accept") within(writers, typed.gist, new Set()).add(typed.name);
  }
  const written = lines.filter((line) => line.who === who).map((line) => [...writers.get(gist(line.text)) ?? []]);
  const alone = distinct(written.filter((those) => those.length === 1).flat());
  return alone.length === 1 ? alone[0] : "";
}
