from gorbot.engine.chores.runner import Chores
from tests.support.hosting import holding


def do_chores(city):
    chores = Chores(city.app, None)

    async def work():
        while await chores.file_fight() or await chores.watch_database():
            pass

    with city.in_real_time():
        city.loop.run_until_complete(work())


def test_forget_me_leaves_the_id_in_no_file(city):
    warden, arena, folder = city.warden, city.arena, city.settings.data_dir
    city.duel("stakes=honor", against=warden)
    city.press(city.tarl, "cut to head")
    city.after(warden.dm("thrust"))
    city.after(city.tarl.say(arena, f"*He lunges at {warden.mention}.*"))
    city.after(warden.say(arena, f"*He stabs.* (({warden.id} is my id))"), 5)
    city.after(warden.slash(arena, "yield"), 5)
    city.duel()
    city.after(warden.say(arena, f"!adjust {city.marcus.mention} -1 the fall"), 5)
    city.after(warden.say(arena, "!void F2 a poor show"), 5)
    for person, line in ((warden, "new name=Cup"), (warden, "join"), (city.tarl, "join"), (warden, "start")):
        city.after(person.say(arena, f"!tourney {line}"), 3)
    city.after(warden.say(arena, "!tourney cancel"), 5)
    assert city.fight(2).ended and "tourney ready" in city.told(warden)
    do_chores(city)
    traces = str(warden.id), str(warden.dm_channel.id)
    assert {name.partition("/")[0].partition("-")[0] for name in holding(folder, *traces)} <= {
        "gorbot.db",
        "backups",
    }
    assert holding(folder, str(warden.id))

    city.after(warden.dm("forget me"), 5)
    assert "Done" in warden.dms[-1].content
    do_chores(city)
    city.wait(60)
    assert holding(folder, *traces) == []
    assert not [path for path in folder.rglob("*.db") if warden.id.to_bytes(8, "big") in path.read_bytes()]
