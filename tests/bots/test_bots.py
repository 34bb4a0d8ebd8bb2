import json
import random
from dataclasses import replace
from itertools import product

import pytest

from durak import Game, InvalidInput, make_bot
from durak.bots import BOTS
from durak.bots.features import Features
from durak.bots.memory import possible_rounds, remember
from durak.bots.weights import UNITS
from durak.engine.referee import book_of
from durak.library.game import state_of
from durak.model.actions import parse_action
from durak.model.cards import JUST, card_set, ordered_deck
from durak.search.choices import two_remain
from durak.search.solver import Solver, Value
from scripts.bot_strength import wins
from tests.support.api import deal_of
from tests.support.bounded import as_long_as
from tests.support.sizes import sized

VARIANTS = [
    *(
        {"preset": preset, "players": players}
        for preset, players in product(("basic", "podkidnoy", "perevodnoy"), range(2, 7))
    ),
    {"preset": "podkidnoy", "players": 4, "teams": True},
    {"preset": "perevodnoy", "players": 6, "teams": True, "deck_size": 52},
    {"preset": "perevodnoy", "players": 4, "deck_size": 24},
    {"preset": "perevodnoy", "defense": "any_suit", "deck_size": 52, "ending": "first_out"},
    {"preset": "podkidnoy", "defense": "any_card", "deck_size": 24},
    {"transfer": True, "max_attacks": 1},
    {"preset": "classic"},
    {"preset": "classic", "players": 4, "transfer": True, "transfer_by_showing": True},
    {"preset": "perevodnoy", "transfer_by_showing": True, "opening_limit": "first_bout"},
    {"preset": "podkidnoy", "players": 5, "deck_size": 32, "throw_in_by": "neighbours"},
]


def choice(bot, game):
    return bot(game.view(game.turn), game.round_events(game.turn))


def turns(game, *bots):
    """Play the first round, pausing before each move. The last bot fills the remaining seats."""
    for _ in as_long_as(lambda: not game.rounds_ended):
        yield game.turn
        game.play(choice(bots[min(game.turn, len(bots) - 1)], game))


def as_it_bears_on_play(bout, game):
    shown = [move.card for move in bout.moves if move.type == "shown"]
    return replace(bout, moves=()), book_of(state_of(game)).passed(bout), shown


def finished(game, *bots):
    for _ in turns(game, *bots):
        pass
    return game


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize("rules", VARIANTS, ids=lambda rules: "-".join(map(str, rules.values())))
def test_every_bot_plays_every_variant_to_the_end(name, rules):
    game = finished(Game(rules, seed=1), make_bot(name, nodes=200))
    assert game.view()["last_result"]["round"] == 1


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize("rules", [{}, {"preset": "perevodnoy"}, {"players": 3}], ids=str)
@pytest.mark.bulk
def test_changing_cards_that_a_bot_cannot_see_never_changes_its_choice(name, rules):
    rng, bot, piles_compared = random.Random(5), make_bot(name, 7, nodes=1000), []
    deals = sized(2, full=3)
    for _ in range(deals):
        deck, moves = rng.sample(ordered_deck(36), 36), []
        game = Game(rules, seed=0, deals=[{"dealer": 0, "deck": deck}])
        for _ in as_long_as(lambda: not game.rounds_ended and state_of(game).round.pile):
            round = state_of(game).round
            shown = card_set(
                [deck[6 * len(round.hands)], *(m["card"] for m in moves if "card" in m)]
            )
            hidden = [card for card in deck if not JUST[card] & (shown | round.hands[game.turn])]
            # The lowest trump decides who leads, so the trumps that were dealt stay put.
            dealt_trumps = card_set(deck[: 6 * len(round.hands)]) & round.deal.trumps
            trump_free = [card for card in hidden if not JUST[card] & round.deal.trumps]
            late_trumps = [c for c in hidden if JUST[c] & round.deal.trumps & ~dealt_trumps]
            swaps = {}
            for group in (trump_free, late_trumps):
                swaps |= zip(group, rng.sample(group, len(group)), strict=True)
            other_deck = [swaps.get(card, card) for card in deck]
            twin = Game(rules, seed=len(moves) + 1, deals=[{"dealer": 0, "deck": other_deck}])
            for move in moves:
                twin.play(move)

            moves.append(choice(bot, game))
            assert choice(bot, twin) == moves[-1]
            if state_of(twin).round.hands != round.hands:
                piles_compared.append(len(round.pile))
            game.play(moves[-1])
    assert len(piles_compared) > 10 * deals
    assert min(piles_compared) <= 3  # where the expert searches


@pytest.mark.parametrize("name", BOTS)
def test_a_new_bot_given_a_servers_json_repeats_the_choice(name):
    game, bot = Game("podkidnoy", seed=2), make_bot(name, 3, nodes=1000)
    for seat in turns(game, bot):
        view = {**game.view(seat), "id": "0" * 32, "hash": "1" * 64, "deadline": None}
        events = [{**event, "at": "", "hash": "2" * 64} for event in game.round_events(seat)]
        restarted = make_bot(name, 3, nodes=1000)
        assert restarted(*json.loads(json.dumps([view, events]))) == choice(bot, game)


@pytest.mark.parametrize(
    "rules", [VARIANTS[0], VARIANTS[10], VARIANTS[14], VARIANTS[15], *VARIANTS[-4:]], ids=str
)
def test_memory_holds_every_card_that_was_shown_and_no_other(rules):
    game = Game(rules, seed=4)
    for seat in turns(game, make_bot("random")):
        round = state_of(game).round
        events = game.round_events(seat)
        shown = card_set(event["data"]["card"] for event in events if "card" in event["data"])
        memory = remember(game.view(seat), events)
        assert memory.known == tuple(hand & (shown | round.hands[seat]) for hand in round.hands)
        assert memory.unseen == (sum(round.hands) | card_set(round.pile)) & ~(
            shown | round.hands[seat]
        )
        assert as_it_bears_on_play(memory.bout, game) == as_it_bears_on_play(round.bout, game)
        assert (memory.discard, memory.tally) == (round.discard, round.tally)


def test_the_true_deal_is_among_those_imagined_and_alone_once_the_pile_is_empty():
    piles = set()
    for seed in range(6):
        game = Game("perevodnoy", seed=seed)
        for seat in turns(game, make_bot("steady"), make_bot("random", seed)):
            round = state_of(game).round
            if len(round.pile) <= 3:
                memory = remember(game.view(seat), game.round_events(seat))
                imagined = possible_rounds(memory, 1000, random.Random(0))
                assert replace(round, bout=memory.bout) in imagined
                assert len(round.pile) > 1 or len(imagined) == 1
                piles.add(len(round.pile))
    assert piles == {0, 1, 2, 3}


@pytest.mark.parametrize(
    "rules",
    [
        *({"preset": preset} for preset in ("basic", "podkidnoy", "perevodnoy")),
        {"preset": "perevodnoy", "transfer_by_showing": True},
        {"preset": "podkidnoy", "players": 3},
        {"preset": "basic", "players": 4, "teams": True},
    ],
    ids=str,
)
@pytest.mark.bulk
def test_the_expert_never_worsens_an_endgame_that_its_budget_can_solve(rules):
    expert, values = make_bot("expert"), []
    for seed in range(8):
        if seed >= sized(1, full=8) and {Value.WIN, Value.LOSS} <= set(values):
            break
        game = Game({**rules, "deck_size": 24}, seed=seed)
        for seat in turns(game, make_bot("steady")):
            round = state_of(game).round
            if round.pile or not two_remain(round) or sum(round.hands).bit_count() > 8:
                continue
            solver = Solver(book_of(state_of(game)), 10**6)
            values.append(solver.solve(round, seat).value)
            assert solver.value_of(round, seat, parse_action(choice(expert, game))) == values[-1]
    assert {Value.WIN, Value.LOSS} <= set(values)


@pytest.mark.bulk
def test_search_over_possible_deals_overrules_judgment_within_the_budget(monkeypatch):
    tried, search = [], Solver.wins_after

    def counted(solver, *arguments):
        before, won = solver.nodes_left, search(solver, *arguments)
        tried.append(before - solver.nodes_left)
        return won

    monkeypatch.setattr(Solver, "wins_after", counted)
    judging, searching, overruled = make_bot("expert", nodes=0), make_bot("expert", nodes=3000), 0
    for seed in range(sized(4, full=12)):
        game = Game({"deck_size": 24}, seed=seed)
        for _ in turns(game, judging):
            if 2 <= len(state_of(game).round.pile) <= 4:
                tried.clear()
                overruled += choice(searching, game) != choice(judging, game)
                assert 0 < sum(tried) <= 3000 or len(game.legal_actions) == 1
    assert overruled


@pytest.mark.parametrize("name", ["steady", "expert"])
def test_a_bot_takes_a_transfer_that_costs_no_card(name):
    deal = deal_of(["7S 6H 9C 10C JC QC", "8S 7H 7D 9D 10D JD"], trump="AH")
    game = Game({"preset": "perevodnoy", "transfer_by_showing": True}, seed=0, deals=deal)
    game.play("attack 7S")
    assert choice(make_bot(name), game) == {"type": "show", "card": "7H"}


def test_the_expert_still_moves_when_it_is_given_no_events():
    game, expert = Game(seed=0), make_bot("expert")
    finished(game, lambda view, events: expert(view, []))
    assert sum(game.scores) == 1


def test_there_is_one_weight_for_each_feature():
    game = Game(seed=0)
    features = Features(remember(game.view(game.turn), game.round_events(game.turn)))
    position = features.of_position(game.legal_actions)
    for move in (game.legal_actions[0], parse_action("take")):
        width = 1 + len(position) + len(features.of_move(move, move))
        assert {len(line.split()) for line in UNITS.splitlines()} == {width}


def test_steady_wins_nine_rounds_in_ten_against_random():
    assert wins("steady", "random", "basic", 200) >= 180


@pytest.mark.parametrize("preset", ["basic", "podkidnoy"])
def test_the_expert_beats_steady_on_judgment_alone(preset):
    assert wins("expert", "steady", preset, 48) > 30


def test_an_unknown_bot_and_a_negative_budget_are_refused():
    with pytest.raises(InvalidInput, match="random, steady, expert"):
        make_bot("champion")
    with pytest.raises(InvalidInput, match="nodes cannot be -1"):
        make_bot("expert", nodes=-1)
