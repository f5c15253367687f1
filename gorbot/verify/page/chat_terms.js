// The terms of a fight and what each fighter brought: as they were typed, as they were announced, and as played.

const UNLESS_LISTED = { poses: "on", blind: "off", clock: "off", to: "off" }, UNITS = { s: 1000, m: 60000, h: 3600000 };
const textsIn = (value) => [value].flat(Infinity).filter((one) => typeof one === "string");
const broughtBy = (claims, name) => textsIn(Object.values(claims.entrants.get(name).kit ?? {})).map(compact);
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const termPairs = (claims) => termsOf(claims.opened).split(/ (?=\w+=)/).map((term) => term.split(/=(.*)/, 2));

function asPlayed(claims) {
  const phrases = mapOf(WORDS.term), put = (phrase, value) => phrase.replace("{}", () => value);
  const terms = termPairs(claims).map(([term, value]) => put(phrases.get(`${term}=${value}`) ?? phrases.get(term) ?? `${term}=${value}`, value));
  const kits = claims.players.map((name) => claims.entrants.get(name)).flatMap(({ name, side, kit }) => {
    const all = { ...kit, side: side !== name && side };
    const parts = WORDS.kit.filter(([key]) => isSomething(all[key])).map(([key, phrase]) => put(phrase, textsIn(all[key]).join(", ")));
    return parts.length ? [`${name} fought ${parts.join(", ")}.`] : [];
  });
  return [say("played", { terms: terms.join(", ") }), ...kits].join(" ");
}

function takeInvitation(view, heard, opens, mine) {
  const { claims } = view, [act] = claims.acts, verbs = act?.text.split(" "), windows = new Map();
  if (act?.n !== 1 || view.said(act.name).some((one) => one.sure && one.fits(1) && verbs.includes(one.command[0]) && !one.answered)) return;
  for (const one of heard.filter(({ after, before }) => !after || before === 1)) {
    const its = within(windows, `${one.via} ${one.file}`, { sent: [], fresh: [], left: 0, isPlain: false });
    const command = one.sure && one.name === act.name ? one.command : [];
    if (FIND.uninviting.test(command.join(" "))) Object.assign(its, { sent: [], fresh: [], left: 0 });
    else if (command[0] === "invite") {
      its.sent.push(one);
      its.fresh.push(one);
      its.left++;
    } else if (opens.has(one) && keyOf(one.text).startsWith(keyOf(act.name))) {
      Object.assign(its, { left: Math.max(its.left - !its.isPlain, 0), isPlain: false });
      if (!its.left) its.fresh = [];
    } else its.isPlain ||= !one.byBot && wordsOf(one.text).slice(0, 2).some((word) => verbs.includes(word));
  }
  const [made, unused] = ["sent", "fresh"].map((list) => [...windows.values()].flatMap((its) => its[list])), offers = unused.length ? unused : made;
  const line = offers.findLast((one) => !isRefused(claims, act, one)) ?? (mine.includes(act.name) && offers.at(-1));
  if (line) view.lines.set(`1 ${act.name}`, Object.assign(line, { used: true }));
}

function compareTerms(view) {
  const { claims, result } = view;
  for (const act of claims.acts) {
    const one = view.lineOf(act);
    if (!one || !["opened", "accepted", "joined"].includes(act.kind) || act.about) continue;
    const near = claims.acts.filter(({ n, name, sort }) => name === act.name && sort === "said" && n > act.n && n < act.n + 5);
    const isJournalled = !one.via && one.command[0] !== "invite";
    const copy = near.find((said) => isJournalled && !view.isRelayed(said) && wordsOf(said.text).slice(0, 2).some((word) => act.text.split(" ").includes(word)));
    const same = copy && view.said(act.name).findLast((other) => other.fits(act.n) && view.isCopy(other, copy));
    if (copy && !same && act.sort === "command") result.find("reworded", act.n, one, copy.text, act);
    else if (isRefused(claims, act, same ?? one)) result.find("terms", act.n, same ?? one, asPlayed(claims), act);
  }
  const things = distinct(claims.things.values()).map(escaped).sort((a, b) => b.length - a.length).join("|");
  for (const [name, n] of things ? claims.entered : []) {
    const told = view.said("").filter((one) => (one.mark === 1 && n === 1) || one.surrounds(n));
    const pattern = new RegExp(`${escaped(compact(name))}(?:with|ina|an?)?((?:(?:fighter)?(?:ona|and)?\\d*(?:${things}))+)\\(?`, "g");
    const said = [...streamOf(told.filter(({ mark, byBot }) => mark || byBot)).matchAll(pattern)];
    if (!said.length || said.some((one) => one[1].match(new RegExp(things, "g")).every((thing) => broughtBy(claims, name).includes(thing)))) continue;
    const line = told.find(({ rows }) => compact(rows[0]).includes(said[0][0])) ?? told[0], isWhole = line.mark === 1 && view.alone && said[0][0].endsWith("(");
    result.find(isWhole ? "line" : "line_unsure", n, line, asPlayed(claims), { round: say("before"), noun: say("kit", { name }) });
  }
}

function isRefused(claims, { name, kind }, line) {
  const text = withoutAsides(line.text).toLowerCase(), played = { ...UNLESS_LISTED, ...Object.fromEntries(termPairs(claims)) };
  const [verb, contest] = line.command;
  if (verb === "invite" && !line.command.includes("rules") && claims.opened.contest !== (["brawl", "battle", "naval"].includes(contest) ? contest : "duel")) return true;
  const ally = kind === "joined" && FIND.ally.exec(text)?.[1], own = claims.entrants.get(name);
  return [...claims.entrants.values()].some((one) => one.name.toLowerCase() === ally && one.side !== own.side) || [...text.matchAll(EVERY.term)].some(([, term, typed]) => {
    const bare = typed.replace(EVERY.in_a_value, ""), spelt = mapOf(WORDS.spelt).get(bare) ?? bare, time = FIND.time.exec(spelt);
    const value = time ? spanOf(time[1] * UNITS[time[2][0]]) : spelt;
    if (FIND.settled.test(`${term}=${value}`)) return kind === "opened" && played[term] !== value;
    const asked = FIND.kit_term.test(term) && own ? typed.split(FIND.between_things).map((one) => claims.things.get(compact(one))) : [];
    return asked.some((thing) => thing && !broughtBy(claims, name).includes(thing));
  });
}
