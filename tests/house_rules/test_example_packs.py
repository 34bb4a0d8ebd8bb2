"""The three example packs in the library, alone and together."""

import random
import re

import pytest

from durak import Action, Game, Refusal, imagine, make_bot, packs, solve
from durak.bots.memory import remember
from durak.library.game import state_of
from durak.model.cards import cards_in
from durak.rules.packs import LOADED
from durak_api import verify
from durak_api.audit.format.record import record_of_game
from scripts.random_play import random_move, random_rules
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.house_rules import (
    ALONE_AND_TOGETHER,
    DEAL,
    FOLDER,
    MODULES,
    NEW_DEAL,
    SWAP,
    eventful_game,
    game_under,
)
from tests.support.js_verifier import js_reports
from tests.support.records import SIGNER

pytestmark = pytest.mark.usefixtures("example_packs")


def hand(game, seat):
    return game.view(seat)["you"]["hand"]


def told(game, after):
    return [(e["type"], e["rule"], e["data"]) for e in game.events(after=after)]


@pytest.mark.parametrize("module", MODULES.values())
def test_an_example_pack_is_short_uses_only_public_names_and_passes_its_trial(module):
    lines = (FOLDER / f"{module}.py").read_text("utf-8").splitlines()
    [imported] = [line for line in lines if "import" in line]
    assert len(lines) < 50
    assert set(imported.removeprefix("from durak.packs import ").split(", ")) <= set(packs.__all__)
    assert durak("rules", "test", module, "--rounds", 20).exit_code == 0


def test_the_six_is_swapped_for_the_trump_card_which_everyone_sees():
    game = game_under(["swap-trump"], deals=DEAL)
    assert game.view(0)["you"]["legal_actions"][-1] == SWAP
    game.play(SWAP)
    mine, place = {"zone": "hand", "seat": 0}, {"zone": "trump"}
    moved = [
        {"card": "6H", "source": mine, "target": place},
        {"card": "AH", "source": place, "target": mine},
    ]
    assert told(game, after=7) == [
        ("house_moved", None, {"seat": 0, "move": "swap-trump", "card": "6H"}),
        ("cards_moved", "swap-takes-trump-card", {"cards": moved}),
    ]
    assert hand(game, 0) == "7D 8D JD AH 9S 10S".split()
    assert (game.turn, game.view()["round"]["trump_card"]) == (0, "6H")
    assert state_of(game).round.pile[-1] == "6H"


@pytest.mark.parametrize(
    ("before", "seat", "action", "rule"),
    [
        ([], 0, "house swap-trump 7D", "swap-needs-lowest-trump"),
        ([], 0, "house swap-trump 7H", "house-move-from-hand"),
        (["attack 9S"], 0, "house swap-trump 6H", "house-move-in-turn"),
        ([], 0, "house new-deal", "new-deal-needs-five"),
        (["attack 9S"], 1, "house new-deal", "new-deal-needs-five"),
    ],
)
def test_a_refused_house_move_names_its_rule(before, seat, action, rule):
    game = game_under(list(MODULES), deals=DEAL)
    for move in before:
        game.play(move)
    with pytest.raises(Refusal) as refusal:
        game.play(action, seat)
    assert refusal.value.rule == rule


def test_nothing_is_swapped_once_the_pile_is_gone():
    game = game_under(["swap-trump"], position={"hands": ["6H 7C", "8C"], "trump": "AH"})
    assert game.legal_actions == (Action("attack", "7C"), Action("attack", "6H"))


def test_a_new_deal_reveals_the_round_scores_nothing_and_keeps_the_dealer():
    game = game_under(["new-deal"], deals=DEAL)
    game.play(NEW_DEAL, seat=1)
    moved, ended, chosen, dealt, _, lead = game.events(after=7)
    assert (moved["type"], ended["rule"]) == ("house_moved", "new-deal-voids-round")
    assert re.fullmatch("[0-9a-f]{64}", ended["data"].pop("seed"))
    nobody = {"durak": None, "losers": [], "scorers": [], "scores": [0, 0]}
    assert ended["data"] == {"round": 1, "voided": True, **nobody}
    assert (chosen["rule"], chosen["data"]["seat"]) == ("same-dealer-after-void", 1)
    assert (dealt["data"]["round"], "private" in dealt) == (2, False)
    assert lead["rule"] == "lowest-trump-leads"  # as in a first round
    assert len(game.events()[4]["private"]["hands"]) == 2
    assert game.view()["round"]["bout"] == 2  # so a move meant for the old deal is stale


@pytest.mark.parametrize(
    ("rules", "hands", "moves", "scores"),
    [
        ({}, ["6S", "7C"], "attack 6S, take", (2, 0)),
        ({}, ["6S", "7S 7C"], "attack 6S, defend 7S", (1, 0)),
        ({}, ["10S", "7C"], "attack 10S, take", (1, 0)),
        ({}, ["6S 8C", "8S 7C 7D"], "attack 6S, defend 8S, attack 8C, take", (1, 0)),
        ({}, ["6C 8S", "6H 7D 9D"], "attack 8S, defend 6H, attack 6C, take", (2, 0)),
        ({"players": 4, "teams": True}, ["6S", "7C", "", "9D"], "attack 6S, take", (2, 0, 2, 0)),
    ],
)
def test_epaulettes_need_a_last_six_that_the_durak_took(rules, hands, moves, scores):
    game = game_under(["epaulettes"], rules, position={"hands": hands, "trump": "H"})
    for move in moves.split(", "):
        game.play(move)
    assert (game.over, game.scores) == (True, scores)


@ALONE_AND_TOGETHER
@pytest.mark.parametrize("bot", ["random", "steady", "expert"])
def test_every_bot_plays_under_them(names, bot):
    game = game_under(names, {"points_to_win": 1}, deals=DEAL)
    if "swap-trump" in names:
        game.play(SWAP)
    choose = make_bot(bot)
    for _ in as_long_as(lambda: not game.over):
        game.play(choose(game.view(game.turn), game.round_events(game.turn)))
    assert verify(record_of_game(game, SIGNER)).valid


@ALONE_AND_TOGETHER
def test_both_verifiers_accept_a_game_in_which_they_had_their_effects(names):
    record = record_of_game(eventful_game(names), SIGNER)
    assert (record["format"], verify(record).failure) == ("durak-record/3", None)
    assert js_reports([record])[0]["failure"] is None


@pytest.mark.parametrize("seed", range(10))
def test_imagine_and_the_bots_memory_stay_true_to_what_was_seen(seed):
    rng = random.Random(seed)
    rules = random_rules(rng) | {"players": 2 + seed % 2, "teams": False, "points_to_win": 3}
    game = game_under(list(MODULES), rules, seed=seed)
    swapped = False
    for _ in as_long_as(lambda: not game.over and not (swapped and game.rounds_ended > 1)):
        action, seat = random_move(game, rng)
        game.play(action, seat)
        swapped |= action.move == "swap-trump"
        if not game.over and (action.move or rng.random() < 0.05):
            assert_knows_what_was_seen(game, rng.randrange(rules["players"]))


def assert_knows_what_was_seen(game, reader):
    """A card that a swap brought is in that hand for as long as it really is."""
    events = game.round_events(reader)
    guess = imagine(game.view(reader), events, seed=0)
    assert (guess.view(reader), guess.round_events(reader)) == (game.view(reader), events)
    has_move = game.turn not in state_of(game).left
    memory = has_move and remember(game.view(game.turn), game.round_events(game.turn))
    for event in events:
        if event["type"] == "cards_moved":
            brought = event["data"]["cards"][1]
            seat, card = brought["target"]["seat"], brought["card"]
            assert (card in hand(guess, seat)) == (card in hand(game, seat))
            if memory:
                assert (card in cards_in(memory.known[seat])) == (card in hand(game, seat))


def test_imagine_and_memory_follow_a_swap_without_the_pack():
    game = game_under(["swap-trump"], deals=DEAL)
    game.play(SWAP)
    game.play("attack 9S")
    view, events = game.view(1), game.round_events(1)
    LOADED.clear()
    assert cards_in(remember(view, events).known[0]) == ["AH"]
    for seed in range(10):
        with pytest.warns(UserWarning, match="'swap-trump', version '1', which is not loaded"):
            guess = imagine(view, events, seed=seed)
        assert "AH" in hand(guess, 0) and state_of(guess).round.pile[-1] == "6H"
    guess.play("take")


def test_the_solver_says_that_it_cannot_follow_a_pack():
    game = game_under(["epaulettes"], position={"hands": ["6S", "7C"], "trump": "H"})
    assert (solve(game).value, "rule pack" in solve(game).reason) == ("unknown", True)
    position = '{"rules": {"packs": ["epaulettes"]}, "hands": ["6S", "7C"], "trump": "H"}'
    told = durak("solve", "-", "--rule-pack", "epaulettes", input=position)
    assert (told.exit_code, "Value: unknown, since a rule pack" in told.output) == (1, True)


def test_a_game_keeps_the_revision_that_its_packs_need(write_pack):
    write_pack()
    assert Game({"packs": ["spades"]}, seed=0, packs=["spades"]).view()["rules_revision"] == 2
    assert [game_under([name]).view()["rules_revision"] for name in MODULES] == [3, 3, 3]
