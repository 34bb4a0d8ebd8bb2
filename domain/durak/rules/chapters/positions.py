"""Games that start from a position and not from a deal."""

from collections import Counter

from durak.model.cards import ordered_deck
from durak.model.commands import CreateGame
from durak.model.events import Position, Seats
from durak.model.options import Options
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
    """The table and the move left are judged when the position is laid out."""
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


# The rest of that rule. It holds even where a pack replaces the rule, since no round could go on
# from such a position.


def objection_to_empty_hands(position: Position) -> str | None:
    """Between bouts, the attacker is about to lead and everyone has drawn."""
    empty = _empty_hands(position)
    if not position.table and position.attacker in empty:
        return f"Seat {position.attacker} has no card to lead."
    if not position.table and empty and position.pile:
        return f"Seat {empty[0]} has no cards, and would have drawn from the pile."
    return None


def objection_to_table(position: Position, options: Options, limit: int) -> str | None:
    """A position does not say who played when, so this asks if any order of turns would do."""
    beaten = [pair.defense is not None for pair in position.table]
    if position.taking and all(beaten):
        return "There is no attack to take."
    if len(beaten) > limit:
        return f"The table has {len(beaten)} attacks, and its limit is {limit}."
    if options.order == "open":
        return None
    transferred = options.transfer and len({pair.attack[:-1] for pair in position.table}) == 1
    if beaten.count(False) > 1 and not (transferred or position.taking):
        return "In turn order, an attack is answered before the next is made."
    if beaten != sorted(beaten, reverse=True):
        return "In turn order, attacks are beaten oldest first."
    return None


def already_out(position: Position) -> Seats:
    """Who left in earlier bouts. An attacker whose last card is on the table may still be in."""
    if position.pile:
        return ()
    return tuple(seat for seat in _empty_hands(position) if seat != position.attacker)


def _empty_hands(position: Position) -> Seats:
    return tuple(seat for seat, hand in enumerate(position.hands) if not hand)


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
