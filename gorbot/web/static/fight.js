// Steps through a fight's rounds, and follows a running one. The page reads well without it.
"use strict";

const byId = (id) => document.getElementById(id);
const rounds = () => [...byId("sections").children];
const fight = document.querySelector(".fight");
const parts = [...byId("parts").children]; // a link to each part of a long fight
const part = Number(fight.dataset.part) - 1;
const SILENCE = 45000; // milliseconds; the site says that it is alive more than twice as often
let current = null; // the id of the round last stepped to

function inView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

function step(by, keepFocus) {
  const all = rounds();
  let at = all.findIndex((round) => round.id === current && inView(round));
  // A reader who has scrolled away goes on from what is on the screen.
  if (at < 0) {
    const first = all.findIndex((round) => round.getBoundingClientRect().bottom > 40);
    at = (first < 0 ? all.length - 1 : first) - by;
  }
  const round = all[at + by];
  if (!round) {
    const next = parts[part + by];
    if (next) location.assign(`${next.href}#${anchors(next).at(by > 0 ? 0 : -1)}`);
    return;
  }
  byId("sections").classList.add("stepped");
  if (!keepFocus) round.focus({ preventScroll: true });
  round.scrollIntoView();
  history.replaceState(null, "", `#${round.id}`);
  name(round);
}

function name(round) {
  current = round ? round.id : null;
  byId("step").textContent = round ? round.querySelector("h2 a").textContent : "Rounds";
}

function anchors(link) {
  return link.dataset.anchors.split(" ");
}

// Goes to the part that holds a round, so that a round's address is the same however long the fight grows.
function seek(id) {
  const split = (anchor) => anchor.match(/^(.*?)(\d*)$/).slice(1);
  const [kind, number] = split(id);
  const reaches = ([other, last]) => other === kind && Number(last) >= Number(number);
  const home = parts.find((link) => anchors(link).map(split).some(reaches));
  if (home && home !== parts[part]) location.replace(`${home.href}#${id}`);
}

function linked() {
  const id = location.hash.slice(1);
  name(rounds().find((round) => round.id === id));
  if (id && !byId(id)) seek(id);
}

function startStepping() {
  linked();
  addEventListener("hashchange", linked);
  byId("bar").hidden = false;
  byId("stepper").title = "Or use the left and right arrow keys";
  byId("step").setAttribute("aria-live", "polite");
  for (const button of byId("stepper").querySelectorAll("button")) {
    // A click made with the keyboard has no count, and its button must be there for the next.
    button.addEventListener("click", (event) => step(Number(button.dataset.step), event.detail === 0));
  }
  addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, j: 1, ArrowLeft: -1, k: -1 }[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.target.closest?.(".scrolls")) return;
    event.preventDefault();
    step(by, false);
  });
}

function showRounds(update) {
  const fresh = document.createElement("template");
  fresh.innerHTML = update.sections;
  const old = new Map(rounds().filter((round) => Number(round.dataset.place) >= update.from).map((round) => [round.dataset.place, round]));
  let arrived = null;
  for (const round of [...fresh.content.children]) {
    const was = old.get(round.dataset.place);
    old.delete(round.dataset.place);
    if (!was) {
      round.classList.add("arrived");
      byId("sections").append(round);
      arrived ??= round;
    } else if (was.innerHTML !== round.innerHTML) was.replaceWith(round); // else a reader keeps their place in it
  }
  if (update.whole) old.forEach((round) => round.remove());
  return arrived;
}

function show(update) {
  const atTheFoot = inView(byId("foot")) && scrollY > 0;
  const focused = document.activeElement?.closest(".round")?.id;
  const arrived = showRounds(update);
  for (const piece of ["heading", "standing", "exhibits", "particulars"]) redraw(byId(piece), update[piece]);
  document.title = update.title;
  fight.dataset.state = update.state;
  say("announce", update.say);
  sayHowItStands();
  if (focused && document.activeElement === document.body) byId(focused)?.focus({ preventScroll: true });
  if (!atTheFoot) return;
  byId("foot").scrollIntoView({ block: "nearest" });
  if (arrived && arrived.getBoundingClientRect().top < 0) arrived.scrollIntoView(); // it is read from its start
}

// These two leave alone what has not changed, so that a link keeps the focus and nothing is announced twice.
function redraw(element, html) {
  const fresh = Object.assign(element.cloneNode(), { innerHTML: html });
  if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}

function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function sayHowItStands() {
  say("connection", fight.dataset.state || "Following live");
}

function startFollowing() {
  const address = fight.dataset.events;
  let version = fight.dataset.version;
  let [source, timer, wait, over] = [null, 0, 1000, false];

  function letGo() {
    source?.close();
    clearTimeout(timer);
  }

  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  // The browser would try again by itself, but not after silence, nor after a proxy's refusal while the bot restarts.
  function lost() {
    letGo();
    say("connection", "The connection is lost. Trying again…");
    after(wait * (0.5 + Math.random()), connect);
    wait = Math.min(wait * 2, 30000);
  }

  // A stream does not tell why it was refused, and the fight may have been taken down meanwhile.
  async function refused() {
    const answer = await fetch(location.href, { method: "HEAD", signal: AbortSignal.timeout(SILENCE) }).catch(() => null);
    if (answer?.status === 404) location.reload();
  }

  // A browser allows a site six connections, so a hidden tab holds none. It catches up when it is shown.
  function connect() {
    letGo();
    if (document.hidden || over) return;
    const heard = () => after(SILENCE, lost);
    heard();
    source = new EventSource(`${address}?after=${encodeURIComponent(version)}`);
    source.addEventListener("alive", heard);
    source.onopen = () => {
      wait = 1000;
      sayHowItStands();
    };
    source.onmessage = (event) => {
      heard();
      const update = JSON.parse(event.data);
      if (!fight.classList.contains(update.level)) return location.reload();
      [version, over] = [event.lastEventId, update.over];
      show(update);
      if (over) letGo();
    };
    // The last update has closed the stream by now, so this fight was taken down.
    source.addEventListener("over", () => {
      letGo();
      location.reload();
    });
    source.onerror = () => {
      if (source.readyState === EventSource.CLOSED) refused();
      lost();
    };
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}

startStepping();
if (fight.dataset.events) startFollowing();
