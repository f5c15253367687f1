def test_a_duel_that_has_grown_is_shown_as_a_brawl(public):
    scene, reader = public()
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    assert "F1 · Duel" in reader.words("/fights/F1")
    scene.say("Vika", "!join Tarl")
    scene.round(Marcus="!admit", Tarl="!admit")
    assert "F1 · Brawl" in reader.words("/fights/F1") and "The duel is now a brawl." in reader.words(
        "/fights/F1"
    )
    assert "F1 · Brawl" in reader.words("/fights")
