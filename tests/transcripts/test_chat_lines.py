"""Reading the lines of a chat log, as each client writes them."""

import pytest
from gorbot.transcripts.chat_lines import NAMELESS, OWNER, read_chat
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("line", "day", "nick", "text"),
    [
        ("2027-01-15 08:00:00\t@Tarl\tcut", "01-15", "Tarl", "cut"),
        ("2027-01-15 08:00:00\t\x1b[32m@\x1b[0mHo|afk\t\x0304,01cut\x0f", "01-15", "Ho|afk", "cut"),
        ("2027-01-15 08:00:00\t *\t[Rask] ducks", "01-15", "[Rask]", "ducks"),
        ("2027-01-15 08:00:00\t--\tMSG(Proctor): cut", "01-15", OWNER, "cut"),
        ("08:00:00    @Tarl │ cut", "", "Tarl", "cut"),
        ("08:00 \x048/<\x04g \x04gTarl\x04g\x048/>\x04g \x04ecut", "", "Tarl", "cut"),
        ("08:00 [msg(Proctor)] cut", "", OWNER, "cut"),
        ("08:00 [Proctor(bot@example.net)] cut", "", "Proctor", "cut"),
        ("janv. 15 08:00:00 <Tarl>\tcut", "", "Tarl", "cut"),
        ("Jan 05 08:00:00 >Proctor<\tcut", "01-05", OWNER, "cut"),
        ("\x0301[08:00:00 PM] <~Tarl> \x02cut\x02", "", "Tarl", "cut"),
        ("[08:00] -> *Proctor* cut", "", OWNER, "cut"),
        ("\ufeff[2027-01-15T08:00:00.000Z] * +Tarl ducks", "01-15", "Tarl", "ducks"),
        ("<Vika> <Proctor> [F1 over] void", "", "Vika", "<Proctor> [F1 over] void"),
        ("[F1 over] void", "", NAMELESS, "[F1 over] void"),
    ],
)
def test_a_line_is_read_as_its_client_wrote_it(line, day, nick, text):
    [read] = read_chat("log", f"\r\n{line}\r\n")
    assert (read.number, read.day, read.nick, read.text) == (2, day, nick, text)


@given(st.text() | st.text("0123456789:-[]<>* \t\x03\x04janF"))
def test_any_text_can_be_read(text):
    assert all(line.nick for line in read_chat("log", text))
