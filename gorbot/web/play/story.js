// The story, as one column.

const LOOKS = 7;
const drawnLines = new Set(), looks = new Map();

const keyOf = (line) => `${line.id} ${line.passing ?? ""} ${digest(line.text ?? line.prose + line.tagged).slice(0, 8)}`;

function lookOf(name) {
  if (!looks.has(name)) looks.set(name, looks.size % LOOKS);
  return `look${looks.get(name)}`;
}

// The bot words its messages for IRC. Here the buttons stand in for its instructions.
function forThePage({ kind, prose }) {
  const whisper = `/msg ${table.bot} `;
  if (kind === "private") return prose.replaceAll(`${whisper}l`, "type !l").replaceAll(whisper, "send me ");
  const isAnInstruction = (sentence) => [whisper, "!accept or !decline", "end a line with +"].some((words) => sentence.includes(words));
  return prose.replace(/([.?!]) (?=\p{Lu})/gu, "$1\n").split("\n").filter((sentence) => !isAnInstruction(sentence)).join(" ");
}

// Only the bot's own links, at the end of its own private answers, are links.
function withItsLink(line, prose) {
  const [, before, address] = (line.passing && line.kind === "private" && /^(.*?)(\S+)$/.exec(prose)) || [];
  if (!address?.startsWith(`${table.site}/`)) return [element("p", "prose", prose)];
  const link = element("a", "address", address);
  Object.assign(link, { href: address, target: "_blank" });
  const copy = button("Copy the link", async () => {
    getSelection().selectAllChildren(link);
    await (navigator.clipboard?.writeText(address) ?? document.execCommand("copy"));
    copy.textContent = "Copied";
  });
  const share = navigator.share && button("Share", () => navigator.share({ url: address }).catch(() => {}));
  const isLocal = /^http:\/\/(127\.|localhost|\[::1\])/.test(address);
  const local = isLocal && element("p", "note", "This link works only on this machine. The window where gorbot runs says how to let a friend in.");
  return [element("p", "prose", before, link), element("div", "row", copy, share), local];
}

function drawLine(line, before) {
  if (line.name) {
    const goesOn = line.kind === "pose" && before?.line.kind === "pose" && before.line.name === line.name;
    const text = line.action ? `${line.name} ${line.text}` : line.text;
    return element("p", `line ${line.kind} ${lookOf(line.name)} ${goesOn ? "goes-on" : ""}`, element("span", "by", line.name), " ", text);
  }
  const prose = forThePage(line), buttons = (line.buttons ?? []).map(({ label, text }) => button(label, () => command(text)));
  return element(
    "div", `line ${line.kind} ${prose ? "" : "bare"}`,
    ...(prose ? withItsLink(line, prose) : []),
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
