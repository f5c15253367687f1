"""Printing and verifying the journal of a tournament, a title or a scene."""

from collections.abc import Iterator
from pathlib import Path

from gorbot.app import SERIES
from gorbot.cli.common import fail, local_settings
from gorbot.config.files import text_opener
from gorbot.features.tournaments.model.state import Played, Tournament
from gorbot.store.database import read_database
from gorbot.store.series import SeriesJournals, every_journal
from gorbot.verify.faults import Unsound
from gorbot.verify.file import MAX_FILE, verify_file
from gorbot.verify.series import Replayed, as_json, as_text


def stored_log(letter: str, number: int, form: str, config: Path | None, spectator: bool) -> str:
    series = SERIES[letter]
    if form == "html":
        fail(f"A {series.noun}'s log comes as text or json.")
    if spectator and form == "json":
        fail(
            f"A {series.noun}'s JSON cannot leave out what people wrote, so its spectator's copy is text only."
        )
    with read_database(local_settings(config).data_dir) as db:
        if (letter, number) not in every_journal(db):
            fail(f"There is no {series.noun} {letter}{number}.")
        entries = SeriesJournals(db, series).read(number)
        return as_json(series, entries) if form == "json" else as_text(series, entries, spectator)


def sound(replayed: Replayed, folder: Path) -> list[str]:
    """Word the verdict on a sound series. Check any fights of a tournament that are in `folder`, or raise Unsound."""
    state, listing = replayed.state, replayed.series.listing(replayed.state)
    ending = f"{listing.winner} wins" if listing.winner else "over"
    standing = "open" if listing.open else ending
    if replayed.pinned is None:
        pin = f"Its last seal is {replayed.head[:16]}. Give --seal from your own log, to show that it is what you saw."
    elif replayed.pinned == replayed.length:
        pin = "Your seal pins all of it."
    else:
        pin = f"Your seal pins its first {replayed.pinned} entries."
    fights = list(_fights(state, folder)) if isinstance(state, Tournament) else []
    return [
        f"SOUND: {state.id}, {listing.name}: {standing}. All {replayed.length} entries hold together.",
        pin,
        *fights,
    ]


def _fights(t: Tournament, folder: Path) -> Iterator[str]:
    sealed = {f"F{number}": played for number, played in t.fights.items() if played.seal}
    beside = {fight: played for fight, played in sealed.items() if (folder / f"{fight}.json").is_file()}
    for fight, played in beside.items():
        _check_fight(t, fight, played, folder / f"{fight}.json")
    if beside:
        yield f"The transcripts beside it agree with it: {len(beside)} of its {len(sealed)} fights."
    if others := [f"{fight} {played.seal}" for fight, played in sealed.items() if fight not in beside]:
        yield f"It pins these fights, whose transcripts are not beside it: {', '.join(others)}."


def _check_fight(t: Tournament, name: str, played: Played, file: Path) -> None:
    try:
        fight = verify_file(text_opener(file, MAX_FILE), played.seal).pinned_fight
    except Unsound as error:
        raise Unsound(f"{file.name}, beside it, is not the fight that it pins: {error}") from None
    assert fight is not None
    winners = [one for one in fight.ended.winners if one in played.names] if fight.ended else None
    conditions = t.opened.conditions
    agreed = (name, t.id, conditions.pack, conditions.terms, [played.winner] if played.winner else [])
    same = (fight.id, fight.part_of, fight.pack, fight.terms, winners) == agreed
    if not same or any(
        one not in fight.players or fight.players[one].kit != t.entrants[one].kit for one in played.names
    ):
        raise Unsound(f"{name} did not have the terms, the fighters or the winner that {t.id} says")
