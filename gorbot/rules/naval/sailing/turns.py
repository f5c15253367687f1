"""Taking a post: its time, its actions, its flags, and the turn that follows."""

from collections.abc import Callable

from gorbot.base.notes import Note, note
from gorbot.rules.model import Turn
from gorbot.rules.naval import views
from gorbot.rules.naval.sailing import engagements, logbook
from gorbot.rules.naval.state import BaseSea, Post, Ship
from gorbot.rules.naval.tables import NavalTables


def take_post(
    tables: NavalTables,
    sea: BaseSea,
    post: Post,
    now: int,
    trial: bool,
    flag: Callable[[NavalTables, Post, Ship, Ship, int], Post],
    threatens: Callable[[NavalTables, Post, Ship], bool],
) -> Turn[BaseSea]:
    captain, engagement = sea.player(post.by), sea.engagement(post.by, post.to)
    owed = engagement is not None and engagement.turn == post.by
    beats: list[Note] = []
    post = post.but(number=sea.posts + 1, marked=post.marked or captain.marking)
    if owed or not trial:  # a trial out of turn is for a clock that has not started
        post = engagements.timed(sea, post, now)
    if post.lateness == "void" and engagement and owed:  # it came before the alarm was heard
        sea, beats = engagements.lapse(tables, sea, engagement, now)
    attacks = sum((threat.by, threat.at) == (post.to, post.by) for threat in sea.waters.threats)
    attacks = attacks or bool(engagement and owed and engagement.threatened)
    sea = logbook.enter(tables, sea.with_player(captain.but(marking=False)), post)

    ship, foe = sea.waters.ship(post.by), sea.waters.ship(post.to)
    post = flag(tables, sea.log[-1], ship, foe, attacks)
    sea = sea.but(log=(*sea.log[:-1], post), posts=post.number, tally=())
    sea, started = engagements.answered(sea, post, threatens(tables, post, foe), now)

    goes_on = not (ship.fate or foe.fate or sea.waters.is_boarding(post.by))
    following = sea.engagement(post.by, post.to)
    line = views.judged(post, following.turn if following and goes_on else "")
    beats += views.renumbering(post)
    return Turn(
        sea,
        beats + started if goes_on else beats,
        [views.chart(tables, sea.waters, post.by, alone=True)],
        f"P{post.number}",
        line,
        on_ignored(post),
    )


def on_ignored(post: Post) -> list[Note]:
    typed = [f"[{text}]" for text in post.ignored]
    return [note("naval.post.ignored", typed=typed)] if typed else []
