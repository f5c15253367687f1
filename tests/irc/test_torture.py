from benchmarks.torture import torture


def test_a_short_torture_loses_nothing():
    counts = torture(faults=8, fights=4, seed=3)
    assert counts["kills"] + counts["connection cuts"] == 8
    assert counts["transcripts verified"] >= 4
    assert counts["receipts kept"] == 2 * counts["rounds resolved once and seen"]
