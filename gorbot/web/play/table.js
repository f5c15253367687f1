// The page of someone who is signed in: the score, what is awaited, the panels and the two boxes.

const BOXES = ["pose", "talk"];
const POSE_HINTS = {
  pose: "Write the attempt. The proctor tells who is hit.",
  post: "Number your actions, and put each order in [brackets].",
  call: "Tell the round as your brief has it.",
  move: "Choose a move first. Meanwhile you may write a reaction.",
};
const fullest = new Map(); // the most points that each line of a score has had
let clockAhead = 0;

function noteFullest({ fight, points = {} }) {
  for (const [label, now] of Object.entries(points)) {
    fullest.set(`${fight} ${label}`, Math.max(now, fullest.get(`${fight} ${label}`) ?? 0));
  }
}

function drawScore(fight) {
  redraw(byId("score"), fight?.score ?? [], () => (fight?.score ?? []).map(({ label, shown, points, out }) => {
    const [owner, unit] = label.split("/"); // where there is too little room, the owner's name gives way
    const who = element("span", "who", element("span", "owner", owner), unit && " ", unit && element("span", "unit", unit));
    const style = `${lookOf(owner)} ${out ? "out" : ""} ${shown.length > 6 ? "wordy" : ""}`;
    const row = element("li", style, who, " ", element("span", "shown", shown));
    const left = Math.max(0, points) / Math.max(1, points, fullest.get(`${fight.number} ${label}`) ?? 0);
    if (points !== null) row.appendChild(element("span", "bar")).style.setProperty("--left", `${100 * left}%`);
    return row;
  }));
}

function timeLeft(seconds) {
  if (seconds > 172800) return `${Math.floor(seconds / 86400)} days`;
  if (seconds > 7200) return `${Math.floor(seconds / 3600)} hours`;
  if (seconds > 300) return `${Math.ceil(seconds / 60)} min`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function drawLimit() {
  const limit = table?.fights[0]?.limit, seconds = limit && Math.max(0, Math.ceil((limit.at - Date.now() - clockAhead) / 1000));
  setText("limit", limit ? `${timeLeft(seconds)} ${limit.then}` : "");
}

// A bout or a title fight that waits for this player to be ready.
const summons = () => (table.fights.some(({ running }) => running) ? [] : table.buttons);

function drawHead(fight) {
  const isSummoned = summons().length && !fight?.awaits;
  const title = fight?.title ?? `Welcome, ${table.me.name}`, isOwed = Boolean(fight?.awaits || isSummoned);
  setText("title", title);
  setText("where", fight ? `F${fight.number}${fight.round ? `, round ${fight.round}` : ""}` : "");
  setText("status", isSummoned ? "A fight is due. Say when you are ready." : fight?.status ?? "Spar with the proctor, or invite a friend.");
  setText("others", fight?.also ?? "");
  byId("status").className = isOwed ? "yours" : "";
  document.title = `${isOwed ? "Your turn: " : ""}${title}`;
  drawScore(fight);
  drawLimit();
}

function drawPanels() {
  const holder = byId("panels"), wanted = table.fights.map(({ number }) => `F${number}`);
  for (const panel of [...holder.children].filter(({ id }) => !wanted.includes(id))) panel.remove();
  table.fights.forEach((fight, place) => {
    const panel = byId(wanted[place]) ?? Object.assign(element("div", "panel"), { id: wanted[place] });
    if (holder.children[place] !== panel) holder.insertBefore(panel, holder.children[place] ?? null);
    const { number, stamp, moves, locked, prompt, blind, buttons, round, result } = fight;
    const shown = buttons.filter(({ urgent }) => urgent || place);
    const drawn = [number, stamp, moves, locked, prompt, blind?.committed, shown, round, result];
    if (fight.over) redraw(panel, [result, buttons, table.me.kept, !place], () => drawFinishedFight(fight, !place));
    else redraw(panel, [drawn, place && fight.status], () => drawOpenFight(fight, !place));
  });
  const [first] = table.fights, quiet = first && !first.over ? first.buttons.filter(({ urgent }) => !urgent) : [];
  redraw(byId("quiet"), quiet, () => quiet.map((one) => drawButton(one, first)));
}

const withTerms = (word) => command(`!${word} ${byId("terms").value}`.trim());

function drawLobby() {
  byId("lobby").hidden = table.fights.some(({ running }) => running);
  redraw(byId("summons"), summons(), () => summons().map((one) => drawButton(one, null, "main")));
  redraw(byId("lobby-buttons"), !table.fights.length, () => [
    button("Spar", () => withTerms("spar"), table.fights.length ? "" : "main"),
    button("Invite", () => withTerms("invite")),
  ]);
}

const keepCharacter = () => command("!phrase");

function drawAccount() {
  const { me, others } = table;
  setText("account-summary", `You are ${me.name}${me.rank && `, ${me.rank === "host" ? "the host" : "a proctor"}`}`);
  setText("keeping", me.kept
    ? "To play on another device, ask for a link here, or give your recovery phrase at this page's address."
    : "Get a recovery phrase, and you can prove who you are from any device.");
  byId("rooms").hidden = me.rooms.length < 2;
  redraw(byId("room"), me.rooms, () => me.rooms.map(({ key, name }) => new Option(name, key, false, key === inTab.get("room"))));
  redraw(byId("account-buttons"), [me.kept, others], () => [
    !me.kept && button("Get a recovery phrase", keepCharacter),
    button("Get a link for another device", () => command("!play")),
    ...others.map(({ id, name }) => button(`Switch to ${name}`, () => {
      inTab.set("me", id);
      location.reload();
    })),
    button("Sign out everywhere", signOut),
  ]);
}

async function signOut() {
  const loss = table.me.kept || table.me.in_chat ? "" : " You have no recovery phrase, so you would lose this character for good.";
  const question = `Sign out of every browser? This one also forgets your drafts and its record of your fights.${loss}`;
  if (!(await confirmed(question))) return;
  inBrowser.clear(ownKey(""));
  await ask({ do: "sign_out" });
}

function drawBoxes(fight) {
  const writing = table.fights.find(({ writes }) => writes), form = byId("pose-form");
  const isOwed = ["pose", "post", "call"].includes(writing?.awaits);
  form.hidden = !writing && !byId("pose").value;
  form.classList.toggle("yours", isOwed);
  byId("send").classList.toggle("main", isOwed);
  setText("pose-hint", POSE_HINTS[writing?.awaits] ?? (fight?.over ? "Any last words?" : ""));
}

function clearBox({ box, text }) {
  if (!BOXES.includes(box) || kept(box, "") !== text) return;
  keep(box, "");
  if (byId(box).value === text) byId(box).value = "";
}

function openTable() {
  for (const box of BOXES) {
    byId(box).value = kept(box, "");
    byId(box).addEventListener("input", () => keep(box, byId(box).value));
    byId(`${box}-form`).addEventListener("submit", (event) => {
      event.preventDefault();
      const text = byId(box).value, fight = table.fights.find(({ writes }) => writes) ?? table.fights[0];
      keep(box, text);
      if (!text.trim()) return;
      const sender = event.target.querySelector("button");
      sender.classList.add("sending");
      send({ box, text, fight: fight?.number ?? 0 }).finally(() => sender.classList.remove("sending"));
    });
  }
  byId("pose").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) byId("pose-form").requestSubmit();
  });
  byId("room").addEventListener("change", () => inTab.set("room", byId("room").value));
  addEventListener("storage", ({ key }) => { // another tab has changed or sent a draft
    for (const box of BOXES.filter((box) => key?.endsWith(ownKey(box)))) byId(box).value = kept(box, "");
  });
  setInterval(drawLimit, 500);
  byId("door").remove();
  byId("head").hidden = byId("table").hidden = false;
}

function showNews(news) {
  const isFirst = !table, boxes = byId("talk-form").getBoundingClientRect(), focused = document.activeElement;
  const isAtTheEnd = isFirst || byId("story").getBoundingClientRect().bottom < innerHeight + 40 || boxes.top < innerHeight;
  table = news;
  clockAhead = news.now - Date.now();
  inTab.set("me", news.me.id);
  if (isFirst) openTable();
  news.lines.sort(inOrder);
  news.lines.forEach(noteFullest);
  recordShown(news.lines);
  const [fight] = news.fights, lastDrawn = byId("story").lastChild;
  fight?.writers.forEach(lookOf);
  drawHead(fight);
  drawStory(news.lines);
  drawPanels();
  drawLobby();
  drawBoxes(fight);
  drawAccount();
  if (isAtTheEnd && byId("story").lastChild !== lastDrawn) bringIntoView(isFirst ? null : lastDrawn?.nextSibling, focused);
  if (!focused.isConnected) byId("panels").focus({ preventScroll: true }); // not a move, which a stray key would play
  news.fights.forEach(revealIfDue);
  if (isFirst) [...kept("unsent", []), ...inTab.get("first", [])].forEach(send);
  inTab.set("first", []);
}

// Show what is to be done next, but not at the cost of the start of what is new, or of the box that is being typed in.
function bringIntoView(firstNew, focused) {
  const next = byId("pose-form").hidden ? byId("talk-form") : byId("pose-form");
  next.scrollIntoView({ block: "end" });
  if (focused.matches("#pose, #talk") && focused.value) focused.scrollIntoView({ block: "nearest" });
  else if (firstNew?.getBoundingClientRect().top < byId("head").offsetHeight) firstNew.scrollIntoView({ block: "start" });
}
