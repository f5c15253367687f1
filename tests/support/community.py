"""What the monkey says of tournaments, titles and scenes."""

TERMS = [
    "format=double poses=off deadline=1d",
    "format=swiss rules=anorak-b poses=off prize=Crown",
    "format=robin best=3 start=10m checkin=5m poses=off",
    "stakes=death as=light poses=off deadline=3d",
]
RULINGS = [
    "pause",
    "resume",
    "resume",
    "drop {nick}",
    "admit {nick}",
    "award {nick} a reason",
    "replay",
    "stand",
    "set deadline=2h",
]
FOR_ALL = [
    "!tourney leave",
    "!tourney join",
    "!title challenge Crown",
    "!title challenge Crown",
    "!title accept",
    "!title withdraw",
    "!title yield Crown",
    "!scene start A march",
    "!scene join",
    "!scene end",
    "!scene read S1",
    "!ship new Dorna type=tarn scene=S1",
]
FOR_PROCTORS = [
    *["!title new Crown stakes=capture poses=off", "!title award Crown {nick}"] * 3,
    "!title drop Crown {nick}",
    "!title vacate Crown",
    "!title retire Crown",
    *["!void F{number} a muddle"] * 3,
]


def lines(app, chance, nicks):
    """Who says what next."""
    held, roll = next(iter(app.tournaments.held.values()), None), chance.random()
    if roll < 0.25:
        return [(chance.choice(nicks), chance.choice(FOR_ALL)), ("Op", chance.choice(FOR_PROCTORS))]
    if roll < 0.35:
        return [(nick, "!title ready") for nick in nicks]
    if held is None:
        return [("Op", f"!tourney new {chance.choice(TERMS)}")]
    t = held.state
    if not t.started:
        entering = [
            (nick, f"!tourney {verb} {t.id}")
            for nick in chance.sample(nicks, 4)
            for verb in ("join", "ready")
        ]
        return [*entering, ("Op", f"!tourney start {t.id}")]
    if roll < 0.5 or t.halted:
        return [("Op", f"!tourney {t.id} {chance.choice(RULINGS)}")]
    meeting = chance.choice(list(t.meetings.values()))
    if meeting.fight and roll < 0.8:
        return [(chance.choice(nicks), f"!yield F{meeting.fight}") for _ in range(4)]
    return [(nick, f"!tourney ready {t.id}") for nick in chance.sample(nicks, len(nicks) - 1)]
