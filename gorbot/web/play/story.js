// The story, as one column.

const LOOKS = 7, PHRASE = /^(\D* )((?:[a-z]{5}-){3}[a-z]{5}) \.(.*)$/;
const drawnLines = new Set(), looks = new Map();

const keyOf = (line) => `${line.id} ${line.passing ?? ""} ${digest(line.text ?? line.prose + line.tagged).slice(0, 8)}`;

function lookOf(name) {
  if (!looks.has(name)) looks.set(name, looks.size % LOOKS);
  return `look${looks.get(name)}`;
}

// The bot words its messages for IRC. Here the buttons stand in for its instructions.
function forThePage({ kind, prose, buttons }) {
  const whisper = `/msg ${table.bot} `;
  if (buttons && /^\d+\. /.test(prose)) return prose; // a player's own line, listed for release
  if (kind === "private") {
    const typed = prose.replace(/(^|[^!])\b((?:publish|link|log) F\d|publish live|publish off)/g, "$1!$2");
    return typed.replaceAll(`${whisper}!`, "type !").replaceAll(`. ${whisper}`, ". Send me ").replaceAll(whisper, "send me ")
      .replace(/(action|it) in the channel/g, "$1 here");
  }
  const instructions = [whisper, "!accept or !decline", "end a line with +"];
  const sentences = prose.replace(/([.?!]) (?=\p{Lu})/gu, "$1\n").split("\n");
  return sentences.filter((sentence) => !instructions.some((words) => sentence.includes(words))).join(" ");
}

function copyButton(label, shown) {
  const copy = button(label, async () => {
    getSelection().selectAllChildren(shown);
    await (navigator.clipboard?.writeText(shown.textContent) ?? document.execCommand("copy"));
    copy.textContent = "Copied";
  });
  return copy;
}

// The bot tells how to use a recovery phrase on IRC, so the page adds its own way.
function withItsPhrase(line, prose) {
  const [, before, phrase, after] = (line.passing && line.kind === "private" && PHRASE.exec(prose)) || [];
  if (!phrase) return null;
  const shown = element("strong", "phrase", phrase);
  const how = "To come back in another browser, open this page there and choose “I have played here before”.";
  const rest = after.replace(/[^.]*"recover"[^.]*\./, ` ${how}`);
  return [element("p", "prose", before, shown, rest), element("div", "row", copyButton("Copy the phrase", shown))];
}

// Terms and fingerprints must be there, but they are no part of the story.
function withSmallPrint(prose) {
  const parts = prose.split(/(\(F\d+: [^)]*\)|\b[0-9a-f]{64}\b)/);
  return parts.map((part, place) => (place % 2 ? element("span", "tagged", part) : part));
}

// Only the bot's own links, at the end of its own private answers, are links.
function withItsLink(line, prose) {
  const [, before, address] = (line.passing && line.kind === "private" && /^(.*?)(\S+)$/.exec(prose)) || [];
  if (!address?.startsWith(`${table.site}/`)) return [element("p", "prose", ...withSmallPrint(prose))];
  const link = element("a", "address", address);
  Object.assign(link, { href: address, target: "_blank" });
  const share = navigator.share && button("Share", () => navigator.share({ url: address }).catch(() => {}));
  const isLocal = /^http:\/\/(127\.|localhost|\[::1\])/.test(address);
  const reach = "This link works only on this machine. To let a friend in, start gorbot play with --share. "
    + "Under gorbot run, set url in [web].";
  const buttons = element("div", "row", copyButton("Copy the link", link), share);
  const notes = [before.includes("rules=") && "The fight begins on this page when they accept.", isLocal && reach];
  return [element("p", "prose", before, link), buttons, element("p", "note", notes.filter(Boolean).join(" "))];
}

// The answer comes at the end of the story, which may be out of sight, so the button shows that it was pressed.
function offeredButton({ label, text }) {
  const made = button(label, async () => {
    if (await command(text)) made.textContent = `${label} (sent)`;
  });
  return made;
}

function drawLine(line, before) {
  if (line.name) {
    const goesOn = line.kind === "pose" && before?.line.kind === "pose" && before.line.name === line.name;
    const text = line.action ? `${line.name} ${line.text}` : line.text;
    const style = `line ${line.kind} ${lookOf(line.name)} ${goesOn ? "goes-on" : ""}`;
    return element("p", style, element("span", "by", line.name), " ", text);
  }
  const prose = forThePage(line), buttons = (line.buttons ?? []).map(offeredButton);
  return element(
    "div", `line ${line.kind} ${prose ? "" : "bare"}`,
    ...(prose ? withItsPhrase(line, prose) ?? withItsLink(line, prose) : []),
    line.tagged && element("p", "tagged", line.tagged),
    buttons.length && element("div", "row", ...buttons),
  );
}

const inOrder = (first, second) => first.id - second.id || (first.passing ?? 0) - (second.passing ?? 0);

function drawStory(lines) {
  const story = byId("story");
  for (const line of lines.filter((line) => !drawnLines.has(keyOf(line)))) {
    let before = story.lastChild;
    while (before && inOrder(before.line, line) > 0) before = before.previousSibling;
    story.insertBefore(Object.assign(drawLine(line, before), { line }), before ? before.nextSibling : story.firstChild);
    drawnLines.add(keyOf(line));
  }
}
