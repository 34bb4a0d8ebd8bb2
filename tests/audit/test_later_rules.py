"""Records of games under the second revision of the rules."""

import random

import pytest

from durak import Game, InvalidInput
from durak_api import UnreadableRecord, verify
from durak_api.audit.format.record import record_of_game
from scripts.random_play import random_move, random_rules
from tests.support.api import KNOWN_DEAL, deal_of
from tests.support.bounded import as_long_as
from tests.support.records import SIGNER, first, forged, record

DEAL = deal_of(["7S 7C 6H 10C JC QC", "8S 8C 8H 9D KD 7H", "7D 8D 10D JD QD AD"], trump="AH")
OPEN = {"preset": "classic", "players": 3, "transfer": True, "transfer_by_showing": True}


def record_after(*moves):
    game = Game(OPEN, seed=1, deals=DEAL)
    for move in moves:
        game.play(move[2:], int(move[0]))
    return record_of_game(game, SIGNER)


@pytest.mark.parametrize("seed", range(24))
def test_a_game_under_any_options_is_valid_wherever_it_stops(seed):
    rng = random.Random(seed)
    game = Game({**random_rules(rng), "points_to_win": 3}, seed=seed)
    for _ in range(rng.randrange(150)):
        if not game.over:
            game.play(*random_move(game, rng))
    assert verify(record_of_game(game, SIGNER)).valid


def in_second_round(next_leader, seed):
    game = Game({"players": 3, "deck_size": 24, "next_leader": next_leader}, seed=seed)
    for _ in as_long_as(lambda: not game.rounds_ended):
        game.play(game.legal_actions[0])
    return record_of_game(game, SIGNER)


def _next_seat_leads(events):
    data = events[-1]["data"]
    data.update(seat=data["defender"], defender=(data["defender"] + 1) % 3)


@pytest.mark.parametrize("seed", range(3))
def test_a_later_rounds_leader_is_taken_as_stated_only_if_hidden_cards_decide_it(seed):
    by_trump, by_seat = (
        in_second_round("lowest_trump", seed),
        in_second_round("right_of_dealer", seed),
    )
    assert verify(by_trump).valid and verify(forged(by_trump, _next_seat_leads)).valid
    assert verify(forged(by_seat, _next_seat_leads)).failure.rule == "right-of-dealer-leads"


def test_the_leader_of_an_arranged_round_is_checked_before_it_ends():
    def swap(events):
        events[-1]["data"].update(seat=1, defender=0)

    failure = verify(forged(record("basic", moves=0, deals=KNOWN_DEAL), swap)).failure
    assert failure.rule == "lowest-trump-leads"


@pytest.mark.parametrize(
    ("moves", "kind", "change", "rule"),
    [
        (["0 attack 7S 7C", "1 defend 8S"], "defended", {"against": "7C"}, "defense-must-beat"),
        (["0 attack 7S", "1 show 7H"], "shown", {"card": "8H"}, "transfer-must-match-rank"),
        (
            ["0 attack 7S", "1 take", "2 end_attack"],
            "attack_ended",
            {"claimed_by": 1},
            "timeout-needs-deadline",
        ),
        (["0 attack 7S"], "attacked", {"seat": 2}, "only-leader-leads"),
    ],
)
def test_a_forged_move_of_open_play_is_caught_by_name(moves, kind, change, rule):
    honest = record_after(*moves)
    assert verify(honest).valid
    cheated = forged(honest, lambda events: first(events, kind)["data"].update(change))
    assert verify(cheated).failure.rule == rule


def test_the_moves_made_for_a_leaver_are_accepted_and_said_to_be_the_servers():
    assert "leaver" not in {each.check for each in verify(record_after()).not_proved}
    report = verify(record_after("0 resign"))
    assert report.valid and "leaver" in {each.check for each in report.not_proved}
    resigned = Game(seed=1)
    resigned.play("resign")
    report = verify(record_of_game(resigned, SIGNER))
    assert "leaver" not in {each.check for each in report.not_proved}


def test_a_record_must_have_the_format_of_its_rules():
    old, new = record(moves=0), record_after()
    assert (old["format"], new["format"]) == ("durak-record/1", "durak-record/2")
    assert not verify(old | {"format": new["format"]}).valid
    assert not verify(new | {"format": old["format"]}).valid


def test_a_record_cannot_claim_a_revision_that_lacks_its_options():
    def claim(events):
        events[0]["data"]["rules_revision"] = 1

    failure = verify(forged(record_after(), claim) | {"format": "durak-record/1"}).failure
    assert "does not have these options" in failure.detail


def _with_a_pack(events):
    events[0]["data"]["rules"]["packs"] = ["this"]
    events[0]["data"]["packs"] = [{"name": "this", "version": "1"}]


def test_a_record_never_makes_a_pack_load_and_gets_no_verdict_without_it():
    with pytest.raises(UnreadableRecord, match=r"moves cannot be checked.*'this', version '1'"):
        verify(forged(record_after("0 attack 7S", "1 take"), _with_a_pack))
    with pytest.raises(InvalidInput, match="not one of the rule packs"):
        Game({"packs": ["this"]}, seed=1)


@pytest.mark.parametrize("change", [{"seat": 9}, {"card": "1X"}, {"seat": None}])
def test_nonsense_is_invalid_even_where_the_moves_cannot_be_checked(change):
    def cheat(events):
        _with_a_pack(events)
        events[-1]["data"].update(change)

    failure = verify(forged(record_after("0 attack 7S"), cheat)).failure
    assert (failure.version, failure.detail) == (9, "It is no event that a game can have.")


def test_a_record_that_starts_from_a_position_is_valid():
    game = Game.from_position(hands=["6C 9D", "7C 8D"], trump="S")
    game.play("attack 6C")
    assert verify(record_of_game(game, SIGNER)).valid


@pytest.mark.parametrize("kind", ["player_joined", "action_signed"])
def test_a_log_that_does_not_start_by_creating_the_game_fails_at_once(kind):
    def change(events):
        events[0] = events[1] | {"type": kind}

    assert verify(forged(record(moves=0), change)).failure.version == 1
