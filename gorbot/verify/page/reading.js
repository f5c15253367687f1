// From a file's bytes to its values, and back to the one spelling that is hashed.

class Unreadable extends Error {} // the wrong kind of file: nobody is accused

// `mark` is that of the last score that held, and `entry` the one at fault, where those are known.
class Unsound extends Error {
  constructor(message, entry, mark = "") {
    super(message);
    Object.assign(this, { entry, mark });
  }
}

const MAX_DEPTH = 200;

// Some clients save each line as it came, so one chat log can hold two encodings.
function decodedByLine(bytes) {
  const usual = new TextDecoder(), windows = new TextDecoder("windows-1252"), lines = [];
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(10, start) + 1 || bytes.length;
    const line = usual.decode(bytes.subarray(start, end));
    lines.push(line.includes("\ufffd") ? windows.decode(bytes.subarray(start, end)) : line);
  }
  return lines.join("");
}

function decoded(buffer) {
  const bytes = new Uint8Array(buffer), mark = hex(bytes.slice(0, 2));
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: encoding === "utf-8" }).decode(bytes);
  } catch {
    return decodedByLine(bytes);
  }
}

const unfenced = (text) => text.trim().replace(/^(`{3,}|~{3,})[^\n{]*([^]*)\1$/, "$2");

// JSON.parse would let a repeated key, a fraction and a rounded number pass unseen.
function parsed(text) {
  const token = /[ \t\n\r]*([{}[\],:"]|-?(?:0|[1-9]\d*)(?:[.eE][\d.eE+-]*)?|true|false|null|$)/y;
  const broken = () => new Unreadable("This file is not a JSON log, or it is cut short. Use the attachment that ends in .json.");

  function next() {
    const found = token.exec(text);
    if (!found) throw broken();
    return found[1];
  }

  function string() {
    const start = token.lastIndex - 1;
    let end = start + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
    token.lastIndex = end + 1;
    let read;
    try {
      read = JSON.parse(text.slice(start, end + 1));
    } catch {
      throw broken();
    }
    if (/\p{Surrogate}/u.test(read)) throw new Unsound("The file holds half of a character, which no log does.");
    return read;
  }

  function members(closer, take) {
    let first = next();
    if (first === closer) return;
    for (;; first = next()) {
      take(first);
      const after = next();
      if (after === closer) return;
      if (after !== ",") throw broken();
    }
  }

  function value(first, depth) {
    if (depth > MAX_DEPTH) throw new Unreadable("This file is nested too deeply to be a log.");
    if (first === '"') return string();
    if (first === "[") {
      const list = [];
      members("]", (start) => list.push(value(start, depth + 1)));
      return list;
    }
    if (first === "{") {
      const object = Object.create(null); // a fighter may be called "constructor"
      members("}", (start) => {
        if (start !== '"') throw broken();
        const key = string();
        if (next() !== ":") throw broken();
        if (key in object) throw new Unreadable(`The file repeats the key "${key.slice(0, 40)}", so it can be read in two ways.`);
        object[key] = value(next(), depth + 1);
      });
      return object;
    }
    if (/^[tfn]/.test(first)) return JSON.parse(first);
    if (!/\d/.test(first)) throw broken();
    if (!/^-?\d{1,20}$/.test(first)) throw new Unreadable("The file holds a fraction or an outsize number, which no log does.");
    return Number.isSafeInteger(Number(first)) ? Number(first) : BigInt(first);
  }

  const whole = value(next(), 0);
  if (next() !== "") throw broken();
  return whole;
}

// JavaScript's own order puts an emoji before U+FFFD.
function byCodePoint(one, other) {
  let i = 0;
  while (i < one.length && one[i] === other[i]) i++;
  return (one.codePointAt(i) ?? -1) - (other.codePointAt(i) ?? -1);
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const keysOf = (object) => Object.keys(object ?? {}).sort(byCodePoint);
const mapOf = (object) => new Map(keysOf(object).map((key) => [key, object[key]]));

function canonical(value) {
  if (value instanceof Map) return canonical(Object.fromEntries(value));
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (isObject(value)) return `{${keysOf(value).map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

const same = (one, other) => canonical(one) === canonical(other);

// JavaScript does not say which marks are accents, but it puts those before U+0345 when it sorts them.
const isAnAccent = (mark) => mark === "\u0345" || `\u0345${mark}`.normalize("NFD")[0] !== "\u0345";

// A text's words, without case, accents or punctuation. A vowel sign parts them, as it does in Python.
function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, (mark) => (isAnAccent(mark) ? "" : mark));
  const folded = plain.replace(/[^ı]+/g, (part) => part.toLowerCase().toUpperCase().toLowerCase()).replaceAll("ς", "σ");
  return folded.replaceAll("&", " and ").match(/[\p{L}\p{N}]+/gu) ?? [];
}

const squashed = (text) => wordsOf(text).join("");
