// What was found, in plain words.

const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

function verdictOf(error) {
  if (error instanceof Unreadable) return { tone: "open", headline: "Cannot check this", sentences: [error.message] };
  const why = error instanceof Unsound ? error.message : "It holds something that no log does.";
  const advice = "If this is the file just as the bot sent it, keep it and your chat log, and dispute the fight.";
  return { tone: "bad", headline: "Not sound", sentences: [why.slice(0, 400), advice] };
}

function verdictOn(fight, chatLogs, chosen) {
  const { log } = fight, story = { title: titleOf(log), setting: settingOf(log), sections: storyOf(fight) };
  const replayed = fight.matrix ? "The scores follow from the moves." : "The scores are not replayed: this page does not know these rules.";
  const partly = `${replayed} The command gorbot verify checks more, as listed below.`;
  let chat;
  try {
    chat = compareChat(fight, chatLogs, chosen);
  } catch (error) {
    if (!(error instanceof Unclear)) throw error;
    const sentences = ["The file agrees with itself, but anyone can write one that does.", error.message, partly];
    const lists = listsFor(fight, new Comparison());
    return { tone: "open", headline: "Not yet compared with what you saw", sentences, lists, story, unclear: error };
  }
  if (chat.mismatches.length) {
    const [{ what, line, recorded }, ...more] = chat.mismatches;
    const sentences = [
      more.length ? `${what} This is the first of ${more.length + 1} differences.` : what,
      "Make sure that both are of the same fight, on the same bot. If so, keep them, and dispute the fight.",
    ];
    const tag = /^\[F\d+ \w+\]/.exec(recorded)?.[0]; // without the narration, so that they line up
    const sides = [
      line ? [`You saw (${line.file}, line ${line.number})`, line.text.slice(Math.max(0, tag ? line.text.indexOf(tag) : 0))] : ["You saw", "(no such line)"],
      ["The file has", recorded || "(no such line)"],
    ];
    return { tone: "bad", headline: "Does not match your chat log", sentences, sides, story };
  }
  const pinned = fight.seals.find(({ n }) => n === chat.reached), complete = pinned === fight.seals.at(-1);
  const sentences = [
    pinned.result ? `${log.id}: ${pinned.result}.` : `Your chat log bears out ${log.id} as far as ${pinned.mark}.`,
    !complete && "It does not confirm what the file says came later. For that, add the bot's last line about the fight.",
    complete && !log.ended && "The fight was still running when this file was made.",
    complete && pinned.n < log.entries.length && "What was written after the last seal is not confirmed.",
    partly,
  ].filter(Boolean);
  const headline = `Matches your chat log${!complete ? " in part" : fight.matrix ? " and the rules" : ""}`;
  return { tone: complete ? "good" : "open", headline, sentences, lists: listsFor(fight, chat), story };
}

function listsFor(fight, chat) {
  return [
    ["Checked", checkedIn(fight, chat)],
    ["Not replayed on this page", uncheckedIn(fight)],
    ["Not compared with your chat log", chat.notes],
  ].filter(([, items]) => items.length);
}

function checkedIn(fight, chat) {
  const { log } = fight, plural = (what) => what.replace(/( of .*)?$/, "s$1");
  const compared = [...tally(chat.compared)].map(([what, count]) => counted(count, what, plural(what)));
  const bot = chat.bot.filter((nick) => nick !== NAMELESS);
  return [
    `The chain of hashes, through ${counted(log.entries.length, "entry", "entries")}.`,
    compared.length && `Against your chat log: ${listed(compared)}.`,
    bot.length && `The bot is taken to be ${listed(bot)}${chat.me && chat.me !== NOBODY ? `, and you to be ${chat.me}` : ""}.`,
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
