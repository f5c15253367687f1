// What a log claims was said: by the bot, and by each player.

const TYPED = ["pose", "post", "order", "move", "accept", "luck", "said", "try"];
const isTold = (claims, text) => [...keyOf(text).slice(0, 20)].some((_, n, start) => claims.announced.has(start.slice(0, n + 1).join("")));
const keyOf = (text) => squashed(asJournalled(text.replace(/^\/me /, "")));
const isSomething = (value) => (typeof value === "object" ? keysOf(value).length > 0 : Boolean(value));

class Claims {
  constructor(fight) {
    const { log } = fight, { opened } = log, entries = log.entries.filter(({ event }) => event);
    Object.assign(this, { id: log.id, opened, whole: log.whole, length: log.entries.length, ended: fight.ended, format: fight.format });
    Object.assign(this, { kind: fight.kind, players: [...fight.players.keys()], rollsDice: KNOWN.dice.includes(opened.tables.logic), acts: [] });
    [this.openedAt, this.lastAt] = [entries[0], entries.at(-1)].map(({ at }) => Math.floor(Date.parse(at) / 1000));
    this.seals = new Map(fight.seals.map(({ seal, n }) => [seal, n]));
    this.marks = new Map(fight.seals.map(({ n, mark }) => [n, mark]));
    this.results = new Map(fight.seals.filter(({ result }) => result).map(({ n, result }) => [n, result]));
    Object.assign(this, { times: new Map(), lines: new Map(), names: new Set(), moveWords: new Set(), announced: new Set(), shown: [] });
    Object.assign(this, { proctors: new Set(), entrants: new Map(), entered: new Map(), unlogged: new Map(), things: new Map(), vias: new Map(), fates: log.ended?.fates });
    this.firstRoll = entries.find(({ event }) => event.rolls?.length)?.n ?? 0;
    this.disputed = entries.findLast(({ event }) => event.kind === "disputed")?.n ?? 0;
    const now = { format: opened.format, publish: opened.publish, mark: "", since: 0, stood: 0, tries: 1, previous: {}, players: [] };
    for (const entry of entries) this.add(entry, entry.event, now);
    for (const { n, seal, result, shown } of fight.seals) {
      if (result) this.line("over", n, [result], seal);
      // A score that only the rules could give has no parts.
      for (const [mark, score] of shown) this.line(mark, n, score?.map((one) => `${one.label} ${one.shown}`), seal);
    }
  }

  line(mark, n, parts, seal = "", to = "") {
    within(this.lines, mark.toLowerCase(), []).push({ n, parts, seal, to });
  }

  add(entry, event, now) {
    const { n } = entry, { kind, round, mark = "" } = event;
    for (const { name, npc } of kind === "opened" ? event.players : kind === "joined" ? [event.player] : []) {
      now.players.push(name);
      if (!npc) this.names.add(name);
    }
    this.addEntrants(n, event);
    if (kind === "upgraded") now.format = event.format;
    if (kind === "unlisted") now.publish = "";
    if (kind === "stood" && event.why !== "extended") now.stood += event.time;
    if (["start", "resolve"].includes(event.cause?.step)) now.tries = 1;
    this.times.set(n, Math.floor((Date.parse(entry.at) - now.stood) / 1000));
    const showsItsSeal = kind !== "played" || (!event.line && (mark || event.cause.step === "adjust"));
    if (now.format > 2 && this.marks.has(n) && showsItsSeal) this.shown.push(n);
    for (const text of [event.said, event.aside, event.call, event.prompt, kind === "reminded" && event.text]) if (text) this.announced.add(keyOf(text).slice(0, 20));
    const spelt = event.tables?.logic === "matrix" ? event.tables.moves.flatMap(({ id, name, also = [] }) => [id, name, ...also]) : [];
    const typed = kind === "locked" || event.part === "order" ? event.text : "";
    for (const word of wordsOf([...spelt, typed, event.label, event.prompt].join(" "))) this.moveWords.add(word);
    if (kind === "locked" || kind === "committed") this.line(`r${round}`, n, [`${kind}: ${event.label || event.digest}`], "", event.name);
    const posted = [...mapOf(event.digests)].map((pair) => pair.join(" "));
    if (kind === "commitments") this.line(`r${round}`, n, ["reveal:", ...posted], now.format > 1 ? sealOf(entry) : "");
    if (event.voids) this.line(`r${round}`, n, [`afresh: try ${++now.tries}`]);
    if (event.line) this.line(mark, n, event.line.split(" | "));
    this.addActs(entry, event, now);
    if (mark || kind === "ended") Object.assign(now, { mark: mark || "over", since: n });
    now.previous = { kind, ruling: event.ruling };
  }

  cameBy({ via, name }) {
    return via === undefined ? this.vias.get(name) ?? [] : [via];
  }

  addEntrants(n, { kind, name = "", how, present, players, player, tables }) {
    for (const one of players ?? (player ? [player] : [])) {
      this.entrants.set(one.name, one);
      if (isSomething(one.kit)) this.entered.set(one.name, n);
    }
    for (const [thing, listed] of ["classes", "mounts", "sheets", "units", "ships"].flatMap((table) => [...mapOf(tables?.[table])])) {
      for (const spelt of listed?.also ?? []) within(this.things, compact(spelt), compact(thing));
      this.things.set(compact(thing), compact(thing));
    }
    const spans = within(this.unlogged, name, []);
    if (how === "adjourned" || (kind === "seen" && !present) || kind === "upgraded") spans.push(kind === "upgraded" ? [0, n] : [n, Infinity]);
    else if (kind === "resumed" || kind === "seen") for (const span of spans) span[1] = Math.min(span[1], n);
  }

  addActs({ n, at }, event, { mark, since, previous, players, format, publish }) {
    const known = { ...event, previous, players, contest: this.opened.contest }, { said = "", text = "" } = event;
    const via = ["locked", "committed"].includes(event.kind) || event.part === "order" ? event.via ?? "" : undefined;
    if (via !== undefined && text) this.vias.set(event.name, distinct([...within(this.vias, event.name, []), via]));
    const value = (path) => path.split(".").reduce((outer, part) => outer?.[part], known);
    const holding = (test = {}) => Object.entries(test).map(([path, anyOf]) => (anyOf === true ? isSomething(value(path)) : anyOf.includes(value(path))));
    for (const rule of ACTS[event.kind] ?? []) {
      if (!holding(rule.if).every(Boolean) || holding(rule.unless).some(Boolean)) continue;
      const { sort } = rule, who = value(rule.who ?? "name") || (rule.who ? [] : "");
      for (const name of isObject(who) ? keysOf(who) : [who].flat()) {
        const words = rule.verb ? value(rule.verb)
          : sort === "stated" ? (said.includes(name) && event.ruling !== "verb" ? said : name)
          : sort === "late" ? said || say("late", { name })
          : rule.verbs ?? (text === KNOWN.withheld ? event.bare ?? "" : text);
        const isAProctor = sort === "ruling" || (event.kind === "opened" && !players.includes(name));
        if (isAProctor) this.proctors.add(name);
        const isAPerson = isAProctor || !["command", "accept"].includes(sort) || (this.names.has(name) && players.includes(name));
        if (!isAPerson || !(words || sort === "deaf")) continue;
        const named = sort === "late" ? roundOf(mark, 1) : where(mark, name, rule.noun ?? event.kind, at);
        const { kind, label = "", action, revealed, detail = "" } = event, about = rule.about && value(rule.about);
        this.acts.push({ n, name, sort, text: words, key: keyOf(words), where: named, since, kind, label, action, revealed, about, format, publish, said, detail, via });
        if (TYPED.includes(sort)) this.names.add(name);
      }
      if (TYPED.includes(sort)) return;
    }
  }
}
