"""What follows a bout: the table is cleared, hands are filled, and the lead moves."""

from collections.abc import Sequence
from functools import cache

from durak.cards import HAND_SIZE
from durak.rules.book import Rulebook
from durak.rules.rule import TEAMS, Chapter, Example, Question
from durak.state import Bout

chapter = Chapter("After a bout")


@cache
def _drawing_order(from_attacker: tuple[int, ...], defender: int) -> tuple[int, ...]:
    return (*(seat for seat in from_attacker if seat != defender), defender)


@chapter.rule(
    "taker-picks-up",
    "A defender who takes picks up everything on the table.",
    Question.TAKEN_TABLE,
    examples=[
        Example(
            "Beaten cards are picked up too",
            "0 attack 9C, 1 defend JC, 0 attack JS, 1 take",
            {"hands": ["7D", "9C JC 8D JS"], "discard_count": 0},
            hands=["9C JS 7D", "JC 8D"],
        ),
    ],
)
def taker_picks_up(bout: Bout) -> int | None:
    return bout.defender


@chapter.rule(
    "beaten-cards-are-discarded",
    "When a bout closes with every attack beaten, nobody picks up: the table is discarded.",
    Question.BEATEN_TABLE,
    examples=[
        Example(
            "Two cards leave the game",
            "0 attack 9C, 1 defend JC, 0 end_attack",
            {"hands": ["7D", "8D"], "discard_count": 2},
            hands=["9C 7D", "JC 8D"],
        ),
    ],
)
def beaten_cards_are_discarded(bout: Bout) -> int | None:
    return None


@chapter.rule(
    "draw-to-six",
    "After each bout players draw up to six cards: the leading attacker first, the others "
    "clockwise, and the defender last.",
    Question.DRAWS,
    examples=[
        Example(
            "The attacker draws the last card and has not won",
            "0 attack 7S, 1 defend 8S",
            {"hands": ["6H", "9C"], "turn": 1, "round": 1},
            hands=["7S", "8S 9C"],
            pile="6H",
        ),
        Example(
            "The defender draws after the third player",
            "0 attack 7S, 1 defend 8S, 0 end_attack, 2 end_attack",
            {"hands": ["6C 7C 8C 9C 10C AS", "JC QC 6H", "6D 7D 8D 9D 10D KS"]},
            hands=["7S 6C 7C 8C 9C 10C", "8S JC QC", "6D 7D 8D 9D 10D"],
            pile="AS KS 6H",
        ),
    ],
)
def draw_to_six(
    book: Rulebook, bout: Bout, card_counts: Sequence[int], pile_count: int
) -> list[tuple[int, int]]:
    draws = []
    for seat in _drawing_order(book.clockwise[bout.attacker], bout.defender):
        wanted = HAND_SIZE - card_counts[seat]
        if wanted > 0 and pile_count:
            drawn = wanted if wanted < pile_count else pile_count
            draws.append((seat, drawn))
            pile_count -= drawn
    return draws


@chapter.rule(
    "taker-loses-lead",
    "After a take, the defender's next opponent with cards leads.",
    Question.LEAD_AFTER_TAKE,
    examples=[
        Example(
            "With two players, the same attacker",
            "0 attack 9C, 1 take",
            {"turn": 0},
            hands=["9C 7D", "JC 8D"],
        ),
        Example(
            "With three, the defender is skipped",
            "0 attack 9C, 1 take",
            {"attacker": 2, "defender": 0},
            hands=["9C 7D", "JC 8D", "6S 7S"],
        ),
    ],
)
def taker_loses_lead(book: Rulebook, defender: int, card_counts: Sequence[int]) -> int | None:
    return book.defender(book, card_counts, defender)


@chapter.rule(
    "defender-leads-next",
    "After a successful defense the defender leads or, if out, the next player with cards.",
    Question.LEAD_AFTER_DEFENSE,
    examples=[
        Example(
            "The defender attacks",
            "0 attack 9C, 1 defend JC, 0 end_attack",
            {"attacker": 1, "defender": 0},
            hands=["9C 7D", "JC 8D"],
        ),
        Example(
            "The defender went out",
            "0 attack 9C, 1 defend JC",
            {"attacker": 2, "defender": 0},
            hands=["9C 7D", "JC", "6S 7S"],
        ),
    ],
)
def defender_leads_next(book: Rulebook, defender: int, card_counts: Sequence[int]) -> int | None:
    for seat in book.clockwise[defender]:
        if card_counts[seat]:
            return seat
    return None


@chapter.rule(
    "defending-team-leads-next",
    "After a successful defense the defender leads or, if out, their next partner with cards.",
    Question.LEAD_AFTER_DEFENSE,
    when=lambda options: options.teams,
    replaces="defender-leads-next",
    examples=[
        Example(
            "A team plays on when its first member is out",
            "0 attack 9C, 1 defend JC",
            {"out": [1], "attacker": 3, "defender": 0, "scores": [0, 0, 0, 0]},
            TEAMS,
            hands=["9C 7D", "JC", "6S 7S", "8S 9S"],
        ),
    ],
)
def defending_team_leads_next(
    book: Rulebook, defender: int, card_counts: Sequence[int]
) -> int | None:
    team = book.side_of(defender)
    return next((s for s in book.clockwise[defender] if s in team and card_counts[s]), None)
