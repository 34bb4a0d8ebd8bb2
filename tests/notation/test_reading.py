import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from durak import InvalidInput
from durak.notation import IllegalGame, UnreadableGame, check, read
from durak.notation.words import MAX_BYTES
from tests.support.written import EXAMPLE, changed

ACE = "\N{CYRILLIC CAPITAL LETTER TE}"
RUSSIAN = {
    "J": "\N{CYRILLIC CAPITAL LETTER VE}",
    "Q": "\N{CYRILLIC CAPITAL LETTER DE}",
    "K": "\N{CYRILLIC CAPITAL LETTER KA}",
    "A": ACE,
}
KNOWN = changed("? ? ? ? ? ? ? ? ? AS", "10D QD AD JH QH KH AH 9S 10S AS").replace(
    "? ? ? ?", "JC KC AC KS"
)


def respelled(spell):
    text = EXAMPLE
    for rank in ("10", "9", "J", "Q", "K", "A"):
        for suit, symbol in zip("CDHS", "♣♦♥♠", strict=True):
            text = text.replace(f" {rank}{suit}", f" {spell(rank, suit, symbol)}")
    return text


def test_the_example_is_legal_and_the_report_says_what_it_trusts():
    report = check(EXAMPLE)
    assert (report.verdict, report.players, report.notes) == ("legal", ("North", "South"), ())
    [round] = report.rounds
    assert round.hands[1] == ("10C", "JD", "?", "?", "?", "?")
    assert (round.trump, round.ended) == ("AS", False)
    assert ["13 cards" in report.unchecked[0], "lead" in report.unchecked[1]] == [True, True]
    assert check(KNOWN).legal and check(KNOWN).unchecked == ()


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE.upper(),
        EXAMPLE.lower(),
        EXAMPLE.replace(" ", " \t\u00a0").replace("=", " = ").replace(":", " :"),
        EXAMPLE.replace(", ", ",").replace(": ", ":").replace("9C 9D", "9C9D"),
        EXAMPLE.replace(",", ";").replace("? ?", "?, ?"),
        EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        EXAMPLE.replace("\n", "\r").encode("utf-16"),
        "\ufeff" + EXAMPLE.replace("\n", ",  # so\n\n"),
        EXAMPLE.replace("North", '"North"'),
        changed("Trump: AS\n", ""),
        changed("10C\n", "10C, North end attack\n"),
        respelled(lambda rank, suit, symbol: f"{rank}{symbol}\ufe0f"),
        respelled(lambda rank, suit, symbol: f"{rank} {suit}".replace("10", "T")),
        respelled(lambda rank, suit, symbol: RUSSIAN.get(rank, rank).lower() + symbol),
    ],
    ids=lambda text: "",
)
def test_spelling_makes_no_difference(text):
    report = check(text)
    assert (report.fault, report.rounds, report.notes) == (None, check(EXAMPLE).rounds, ())


def test_the_two_letters_t_are_pointed_out_where_they_could_be_confused():
    russian = respelled(lambda rank, suit, symbol: RUSSIAN.get(rank, rank) + suit)
    note, _ = check(changed("10H", "TH", russian)).notes
    assert note.startswith("Line 5: Latin T is read as the ten")
    [note] = check(changed("10H", f"{ACE}H")).notes
    assert note.startswith(f"Line 5: Cyrillic {ACE} is read as the ace")
    at_fault = check(changed("defend 10C", f"defend {ACE}S", russian))
    assert at_fault.verdict == "illegal" and at_fault.notes[0].startswith("Line 9: Cyrillic")


@pytest.mark.parametrize(
    ("old", "new", "line", "fix"),
    [
        ("# Any", "\x1b[32m# Any", 1, "'\\x1b[32m' is not a header"),
        ("perevodnoy", "perevodnoi", 2, "Did you mean perevodnoy?"),
        ("deck_size", "decksize", 2, "Did you mean deck_size?"),
        ("=24", "=25", 2, "use 24, 32, 36, 52"),
        ("=24", "=24 players=3", 2, "leave players= out"),
        ("=24", "=24 packs=spades", 2, "--rule-pack"),
        ("Players: North, South", "Players: North South", 3, "with commas"),
        ("Players: North, South", "Players: North, NORTH", 3, "a name of their own"),
        ("Players: North, South", 'Players: North, "South', 3, "end the name"),
        ("Players: North, South\n", "", 2, "Players: North, South"),
        ("Trump:", "Trumps:", 4, "Did you mean Trump?"),
        ("Trump: AS", "Trump: SA", 4, "Did you mean AS?"),
        ("Trump: AS", "Trump: AS\nTrump: KS", 5, "keep one"),
        ("10H", "1OH", 5, "Did you mean 10H?"),
        ("10H", "10\N{CYRILLIC CAPITAL LETTER EN}", 5, "10H, in Latin letters"),
        ("Hand South", "Hand Suoth", 6, "Did you mean South?"),
        ("9D, South defend JD", "9D South defend JD", 9, "Put a comma"),
        ("attack KC", "attacks KC", 10, "Did you mean attack?"),
        ("attack KC", "attack ?", 10, "name it"),
        ("attack KC", "attack", 10, "needs a card"),
        ("North take", "North pass", 10, "Did you mean end_attack?"),
        ("North take", "Nroth take", 10, "Did you mean North?"),
        ("North take", "North: take", 10, "A move has no colon"),
    ],
)
def test_a_mistake_names_the_line_and_suggests_the_fix(old, new, line, fix):
    report = check(changed(old, new))
    assert (report.verdict, report.fault.line, report.fault.rule) == ("unreadable", line, None)
    assert fix in report.fault.detail


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (lambda: EXAMPLE + "\n" * MAX_BYTES, 1, "4 MiB"),
        (lambda: "nonsense\n" + "x" * 20_001, 2, "20,000"),
        (lambda: EXAMPLE + "Trump: AS\nnonsense\n" * 256, 521, "256 rounds"),
        (lambda: changed("South", "x" * 101), 3, "100 characters"),
        (lambda: changed("Trump: A", f"Trump: {ACE}").encode("cp1251"), 4, "UTF-8"),
        (lambda: "# only this", 1, "no game"),
    ],
)
def test_a_text_past_a_limit_is_refused_before_it_is_played(text, line, cause):
    fault = check(text()).fault
    assert fault.line == line and cause in fault.detail


def test_reading_gives_the_game_where_the_text_stops():
    game = read(KNOWN)
    assert game.view(1)["you"]["hand"] == ["JC", "AC", "10D", "QD", "KS"]
    assert [str(action) for action in game.legal_actions] == ["attack KS", "end_attack"]
    game.play("end_attack")
    assert "KC" in game.view(0)["you"]["hand"]


def test_reading_raises_a_different_error_for_each_way_to_fail():
    with pytest.raises(UnreadableGame, match="Line 10"):
        read(changed("take", "tkae", KNOWN))
    with pytest.raises(IllegalGame, match="card-must-be-held") as raised:
        read(changed("attack KC", "attack KD", KNOWN))
    assert pickle.loads(pickle.dumps(raised.value)).fault.move == "South attack KD"
    with pytest.raises(InvalidInput, match="13 cards are unknown"):
        read(EXAMPLE)


_PIECES = st.sampled_from(
    [
        *EXAMPLE.split(),
        *'resign claim_timeout end_attack transfer show , ; " \\ # : = 2H 0 256 null'.split(),
        *("\n", "\x1b[2J", "\u202e", "\ud800", '"\\ud800"', "\x00", "teams=true", ", West"),
        *("timeout", "come_back", "on_timeout=lose", "\nAway: North\n", "\nBots: South\n"),
        *("\nRound: 256\n", "\nLeft: North\n", "\nScore: 9 0\n", "\nDealer: South\n"),
    ]
)


@settings(max_examples=200)
@given(
    st.sampled_from([EXAMPLE, KNOWN, changed("=24", "=24 on_timeout=autoplay")]),
    st.lists(st.tuples(st.integers(0, 80), st.integers(0, 2), _PIECES | st.text(max_size=4))),
)
def test_any_edit_gets_a_verdict_whose_words_are_printable(text, edits):
    words = text.replace("\n", " \n ").split(" ")
    for at, removed, piece in edits[:3]:
        words[at : at + removed] = [piece]
    report = check(" ".join(words))
    assert report.legal == (report.fault is None)
    assert (report.verdict == "illegal") == bool(report.fault and report.fault.rule)
    assert "".join([str(report.fault), *report.unchecked, *report.notes]).isprintable()


@given(st.binary(max_size=60))
def test_stray_bytes_are_unreadable(raw):
    assert check(raw).verdict == "unreadable"
