"""A blind fight with all that can go wrong in one, for the checks that must find it honest."""

from hashlib import sha256


def slips_and_halts(scene, rules, move):
    """Tarl slips twice, and is then an hour late to reveal. At last Marcus never reveals, and falls."""

    def commit(number, secret, **moves):
        texts = {name: f"F1 R{number} {name} {sent} {secret}" for name, sent in moves.items()}
        scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
        return {name: f"reveal {text}" for name, text in texts.items()}

    scene.duel(f"rules={rules} poses=off blind=on stakes=death")
    for secret in "ab":
        reveals = commit(1, secret, Marcus=move, Tarl="dance")
        scene.say("Vika", "!score")
        scene.round(**reveals)
    reveals = commit(2, "c", Marcus=move, Tarl=move)
    scene.msg("Marcus", reveals["Marcus"])
    scene.wait("1h")
    scene.say("Tarl", "!score")
    scene.msg("Tarl", reveals["Tarl"])
    scene.msg("Tarl", commit(3, "d", Marcus=move, Tarl=move)["Tarl"])
    scene.wait("2d")
    assert scene.say("Tarl", "!claim").tags[-1] == "[F1 over] Tarl wins"
    scene.say("Op", "!void F1 a muddle")
    scene.say("Tarl", "!dispute no muddle")
    scene.say("Op", "!uphold F1 true")
