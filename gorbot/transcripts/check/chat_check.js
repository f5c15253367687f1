// Holding a log against what one player saw. gorbot/transcripts/chat_check.py is the original.

const MAY_GO_ON = 250; // bytes; what follows a shorter line of the bot's is no part of it
const HASH = /\b[0-9a-f]{64}\b/g;
const STIRS = /^([^:"]+) stirs the dice with "(.*)"\.(.*)/;
const A_TRANSCRIPT = /^All times are UTC\.[ \r]*$|^[^\w\n]*kind\W{1,9}gorbot transcript"|^<!doctype html>/im;
const OWN = "line of yours";

class Comparison {
  constructor() {
    Object.assign(this, { compared: [], mismatches: [], notes: [], bot: [], me: "", reached: 0 });
  }

  // `line` is what the chat log has, `recorded` what the file has, and `near` about which entry.
  differ(what, line, recorded, near) {
    this.mismatches.push({ what, line, recorded, near });
  }
}

function compareChat(fight, logs, chosen) {
  const claims = new Claims(fight), result = new Comparison(), { id } = claims;
  const hosts = logs.find(({ text }) => A_TRANSCRIPT.test(text));
  if (hosts) throw new Unclear(`Your chat log (${hosts.name}) is a copy that came from the host. Give what your own client saved.`);
  const lines = logs.flatMap(readChat);
  lines.forEach((line, at) => Object.assign(line, { at }));
  const bare = lines.length === 1 && /^(?:seal )?([0-9a-f]{16})$/.exec(lines[0].text.toLowerCase());
  if (bare) {
    result.reached = claims.seals.get(bare[1]);
    result.compared.push("seal");
    if (!result.reached) result.differ("The file has no such seal.", lines[0], "", 1);
    return result;
  }
  if (!lines.length) throw new Unclear("Paste your chat log above, to see whether this is the fight that you saw.");
  unmask(claims, lines);
  const everyones = taggedLines(claims, lines);
  if (!everyones.length) throw new Unclear(`Your chat log has no line tagged [${id} ...]. Give the log of that channel and day.`);
  const bot = findBot(claims, lines, everyones, chosen.bot), bots = everyones.filter(({ line }) => bot.has(line.who));
  const [tagged, days] = ofThisFight(claims, bots);
  result.bot = distinct(tagged.map(({ line }) => line.nick));
  result.me = chosen.me || findPlayer(claims, lines, tagged, bot);
  compareTagged(claims, tagged, result);
  compareChallenge(claims, lines, tagged, result);
  compareLuck(claims, lines, tagged, bot, result);
  new TypedLines(claims, lines, tagged, bot, days).compare(result);
  if (!result.reached && !result.mismatches.length) {
    throw new Unclear(`Your chat log has no seal of this ${id}. Give the log of the channel, from the day of the fight.`);
  }
  result.mismatches.sort((a, b) => a.near - b.near);
  if (tagged.length < bots.length) result.notes.push(`${counted(bots.length - tagged.length, "line")} taken to be of another ${id}.`);
  const others = distinct(everyones.filter(({ line }) => !bot.has(line.who)).map(({ line }) => line.nick));
  if (others.length) result.notes.push(`Lines about ${id} from ${listed(others.slice(0, 8))}, taken not to be the bot.`);
  return result;
}

function compareTagged(claims, tagged, result) {
  const seen = new Set(), counts = new Map(), lastSeal = [...claims.seals.values()].at(-1) ?? 0;
  let withheld = 0;
  for (const one of tagged) {
    const { mark, words, seal, line, isReceipt } = one;
    if (mark === CHALLENGE || seen.has(`${mark} ${words}`)) continue;
    seen.add(`${mark} ${words}`);
    let claimed = claims.tagged.get(mark) ?? new Map();
    if (isReceipt) {
      claimed = new Map([...claims.receipts.get(`${mark} ${result.me}`) ?? []].filter(([given]) => given[0] === words[0]));
      if (!claims.whole && !claimed.size) {
        withheld++;
        continue;
      }
      if (!claims.names.has(result.me)) throw whichPlayer(claims.names);
    }
    const isTrue = isReceipt ? claimed.has(words) : [...claimed.keys()].some((given) => isShown(words, given));
    if (isTrue || (!isReceipt && mayBeUnscored(claims, one))) {
      for (const [what, which] of countsOf(one)) if (isTrue || what === "seal") counts.set(`${what} ${which}`, what);
      result.reached = Math.max(result.reached, claims.seals.get(seal) ?? 0);
    } else if (!isReceipt && result.reached === lastSeal && !claims.seals.has(seal)) {
      result.differ("Your chat log goes on after the file's last seal. Ask the bot for the log again.", line, "", lastSeal + 1);
    } else {
      const sameSeal = [...claimed.keys()].filter((given) => seal && given.endsWith(seal));
      const given = nearest(words, sameSeal.length ? sameSeal : [...claimed.keys()]), sort = isReceipt ? "receipt" : "line";
      if (given) result.differ(`The bot's ${sort} is not the one in the file.`, line, `[${claims.id} ${mark}] ${given}`, claimed.get(given));
      else result.differ(`The bot gave a ${sort} that the file lacks.`, line, "", result.reached || Infinity);
    }
  }
  for (const what of counts.values()) result.compared.push(what);
  if (withheld) result.notes.push(`${counted(withheld, "receipt")} for moves that this copy withholds.`);
}

// Whether it is a score, or the first part of one, that the file does not spell out.
function mayBeUnscored(claims, { mark, seal, words }) {
  if (seal) return claims.unscored.has(`${mark} ${seal}`);
  return !words.includes(": ") && bytesIn(words) > NEVER_SPLIT / 2 && [...claims.unscored].some((one) => one.startsWith(`${mark} `));
}

// What a true line shows, each with what tells it from the rest of its kind.
function countsOf({ mark, words, seal, isReceipt }) {
  if (isReceipt) return [["receipt", mark + words]];
  const counts = (words.match(HASH) ?? []).map((sent) => ["commitment", mark + sent]);
  if (seal && !counts.length && mark !== "over") counts.push(["score", words]);
  if (words.includes(": counted ")) counts.push(["post", mark + words]);
  return seal ? [...counts, ["seal", seal]] : counts;
}

// Only the first counts: after that, the bot may be repeating someone's words.
function compareChallenge(claims, lines, tagged, result) {
  const opens = tagged.find(({ mark }) => mark === CHALLENGE), { opened } = claims.log;
  if (!opens || tagged.some((one) => one.at < opens.at && one.seal && one.line.file === opens.line.file)) return;
  let said = opens.words, last = opens.line;
  for (const line of lines.slice(opens.at + 1, opens.at + 20)) {
    if (line.who !== last.who || bytesIn(last.text) <= MAY_GO_ON || line.text.includes("(F")) continue;
    [said, last] = [`${said} ${line.text.split("[F")[0]}`, line];
  }
  const terms = termsOf(opened), inOrder = (text) => text.split(" ").sort().join(" ");
  const shown = said[terms.length] === ")" && inOrder(said.slice(0, terms.length)) === inOrder(terms);
  if (shown) result.compared.push("set of terms");
  else result.differ("The terms in the challenge are not those in the file.", opens.line, `(${claims.id}: ${terms})`, 1);
  if (!claims.rollsDice) return;
  const [hash] = said.match(HASH) ?? [];
  if (hash === opened.seed_hash) result.compared.push("seed hash");
  else if (hash) result.differ("The dice were sealed under another hash than the file's.", opens.line, opened.seed_hash, 1);
  else result.notes.push("The hash of the dice's seed, which your chat log does not show.");
}

// Luck that the bot took must be in the file. Its line may name no fight, so go by its place too.
function compareLuck(claims, lines, tagged, bot, result) {
  const early = claims.rollsDice && !claims.withholdsLuck ? tagged.filter(({ mark, seal }) => mark === CHALLENGE || claims.seals.has(seal)) : [];
  const another = pattern`\b(?!${claims.id}\b)F\d+\b`;
  early.slice(0, -1).forEach((one, index) => {
    const n = claims.seals.get(one.seal) ?? 1, following = early[index + 1];
    if (one.mark === "over" || claims.firstRoll <= n || one.line.file !== following.line.file) return;
    if (claims.firstAdjourned < claims.seals.get(following.seal)) return; // its fighters were free to start another
    for (const line of lines.slice(one.at, following.at)) {
      const [, name, text, rest] = (bot.has(line.who) && STIRS.exec(line.text)) || [];
      if (!claims.names.has(name) || another.test(rest)) continue;
      if (!claims.typed.some((typed) => typed.sort === "luck" && typed.name === name && typed.gist === gist(text))) {
        result.differ(`The bot took luck from ${name} that the file lacks.`, line, "", n);
      }
    }
  });
}
