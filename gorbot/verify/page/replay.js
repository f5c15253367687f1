// Following a fight entry by entry: each change must have its cause. gorbot/verify/replay.py checks more.

const REVEAL_WITHIN = 5 * MINUTE, MISSES_TO_FORFEIT = 3, STANDOFF = 50, MAX_STIRS = 3;
const AFTERWARDS = ["argued", "disputed", "reviewed", "revived"];
const SINCE_FORMAT_3 = ["sealed", "claimed", "commanded"];

// What the channel must have been told of an event: who did it, and any words that feed the dice.
function mustBeSaid({ kind, name, by, player, text }) {
  if (kind === "luck") return [name, `"${text}"`];
  if (kind === "joined") return [player.name];
  if (["left", "auto", "claimed", "voted"].includes(kind)) return [name];
  return by && ["ruled", "reviewed", "ended"].includes(kind) ? [by] : [];
}

const isPassing = (event) => ["reacted", "talked", "upgraded"].includes(event.kind) || event.part === "tail" || event.hint;

class Replay extends Timed {
  constructor(log) {
    super(log);
    const { opened } = log;
    this.log = log;
    this.tables = opened.tables;
    this.matrix = opened.tables.logic === "matrix" && [1, 2].includes(opened.version);
    this.format = opened.format;
    this.kind = opened.contest;
    this.seed = log.ended?.seed;
    this.players = new Map();
    this.automatic = new Set();
    this.uninvited = new Set();
    this.arriving = new Set();
    this.drawVotes = new Set();
    this.locked = new Map();
    this.commitments = new Map();
    this.lapses = new Map();
    this.misses = new Map();
    this.stirs = new Map();
    this.slipped = new Set();
    this.contributions = [];
    this.state = this.previous = this.ended = null;
    this.phase = "orders";
    this.idleRounds = 0;
    // For the verdict, and for the chat log
    this.steps = this.rolls = this.botMoves = this.looseMoves = 0;
    this.seals = [];
  }

  run() {
    for (const entry of this.log.entries) {
      if (!entry.event) continue;
      try {
        this.take(entry, entry.event);
      } catch (error) { // a forger can put anything in an entry
        const why = error instanceof Wrong ? error.message : "it makes no sense at that point in the fight";
        throw new Unsound(`Entry ${entry.n} (${entry.event.kind}) is wrong: ${why}.`, entry, this.seals.at(-1)?.mark);
      }
    }
    const { entries, format, spectator } = this.log;
    if (!this.ended && entries.length !== (this.seals.at(-1)?.n ?? 1)) {
      throw new Unsound(`Entry ${entries.length} is the last here, but the log did not end there.`);
    }
    if (format !== this.format && !spectator) {
      throw new Unsound(`Its entries are in format ${this.format}, and the file says otherwise.`);
    }
    return this;
  }

  take(entry, event) {
    this.entry = entry;
    // Format 1 kept the system's time, which can be set back.
    demand(this.format === 1 || this.ended || !(Date.parse(entry.at) < this.now), "it is dated before the entry that it follows");
    this.now = Date.parse(entry.at);
    if (!isPassing(event) && event.kind !== "affected") {
      demand(AFTERWARDS.includes(event.kind) === Boolean(this.ended), "it is out of place");
    }
    demand(!SINCE_FORMAT_3.includes(event.kind) || (this.format > 2 && this.state), "it is out of place");
    demand(!entry.words || (this.format > 2 && !(this.matrix && event.kind === "played")), "it holds no words that can be withheld");
    demand(!this.leaving || event.cause?.step === "remove", "a fighter left just before it, and was not taken out");
    if (this.log.whole && this.format > 1) {
      const arguing = this.previous?.kind === "argued" ? this.previous.name : null;
      demand(arguing === (event.kind === "disputed" ? event.name : null), "a dispute and its words must come together");
    }
    if (this.log.whole) {
      const slipping = this.previous?.kind === "whispered" && this.previous.revealed ? this.previous.name : null;
      demand(slipping === (event.kind === "slipped" ? event.name : null), "a slip and its reveal must come together");
    }
    if (this.log.whole && this.format > 2) this.checkCommand(event);
    if (this.previous?.kind === "claimed" && !KNOWN.private.includes(event.kind)) {
      demand(["left", "cued"].includes(event.kind) || event.cause?.step === "resolve", "the claim before it was not carried out");
    }
    demand(!this.adjusting || event.cause?.step === "adjust", "the ruling before it was not carried out");
    const closing = isPassing(event) || ["left", "ended", "posed", "finished"].includes(event.kind) || event.cause?.step === "remove";
    const decided = this.matrix && this.state && !this.ended && endingIn(this.state, this.players);
    demand(!decided || closing || KNOWN.private.includes(event.kind), "the fight was already decided");
    this[`on_${event.kind}`]?.(event);
    const { said = "" } = event, isTold = this.format > 2 && (this.log.whole || said !== KNOWN.withheld);
    for (const part of isTold ? mustBeSaid(event) : []) demand(said.includes(part), `what the channel was told of it leaves out ${part}`);
    this.previous = event;
  }

  // A fighter's command to the rules comes just after the line that gave it.
  checkCommand({ cause }) {
    const { kind, name, verb, ruling } = this.previous ?? {};
    if (kind === "commanded") demand(verb && cause?.verb === verb && cause.name === name, "the command before it was not carried out");
    else demand(!cause?.verb || ruling === "verb", `it does not say what ${cause?.name} typed`);
  }

  on_commanded({ name, verb = "", text = "", args = "" }) {
    const typed = text.toLowerCase().includes(verb) && args.split(" ").every((word) => text.includes(word));
    demand(typed || /\[(?:address|phrase)\]/.test(text), `it is not the command that ${name} typed`);
  }

  on_sealed() {
    this.publish(this.seals.at(-1).mark);
    this.show();
  }

  // A seal. `shown` gathers each mark and score that may go with it; null is a score that only the rules could give.
  publish(mark, result, perhaps) {
    const seal = { n: this.entry.n, seal: sealOf(this.entry), mark, result, shown: [] };
    this.seals.push(seal);
    this.current = perhaps ? [...this.current, seal] : [seal];
  }

  show(mark) {
    for (const seal of this.current) seal.shown.push([seal.mark, this.score], [mark || seal.mark, this.score]);
  }

  seat(player) {
    demand(!this.matrix || !player.kit || isListedKit(this.tables, player.kit), `${player.name}'s power is not that of the class`);
    this.players.set(player.name, player);
    if (player.npc) this.automatic.add(player.name);
  }

  on_opened(event) {
    demand(this.entry.n === 1 && event.format >= 1 && event.format <= KNOWN.format, "it is out of place");
    demand(/^[a-z0-9][a-z0-9_-]{0,29}$/.test(event.pack), "no pack can have that name");
    const releases = KNOWN.packs.filter(([pack, format]) => pack === event.pack && format <= event.format);
    const recorded = digest(canonical([event.version, event.tables]));
    this.shipped = releases.length > 0;
    demand(
      !this.shipped || releases.some((release) => release[2] === recorded),
      `it says rules=${event.pack}, but no release of that pack that this page knows has these tables`,
    );
    event.players.forEach((player) => this.seat(player));
  }

  on_upgraded(event) {
    demand(this.format < event.format && event.format <= KNOWN.format, "it is out of place");
    this.format = event.format;
  }

  on_seeded(event) {
    demand(digest(event.seed) === this.log.opened.seed_hash, "the seed does not match the hash published with the challenge");
  }

  on_accepted(event) {
    demand(this.players.get(event.player.name)?.kit === null, "nobody challenged that fighter");
    this.seat(event.player);
    this.contribute(event);
  }

  on_luck(event) {
    this.stirs.set(event.name, (this.stirs.get(event.name) ?? 0) + 1);
    demand(this.players.has(event.name) && this.stirs.get(event.name) <= MAX_STIRS, `${event.name} had no luck left to add`);
    this.contribute(event);
  }

  contribute({ text = "" }) {
    demand(!this.rolls, "it changes the dice after they were first rolled");
    if (text === KNOWN.withheld && !this.log.whole) {
      this.seed = undefined; // the rolls can only be taken as written
      return;
    }
    // Only ASCII is held to its exact form: a browser may know other letters than the bot did.
    const plain = this.format === 1 ? text === text.trim() : !/[^a-z0-9 \x80-\uffff]|^ | $|  |[\p{C}\p{P}]/u.test(text);
    demand(plain, "the words that feed the dice have been padded or altered, which changes every roll");
    this.contributions.push(text);
  }

  // Whose word counts for each side. In what began as a duel, that is its first fighter's for as long as they stand.
  speaksForSide(name) {
    const { side } = this.players.get(name), first = this.players.get(side);
    return this.log.opened.contest !== "duel" || name === side || !first || first.npc || this.isOut(side);
  }

  // Only the three-move rules are replayed, so in a brawl under any others, anyone may be out.
  isOut(name) {
    return this.matrix ? fatesIn(this.state).has(name) : this.kind === "brawl";
  }

  sidesOf(voters) {
    return [...voters].filter((name) => this.players.has(name) && this.speaksForSide(name)).map((name) => this.players.get(name).side);
  }

  growDuel(player, admitting) {
    const { part_of, terms } = this.log.opened;
    demand(this.format > 2 && this.state && !part_of && terms.join !== "closed", "nobody could join this fight");
    const isDuel = this.kind === "duel", people = [...this.players.values()].filter(({ npc }) => !npc);
    const sides = this.sidesOf(admitting);
    const admitted = people.every(({ name, side }) => sides.includes(side) || (!isDuel && this.isOut(name)));
    demand(admitting.length && admitted && this.previous.ruling !== "admit", `${player.name} was not admitted as the terms require`);
    this.kind = "brawl";
  }

  on_joined({ player, admitted_by }) {
    demand(!this.players.has(player.name), "that fighter is there already");
    if (this.log.opened.contest === "duel" && !player.npc) this.growDuel(player, admitted_by ?? []);
    this.seat(player);
    this.arriving.add(player.name);
    if (!admitted_by?.length && this.format > 1) this.uninvited.add(player.name);
  }

  on_auto({ name }) {
    this.automatic.add(name);
  }

  on_voted({ name, motion }) {
    if (motion === "draw") this.drawVotes.add(name);
  }

  on_left({ name, fate, slain }) {
    const revealing = this.phase === "reveal" && this.needsEveryReveal && this.posted.has(name);
    if (revealing && ["down", "captured"].includes(fate)) this.requireWithheld(name);
    else demand(this.players.has(name) && ["yielded", "forfeited", "withdrawn"].includes(fate), "nobody leaves a fight like that");
    const dodges = revealing && this.halt?.unrevealed.length && ["yielded", "forfeited"].includes(fate);
    demand(!dodges, `${name} leaves ahead of a round that was already fixed`);
    if (slain) {
      const setAside = this.format > 2 && this.halt?.how === "adjourned" && !this.players.get(name).npc;
      demand(setAside && fate === "forfeited", `${name} could not have fallen in another fight`);
    } else if (fate === "forfeited" && !(this.misses.get(name) >= MISSES_TO_FORFEIT)) {
      const abandoned = this.halt ? this.now - this.halt.at >= DAY : this.abandoned.has(name);
      demand(abandoned, `${name} had not been silent for long enough to forfeit`);
      if (this.format > 2 && this.halt) this.requireClaim(name);
    }
    if (this.arriving.delete(name)) this.players.delete(name);
    else this.leaving = { name, fate };
  }

  requireNeutral(name) {
    demand(!this.players.has(name), `${name} is a fighter, and so cannot rule`);
  }

  on_ruled({ by, ruling, detail, name }) {
    if (ruling !== "seat" || by === name) this.requireNeutral(by); // the other side may hand a seat back
    if (ruling === "adjust") this.adjusting = detail;
  }

  on_committed({ name, digest: sent, text }) {
    demand(!this.commitments.has(name), "it changes a commitment");
    demand(this.automatic.has(name) || text.toLowerCase().includes(sent), "it is not the commitment that was typed");
    this.commitments.set(name, { digest: sent, state: this.state });
  }

  on_commitments(event) {
    const sent = new Map([...this.commitments].map(([name, held]) => [name, held.digest]));
    const posted = mapOf(event.digests);
    demand(
      !this.log.whole || (this.matrix ? same(posted, sent) : [...posted].every(([name, one]) => sent.get(name) === one)),
      "these are not the commitments that were sent",
    );
    this.posted = posted;
    this.close(event, "reveal");
    if (this.format > 1) this.on_sealed();
  }

  on_whispered({ name, revealed }) {
    if (!revealed) return;
    demand(digest(revealed) === this.posted?.get(name), "it is not the text that was committed");
    const state = this.commitments.get(name).state, lead = this.matrix && `${this.log.id} R${state.played + 1} ${name} `;
    const typed = lead && revealed.startsWith(lead) && revealed.slice(lead.length).match(/^(.+) \S+$/)?.[1];
    const enemies = typed && enemiesIn(state, name), meant = typed && enemies.length === 1 && plainOrder(this.tables, enemies, typed);
    demand(!meant || meant.flee, `${name}'s reveal holds a legal move`);
  }

  on_slipped({ name, voids = false }) {
    const owed = this.format > 2 && this.phase === "reveal" && this.posted.has(name) && !this.locked.has(name);
    demand(owed && !this.lapses.has(name), `${name} owed no reveal`);
    demand(voids !== this.slipped.has(name), "a fighter's first slip voids the round, and no other");
    this.slipped.add(name);
    this.lapses.set(name, "late");
    if (!voids) return;
    for (const held of [this.locked, this.commitments, this.lapses]) held.clear();
    this.phase = "orders";
    this.waitingSince = this.time;
  }

  on_cued(event) {
    this.close(event, "writing");
  }

  // The wait for moves or reveals ends, and whoever is passed over must really be late.
  close(event, phase) {
    const revealing = this.phase === "reveal", { terms } = this.log.opened, lapses = mapOf(event.lapses);
    for (const [name, lapse] of lapses) {
      if (this.lapses.get(name) === lapse) continue;
      if (revealing && this.needsEveryReveal && this.previous.ruling !== "call") this.requireWithheld(name);
      else this.requireLate(name, terms.clock || (revealing && REVEAL_WITHIN));
      const moved = terms.blind && !revealing ? this.commitments.has(name) : this.locked.has(name) && !this.locked.get(name).lacking;
      demand(!(moved && this.matrix) && lapse === (revealing ? "withheld" : "late"), `${name} is called late, but had moved`);
    }
    this.lapses = lapses;
    this.phase = phase;
    this.waitingSince = this.time;
  }

  on_locked(event) {
    const { name, order, revealed = "" } = event, own = !this.automatic.has(name);
    const commitment = this.log.opened.terms.blind && own ? this.commitments.get(name) : null;
    if (commitment !== null) demand(digest(revealed) === commitment?.digest, "the move is not the one that was committed");
    if (!own) this.botMoves++;
    if (this.matrix) {
      const state = commitment?.state ?? this.state;
      const due = !fighterIn(this.state, name).fate && event.round === this.state.played + 1 && !this.lapses.has(name);
      demand(due, "no such move was due");
      demand(!this.locked.has(name), "it changes a move that was already locked");
      demand(receiptFor(this.tables, state, name, order) === event.label, "the move is not the one on its receipt");
      if (own) this.reread(event, state, commitment);
    }
    this.locked.set(name, event);
  }

  reread({ name, order, round, text, revealed }, state, blind) {
    demand(text, "nobody typed that move");
    const lead = `${this.log.id} R${round} ${name} `;
    const typed = !blind ? text : revealed.startsWith(lead) ? revealed.slice(lead.length).replace(/ \S+$/, "") : "";
    const meant = plainOrder(this.tables, enemiesIn(state, name), typed);
    if (meant) demand(same({ ...order, ...meant }, order), "the move is not the one that was typed");
    else this.looseMoves++;
  }

  on_played(event) {
    const { cause, mark = "" } = event, before = this.state;
    demand((cause.step === "start") === !before, "it is out of place");
    this.checkCause(cause);
    this.checkDice(event);
    const stated = keysOf(event.state).length;
    demand(stated ? !event.changes?.length : this.format > 1, "it must hold either the whole state or its changes");
    if (this.matrix) this.checkOutcome(event, stated ? event.state : changed(before, event.changes ?? []));
    else this.state = true;
    this.steps++;
    this.passTurn(cause);
    if (this.matrix) this.score = scoreIn(this.state);
    else if (event.score?.length || mark) this.score = event.score ?? [];
    else if (event.rescored) this.score = null;
    if (mark) {
      this.idleRounds = event.idle ? this.idleRounds + 1 : 0;
      this.drawVotes.clear();
    }
    // Format 1 kept a seal back while a move waited, and only the rules know whether one did.
    const perhaps = this.format === 1 && this.locked.size + this.commitments.size > 0;
    if (mark || event.rescored) this.publish(mark || this.seals.at(-1).mark, "", perhaps);
    this.show(mark);
  }

  checkCause(cause) {
    const { step, name, amount = 0 } = cause;
    if (step === "adjust") {
      demand(this.adjusting, "no ruling allows it");
      const applied = `${name} ${amount < 0 ? "" : "+"}${amount}`;
      demand(applied === this.adjusting, `the ruling says ${this.adjusting}, and ${applied} is applied`);
    }
    if (step === "remove") demand(same(this.leaving, { name, fate: cause.fate }), `${name} is taken out, but did not leave so`);
    if (step === "act" && !cause.verb && !cause.order) this.requireLate(name, this.log.opened.terms.clock);
    if (step === "admit") demand(this.arriving.delete(name), `${name} did not join`);
    this.leaving = this.adjusting = null;
    if (step !== "resolve") return;
    const lapses = mapOf(cause.lapses), orders = mapOf(cause.orders);
    demand(
      this.matrix ? same(lapses, this.lapses) : [...lapses].every(([late, lapse]) => this.lapses.get(late) === lapse),
      "it differs from the cue on who was late",
    );
    if (this.matrix) {
      demand(standingIn(this.state).every((one) => orders.has(one.name) !== lapses.has(one.name)), "a move is missing from it");
    }
    const { terms, tables } = this.log.opened, fed = terms.blind && KNOWN.dice.includes(tables.logic);
    demand(same(keysOf(cause.secrets), fed ? [...orders.keys()] : []), "its dice are not fed by the reveals");
    for (const [mover, secret] of mapOf(cause.secrets)) {
      demand(digest(secret) === this.posted.get(mover), "its dice are fed by other words than those committed");
    }
    for (const [mover, order] of this.log.whole ? orders : []) {
      demand(same(order, this.locked.get(mover)?.order), "the moves resolved are not the moves that were locked");
    }
  }

  checkDice({ cause, rolls = [] }) {
    const contributions = [...this.contributions, ...mapOf(cause.secrets).values()];
    for (const [sides, face] of rolls) {
      const fair = this.seed === undefined || face === rollDie(this.seed, contributions, this.rolls, sides);
      demand(fair && face >= 1 && face <= sides && !this.matrix, "its dice are not the ones that the seed gives");
      this.rolls++;
    }
  }

  checkOutcome(event, recorded) {
    const { step } = event.cause, before = this.state;
    const state = matrixStep(this.log.opened, before, event.cause, this.players);
    demand(state, "the rules do not allow it");
    const mark = step === "start" || step === "resolve" ? `R${state.played}` : "";
    const score = scoreIn(state), unchanged = Boolean(before) && same(score, scoreIn(before)), newer = this.format > 1;
    const expected = [state, mark, !newer || mark || step === "adjust" ? score : []];
    demand(same(expected, [recorded, event.mark ?? "", event.score ?? []]), "the rules give another outcome");
    demand(Boolean(event.idle) === (newer && step === "resolve" && unchanged), "the rules differ on whether anyone was hit");
    demand(
      Boolean(event.rescored) === (newer && !mark && (step === "adjust" || !unchanged)),
      "the rules differ on whether the score changed",
    );
    this.state = state;
  }

  passTurn({ step, name, verb, order, orders, lapses }) {
    const miss = (late) => this.misses.set(late, (this.misses.get(late) ?? 0) + 1);
    const takesTurn = step === "act" && !verb;
    if (takesTurn && order) this.misses.delete(name);
    else if (takesTurn) miss(name);
    if (step === "resolve") {
      keysOf(orders).forEach((mover) => this.misses.delete(mover));
      keysOf(lapses).forEach(miss);
      this.phase = "orders";
    }
    if (takesTurn || step === "start" || step === "resolve" || (step === "admit" && this.matrix)) this.waitingSince = this.time;
    const out = this.matrix ? fatesIn(this.state) : new Map();
    for (const held of [this.locked, this.commitments, this.lapses]) {
      for (const holder of held.keys()) if (step === "resolve" || out.has(holder)) held.delete(holder);
    }
  }

  on_ended(event) {
    demand(digest(event.seed) === this.log.opened.seed_hash, "the seed does not match the hash published with the challenge");
    if (this.matrix) demand(this.isTheResult(event), "the rules give another result");
    const owing = this.phase === "reveal" ? (this.halt?.unrevealed ?? []).filter((name) => !this.locked.has(name)) : [];
    const waited = [...this.locked.keys()].some((name) => owing.some((one) => this.players.get(one).side !== this.players.get(name).side));
    demand(event.how !== "lapsed" || !waited, "whoever had not revealed was to fall");
    this.ended = event;
    this.publishResult();
  }

  isTheResult({ how, winners = [], fates, score = [] }) {
    const { state } = this, ending = state && endingIn(state, this.players, this.format);
    const ledger = state ? [fatesIn(state), this.format > 1 ? scoreIn(state) : []] : [{}, []];
    if (!same(ledger, [mapOf(fates), score])) return false;
    if (ending) return same(ending, { how, winners });
    if (winners.length || how === "win" || how === "escape") return false;
    if (how !== "draw" || this.previous.ruling === "draw" || this.idleRounds >= STANDOFF || this.halt?.warned) return true;
    const asked = standingIn(state).filter(({ name }) => !this.players.get(name).npc && !this.uninvited.has(name));
    const sides = this.sidesOf(this.drawVotes);
    return asked.every(({ side }) => sides.includes(side));
  }

  on_reviewed({ by, upheld }) {
    this.requireNeutral(by);
    demand(!upheld || this.ended.how !== "void", "there was no result to bring back");
    demand(this.format > 2 || !this.overturned, "there was no result to review");
    this.overturned = !upheld;
    this.publishResult();
  }

  on_revived({ by }) {
    this.requireNeutral(by);
    this.publishResult();
  }

  on_argued() {
    demand(this.format > 1, "it is out of place");
  }

  on_disputed({ reason }) {
    demand(this.format === 1 || !reason, "its words belong in a private entry");
    this.publishResult();
  }

  on_unlisted() {
    demand(this.log.opened.publish && !this.unlisted, "the fight was not public");
    this.unlisted = true;
  }

  publishResult() {
    this.publish("over", this.overturned ? "void" : resultOf(this.ended));
  }
}

const listed = (names) => (names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names.join(""));

// What follows `[F12 over]`.
function resultOf({ how, winners = [], fates }) {
  if (how !== "win" && how !== "escape") return String(how);
  const names = how === "win" ? winners : keysOf(fates).filter((name) => fates[name] === "fled" && !winners.includes(name));
  return `${listed(names)} ${how}${names.length === 1 ? "s" : ""}`;
}
