// Steps through a fight's rounds, and follows a running one. The page reads well without it.
"use strict";

const byId = (id) => document.getElementById(id);
const rounds = () => [...byId("sections").children];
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
  if (!round) return document.querySelector(`.pager a[rel=${by > 0 ? "next" : "prev"}]`)?.click();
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

function startStepping() {
  const linked = () => name(rounds().find((round) => `#${round.id}` === location.hash));
  linked();
  addEventListener("hashchange", linked);
  byId("stepper").hidden = false;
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

function show(update) {
  const following = inView(byId("waiting")) && scrollY > 0;
  const before = byId("waiting").getBoundingClientRect().top;
  const focused = document.activeElement?.closest(".round")?.id;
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
  old.forEach((round) => round.remove());
  byId("standing").innerHTML = update.standing;
  byId("exhibits").innerHTML = update.exhibits;
  byId("announce").textContent = update.say;
  if (focused && document.activeElement === document.body) byId(focused)?.focus({ preventScroll: true });
  if (following && arrived && before > 0) arrived.scrollIntoView({ block: "nearest" });
}

function follow(address, version, wait = 1000) {
  const source = new EventSource(`${address}?after=${encodeURIComponent(version)}`);
  const say = (text) => (byId("connection").textContent = text);
  source.onopen = () => {
    wait = 1000;
    say("Following live. The next round appears when it is called.");
  };
  source.onmessage = (event) => {
    const update = JSON.parse(event.data);
    version = event.lastEventId;
    show(update);
    if (update.next) {
      const link = Object.assign(document.createElement("a"), { href: update.next, textContent: "The fight goes on in the next part." });
      byId("connection").replaceChildren(link);
    } else if (update.over) byId("waiting").hidden = true;
    if (update.next || update.over) source.close();
  };
  // A fight that ends has closed the stream by now, so this one was taken down.
  source.addEventListener("over", () => {
    source.close();
    location.reload();
  });
  // The browser would try again by itself, but not after a refusal, as from a proxy while the bot restarts.
  source.onerror = () => {
    source.close();
    say("The connection is lost. Trying again…");
    setTimeout(() => follow(address, version, Math.min(wait * 2, 30000)), wait * (0.5 + Math.random()));
  };
}

startStepping();
const live = document.querySelector("[data-events]");
if (live) follow(live.dataset.events, live.dataset.version);
