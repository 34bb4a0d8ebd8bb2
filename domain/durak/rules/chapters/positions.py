"""Games that start from a position and not from a deal."""

from collections import Counter

from durak.model.cards import ordered_deck
from durak.model.commands import CreateGame
from durak.model.events import Seats
from durak.model.state import State
from durak.rules import questions as q
from durak.rules.chapters.series import highest_scorers
from durak.rules.example import PODKIDNOY, Example
from durak.rules.rule import Chapter, Condition

chapter = Chapter("Positions")
POSSIBLE_RULE = "position-must-be-possible"
ONE_ROUND_RULE = "position-is-one-round"
_FROM_POSITION = Condition("the game has a `position`", lambda options: options.from_position)


@chapter.rule(
    POSSIBLE_RULE,
    "A position has a hand for each seat, no card twice, the trump card under any pile, a table "
    "that play could have made, and a move left to make.",
    q.CREATE,
    when=_FROM_POSITION,
    since_revision=2,
    examples=[
        Example("Four cards", "", {"turn": 0}, hands=["7C 9D", "7D 8C"], arranged=True),
        Example(
            "The seven of clubs twice",
            "",
            {"refused": POSSIBLE_RULE},
            hands=["7C 9D", "7C 8C"],
            arranged=True,
        ),
    ],
)
def position_must_be_possible(game: CreateGame) -> str | None:
    """The table and the move left are judged by the other rules, when the position is laid out."""
    position, players, deck = game.position, game.rules.players, ordered_deck(game.rules.deck_size)
    assert position is not None
    times = Counter(position.cards())
    if game.deals:
        return "A game has a position or arranged deals, not both."
    if len(position.hands) != players:
        return f"{players} players need as many hands, not {len(position.hands)}."
    if position.attacker not in range(players):
        return f"The attacker is {position.attacker}, and there is no such seat."
    if repeated := [card for card in times if times[card] > 1]:
        return f"The position repeats {' '.join(repeated)}."
    if foreign := sorted({*times, position.trump} - set(deck)):
        return f"A deck of {len(deck)} cards has no {' '.join(foreign)}."
    if position.pile and position.pile[-1] != position.trump:
        return f"The pile ends with {position.pile[-1]}, which is not the trump card."
    needed = game.rules.points_to_win
    if len(position.scores) != players or not all(0 <= n < needed for n in position.scores):
        return f"Each of the {players} seats needs a score from 0 to {needed - 1}."
    return None


@chapter.rule(
    ONE_ROUND_RULE,
    "A game from a position has no deal and lasts one round, after which the highest score wins "
    "and equal scores share the win.",
    q.WINNERS,
    when=_FROM_POSITION,
    since_revision=2,
    ruling=True,
    examples=[
        Example(
            "One point is enough",
            "0 attack 6S",
            {"status": "finished", "winners": [0]},
            hands=["6S", "7S"],
            arranged=True,
        ),
        Example(
            "A draw ends it too",
            "0 attack 6S, 1 defend 7S",
            {"status": "finished", "winners": [0, 1]},
            PODKIDNOY,
            hands=["6S", "7S"],
            arranged=True,
        ),
    ],
)
def position_is_one_round(state: State) -> Seats:
    return highest_scorers(state, state.staying)
