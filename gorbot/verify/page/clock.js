// The part of a replay that keeps the time.

const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

class Wrong extends Error {}

function demand(truth, otherwise) {
  if (!truth) throw new Wrong(otherwise);
}

class Timed {
  constructor(log) {
    this.openedAt = this.now = Date.parse(log.entries[0].at);
    this.stood = this.waitingSince = 0;
    this.stoppedAt = this.halt = this.claim = null;
    this.abandoned = new Set(); // whose silence has adjourned the fight
  }

  // The fight's own time, which stands still in a pause and while the bot is away.
  get time() {
    return (this.stoppedAt ?? this.now) - this.openedAt - this.stood;
  }

  on_halted({ how, silent = [] }) {
    const unrevealed = this.phase === "reveal" ? silent : [];
    if (unrevealed.length) {
      demand(this.needsEveryReveal, "no missing reveal halts this fight");
      for (const name of unrevealed) {
        demand(this.posted.has(name) && !this.locked.has(name), `${name} owed no reveal`);
        this.requireLate(name, this.log.opened.terms.clock || REVEAL_WITHIN);
      }
    }
    this.halt = { how, at: this.halt?.at ?? this.now, unrevealed };
    if (this.format > 1 && !unrevealed.length) silent.forEach((name) => this.abandoned.add(name));
  }

  // Whether a missing reveal halts the fight, and so costs nothing before a day is out.
  get needsEveryReveal() {
    const { terms, tables } = this.log.opened;
    return this.format > 2 && terms.blind && (KNOWN.dice.includes(tables.logic) || ["capture", "death"].includes(terms.stakes));
  }

  requireWithheld(name) {
    const kept = this.halt?.unrevealed.includes(name) && !this.locked.has(name) && this.now - this.halt.at >= DAY;
    demand(kept, `${name} had not kept a reveal back for a day`);
    demand(this.claim?.at === this.now || this.halt.warned, "nobody had claimed the fight");
  }

  on_claimed({ name }) {
    const owes = this.log.whole && this.halt?.unrevealed.length && !this.locked.has(name) && !this.lapses.has(name);
    const waited = this.halt && this.now - this.halt.at >= DAY;
    demand(waited && this.players.has(name) && !this.players.get(name).npc && !owes, `${name} had no claim to make`);
    this.claim = { side: this.players.get(name).side, at: this.now };
  }

  requireClaim(name) {
    demand(this.claim?.at === this.now, "nobody had claimed the fight");
    demand(this.claim.side !== this.players.get(name).side, `${name}'s own side cannot claim the fight`);
  }

  on_resumed() {
    if (this.halt.how === "adjourned") this.waitingSince = this.time;
    this.halt = this.claim = null;
  }

  on_reminded() {
    if (this.halt) this.halt.warned = true;
  }

  on_clock({ running }) {
    if (running && this.stoppedAt !== null) this.stood += this.now - this.stoppedAt;
    this.stoppedAt = running ? null : this.now;
  }

  on_stood({ time = 0, why }) {
    demand(time >= 0, "time cannot run backwards");
    if (why === "extended" || this.stoppedAt === null) this.stood += time;
  }

  requireLate(name, limit) {
    const ranOut = limit && this.time - this.waitingSince >= limit;
    demand(ranOut || this.previous.ruling === "call", `${name} is called late, but no clock had run out`);
  }
}
