"""What follows a bout: the table is cleared, hands are filled, and the lead moves."""

from collections.abc import Sequence

from durak.model.cards import HAND_SIZE
from durak.model.state import Bout
from durak.rules import questions as q
from durak.rules.example import TEAMS, Example
from durak.rules.questions import CardCounts, Clearing, Rules
from durak.rules.rule import Chapter, option_is

chapter = Chapter("After a bout")


@chapter.rule(
    "taker-picks-up",
    "A defender who takes picks up everything on the table.",
    q.TAKEN_TABLE,
    examples=[
        Example(
            "Beaten cards are picked up too",
            "0 attack 9C, 1 defend JC, 0 attack JS, 1 take",
            {"hands": ["7D", "9C JC 8D JS"], "discard_count": 0},
            hands=["9C JS 7D", "JC 8D"],
        ),
    ],
)
def taker_picks_up(bout: Bout) -> Clearing:
    return Clearing(bout.table, taken_by=bout.defender)


@chapter.rule(
    "beaten-cards-are-discarded",
    "When a bout closes with every attack beaten, nobody picks up: the table is discarded.",
    q.BEATEN_TABLE,
    examples=[
        Example(
            "Two cards leave the game",
            "0 attack 9C, 1 defend JC, 0 end_attack",
            {"hands": ["7D", "8D"], "discard_count": 2},
            hands=["9C 7D", "JC 8D"],
        ),
    ],
)
def beaten_cards_are_discarded(bout: Bout) -> Clearing:
    return Clearing(bout.table, taken_by=None)


@chapter.rule(
    "draw-to-six",
    "After each bout players draw up to six cards: the leading attacker first, the others "
    "clockwise, and the defender last.",
    q.DRAWS,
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
        Example(
            "The others draw clockwise from the leader",
            "2 attack 7S, 3 defend 8S, 2 end_attack, 4 end_attack, 0 end_attack, 1 end_attack",
            {"hands": ["9C 6H", "10C", "6D 7D 8D 9D 10D AS", "QC", "6C 7C 8C JC KC KS"]},
            hands=["9C", "10C", "7S 6D 7D 8D 9D 10D", "8S QC", "6C 7C 8C JC KC"],
            pile="AS KS 6H",
            attacker=2,
        ),
    ],
)
def draw_to_six(
    rules: Rules, bout: Bout, card_counts: CardCounts, pile_count: int
) -> Sequence[tuple[int, int]]:
    order = [*rules.clockwise[bout.attacker], bout.defender]
    order.remove(bout.defender)  # from its own place, which leaves it last
    draws = []
    for seat in order:
        if pile_count and card_counts[seat] < HAND_SIZE:
            drawn = min(HAND_SIZE - card_counts[seat], pile_count)
            draws.append((seat, drawn))
            pile_count -= drawn
    return draws


@chapter.rule(
    "taker-loses-lead",
    "After a take, the defender's next opponent with cards leads.",
    q.LEAD_AFTER_TAKE,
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
def taker_loses_lead(rules: Rules, card_counts: CardCounts, defender: int) -> int | None:
    return rules.defender(card_counts, defender)


@chapter.rule(
    "defender-leads-next",
    "After a successful defense the defender leads or, if out, the next player with cards.",
    q.LEAD_AFTER_DEFENSE,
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
def defender_leads_next(rules: Rules, card_counts: CardCounts, defender: int) -> int | None:
    for seat in rules.clockwise[defender]:
        if card_counts[seat]:
            return seat
    return None


@chapter.rule(
    "defending-team-leads-next",
    "After a successful defense the defender leads or, if out, their next partner with cards.",
    q.LEAD_AFTER_DEFENSE,
    when=option_is("teams", True),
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
def defending_team_leads_next(rules: Rules, card_counts: CardCounts, defender: int) -> int | None:
    team = rules.side_of(defender)
    return next((s for s in rules.clockwise[defender] if s in team and card_counts[s]), None)
