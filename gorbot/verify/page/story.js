// A log laid out for reading: sections of rows, each with a style, a text, and perhaps its writer.

const scoreText = (score) => score.map(({ label, shown }) => `${label} ${shown}`).join(" | ");

function headingOf(mark) {
  return mark === "R0" ? "Opening" : mark.replace(/^R/, "Round ").replace(/^P/, "Post ");
}

function titleOf({ id, opened }) {
  return `${id}: ${[...new Set(opened.players.map(({ side }) => side))].join(" v ")}`;
}

// A length of time in its two largest units.
function spanOf(time) {
  const parts = [[time / DAY, "d"], [(time % DAY) / HOUR, "h"], [(time % HOUR) / MINUTE, "m"], [(time % MINUTE) / 1000, "s"]];
  return parts.filter(([amount]) => amount >= 1).slice(0, 2).map(([amount, unit]) => Math.floor(amount) + unit).join("");
}

// As the challenge showed them.
function termsOf({ pack, contest, terms: { stakes, clock, poses, blind, join = "open", place, own } }) {
  return [
    `rules=${pack} stakes=${stakes}`,
    clock && `clock=${spanOf(clock)}`,
    !poses && "poses=off",
    blind && "blind=on",
    join !== "open" && contest !== "duel" && `join=${join}`,
    place && `place=${place}`,
    ...keysOf(own).map((term) => `${term}=${own[term]}`),
  ].filter(Boolean).join(" ");
}

function settingOf({ opened, entries }) {
  const when = new Date(entries[0].at).toISOString().slice(0, 16).replace("T", " ");
  return `Opened by ${opened.by} in ${opened.channel_name || opened.channel}, ${when} UTC, with ${termsOf(opened)}.`;
}

// Format 1 holds no sentences of the bot's.
function plainly(event) {
  const { kind, name, by, reason, player } = event, because = reason ? `: ${reason}` : ".";
  switch (kind) {
    case "accepted": return `Accepted by ${player.name}.`;
    case "joined": return `${player.name} joins.`;
    case "luck": return `${name} stirs the dice.`;
    case "left": return `${name} has ${event.fate}.`;
    case "auto": return `${name} lets the bot choose the moves.`;
    case "voted": return `${name} votes to ${event.motion}.`;
    case "halted": return `The fight is ${event.how}.`;
    case "resumed": return "The fight resumes.";
    case "ruled": return `${by} rules: ${`${event.ruling} ${event.detail ?? ""}`.trim()}${because}`;
    case "disputed": return `${name} disputes the result${because}`;
    case "reviewed": return `${by} ${event.upheld ? "upholds" : "voids"} the result${because}`;
    case "revived": return `${by} revives ${name}.`;
    default: return kind === "ended" ? reason : "";
  }
}

const shownOf = (text) => (text === KNOWN.withheld ? "" : text);

function rowsOf(event, seal) {
  const sealed = seal ? [`seal ${seal.seal}`] : [];
  switch (event.kind) {
    case "posed":
    case "reacted": {
      const label = event.last_words ? "last words" : event.kind === "reacted" ? "reaction" : event.part;
      const shown = ["last words", "reaction", "call", "order"].includes(label);
      return [{ style: "pose", text: shownOf(event.text) || event.bare || event.text, who: event.name + (event.action ? "" : ":"), label: shown && label }];
    }
    case "played": {
      const score = event.line || ((event.mark || event.cause.step === "adjust") && scoreText(event.score ?? []));
      return [
        { style: "call", text: shownOf(event.call) || event.unquoted },
        ...(event.why ?? []).filter((text) => shownOf(text) && !event.call?.includes(text)).map((text) => ({ style: "aside", text })),
        { style: "aside", text: event.rolls?.length && `Dice: ${event.rolls.map(([sides, face]) => `d${sides}=${face}`).join(", ")}` },
        { style: "score", text: [score, ...sealed].filter(Boolean).join(" | ") },
      ];
    }
    case "sealed":
      return [{ style: "score", text: sealed.join("") }];
    case "commitments":
      return [...mapOf(event.digests)].map(([name, sent]) => ({ style: "aside", text: `${name} committed ${sent}` }));
    default: {
      const style = ["ruled", "ended", ...AFTERWARDS].includes(event.kind) ? "ruling" : "aside";
      const said = event.said && event.ruling === "verb" ? `${event.by} rules: ${event.detail}` : shownOf(event.said);
      return [{ style, text: said || plainly(event) }, { style: "aside", text: event.aside }, { style: "score", text: seal && `${seal.result} | ${sealed}` }];
    }
  }
}

function storyOf(fight) {
  const { entries, ended, opened } = fight.log, seals = new Map(fight.seals.map((seal) => [seal.n, seal]));
  const moved = new Set(entries.map(({ event }) => event?.was)); // `!done` made a pose of these
  const sections = [];
  const lastWritten = new Map(); // by writer, to join the rest of a line that a client split
  let rows = [];
  for (const { n, event } of entries) {
    if (!event || (KNOWN.private.includes(event.kind) && event.kind !== "argued") || moved.has(n)) continue;
    const added = rowsOf(event, seals.get(n)).filter(({ text }) => text);
    if (added[0]?.who) {
      const begun = event.joins && lastWritten.get(event.name);
      if (begun && shownOf(begun.text) && shownOf(added[0].text)) begun.text += ` ${added.pop().text}`;
      else lastWritten.set(event.name, added[0]);
    }
    if (["accepted", "luck"].includes(event.kind) && fight.rolls) added.push({ style: "aside", text: `Into the dice: "${event.text ?? ""}"` });
    const trailing = event.kind === "reacted" || event.part === "tail";
    (trailing && !rows.length && sections.length ? sections.at(-1).rows : rows).push(...added);
    if (event.mark) {
      sections.push({ heading: headingOf(event.mark), rows });
      rows = [];
    }
  }
  if (rows.length) sections.push({ heading: ended ? "The end" : sections.length ? "Since then" : `The challenge by ${opened.by}`, rows });
  return sections;
}
