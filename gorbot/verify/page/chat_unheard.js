// Looking for what the file leaves out: a line that would have counted, or time that a fighter never had.

const LAG = 20;

function lookForUnheard(view, name) {
  const { claims, result } = view, said = view.said(name).filter(({ sure, text }) => sure && keyOf(text) && !FIND.not_theirs.test(text));
  const known = new Set(said.filter((one) => one.used || view.isRecorded(one)).map(({ twin }) => twin));
  const lost = new Set(said.filter(({ twin }) => !known.has(twin)));
  const wouldCount = ({ text, revealed, action }) => (isPlainMove(view, text) && !revealed) || (action && wordsOf(text).length > 3);
  const turns = claims.acts.filter((act) => act.name === name && (["move", "order", "late"].includes(act.sort) || (isATry(act) && wouldCount(act))));
  turns.forEach((act, at) => {
    const before = turns[at - 1], after = turns[at + 1], earlier = view.lines.get(before?.n);
    if (act.sort === "late") questionLapse(view, before, act, after, said, [...lost]);
    if (act.sort !== "move" || !view.lines.has(act.n) || view.landmark(act.n)) return;
    if (after?.sort === "try" && after.since === act.since && after.key !== act.key) {
      result.find("differs_unsure", act.n, null, act.text, { seen: after.text, where: act.where });
    } else if (earlier && tooSoon(earlier, view.lines.get(act.n), claims.times.get(act.n) - claims.times.get(before.n)) !== null) {
      result.find("no_move", act.n, null, act.text, act);
    }
  });
  const counted = new Set([...said.filter(({ used }) => used).map(({ text }) => text), ...view.anothers.values()]);
  for (const one of said) {
    if (!counted.has(one.text) && one.low < view.end && isDropped(view, one, lost.has(one))) result.find("dropped", one.after, one, "", { name });
  }
  const written = claims.acts.filter((act) => act.name === name).map(({ key }) => key).join("");
  const leftOut = [...lost].find((one) => one.surrounds(one.after + 1) && one.after > 1 && one.after < view.end && isWriting(one)
    && !written.includes(keyOf(one.text).slice(0, 20)));
  if (leftOut && claims.format > 2) result.notes.push(say("left_out", { name, text: clipped(leftOut.text) }));
}

function lookForSurrender(view, name) {
  const said = view.said(name).filter(({ command }) => FIND.giving_up.test(command[0] ?? ""));
  for (const one of said.some(({ used }) => used) ? [] : said) {
    if (one.sure && one.low < view.end && isDropped(view, one, true)) view.result.find("dropped", one.after, one, "", { name });
  }
}

const isATry = (act) => ["try", "said"].includes(act?.sort);

function isPlainMove({ claims }, text) {
  const said = wordsOf(text);
  return isAMove(claims, text) && (claims.opened.contest === "duel" || said.includes("at")) && claims.moveWords.has(said[0]);
}

const isWriting = (one) => one.action || (one.inChannel && !one.answered && one.text[0] !== "!" && wordsOf(one.text).length > 3);

function isATurn(view, one) {
  return isWriting(one) || ["done", "resume"].includes(one.command[0]) || isAMove(view.claims, one.text);
}

function isDropped(view, one, isLost) {
  const { claims } = view, [verb = "", ...rest] = one.command, atSea = claims.opened.contest === "naval";
  if (verb === "luck" && new RegExp(`"${rest.join("")}"(?!\\((?!${view.id}\\))f)`).test(view.told(one.low + 1))) return one.after < view.end;
  if (FIND.deciding.test(verb) || (atSea && FIND.deciding_at_sea.test(verb))) return !one.answered && (one.surrounds(one.after + 1) || view.alone);
  const isAnOrder = one.inPrivate && isAMove(claims, one.text), isAPost = atSea && one.inChannel && one.text.includes("[") && !verb;
  const isKept = claims.format > 2 && one.before < Infinity && isPlainMove(view, one.text);
  const hasBegun = one.after > 0 || (one.before < Infinity && !one.answered && !one.inChannel);
  return isLost && (isAnOrder || isAPost) && hasBegun && one.after < view.end && claims.format > 1 && (!one.answered || isKept);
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
