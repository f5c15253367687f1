// A fight's buttons. Each sends the line that a player could have typed.

const WHOLE_ARMY = "the whole army";
const lastPicked = new Map();

function picker(fight, legend, options) {
  const name = `${fight.number} ${legend}`, picked = options.includes(lastPicked.get(name)) ? lastPicked.get(name) : options[0];
  const inputs = options.map((value) => Object.assign(element("input"), { type: "radio", name, value, checked: value === picked }));
  const set = element("fieldset", "", element("legend", "", legend), ...inputs.map((input) => element("label", "option", input, input.value)));
  set.addEventListener("change", ({ target }) => lastPicked.set(name, target.value));
  return Object.assign(set, { picked: () => inputs.find(({ checked }) => checked)?.value });
}

const allOf = (moves, what) => [...new Set(moves.flatMap((move) => move[what]))];

function drawMoves(fight) {
  const { moves } = fight, units = allOf(moves, "units"), targets = allOf(moves, "targets");
  const unit = units.length && picker(fight, "Give the order to", [WHOLE_ARMY, ...units]);
  const target = targets.length && picker(fight, "Aim at", targets);
  const extras = allOf(moves, "extras").map((value) => Object.assign(element("input"), { type: "checkbox", value }));
  const held = new Map(), heldNote = element("p", "locked"); // a blind army's orders go together, in one line

  async function choose(move, event) {
    const forOne = move.units.length && unit.picked() !== WHOLE_ARMY ? unit.picked() : "";
    const added = extras.filter(({ checked, value }) => checked && move.extras.includes(value)).map(({ value }) => value);
    const order = [forOne, move.text, move.targets.length && `at ${target.picked()}`, ...added].filter(Boolean).join(" ");
    held.set(forOne, order);
    if (fight.blind && forOne && !units.every((one) => held.has(one))) {
      heldNote.textContent = `So far: ${[...held.values()].join("; ")}. Order the rest, and the move is sealed.`;
      return;
    }
    const whole = [...held.values()].join("; ");
    held.clear();
    await (fight.blind ? commitTo(fight, whole) : send({ box: "button", text: `F${fight.number} r${fight.round} ${order}`, fight: fight.number, stamp: fight.stamp }));
    // The buttons are about to go, and someone at a keyboard must not lose their place.
    if (!event.detail && !byId("pose-form").hidden) byId("pose").focus();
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
  return [unit, target, heldNote, element("div", "moves", ...drawn), ...extras.map((input) => element("label", "option extra", input, input.value))];
}

function drawButton({ label, text, stamp, asks }, fight, style) {
  return button(label, async () => {
    if (!asks || (await confirmed(asks))) await send({ box: "button", text, stamp, fight: fight?.number ?? 0 });
  }, style);
}

function drawOpenFight(fight, isFirst) {
  const urgent = fight.buttons.filter(({ urgent }) => urgent || !isFirst);
  const own = fight.locked ? `Your move is locked: ${fight.locked}.` : blindNote(fight);
  const isAChallenge = !fight.round;
  return [
    !isFirst && element("h2", "", `${fight.title} (F${fight.number})`),
    !isFirst && element("p", "prompt", fight.status),
    isAChallenge && element("p", "prompt", fight.stakes),
    own && element("p", "locked", own),
    fight.prompt && element("p", "prompt", forThePage({ kind: "private", prose: fight.prompt })),
    ...(fight.moves?.length ? drawMoves(fight) : []),
    element("div", "row urgent", ...urgent.map((one, place) => drawButton(one, fight, one.urgent && !place && fight.awaits === "answer" ? "main" : ""))),
  ];
}
