// What every part of the page uses. Text only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const randomId = () => hex(crypto.getRandomValues(new Uint8Array(16)));
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function element(tag, style, ...children) {
  const made = document.createElement(tag);
  if (style) made.className = style;
  made.append(...children.filter(Boolean));
  return made;
}

// A button that cannot be pressed again until its action has finished. It keeps the focus meanwhile.
function button(label, action, style = "") {
  const made = element("button", style, label);
  made.type = "button";
  made.addEventListener("click", async (event) => {
    if (made.ariaDisabled === "true") return;
    made.ariaDisabled = "true";
    try {
      await action(event);
    } finally {
      made.ariaDisabled = null;
    }
  });
  return made;
}

// The second half of a double tap must not press a button that has since taken the first one's place, nor any move.
let lastTapped = null;

addEventListener("input", () => (lastTapped = null));
addEventListener("click", (event) => {
  const tapped = event.target.closest("button");
  if (event.detail < 2 || !lastTapped) lastTapped = tapped;
  else if (tapped && (tapped !== lastTapped || tapped.matches(".move *"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

// Redraw only when the data has changed, so that the focus and a half-made choice stay put.
function redraw(holder, data, draw) {
  const drawn = JSON.stringify(data);
  if (holder.drawn !== drawn) holder.replaceChildren(...draw().filter(Boolean));
  holder.drawn = drawn;
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // or a screen reader would say it again
}

function confirmed(question) {
  const dialog = byId("question");
  setText("question-text", question);
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

// What the browser keeps. Where it allows no storage, or has no room, things last until the page is closed.
class Shelf {
  constructor(storage) {
    this.storage = storage;
    this.unstored = new Map();
  }

  get(key, otherwise) {
    try {
      return this.unstored.get(key) ?? JSON.parse(window[this.storage].getItem(`${location.pathname} ${key}`)) ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  // Give false if it will not outlast the page.
  set(key, value) {
    try {
      window[this.storage].setItem(`${location.pathname} ${key}`, JSON.stringify(value));
      this.unstored.delete(key);
      return true;
    } catch {
      this.unstored.set(key, value);
      return false;
    }
  }

  clear(prefix) {
    try {
      const keys = Object.keys(window[this.storage]).filter((key) => key.startsWith(`${location.pathname} ${prefix}`));
      keys.forEach((key) => window[this.storage].removeItem(key));
    } catch {
      this.unstored.clear();
    }
  }
}

const inBrowser = new Shelf("localStorage"), inTab = new Shelf("sessionStorage");

// The latest that the bot has said of this player and their fights.
let table = null;

const ownKey = (what) => `${table.me.key} ${what}`;
const kept = (what, otherwise) => inBrowser.get(ownKey(what), otherwise);
const keep = (what, value) => inBrowser.set(ownKey(what), value);
