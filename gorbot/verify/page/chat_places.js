// Where each message of a chat log stands in the fight, and whose it is.

const MAY_BE_SPLIT = 90, LANDMARKS_OF_LAG = 3;

function markRelayed(claims, messages) {
  const written = new Map();
  for (const { name, key, sort } of claims.acts) if (["pose", "post", "said"].includes(sort)) written.set(name, (written.get(name) ?? "") + key);
  let soFar = "";
  messages.forEach((one, at) => {
    const lead = FIND.relayed.exec(one.text), last = messages[at - 1];
    if (lead) [one.relayed, soFar] = [lead[1], keyOf(one.text.slice(lead[0].length))];
    if (lead || !(last?.relayed || last?.mayBeRelayed) || last.nick !== one.nick || one.via) return;
    const more = keyOf(one.text), whole = written.get(last.relayed) ?? "";
    if (more && last.relayed && whole.includes(soFar + more.replace(FIND.cut_off, ""))) [one.relayed, soFar] = [last.relayed, soFar + more];
    else one.mayBeRelayed = [...last.text].length > MAY_BE_SPLIT && (last.mayBeRelayed || !whole.includes(soFar));
  });
}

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
      for (const one of !after || before === 1 ? gap : []) {
        const found = FIND.entering.exec(one.text);
        if (found && (found[1] || (one.via && one.low < 1))) Object.assign(one, { low: 0, high: found[1] ? Math.max(one.high, 1) : Infinity });
      }
    });
  }
  const stretches = (has) => new Set([...ours].filter(([, tag]) => tag[has]).map(([one]) => one.stretch));
  const sealed = stretches("seal"), receipts = stretches("isReceipt");
  const merged = new Set(messages.map(({ file }) => file)).size === 1 && [...receipts].every((one) => sealed.has(one));
  const opened = new Set(messages.filter(({ after }) => after === 1).map(({ stretch }) => stretch));
  let answer = null;
  for (const one of [...messages].reverse()) {
    one.inChannel = sealed.has(one.stretch);
    one.inPrivate = merged || Boolean(one.via) || receipts.has(one.stretch) || !(one.inChannel && one.surrounds(one.after + 1));
    one.inPrivate &&= !(one.onDiscord && one.inChannel) || Boolean(one.via);
    const isPrivate = one.inPrivate && !(one.inChannel && one.text[0] === "!" && !one.via);
    const isNext = answer?.file === one.file && !ours.has(answer), isNamed = isNext && upTo(answer.text.toLowerCase(), ": ").replace(/^[[\]]+|[[\]]+$/g, "") === one.who;
    one.answered = isNext && (isPrivate || one.onDiscord || tags.has(answer) || isNamed);
    one.isPublic = (opened.has(one.stretch) && !one.inPrivate) || (isNamed && one.inChannel && !one.via);
    one.byBot = bot.has(stemOf(one.nick)) && !one.to;
    if (ours.has(one) || (one.byBot && !isTold(claims, one.text))) answer = one;
    else if (!ours.has(answer) && FIND.afterwards.test(one.text)) answer = null;
  }
}

function beyond(claims, gap, anothers) {
  const ahead = gap.map(anothers).filter(Boolean).reverse(), order = ({ fight }) => fight.slice(1) - claims.opened.fight;
  let last = null, goesOn = true, opening = ahead.filter(({ mark }) => mark === CHALLENGE).length;
  for (const one of gap) {
    const coming = ahead.at(-1), begun = !last || last.mark === "over" || (last.isReceipt && order(last) < 0);
    const unended = !coming || coming.mark === CHALLENGE || (coming.isReceipt && order(coming) > 0);
    const isPasted = begun && unended && (!one.after || claims.results.has(one.after)), ends = goesOn && one.after > 0;
    one.low = Math.max(one.before < Infinity && !(coming && ends) ? 0 : isPasted ? 1 : ends ? one.after : Infinity, opening > 0);
    one.high = isPasted || ends ? Infinity : coming ? 1 : one.high;
    if (!anothers(one)) continue;
    last = ahead.pop();
    opening -= last.mark === CHALLENGE;
    goesOn &&= order(last) < 0 || !(last.isReceipt || last.mark === CHALLENGE);
  }
}

// Each nick, with its name in the fight and whether that is sure.
function nameNicks(claims, said, tagged) {
  const writers = new Map(), rows = new Map();
  for (const { key, name, sort } of claims.acts) if (["pose", "post", "said", "accept"].includes(sort)) within(writers, key, new Set()).add(name);
  for (const { message, isReceipt } of tagged) if (!isReceipt) within(rows, message.file, []).push(message.number);
  const during = said.filter(({ file, number }) => rows.get(file)?.[0] - 9 < number && number < rows.get(file).at(-1));
  const votes = tally(during.filter(({ onDiscord, text }) => !(onDiscord && FIND.prefix.test(text))).flatMap(({ who, text }) => {
    const wrote = writers.get(keyOf(text));
    return wrote?.size === 1 ? [`${who}\n${[...wrote]}`] : [];
  }));
  const nicks = distinct(said.map(({ who }) => who)), names = new Map();
  const exact = [...claims.names, ...claims.proctors].map((name) => [whoIs(name).replaceAll(" ", "_"), name]).filter(([nick]) => nicks.includes(nick));
  const alike = [...claims.names].flatMap((name) => nicks.filter((nick) => stemOf(nick).startsWith(stemOf(name) || "?")).map((nick) => [nick, name]));
  for (const [nick, name] of [...exact, ...[...votes].sort((a, b) => b[1] - a[1]).map(([vote]) => vote.split("\n")), ...alike]) {
    within(names, nick, { name, sure: ![...names.values()].some((one) => one.name === name && one.sure) });
  }
  for (const one of said) if (newNick(one) && names.get(one.who)?.sure) names.set(whoIs(newNick(one)), names.get(one.who));
  return names;
}

const newNick = ({ rows }) => FIND.renamed.exec(rows[0])?.[1];

function readCommand(one, fight, bot) {
  const whole = withoutAsides(one.rows[0]), to = FIND.addressed.exec(whole);
  const addressed = to && stemOf(to[1]) && bot.has(stemOf(to[1])), text = addressed ? to[2] : whole, unmarked = text.replace(FIND.prefix, "");
  let said = wordsOf(unmarked).filter((word) => !["please", "pls", "plz", fight].includes(word));
  if (said.length === 2 && bot.has(said[1])) said = said.slice(0, 1);
  if (one.action || !said.length || /^f\d+$/.test(said[1])) return [];
  const isPlain = /^[\p{L}\p{N}][^?]*$/u.test(text) && !(said[1] && FIND.no_words.test(said[0]));
  return unmarked !== text || (isPlain && (addressed || one.inPrivate)) ? said : [];
}
