// What a player can do once a fight is over.

const HONESTY = "The host serves this page, so the check is only as honest as the host. "
  + "To be sure, save the log and your record, and give both to the gorbot project's own checker.";

const logAddress = (fight, form) => `play/F${fight.number}${form}?me=${table.me.id}`;

async function verdictOf(fight) {
  const response = await fetch(logAddress(fight, ".json")), text = await response.text();
  if (!response.ok) return { word: "NOT CHECKED", what: text };
  const checker = new Worker("play/checker.js");
  checker.postMessage({ text, record: recordAsText(), bot: table.bot, me: fight.name });
  return new Promise((resolve, reject) => {
    checker.onmessage = ({ data }) => resolve(data);
    checker.onerror = reject;
  }).finally(() => checker.terminate());
}

async function check(fight, box) {
  const failed = { word: "NOT CHECKED", what: "The log could not be fetched. Try again." };
  const { word, what, advice, sides = [], limit, tone } = await verdictOf(fight).catch(() => failed);
  const rest = [advice, ...sides.map(([name, text]) => `${name}: ${text}`), limit, HONESTY].filter(Boolean);
  box.className = `verdict ${tone ?? ""}`;
  box.replaceChildren(element("p", "", element("strong", "", `${word}: `), what), ...rest.map((text) => element("p", "", text)));
  box.append(element("div", "row", link("Save the log", logAddress(fight, ".json")), button("Save my record", saveRecord)));
  box.scrollIntoView({ block: "nearest" });
}

function link(label, address) {
  return Object.assign(element("a", "button", label), { href: address });
}

function disputeForm(fight) {
  const reason = Object.assign(element("input"), { id: "reason", autocomplete: "off" });
  const label = Object.assign(element("label", "", "What was wrong?"), { htmlFor: "reason" });
  const form = element("form", "field", label, reason, element("button", "", "Ask for a ruling"));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!(await command(`!dispute F${fight.number} ${reason.value}`))) return;
    form.hidden = true;
    byId("panels").focus({ preventScroll: true });
  });
  return Object.assign(form, { hidden: true });
}

function drawFinishedFight(fight, isFirst) {
  const verdict = element("div", "verdict"), dispute = disputeForm(fight);
  verdict.setAttribute("role", "status");
  const buttons = element(
    "div", "row endings",
    ...fight.buttons.map((one) => isFirst && drawButton(one, null, "main")), // else a new challenge is waiting
    link("Read the log", logAddress(fight, "")),
    button("Check the log", () => check(fight, verdict)),
    button("Release my writing", () => command(`!publish F${fight.number}`)),
    button("Dispute", () => {
      dispute.hidden = false;
      dispute.querySelector("input").focus();
    }),
    !table.me.kept && !table.me.in_chat && button("Keep my character", keepCharacter),
  );
  const heading = element("h2", "", `F${fight.number}: ${fight.result}`);
  return [element("div", "ending", heading, buttons, verdict, dispute)];
}
