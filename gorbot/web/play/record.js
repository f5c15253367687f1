// The browser's own record of what it sent and was shown, in the form of a chat log, for checking a fight's log.
// It has no times, since a page that catches up shows old lines late. Only what was sent from here is under the
// player's name. All else is the bot's word, even where it says that this player wrote it.

const RECORD_HEADING = "--- The record of a gorbot play page ---", RECORD_END = "--- End of the record ---";
const MAX_RECORD = 1000000; // characters
const MAY_BE_A_COMMAND = /^[a-z]{0,3}[!.~+@$%&;=^/\\]/i; // a room may have a prefix of its own
const CONFIDED = /^(?:\/msg \S+ )?[a-z]{0,3}\W+(?:recover|email|confirm)\b|\b[a-z]{4,6}(?:-[a-z]{4,6}){3}\b/i;

function changeRecord(change) {
  let record = change(kept("record", [])), size = 0;
  record = record.reverse().filter(({ rows }) => (size += rows.join().length + 40) < MAX_RECORD).reverse();
  keep("record", record);
}

const asNick = (name) => name.replaceAll(" ", "_");
const asRow = (text) => text.replace(/[\s\x85]+/g, " ").trim();

function rowsSent({ box, text, fight }) {
  const seat = table.fights.find(({ number, over }) => number === fight && !(over && box !== "pose"));
  const nick = asNick(seat?.name ?? table.me.name), row = asRow(text);
  if (box === "pose") {
    const paragraphs = text.trim().replace(/^\/me /i, "").split(/[\n-\r\x1c-\x1e\x85\u2028\u2029]/);
    return paragraphs.map(asRow).filter(Boolean).map((one) => `* ${nick} ${one}`);
  }
  if (box === "talk" && !MAY_BE_A_COMMAND.test(row)) return [`<${nick}> (( ${row} ))`];
  return box === "talk" && CONFIDED.test(row) ? [] : [`<${nick}> ${row}`];
}

function recordSent(line) {
  changeRecord((record) => (record.some(({ id }) => id === line.id) ? record : [...record, { id: line.id, rows: rowsSent(line) }]));
}

const unrecord = (id) => changeRecord((record) => record.filter((one) => one.id !== id));

// An answer that passes may hold a link or a phrase, and the record is for handing over. So it says only that one came.
function wordsShown({ kind, name, text, passing, prose, tagged }) {
  if (name) return `[relayed] <${name}> ${kind === "talk" ? `(( ${text} ))` : text}`;
  return passing ? "(An answer, which is not kept.)" : `${prose} ${tagged}`;
}

function recordShown(lines) {
  const worth = lines.filter(({ passing, kind }) => !passing || kind === "private");
  if (!worth.length) return;
  changeRecord((record) => {
    const had = new Set(record.map(({ id }) => id));
    for (const line of worth.filter((line) => !had.has(keyOf(line)) && !had.has(line.sent))) {
      record.push({ id: keyOf(line), rows: [`<${asNick(table.bot)}> ${asRow(wordsShown(line))}`] });
      const accepted = inTab.get("accepted"); // at the door, before the challenge was made
      if (accepted && accepted.fight === line.fight) {
        record.push({ id: accepted.id, rows: rowsSent({ box: "button", ...accepted }) });
        inTab.set("accepted", null);
      }
    }
    return record;
  });
}

const recordAsText = () => [RECORD_HEADING, ...kept("record", []).flatMap(({ rows }) => rows), RECORD_END, ""].join("\n");

function saveRecord() {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([recordAsText()], { type: "text/plain" }));
  link.download = "my-record.txt";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
