// What a log claims was said: by the bot, and by each player. gorbot/transcripts/chat_claims.py is the original.

const NEVER_SPLIT = 200; // bytes; the bot sends a shorter line whole

function within(map, key, empty) {
  if (!map.has(key)) map.set(key, empty);
  return map.get(key);
}

class Claims {
  constructor(fight) {
    const { log } = fight;
    Object.assign(this, { id: log.id, log, whole: log.whole });
    this.seals = new Map(fight.seals.map(({ seal, n }) => [seal, n]));
    this.tagged = new Map(); // by mark: the words after the tag, and their entry
    this.unscored = new Set(); // a mark and a seal whose score only the rules could give
    this.receipts = new Map(); // by mark and name
    this.typed = [];
    this.tries = 1; // at this round, which a slip may void
    this.talk = []; // the rest of what they said in the channel
    this.names = new Set(log.opened.players.map(({ name }) => name));
    this.rollsDice = KNOWN.dice.includes(log.opened.tables.logic);
    this.withholdsLuck = log.entries.some(({ event }) => event?.kind === "luck" && event.text === KNOWN.withheld);
    this.firstRoll = log.entries.find(({ event }) => event?.rolls?.length)?.n ?? Infinity;
    this.firstAdjourned = log.entries.find(({ event }) => event?.how === "adjourned")?.n ?? Infinity;
    for (const { n, seal, result, shown } of fight.seals) {
      if (result) this.tag(n, "over", `${result} | seal ${seal}`);
      for (const [mark, score] of shown) {
        if (score) this.tag(n, mark, [scoreText(score), `seal ${seal}`].filter(Boolean).join(" | "));
        else this.unscored.add(`${mark} ${seal}`);
      }
    }
    let format = log.opened.format;
    for (const entry of log.entries.filter(({ event }) => event)) {
      if (entry.event.kind === "upgraded") format = entry.event.format;
      this.add(entry, format === 1);
    }
  }

  tag(n, mark, words) {
    within(within(this.tagged, mark, new Map()), spaced(words), n);
  }

  receipt(n, name, round, words) {
    within(within(this.receipts, `R${round} ${name}`, new Map()), spaced(words), n);
    return `R${round} ${spaced(words)}`;
  }

  add(entry, old) {
    const { n, event } = entry, { kind, text, round } = event, name = event.name ?? event.player?.name;
    const typed = (sort, more) => {
      if (!text || text === KNOWN.withheld) return;
      this.typed.push({ n, name, sort, text, gist: gist(text), ...more });
      this.names.add(name);
    };
    if (kind === "joined") this.names.add(name);
    if (kind === "played" && event.line) this.tag(n, event.mark, event.line);
    if (kind === "played" && event.mark?.startsWith("R")) this.tries = 1;
    if (kind === "slipped" && event.voids) this.tag(n, `R${round}`, `afresh: try ${++this.tries}`);
    if (kind === "commitments") {
      const posted = [...mapOf(event.digests)].map((pair) => pair.join(" "));
      this.tag(n, `R${round}`, `reveal: ${[...posted, ...(old ? [] : [`seal ${sealOf(entry)}`])].join(" | ")}`);
      mapOf(event.digests).forEach((sent, sender) => this.receipt(n, sender, round, `committed: ${sent}`));
    }
    if (kind === "locked" || kind === "committed") {
      typed("move", { receipt: this.receipt(n, name, round, `${kind}: ${event.label ?? event.digest}`) });
    }
    if (kind === "accepted" && !event.player.npc) typed("accept", { exact: old });
    if (kind === "luck") typed("luck", { exact: old });
    if (kind === "talked") this.talk.push(gist(text));
    if (kind === "standing") typed("order");
    if (kind === "reacted") typed("pose");
    if (kind === "posed") {
      const declared = event.part === "order" || (old && this.log.entries[n]?.event?.cause?.step === "act");
      typed(declared ? "order" : "pose", { again: event.was > 0 });
    }
  }

  // Those on which it was fought, in any time zone.
  days() {
    const times = this.log.entries.filter(({ at }) => at).map(({ at }) => Date.parse(at));
    const first = times[0] - DAY, last = Math.min(times.at(-1) + DAY, first + 366 * DAY), days = new Set();
    for (let at = first; at < last + DAY; at += DAY) days.add(new Date(at).toISOString().slice(5, 10));
    return days;
  }
}

// Whether these are the claimed words, or one line's share of them if they are long.
function isShown(seen, claimed) {
  const mayBeSplit = bytesIn(claimed) > NEVER_SPLIT;
  if (claimed.startsWith("reveal: ")) { // commitments are posted as they came, and journalled by name
    const [some, every] = [seen, claimed].map((text) => new Set(text.replace(/^reveal: /, "").split(" | ")));
    return [...some].every((one) => every.has(one)) && (mayBeSplit || some.size === every.size);
  }
  const [part, whole] = [seen, claimed].map((text) => ` ${text.replaceAll(" | ", " ")} `);
  return part === whole || (mayBeSplit && whole.includes(part));
}
