// Looking for what the file leaves out: a line that would have counted, or time that a fighter never had.

const LAG = 20, ANSWER_WITHIN = 4;

function lookForUnheard(view, name) {
  const { claims, result } = view, said = view.said(name).filter(({ sure, text }) => sure && keyOf(text) && !FIND.not_theirs.test(text));
  const known = new Set(said.filter((one) => one.used || view.isRecorded(one)).map(({ twin }) => twin));
  const lost = new Set(said.filter(({ twin }) => !known.has(twin)));
  const wouldCount = ({ text, revealed, action }) => (isPlainMove(view, text) && !revealed) || (action && wordsOf(text).length > 3);
  const turns = claims.acts.filter((act) => act.name === name && (["move", "order", "late"].includes(act.sort) || (isATry(act) && wouldCount(act))));
  turns.forEach((act, at) => {
    const before = turns[at - 1], after = turns[at + 1], earlier = view.lineOf(before);
    if (act.sort === "late") questionLapse(view, before, act, after, said, [...lost]);
    if (act.sort !== "move" || !view.lineOf(act) || view.landmark(act.n)) return;
    if (after?.sort === "try" && after.since === act.since && after.key !== act.key) {
      result.find("differs_unsure", act.n, null, act.text, { seen: after.text, where: act.where });
    } else if (earlier && tooSoon(earlier, view.lineOf(act), claims.times.get(act.n) - claims.times.get(before.n)) !== null) {
      result.find("no_move", act.n, null, act.text, act);
    }
  });
  const counted = new Set([...said.filter(({ used }) => used).map(({ text }) => text), ...view.anothers.values()]);
  for (const one of said) {
    if (!counted.has(one.text) && lost.has(one) && isALostMove(view, one)) result.find("dropped", one.after, one, "", { name });
  }
  const written = claims.acts.filter((act) => act.name === name).map(({ key }) => key).join("");
  const leftOut = [...lost].find((one) => one.surrounds(one.after + 1) && one.after > 1 && one.after < view.end && isWriting(one)
    && !written.includes(keyOf(one.text).slice(0, 20)));
  if (leftOut && claims.format > 2) result.notes.push(say("left_out", { name, text: clipped(leftOut.text) }));
}

function lookForOutsiders(view, heard, bot) {
  const { claims } = view;
  let answers = [];
  for (const one of [...heard].reverse()) {
    if (bot.has(stemOf(one.nick))) answers = [one, ...answers].slice(0, ANSWER_WITHIN);
    else if (FIND.of_an_outsider.test(one.text) && !one.used && !claims.players.includes(one.name)) {
      const isOurs = (one.inChannel && one.surrounds(one.after + 1)) || (one.after === view.end && view.alone);
      const isAnswered = answers.some((answer) => answer.file === one.file && mayAnswer(view, answer, one));
      if (isOurs && !isAnswered && claims.format > 2) view.result.find("dropped", one.after, one, "", { name: bareNick(one.nick) });
    }
  }
}

function mayAnswer(view, { text }, one) {
  const isTheStory = compact(text).includes(`[${view.id}`) || isTold(view.claims, text), name = compact(one.name || one.who);
  return !isTheStory || (compact(text).includes(name) && ([...name].length > 4 || text.split(/\s+/).map(compact).includes(name)));
}

const markOf = ({ text }) => FIND.prefix.exec(text)?.[0].trim() ?? "";

function lookForCommands(view, name, isMine) {
  const said = view.said(name).filter(({ sure }) => sure), acts = view.claims.acts.filter((act) => act.name === name);
  const { claims } = view, entering = claims.acts.filter(({ n }) => n === 1 || [...claims.entered.values()].includes(n));
  const worked = entering.map((act) => view.lineOf(act)).filter(Boolean).map(markOf).filter(Boolean), marks = worked.length ? worked : ["!"];
  const counted = new Set(said.filter(({ used, twin }) => used || view.anothers.has(twin)).map(({ command }) => command.join(" ")));
  const firsts = new Set(new Map([...said].reverse().map((one) => [`${one.time} ${one.text}`, one])).values());
  const spare = new Set(acts.filter((act) => act.sort === "said" && !view.isRelayed(act) && !said.some((one) => view.isCopy(one, act))));
  for (const one of said.filter(({ command, low }) => command.length && low < view.end)) {
    const near = acts.filter(({ sort, n }) => TYPED.includes(sort) && (one.fits(n) || n === one.before));
    const isKept = near.some((act) => act.key && (act.sort === "said" ? view.isCopy(one, act) : keyOf(one.text).includes(act.key)));
    const isMarked = marks.includes(markOf(one)) || !(markOf(one) || one.inPrivate);
    const copy = near.find((act) => spare.has(act) && wordsOf(act.text).slice(0, 2).includes(one.command[0]));
    const isLost = copy || (!isKept && firsts.has(one) && (one.isPublic || !isMine));
    const isIdle = !counted.has(one.command.join(" ")) && (isMarked || (isMine && !isKept));
    if ((isMarked && isLost && isLogged(view, one, acts)) || (isIdle && cameToNothing(view, one, isMine))) view.result.find("dropped", one.after, one, copy?.text, { name });
  }
}

function isLogged({ claims, end }, one, acts) {
  const isOut = claims.players.length > 2 && keysOf(claims.fates).includes(one.name);
  const last = isOut ? acts.findLast(({ sort }) => !["pose", "try"].includes(sort))?.n ?? 0 : end - 1;
  const isIn = Math.max(claims.entered.get(one.name), 2) <= one.after && one.after < last && one.surrounds(one.after + 1);
  const isPaused = ["", one.name].flatMap((name) => claims.unlogged.get(name) ?? []).some(([start, stop]) => start <= one.before && one.after < stop);
  return claims.whole && claims.format > 2 && one.inChannel && !one.via && isIn && !isPaused;
}

function cameToNothing(view, one, isMine) {
  const [verb, ...rest] = one.command, told = view.told(one.low + 1);
  if (isMine && verb === "luck" && new RegExp(`"${rest.join("")}"(?!\\((?!${view.id}\\))f)`).test(told)) return one.after < view.end;
  const isShutOut = !view.claims.names.has(one.name) && !told.includes(compact(one.name));
  const found = FIND.deciding.exec(verb), atSea = view.claims.opened.contest === "naval";
  const decides = found && (isMine || !(found[1] || found[2])) && (atSea || !found[2]) && !one.text.includes("?");
  return (decides || (isShutOut && FIND.joining.test(verb))) && !one.answered && (one.surrounds(one.after + 1) || view.alone);
}

const isATry = (act) => ["try", "said"].includes(act?.sort);

function isPlainMove({ claims }, text) {
  const said = wordsOf(text);
  return isAMove(claims, text) && (claims.kind === "duel" || said.includes("at")) && claims.moveWords.has(said[0]);
}

const isWriting = (one) => one.action || (one.inChannel && !one.answered && one.text[0] !== "!" && wordsOf(one.text).length > 3);

function isATurn(view, one) {
  const sinceTheEnd = (one.time || 0) - (view.landmark(view.end)?.time || Infinity);
  const isAnOrder = ["done", "resume"].includes(one.command[0]) || isAMove(view.claims, one.text);
  if (sinceTheEnd > 0 && sinceTheEnd < A_DAY / 4 && (one.answered || !isAnOrder)) return false;
  return isAnOrder || isWriting(one) || (one.inPrivate && !one.inChannel && !one.answered);
}

function isALostMove(view, one) {
  const { claims } = view, isAnOrder = one.inPrivate && isAMove(claims, one.text);
  const isAPost = claims.opened.contest === "naval" && one.inChannel && one.text.includes("[") && !one.command.length;
  const isKept = claims.format > 2 && one.before < Infinity && isPlainMove(view, one.text);
  const hasBegun = one.after > 0 || (one.before < Infinity && !one.answered && !one.inChannel);
  return one.low < view.end && (isAnOrder || isAPost) && hasBegun && one.after < view.end && claims.format > 1 && (!one.answered || isKept);
}

function questionLapse(view, before, late, after, said, lost) {
  const isWriting = late.kind === "finished", [timely] = inTime(view, late, isWriting ? null : after, said);
  const line = lost.find((one) => one.low < late.n && late.since < one.high && isATurn(view, one)) ?? timely;
  const seen = !line && isATry(before) && before.since === late.since && (before.action || !isWriting) ? before.text : "";
  if (line || seen) view.result.find("late", late.n, line, late.text, { seen, round: late.where, name: late.name });
}

function inTime(view, late, after, said) {
  const { claims, result } = view, marks = view.said("").filter(({ mark }) => claims.marks.has(mark)), values = { round: late.where, name: late.name };
  const start = best(marks.filter(({ mark }) => mark <= late.since), ({ mark }) => mark);
  if (!start || claims.shown.some((n) => start.mark < n && n <= late.since)) {
    result.find("no_clock", late.n, null, "", values);
    return [];
  }
  const until = (n) => claims.times.get(n) - claims.times.get(start.mark);
  const stop = marks.find(({ stretch, mark }) => stretch === start.stretch && mark >= late.n), seen = stop ? tooSoon(start, stop, until(stop.mark)) : null;
  if (seen !== null) {
    const [file, log] = [until(stop.mark), seen].map((time) => say("interval", { time: spanOf(Math.max(time, 1) * 1000) }));
    result.find("fast", late.n, stop, file, { ...values, seen: log });
  }
  const same = said.filter((one) => after && keyOf(one.text) === after.key && one.fits(after.n));
  if (after?.sort !== "move") return same.filter(({ used }) => !used).slice(-1).filter((one) => tooSoon(start, one, until(late.n)) !== null);
  const receipt = view.landmark(after.n);
  const wait = Math.min(...same.filter(({ file }) => file === receipt?.file).map(({ time }) => Math.abs(receipt.time - time)));
  return !receipt || (wait > 60 + LAG && wait < A_DAY / 4) ? same : [];
}

function tooSoon(first, second, recorded) {
  if (first.time === null || second.time === null) return null;
  const toTheMinute = first.time % 60 === 0 && second.time % 60 === 0, half = A_DAY / 2;
  let seen = second.time - first.time;
  if (Math.min(first.time, second.time) < 2 * A_DAY) seen = recorded + ((((seen - recorded + half / 2) % half) + half) % half) - half / 2;
  return seen >= 0 && seen < recorded - Math.floor(recorded / 10) - LAG - 60 * toTheMinute ? seen : null;
}
