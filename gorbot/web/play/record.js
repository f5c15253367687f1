// The browser's own record of what it sent and was shown, in the form of a chat log, for checking a fight's log.
// It has no times, since a page that catches up shows old lines late.

const RECORD_HEADING = "--- The record of a gorbot play page ---", MAX_RECORD = 1000000; // characters

function changeRecord(change) {
  let record = change(kept("record", [])), size = 0;
  record = record.reverse().filter(({ rows }) => (size += rows.join().length + 40) < MAX_RECORD).reverse();
  keep("record", record);
}

function rowsOf(name, paragraphs, action) {
  const nick = name.replaceAll(" ", "_");
  return paragraphs.map((text, place) => (action && !place ? `* ${nick} ${text}` : `<${nick}> ${text}`));
}

function recordSent({ id, box, text }) {
  const paragraphs = text.split(box === "pose" ? /[\r\n]/ : /$^/).map((row) => row.replace(/\s+/g, " ").trim()).filter(Boolean);
  const action = box === "pose" && /^\/me /i.test(paragraphs[0]);
  if (action) paragraphs[0] = paragraphs[0].slice(4);
  const isTalk = box === "talk" && !/^[!/]/.test(paragraphs[0]);
  const rows = rowsOf(table.fights[0]?.name ?? table.me.name, isTalk ? [`(( ${paragraphs[0]} ))`] : paragraphs, action);
  changeRecord((record) => (record.some((one) => one.id === id) ? record : [...record, { id, rows }]));
}

const unrecord = (id) => changeRecord((record) => record.filter((one) => one.id !== id));

// An answer that passes is left out, since it may hold a link or a phrase, and the record is for handing over.
function recordShown(lines) {
  const stored = lines.filter(({ passing }) => !passing);
  if (!stored.length) return;
  changeRecord((record) => {
    const had = new Set(record.map(({ id }) => id));
    for (const line of stored.filter((line) => !had.has(keyOf(line)) && !had.has(line.sent))) {
      const text = line.kind === "talk" && !line.text.startsWith("!") ? `(( ${line.text} ))` : line.text;
      const rows = line.name ? rowsOf(line.name, [text], line.action) : rowsOf(table.bot, [`${line.prose} ${line.tagged}`.trim()]);
      record.push({ id: keyOf(line), rows });
      const accepted = inTab.get("accepted"); // at the door, before the challenge was made
      if (accepted?.fight === line.fight) {
        record.push({ id: accepted.id, rows: rowsOf(table.me.name, [accepted.text]) });
        inTab.set("accepted", null);
      }
    }
    return record;
  });
}

const recordAsText = () => [RECORD_HEADING, ...kept("record", []).flatMap(({ rows }) => rows), ""].join("\n");

function saveRecord() {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([recordAsText()], { type: "text/plain" }));
  link.download = "my-record.txt";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
