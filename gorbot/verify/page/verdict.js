// What was found, in plain words.

const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

const TONES = { Sound: "good", "NOT SOUND": "bad", "NOT CONFIRMED": "open", "NOT CHECKED": "open" };
const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, ".");

const fightIn = (text) => `F${/"fight": ?(\d{1,9})/.exec(text)?.[1] ?? ""}`;

// These two follow gorbot/verify/checking.py.
function answerTo(error, fight) {
  if (error instanceof Unreadable || error instanceof Unclear) return { word: "NOT CHECKED", what: sentence(error.message), unclear: error };
  const result = new Comparison(fight), { event, at } = error.entry ?? {};
  const said = error instanceof Unsound ? error.message.slice(0, 400).replace(/\.$/, "") : "it holds something that no log does";
  if (isObject(event)) {
    const name = [event.name, event.by].find((one) => typeof one === "string") ?? "", problem = said.slice(said.indexOf(": ") + 2);
    const values = { where: where(String(error.mark), name, String(event.kind), String(at)), problem };
    result.find(problem === "it has been changed" ? "changed" : "wrong", 0, null, String(event.text || event.reason || "").slice(0, 2000), values);
  } else result.find("broken", 0, null, "", { problem: said.replace(/^./, (first) => first.toLowerCase()) });
  const [found] = result.mismatches;
  return { ...found, word: "NOT SOUND", sides: found.sides.slice(1), lists: [["What the check found", [`${said}.`]]] };
}

function answerOf(claims, chat) {
  const whose = chat.nicks.length ? say("taken_for", { nicks: listOf(chat.nicks) }) : "";
  const more = [...(chat.bot.length && chat.compared.size ? [say("compared", { bot: listOf(chat.bot), me: whose, tally: chat.tally() })] : []), ...chat.notes];
  const findings = chat.mismatches.length ? chat.mismatches : chat.doubts;
  if (findings.length) {
    const others = distinct(findings.map(({ what }) => what)).slice(1, 4).map((what) => say("also", { what }));
    return { ...findings[0], word: chat.mismatches.length ? "NOT SOUND" : "NOT CONFIRMED", more: [...others, ...more] };
  }
  const reached = claims.seals.get(chat.seal) ?? 0, result = claims.results.get(reached), last = [...claims.results.values()].at(-1);
  const later = result === last ? claims.disputed > reached && "disputed" : last === "void" ? "voided" : "restored";
  const reach = !reached ? "alone" : !result ? "early" : chat.onlyScores ? "scores" : !chat.me.length ? "watched" : chat.onDiscord ? "pressed" : "whole";
  const values = {
    title: `${claims.id}, ${claims.players.join(" v ")}`, result, later: WORDS.sound[later] ?? "", me: listOf(chat.me),
    round: roundOf(claims.marks.get(reached) ?? "").toLowerCase(), what: chat.compared.has("score") ? "scores" : "seals",
  };
  const [what, advice] = WORDS.sound[reach].map((text) => filled(text, values));
  return { word: "Sound", what, advice, sides: [], more: [asPlayed(claims), ...more], tone: reach === "whole" ? "good" : "open" };
}

function verdictOn(fight, chatLogs, bot, me) {
  const { log } = fight, story = { title: titleOf(log), setting: settingOf(log), sections: storyOf(fight) };
  const lists = [["Checked", checkedIn(fight)], ["Not replayed on this page", uncheckedIn(fight)]], claims = new Claims(fight);
  const limit = !fight.matrix && "This page does not know these rules, so it takes each round's outcome as written. The command gorbot verify replays them.";
  try {
    const chat = chatLogs.some(({ text }) => text.trim()) ? compareChat(claims, chatLogs, bot, me) : new Comparison(log.id);
    const unclear = !chat.onlyScores && !chat.me.length && { ask: "me", options: chat.choices };
    return { ...answerOf(claims, chat), limit, lists, story, unclear };
  } catch (error) {
    if (error instanceof Unclear) return { ...answerTo(error), lists, story };
    throw error;
  }
}

function checkedIn(fight) {
  const { log } = fight;
  return [
    `The chain of hashes, through ${counted(log.entries.length, "entry", "entries")}.`,
    fight.shipped && `The tables are those of the ${log.opened.pack} rules, as the project ships them.`,
    fight.matrix && `${counted(fight.steps, "step")}, replayed by the three-move rules.`,
    fight.rolls && fight.seed !== undefined && `${counted(fight.rolls, "roll")} of the dice, against the seed.`,
    "Adjustments against rulings, removals against leavings, and late moves against the clock.",
    log.whole && `The moves played against those locked${log.opened.terms.blind ? " and committed" : ""}.`,
  ].filter(Boolean);
}

function uncheckedIn(fight) {
  const { log } = fight, withheld = log.entries.filter(({ event }) => !event).length;
  const unreleased = log.entries.filter(({ words }) => words?.some(isWithheld)).length;
  return [
    !fight.matrix && `The ${log.opened.pack} rules: what fighters brought, what their words and standing orders meant, their turns and timed posts, which dice were due, the scores and the result.`,
    !fight.shipped && `The tables: rules=${log.opened.pack} is no pack that this page knows, so they are taken as written.`,
    withheld && `${counted(withheld, "private entry", "private entries")}, withheld from this copy: the moves as typed and their receipts.`,
    unreleased && `The words of ${counted(unreleased, "entry", "entries")}, which their writers have not released.`,
    fight.rolls && log.ended && fight.seed === undefined && "The dice, since words that feed them are withheld.",
    fight.rolls && !log.ended && "The dice, whose seed is secret until the fight ends.",
    fight.automatic.size && `The moves that the bot chose for ${listed([...fight.automatic])}.`,
    fight.looseMoves && `The typed words of ${counted(fight.looseMoves, "move")}, in a spelling that this page does not read.`,
    fight.slipped.size && "Whether a reveal that is called a slip held a legal move, unless that is plainly spelt.",
    "Whose turn it was to write, the clock for writing, and why any clock was stopped.",
    "Whether each pause, adjournment, forfeit, withdrawal, joining and ruling was allowed.",
    "Bonuses for past wins, and the bot's narration.",
    "Whether the host read moves or foresaw dice, which no log can show.",
  ].filter(Boolean);
}
