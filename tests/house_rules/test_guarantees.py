"""What holds whatever a pack answers."""

import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from durak import Game, InvalidInput, PackError, Refusal
from durak.library.game import state_of
from durak.model.cards import ordered_deck
from durak.packs import (
    ANY_CARD,
    DISCARD,
    TRUMP_PLACE,
    VOID_ROUND,
    Chapter,
    HouseMove,
    MoveCard,
    Pack,
    cards_in,
    questions,
)
from scripts.random_play import random_move
from tests.support.api import deal_of
from tests.support.bounded import as_long_as
from tests.support.house_rules import DEAL, FOLDER, MODULES, game_under, pack_with_move, untried
from tests.support.packs import changed, pack_of

pytestmark = pytest.mark.usefixtures("example_packs")
POSITION = {"hands": ["6H 9C", "JC 8D", ""], "pile": "", "trump": "H"}


def game_with(pack, rules=None, **options):
    return Game({**(rules or {}), "packs": [pack.name]}, seed=0, packs=untried(pack), **options)


def assert_is_refused(game, action, reason):
    before = game.events()
    with pytest.raises(PackError, match=reason) as fault:
        game.play(action)
    assert game.events() == before
    assert not set(re.findall(r"\w+", str(fault.value))) & set(ordered_deck(52))


@pytest.mark.parametrize(
    ("effects", "reason"),
    [
        ([MoveCard("6C", 1, 0)], "cannot take a card from another player's hand"),
        ([MoveCard("KS", 1, 0)], "cannot take a card from another player's hand"),
        ([MoveCard("6C", 0, DISCARD)], "takes a card from where it does not lie"),
        ([MoveCard("KS", DISCARD, 0)], "takes a card from where it does not lie"),
        ([MoveCard("6H", 0, 1), MoveCard("6H", 0, DISCARD)], "moves a card twice"),
        ([MoveCard("AH", TRUMP_PLACE, 0)], "can only be exchanged"),
        ([MoveCard("6H", 0, TRUMP_PLACE)], "can only be exchanged"),
        ([MoveCard("KS", "pile", 0)], "must return a list of effects"),
        ([MoveCard("6H", 0, 2)], "must return a list of effects"),
        ([MoveCard("six", 0, 1)], "must return a list of effects"),
        (None, "must return a list of effects"),
        (VOID_ROUND, "must return a list of effects"),
    ],
)
def test_an_impossible_effect_is_refused_with_the_reason(effects, reason):
    game = game_with(pack_with_move(lambda sight, card: effects), deals=DEAL)
    assert_is_refused(game, "house odd", reason)


@pytest.mark.parametrize(
    "effects",
    [
        [MoveCard("6H", 0, 2)],
        [MoveCard("6H", 0, 1), MoveCard("9C", 0, 1)],
        [MoveCard("6H", 0, TRUMP_PLACE), MoveCard("AH", TRUMP_PLACE, 0)],
    ],
    ids=["to a player who is out", "the last cards", "with no pile"],
)
def test_a_move_that_cannot_be_carried_out_here_is_not_legal(effects):
    game = game_with(pack_with_move(lambda sight, card: effects), {"players": 3}, position=POSITION)
    assert {action.type for action in game.legal_actions} == {"attack"}
    with pytest.raises(Refusal, match="house-move-must-be-possible"):
        game.play("house odd")


def test_effects_that_change_after_they_were_allowed_are_refused():
    answers = [[], [MoveCard("6H", 0, 2)]]
    pack = pack_with_move(lambda sight, card: answers.pop(0))
    game = game_with(pack, {"players": 3}, position=POSITION)
    assert_is_refused(game, "house odd", "must give the same effects each time")


def test_an_example_with_an_impossible_effect_names_the_cause(write_pack):
    source = (FOLDER / "swap_trump.py").read_text("utf-8")
    wrong = changed(
        "MoveCard(card, sight.seat, TRUMP_PLACE)", 'MoveCard("8D", 0, TRUMP_PLACE)', source
    )
    with pytest.raises(PackError, match=r"The six for the ace.* from where it does not lie"):
        Game(seed=0, packs=[Path(write_pack(wrong, "wrong")).stem])


@pytest.mark.parametrize(
    ("question", "replaces", "answer", "reason"),
    [
        (questions.SCORERS, "first-out-scores", (0, 0), "each at most once .* EXTRA_POINTS"),
        (questions.SCORERS, "first-out-scores", (2,), "must return seats of this table"),
        (questions.LOSERS, "last-with-cards-is-durak", 0, "each at most once, or None"),
        (questions.EXTRA_POINTS, None, {0: -1}, "0 to 25 points"),
        (questions.EXTRA_POINTS, None, {0: 26}, "0 to 25 points"),
        (questions.EXTRA_POINTS, None, {0: 1.5}, "0 to 25 points"),
        (questions.EXTRA_POINTS, None, {2: 1}, "a dict from seats"),
        (questions.EXTRA_POINTS, None, (0, 0), "a dict from seats"),
        (questions.GOING_OUT, "out-at-once", (0, 0), "each at most once"),
        (questions.DEALER, "cut-for-dealer", 0, r"questions.DealerChoice\(seat, cuts\), or None"),
        (questions.DEAL, "deal-six", questions.Dealt(((),), ()), "a hand for each seat"),
        (questions.TRUMP, "turn-up-trump", "6H", r"questions.Trump\(card, held_by\)"),
        (questions.BEATEN_TABLE, "beaten-cards-are-discarded", ((), None), "questions.Clearing"),
        (questions.DRAWS, "draw-to-six", {0: 1}, "a list of .seat, count."),
        (questions.LIMIT, None, "5", "a number, or None"),
        (questions.ATTACK, None, True, "must return a set of cards"),
        (questions.ATTACK, None, ["6S"], "must return a set of cards"),
    ],
)
def test_a_wrong_answer_is_refused_with_the_reason(question, replaces, answer, reason):
    pack = pack_of(question, lambda *facts: answer, replaces=replaces)
    with pytest.raises(PackError, match=f"The rule test-rule of the pack test 1 .*{reason}"):
        game = game_with(pack, {"points_to_win": 1})
        for legal in as_long_as(lambda: game.legal_actions):
            game.play(legal[0])


@pytest.mark.parametrize("seed", range(6))
def test_random_effects_never_make_or_lose_a_card_and_the_round_ends(seed):
    luck, deck = random.Random(seed), ordered_deck(24)

    def effects(sight, card):
        rng = random.Random(f"{seed} {card} {sight.hand} {sight.bout.table}")
        nearby = [card, sight.deal.trump_card, *cards_in(sight.discard)[:1], rng.choice(deck)]
        zones = [sight.seat, sight.seat, TRUMP_PLACE, DISCARD]
        moved = (
            MoveCard(rng.choice(nearby), rng.choice(zones), rng.choice([*zones, 0, 1, 2]))
            for _ in range(2)
        )
        return [*moved][: rng.randint(1, 2)]

    pack = pack_with_move(effects, has_card=True, out_of_turn=True)
    game = game_with(pack, {"preset": "podkidnoy", "players": 3, "deck_size": 24})
    for _ in as_long_as(lambda: not game.rounds_ended):
        round = state_of(game).round
        loose = [card for cards in (*round.hands, round.discard) for card in cards_in(cards)]
        assert sorted([*loose, *round.pile, *round.bout.table]) == sorted(deck)
        with suppress(PackError):
            game.play(*random_move(game, luck))
    assert any(event["type"] == "cards_moved" for event in game.events())


def test_a_house_move_cannot_be_repeated_for_ever():
    game = game_with(pack_with_move(lambda sight, card: []), deals=DEAL)
    for _ in range(50):
        game.play("house odd")
    with pytest.raises(Refusal, match="house-move-limit"):
        game.play("house odd")
    assert {action.type for action in game.legal_actions} == {"attack"}


def test_a_deal_that_is_always_voided_ends_the_game_and_fails_the_trial():
    pack = pack_of(questions.VOID_DEAL, lambda rules, round: True)
    with pytest.raises(PackError, match="Every round of a game of basic for 2 was voided"):
        Game({"packs": ["test"]}, seed=0, packs=[pack])
    game = game_with(pack)
    assert (game.over, game.rounds_ended, game.scores) == (True, 256, (0, 0))


def test_a_bout_cannot_go_on_for_ever():
    game = game_with(
        pack_of(questions.PASSED, lambda bout: (), replaces="defender-cancels-passes"), deals=DEAL
    )
    game.play("attack 7D")
    game.play("defend 7H")
    for _ in range(998):
        game.play("end_attack")
    assert_is_refused(game, "end_attack", "the bout would have over 1,000 moves")


@pytest.mark.slow
def test_a_round_cannot_go_on_for_ever():
    endless = pack_of(questions.BOUTS_LEFT, lambda round: 1, replaces="endless-round-is-a-draw")
    hands = ["6S 6C", "7S 7C", "8S 8C"]
    game = game_with(endless, {"players": 3}, position={"hands": hands, "trump": "H"})
    for _ in range(10_000 - 1):  # a position's discard counts as a bout
        game.play(game.legal_actions[0])
        game.play("take")
    game.play(game.legal_actions[0])
    assert_is_refused(game, "take", "go on for over 10,000 bouts")


@pytest.mark.parametrize(
    ("other_hands", "reader"),
    [
        (["6H 7D 8D 9S 10S JD", "6C 7C 8C 10C QD 7H"], 0),  # seat 1 cannot ask for a new deal
        (["6H 7D 8D 9S 10S JD", "6C 7C 8C 10C QD 7H"], None),
        (["QD 7D 8D 9S 10S JD", "6C 7C 8C 10C JC KS"], None),  # seat 0 cannot swap
    ],
)
def test_nobody_else_can_tell_that_a_seat_could_make_a_house_move(other_hands, reader):
    def seen(deals):
        game = game_under(list(MODULES), deals=deals)
        could = [
            action["move"]
            for seat in (0, 1)
            for action in game.view(seat)["you"]["legal_actions"]
            if action["type"] == "house"
        ]
        shown = [game.view(reader), game.round_events(reader)]
        game.play("attack 9S")
        return could, json.dumps([shown, game.view(reader), game.round_events(reader)])

    (could, shown), (could_there, shown_there) = seen(DEAL), seen(deal_of(other_hands, "AH"))
    assert could == ["swap-trump", "new-deal"] != could_there
    assert shown == shown_there


def test_a_restriction_on_a_house_move_is_shown_no_hidden_card():
    sights = []
    pack = pack_with_move(lambda sight, card: [], lambda sight: sights.append(sight) or ANY_CARD)
    for hidden in ("6C 7C 8C 10C JC 7H", "AS KS QS JS AD KD"):
        game_with(pack, deals=deal_of(["6H 7D 8D 9S 10S JD", hidden], "AH")).view(0)
    assert sights[0] == sights[-1] and len(sights) > 1


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("house swap-trumps 6H", "Name one of the house moves of this table: swap-trump, new-deal"),
        ("house swap-trump", "swap-trump needs a card"),
        ("house new-deal 6H", "new-deal takes no card"),
        ("house 6H", "Name one of the house moves"),
    ],
)
def test_a_malformed_house_move_is_bad_input(action, reason):
    with pytest.raises(InvalidInput, match=reason):
        game_under(list(MODULES), deals=DEAL).play(action)


@pytest.mark.parametrize(
    ("name", "button"), [("6h", "Swap"), ("Swap", "Swap"), ("swap", ""), ("swap", "Two\nlines")]
)
def test_a_house_move_needs_a_plain_name_and_a_button_of_one_line(name, button):
    with pytest.raises(PackError, match=r"cannot (be named|say)"):
        HouseMove(name, button)


def test_a_pack_needs_a_list_of_chapters():
    with pytest.raises(PackError, match=r"such as \[chapter\]"):
        Pack("club", "1", Chapter("Club"))
