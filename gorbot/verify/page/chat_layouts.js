// Cutting any chat log into messages: when, who, and the rows of text.

const MAX_ROW = 5000, MAX_ROWS = 100, A_DAY = 86400, NAMELESS = "?", OWNER = ">", PAGE = "page";

const whoIs = (nick) => nick.toLowerCase().replace(/^[~&@%+[\]]+|[~&@%+[\]]+$/g, "");

class ChatLine {
  constructor(nick, head, first, more) {
    Object.assign(this, { nick, head, rows: [first], action: false, to: "", time: null, mark: 0, after: 0, before: Infinity, name: "", via: "", relayed: "" }, more);
  }

  get text() {
    return this.rows.join(" ").trim();
  }

  get who() {
    return whoIs(this.nick);
  }

  // The same for a copy, and for no other message.
  get twin() {
    return this.time ? `${this.time} ${this.text}` : this;
  }

  fits(n) {
    return this.low < n && n <= this.high;
  }

  surrounds(n) {
    return this.after > 0 && this.after < n && n <= this.before && this.before < Infinity;
  }
}

function splitRecord(file, text) {
  const record = FIND.record.exec(text), breaks = (part) => part.split("\n").length - 1;
  const messages = record ? readRecord(file, record[1], breaks(text.slice(0, record.index + 1))) : [];
  return [messages, text.replace(FIND.record, (all) => "\n".repeat(breaks(all)))];
}

function readChat(file, text, near) {
  const messages = [], rows = rowsIn(text);
  const marked = new Set(rows.slice(0, 5000).map(([, row]) => startOf(row, new Set([""]))).filter((one) => one && !one.action).map(({ nick }) => nick));
  let last = null, heading = false, day = 0, time = 0, window = 0, margin = Infinity, carried = "", newDay;
  for (const [number, alone] of rows) {
    const row = carried + alone, [stamp, nick] = stampOf(row), message = startOf(row, marked), indent = row.search(/\S/);
    carried = "";
    const inARelay = !stamp && last?.time && FIND.relayed.test(last.rows[0]) && !heading;
    if (FIND.heading.test(row) && !FIND.stamp.test(row.slice(0, 12)) && (newDay = dayIn(row, near))) {
      [day, last] = [newDay, null];
    } else if (stamp && !nick && !stamp[6].trim()) {
      carried = `${row} `;
    } else if (message && !inARelay && (indent <= margin + 1 || /[|│] /.test(row.slice(0, 40)))) {
      if (stamp) {
        const earlier = time;
        [day, margin] = [dayIn(stamp[1], near) || day, indent];
        time = day + timeOfDay(stamp);
        window += earlier - time > 2 && earlier - time < A_DAY / 4;
      }
      last = Object.assign(message, { file, number, time: stamp ? time : null, window });
      if (FIND.replayed.test(last.rows[0])) Object.assign(last, { rows: [last.rows[0].replace(FIND.replayed, "")], time: null });
      heading = !message.text;
      if (!heading) messages.push(message);
    } else if (last && !heading && last.rows.length < MAX_ROWS) {
      last.rows.push((stamp && !message ? stamp[6] : row).replace(/^[ \t|│]+|(?<![ \t|│])[ \t|│]+$/g, ""));
    } else {
      messages.push(last = new ChatLine(last?.nick ?? NAMELESS, row, row.trim(), { file, number, time: last?.time ?? null, window }));
    }
  }
  return messages;
}

function readRecord(file, text, above) {
  return text.split("\n").flatMap((row, at) => {
    const [, speaker, writer, words] = FIND.recorded.exec([...row.slice(0, 2 * MAX_ROW)].slice(0, MAX_ROW).join("")) ?? [];
    const more = { action: Boolean(writer), file, number: above + 1 + at, window: -1, via: PAGE, relayed: speaker && words.startsWith("(( ") ? speaker : "" };
    return words ? [new ChatLine(speaker ?? writer, words, words, more)] : [];
  });
}

const plainRows = (text) => text.split(/\r+\n?|\n/).map((raw) => raw.slice(0, MAX_ROW).replace(EVERY.codes, "").replace(EVERY.blanks, " "));

function timeOfDay([, , hours, minutes, seconds = 0, half]) {
  return (half ? (hours % 12) + 12 * /p/i.test(half) : hours) * 3600 + minutes * 60 + Number(seconds);
}

function rowsIn(text) {
  if ([...text.matchAll(EVERY.stacked)].some((one) => one[8].includes("[F") && !FIND.marked.test(one[8]))) text = text.replace(EVERY.stacked, "$1\n\n$3 <$2> $8");
  const rows = plainRows(text).map((row, at) => [at + 1, (row.includes("│") ? row.replace(EVERY.columns, "") : row).trimEnd()]).filter(([, row]) => row && !FIND.furniture.test(row));
  const some = rows.slice(0, 200), late = some.filter(([, row]) => FIND.last_stamp.test(row) && !stampOf(row)[0]);
  return 2 * late.length > some.length ? rows.map(([number, row]) => [number, row.replace(FIND.last_stamp, "$2 $1")]) : rows;
}

function stampOf(row) {
  const stamp = FIND.stamp.exec(row), words = stamp?.[1].split(/\s+/).filter((word) => !FIND.of_a_date.test(word)) ?? [];
  return words.length > 1 || (words.length && row[0] === " ") ? [null, ""] : [stamp, words.join("")];
}

function startOf(row, marked) {
  const [stamp, nick] = stampOf(row), rest = stamp ? stamp[6] : row;
  let said = FIND.sent.exec(rest);
  if (said && (stamp || !said[1])) return new ChatLine(OWNER, rest, said[3], { to: said[2] });
  if ((said = FIND.marked.exec(rest))) return new ChatLine(said[1] ?? said[3], rest, said[4], { action: Boolean(said[2]) });
  if (nick && nick[0] !== "#") return new ChatLine(nick, rest, rest.replace(/^[ \t:>]+|(?<![ \t:>])[ \t:>]+$/g, ""));
  if (!(said = FIND.plain.exec(rest))) return null;
  const starts = stamp || (marked.size ? /[\t|│]/.test(said[3]) && marked.has(said[2]) : /[^ ,]/.test(said[3]));
  return starts ? new ChatLine(said[2], rest, said[4].trim(), { action: FIND.action.test(said[1]) }) : null;
}

function dayIn(text, near) {
  const date = FIND.date.exec(text);
  if (!date) return 0;
  const [a, b, c] = date.slice(1, 4).map(Number), year = new Date(near * 1000).getUTCFullYear();
  const month = "janfebmaraprmayjunjulaugsepoctnovdec".indexOf(date[5]?.toLowerCase()) / 3 + 1;
  const readings = date[5] ? [-1, 0, 1].map((years) => [year + years, month, Number(date[6] ?? date[4] ?? 0)]) : [[a, b, c], [c, a, b], [c, b, a]];
  const times = readings.filter(([, m, d]) => m >= 1 && m <= 12 && d >= 1 && d <= 31).map(([y, m, d]) => Date.UTC((y % 100) + 2000, m - 1, d) / 1000);
  return best(times, (time) => -Math.abs(time - near)) ?? 0;
}
