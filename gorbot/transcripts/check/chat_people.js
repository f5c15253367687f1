// Holding what a log says that people did against what they are seen to type.

const MAY_BE_CUT = 300, MOST_PIECES = 20, NEAR = 60, LAG = 20, LAST_WORDS = 240;
const ASIDE = new RegExp(KNOWN.aside, "gi");
const MARK = /^\W*(?:c|m|\+|cont(?:['’]?d|inued?|inues|inuing)?|more(?: to come| coming)?|tbc|mtc|to be continued|\d ?(?:\/|of) ?[\d?])\W*$/i;
const withoutAsides = (text) => text.replace(ASIDE, (aside) => (MARK.test(aside) ? aside : " ")).trim();
const diceWords = (text) => wordsOf(wordsOf(text).join(" "));
const isLong = (text) => bytesIn(text) > MAY_BE_CUT;

function remembered(work, key = (one) => one) {
  const known = new Map();
  return (one) => known.get(key(one)) ?? within(known, key(one), work(one));
}

function isLike(recorded, seen) {
  const [first, second] = [recorded, seen].map((text) => new Set(wordsOf(text)));
  return 2 * [...first].filter((word) => second.has(word)).length >= Math.max(first.size, second.size, 1);
}

function isAMove(claims, text) {
  const said = wordsOf(text), names = wordsOf(claims.players.join(" "));
  const known = said.every((word) => claims.moveWords.has(word) || names.includes(word) || FIND.in_any_move.test(word));
  return ["commit", "reveal"].includes(said[0]) || (known && text[0] !== "!" && said.some((word) => ![...names, "at"].includes(word)));
}

function tooSoon(first, second, recorded) {
  if (first.time === null || second.time === null) return null;
  const toTheMinute = first.time % 60 === 0 && second.time % 60 === 0, half = A_DAY / 2;
  let seen = second.time - first.time;
  if (Math.min(first.time, second.time) < 2 * A_DAY) seen = recorded + ((((seen - recorded + half / 2) % half) + half) % half) - half / 2;
  return seen >= 0 && seen < recorded - Math.floor(recorded / 10) - LAG - 60 * toTheMinute ? seen : null;
}

class People {
  constructor(claims, result, said, sure, others, bot) {
    Object.assign(this, { claims, result, sure, others, bot, id: claims.id.toLowerCase(), used: new Set(), reached: new Map() });
    this.said = (name) => said.get(name) ?? [];
    this.end = Math.min(...claims.results.keys());
    const texts = (rows) => rows.map((_, cut) => rows.slice(0, rows.length - cut).join(" "));
    this.keys = remembered((rows) => texts(rows).flatMap((text) => [keyOf(text), keyOf(withoutAsides(text))]), (rows) => rows.join("\n"));
    this.command = remembered((one) => this.readCommand(one));
    this.told = remembered((n) => streamOf(others.filter((one) => one.fits(n))));
  }

  compare(mine, alone, anothers) {
    const { claims, result } = Object.assign(this, { alone, anothers: new Map(anothers.map(({ twin, text }) => [twin, text])) });
    const typed = claims.acts.filter(({ sort, key }) => [...TYPED.slice(0, -2), "command"].includes(sort) && (key || sort !== "pose"));
    const missing = typed.filter((act) => (act.sort !== "move" || mine.includes(act.name)) && !this.take(act));
    const count = missing.filter((act) => !this.judge(act, mine.includes(act.name)) && act.sort === "pose").length;
    if (count) result.notes.push(say("unseen", { count }));
    for (const act of claims.acts) {
      if (act.sort === "stated" && !this.told(act.n).includes(compact(upTo(act.text, "!")))) result.find("unstated", act.n, null, act.text, act);
    }
    for (const name of claims.whole ? mine : []) this.lookForUnheard(name);
  }

  take(act) {
    const said = this.said(act.name), isAPose = act.sort === "pose", places = [...said.keys()];
    return (act.n === 1 ? places.reverse() : places).some((at) => {
      const one = said[at], turn = `${one.stretch} ${act.name}`;
      if (!one.fits(act.n)) return false;
      const inOrder = one.number >= (this.reached.get(turn) ?? 0) || (one.before < one.after && one.after < act.n);
      const inTurn = inOrder && (!this.used.has(one) || isLong(one.text)) && (this.sure.has(one) || act.sort === "post");
      const count = (isAPose || inTurn) && this.pieces(act, said.slice(at, at + MOST_PIECES));
      if (!count) return false;
      said.slice(at, at + count).forEach((piece) => this.used.add(piece));
      if (!isAPose && act.n > 1) this.reached.set(turn, one.number);
      return tally([this.result.me.includes(act.name) && "line of yours", this.feedsDice(act) && "dice contribution"].filter(Boolean), this.result.compared);
    });
  }

  feedsDice({ sort }) {
    return ["accept", "luck"].includes(sort) && this.claims.rollsDice;
  }

  pieces(act, said) {
    if (act.sort === "command") return Number(act.text.split(" ").includes(this.command(said[0])[0]));
    for (let count = 1; count <= said.length; count++) {
      const rows = said.slice(0, count).flatMap((one) => one.rows);
      let found, goesOn;
      if (["accept", "luck"].includes(act.sort)) {
        [found, goesOn] = [this.readsAs(act, said[0], rows), count < 3 && this.command(said[0]).length];
      } else {
        const keys = this.keys(rows), isCut = isLong(rows.join(" ")) && (isLong(act.text) || keys[0].endsWith(act.key));
        found = keys.includes(act.key) || (isCut && keys[0].includes(act.key) && keys[0].indexOf(act.key) < this.keys(said[0].rows)[0].length);
        goesOn = keys.slice(0, 2).some((one) => act.key.startsWith(count > 1 ? one.slice(0, -20) : one)) || (isLong(act.text) && count < 4);
      }
      if (found || !goesOn) return count * found;
    }
    return 0;
  }

  readsAs(act, one, rows) {
    const text = asJournalled(rows.join(" ")), { format } = act;
    const isBare = act.sort === "luck" || format > 2 || (format === 2 && act.publish === "scenes");
    let said = diceWords((one.action && format < 3 ? "me " : "") + (isBare ? withoutAsides(text) : text));
    if (act.sort === "luck") {
      said = said.includes("luck") && this.command(one)[0] === "luck" ? said.slice(said.indexOf("luck") + 1).filter((word) => word !== this.id) : [];
    } else if (said.includes("decline") || !said.some((word) => word.startsWith("accept"))) return false;
    if (rows.length > 1 || !this.feedsDice(act)) return one.rows.some((_, count) => said.join("") === act.key + keyOf(one.rows.slice(count + 1).join("")));
    return said.join(" ") === diceWords(act.text).join(" ") && (format > 1 || text.endsWith(act.text.replace(/^\/me /, "")));
  }

  readCommand(one) {
    const whole = withoutAsides(one.rows[0]), to = FIND.addressed.exec(whole);
    const addressed = to && stemOf(to[1]) && this.bot.has(stemOf(to[1])), text = addressed ? to[2] : whole, unmarked = text.replace(FIND.prefix, "");
    let said = wordsOf(unmarked).filter((word) => !["please", "pls", "plz", this.id].includes(word));
    if (said.length === 2 && this.bot.has(said[1])) said = said.slice(0, 1);
    if (one.action || !said.length || /^f\d+$/.test(said[1])) return [];
    const isPlain = /^[\p{L}\p{N}][^?]*$/u.test(text) && !(said[1] && FIND.no_words.test(said[0]));
    return unmarked !== text || (isPlain && (addressed || one.inPrivate)) ? said : [];
  }

  judge(act, isMine) {
    const [before, stated] = this.feedsDice(act) ? this.told(act.n).split(`"${compact(act.text)}"`, 2) : [];
    const isStated = stated !== undefined && before.slice(-NEAR).includes(compact(act.name));
    if (isStated && !isMine) return tally(["dice contribution"], this.result.compared);
    const instead = this.said(act.name).filter((one) => this.sure.has(one) && !this.used.has(one) && one.fits(act.n) && this.standsIn(act, one));
    const sure = instead.find((one) => this.contradicts(act, one, isStated)), line = sure ?? instead[0];
    const finding = line ? (sure ? "differs" : "differs_unsure")
      : isMine && !(act.sort === "pose" && act.n > this.end) ? (act.sort === "move" ? "no_move" : "no_act")
      : this.feedsDice(act) && act.key !== "accept" && "unstated";
    this.used.add(line);
    if (finding) this.result.find(finding, act.n, line, act.sort === "command" ? "" : act.text, act);
    return finding;
  }

  standsIn(act, one) {
    const { sort, n } = act, { text } = one;
    if (sort === "command" || FIND.not_theirs.test(text)) return false;
    if (sort === "accept" || sort === "luck") return one.surrounds(n) && (sort === "luck" ? ["luck"] : ["decline", "refuse", "accept"]).includes(this.command(one)[0]);
    const alike = sort === "move" || sort === "order"
      ? (isAMove(this.claims, text) || (sort === "order" && isLike(act.text, text))) && !one.action && (one.inPrivate || sort === "order")
      : (one.action || isLike(act.text, text) || (sort === "post" && text.includes("["))) && (one.surrounds(n) || (one.after === this.end && this.end < n));
    return alike && !this.isRecorded(act.name, one);
  }

  contradicts(act, one, isStated) {
    const { claims } = this, { text } = one, [seen] = this.keys(one.rows), since = one.after < act.n ? one.after : 0;
    const deaf = claims.acts.some(({ sort, n, name }) => sort === "deaf" && since < n && n <= act.n + 1 && ["", act.name].includes(name));
    if (deaf || one.rows.length > 1 || (!isAscii(act.text) && FIND.garbled.test(text))) return false;
    if (["accept", "luck"].includes(act.sort)) {
      if (["decline", "refuse"].includes(this.command(one)[0])) return !one.answered && !new RegExp(`[([](?!${this.id}\\D)f\\d`).test(this.told(act.n));
      return this.feedsDice(act) && (isStated || !one.answered) && !(act.key.includes(seen) && text.length > 30);
    }
    const misplaced = this.said(act.name).some((other) => !this.used.has(other) && this.keys(other.rows).includes(act.key));
    if (!claims.whole || misplaced || seen.includes(act.key) || act.key.includes(seen) || text.includes("((")) return false;
    if (["move", "order"].includes(act.sort)) {
      const isPlaced = (since && act.n <= one.before) || (this.alone && !since), isTheSame = wordsOf(text).every((word) => wordsOf(act.label).includes(word));
      return isPlaced && (act.format > 1 || !one.inChannel) && !one.answered && !isTheSame;
    }
    const end = this.others.find(({ mark }) => mark === this.end)?.time ?? Infinity;
    const isSoon = one.surrounds(act.n) || ((one.time || -1) >= end && one.time - end < LAST_WORDS);
    return act.format > 1 && ((one.action && isSoon) || isLike(act.text, text));
  }

  isRecorded(name, one) {
    const keys = this.keys(one.rows), mayBeAPiece = (sort) => one.inChannel || ["move", "try", "order"].includes(sort);
    return this.anothers.has(one.twin) || this.claims.acts.some((act) => act.name === name && (one.fits(act.n) || act.n === one.before) && TYPED.includes(act.sort)
      && (keys.includes(act.key) || (act.key.includes(keys[0]) && mayBeAPiece(act.sort))));
  }

  lookForUnheard(name) {
    const { claims, result, used } = this, theirs = claims.acts.filter((act) => act.name === name);
    const said = this.said(name).filter((one) => this.sure.has(one) && !FIND.not_theirs.test(one.text));
    const known = new Set(said.filter((one) => used.has(one) || this.isRecorded(name, one)).map(({ twin }) => twin));
    const lost = new Set(said.filter(({ twin, text }) => !known.has(twin) && keyOf(text)));
    for (const late of theirs.filter(({ sort }) => sort === "late")) {
      const refused = theirs.find((act) => late.since < act.n && act.n < late.n && this.isRefusedUnseen(act));
      const tried = theirs.find((act) => act.sort === "try" && act.n > late.n && isAMove(claims, act.text));
      const inTime = this.time(late, said.filter((one) => !used.has(one) && keyOf(one.text) === tried?.key).slice(-1));
      const line = [...lost].find((one) => one.low < late.n && late.since < one.high && this.wouldCount(one)) ?? inTime[0];
      if (line || refused) result.find("late", late.n, line, late.text, { seen: line ? "" : refused.text, round: late.where, name });
    }
    const counted = new Set([...said.filter((one) => used.has(one)).map(({ text }) => text), ...this.anothers.values()]);
    for (const one of said.filter(({ text, after }) => !counted.has(text) && after > 0 && after < this.end)) {
      const command = this.command(one), isAnOrder = one.inPrivate && isAMove(claims, one.text);
      const isAPost = claims.opened.contest === "naval" && one.inChannel && one.text.includes("[") && !command.length;
      let isLost = lost.has(one) && (isAnOrder || isAPost) && claims.format > 1 && !one.answered;
      if (command[0] === "luck" && claims.rollsDice && one.after < (claims.firstRoll || Infinity)) {
        const taken = new RegExp(`"${command.slice(1).join("")}"(?!\\((?!${this.id}\\))f)`).test(this.told(one.after + 1));
        isLost = taken || (one.inChannel && !one.answered);
      }
      if (isLost) result.find("dropped", one.after, one, "", { name });
    }
  }

  wouldCount(one) {
    const isWriting = one.action || (one.inChannel && !one.answered && wordsOf(one.text).length > 3);
    return isWriting || ["done", "resume"].includes(this.command(one)[0]) || isAMove(this.claims, one.text);
  }

  isRefusedUnseen(act) {
    if (act.sort === "try" && isAMove(this.claims, act.text)) return !this.told(act.n).includes(compact(act.answer).slice(0, 30));
    return act.sort === "said" && act.action;
  }

  time(late, tries) {
    const marks = this.others.filter(({ mark, time }) => this.claims.marks.has(mark) && time !== null);
    const start = best(marks.filter(({ mark }) => mark <= late.since), ({ mark }) => mark);
    if (!start) return [];
    const until = (n) => this.claims.times.get(n) - this.claims.times.get(start.mark);
    const stop = marks.find(({ stretch, mark }) => stretch === start.stretch && mark >= late.n), seen = stop ? tooSoon(start, stop, until(stop.mark)) : null;
    if (seen !== null) {
      const [file, log] = [until(stop.mark), seen].map((time) => say("interval", { time: spanOf(Math.max(time, 1) * 1000) }));
      this.result.find("fast", late.n, stop, file, { seen: log, round: late.where, name: late.name });
    }
    return tries.filter((one) => tooSoon(start, one, until(late.n)) !== null);
  }
}
