"""Guessing whether a line or a paragraph in a channel is a pose, and giving the way to log it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gorbot.commands.request import Request
from gorbot.engine.sittings import Sitting
from gorbot.fights.writing import poses
from gorbot.fights.writing.lines import Sort
from gorbot.fights.writing.marks import without_arrow
from gorbot.parsing import calls
from gorbot.parsing.prose import sort_of
from gorbot.platforms.seam import Heard


def guess_sort(request: Request, seats: Sequence[tuple[Sitting, str]], message: Heard) -> Sort:
    """Guess whether a line is a pose. One that opens with `>` may be, unless it quotes someone else."""
    network, text = request.network, without_arrow(message.text)
    names = [
        name for sitting, _ in seats for name in (*sitting.parties, *sitting.fight.players, *sitting.nicks())
    ]
    if seats and (addressed := network.link.user(text.partition(":")[0])):
        names.append(addressed.nick)  # so that a word to a bystander is known for one
    sort = sort_of(message.text, message.action, names)
    if text == message.text or message.action:
        return sort
    if network.overheard.is_anothers(request.channel or "", request.user.nick, text):
        return Sort.ASIDE
    # It may quote an older line, as a client shows one. If it is a pose after all, `!done` mends that.
    named = network.link.user(text.lstrip("* ").partition(" ")[0].rstrip(":"))
    return Sort.REMARK if sort is Sort.PROSE and named and named.session != request.user.session else sort


def as_a_line(message: Heard, sort: Sort) -> Callable[..., None]:
    text = calls.for_journal(message.text)
    return partial(
        poses.write, text=text, action=message.action, may_be_split=message.may_be_split, sort=sort
    )


def as_paragraphs(
    request: Request, seats: Sequence[tuple[Sitting, str]], whole: Heard
) -> Callable[..., None]:
    each = (replace(whole, text=text) for text in whole.text.split("\n"))
    sorted_out = [(calls.for_journal(one.text), guess_sort(request, seats, one)) for one in each]
    return partial(poses.write_message, paragraphs=sorted_out)
