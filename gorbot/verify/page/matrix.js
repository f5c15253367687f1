// The three-move rules for duels and brawls, versions 1 and 2. gorbot/rules/matrix/ is the original.

const standingIn = (state) => state.fighters.filter((fighter) => !fighter.fate);
const fighterIn = (state, name) => state.fighters.find((fighter) => fighter.name === name);
const fatesIn = (state) => new Map(state.fighters.filter((one) => one.fate).map((one) => [one.name, one.fate]));

function enemiesIn(state, name) {
  const { side } = fighterIn(state, name);
  return standingIn(state).filter((other) => other.side !== side).map((other) => other.name);
}

function entering({ name, side, kit }) {
  const { weapon, power, mount, mount_power } = kit;
  const fresh = { points: power, mount_points: mount_power, last_move: "", fate: null, left_in: 0 };
  return { name, side, weapon, power, mount, mount_power, ...fresh };
}

function isListedKit(tables, kit) {
  const listed = tables.classes[kit.class];
  if (!listed || kit.power !== listed.power + kit.bonus) return false;
  const own = kit.mount === (listed.mount ?? "") && kit.mount_power === (listed.mount_power || tables.mounts[kit.mount] || 0);
  return own || (kit.mount ? listed.rides && kit.mount_power === tables.mounts[kit.mount] : kit.mount_power === 0);
}

function opening({ terms, version }, players) {
  const own = terms.own;
  const state = {
    fighters: players.map(entering),
    attacking: players[0].side,
    played: 0,
    deadly: terms.stakes === "death",
    count_up: "count" in own,
    entrenched: "entrenched" in own,
    one_hit: "ripostes" in own,
    by_turns: "order" in own,
    missile: own.missile ?? "off",
  };
  if (version === 1) return state;
  const first = "role" in own ? players.find(({ side }) => side !== players[0].side) : players[0];
  return { ...state, attacking: first.side, opener: first.name, to: own.to ?? 0 };
}

// Hits fall on the mount first, and count toward the limit of a match.
function struck(state, fighter, hits, round) {
  const onMount = Math.min(hits, fighter.mount_points);
  const points = Math.max(0, fighter.points - (hits - onMount)), mount_points = fighter.mount_points - onMount;
  const taken = fighter.power + fighter.mount_power - points - mount_points;
  const down = !points || (state.to && taken >= state.to);
  return { ...fighter, points, mount_points, ...(down ? { fate: "down", left_in: round } : {}) };
}

// Hits are undone in the reverse order: the rider's first.
function healed(fighter, amount) {
  const spare = Math.max(0, amount - Math.max(0, fighter.power - fighter.points));
  const toMount = Math.min(spare, fighter.mount_power - fighter.mount_points);
  return { ...fighter, points: fighter.points + amount - toMount, mount_points: fighter.mount_points + toMount };
}

// Each blow that one of an engaged pair wins, as [winner, loser].
function winsAmong(tables, strokes, attacking) {
  const wins = [];
  strokes.forEach((one, index) => {
    for (const other of strokes.slice(index + 1)) {
      if (one.target !== other.name && other.target !== one.name) continue;
      const rank = (stroke) => 2 * (stroke.side !== attacking) + ![one.name, other.name].includes(stroke.target);
      const [attacker, defender] = [one, other].sort((a, b) => rank(a) - rank(b) || byCodePoint(a.name, b.name));
      const outcome = tables.outcomes[attacker.move][defender.move];
      if (!outcome) throw new RangeError("no such move");
      if (outcome === "defender hit" || outcome === "both hit") wins.push([attacker, defender]);
      if (outcome === "attacker hit" || outcome === "both hit") wins.push([defender, attacker]);
    }
  });
  return wins.filter(([winner]) => !winner.flee);
}

// With ripostes=one, a fighter hits their target, or else the first who joined.
function oneEach(wins, strokes) {
  const rank = ([winner, loser]) => (winner.target === loser.name ? -1 : strokes.indexOf(loser));
  return wins.filter((win) => !wins.some((other) => other[0] === win[0] && rank(other) < rank(win)));
}

function playRound(tables, state, orders, lapses) {
  const round = state.played + 1, standing = standingIn(state);
  const strokes = standing.filter(({ name }) => orders.has(name)).map(({ name, side }) => {
    const { move, target, flee } = orders.get(name), enemies = enemiesIn(state, name);
    const there = standing.some((other) => other.name === target);
    return { name, side, move, flee, target: there ? target : enemies.length === 1 ? enemies[0] : null };
  });
  const wins = winsAmong(tables, strokes, state.attacking);
  const shooter = state.missile === "on" ? state.opener ?? state.fighters[0].name : null;
  const blows = (state.one_hit ? oneEach(wins, strokes) : wins).filter(([, loser]) => loser.name !== shooter);
  for (const open of standing.filter(({ name }) => !orders.has(name))) {
    for (const stroke of strokes) if (stroke.side !== open.side && !stroke.flee) blows.push([stroke, open]);
  }
  const fighters = state.fighters.map((fighter) => {
    if (fighter.fate) return fighter;
    const order = orders.get(fighter.name), least = lapses.get(fighter.name) === "withheld" ? 1 : 0;
    const hits = Math.max(least, blows.filter(([, loser]) => loser.name === fighter.name).length);
    const fled = order?.flee && !hits ? { fate: "fled", left_in: round } : {};
    return { ...struck(state, fighter, hits, round), ...fled, last_move: order?.move ?? "" };
  });
  const missile = wins.some(([, loser]) => loser.name === shooter) ? "off" : state.missile;
  return { ...state, fighters, missile, played: round, attacking: nextAttacker(state, blows) };
}

// The role passes to the defending side that landed most, unless the attackers landed more.
function nextAttacker(state, blows) {
  const landed = (side) => blows.filter(([winner]) => winner.side === side).length;
  const [best] = blows.map(([winner]) => winner.side).filter((side) => side !== state.attacking)
    .sort((a, b) => landed(b) - landed(a) || byCodePoint(a, b));
  return state.entrenched || best === undefined || landed(best) < landed(state.attacking) ? state.attacking : best;
}

// The state after a cause, or null if the rules have no such step.
function matrixStep(opened, state, cause, players) {
  if (cause.step === "start") return opening(opened, [...players.values()]);
  if (cause.step === "resolve") return playRound(opened.tables, state, mapOf(cause.orders), mapOf(cause.lapses));
  const fighter = fighterIn(state, cause.name), amount = cause.amount ?? 0;
  if (cause.step === "admit") {
    return fighter ? null : { ...state, fighters: [...state.fighters, entering(players.get(cause.name))] };
  }
  if (!fighter) return null;
  let after;
  if (cause.step === "remove") after = { ...fighter, fate: cause.fate ?? "withdrawn", left_in: state.played };
  else if (cause.step !== "adjust" || fighter.fate) return null;
  else after = amount < 0 ? struck(state, fighter, -amount, state.played) : healed(fighter, amount);
  return { ...state, fighters: state.fighters.map((one) => (one === fighter ? after : one)) };
}

function scoreIn(state) {
  return state.fighters.filter((one) => !one.fate || one.left_in === state.played).map((one) => {
    const own = state.count_up ? Math.max(0, one.power - one.points) : one.points;
    const mount = state.count_up ? one.mount_power - one.mount_points : one.mount_points;
    const shown = one.mount_points ? `${own}+${mount}` : String(own + mount);
    return { label: one.name, shown, points: one.points + one.mount_points };
  });
}

function endingIn(state, players, format) {
  const fates = fatesIn(state), everyone = [...players.values()];
  const sides = new Set(everyone.filter(({ name }) => !fates.has(name)).map(({ side }) => side));
  if (sides.size !== 1) return sides.size ? null : { how: "draw", winners: [] };
  const escaped = everyone.every(({ name, side }) => sides.has(side) || fates.get(name) === "fled");
  const gone = format > 2 ? ["withdrawn", "yielded", "forfeited", "fled"] : ["withdrawn"];
  const winners = everyone.filter(({ name, side }) => sides.has(side) && !gone.includes(fates.get(name)));
  return { how: escaped ? "escape" : "win", winners: winners.map(({ name }) => name) };
}

// What the receipt for an order says, or null if the order is not legal.
function receiptFor(tables, state, name, { move, target, flee }) {
  const listed = tables.moves.find(({ id }) => id === move), enemies = enemiesIn(state, name);
  if (!listed || (tables.no_repeat && fighterIn(state, name).last_move === move)) return null;
  if (target === null ? enemies.length === 1 || !flee : !enemies.includes(target)) return null;
  return listed.name + (target && enemies.length > 1 ? ` at ${target}` : "") + (flee ? " and flee" : "");
}

// The order in the plainest spellings: `cut`, `r4 cut at Tarl`, `2 and flee`. The bot also reads looser ones.
function plainOrder(tables, enemies, typed) {
  const spelt = (text) => tables.moves.find(
    (move, index) => [`${index + 1}`, move.id, move.name, ...move.also, ...move.codes].some((way) => squashed(way) === squashed(text)),
  );
  const whole = typed.replace(/^r\d+ (?=\S)/i, ""), text = whole.replace(/(?: and)? flee$/i, ""), flee = text !== whole;
  if (/flee|escape/i.test(text)) return null;
  if (spelt(text)) return { move: spelt(text).id, flee };
  const aimed = enemies.find((name) => text.endsWith(` at ${name}`));
  const move = aimed && spelt(text.slice(0, -` at ${aimed}`.length));
  return move ? { move: move.id, flee, target: aimed } : null;
}
