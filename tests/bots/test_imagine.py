import random
from collections import Counter
from itertools import combinations, permutations

import pytest

from durak import Game, InvalidInput, PackError, imagine, make_bot
from durak.bots.memory import remember
from durak.library.game import log_of, secret_of, state_of
from durak.model.cards import cards_in, ordered_deck
from durak.rules.packs import LOADED
from scripts.random_play import random_move, random_rules
from tests.support.api import deal_of
from tests.support.bounded import as_long_as


def imagined(game, seat, seed):
    return imagine(game.view(seat), game.round_events(seat), seed=seed)


def hand(game, seat):
    return game.view(seat)["you"]["hand"]


def assert_frequencies(found, weights):
    """Chi-square, within four standard deviations of its mean."""
    assert set(found) <= set(weights)
    scale, freedom = found.total() / sum(weights.values()), len(weights) - 1
    chi_square = sum((found[key] - n * scale) ** 2 / (n * scale) for key, n in weights.items())
    assert chi_square < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("seed", range(16))
def test_any_reader_in_any_round_imagines_a_game_that_looks_the_same_and_plays_on(seed):
    rng = random.Random(seed)
    rules = random_rules(rng) | {"points_to_win": 2}
    game = Game(rules, seed=seed)
    for _ in as_long_as(lambda: game.rounds_ended < 2 and not game.over):
        if rng.random() < 0.03:
            seat = rng.choice([None, *range(rules["players"])])
            guess = imagine(game.view(seat), game.events(seat), seed=seed)
            assert guess.view(seat) == game.view(seat)
            assert guess.round_events(seat) == game.round_events(seat)
            assert (guess.turn, guess.scores) == (game.turn, game.scores)
            assert_is_a_real_deal(guess, rules)
            for _ in range(20):
                if not guess.over:
                    guess.play(*random_move(guess, rng))
        game.play(*random_move(game, rng))


def assert_is_a_real_deal(guess, rules):
    """Every card is in one place, was held when played, and the lowest trump led if it must."""
    _, dealt, trump, lead, *play = log_of(guess)
    hands, pile = list(map(set, dealt.hands)), list(dealt.pile)
    assert sorted(sum(dealt.hands, dealt.pile)) == sorted(ordered_deck(rules["deck_size"]))
    assert pile[-1:] == [trump.card] if pile else trump.card in hands[dealt.dealer]
    if dealt.round == 1 or rules["next_leader"] == "lowest_trump":
        trumps = [card for card in ordered_deck(52) if card[-1] == trump.card[-1]]
        holders = [seat for card in trumps for seat, held in enumerate(hands) if card in held]
        assert lead.seat == [*holders, (dealt.dealer + 1) % len(hands)][0]
    for event in play:
        if event.type in ("attacked", "defended", "transferred"):
            hands[event.seat].remove(event.card)
        elif event.type == "shown":
            assert event.card in hands[event.seat]
        elif event.type == "bout_ended" and event.taken_by is not None:
            hands[event.taken_by].update(event.cards)
        elif event.type == "cards_drawn":
            hands[event.seat].update(pile.pop(0) for _ in event.cards)
    assert hands == [set(hand(guess, seat)) for seat in range(len(hands))]


def test_picked_up_and_shown_cards_stay_in_their_hand_and_the_trump_under_the_pile():
    rules = {"preset": "perevodnoy", "transfer_by_showing": True}
    game = Game.from_position(rules, hands=["7C 9D 9S AC", "7H 8C KS"], pile="JD QD KD AD JS 6H")
    for move in ("attack 7C", "show 7H", "take", "end_attack"):
        game.play(move)
    guesses = [imagined(game, None, seed) for seed in range(30)]
    for guess in guesses:
        assert "7C" in hand(guess, 0) and "7H" in hand(guess, 1)
        assert state_of(guess).round.pile[-1] == "6H"
    assert len({tuple(hand(guess, 1)) for guess in guesses}) > 10
    memory = remember(game.view(1), game.round_events(1))
    assert cards_in(memory.known[0]) == ["7C"] and cards_in(memory.unseen)[0] == "AC"


@pytest.mark.parametrize("leader", ["lowest_trump", "left_of_dealer"])
def test_the_lead_of_a_later_round_tells_of_trumps_only_where_the_lowest_leads(leader):
    first = deal_of(["6C 7C 8C 9C 10C 6H", "6D 7D 8D 9D 10D JD"], "AH")
    second = deal_of(["6C 7C 8C 9C 10C QH", "6D 7D 8D 9D 10D JD"], "AH")
    game = Game({"next_leader": leader}, seed=1, deals=first + second)
    bots = [make_bot("steady"), make_bot("random")]
    for _ in as_long_as(lambda: not game.rounds_ended):
        game.play(bots[game.turn](game.view(game.turn), []))
    assert game.turn == 0 and "QH" in hand(game, 0)
    held = {card for seed in range(60) for card in hand(imagined(game, 0, seed), 1)}
    lower = {"6H", "7H", "8H", "9H", "10H", "JH"}
    assert "KH" in held and held & lower == (set() if leader == "lowest_trump" else lower)


def test_every_placing_of_the_unseen_cards_is_equally_likely():
    game = Game.from_position(hands=["7C 9D", "7D 8C", "AS"], pile="KC 6H")
    expected = Counter(
        (frozenset(order[:2]), order[2], order[3]) for order in permutations("7D 8C AS KC".split())
    )
    guesses = (state_of(imagined(game, 0, seed)).round for seed in range(1200))
    found = Counter(
        (frozenset(cards_in(round.hands[1])), *cards_in(round.hands[2]), round.pile[0])
        for round in guesses
    )
    assert_frequencies(found, expected)


def test_after_a_lowest_trump_lead_and_a_draw_every_deal_that_fits_is_equally_likely():
    # Seat 0 leads with the queen as the lowest trump, so a lower one reaches seat 1 only by a draw.
    top = "9C 10C JC QC KC AC 9D 10D JD QD QH KD AH AD".split()
    deck = top + [card for card in ordered_deck(24) if card not in top]
    game = Game({"deck_size": 24}, seed=1, deals=[{"dealer": 1, "deck": deck}])
    for move in ("attack 9C", "defend 10C", "end_attack"):
        game.play(move)
    unseen = set(deck) - {*hand(game, 0), "9C", "10C", "AH"}
    lower, hearts = {"9H", "10H", "JH"}, {"9H", "10H", "JH", "KH"}
    expected = Counter(
        frozenset({*dealt, drawn} & hearts)
        for dealt in combinations(unseen, 5)
        if not lower.intersection(dealt)
        for drawn in unseen.difference(dealt)
    )
    view, events = game.view(0), game.round_events(0)
    guesses = (imagine(view, events, seed=seed) for seed in range(1200))
    assert_frequencies(Counter(frozenset(hearts & {*hand(g, 1)}) for g in guesses), expected)


def test_games_that_differ_only_in_hidden_cards_are_imagined_alike():
    mine = "6C 7C 8C 9C 10C 6H"
    one, other = (
        Game(seed=1, deals=deal_of([mine, theirs], "AH"))
        for theirs in ("6D 7D 8D 9D 10D JD", "6S 7S 8S KH QH JH")
    )
    guesses = [imagine(game.view(0), game.events(0), seed=5) for game in (one, other)]
    assert state_of(guesses[0]) == state_of(guesses[1]) != state_of(imagined(one, 0, 6))
    assert log_of(guesses[0]) == log_of(guesses[1])


def test_the_imagined_game_has_neither_the_real_secret_nor_cards_revealed_later():
    game = Game(seed=1)
    view, guess = game.view(0), imagined(game, 0, seed=1)
    game.play("resign")
    assert secret_of(guess) != secret_of(game)
    assert log_of(imagine(view, game.events(0), seed=1)) == log_of(guess)


def test_events_that_do_not_fit_the_view_are_refused():
    game, other = Game(seed=1), Game(seed=2)
    stale = game.round_events(0)
    for each in (game, other):
        each.play(each.legal_actions[0])
    for events, cause in [
        ([], "must run from the start"),
        (stale, "must run from the start"),
        (game.round_events(0)[1:], "must run from the start"),
        (other.round_events(0), "no place for|not those of one game"),
        ([{"type": "attacked"}], "not those of one game"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            imagine(game.view(0), events, seed=1)
    game.play("resign")
    with pytest.raises(InvalidInput, match="someone has the turn"):
        imagined(game, 0, seed=1)


def test_an_imagined_game_is_under_the_same_rule_pack(write_pack):
    write_pack()
    game = Game.from_position(hands=["7S 9D", "8C AH"], pile="KC 6H", packs=["spades"])
    game.play("attack 7S")
    view, events = game.view(1), game.round_events(1)
    LOADED.clear()
    with pytest.raises(PackError, match="not loaded"):
        imagine(view, events, seed=1)
    guess = imagine(view, events, seed=1, packs=["spades"])
    assert [str(action) for action in guess.legal_actions] == ["take"]
