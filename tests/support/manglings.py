"""What happens to an honest chat log on its way to a checker."""

import textwrap

from tests.support.chat_logs import ARENA, BOT, CLIENTS, saved


def split(seen, random):
    """A client or a relay sends long lines in pieces."""
    width = random.choice([120, 200, 400])
    for line in seen:
        mark = "/me " * line.text.startswith("/me ")
        pieces = textwrap.wrap(line.text.removeprefix(mark), width, break_on_hyphens=False)
        yield from (line._replace(text=mark + piece) for piece in pieces or [""])


def repeated(seen, random):
    """A bouncer plays a stretch again, and the bot says a line twice after a crash."""
    stop = random.randint(0, len(seen))
    again = seen[:stop] + seen[max(0, stop - random.randint(1, 12)) :]
    return [line for line in again for _ in range(1 + (line.nick == BOT and random.random() < 0.1))]


def restamped(seen, random):
    """In another zone, and by a clock that is a little out."""
    shift = random.choice([-11, -5, 0, 1, 5.5, 13]) * 3_600_000 + random.randint(-300_000, 300_000)
    return [line._replace(at=int(line.at + shift)) for line in seen]


def wrapped(text, random):
    """As a window shows it: broken between words, or wherever the row ends."""
    width, indent = random.choice([70, 80, 110]), random.choice([2, 17]) * " "
    rows = text.splitlines()
    if random.random() < 0.3:
        return "".join(row[at : at + width] + "\n" for row in rows for at in range(0, len(row), width))
    options = {"subsequent_indent": indent, "expand_tabs": False, "replace_whitespace": False}
    return "".join(textwrap.fill(row, width, break_on_hyphens=False, **options) + "\n" for row in rows)


def trimmed(text, random):
    """Either end is cut off, anywhere, and perhaps a stretch or rows here and there are missing."""
    kept = random.choice([1, 1, 0.7])
    rows = [row for row in text.splitlines(keepends=True) if kept == 1 or random.random() < kept]
    if random.random() < 0.5:
        start = random.randint(0, len(rows))
        del rows[start : start + random.randint(1, 6)]
    text = "".join(rows)
    start, stop = sorted(random.randint(0, len(text)) for _ in range(2))
    return text[start * (random.random() < 0.5) : stop if random.random() < 0.5 else None]


def mangled(seen, userhost, random, whole):
    """One player's logs, by name. If they are to be `whole`, nothing is cut from them."""
    client = random.choice(list(CLIENTS))
    seen = [line for line in seen if line.window in (ARENA, userhost)]
    windows = [[line for line in seen if line.window == one] for one in (ARENA, userhost)]
    windows = [seen] if random.random() < 0.3 else random.sample(windows, 2)
    texts = []
    for window in windows:
        for change in (split, repeated, restamped):
            window = list(change(window, random)) if random.random() < 0.4 else window
        text = saved(window, client)
        text = wrapped(text, random) if random.random() < 0.4 and client != "time last" else text
        texts.append(text if whole else trimmed(text, random) + "\n")
    return (
        {"pasted": "".join(texts)} if random.random() < 0.4 else {f"{n}.log": t for n, t in enumerate(texts)}
    )
