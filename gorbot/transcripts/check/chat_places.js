// Where each message of a chat log stands in the fight, and whose it is.

const LANDMARKS_OF_LAG = 3;

function place(claims, messages, tags, bot) {
  const ours = new Map([...tags].filter(([, { fight }]) => fight === claims.id.toLowerCase())), windows = new Map();
  for (const one of messages) within(windows, `${one.window} ${one.file}`, []).push(one);
  let stretch = 0;
  for (const window of windows.values()) {
    const marks = [[-1, 0]];
    let seal = "";
    window.forEach((one, at) => {
      if (!one.mark || (seal && ours.get(one).seal === seal)) return;
      marks.push([at, one.mark]);
      seal = one.mark === 1 ? "" : ours.get(one).seal || seal;
    });
    marks.push([window.length - 1, 0]);
    marks.slice(1).forEach(([stop, before], index) => {
      const [start, after] = marks[index], gap = window.slice(start + 1, stop + 1);
      stretch += after <= 1 || (before ? before < after : claims.results.has(after));
      const ahead = marks.slice(index + 1, index + 1 + LANDMARKS_OF_LAG).map(([, n]) => n);
      const high = ahead.length === LANDMARKS_OF_LAG && ahead.every((n, at) => n >= (ahead[at - 1] ?? 1)) ? ahead.at(-1) : Infinity;
      for (const one of gap) Object.assign(one, { after, before: before || Infinity, low: after, high, stretch });
      if (!after || after > before) beyond(claims, gap, (one) => !ours.has(one) && tags.get(one));
    });
  }
  const stretches = (has) => new Set([...ours].filter(([, tag]) => tag[has]).map(([one]) => one.stretch));
  const sealed = stretches("seal"), receipts = stretches("isReceipt");
  const merged = new Set(messages.map(({ file }) => file)).size === 1 && [...receipts].every((one) => sealed.has(one));
  let answer = null;
  for (const one of [...messages].reverse()) {
    [one.inChannel, one.answered] = [sealed.has(one.stretch), answer?.file === one.file && !ours.has(answer)];
    one.inPrivate = merged || receipts.has(one.stretch) || !(one.inChannel && one.surrounds(one.after + 1));
    if (ours.has(one) || (bot.has(stemOf(one.nick)) && !one.to)) answer = one;
  }
}

function beyond(claims, gap, anothers) {
  const ahead = gap.map(anothers).filter(Boolean).reverse(), order = ({ fight }) => fight.slice(1) - claims.opened.fight;
  let last = null, goesOn = true;
  for (const one of gap) {
    const coming = ahead.at(-1), begun = !last || last.mark === "over" || (last.isReceipt && order(last) < 0);
    const unended = !coming || coming.mark === CHALLENGE || (coming.isReceipt && order(coming) > 0);
    const isPasted = begun && unended && (!one.after || claims.results.has(one.after)), ends = goesOn && one.after > 0;
    one.low = isPasted || (one.before < Infinity && !(coming && ends)) ? 0 : ends ? one.after : Infinity;
    one.high = isPasted || ends ? Infinity : coming ? 1 : one.high;
    if (!anothers(one)) continue;
    last = ahead.pop();
    goesOn &&= order(last) < 0 || !(last.isReceipt || last.mark === CHALLENGE);
  }
}

// Each nick, squashed, with its name in the fight and whether that is sure.
function nameNicks(claims, said, tagged) {
  const writers = new Map(), rows = new Map();
  for (const { key, name, sort } of claims.acts) if (["pose", "post", "said", "accept"].includes(sort)) within(writers, key, new Set()).add(name);
  for (const { message, isReceipt } of tagged) if (!isReceipt) within(rows, message.file, []).push(message.number);
  const during = said.filter(({ file, number }) => rows.get(file)?.[0] - 9 < number && number < rows.get(file).at(-1));
  const votes = tally(during.flatMap(({ nick, text }) => {
    const wrote = writers.get(keyOf(text));
    return wrote?.size === 1 ? [`${squashed(nick)}\n${[...wrote]}`] : [];
  }));
  const nicks = new Set(distinct(said.map(({ nick }) => nick)).map(squashed));
  const names = new Map([...claims.names].filter((name) => nicks.has(squashed(name))).map((name) => [squashed(name), { name, sure: true }]));
  for (const [nick, name] of [...votes].sort((a, b) => b[1] - a[1]).map(([vote]) => vote.split("\n"))) {
    within(names, nick, { name, sure: ![...names.values()].some((one) => one.name === name && one.sure) });
  }
  for (const name of [...claims.names].filter(stemOf)) {
    for (const nick of nicks) if (nick.startsWith(stemOf(name))) within(names, nick, { name, sure: false });
  }
  for (const [, was, is] of renamesIn(said)) if (names.get(squashed(was))?.sure) names.set(squashed(is), names.get(squashed(was)));
  return names;
}

const renamesIn = (messages) => messages.map(({ head }) => FIND.renamed.exec(head.slice(0, 200))).filter(Boolean);
