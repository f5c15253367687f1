// Talking to the bot. Every request is tried until it is answered, and has an id so that none is done twice.

const ANSWER_WITHIN = 35000, LONGEST_PAUSE = 3000;

async function askOnce(asked, signal) {
  const stop = new AbortController(), timer = setTimeout(() => stop.abort(), ANSWER_WITHIN);
  if (signal) signal.onabort = () => stop.abort();
  try {
    const response = await fetch("play/do", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ me: inTab.get("me", 0), ...asked }, (_, value) => value?.toWellFormed?.() ?? value),
      referrerPolicy: "same-origin", // under "no-referrer", some browsers hide the origin too
      signal: stop.signal,
    });
    if (response.status === 413) return { refusal: "That is far too long to send." };
    return response.status === 429 || response.status > 500 ? null : { ...(await response.json()), status: response.status };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

async function ask(asked, waiting = () => {}) {
  for (let wait = 250; ; wait = Math.min(2 * wait, LONGEST_PAUSE)) {
    const answer = await askOnce(asked);
    if (answer) return answer;
    waiting();
    await pause(wait);
  }
}

let lastSent = Promise.resolve();

// Send a line, after any before it. It is kept until it is answered, so a reload sends it again.
function send(line) {
  const same = kept("unsent", []).find(({ box, text }) => box === line.box && text === line.text);
  const sending = same ?? { ...line, id: randomId(), room: byId("room").value };
  if (!same) keep("unsent", [...kept("unsent", []), sending]);
  setText("refusal", "");
  lastSent = lastSent.then(async () => {
    recordSent(sending);
    const answer = await ask({ do: "send", ...sending }, () => (byId("offline").hidden = false));
    keep("unsent", kept("unsent", []).filter(({ id }) => id !== sending.id));
    if (answer.refusal) {
      unrecord(sending.id);
      if (answer.why === "play.stale") listening.abort(); // this page is behind, so its connection may be dead
      setText("refusal", answer.refusal);
      byId("refusal").scrollIntoView({ block: "nearest" });
    } else clearBox(sending);
    return !answer.refusal;
  });
  return lastSent;
}

const command = (text, fight = 0) => send({ box: "button", text, fight });

let listening = new AbortController();

// Ask for news without end. After any break it asks for everything again, and draws only what it lacks.
async function follow(show) {
  const afresh = () => ({ after: {}, passing: 0, seen: "" });
  let place = afresh(), failures = 0;
  for (;;) {
    await whileWanted();
    listening = new AbortController();
    const news = await askOnce({ do: "news", ...place }, listening.signal);
    if (news?.status === 200) {
      for (const { id, fight, passing } of news.lines) {
        if (passing) place.passing = passing;
        else place.after[fight] = id;
      }
      for (const fight of Object.keys(place.after).slice(1, -20)) delete place.after[fight];
      place.seen = news.seen;
      failures = 0;
      byId("offline").hidden = true;
      show(news);
    } else if (news?.status === 401 || news?.status === 403) {
      return news;
    } else if (listening.signal.aborted) {
      place.seen = "";
    } else {
      place = afresh();
      byId("offline").hidden = ++failures < 2;
      await pause(Math.min(100 * 2 ** failures, LONGEST_PAUSE));
    }
  }
}

// A browser opens only six connections to a site, so a hidden tab rests while a later one listens.
const tabId = randomId();

async function whileWanted() {
  while (document.hidden && inBrowser.get("tab", tabId) !== tabId) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

// A phone that wakes may hold a dead connection, so the page asks anew.
function wake() {
  if (document.hidden) return;
  inBrowser.set("tab", tabId);
  listening.abort();
}

document.addEventListener("visibilitychange", wake);
addEventListener("online", wake);
addEventListener("pagehide", () => inBrowser.get("tab") === tabId && inBrowser.set("tab", null));
