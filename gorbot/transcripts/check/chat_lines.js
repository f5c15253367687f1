// Reading a chat log as clients save it, or as it is pasted. gorbot/transcripts/chat_lines.py is the original.

const MAX_LINE = 2000;
const LONGEST_STEP = 6 * 3600; // seconds; a clock that goes further back has passed noon or midnight
const NAMELESS = "?"; // the nick of a line that shows none
const OWNER = ">"; // the nick of a /msg, which clients log without its sender

const pattern = (parts, ...values) => new RegExp(String.raw(parts, ...values));
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const COLOURS = new RegExp([
  /\x03(?:\d\d?(?:,\d\d?)?)?|\x04[0-9A-Fa-f]{6}(?:,[0-9A-Fa-f]{6})?/, // IRC's
  /\x1b\[[0-9;]*m|\x04(?:[a-i]|[/-?]{2})/, // a terminal's, and irssi's own
  /[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/,
].map(({ source }) => source).join("|"), "g");
const DATE = new RegExp(String.raw`\d{4}-(\d\d)-(\d\d)|\b(${MONTHS.join("|")}) +(\d\d?)\b`, "i");
const NEW_DAY = /^(?:--- (?:Log opened|Day changed) |\*{4} BEGIN LOGGING AT |Session (?:Start|Time): )/;
const CLOCK = /\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?(?: ?[AaPp][Mm]\b)?/.source;
const TIME = pattern`^[\[(]?(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,]+|[^\s<*]{3,5} +\d\d? )?${CLOCK}[\])]? *`;
const NICK = /[~&@%+!]*([^\s<>*:()~&@%+!|-][^\s<>*:()]*|\|[^\s<>*:()]+)/.source;
const RENAMED = pattern`^(?:-!-|\*{1,3}|--) +${NICK} (?:is now known as|changed nick to) ${NICK}$`;
const QUIT = pattern`^(?:<--|-!-|\*{1,3}|--) +(?:Quits: ${NICK} |${NICK} (?:[(\[]\S+@\S+[)\]] )?(?:has )?quit\b)`;
const SENT = /^(?:(?:-- +)?MSG\((\S+)\):|\[msg\((\S+)\)\]|>(\S+)<|-> \*(\S+)\*) +(.*)/;
const SAID = [
  pattern`^< ?${NICK}> *(.*)`,
  pattern`^\* +${NICK} +(.*)`, // an action
  pattern`^\*${NICK}\* +(.*)`, // a private line, where it has no window of its own
  pattern`^\[${NICK}\(\S+@\S+\)\] +(.*)`,
];
const IN_COLUMNS = pattern`^${NICK}(?: +[|│]|:)? +(.*)`;

// Where the clock steps back, another window has been pasted on, and that counts as another file.
function readChat({ name, text }) {
  const lines = [];
  let file = name, day = "", last = { day, seconds: 0 }, parts = 1;
  text.replace(/\r+/g, "\r").split(/\r?\n|\r/).forEach((raw, index) => {
    let line = raw.slice(0, MAX_LINE).replace(COLOURS, "").replace(/[\t\v\f\xa0\u2028\u2029]/g, " ").trim();
    if (NEW_DAY.test(line)) {
      day = dayIn(line);
      return;
    }
    const time = TIME.exec(line);
    if (time) {
      [day, line] = [dayIn(time[0]) || day, line.slice(time[0].length)];
      const [, hours, minutes, rest = 0] = /(\d\d?):(\d\d)(?::(\d\d))?/.exec(time[0]);
      const seconds = hours * 3600 + minutes * 60 + Number(rest), back = last.seconds - seconds;
      if (day === last.day && back > 2 && back < LONGEST_STEP) file = `${name} (part ${++parts})`;
      last = { day, seconds };
    }
    if (!line) return;
    const renamed = RENAMED.exec(line), quitter = QUIT.exec(line)?.slice(1).find(Boolean)?.toLowerCase();
    const [nick, said, to] = renamed ? [renamed[1], ""] : spoken(line, time || raw.includes("\t"));
    lines.push({ file, number: index + 1, day, nick, who: nick.toLowerCase(), text: said, to, becomes: renamed?.[2], quitter });
  });
  return lines;
}

// As "01-15".
function dayIn(text) {
  const date = DATE.exec(text), padded = (number) => String(number).padStart(2, "0");
  if (!date) return "";
  return date[1] ? `${date[1]}-${date[2]}` : `${padded(MONTHS.indexOf(date[3].toLowerCase()) + 1)}-${padded(date[4])}`;
}

// The nick, the text, and whom a /msg was for.
function spoken(line, inColumns) {
  const sent = SENT.exec(line);
  if (sent) return [OWNER, sent[5], sent.slice(1).find(Boolean).toLowerCase()];
  // WeeChat puts nothing around a nick, so there it is the first word. A bare tagged line has none.
  const forms = inColumns && !/^\[F\d+ \w+\]/.test(line) ? [...SAID, IN_COLUMNS] : SAID;
  return forms.find((form) => form.test(line))?.exec(line).slice(1) ?? [NAMELESS, line];
}

const ADDRESS = /[\p{L}\p{N}_.+~-]+@(?:[\p{L}\p{N}_-]+[.:/]+)+[\p{L}\p{N}_-]+/gu;
const PHRASE_WORD = /\b(?:[bdfghj-npr-tvz][aeiou]){2}[bdfghj-npr-tvz]\b/gi;

// A journal keeps no mail address, recovery phrase or private link.
function asJournalled(text) {
  const blank = (found) => (found.match(PHRASE_WORD)?.length >= 3 ? "[phrase]" : found);
  const blanked = text.replace(/\b[a-z]{4,6}(?:-[a-z]{4,6}){3}\b/gi, blank).replace(/\/private\/[0-9a-f]{32}/g, "/private/[address]");
  return blanked.includes("@") ? blanked.replace(ADDRESS, "[address]") : blanked;
}

// What is left of a line whichever client, encoding or journal it has been through.
const gist = (text) => wordsOf(asJournalled(text.slice(0, MAX_LINE).replace(/^\/me /, ""))).join(" ");
const spaced = (text) => text.trim().split(/\s+/).join(" ");
const bytesIn = (text) => utf8(text).length;
