// Finding the bot's tagged lines, however they are wrapped or split, and holding them against the file.

const NEVER_SPLIT = 200, LONGEST = 2000, CHALLENGE = "challenge";
const compact = (text) => text.toLowerCase().replace(EVERY.loose, "").replace(/["“”]+/g, '"');
const stemOf = (nick) => squashed(nick).replace(/(?<!\d)\d+$/, "");
const nickOf = ({ message }) => stemOf(message.nick);

function joined(messages) {
  return messages.flatMap((one, at) => [
    messages[at - 1]?.nick === one.nick ? one.rows[0] : one.head, ...one.rows.slice(1),
  ].map((row) => [one, compact(row)]));
}

const streamOf = (messages) => joined(messages).map(([, row]) => row).join("");

function taggedLines(messages) {
  const rows = joined(messages.filter(({ relayed }) => !relayed)), text = rows.map(([, row]) => row).join("");
  let row = -1, end = 0;
  return [...text.matchAll(EVERY.tag)].map((tag) => {
    while (end <= tag.index) end += rows[++row][1].length;
    const start = tag.index + tag[0].length, words = upTo(text.slice(start, start + LONGEST), FIND.tag), mark = tag[2] ?? CHALLENGE;
    const unsealed = FIND.unsealed.exec(words), kind = unsealed ? unsealed[1] ?? unsealed[2] : mark === CHALLENGE ? mark : "";
    const seal = (!kind && FIND.seal.exec(words)?.[1]) || "", isReceipt = ["locked", "committed"].includes(kind);
    return { message: rows[row][0], fight: tag[1] ?? tag[3], mark, words, first: words.slice(0, Math.max(end - start, 0)), kind, seal, isReceipt };
  });
}

function namesThem(claims, { words, seal }) {
  return Boolean(seal) && [...claims.players, "void", "draw"].some((name) => upTo(words, `seal${seal}`).includes(compact(name)));
}

function findBot(claims, tagged) {
  const first = new Map(tagged.filter(({ seal }) => claims.seals.has(seal)).reverse().map((one) => [one.seal, nickOf(one)]));
  const votes = tally(first.size ? first.values() : tagged.map(nickOf)), most = Math.max(...votes.values());
  const untrue = distinct(tagged.filter((one) => !first.has(one.seal) && namesThem(claims, one)).map((one) => one.seal + nickOf(one)));
  const rivals = tally(untrue.map((one) => one.slice(SEAL_LENGTH)));
  const likely = distinct([...[...votes].filter(([, n]) => n === most), ...[...rivals].filter(([, n]) => n >= Math.max(most, 2))].map(([nick]) => nick));
  if (likely.filter(Boolean).length > 1 && (rivals.size || !first.size)) {
    const nicks = tagged.filter((one) => likely.includes(nickOf(one))).map(({ message }) => bareNick(message.nick));
    throw new Unclear(say("which_bot", { nicks: listOf(nicks) }), "bot", distinct(nicks));
  }
  return likely;
}

function agrees(one, line) {
  if (line.seal && (line.seal !== one.seal || !line.parts)) return line.seal === one.seal;
  const parts = line.parts.map(compact), whole = parts.join(""), said = upTo(one.words, `seal${line.seal}`);
  if (!line.seal) return one.words.startsWith(whole) || (parts[0] === "reveal:" && parts.every((part) => one.words.includes(part)));
  const rest = [...parts].sort((a, b) => b.length - a.length).reduce((left, part) => left.replace(part, ""), said);
  const isItsEnd = bytesIn(line.parts.join(" | ")) > NEVER_SPLIT && (!rest || whole.endsWith(said));
  let at = 0;
  const spansRows = one.first.length < said.length && [...whole].every((letter) => (at = said.indexOf(letter, at) + 1));
  return (!rest && said.length === whole.length) || isItsEnd || spansRows;
}

function whoseReceipts(claims, tagged) {
  const receipts = tagged.filter(({ isReceipt, message }) => isReceipt && message.onDiscord), names = [...claims.names];
  const fitting = names.map((name) => receipts.filter((one) => claims.lines.get(one.mark)?.some((line) => line.to === name && agrees(one, line))).length);
  const most = Math.max(0, ...fitting), likely = names.filter((_, at) => fitting[at] === most);
  return receipts.length && (likely.length === 1 || most < receipts.length) ? likely.slice(0, 1) : [];
}

function compareTagged(claims, tagged, result, alone, borrowed) {
  const agreed = new Set(), counted = new Map(), mine = ["", ...(result.me.length ? result.me : claims.names)];
  let last = 0;
  for (const one of tagged) {
    const same = (claims.lines.get(one.mark) ?? []).filter((line) => mine.includes(line.to) && agrees(one, line));
    if (!same.length) continue;
    const line = same.find(({ n }) => n > last) ?? same.at(-1), what = line.to ? "receipt" : line.seal ? "score" : "post";
    [one.message.mark, last] = [line.n, line.to ? line.n : last];
    agreed.add(one);
    counted.set(what + line.n, what);
  }
  tally(counted.values(), result.compared);
  const sealed = new Set(tagged.filter(({ seal }) => seal).map((one) => one.mark + agreed.has(one)));
  const doubled = borrowed || ["over", ...(tagged.filter(({ mark }) => mark === CHALLENGE).length > 1 ? ["r0"] : [])].some((mark) => sealed.has(mark + true) && sealed.has(mark + false));
  const seen = new Set([...agreed].map(({ seal, mark, kind }) => seal || mark + kind));
  const proven = new Set([...agreed].filter(({ seal }) => seal).map(({ message }) => message.who));
  const quoted = claims.acts.filter(({ text }) => text.includes("[")).map(({ text }) => compact(text)).join("");
  for (const one of new Map(tagged.filter((each) => !agreed.has(each)).map((each) => [`${each.mark} ${each.first}`, each])).values()) {
    if ([CHALLENGE, "write"].includes(one.kind) || quoted.includes(`[${one.fight}${one.mark}]${one.first.slice(0, 12)}`)) continue;
    const twins = (claims.lines.get(one.mark) ?? []).map(({ seal }) => seal).filter(Boolean);
    const hasATwin = seen.has(one.seal || one.mark + one.kind) || (one.seal && twins.length && twins.every((seal) => seen.has(seal)));
    judgeLine(claims, one, result, alone, doubled || one.message.mayBeRelayed || hasATwin || (proven.size && !proven.has(one.message.who)));
  }
}

function judgeLine(claims, one, result, alone, hasATwin) {
  const { message, mark, seal, first } = one, known = claims.seals.has(seal);
  const whose = !one.isReceipt ? [""] : result.me.length ? result.me : [...claims.names];
  const lines = (claims.lines.get(mark) ?? []).filter(({ to }) => whose.includes(to)), texts = lines.map(({ parts = [] }) => compact(parts.join("")));
  const posted = lines.flatMap(({ parts = [] }) => parts).join(" ").match(EVERY.hash) ?? [];
  const isCut = one.kind === "reveal" ? !FIND.hash.test(posted.reduce((rest, hash) => rest.replaceAll(hash, " "), first))
    : first.length < 8 || texts.some((text) => text.includes(first));
  if (!seal && (!one.kind || isCut || (one.isReceipt && !claims.whole))) return;
  const sameResult = mark === "over" && ["void", ...texts].some((text) => text.includes(upTo(one.words, "seal")));
  const isCurrent = !lines.length || mark === [...claims.marks.values()].at(-1)?.toLowerCase();
  if (!known && (claims.ended ? sameResult : isCurrent)) return result.find("older", claims.length, message);
  const isIntact = alone && !known && message.rows.some((row) => row.includes(seal));
  const sure = (one.kind || first.includes(`seal${seal}`) || isIntact) && !hasATwin && (!known || isAscii(texts.join("")));
  const line = best(lines, (each) => 2 * (each.seal === seal) + Boolean(each.seal));
  const tag = `[${claims.id} ${mark === "over" ? mark : mark.toUpperCase()}]`;
  const recorded = line ? `${tag} ${[...(line.parts ?? []), ...(line.seal ? [`seal ${line.seal}`] : [])].join(" | ")}` : "";
  const values = { round: roundOf(mark), noun: one.isReceipt ? "receipt" : "line", seen: message.text.slice(Math.max(message.text.indexOf(tag), 0)) };
  result.find(sure ? "line" : "line_unsure", line?.n ?? claims.length, message, recorded, values);
}

const isAscii = (text) => !/[^\0-\x7f]/.test(text);

function compareChallenge(claims, tagged, said, result) {
  const listedTerms = termsOf(claims.opened), terms = listedTerms.split(" ").map(compact), { seed_hash: hash } = claims.opened;
  const opens = tagged.filter(({ mark }) => mark === CHALLENGE), row = opens[0]?.first ?? "";
  for (const { words, message } of opens) {
    const shown = words.slice(0, terms.join("").length + 1);
    message.mark = Number(shown.endsWith(")") && terms.every((term) => shown.includes(term)));
  }
  const sure = distinct(opens.map(({ words }) => words.slice(0, 20))).length === 1 && !opens[0].message.mayBeRelayed;
  const checks = [["set of terms", opens.length ? opens[0].message.mark : terms.every((term) => said.includes(term)), row.includes(")"), listedTerms]];
  if (claims.rollsDice) checks.push(["seed hash", said.includes(hash), FIND.hash.test(row), hash]);
  return checks.flatMap(([noun, same, differs, recorded]) => {
    if (same) tally([noun], result.compared);
    else if (differs) result.find(sure ? "line" : "line_unsure", 1, opens[0].message, recorded, { round: roundOf(""), noun });
    return same || differs ? [] : [noun];
  });
}
