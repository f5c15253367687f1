"""What the monkey says of tournaments, titles, scenes, seasons and captives."""

FOR_ALL = [
    *["!tourney join", "!tourney ready", "!tourney ready", "!title ready", "!title challenge Crown"] * 3,
    "!tourney leave",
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
    "!tourney new format=double poses=off deadline=1d",
    "!tourney new format=swiss rules=anorak-b poses=off prize=Crown",
    "!tourney new format=robin best=3 start=10m checkin=5m",
    "!tourney new stakes=death as=light blind=on",
    *["!tourney start", "!tourney resume", "!tourney T1 start", "!tourney T2 start"] * 2,
    "!tourney pause",
    "!tourney cancel",
    "!tourney drop {nick}",
    "!tourney award {nick} a reason",
    "!tourney replay",
    "!tourney stand",
    "!tourney set deadline=2h",
    *["!title new Crown stakes=capture poses=off", "!title award Crown {nick}"] * 2,
    "!title drop Crown {nick}",
    "!title vacate Crown",
    "!title retire Crown",
    "!void F{number} a muddle",
]
