import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import pytest

from durak import InvalidInput
from durak.engine.play import Outcome, advance, legal_moves
from durak.model.cards import SAME_SUIT, card_set, ordered_deck
from durak.model.options import resolve_options
from durak.model.state import Deal, Out, Tally, new_bout, new_round
from durak.rules import rulebook
from durak.search.solver import Solver, Value
from tests.support.sizes import sized

PLENTY = 1_000_000
RULE_SETS = [
    dict(
        zip(("defense", "max_attacks", "throw_in_after_take", "transfer", "ending"), v, strict=True)
    )
    for v in product(
        ("suit_or_trump", "any_suit", "any_card"),
        (None, 1, 2),
        (False, True),
        (False, True),
        ("first_out", "end_of_bout"),
    )
]


def position(attacker, defender, idle_bouts=0):
    """Hearts are trumps, the pile is empty, and seat 0 leads."""
    hands = (card_set(attacker.split()), card_set(defender.split()))
    round = new_round(Deal(1, 1, "6H", SAME_SUIT["6H"], 1), hands, (), new_bout(0, 1))
    return replace(round, tally=Tally(idle_bouts, 0, 0))


def book_for(rules):
    return rulebook(resolve_options(rules))


class Exhaustive:
    """Plain minimax over every move. It remembers whole positions, idle count and all."""

    def __init__(self, book):
        self.book = book
        self.line = []
        self.circling = set()  # positions with a line of play that repeats itself
        self.value = cache(self._value)

    def move_value(self, round, seat, move):
        after, result = advance(self.book, round, seat, move, [])
        if isinstance(result, Outcome):
            return 0 if result.durak is None else -1 if result.durak == seat else 1
        idle_bouts = after.tally.bouts - after.tally.at_last_discard
        after = replace(after, tally=Tally(idle_bouts, 0, 0))  # so that like positions are equal
        value = self.value(after, result)
        if after in self.circling:
            self.circling.add(round)
        return value if result == seat else -value

    def _value(self, round, seat):
        if (round.hands, round.bout) in self.line:
            self.circling.add(round)
        self.line.append((round.hands, round.bout))
        moves = legal_moves(self.book, round, seat)
        best = max([self.move_value(round, seat, move) for move in moves])
        self.line.pop()
        return best


def small_position(rng, book, moves=(0, 0, 1, 2)):
    """Four to six cards of few ranks, so that throw-ins and transfers abound, often mid-bout."""
    ranks = rng.sample(["9", "10", "J", "Q", "K", "A"], rng.choice([2, 3, 3]))
    size = rng.choice([4, 5, 5, 6])
    cards = rng.sample([card for card in ordered_deck(24) if card[:-1] in ranks], size)
    cut = rng.randint(2, size - 2)
    idle_bouts = rng.choice([0, 0, 0, 97, 98, 99])
    round, seat = position(" ".join(cards[:cut]), " ".join(cards[cut:]), idle_bouts), 0
    for _ in range(rng.choice(moves)):
        after, result = advance(book, round, seat, rng.choice(legal_moves(book, round, seat)), [])
        if not isinstance(result, Outcome):
            round, seat = after, result
    return round, seat


def check(solver, plain, round, seat):
    expected = {m: plain.move_value(round, seat, m) for m in legal_moves(plain.book, round, seat)}
    value, move = solver.solve(round, seat)
    assert value == expected[move] == max(expected.values()), round
    assert {move: solver.value_of(round, seat, move) for move in expected} == expected, round
    return value


@pytest.mark.bulk
def test_the_solver_agrees_with_exhaustive_search_on_random_positions():
    rng, values = random.Random(1), Counter()
    positions = sized(3 * len(RULE_SETS), full=1000)
    for index in range(positions):
        book = book_for(RULE_SETS[index % len(RULE_SETS)])
        values[check(Solver(book, PLENTY), Exhaustive(book), *small_position(rng, book))] += 1
    assert min(values[value] for value in Value) >= positions / 20


CIRCLES = [
    ("9C 9D 9H 9S JD JH JS", {}),
    ("9C 9D 9H QC QD QH QS", {"defense": "any_suit"}),
    ("9C 9D 9S 10C 10D 10H 10S", {"ending": "end_of_bout"}),
]


@pytest.mark.parametrize(("cards", "rules"), sized(CIRCLES[:1], full=CIRCLES))
@pytest.mark.bulk
def test_the_solver_agrees_with_exhaustive_search_where_transfers_circle(cards, rules):
    # One solver serves them all, so what it wrongly kept from one position would spoil another.
    book, cards = book_for({"transfer": True, "max_attacks": 2, **rules}), cards.split()
    solver, plain, starts = Solver(book, PLENTY), Exhaustive(book), set()
    for idle_bouts, size in product((88, 97, 93, 89), (3, 4)):
        for hand in combinations(cards, size):
            rest = [card for card in cards if card not in hand]
            round = position(" ".join(hand), " ".join(rest), idle_bouts)
            check(solver, plain, round, 0)
            starts.add(round)
    assert len(starts & plain.circling) >= 50


def test_a_circle_that_neither_side_dares_to_leave_is_a_draw():
    # Where the first one out wins, only the limit on idle bouts can draw a round.
    solver = Solver(book_for({"transfer": True, "max_attacks": 2}), PLENTY)
    assert solver.solve(position("JS JH QD", "JC JD QC QS QH"), 0).value is Value.DRAW


def test_the_only_winning_lead_is_found():
    # The six first loses the lead to the seven; the ace cannot be beaten.
    value, move = Solver(book_for("basic"), PLENTY).solve(position("6S AS", "7S 8C"), 0)
    assert (value, str(move)) == (Value.WIN, "attack AS")


def test_the_last_card_wins_in_basic_and_draws_in_podkidnoy():
    round = position("6S", "7S")
    assert Solver(book_for("basic"), PLENTY).solve(round, 0).value is Value.WIN
    assert Solver(book_for("podkidnoy"), PLENTY).solve(round, 0).value is Value.DRAW


@pytest.mark.parametrize("counts", [(97, 98), (98, 97)])
def test_a_win_that_needs_one_idle_bout_too_many_is_a_draw(counts):
    solver = Solver(book_for("basic"), PLENTY)
    values = {n: solver.solve(position("AS AD AC", "6S 7S", n), 0).value for n in counts}
    assert values == {97: Value.WIN, 98: Value.DRAW}


def test_every_budget_gives_the_right_answer_or_unknown():
    book, round = book_for("perevodnoy"), position("7S 9C 9D KS", "7D 7C 9S QH")
    unlimited = Solver(book, PLENTY)
    solution = unlimited.solve(round, 0)
    needed = PLENTY - unlimited.nodes_left

    assert Solver(book, needed).solve(round, 0) == solution
    for nodes in (0, 1, needed // 2, needed - 1):
        solver = Solver(book, nodes)
        assert solver.solve(round, 0) is None
        assert solver.nodes_left == 0
        solver.nodes_left = PLENTY
        assert solver.solve(round, 0) == solution


@pytest.mark.bulk
def test_the_solver_agrees_with_exhaustive_search_under_the_house_options_and_at_larger_tables(
    monkeypatch,
):
    # Showing can circle until the round is drawn, and the plain search goes down every line.
    monkeypatch.setattr("durak.rules.chapters.ending.MAX_IDLE_BOUTS", 5)
    rng, values = random.Random(2), Counter()
    positions = sized(len(RULE_SETS), full=300)
    for index in range(positions):
        rules = {**RULE_SETS[index % len(RULE_SETS)], "players": 3, "throw_in_by": "neighbours"}
        book = book_for({**rules, "transfer_by_showing": rules["transfer"]})
        round, _ = small_position(rng, book_for({"ending": "end_of_bout"}), moves=[0])
        gone = index % 3
        first, second = (seat for seat in range(3) if seat != gone)
        hands = (*round.hands[:gone], 0, *round.hands[gone:])
        round = replace(
            round,
            hands=hands,
            bout=new_bout(first, second),
            out=Out((gone,), (gone,)),
            tally=Tally(0, 0, 0),
        )
        values[check(Solver(book, PLENTY), Exhaustive(book), round, first)] += 1
    assert min(values[value] for value in Value) >= positions / 20


def test_a_round_with_three_players_still_in_is_refused():
    round = replace(position("6S", "7S"), hands=tuple(card_set([c]) for c in ("6S", "7S", "8S")))
    with pytest.raises(InvalidInput, match="two players remain"):
        Solver(book_for({"players": 3}), PLENTY).solve(round, 0)
