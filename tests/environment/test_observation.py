import random
import re

import pytest

from durak import Game
from durak.library.game import state_of
from durak.model.actions import parse_action
from durak.model.cards import cards_in, ordered_deck
from scripts.generate import ROOT
from tests.support.episodes import RULE_SETS, agents_to_move, as_lists, legal_numbers
from tests.support.knowledge import Knowledge


def dealt(environment, rules, deck):
    env = environment.env(rules)
    env.reset(seed=0, options={"deals": [{"deck": deck, "dealer": 1}]})
    return env


def read(environment, env, agent):
    """The observation by section, with flags for cards turned back into cards."""
    array, sections = env.observe(agent)["observation"], {}
    for name, where in env.sections.items():
        values = array[where].tolist()
        if len(values) % 52 == 0:
            planes = array[where].reshape(-1, 52)
            values = [" ".join(environment.CARDS[i] for i in p.nonzero()[0]) for p in planes]
        sections[name] = values
    return sections


@pytest.mark.parametrize("moves", [4, 30])
@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
def test_games_that_differ_only_in_cards_hidden_from_a_seat_look_the_same_to_it(
    environment, rules, moves
):
    rng, resolved = random.Random(moves), Game(rules, seed=0).view()["rules"]
    deck = rng.sample(ordered_deck(resolved["deck_size"]), resolved["deck_size"])
    if len(deck) <= 32:
        moves //= 2  # or little would still be hidden
    env, knowledge, played = dealt(environment, rules, deck), Knowledge(resolved, deck, 1), []
    for _ in range(moves):
        played.append(rng.choice(legal_numbers(env)))
        knowledge.play(env.agents.index(env.agent_selection), *environment.ACTIONS[played[-1]])
        env.step(played[-1])

    # Trumps stay where they are, since the lowest one decides who leads.
    trump = read(environment, env, "player_0")["trump_card"][0][-1]
    hidden = [card for card in deck if card not in knowledge.of(0) and card[-1] != trump]
    swap = dict(zip(hidden, hidden[1:] + hidden[:1], strict=True))
    twins = [dealt(environment, rules, d) for d in (deck, [swap.get(c, c) for c in deck])]

    def look_alike(agent):
        return as_lists(twins[0].observe(agent)) == as_lists(twins[1].observe(agent))

    assert not all(map(look_alike, env.agents))
    for number in played:
        assert look_alike("player_0")
        for twin in twins:
            twin.step(number)
    assert look_alike("player_0") and twins[0].infos == twins[1].infos


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
def test_what_is_remembered_of_the_round_is_what_was_seen_and_is_still_true(environment, rules):
    env, game = environment.env(rules), Game({"points_to_win": 1, **rules}, seed=3)
    env.reset(seed=3)
    rng, seen, number = random.Random(0), set(), 1
    for _, _ in zip(range(150), agents_to_move(env), strict=False):
        round, observed = state_of(game).round, read(environment, env, "player_0")
        if round.deal.number != number:
            seen, number = set(), round.deal.number
        seen.add(round.deal.trump_card)
        hands = [game.view(seat)["you"]["hand"] for seat in range(env.num_agents)]
        assert observed["known"] == [" ".join(c for c in hand if c in seen) for hand in hands]
        assert observed["discard"] == [" ".join(cards_in(round.discard))]
        assert observed["out"] == [seat in round.out.seats for seat in range(env.num_agents)]
        assert observed["scores"] == list(game.scores)
        last_progress = max(round.tally.at_last_discard, round.tally.at_last_draw)
        assert observed["idle_bouts"] == [round.tally.bouts - last_progress]
        action = rng.choice(game.legal_actions)
        seen.add(action.card)
        game.play(action)
        env.step(environment.ACTIONS.index(action))


def test_an_observation_reads_as_documented_with_seats_counted_from_the_observer(environment):
    hands = ["9C 9D 10C JC QC KC", "9S 10S JS QS KS AS", "9H 10D JD QD KD AD"]  # seats 2, 0, 1
    deck = [card for cards in zip(*map(str.split, hands), strict=True) for card in cards]
    deck += "AH 10H JH QH KH AC".split()
    rules = {"preset": "perevodnoy", "players": 3, "deck_size": 24, "transfer_by_showing": True}
    env = dealt(environment, rules, deck)

    def seen_after(moves):
        for move in moves.split(", "):
            env.step(environment.ACTIONS.index(parse_action(move)))
        return read(environment, env, "player_2")

    taking = seen_after("attack 10D, take, end_attack")
    assert (taking["taking"], taking["passed"], taking["to_beat"]) == ([1], [0, 0, 1], [""])
    assert seen_after("end_attack, attack 9S, show 9H, transfer 9C, defend 10S") == {
        "hand": ["10C JC QC KC 9D 10D"],
        "trump_card": ["AH"],
        "to_beat": ["9C"],
        "unbeaten": ["9C"],
        "beaten": ["9S"],
        "defenses": ["10S"],
        "shown": ["9H"],
        "discard": [""],
        "known": ["10D", "", "9H"],
        "trump_suit": [0, 0, 1, 0],
        "turn": [0, 1, 0],
        "attacker": [1, 0, 0],
        "defender": [0, 1, 0],
        "dealer": [0, 0, 1],
        "first_attacker": [0, 0, 1],
        "passed": [0, 0, 0],
        "out": [0, 0, 0],
        "card_counts": [6, 4, 6],
        "scores": [0, 0, 0],
        "pile_count": [5],
        "attack_limit": [5],
        "taking": [0],
        "idle_bouts": [0],
    }


def test_the_docs_list_every_section_in_its_order(environment):
    page = (ROOT / "docs/pettingzoo.md").read_text("utf-8").partition("| Section |")[2]
    rows = re.findall(r"^\| (.*?) \|", page.partition("\n\n")[0], re.MULTILINE)
    assert re.findall(r"`(\w+)`", " ".join(rows)) == list(environment.DurakEnv().sections)
