// Cutting a copy of Discord's window, or DiscordChatExporter's plain text, into one message for each paragraph.

const isFromDiscord = (claims, text) => FIND.channel_number.test(claims.opened.channel) && FIND.discord.test(text);
const mayBeTyped = (claims, text) => FIND.channel_number.test(claims.opened.channel) && (FIND.discord.test(text) || FIND.bare_tag.test(text));

function readDiscord(claims, file, text) {
  const rows = plainRows(text).map((row, at) => [at + 1, row.replace(EVERY.markdown, "").trim()]).filter(([, row]) => row);
  const blocks = blocksIn(rows), written = new Set(claims.acts.map(({ key }) => key)), speakers = new Set(blocks.map(({ name }) => name));
  const nicks = new Map([...claims.names, ...claims.proctors].map((name) => [squashed(name), name.replaceAll(" ", "_")]));
  const isTimed = rows.some(([, row]) => FIND.bracketed.test(row));
  return blocks.flatMap((block) => {
    const said = block.rows.filter(([, row]) => !FIND.of_the_window.test(row)), quoted = said.at(-2)?.[1] ?? "";
    if (quoted && (FIND.mention.test(quoted) || speakers.has(quoted)) && !written.has(keyOf(quoted))) said.splice(-2);
    if (said.some(([, row]) => FIND.edited.test(row) || FIND.transcript.test(row))) return [];
    const shown = nicks.get(squashed(block.name)) ?? block.name.trim().replace(/\s+/g, "_"), nick = stemOf(shown) ? shown : `someone${shown}`;
    return said.map(([number, row]) => new ChatLine(nick, row, row, { file, number, time: isTimed ? block.time : null, window: 0, onDiscord: true }));
  });
}

function blocksIn(rows) {
  const timed = rows.map(([, row]) => FIND.bracketed.exec(row)).filter((stamp) => stamp && !FIND.date.test(stamp[1])), headings = rows.filter(([, row]) => FIND.dashed.test(row));
  const isCompact = timed.filter((stamp) => FIND.before_a_colon.test(stamp[6])).length > headings.length || (timed.length && !headings.length);
  const blocks = [{ name: NAMELESS, time: null, rows: [] }], bare = (name) => name.replace(EVERY.beside_a_name, "");
  const begin = (name, stamp) => blocks.push({ name, time: timeOfDay(stamp), rows: [] }), pop = () => blocks.at(-1).rows.pop()?.[1] ?? "";
  for (let [number, row] of rows) {
    const heading = FIND.dashed.exec(row), stamp = FIND.bracketed.exec(row);
    if (heading) {
      const name = bare(heading[1] ?? "") || pop();
      begin(bare(!heading[1] && FIND.badge.test(name) ? pop() : name), heading);
      continue;
    }
    if (stamp) {
      const isExported = FIND.date.test(stamp[1]);
      begin(isExported ? bare(stamp[6]) : blocks.at(-1).name, stamp);
      row = isExported ? "" : stamp[6];
    }
    const last = blocks.at(-1), said = isCompact && !last.rows.length && FIND.before_a_colon.exec(row);
    if (said) [last.name, row] = [bare(said[1]), said[2]];
    if (row && (last.rows.length || !FIND.badge.test(row))) last.rows.push([number, row]);
  }
  return blocks;
}
