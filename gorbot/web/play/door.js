// The first screen: an invitation, the host's link, or the open door of a room.

// Try a way in, and go to the table if it works. `first` is what to send from there.
async function enter(asked, first = []) {
  const attempt = JSON.stringify(asked), earlier = inTab.get("attempt", {});
  const id = earlier.attempt === digest(attempt) ? earlier.id : randomId(); // a lost answer can then be fetched again
  inTab.set("attempt", { attempt: digest(attempt), id });
  const answer = await ask({ ...asked, id }, () => setText("door-refusal", "The proctor is not answering. Still trying..."));
  inTab.set("attempt", {});
  setText("door-refusal", answer.refusal ?? "");
  if (answer.refusal) return false;
  inTab.set("me", answer.me);
  inTab.set("first", first.map((text) => ({ box: "button", text, fight: 0 })));
  if (answer.fight) inTab.set("accepted", { id, fight: answer.fight, text: `!accept F${answer.fight} ${asked.text}`.trim() });
  if (asked.do !== "recover") inTab.set("link", "");
  start();
  return true;
}

function showDoor({ title, lede = "", facts = [], terms = [], buttons = [], known = "", notice = "" }) {
  document.title = title;
  setText("door-title", title);
  setText("door-lede", lede);
  setText("door-terms", terms.join(" "));
  setText("door-notice", notice);
  setText("door-refusal", "");
  setText("known", known);
  byId("known").hidden = !known;
  byId("naming").hidden = !buttons.length || Boolean(known);
  byId("returning").hidden = Boolean(known);
  byId("bringing").hidden = true;
  byId("facts").replaceChildren(...facts.map((fact) => element("li", "", fact)));
  byId("door-buttons").replaceChildren(...buttons);
  byId("door-form").onsubmit = (event) => event.preventDefault();
  for (const field of [byId("name"), byId("kit")]) {
    field.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && buttons[0].click());
  }
  byId("phrase-form").onsubmit = (event) => {
    event.preventDefault();
    enter({ do: "recover", text: byId("phrase").value });
  };
  byId("door").hidden = false;
}

function offerField(summary, label, hint) {
  setText("bringing-summary", summary);
  setText("kit-label", label);
  setText("kit-hint", hint);
  byId("bringing").hidden = false;
}

function goOn(notice) {
  inTab.set("link", "");
  return start(notice);
}

function showInvitation(link, { title, entrant, facts, terms, kit, known, name }) {
  const take = () => enter({ do: "accept", link, name: byId("name").value, text: byId("kit").value });
  const decline = button("Decline", async () => {
    const { said, refusal } = await ask({ do: "decline", link });
    inTab.set("link", "");
    showDoor({ title: "Declined", lede: said ?? refusal });
  });
  const buttons = [button("Accept", take, "main"), decline];
  showDoor({ title, lede: `${entrant}.`, facts, terms, buttons, known: known ? `You would fight as ${name}.` : "" });
  offerField("Choose what you bring", "What you bring", kitHint(kit));
}

function showOpenDoor(rooms, notice) {
  if (!rooms.length) {
    const lede = "To play here, open an invitation. "
      + "If you are in a channel with the proctor, send it the word play in private, and it gives you a link.";
    return showDoor({ title: "A fight, in writing", lede, notice });
  }
  const walkIn = (word) => () => {
    inTab.set("room", byId("door-room").value.split(" ")[0]);
    const first = word ? [`!${word} ${byId("kit").value}`.trim()] : [];
    return enter({ do: "walk_in", name: byId("name").value, room: byId("door-room").value }, first);
  };
  byId("door-room").replaceChildren(...rooms.map((room) => new Option(room)));
  byId("door-rooms").hidden = rooms.length < 2;
  showDoor({
    title: "A fight, in writing",
    lede: "Choose a secret move, write your action, and the proctor tells what happens. "
      + "Practise against the proctor, or challenge a friend.",
    buttons: [
      button("Spar", walkIn("spar"), "main"),
      button("Invite", walkIn("invite")),
      button("Just come in", walkIn(""), "plain"),
    ],
    notice,
  });
  offerField("Choose the terms", "Terms", "Such as rules=heroic or weapon=spear.");
}

// Show what a link leads to. One that only signs this browser in needs no tap.
async function openLink(link) {
  const found = await ask({ do: "look", link }), retried = inTab.get("attempt", {}).id;
  if (found.refusal && retried) { // the page was reloaded while it was getting in
    const answer = await ask({ do: "sign_in", link, id: retried });
    inTab.set("attempt", {});
    if (answer.me) inTab.set("me", answer.me);
    if (answer.me) return goOn();
  }
  if (found.refusal) return goOn(found.refusal); // a guest often comes back by the link that they have used
  if (found.own) return goOn("This is your own invitation. Send it to the person whom you want to fight.");
  if (found.kind === "invite") return showInvitation(link, found);
  const signIn = () => enter({ do: "sign_in", link, name: byId("name").value });
  if (found.becomes) {
    const lede = `This is no invitation. It signs this browser in as ${found.becomes}, and you can switch back at the foot of the page.`;
    const buttons = [button(`Stay as ${found.name}`, () => goOn(), "main"), button(`Sign in as ${found.becomes}`, signIn)];
    return showDoor({ title: "Another player's link", lede, buttons, known: `You are ${found.name}.` });
  }
  if (found.kind === "play") return (await signIn()) || goOn(byId("door-refusal").textContent);
  const lede = "This link makes you the host here. You can then rule on fights, and name other proctors.";
  const known = found.known ? `You are ${found.name}.` : "";
  return showDoor({ title: "Welcome, host", lede, buttons: [button("Be the host", signIn, "main")], known });
}
