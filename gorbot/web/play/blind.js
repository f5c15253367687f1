// A blind move in one tap. The browser keeps the secret, and reveals it only once its commitment has been posted.

const MAX_SECRETS = 50;

async function commitTo(fight, order) {
  const text = `F${fight.number} R${fight.round} ${fight.name} ${order} ${randomId()}`, commitment = digest(text);
  const isSafe = keep("secrets", [...kept("secrets", []), { commitment, text, order }].slice(-MAX_SECRETS));
  if (!isSafe && !(await confirmed("This browser cannot store your secret move, so a reload would lose it. Go on?"))) return;
  await send({ box: "button", text: `!commit F${fight.number} ${commitment}`, fight: fight.number, stamp: fight.stamp });
}

const secretOf = ({ blind }) => kept("secrets", []).find(({ commitment }) => commitment === blind?.committed);

const revealed = new Set();

function revealIfDue(fight) {
  const secret = secretOf(fight);
  if (!secret || fight.awaits !== "reveal" || fight.blind.posted[fight.name] !== secret.commitment) return;
  if (!revealed.has(secret.commitment)) command(`!reveal ${secret.text}`, fight.number);
  revealed.add(secret.commitment);
}

function blindNote(fight) {
  if (!fight.blind?.committed || fight.locked) return "";
  const secret = secretOf(fight);
  return secret
    ? `Your move is sealed: ${secret.order}. This browser reveals it once everyone has chosen.`
    : "Your move is sealed, but its secret is not in this browser. Reveal it from where you made it.";
}
