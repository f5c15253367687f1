// What comes of a comparison. Each chat_NAME.js follows gorbot/verify/chat/NAME.py, which gives the reasons.

const { acts: ACTS, words: WORDS } = KNOWN.chat;
const FIND = Object.fromEntries(Object.entries(KNOWN.chat.patterns).map(([name, one]) => [name, new RegExp(one, "i")]));
const EVERY = Object.fromEntries(Object.entries(FIND).map(([name, one]) => [name, new RegExp(one, "gi")]));

const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const say = (key, values = {}) => filled(WORDS.said[key], values);
const distinct = (items) => [...new Set(items)];
const clipped = (text) => ([...text].length > 40 ? `${[...text].slice(0, 37).join("")}...` : text);
const bareNick = (nick) => nick.replace(/^[~&@%+]+/, "");
const listOf = (names) => distinct([...names].map((name) => clipped(bareNick(name)))).slice(0, 8).join(", ");
const bytesIn = (text) => utf8(text).length;
const upTo = (text, end) => text.split(end, 1)[0];
const best = (items, score) => items.reduce((top, one) => (top === undefined || score(one) > score(top) ? one : top), undefined);

function within(map, key, empty) {
  if (!map.has(key)) map.set(key, empty);
  return map.get(key);
}

function tally(items, counts = new Map()) {
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

// The chat log cannot be compared as it is. `ask` names the field that would settle it.
class Unclear extends Error {
  constructor(message, ask, options) {
    super(message);
    Object.assign(this, { ask, options });
  }
}

function roundOf(mark, ahead = 0) {
  const letter = mark.slice(0, 1).toUpperCase();
  return ["R", "P"].includes(letter) ? say(letter, { number: Number(mark.slice(1)) + ahead }) : say(mark ? "after" : "before");
}

function where(mark, name, kind, at) {
  const whose = name ? `${clipped(name)}'s` : "the", noun = Object.hasOwn(WORDS.noun, kind) ? WORDS.noun[kind] : "record";
  return say("entry", { round: roundOf(mark, 1), whose, noun, time: at.slice(11, 16) });
}

// A journal keeps no mail address, recovery phrase or private link.
function asJournalled(text) {
  const isAPhrase = (found) => found.match(/\b(?:[bdfghj-npr-tvz][aeiou]){2}[bdfghj-npr-tvz]\b/gi)?.length >= 3;
  const blanked = text.replace(/\b[a-z]{4,6}(?:-[a-z]{4,6}){3}\b/gi, (found) => (isAPhrase(found) ? "[phrase]" : found));
  const address = /(?<![\p{L}\p{N}_.+~-])[\p{L}\p{N}_.+~-]+@(?:[\p{L}\p{N}_-]+[.:/]+)+[\p{L}\p{N}_-]+/gu;
  return blanked.replace(/\/private\/[0-9a-f]{32}/g, "/private/[address]").replace(address, "[address]");
}

class Comparison {
  constructor(fight) {
    Object.assign(this, { fight, bot: [], me: [], nicks: [], mismatches: [], doubts: [], notes: [], onlyScores: true });
    this.compared = new Map();
  }

  find(key, entry, line, recorded = "", values = {}) {
    const [what, usual] = WORDS.finding[key], advice = usual === "dispute" && this.mayBeTyped ? "window" : usual;
    const seen = values.seen || asJournalled(line?.text ?? "");
    const yours = say("yours") + (line ? ` (${line.file}, line ${line.number})` : "");
    const sides = seen || recorded ? [[yours, seen || say("nothing")], [say("theirs"), recorded || say("nothing")]] : [];
    const found = ["dispute", "damaged"].includes(advice) ? this.mismatches : this.doubts;
    found.push({ key, what: filled(what, values), advice: filled(WORDS.advice[advice], { ...values, fight: this.fight }), entry, seen, sides });
  }

  tally() {
    return [...this.compared.keys()].sort().map((what) => {
      const count = this.compared.get(what);
      return `${count} ${what.replace(/(?= of )|$/, count > 1 ? "s" : "")}`;
    }).join(", ");
  }
}
