"""Writing games at which the server keeps the time, or which the host started early."""

import pytest

from durak.library.game import log_of
from durak.model.commands import Join, Start
from durak.model.wire import parse_deals
from durak.notation import check, read, write
from tests.notation.timed_games import DEADLINE, TimedGame, random_timed_game
from tests.support.api import deal_of
from tests.support.bounded import as_long_as
from tests.support.written import blanked, changed

HANDS = ["7C 6H 9C 10C JC QC", "8C 7H 7D 9D 10D JD", "6S 7S 8S 9S 10S JS"]


def table_for_three(on_timeout, bots="", **rules):
    """Hearts are trumps, and A leads against B."""
    rules |= {"preset": "podkidnoy", "players": 3}
    game = TimedGame(rules, on_timeout, deals=parse_deals(deal_of(HANDS, "AH")))
    game.do(*(Join(name, bot="steady" if name in bots else None) for name in "ABC"))
    return game


def bouts_of(text):
    return text.split("\n\n")[1].splitlines()


def play_of(log):
    """The events from the first deal on, less seeds, cuts and the passes that are left out."""
    told = []
    for event in log[[event.type for event in log].index("cards_dealt") :]:
        is_free_pass = event.type == "attack_ended" and event.rule != "late-thrower-passes"
        if not is_free_pass:
            told.append({k: v for k, v in event._asdict().items() if k not in ("seed", "cuts")})
    return told


def test_a_loss_on_time_and_a_late_pass_are_each_one_timeout():
    game = table_for_three("lose", leaving="plays_on")
    game.act(0, "attack 7C")
    game.act(1, "take")
    game.act(0, "end_attack")
    game.do(DEADLINE, DEADLINE)  # C is late in adding a card, and then in leading
    game.act(0, "resign")
    assert game.text.startswith("Rules: podkidnoy leaving=plays_on on_timeout=lose\n")
    assert bouts_of(game.text)[:2] == [
        "A attack 7C, B take, A end_attack, C timeout",
        "C timeout, A resign",
    ]


def test_passes_are_written_only_in_a_bout_with_a_timeout_or_a_come_back():
    game = table_for_three("autoplay")
    game.do(DEADLINE)
    bouts = [
        "A attack 7C, B defend 8C, A end_attack, C end_attack",
        "B attack 7D, C take, B end_attack, A end_attack",
        "A attack 9C, B take, A end_attack, A come_back, C end_attack",
        "C resign",
    ]
    for move in ", ".join(bouts).split(", "):
        game.act("ABC".index(move[0]), move[2:])
    assert bouts_of(game.text)[:4] == [f"A timeout, {bouts[0]}", "B attack 7D, C take", *bouts[2:]]


def test_an_abandoned_game_names_its_bots_and_says_how_it_ended():
    game = table_for_three("autoplay", bots="BC")
    game.do(DEADLINE, DEADLINE)
    assert "\nPlayers: A, B, C\nBots: B, C\n" in game.text
    assert bouts_of(game.text) == [
        "A timeout, A timeout",
        "# Durak: nobody. Score: 0, 0, 0. Every person was away, so the game was abandoned.",
    ]
    assert check(game.text).winners == ()


def test_where_timeouts_are_claimed_the_header_has_nothing_about_them_or_bots():
    game = table_for_three("claim", bots="C")
    game.act(0, "resign")
    assert game.text.startswith("Rules: podkidnoy\nPlayers: A, B, C\nDealer: C\n")


def test_a_game_that_started_early_is_written_for_those_who_played():
    game = TimedGame({"preset": "podkidnoy", "players": 6}, "claim", min_players=2)
    game.do(Join("Last", seat=5), Join("First", seat=2), Start())
    game.act(0, "resign")
    assert game.text.startswith("Rules: podkidnoy\nPlayers: First, Last\n")
    assert check(game.text).winners == (1,)


def test_a_round_names_who_was_away_at_its_deal_and_the_play_must_agree():
    game = TimedGame({"deck_size": 24}, "autoplay")
    game.do(Join("A"), Join("B"), DEADLINE)
    away, present = ("A", "B") if game.state.away == (0,) else ("B", "A")
    for _ in as_long_as(lambda: not game.state.rounds_ended):
        game.act(*game.legal_moves()[0])
    game.act(0, "resign")
    first, second = game.text.split("Round: 2\n")
    assert "Away" not in first and f"\nAway: {away}\n" in f"\n{second}"
    assert check(changed(f"Away: {away}\n", "", game.text)).legal
    fault = check(changed(f"Away: {away}", f"Away: {present}", game.text)).fault
    assert (fault.rule, fault.detail) == ("late-player-is-away", f"Those who are away are: {away}.")


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("on_timeout", ["lose", "autoplay"])
def test_a_game_written_and_read_again_has_the_same_moves_and_result(on_timeout, seed):
    game = random_timed_game(seed, on_timeout)
    text = game.text
    assert play_of(log_of(read(text))) == play_of(game.log)

    last_round = text[text.rindex("Rules:") :]
    assert write(read(last_round)) == last_round
    without_cards = check(blanked(last_round))
    assert (without_cards.fault, without_cards.winners) == (None, game.state.winners)
