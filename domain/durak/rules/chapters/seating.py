"""Which tables can be set up, and who sits where."""

from collections import Counter

from durak.model.cards import HAND_SIZE, ordered_deck
from durak.model.commands import CreateGame
from durak.model.events import Seats
from durak.model.options import Options
from durak.rules import questions as q
from durak.rules.example import TEAMS, Example
from durak.rules.questions import Standing
from durak.rules.rule import Chapter, option_is

chapter = Chapter("Setting up")
_SHORT_DECK = " ".join(ordered_deck(24))


@chapter.rule(
    "hands-must-fit-deck",
    "The deck must hold six cards for every player.",
    q.CREATE,
    examples=[
        Example("Four on 24 cards", "", {"status": "waiting"}, {"players": 4, "deck_size": 24}),
        Example(
            "Five on 24 cards",
            "",
            {"refused": "hands-must-fit-deck"},
            {"players": 5, "deck_size": 24},
        ),
    ],
)
def hands_must_fit_deck(game: CreateGame) -> str | None:
    players, size = game.rules.players, game.rules.deck_size
    needed = players * HAND_SIZE
    if needed > size:
        return f"{players} players need {needed} cards, and the deck has {size}."
    return None


@chapter.rule(
    "teams-need-four-or-six",
    "Teams are played by four or six players.",
    q.CREATE,
    when=option_is("teams", True),
    examples=[
        Example("Teams at a table of six", "", {"status": "waiting"}, {**TEAMS, "players": 6}),
        Example(
            "Teams at a table of three",
            "",
            {"refused": "teams-need-four-or-six"},
            {**TEAMS, "players": 3},
        ),
        Example(
            "The host starts with five",
            "join, join, join, join, join, start",
            {"refused": "teams-need-four-or-six"},
            {**TEAMS, "players": 6},
            hosted=True,
            min_players=4,
        ),
    ],
)
def teams_need_four_or_six(game: CreateGame) -> str | None:
    players = game.rules.players
    return None if players in (4, 6) else f"{players} players cannot make two teams."


@chapter.rule(
    "showing-needs-transfers",
    "Transfer by showing is played only at a table that has transfers.",
    q.CREATE,
    when=option_is("transfer_by_showing", True),
    since_revision=2,
    examples=[
        Example(
            "With transfers",
            "",
            {"status": "waiting"},
            {"transfer": True, "transfer_by_showing": True},
        ),
        Example(
            "Without", "", {"refused": "showing-needs-transfers"}, {"transfer_by_showing": True}
        ),
    ],
)
def showing_needs_transfers(game: CreateGame) -> str | None:
    return None if game.rules.transfer else "This table has showing, and no transfers."


@chapter.rule(
    "arranged-deal-must-be-whole",
    "An arranged deal lists every card of the deck once, and any dealer it names has a seat.",
    q.CREATE,
    examples=[
        Example(
            "A whole deck",
            "",
            {"status": "waiting"},
            {"deck_size": 24},
            deck=_SHORT_DECK,
            arranged=True,
        ),
        Example(
            "The nine of clubs twice",
            "",
            {"refused": "arranged-deal-must-be-whole"},
            {"deck_size": 24},
            deck=_SHORT_DECK.replace("AS", "9C"),
            arranged=True,
        ),
    ],
)
def arranged_deal_must_be_whole(game: CreateGame) -> str | None:
    whole = dict.fromkeys(ordered_deck(game.rules.deck_size))  # in order, and quick to search
    for number, deal in enumerate(game.deals, 1):
        if deal.dealer is not None and deal.dealer not in range(game.rules.players):
            return f"Deal {number} names dealer {deal.dealer}, and there is no such seat."
        times = Counter(deal.deck)
        faults = {
            "lacks": [card for card in whole if card not in times],
            "repeats": [card for card in times if times[card] > 1],
            "adds": [card for card in times if card not in whole],
        }
        if found := [f"{verb} {' '.join(cards)}" for verb, cards in faults.items() if cards]:
            return f"Deal {number} {' and '.join(found)}."
    return None


@chapter.rule(
    "seat-must-be-free",
    "Seats fill in order from seat 0, and nobody joins a full table.",
    q.JOIN,
    examples=[
        Example("The last seat starts the game", "join, join", {"status": "playing"}),
        Example("A third at a table for two", "join, join, join", {"refused": "seat-must-be-free"}),
    ],
)
def seat_must_be_free(standing: Standing) -> bool:
    return standing.status != "playing"


@chapter.rule(
    "commitment-must-match",
    "A player who quotes the commitment when joining is seated only if it is the game's own.",
    q.JOIN,
    examples=[
        Example("The commitment as shown", "join same-commitment, join", {"status": "playing"}),
        Example("Another one", "join other-commitment", {"refused": "commitment-must-match"}),
    ],
)
def commitment_must_match(standing: Standing) -> bool:
    return not standing.commitment_differs


@chapter.rule(
    "each-plays-alone",
    "Every player is the opponent of every other.",
    q.SIDES,
    examples=[
        Example(
            "The seat after the defender may add a card",
            "0 attack 7S, 1 defend 8S, 0 end_attack",
            {"turn": 2},
            hands=["7S 6C", "8S 9C", "7D 10C", "8D JC"],
        ),
        Example(
            "So may the seat opposite the defender",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 end_attack",
            {"turn": 3},
            hands=["7S 6C", "8S 9C", "7D 10C", "8D JC"],
        ),
    ],
)
def each_plays_alone(options: Options) -> Seats:
    return tuple(range(options.players))


@chapter.rule(
    "partners-sit-alternately",
    "Even seats play against odd seats, and partners never attack each other.",
    q.SIDES,
    when=option_is("teams", True),
    replaces="each-plays-alone",
    examples=[
        Example(
            "The defender's partner is not asked to add a card",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 end_attack",
            {"discard_count": 2, "turn": 1},
            TEAMS,
            hands=["7S 6C", "8S 9C", "7D 10C", "8D JC"],
        ),
    ],
)
def partners_sit_alternately(options: Options) -> Seats:
    return tuple(seat % 2 for seat in range(options.players))
