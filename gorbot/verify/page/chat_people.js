// Looking in a chat log for each thing that the file says that a person did.

const MAY_BE_CUT = 300, MOST_PIECES = 20, NEAR = 60, LAST_WORDS = 240, BUTTON = "button";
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
  return text[0] !== "!" && (["commit", "reveal"].includes(said[0]) || (known && said.some((word) => ![...names, "at"].includes(word))));
}

const ordersIn = (text) => (text.match(EVERY.order) ?? []).map((order) => `[${keyOf(order)}]`).join("");

class View {
  constructor(claims, result, alone, anothers, relayed) {
    Object.assign(this, { claims, result, alone, id: claims.id.toLowerCase(), end: Math.min(...claims.results.keys()), lines: new Map(), pressed: [] });
    this.anothers = new Map(anothers.map(({ twin, text }) => [twin, text]));
    this.relayed = new Map();
    for (const one of relayed) within(this.relayed, squashed(one.relayed), { shown: "" }).shown += keyOf(one.text.replace(FIND.relayed, ""));
    const texts = (rows) => rows.map((_, cut) => rows.slice(0, rows.length - cut).join(" "));
    this.keys = remembered((rows) => texts(rows).flatMap((text) => [keyOf(text), keyOf(withoutAsides(text))]), (rows) => rows.join("\n"));
    this.visible = remembered((rows) => texts(rows).reverse().map((text) => asJournalled(text).replace(EVERY.invisible, "")), (rows) => rows.join("\n"));
    this.said = remembered(() => []);
    this.told = remembered((n) => streamOf(this.said("").filter((one) => one.fits(n))));
  }

  landmark(n) {
    return this.said("").find(({ mark }) => mark === n);
  }

  showsTheSealAfter(n) {
    return this.claims.shown.filter((one) => one >= n).slice(0, 1).every((sealed) => this.landmark(sealed));
  }

  feedsDice({ sort }) {
    return ["accept", "luck"].includes(sort) && this.claims.rollsDice;
  }

  lineOf(act) {
    return this.lines.get(`${act?.n} ${act?.name}`);
  }

  isRelayed({ name, sort, key }) {
    const shown = this.relayed.get(squashed(name))?.shown ?? "";
    return ["pose", "post", "said"].includes(sort) && (shown.includes(key) || shown.includes(FIND.cut_off.source));
  }

  isCopy(one, act) {
    if (one.onDiscord) return isShownAs(act.text, one.text) && act.text.includes("?") === one.text.includes("?");
    const [kept] = this.visible([act.text]), seen = this.visible(one.rows);
    return seen.includes(kept) || ([...one.text].length > MAY_BE_SPLIT && kept.startsWith(seen.at(-1)));
  }

  isRecorded(one, besides = 0) {
    const keys = this.keys(one.rows);
    const mayBeAPiece = (sort) => (sort === "try" ? isLong(one.text) : one.inChannel || ["move", "order"].includes(sort));
    return this.anothers.has(one.twin) || this.claims.acts.some(({ name, n, sort, key }) => name === one.name && n !== besides
      && (one.fits(n) || n === one.before) && TYPED.includes(sort) && (keys.includes(key) || (key.includes(keys[0]) && mayBeAPiece(sort))));
  }
}

function compareActs(view, mine) {
  const { acts } = view.claims, reached = new Map(), typed = acts.filter(({ sort, key }) => key && [...TYPED.slice(0, -2), "command", "ruling"].includes(sort));
  const missing = typed.filter((act) => (act.sort !== "move" || mine.includes(act.name)) && !takeAct(view, act, reached));
  const count = missing.filter((act) => !judgeAct(view, act, mine.includes(act.name)) && act.sort === "pose").length;
  if (count) view.result.notes.push(say("unseen", { count }));
  const deeds = view.pressed.filter(({ sort }) => sort !== "move"), moves = view.pressed.length - deeds.length;
  if (deeds.length) view.result.notes.push(say("pressed", { acts: distinct(deeds.map((act) => act.where)).join("; ") }));
  if (moves) view.result.notes.push(say("no_receipts", { count: moves }));
  for (const act of acts.filter(({ sort }) => sort === "stated")) {
    const said = act.text.split("!").find((part) => part.includes(act.name)) ?? act.text;
    if (!view.told(act.n).includes(compact(said)) || !view.showsTheSealAfter(act.n)) view.result.find("unstated", act.n, null, act.text, act);
  }
}

function takeAct(view, act, reached) {
  const said = view.said(act.name), isAPose = act.sort === "pose", places = [...said.keys()];
  if (act.n === 1 && view.lineOf(act)) return true;
  return (act.n === 1 ? places.reverse() : places).some((at) => {
    const one = said[at], turn = `${one.stretch} ${act.name}`;
    if (!one.fits(act.n)) return false;
    const inOrder = one.number >= (reached.get(turn) ?? 0) || (one.before < one.after && one.after < act.n);
    const inTurn = inOrder && (!one.used || isLong(one.text)) && (one.sure || act.sort === "post") && (act.via ?? one.via) === one.via;
    const count = (isAPose || inTurn) && countPieces(view, act, said.slice(at, at + MOST_PIECES));
    if (!count) return false;
    for (const piece of said.slice(at, at + count)) piece.used = true;
    view.lines.set(`${act.n} ${act.name}`, one);
    if (!isAPose && act.n > 1) reached.set(turn, one.number);
    return tally([view.result.me.includes(act.name) && "line of yours", view.feedsDice(act) && "dice contribution"].filter(Boolean), view.result.compared);
  });
}

function countPieces(view, act, said) {
  if (["command", "ruling"].includes(act.sort)) return Number(isTheCommand(view, act, said[0].command) && (act.sort === "command" || isTheRuling(view, act, said[0])));
  for (let count = 1; count <= said.length; count++) {
    const rows = said.slice(0, count).flatMap((one) => one.rows), text = rows.join(" ");
    let found, goesOn;
    if (["accept", "luck"].includes(act.sort)) {
      [found, goesOn] = [readsAs(view, act, said[0], rows), count < 3 && said[0].command.length];
    } else {
      const keys = view.keys(rows), isCut = isLong(text) && (isLong(act.text) || keys[0].endsWith(act.key));
      found = keys.includes(act.key) || (isCut && keys[0].includes(act.key) && keys[0].indexOf(act.key) < keyOf(said[0].text).length);
      if (found && act.sort === "post") {
        const near = isCut ? view.claims.acts.filter(({ sort, n }) => sort === "post" && Math.abs(n - act.n) < 4) : [act];
        found = ordersIn(text).includes(ordersIn(act.text)) && ordersIn(near.map((one) => one.text).join(" ")).includes(ordersIn(text));
      }
      goesOn = keys.slice(0, 2).some((one) => act.key.startsWith(count > 1 ? one.slice(0, -20) : one)) || (isLong(act.text) && count < 4);
    }
    if (found || !goesOn) return count * found;
  }
  return 0;
}

function isTheCommand(view, { about, text }, said) {
  const nicks = about ? [about, ...view.said(about).map(({ nick }) => nick)].map(stemOf) : [];
  const namesThem = nicks.length < 2 || nicks.some((nick) => nick.startsWith(stemOf(said.slice(1).join("")) || "?"));
  return said.length > 0 && (text === "any" || text.split(" ").includes(said[0])) && (namesThem || said.join(" ") === "admit");
}

function isTheRuling(view, { text, detail }, { command, rows }) {
  const rest = command.slice(1), typed = command.join(""), kept = wordsOf(detail).filter((word) => word !== view.id).join("");
  if (text === "any") return detail === KNOWN.withheld || typed.startsWith(kept) || kept.startsWith(typed);
  if (!["adjust", "eject"].includes(text)) return true;
  const nicks = view.claims.players.filter((name) => `${detail} `.startsWith(`${name} `)).flatMap((name) => view.said(name).map(({ nick }) => squashed(nick)));
  const namesThem = rest.slice(0, 2).some((word) => [...wordsOf(detail).slice(0, -1), squashed(detail), ...nicks].some((known) => known.startsWith(word)));
  const amounts = [...rows[0].matchAll(EVERY.amount)].slice(0, 2).map(([, minus, number]) => (minus ? "-" : "+") + number);
  return namesThem && (text === "eject" || !amounts.length || amounts.some((amount) => detail.endsWith(amount)));
}

function readsAs(view, act, one, rows) {
  const text = asJournalled(rows.join(" ")), { format } = act;
  const isBare = act.sort === "luck" || format > 2 || (format === 2 && act.publish === "scenes");
  let said = diceWords((one.action && format < 3 ? "me " : "") + (isBare ? withoutAsides(text) : text));
  if (act.sort === "luck") {
    said = said.includes("luck") && one.command[0] === "luck" ? said.slice(said.indexOf("luck") + 1).filter((word) => word !== view.id) : [];
  } else if (said.includes("decline") || !said.some((word) => word.startsWith("accept"))) return false;
  if (rows.length > 1 || !view.feedsDice(act)) return one.rows.some((_, count) => said.join("") === act.key + keyOf(one.rows.slice(count + 1).join("")));
  return said.join(" ") === diceWords(act.text).join(" ") && (format > 1 || text.endsWith(act.text.replace(/^\/me /, "")));
}

function judgeAct(view, act, isMine) {
  if (view.result.onDiscord && leftNoLine(view, act, isMine)) return act.sort !== "pose" || view.isRelayed(act);
  if (act.sort === "ruling") {
    const line = view.said(act.name).find((one) => !one.used && one.fits(act.n) && FIND.of_an_outsider.test(one.text));
    if (line) line.used = true;
    view.result.find(line ? "reworded" : "no_ruling", act.n, line, act.said, act);
    return true;
  }
  if (view.isRelayed(act) && !isMine) return true;
  const stated = view.feedsDice(act) && isStated(view, act), vias = view.claims.cameBy(act);
  if (stated && !isMine) return tally(["dice contribution"], view.result.compared);
  const near = view.said(act.name).filter((one) => one.sure && !one.used && one.fits(act.n) && vias.every((via) => via === one.via) && (one.via || !view.isRelayed(act)));
  const instead = near.filter((one) => standsIn(view, act, one));
  const sure = instead.find((one) => contradicts(view, act, one, stated)) ?? near.find((one) => wasCutShort(view, act, one)), line = sure ?? instead[0];
  const finding = line ? (sure ? "differs" : "differs_unsure")
    : isMine && !(act.sort === "pose" && act.n > view.end) ? (vias.join() === PAGE ? "no_tap" : act.sort === "move" ? "no_move" : "no_act")
    : (act.sort === "post" || (view.feedsDice(act) && act.key !== "accept")) && "unstated";
  if (line) line.used = true;
  if (finding) view.result.find(finding, act.n, line, act.sort === "command" ? "" : act.text, act);
  return finding;
}

function leftNoLine(view, act, isMine) {
  const { via, sort, n, text } = act, isFree = (one) => !one.used && one.fits(n), near = view.said(act.name).filter(isFree);
  const receipt = via === BUTTON && view.landmark(n);
  if (receipt) {
    if (!keyOf(receipt.text).endsWith(keyOf(act.label))) view.result.find("differs_unsure", n, receipt, act.label, act);
    return true;
  }
  const differs = sort === "ruling" ? near.some((one) => FIND.of_an_outsider.test(one.text) && !one.answered)
    : via !== BUTTON && near.some((one) => one.sure && standsIn(view, act, one) && !(["pose", "post"].includes(sort) && isShownAs(text, one.text)));
  const isUntold = view.feedsDice(act) && act.key !== "accept" && !isStated(view, act);
  if (differs || isUntold || via === "" || (isMine && view.claims.cameBy(act).includes(PAGE))) return false;
  const isIt = (one) => isFree(one) && FIND.of_an_outsider.test(one.text) && (text === "any" || text.split(" ").includes(wordsOf(one.text)[0]));
  const renamed = ["command", "ruling"].includes(sort) && view.said("").find(isIt);
  if (renamed) renamed.used = true;
  if ((["ruling", "post"].includes(sort) || (isMine && sort !== "pose")) && !view.isRelayed(act)) view.pressed.push(act);
  return true;
}

function isShownAs(recorded, seen) {
  const isAlike = keyOf(recorded).includes(keyOf(seen)) || (seen.includes("@") && wordsOf(seen)[0] === wordsOf(recorded)[0]);
  return isAlike && ordersIn(seen) === ordersIn(recorded);
}

function isStated(view, act) {
  const told = view.told(act.n).split(`"${compact(act.text)}"`).slice(0, -1).filter((before) => before.slice(-NEAR).includes(compact(act.name)));
  const same = view.claims.acts.filter(({ name, sort, key }) => name === act.name && sort === act.sort && key === act.key);
  return told.length >= (act.sort === "luck" && act.format > 2 && !act.since ? same.length * 2 : 1) && view.showsTheSealAfter(act.n);
}

function standsIn(view, act, one) {
  const { sort, n } = act, { text } = one;
  if (sort === "command" || FIND.not_theirs.test(text)) return false;
  if (sort === "accept" && one.answered && one.isPublic) return false;
  if (sort === "accept" || sort === "luck") return one.surrounds(n) && (sort === "luck" ? ["luck"] : ["decline", "refuse", "accept"]).includes(one.command[0]);
  const alike = sort === "move" || sort === "order"
    ? (isAMove(view.claims, text) || (sort === "order" && isLike(act.text, text)) || text.toLowerCase().startsWith(`${act.text.toLowerCase()} `))
      && !one.action && (one.inPrivate || sort === "order")
    : (one.action || isLike(act.text, text) || (sort === "post" && text.includes("["))) && (one.surrounds(n) || (one.after === view.end && view.end < n));
  return alike && !view.isRecorded(one, ["post", "pose"].includes(sort) ? n : 0);
}

function wasCutShort(view, { sort, n, key, label }, one) {
  const seen = keyOf(one.text), more = seen.slice(seen.startsWith(key) ? key.length : 0);
  return sort === "move" && more && keyOf(view.landmark(n)?.rows[0] ?? "").endsWith(keyOf(label) + more);
}

function contradicts(view, act, one, stated) {
  const { claims } = view, { text } = one, seen = keyOf(text), since = one.after < act.n ? one.after : 0;
  const deaf = claims.acts.some(({ sort, n, name }) => sort === "deaf" && since < n && n <= act.n + 1 && ["", act.name].includes(name));
  if (deaf || one.rows.length > 1 || (!isAscii(act.text) && FIND.garbled.test(text))) return false;
  if (["accept", "luck"].includes(act.sort)) {
    if (["decline", "refuse"].includes(one.command[0])) return !one.answered && !new RegExp(`[([](?!${view.id}\\D)f\\d`).test(view.told(act.n));
    if (act.sort === "accept" && (!view.alone || FIND.may_be_refused.test(`${text} ${act.text}`))) return false;
    return (stated || !one.answered) && !(act.key.includes(seen) && text.length > 30);
  }
  const misplaced = view.said(act.name).some((other) => !other.used && view.keys(other.rows).includes(act.key));
  if (!claims.whole || misplaced || seen.includes(act.key) || act.key.includes(seen) || text.includes("((")) return false;
  if (["move", "order"].includes(act.sort)) {
    const isPlaced = (since && act.n <= one.before) || (view.alone && !since), isTheSame = wordsOf(text).every((word) => wordsOf(act.label).includes(word));
    return isPlaced && (act.format > 1 || !one.inChannel) && !one.answered && !isTheSame;
  }
  const sinceTheEnd = (one.time || -1) - (view.landmark(view.end)?.time || Infinity);
  return act.format > 1 && ((one.action && (one.surrounds(act.n) || (sinceTheEnd >= 0 && sinceTheEnd < LAST_WORDS))) || isLike(act.text, text));
}
