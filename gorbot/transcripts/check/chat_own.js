// Finding in a chat log the lines that a log says were typed. gorbot/transcripts/chat_own.py is the original.

const MAY_BE_CUT = 300; // bytes; a client or a server may cut a longer line where the log does not show it
const LUCK = /^(?:\S+[:,] *)?[^\w\s]* ?luck\b[:,.]?\s*(?:F\d+\s+)?(.+)/i;
const FOUND = { found: true }, OUT_OF_REACH = {};

// A published fight keeps a line's asides apart, but for a mark such as ((more)) or ((1/2)).
const ASIDE = new RegExp(KNOWN.aside, "gi");
const MARK = /^\W*(?:c|m|\+|cont(?:['’]?d|inued?|inues|inuing)?|more(?: to come| coming)?|tbc|mtc|to be continued|\d ?(?:\/|of) ?[\d?])\W*$/i;
const withoutAsides = (text) => text.replace(ASIDE, (aside) => (MARK.test(aside) ? aside : " "));

const isBy = (line, name) => squashed(line.nick) === squashed(name);

function isTyped(typed, text) {
  if (typed.exact) return asJournalled(text) === typed.text.replace(/^\/me /, "");
  return [text, withoutAsides(text)].some((said) => [gist(said), gist(`me ${said}`)].includes(typed.gist)); // it may have been an action
}

// The item whose text shares most words with this one.
function nearest(text, items, textOf = (item) => item) {
  const words = new Set(wordsOf(text));
  const shared = (item) => wordsOf(textOf(item)).reduce((sum, word) => sum + (words.has(word) ? 1 : -0.1), 0);
  return items.slice(0, 200).sort((a, b) => shared(b) - shared(a))[0];
}

class TypedLines {
  constructor(claims, lines, tagged, bot, days) {
    Object.assign(this, { claims, lines, bot });
    this.receipts = new Map();
    this.alike = new Map(); // a voided round may repeat a receipt
    this.anchors = new Map(); // in each file, the lines that are known to be of this fight, with their entries
    const starts = new Map();
    for (const one of tagged) {
      const { file } = one.line, n = one.mark === CHALLENGE ? 1 : claims.seals.get(one.seal);
      if (one.isReceipt) within(this.receipts, `${one.mark} ${one.words}`, one);
      if (one.isReceipt) within(this.alike, `${one.mark} ${one.words}`, []).push(one);
      if (one.mark === CHALLENGE && !this.anchors.has(file)) starts.set(file, one.at);
      if (n) within(this.anchors, file, []).push({ n, at: one.at });
    }
    this.said = lines.filter((line) => days.has(line.day) && mayBeHeard(line, bot) && line.at > (starts.get(line.file) ?? -1));
    this.sent = this.said.filter(({ nick }) => nick === OWNER);
    this.byGist = new Map();
    for (const line of this.said) {
      for (const said of new Set([line.text, withoutAsides(line.text)].map(gist))) within(this.byGist, said, []).push(line);
    }
    this.long = this.said.filter(({ text }) => bytesIn(text) > MAY_BE_CUT).map(({ text }) => gist(text));
    this.used = new Set();
    this.usedBy = new Map();
    this.recorded = tally([...claims.talk, ...claims.typed.map((typed) => typed.gist)]);
    this.hasPrivate = this.receipts.size || lines.some((line) => bot.has(line.who) && !this.anchors.has(line.file) && days.has(line.day));
  }

  compare(result) {
    let unseen = 0, unseenDice = 0;
    for (const typed of this.claims.typed) {
      const mine = typed.name === result.me, dice = ["accept", "luck"].includes(typed.sort) && this.claims.rollsDice;
      if (!typed.gist || (typed.sort === "move" && !mine)) continue;
      const { found, instead } = (this[typed.sort] ?? this.pose).call(this, typed);
      if (found) {
        if (dice) result.compared.push("dice contribution");
        if (mine) result.compared.push(OWN);
      } else if (instead && (mine || (dice && instead.length))) {
        const line = nearest(typed.text, instead, ({ text }) => text);
        const what = `The file gives ${typed.name} a line that is not in your chat log. If it was typed in another window, add that log.`;
        result.differ(what, line, typed.text, typed.n);
      } else if (instead && !result.me && !result.mismatches.length) {
        throw whichPlayer([...this.claims.names, NOBODY]); // one may miss another's line, but never one's own
      } else if (dice) {
        unseenDice++;
      } else if (mine) {
        unseen++;
      }
    }
    if (this.claims.names.has(result.me)) result.notes.push("Your talk and refused tries, and whether the file has left out a line of yours.");
    if (!this.receipts.size && this.claims.typed.some(({ sort }) => sort === "move")) {
      result.notes.push("Secret moves. For those, add your private window with the bot.");
    }
    if (unseen) result.notes.push(`${counted(unseen, "line")} of yours, from where your chat log does not reach.`);
    if (unseenDice) result.notes.push(`${counted(unseenDice, "dice contribution")} that your chat log does not show.`);
  }

  // Each of these gives `found`, or the lines that are there `instead`, or neither if the log may honestly lack it.

  pose(typed) {
    const used = within(this.usedBy, typed.name, new Set()); // another's words, typed out of sight, may be the same
    const line = this.byGist.get(typed.gist)?.find((one) => (typed.again || !used.has(one)) && this.isInTime(typed, one));
    if (line && !typed.again) used.add(line);
    if (line || this.long.some((text) => text.includes(typed.gist))) return FOUND;
    const theirs = this.around(typed)?.filter((one) => one.text && isBy(one, typed.name));
    if (!theirs || typed.sort === "pose" || this.hasPrivate) return { instead: theirs };
    // An order may have been sent in private, unless a line that the file lacks stands in its place.
    const isLost = (said) => this.byGist.get(said)?.length > (this.recorded.get(said) ?? 0);
    const lost = theirs.filter(({ text }) => this.claims.whole && isLost(gist(text)));
    return lost.length ? { instead: lost } : OUT_OF_REACH;
  }

  move(typed) {
    const receipt = this.receipts.get(typed.receipt);
    if (!receipt) return this.unanswered(typed);
    const said = this.alike.get(typed.receipt).flatMap((one) => beforeReceipt(this.lines, one, this.bot));
    const instead = [...said, ...this.sentElsewhere(receipt)];
    return { found: this.wasSent(typed, said, receipt), instead: instead.length ? instead : null };
  }

  // A receipt can be lost. But between two that were not, a move that was never typed is invented.
  unanswered(typed) {
    const answered = this.claims.typed.filter(({ name, receipt }) => name === typed.name && this.receipts.has(receipt));
    const before = this.receipts.get(answered.filter(({ n }) => n < typed.n).at(-1)?.receipt);
    const after = this.receipts.get(answered.find(({ n }) => n > typed.n)?.receipt);
    if (!before || before.line.file !== after?.line.file) return OUT_OF_REACH;
    const said = this.lines.slice(before.at, after.at).filter((line) => mayBeHeard(line, this.bot));
    return { found: this.wasSent(typed, said, after), instead: said.length || this.sent.length ? [] : null };
  }

  // With /msg, which a client may log in another file. Each of those serves once.
  sentElsewhere(receipt) {
    return this.sent.filter((line) => !this.used.has(line) && line.file !== receipt.line.file);
  }

  wasSent(typed, said, receipt) {
    const line = [...said, ...this.sentElsewhere(receipt)].find(({ text }) => gist(text) === typed.gist);
    if (line && line.file !== receipt.line.file) this.used.add(line);
    return Boolean(line);
  }

  accept(typed) {
    const found = this.said.filter((line) => this.isInTime(typed, line) && isTyped(typed, line.text));
    const theirs = this.notRefused(typed.name, this.around(typed) ?? []).filter((line) => wordsOf(line.text).includes("accept"));
    // Where they are seen to accept, the same words from someone else will not do.
    if (found.some((line) => line.nick === OWNER || isBy(line, typed.name) || !theirs.length)) return FOUND;
    return theirs.length ? { instead: theirs } : OUT_OF_REACH;
  }

  luck(typed) {
    const stirs = this.said.filter((line) => LUCK.test(line.text) && this.isInTime(typed, line));
    if (stirs.some(({ text }) => isTyped(typed, LUCK.exec(text)[1]))) return FOUND;
    const around = this.around(typed);
    if (!around) return OUT_OF_REACH;
    const theirs = this.notRefused(typed.name, around).filter((line) => stirs.includes(line));
    // It may have been sent in private, but the bot repeats it in the channel.
    const repeated = around.some((line) => this.bot.has(line.who) && gist(line.text).includes(typed.gist));
    return { found: repeated && !theirs.length, instead: theirs };
  }

  // Their lines, less those that the bot answered by nick: they may have tried again in private.
  notRefused(name, lines) {
    const theirs = [];
    let answer = "";
    for (const line of [...lines].reverse()) {
      if (this.bot.has(line.who)) answer = line.text;
      else if (isBy(line, name) && !answer.startsWith(`${line.nick}: `)) theirs.push(line);
    }
    return theirs;
  }

  // A line is typed before any seal that covers it.
  isInTime(typed, line) {
    return (this.anchors.get(line.file) ?? []).every(({ n, at }) => n <= typed.n || line.at < at);
  }

  // The lines between the seals on either side of it, if one file has both.
  around(typed) {
    for (const anchors of this.anchors.values()) {
      const [before] = anchors.filter(({ n }) => n < typed.n).sort((a, b) => b.n - a.n || a.at - b.at);
      const [after] = anchors.filter(({ n }) => n > typed.n).sort((a, b) => a.n - b.n || a.at - b.at);
      if (before && after) return this.lines.slice(before.at, after.at + 1);
    }
    return null;
  }
}
