// The file's outline and its chain of hashes, as docs/transcripts.md gives them.

const SEAL_LENGTH = 16;
const sealOf = (entry) => entry.hash.slice(0, SEAL_LENGTH);
const hasKeys = (value, keys) => isObject(value) && same(keysOf(value), keys.split(" ").sort());

function readTranscript(text) {
  const file = parsed(unfenced(text));
  if (file?.kind === "gorbot result") throw new Unreadable("This is only a summary. The fight's writers can ask the bot for its whole log.");
  if (file?.kind !== "gorbot transcript") throw new Unreadable("This file is JSON, but it is not a fight's log.");
  if (!Number.isInteger(file.format) || file.format < 1 || file.format > KNOWN.format) {
    throw new Unreadable(`This page reads log formats 1 to ${KNOWN.format}. Get a newer copy of it from the project.`);
  }
  const spectator = "copy" in file, entries = file.entries;
  if (!hasKeys(file, "kind format head entries" + (spectator ? " copy" : "")) || !Array.isArray(entries)) {
    throw new Unsound("The file must hold exactly kind, format, head and a list of entries: nothing else is sealed.");
  }
  if (!entries.length) throw new Unsound("The file has no entries.");
  if (followChain(entries) !== file.head) {
    throw new Unsound(`Entry ${entries.length} is the last here, but the log did not end there.`);
  }
  const ended = entries.find((entry) => entry.event?.kind === "ended")?.event;
  if (spectator && (file.copy !== "spectator" || file.format === 1 || !ended)) {
    throw new Unsound("Only a finished fight has a spectator's copy, and there is no other kind of copy.");
  }
  const whole = Boolean(ended) && !spectator;
  for (const { n, event, words } of entries) {
    if (whole && words?.some(isWithheld)) throw new Unsound(`Entry ${n} withholds words, but a finished fight withholds nothing.`);
    if (!event && whole) throw new Unsound(`Entry ${n} is withheld, but a finished fight withholds nothing.`);
    if (event && !whole && KNOWN.private.includes(event.kind)) {
      throw new Unsound(`Entry ${n} is private, which only the full log of a finished fight may show.`);
    }
  }
  const opened = entries[0].event;
  if (opened?.kind !== "opened" || !Number.isInteger(opened.fight)) throw new Unsound("Entry 1 does not open a fight.");
  return { format: file.format, entries, opened, ended, spectator, whole, id: `F${opened.fight}` };
}

function followChain(entries) {
  let previous = "0".repeat(64), mark = "";
  entries.forEach((entry, index) => {
    const n = index + 1;
    const withheld = hasKeys(entry, "n withheld hash") && typeof entry.withheld === "string";
    if (!withheld && !(hasKeys(entry, `n at salt event hash${entry?.words ? " words" : ""}`) && isObject(entry.event))) {
      throw new Unsound(`Entry ${n} is malformed.`);
    }
    if (entry.n !== n) throw new Unsound(`Entry ${n} is missing or out of place.`);
    const { hash, ...body } = entry;
    const hidden = withheld || KNOWN.private.includes(entry.event.kind);
    previous = digest(previous + (withheld ? entry.withheld : digest(canonical(withoutWords(body)))) + (hidden ? "private" : ""));
    if (previous !== hash) throw new Unsound(`Entry ${n} does not match its hash: it has been changed.`, entry, mark);
    if (withheld) return;
    mark = entry.event.kind === "ended" ? "over" : entry.event.mark || mark;
    if (!isWellFormed(entry)) throw new Unsound(`Entry ${n} is malformed, or is from a newer gorbot.`);
    if (entry.words && entry.event.kind !== "played" && !same(entry.words.map(([path]) => path), wordPaths(entry.event))) {
      throw new Unsound(`Entry ${n} is malformed: it makes no sense there.`, entry, mark);
    }
  });
  return previous;
}

const SALT_LENGTH = 32;
const isWithheld = ([, seal]) => seal.length !== SALT_LENGTH;

// Where an entry holds a person's words, as in gorbot/fights/words.py. Only the rules can say that of a step.
function wordPaths(event) {
  const { kind, text = "", ruling, reason, by, name } = event;
  const keys = ["posed", "reacted"].includes(kind) ? ["text", "bare"]
    : kind === "accepted" && !/^!*accept$/.test(text) ? ["text"]
    : kind === "luck" ? ["text", "said"]
    : kind === "ruled" && ruling === "verb" ? ["detail", "said"]
    : ["ruled", "ended", "reviewed", "disputed"].includes(kind) && reason && (by || name) ? ["reason", "said"] : [];
  return keys.filter((key) => event[key]).map((key) => [key]);
}

// An entry as it is hashed: each of a person's texts is replaced, and its salt gives way to its salted hash.
function withoutWords(body) {
  if (!body.words) return body;
  let { event } = body;
  try {
    const words = body.words.map(([path, seal]) => {
      const text = path.reduce((value, key) => value[key], event);
      if (typeof text !== "string" || typeof seal !== "string") throw new RangeError("no such words");
      if (isWithheld([path, seal])) return [path, seal];
      event = edited(event, path, [KNOWN.withheld]);
      return [path, digest(seal + text)];
    });
    return { ...body, event, words };
  } catch {
    throw new Unsound(`Entry ${body.n} is malformed.`);
  }
}

const typeOf = (value) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

// KNOWN.events gives the type of each key of each kind of event.
function isWellFormed({ at, event }) {
  const types = Object.hasOwn(KNOWN.events, event.kind) && KNOWN.events[event.kind];
  const fits = (key) => key === "kind" || (Object.hasOwn(types, key) && types[key] === typeOf(event[key]));
  return types && typeof at === "string" && !Number.isNaN(Date.parse(at)) && keysOf(event).every(fits);
}

// The state that a step's `changes` lead to. The old one is left as it was.
function changed(state, changes) {
  return changes.reduce((value, [path, ...edit]) => edited(value, path, edit), state);
}

function edited(value, path, edit) {
  if (!path.length) {
    const [start, count, items] = edit;
    return edit.length === 1 ? edit[0] : [...value.slice(0, start), ...items, ...value.slice(start + count)];
  }
  const [key, ...rest] = path;
  if (Array.isArray(value) && !(Number.isInteger(key) && key in value)) throw new RangeError("no such member");
  const copy = Array.isArray(value) ? [...value] : Object.assign(Object.create(null), value);
  if (edit.length || rest.length) copy[key] = edited(value[key], rest, edit);
  else delete copy[key];
  return copy;
}
