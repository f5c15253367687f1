// The form and what it shows. Text from a file only ever becomes a text node.

const MAX_MEGABYTES = 20, MAX_CHAT = 50, MAX_LINES = 1000000, MAX_FILES = 50, MAX_CHOICES = 300, ROUNDS_AT_ONCE = 200;
const byId = (id) => document.getElementById(id);

// Control codes could reorder or hide the words around them.
const harmless = (text) => String(text).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");

function element(tag, style, ...children) {
  const made = document.createElement(tag);
  if (style) made.className = style;
  made.append(...children.filter(Boolean).map((child) => (child instanceof Node ? child : harmless(child))));
  return made;
}

function showVerdict({ word, what, advice, sides = [], more = [], limit, lists = [], tone = TONES[word] }) {
  const pair = sides.length && element("dl", "sides", ...sides.map(
    ([name, text]) => element("div", "", element("dt", "", name), element("dd", "", text)),
  ));
  const [first, rest] = [[advice], [limit, ...more]].map((texts) => texts.filter(Boolean).map((text) => element("p", "", text)));
  byId("verdict").replaceChildren(element("div", `box ${tone}`, element("h2", "", `${word}: ${what}`), ...first, pair, ...rest));
  const folded = lists.flatMap(
    ([heading, items]) => [element("h3", "", heading), element("ul", "", ...items.map((item) => element("li", "", item)))],
  );
  byId("details").replaceChildren(folded.length ? element("details", "", element("summary", "", "The detail"), ...folded) : "");
}

// A question is shown only once the chat log leaves it open.
function ask(field, options) {
  const choices = options.slice(0, MAX_CHOICES).map((option) => new Option(harmless(option), option));
  if (field === "me" && options.length) choices.push(new Option("I only watched", NOBODY));
  byId(field).replaceChildren(new Option("Choose", ""), ...choices);
  byId(field).parentNode.hidden = !options.length;
}

function showSections(sections) {
  const shown = sections.slice(0, ROUNDS_AT_ONCE).map(({ heading, rows }) => {
    const section = element("section", "", element("h3", "", heading));
    for (const { style, label, who, text } of rows) {
      section.append(element("p", style, label && element("small", "", label), label && " ", who && element("b", "", `${who} `), text));
    }
    return section;
  });
  byId("story").append(...shown);
  if (sections.length > ROUNDS_AT_ONCE) {
    const more = byId("story").appendChild(element("button", "", "Show more rounds"));
    more.addEventListener("click", () => {
      more.remove();
      const first = showSections(sections.slice(ROUNDS_AT_ONCE));
      first.tabIndex = -1;
      first.focus();
    });
  }
  return shown[0];
}

function showStory({ title, setting, sections }, doubted) {
  const doubt = doubted && element("p", "", "This is the file's own story, which your chat log does not bear out.");
  byId("story").append(...[element("h2", "", title), doubt, element("p", "hint", setting)].filter(Boolean));
  showSections(sections);
}

async function textOf(file) {
  if (file.size > MAX_MEGABYTES * 1e6) {
    throw new Unreadable(`${file.name} is over this page's limit of ${MAX_MEGABYTES} MB. Use gorbot verify, or a shorter file.`);
  }
  try {
    return decoded(await file.arrayBuffer());
  } catch {
    throw new Unreadable(`${file.name} cannot be read, or has changed. Choose it again.`);
  }
}

function rowCount(text) {
  return Math.max(...["\n", "\r"].map((end) => text.split(end, MAX_LINES + 2).length - 1));
}

const replayed = new WeakMap(); // by file, so that typing does not replay the fight

async function findings() {
  const [file] = byId("log").files, chatFiles = [...byId("chat-files").files], pasted = byId("chat").value;
  let fight = "";
  try {
    if (!file) throw new Unreadable("Choose the fight's log. It is the file that ends in .json.");
    if (chatFiles.length > MAX_FILES || pasted.length > MAX_MEGABYTES * 1e6) {
      throw new Unreadable(`Give at most ${MAX_FILES} chat logs, of ${MAX_MEGABYTES} MB each.`);
    }
    if (!replayed.has(file)) {
      const text = await textOf(file);
      fight = fightIn(text);
      replayed.set(file, new Replay(readTranscript(text)).run());
    }
    const logs = [{ name: "pasted", text: pasted }];
    for (const one of chatFiles) {
      logs.push({ name: logs.some(({ name }) => name === one.name) ? `${one.name} ${logs.length}` : one.name, text: await textOf(one) });
    }
    if (logs.reduce((size, { text }) => size + text.length, 0) > MAX_CHAT * 1e6 || logs.reduce((rows, { text }) => rows + rowCount(text), 0) > MAX_LINES) {
      throw new Unreadable(`Chat logs are limited to ${MAX_CHAT} MB and ${MAX_LINES.toLocaleString("en")} lines in all. Give only the day of the fight.`);
    }
    return verdictOn(replayed.get(file), logs, ...["bot", "me"].map((field) => [byId(field).value].filter(Boolean)));
  } catch (error) {
    return answerTo(error, fight);
  }
}

let latest = 0, pending;

async function check() {
  clearTimeout(pending);
  const run = ++latest;
  byId("verdict").setAttribute("aria-busy", "true");
  const found = await findings();
  if (run !== latest) return;
  showVerdict(found);
  if (found.unclear?.ask && !byId(found.unclear.ask).value) ask(found.unclear.ask, found.unclear.options);
  byId("story").replaceChildren();
  if (found.story) showStory(found.story, found.word === "NOT SOUND");
  byId("verdict").setAttribute("aria-busy", "false");
}

function give(input, files) {
  const transfer = new DataTransfer();
  files.forEach((file) => transfer.items.add(file));
  input.files = transfer.files;
}

// Answers about one chat log say nothing of the next.
function forgetAnswers() {
  ask("me", []);
  ask("bot", []);
}

for (const field of ["log", "chat-files"]) byId(field).addEventListener("change", forgetAnswers);
for (const field of ["log", "chat-files", "me", "bot"]) byId(field).addEventListener("change", check);
byId("chat").addEventListener("input", () => {
  forgetAnswers();
  byId("verdict").setAttribute("aria-busy", "true");
  clearTimeout(pending);
  pending = setTimeout(check, 400);
});
byId("check").addEventListener("click", () => check().then(() => byId("verdict").focus()));
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  const log = event.target === byId("log") ? files[0] : files.find(({ name }) => /\.json\b/i.test(name));
  if (log) give(byId("log"), [log]);
  const chats = files.filter((file) => file !== log);
  const kept = [...byId("chat-files").files].filter(({ name }) => !chats.some((file) => file.name === name));
  give(byId("chat-files"), [...kept, ...chats]);
  forgetAnswers();
  check().then(() => byId("verdict").focus());
});
byId("unable").remove();
