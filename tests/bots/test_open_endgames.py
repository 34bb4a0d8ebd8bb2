"""Endgames in open play, where the attacker acts first whenever both could."""

import json
import random
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from durak import Game, make_bot, solve
from durak.engine.play import Outcome, advance, legal_moves
from durak.library.game import log_of, state_of
from durak.model.actions import actions_text, parse_actions
from durak.model.cards import ordered_deck
from durak.model.evolve import replay
from durak.rules import rulebook
from durak.search.analysis import analyze_round
from durak.search.choices import WAIT
from durak.search.solver import Solver, Value
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.sizes import sized

# A separate solver, which shares no code with this one, found their values.
LINES = Path(__file__).with_name("open_endgames.jsonl").read_text().splitlines()
CASES = pytest.mark.parametrize("case", [*map(json.loads, LINES)], ids=range(len(LINES)))
OPEN_TRANSFERS = {"preset": "perevodnoy", "order": "open"}
# A lone king is passed back with the third king. A pair of them cannot be.
KINGS = {"hands": ["KC KH JS", "KS JC 9D"], "trump": "D"}


def game_of(case, **changes):
    return Game.from_position(case["rules"] | changes, hands=case["hands"], trump=case["trump"])


@CASES
def test_a_position_has_the_value_and_first_cards_that_another_solver_found(case):
    solved = solve(game_of(case))
    assert (solved.value, solved.seat) == (case["value"], 0)
    assert sorted(move.card for move in solved.best_moves) == sorted(case["best_first_cards"])
    assert solve(game_of(case, order="in_turn")).value == case["value_in_turn"]


@CASES
def test_playing_the_best_moves_brings_the_value_about(case):
    game = game_of(case)
    for _ in as_long_as(lambda: not game.over):
        solved = solve(game)
        game.play(solved.best_moves[-1], solved.seat)
    assert game.view()["last_result"]["durak"] == {"win": 1, "draw": None, "loss": 0}[case["value"]]


@CASES
def test_the_expert_wins_every_won_position_though_it_moves_only_on_its_turn(case):
    game, expert = game_of(case), make_bot("expert")
    for _ in as_long_as(lambda: not game.over):
        game.play(expert(game.view(game.turn), game.round_events(game.turn)))
    assert game.view()["last_result"]["durak"] == {"win": 1, "draw": None, "loss": 0}[case["value"]]


def plain_values(book, seats):
    """Minimax over every move and every moment for it, with whole positions and no shortcut."""

    def of_move(round, seat, move):
        if move is WAIT:
            answers = legal_moves(book, round, round.bout.defender)
            return -max(of_move(round, round.bout.defender, each) for each in answers)
        after, result = advance(book, round, seat, move, [])
        if isinstance(result, Outcome):
            return 0 if result.durak is None else -1 if result.durak == seat else 1
        mover, values = of_position(after, result)
        return max(values.values()) * (1 if mover == seat else -1)

    @cache
    def of_position(round, turn):
        seat = sum(seats) - turn if round.bout.awaits_answer else turn
        moves = [*legal_moves(book, round, seat), *[WAIT] * (seat != turn)]
        return seat, {move: of_move(round, seat, move) for move in moves}

    return of_position


OPTIONS = [
    {"order": "open", "throw_in_after_take": after_take, "ending": ending, "max_attacks": most}
    | {"transfer": transfers > 0, "transfer_by_showing": transfers > 1}
    for after_take, ending, most, transfers in product(
        (False, True), ("first_out", "end_of_bout"), (None, 2), range(3)
    )
]


@pytest.mark.bulk
def test_the_solver_agrees_with_exhaustive_search(monkeypatch):
    monkeypatch.setattr("durak.rules.chapters.ending.MAX_IDLE_BOUTS", 4)  # showing can circle
    rng, found, count = random.Random(1), Counter(), sized(10 * len(OPTIONS), full=2000)
    for index in range(count):
        ranks = rng.sample("9 10 J Q K A".split(), rng.choice([2, 3]))
        cards = rng.sample([c for c in ordered_deck(24) if c[:-1] in ranks], rng.choice([4, 6, 6]))
        # Equal hands are the likeliest to end in a draw.
        cut, gone = rng.choice([2, len(cards) // 2, len(cards) - 2]), rng.choice([[], [[]]])
        hands = [cards[:cut], *gone, cards[cut:]]
        game = Game.from_position(OPTIONS[index % len(OPTIONS)], hands=hands, trump="H")
        for _ in range(rng.choice([0, 1, 1, 1, 1, 2])):  # after one card, both may have a move
            moved = game.copy()
            moved.play(rng.choice(game.legal_actions))
            game = game if moved.over else moved
        state = state_of(game)
        book = rulebook(state.setup.rules)
        seat, values = plain_values(book, (0, len(hands) - 1))(state.round, game.turn)
        solver = Solver(book, 10**6)
        assert {move: solver.value_of(state.round, seat, move) for move in values} == values, index
        found[max(values.values())] += 1
        found["waiting matters"] += WAIT in values and len(set(values.values())) > 1
    assert min(found[each] for each in (*Value, "waiting matters")) >= count / 40, found


def test_the_solution_is_the_attackers_only_while_they_must_add_a_card():
    game = Game.from_position(OPEN_TRANSFERS, **KINGS)
    game.play("attack KC")
    assert (game.turn, solve(game)[:3]) == (1, ("win", (("attack", "KH"),), 0))
    game.play("attack KH", 0)
    assert (solve(game).value, solve(game).seat) == ("loss", 1)


def test_the_command_says_which_cards_go_down_together():
    done = durak("solve", "-", input=json.dumps({"rules": OPEN_TRANSFERS, **KINGS}))
    assert done.output.endswith(
        "Value: win for seat 0\nBest: attack K♣, attack K♥\nPut down together: K♣ K♥\n"
    )


def analysis(rules, moves, **position):
    """The game starts at version 4, and the first seat resigns after the moves."""
    game = Game.from_position(rules, **position)
    for move in moves.split(", "):
        game.play(move[2:], int(move[0]))
    if not game.over:
        game.play("resign", 0)
    log = log_of(game)
    return analyze_round(replay(log[:3]), log[3:-1])


def test_a_leader_who_is_beaten_to_the_second_card_is_not_blamed():
    assert solve(Game.from_position("perevodnoy", **KINGS)).value == "loss"
    found = analysis(OPEN_TRANSFERS, "0 attack KC, 1 transfer KS, 0 take", **KINGS)
    assert (found["judged_moves"], found["mistakes"]) == (3, [])


def test_a_wrong_lead_is_marked_with_the_whole_pair():
    [mistake] = analysis(OPEN_TRANSFERS, "0 attack JS", **KINGS)["mistakes"]
    assert (mistake["version"], mistake["version_before"]) == (5, 4)
    assert (mistake["better"]["card"], mistake["better_cards"]) == ("KC", ["KC", "KH"])


def test_a_card_that_should_have_waited_is_marked_from_before_its_pair():
    # The two kings beat both nines and go out. After one nine and the trump, the king is thrown in.
    position = {"hands": ["9D 9S KS", "KH KD"], "trump": "H"}
    assert analysis("classic", "0 attack 9S 9D", **position)["mistakes"] == [
        {
            "version": 6,
            "version_before": 4,
            "seat": 0,
            "played": {"type": "attack", "card": "9D"},
            "better": {"type": "attack", "card": "9S"},
            "wait": True,
            "before": "win",
            "after": "loss",
        }
    ]


def test_a_card_that_should_have_waited_for_the_second_defense_is_marked():
    position = {"hands": ["9H 9C 9D KS", "7H KD KH"], "trump": "H"}
    moves = "0 attack 9H 9C, 1 defend KH, 0 attack 9D"
    [mistake] = analysis("classic", moves, **position)["mistakes"]
    assert (mistake["version"], mistake["version_before"]) == (8, 7)
    assert (mistake["better"], mistake["wait"]) == ({"type": "end_attack"}, True)


def test_the_expert_leads_a_low_pair_in_open_play_and_never_in_turn_order():
    def lead(rules):
        hands, pile = ["6C 6D 6H KS AS AD", "7C 8D 9S JS QS KD"], "7D 8C 9C 10C JC QC 7H"
        game = Game.from_position(rules, hands=hands, pile=pile)
        return set(actions_text(parse_actions(make_bot("expert")(game.view(0), []))).split())

    assert lead("classic") == lead(OPEN_TRANSFERS) == {"attack", "6C", "6D"}
    assert len(lead("podkidnoy")) == len(lead({"preset": "classic", "max_attacks": 1})) == 2
