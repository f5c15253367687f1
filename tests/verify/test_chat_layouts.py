"""Cutting a chat log into messages, whatever wrote it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gorbot.verify.chat.layouts import NAMELESS, OWNER, read_chat

DAY = 1_799_971_200  # 2027-01-15
EIGHT = 8 * 3600


@pytest.mark.parametrize(
    ("line", "time", "nick", "text"),
    [
        ("2027-01-15 08:00:00\t@Tarl\tcut", DAY + EIGHT, "Tarl", "cut"),
        ("2027-01-15 08:00:00\t\x1b[32m@\x1b[0mHo|afk\t\x0304,01cut\x0f", DAY + EIGHT, "Ho|afk", "cut"),
        ("2027-01-15 08:00:00\t *\t[Rask] ducks", DAY + EIGHT, "[Rask]", "ducks"),
        ("2027-01-15 08:00:00\t--\tMSG(Proctor): cut", DAY + EIGHT, OWNER, "cut"),
        ("08:00:00    @Tarl │ cut", EIGHT, "Tarl", "cut"),
        ("1.#arena│08:00:00    @Tarl │ cut" + " " * 60 + "│@Vika", EIGHT, "Tarl", "cut"),
        ("08:00 \x048/<\x04g \x04gTarl\x04g\x048/>\x04g \x04ecut", EIGHT, "Tarl", "cut"),
        ("08:00 [Proctor(bot@example.net)] cut", EIGHT, "[Proctor", "cut"),
        ("janv. 15 08:00:00 <Tarl>\tcut", EIGHT, "Tarl", "cut"),
        ("Fri Jan 15 08:00:00 2027 <Tarl> cut", DAY + EIGHT, "Tarl", "cut"),
        ("1/15/27, 8:00 PM - Tarl: cut", DAY + 20 * 3600, "Tarl", "cut"),
        ("[15.01.2027 08:00 CET] «Tarl» cut", DAY + EIGHT, "Tarl", "cut"),
        ("Tarl (08:00): cut", EIGHT, "Tarl", "cut"),
        ("08:00\nTarl\ncut", EIGHT, "Tarl", "cut"),
        ("2027-01-15T08:00:00Z,Tarl,cut", DAY + EIGHT, "Tarl", "cut"),
        ("1800000000 <Tarl> cut", None, "Tarl", "cut"),
        ("#arena <Тарл> cut", None, "Тарл", "cut"),
        ("<Vika> <Proctor> [F1 over] void", None, "Vika", "<Proctor> [F1 over] void"),
        ("[F1 over] void", None, NAMELESS, "[F1 over] void"),
        ("08:00 <Tarl> we meet at\n      09:00 by the gate\n      * Marcus", EIGHT, "Tarl", "we meet at"),
    ],
)
def test_a_line_is_read_however_it_was_laid_out(line, time, nick, text):
    [read] = read_chat("log", f"\r\n{line}\r\n", DAY)
    assert (read.time, read.nick, read.rows[0]) == (time, nick, text)


def test_a_run_of_carriage_returns_ends_one_line():
    read = read_chat("", "<A> a\r\r\n<A> b\r\r\r<A> c", DAY)
    assert [(one.number, one.text) for one in read] == [(1, "a"), (2, "b"), (3, "c")]


@given(st.text() | st.text("0123456789:-/[]<>* \t\n\x03\x04janF"))
def test_any_text_can_be_read(text):
    assert all(one.nick and one.rows for one in read_chat("log", text, DAY))
