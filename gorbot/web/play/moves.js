// A fight's buttons. Each sends the line that a player could have typed.

const WHOLE_ARMY = "the whole army";
const lastPicked = new Map(); // so that a choice outlasts the redrawing of its panel

function picker(fight, legend, options, labelOf = (option) => option) {
  const name = `${fight.number} ${legend}`;
  const inputs = options.map((value) => Object.assign(element("input"), { type: "radio", name, value }));
  const labels = inputs.map((input) => element("label", "option", input, labelOf(input.value)));
  const set = element("fieldset", "", element("legend", "", legend), ...labels);
  set.picked = () => inputs.find(({ checked }) => checked).value;
  set.pick = (value) => {
    (inputs.find((input) => input.value === value) ?? inputs[0]).checked = true;
    lastPicked.set(name, value);
  };
  set.addEventListener("change", ({ target }) => set.pick(target.value));
  set.pick(lastPicked.get(name));
  return set;
}

const allOf = (moves, what) => [...new Set(moves.flatMap((move) => move[what]))];

// Where units may not repeat a move, some buttons are for one unit, as "archers: center".
const unitNamedBy = ({ label }) => /^(.+): /.exec(label)?.[1];

function targetPicker(fight, targets) {
  const owners = new Set(targets.map((target) => target.split("/")[0]));
  return picker(fight, "Aim at", targets, (target) => (owners.size > 1 ? target : target.split("/").at(-1)));
}

function drawMoves(fight) {
  const { moves } = fight, units = allOf(moves, "units"), targets = allOf(moves, "targets");
  const army = [...new Set([...units, ...moves.map(unitNamedBy).filter(Boolean)])];
  const unit = units.length && picker(fight, "Give the order to", [WHOLE_ARMY, ...units]);
  const target = targets.length && targetPicker(fight, targets);
  const extras = allOf(moves, "extras").map((value) => Object.assign(element("input"), { type: "checkbox", value }));
  const held = new Map(), heldNote = element("p", "locked"); // a blind army's orders go together, in one line
  heldNote.setAttribute("role", "status");

  async function choose(move, event) {
    const picked = move.units.length && unit.picked() !== WHOLE_ARMY ? unit.picked() : "";
    const added = extras.filter(({ checked, value }) => checked && move.extras.includes(value)).map(({ value }) => value);
    const order = [picked, move.text, move.targets.length && `at ${target.picked()}`, ...added].filter(Boolean).join(" ");
    const forOne = unitNamedBy(move) ?? picked;
    if (picked) unit.pick(units[(units.indexOf(picked) + 1) % units.length]);
    if (fight.blind) {
      held.set(forOne, order);
      const orders = [...held.values()].join("; ");
      if (forOne && !army.every((one) => held.has(one))) return (heldNote.textContent = ordersSoFar(orders));
      held.clear();
      await commitTo(fight, orders);
    } else {
      await send({ box: "button", text: `F${fight.number} r${fight.round} ${order}`, fight: fight.number, stamp: fight.stamp });
    }
    // The buttons are about to go, and someone at a keyboard must not lose their place.
    if (!event.detail && !forOne && !byId("pose-form").hidden) byId("pose").focus();
  }

  let choosing = false; // so that a tap on a second move waits for the first
  const drawn = moves.map((move, place) => {
    const made = button(move.label, async (event) => {
      if (choosing) return;
      choosing = true;
      await choose(move, event).finally(() => (choosing = false));
    });
    const hint = move.beats.length && element("span", "note", `beats ${move.beats.join(", ")}`);
    if (hint) made.setAttribute("aria-describedby", (hint.id = `beats-${fight.number}-${place}`));
    return element("div", "move", made, hint);
  });
  const legend = element("legend", "", fight.prompt ? "Your move" : "Your secret move"); // only an open order has a prompt
  const ticks = extras.map((input) => element("label", "option extra", input, `Move ${input.value} (tick this first)`));
  return [unit, target, element("fieldset", "choosing", legend, element("div", "moves", ...drawn), ...ticks), heldNote];
}

const ordersSoFar = (orders) => `So far: ${orders}. Now order the rest.`;

function drawButton({ label, text, stamp, asks }, fight, style, more = () => "") {
  return button(label, async () => {
    if (asks && !(await confirmed(asks))) return;
    await send({ box: "button", text: `${text} ${more()}`.trim(), stamp, fight: fight?.number ?? 0 });
  }, style);
}

function kitField({ number, kit }) {
  const input = Object.assign(element("input"), { autocomplete: "off", spellcheck: false, id: `kit-${number}` });
  const label = Object.assign(element("label", "", "What you bring"), { htmlFor: input.id });
  const field = element("p", "field", label, input, element("span", "note", kitHint(kit)));
  return Object.assign(element("details", "", element("summary", "", "Choose what you bring"), field), { input });
}

const kitHint = (kit) => `You may give any of: ${kit.map((term) => `${term}=`).join(", ")}`;

function drawOpenFight(fight, isFirst) {
  const urgent = fight.buttons.filter(({ urgent }) => urgent || !isFirst);
  const locked = fight.moves?.length ? ordersSoFar(fight.locked) : `Your move is locked: ${fight.locked}.`;
  const own = fight.locked ? locked : blindNote(fight);
  const styleOf = (one, place) => (one.urgent && !place && fight.awaits === "answer" ? "main" : "");
  const isAChallenge = !fight.round, kit = fight.kit?.length && kitField(fight);
  const brought = ({ text }) => () => (kit && text.startsWith("!accept") ? kit.input.value : "");
  return [
    !isFirst && element("h2", "", `${fight.title} (F${fight.number})`),
    !isFirst && element("p", "prompt", fight.status),
    isAChallenge && element("p", "prompt", fight.stakes),
    own && element("p", "locked", own),
    fight.prompt && element("p", "prompt", forThePage({ kind: "private", prose: fight.prompt })),
    ...(fight.moves?.length ? drawMoves(fight) : []),
    element("div", "row urgent", ...urgent.map((one, place) => drawButton(one, fight, styleOf(one, place), brought(one)))),
    kit,
  ];
}
