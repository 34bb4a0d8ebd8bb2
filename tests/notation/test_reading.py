import pickle
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from durak import InvalidInput
from durak.notation import IllegalGame, UnreadableGame, check, check_all, read
from durak.notation.syntax.verbs import verb_at
from durak.notation.words import MAX_BYTES, lines_of
from tests.support.sizes import sized
from tests.support.written import EXAMPLE, PAGE, TEXTS, changed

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
        respelled(lambda rank, suit, symbol: suit + rank),
        respelled(lambda rank, suit, symbol: f"{symbol.replace('♥', '❤')} {rank}"),
        respelled(lambda rank, suit, symbol: RUSSIAN.get(rank, rank) + "тбчп"["CDHS".index(suit)]),
        changed("Trump: AS", "Trump: spades."),
        changed("Trump: AS", "Date: 1 May, 19:30\nTrump: S\nSource: https://example.org/a"),
        EXAMPLE + "Result: nobody takes it\n",
        re.sub(r"(?m)^(Rules|Trump|Hand|Pile|North|South).*", r"\g<0>.", EXAMPLE),
    ],
    ids=lambda text: "",
)
def test_spelling_makes_no_difference(text):
    report = check(text)
    assert (report.fault, report.rounds, report.notes) == (None, check(EXAMPLE).rounds, ())


@pytest.mark.parametrize(
    "bouts",
    [
        "1. North leads 9C, 9D; South beats 10C JD; North passes.\n2) South led KC; North took.",
        "1: North attacks with 9C and 9D, South covers JD, 10C\n"
        "2.South: attacks KC, North: picks up",
        "North attack 9C, North throws in 9D, South beats 9C with 10C and 9D with JD, done\n"
        "South attack KC, North take",
        "North attack 9C 9D, South defends with 10C JD against 9C 9D\nSouth attack KC, North take",
        "North attack 9C 9D, South defend 10C on 9C, JD on 9D\nSouth attack KC, North take",
        "North attack 9C 9D, South defend 9C/10C 9D / JD\nSouth attack KC, North take",
        "North attack 9C 9D, South defend JD, South defend 10C\nSouth attack KC, North take",
        "Bout 1:\nNorth led 9C 9D, South beat 10C JD\n---\n"
        "Bout 2: South led KC, North takes the cards",
        "North ходит с 9т и 9б, South бьет 10т Вб, бито.\nSouth пошёл Кт, North БЕРЁТ",
    ],
    ids=lambda bouts: "",
)
def test_the_same_moves_in_other_words_give_the_same_game(bouts):
    def seen(text):
        game = read(text)
        return [game.view(seat) | {"version": 0} for seat in (0, 1)]

    assert seen(KNOWN.partition("North attack")[0] + bouts) == seen(KNOWN)


def test_a_header_may_be_in_russian():
    text = (
        "Дата: 1 мая\nПравила: Подкидной\nИгроки: Аня, Борис\nРаунд: 2\nСчет: 1, 0\nСдаёт: Борис\n"
    )
    text += "Козырь: черви\nРука Аня: 6п 7п 8п Тт Кб ?\nАня ходит Т♣, Борис берёт"
    [round] = (report := check(text)).rounds
    assert (report.fault, round.number, round.scores, round.trump) == (None, 2, (1, 0), "?H")
    assert round.hands[0] == ("6S", "7S", "8S", "AC", "KD", "?")


@pytest.mark.parametrize("names", [("1", "2"), ("Date", "Lead"), ("9C", "done"), ("A.", "A")])
@pytest.mark.parametrize("move", ["{} {}", "{}: {}.", "1. {} {}"])
def test_a_name_may_look_like_a_number_a_header_or_a_card(names, move):
    lead, take = move.format(names[0], "attack 7C"), move.format(names[1], "resign")
    report = check(f"Rules: basic\nPlayers: {', '.join(names)}\nTrump: AS\n{lead}\n{take}")
    assert (report.fault, report.players, report.winners) == (None, names, (0,))


def test_the_manual_lists_only_spellings_that_are_read():
    rows = re.findall(r"(?m)^\| `(\w+)` \| (`.*`) \| (`.*`) \|$", PAGE)
    for verb, *languages in rows:
        for spelling in re.findall("`(.*?)`", " ".join(languages)):
            [line] = lines_of(spelling, pause=lambda: None)
            assert verb_at(line.words, 0) == (verb, [])
    assert len(rows) == 7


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
        ("Trump: AS", "Trump: S1", 4, "write a rank and a suit"),
        ("Trump: AS", "Trump: ТК", 4, "the ace or the king of clubs"),
        ("Trump: AS", "Trump: 9к", 4, "Did you mean 9C"),
        ("Trump:", "Козрь:", 4, "Did you mean Козырь?"),
        ("Trump:", "Dte: today\nTrump:", 4, "Did you mean Date?"),
        ("Pile:", "Deal:", 7, "Did you mean Dealer?"),
        ("Pile:", "Table: 3\nPile:", 7, "add Lead"),
        ("Trump: AS", "Trump: AS\nTrump: KS", 5, "keep one"),
        ("10H", "1OH", 5, "Did you mean 10H?"),
        ("10H", "10\N{CYRILLIC CAPITAL LETTER EN}", 5, "10H, in Latin letters"),
        ("Hand South", "Hand Suoth", 6, "Did you mean South?"),
        ("9D, South defend JD", "9D South defend JD", 9, "Put a comma"),
        ("attack KC", "atack KC", 10, "Did you mean attack?"),
        ("attack KC", "plays KC", 10, "Did you mean attack?"),
        ("attack KC", "attack ?", 10, "name it"),
        ("attack KC", "attack", 10, "needs a card"),
        ("North take", "North бирёт", 10, "Did you mean берет?"),
        ("North take", "North take\nTrump: 9C", 11, "the last has not ended"),
        ("JD against 9D", "9D JD", 9, "write JD against 9D"),
        ("JD against 9D", "JD against 9D 9C", 9, "one attack for each card"),
        ("JD against 9D", "9D/", 9, "7C/9C"),
        ("North take", "Nroth take", 10, "Did you mean North?"),
        (", North take", "\nNroth: take", 11, "Did you mean North?"),
        (", North take", "\nNorth: tkae", 11, "Did you mean take?"),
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
        (lambda: EXAMPLE + "Game:\nnonsense\n" * 1000, 2009, "1,000 rounds"),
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
        *"done бито passes beats with on and / . 1. S9 ♥ Тч ТК North: 9C/JD house".split(),
        *("\nLead: North\n", "\nTable: 9S/10S 9H\n", "\nTaking: yes\n", "\nTrump: H\n"),
        *("\nGame:\n", "\nDate: x\n", "\n\nRules: basic\n", "\nPlayers: A, B, North\n"),
    ]
)


@pytest.mark.bulk
@settings(max_examples=sized(300, full=30_000))
@given(
    st.sampled_from([*TEXTS, KNOWN, changed("=24", "=24 on_timeout=autoplay"), EXAMPLE * 2]),
    st.lists(st.tuples(st.integers(0, 80), st.integers(0, 2), _PIECES | st.text(max_size=4))),
)
def test_any_edit_gets_a_verdict_whose_words_are_printable(text, edits):
    words = text.replace("\n", " \n ").split(" ")
    for at, removed, piece in edits[:3]:
        words[at : at + removed] = [piece]
    for report in check_all(" ".join(words)):
        assert report.legal == (report.fault is None)
        assert (report.verdict == "illegal") == bool(report.fault and report.fault.rule)
        assert "".join([str(report.fault), *report.unchecked, *report.notes]).isprintable()


@given(st.binary(max_size=60))
def test_stray_bytes_are_unreadable(raw):
    assert check(raw).verdict == "unreadable"
