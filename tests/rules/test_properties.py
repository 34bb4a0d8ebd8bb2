"""What holds in every game, across random option sets and table sizes."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from durak import Action, Game, Refusal
from durak.engine.invariants import every_card_is_in_one_place
from durak.engine.referee import book_of, decide
from durak.library.game import log_of, state_of
from durak.model.actions import CARD_MOVES, parse_action
from durak.model.cards import ordered_deck
from durak.model.chance import SeedChain
from durak.model.commands import Act
from durak.model.evolve import evolve
from durak.model.options import resolve_options
from durak.model.wire import event_json, parse_event
from scripts.random_play import random_move, random_rules
from scripts.soak import soak
from tests.support.bounded import as_long_as
from tests.support.sizes import sized

seeds = st.integers(0, 2**32)
rule_sets = st.just({"preset": "basic"}) | seeds.map(lambda n: random_rules(random.Random(n)))


def positions(rules, seed, points=2):
    """The same game object before each of its random moves, and at the end."""
    game, rng = Game({**rules, "points_to_win": points}, seed=seed), random.Random(seed)
    for _ in range(100_000):
        yield game
        if game.over:
            return
        game.play(*random_move(game, rng))
    raise AssertionError("the game does not end")


@given(rule_sets, seeds)
def test_every_card_is_in_exactly_one_place_after_every_event(rules, seed):
    *_, game = positions(rules, seed)
    state = None
    for event in log_of(game):
        state = evolve(state, event)
        assert every_card_is_in_one_place(state)


def test_the_card_count_notices_a_lost_and_a_doubled_card():
    state = state_of(Game(seed=1))
    for pile in (state.round.pile[1:], (*state.round.pile[1:], state.round.pile[1])):
        assert not every_card_is_in_one_place(state._replace(round=replace(state.round, pile=pile)))


def spellings(action, unbeaten):
    """A defense against the oldest attack may name it or not."""
    if action.type != "defend" or not unbeaten or action.against not in (None, unbeaten[0]):
        return {action}
    return {Action("defend", action.card), Action("defend", action.card, unbeaten[0])}


@settings(max_examples=sized(8, full=25))
@given(rule_sets, seeds)
def test_an_action_is_accepted_if_and_only_if_listed_and_a_refusal_changes_nothing(rules, seed):
    rng = random.Random(seed)
    for game in positions(rules, seed, points=1):
        if rng.random() > 0.06 and not game.over:
            continue
        state, length = state_of(game), len(log_of(game))
        deck = ordered_deck(state.setup.rules.deck_size)
        everything = [Action(kind, card) for kind in CARD_MOVES for card in deck]
        unbeaten = state.round.bout.unbeaten
        everything += [Action("defend", card, attack) for card in deck for attack in unbeaten]
        everything += [Action("take"), Action("end_attack"), Action("claim_timeout")]
        in_force = {rule.id for rule in book_of(state).rules}
        for seat in range(len(state.players)):
            listed = game.view(seat)["you"]["legal_actions"]
            if seat == game.turn or state.setup.rules.order == "in_turn":
                assert bool(listed) == (seat == game.turn)
            for action in everything:
                if spellings(action, unbeaten) & set(map(parse_action, listed)):
                    assert decide(state, Act(seat, action), SeedChain(b""))[0].seat == seat
                    continue
                with pytest.raises(Refusal) as refused:
                    game.play(action, seat)
                assert refused.value.rule in in_force
        assert (state_of(game), len(log_of(game))) == (state, length)


@given(rule_sets, seeds)
def test_replay_equals_live_state_at_every_version(rules, seed):
    state = None
    for game in positions(rules, seed):
        for event in log_of(game)[state.version if state else 0 :]:
            state = evolve(state, parse_event(event_json(event, 0, None, revealed=True)))
        assert state == state_of(game)


@given(rule_sets, seeds)
def test_a_listed_action_and_the_same_action_as_text_give_the_same_game(rules, seed):
    rng = random.Random(seed)
    quick, checked = (Game({**rules, "points_to_win": 1}, seed=seed) for _ in range(2))
    for _ in as_long_as(lambda: not quick.over):
        assert quick.legal_actions == checked.legal_actions
        action = rng.choice(quick.legal_actions)
        quick.play(action)
        checked.play(str(action))
    assert log_of(quick) == log_of(checked)


@given(rule_sets, seeds)
def test_every_game_ends_with_winners_and_cites_only_rules_in_force(rules, seed):
    *_, game = positions(rules, seed)
    left = {player["seat"] for player in game.view()["players"] if player.get("left")}
    assert game.winners and not left & set(game.winners)
    if game.events()[-1]["rule"] != "game-outlives-leaver":
        assert all(game.scores[seat] == 2 for seat in game.winners)
    cited = {event["rule"] for event in game.events()} - {None}
    assert cited <= {rule.id for rule in book_of(state_of(game)).rules}


@given(rule_sets, seeds)
def test_every_game_in_turn_order_is_also_a_legal_open_game(rules, seed):
    rng, deck = random.Random(seed), ordered_deck(resolve_options(rules).deck_size)
    deals = [{"dealer": 0, "deck": rng.sample(deck, len(deck))}]
    in_turn, open = (
        Game({**rules, "order": o}, seed=seed, deals=deals) for o in ("in_turn", "open")
    )
    for _ in as_long_as(lambda: not in_turn.rounds_ended):
        assert open.turn == in_turn.turn
        action = rng.choice(in_turn.legal_actions)
        in_turn.play(action)
        open.play(action)
    assert open.view()["last_result"] == in_turn.view()["last_result"]


TABLES = [(n, False) for n in range(2, 7)] + [(4, True), (6, True)]


@pytest.mark.bulk
@pytest.mark.parametrize("habit", ["take", "transfer"])
@pytest.mark.parametrize(("players", "teams"), sized([(2, False), (3, False)], full=TABLES))
@pytest.mark.slow
def test_players_who_always_take_or_always_transfer_reach_an_end(habit, players, teams):
    rules = {"preset": "perevodnoy", "players": players, "teams": teams, "points_to_win": 1}
    game, liked = Game(rules, seed=players), [habit, "take", "end_attack", "attack"]
    for _ in range(400_000):
        if game.over:
            break
        game.play(next(a for kind in liked for a in game.legal_actions if a.type == kind))
    assert game.over and game.winners


def test_the_soak_script_plays_rounds_to_every_kind_of_end():
    totals = soak(60)
    assert totals["rounds"] >= 60
    assert totals["last-with-cards-is-durak"] and totals["no-cards-left-is-a-draw"]
