"""What an entrant stands to gain, for when the one who rules has entered too."""

from gorbot.standings.tournaments.state import Meeting, Tournament


def faces_a_forfeit(meeting: Meeting, name: str) -> bool:
    return name not in meeting.ready and (meeting.warned is not None or bool(meeting.ready))


def is_late(t: Tournament, name: str) -> bool:
    """Whether a deadline has passed on them, so that a ruling against them is not only a rival's word."""
    meeting = t.meeting_of(name)
    return name in t.missed or (meeting is not None and meeting.overdue and not meeting.fight)


def gains_by_dropping(before: Tournament, after: Tournament, ruler: str, name: str) -> bool:
    """A walkover, now or in a bout that the ruler may yet reach, or a place in the table."""
    if not (before.started and before.is_in(ruler)):
        return False
    was, now = before.bracket, after.bracket
    if any(ruler in m.names and m.result and m != was.matches.get(key) for key, m in now.matches.items()):
        return True
    if not was.eliminates:
        halves = {row.name: row.halves for row in was.table}
        return halves[name] >= halves[ruler] and halves[name] > 0
    own = before.next_match(ruler)
    reached = {own.key, *was.later(own.key)} if own else set()
    return any(match.key in reached and name in match.names for match in was.undecided)
