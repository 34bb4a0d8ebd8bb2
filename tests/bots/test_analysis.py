import json

import pytest

from durak import Game, InvalidInput, make_bot
from durak.engine.referee import decide
from durak.library.game import log_of, state_of
from durak.model.actions import parse_action
from durak.model.cards import SAME_SUIT, card_set
from durak.model.chance import StatedChance
from durak.model.commands import Act
from durak.model.evolve import replay
from durak.model.position_input import parse_position
from durak.model.state import Deal, new_bout, new_round
from durak.search.analysis import analyze_round
from tests.support.bounded import as_long_as
from tests.support.dated_games import DatedGame


def played(rules, attacker, defender, moves, pile=""):
    """A position with hearts as trumps and seat 0 to lead, and the events of the moves."""
    hands = (card_set(attacker.split()), card_set(defender.split()))
    round = new_round(
        Deal(1, 1, "6H", SAME_SUIT["6H"], 1), hands, tuple(pile.split()), new_bout(0, 1)
    )
    game = Game({"preset": rules, "points_to_win": 1}, seed=0)
    start, events = state_of(game)._replace(round=round, version=100), []
    for step in moves.split(", "):
        command = Act(int(step[0]), parse_action(step[2:]))
        events += decide(replay(events, start), command, StatedChance({}, {}))
    return start, events


def verdicts(analysis):
    return [
        f"{m['seat']} {parse_action(m['played'])}: {m['before']} to {m['after']}"
        for m in analysis["mistakes"]
    ]


def first_round(rules, seed):
    game, bot = Game(rules, seed=seed), make_bot("steady")
    for _ in as_long_as(lambda: not game.rounds_ended):
        game.play(bot(game.view(game.turn), []))
    log = log_of(game)
    types = [event.type for event in log]
    first, last = types.index("dealer_chosen"), types.index("round_ended")
    return game, replay(log[:first]), log[first : last + 1]


def test_a_lead_that_throws_away_a_win_is_marked_with_a_better_one():
    moves = "0 attack 6S, 1 defend 7S, 0 end_attack, 1 attack 8C"
    assert analyze_round(*played("basic", "6S AS", "7S 8C", moves)) == {
        "round": 1,
        "complete": True,
        "endgame_moves": 4,
        "judged_moves": 4,
        "mistakes": [
            {
                "version": 101,
                "version_before": 100,
                "seat": 0,
                "played": {"type": "attack", "card": "6S"},
                "better": {"type": "attack", "card": "AS"},
                "before": "win",
                "after": "loss",
            }
        ],
    }


def test_a_move_made_for_a_player_who_is_away_is_not_their_mistake():
    def lead_for(is_away):
        hands = {"hands": [["6S", "AS"], ["7S", "8C"]], "trump": "6H", "attacker": 0}
        game = DatedGame(
            position=parse_position(hands, 36), seconds_per_move=30, on_timeout="autoplay"
        )
        game.join("Ann").join("Bob")
        if is_away:
            game.deadline().stand_in(0, "attack 6S").act(0, "come_back")
        else:
            game.act(0, "attack 6S")
        game.act(1, "defend 7S").act(0, "end_attack").act(1, "attack 8C")
        log = [entry.event for entry in game.entries]
        return analyze_round(replay(log[:3]), log[3:-1])

    own, bots = lead_for(is_away=False), lead_for(is_away=True)
    assert (verdicts(own), own["endgame_moves"]) == (["0 attack 6S: win to loss"], 4)
    assert (verdicts(bots), bots["endgame_moves"]) == ([], 3)


def test_neither_perfect_play_nor_a_hopeless_defense_is_a_mistake():
    moves = "0 attack AS, 1 take, 0 attack 6S"
    assert verdicts(analyze_round(*played("basic", "6S AS", "7S 8C", moves))) == []


def test_taking_a_last_card_that_could_be_beaten_turns_a_draw_into_a_loss():
    analysis = analyze_round(*played("podkidnoy", "6S", "7S", "0 attack 6S, 1 take"))
    assert verdicts(analysis) == ["1 take: draw to loss"]


def test_mistakes_of_both_seats_come_in_the_order_of_play():
    moves = "0 attack 6S, 1 take, 0 attack AS"
    analysis = analyze_round(*played("basic", "6S AS", "7S 8C", moves))
    assert verdicts(analysis) == ["0 attack 6S: win to loss", "1 take: win to loss"]


def test_losing_the_lead_turns_a_win_into_a_draw():
    moves = "0 attack 6S, 1 defend 7S, 0 end_attack, 1 attack 8C, 0 defend AC"
    analysis = analyze_round(*played("podkidnoy", "6S AC", "7S 8C", moves))
    assert verdicts(analysis) == ["0 attack 6S: win to draw"]


def test_moves_made_before_the_pile_ran_out_are_not_judged():
    moves = "0 attack 6S, 1 take, 0 attack 6H, 1 take, 0 attack AS"
    analysis = analyze_round(*played("basic", "6S AS", "7S 8C", moves, pile="6H"))
    assert (analysis["endgame_moves"], analysis["mistakes"]) == (3, [])


def test_a_round_that_was_resigned_is_judged_as_far_as_it_went():
    analysis = analyze_round(*played("basic", "6S AS", "7S 8C", "0 attack 6S, 0 resign"))
    assert verdicts(analysis) == ["0 attack 6S: win to loss"]


def test_a_mistake_carries_the_version_of_its_event_in_a_whole_game():
    game, start, events = first_round("basic", seed=14)
    analysis = json.loads(json.dumps(analyze_round(start, events)))
    assert analysis["complete"] and analysis["mistakes"]
    for mistake in analysis["mistakes"]:
        data = game.events()[mistake["version"] - 1]["data"]
        assert (data["seat"], data.get("card")) == (mistake["seat"], mistake["played"].get("card"))


def test_a_small_budget_leaves_moves_unjudged_and_invents_nothing():
    _, start, events = first_round("basic", seed=14)
    full, short = analyze_round(start, events), analyze_round(start, events, nodes=30)
    assert not short["complete"]
    assert 0 < short["judged_moves"] < short["endgame_moves"] == full["endgame_moves"]
    assert all(mistake in full["mistakes"] for mistake in short["mistakes"])


def test_a_round_in_play_is_refused():
    with pytest.raises(InvalidInput, match="has ended"):
        analyze_round(*played("basic", "6S AS", "7S 8C", "0 attack 6S"))


def test_at_a_larger_table_the_moves_of_the_last_two_players_are_judged():
    game, start, events = first_round({"players": 3}, seed=0)
    types = [event["type"] for event in game.events()]
    last_two = game.events()[types.index("went_out") : types.index("round_ended")]
    analysis = analyze_round(start, events)
    assert analysis["endgame_moves"] == sum(event["rule"] is None for event in last_two)
    assert analysis["judged_moves"] > 0
