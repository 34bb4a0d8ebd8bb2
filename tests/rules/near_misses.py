"""For each procedure, wrong rules of the kind that a programmer might write in its place.

Each is given the right rule's code first, and then the question's own arguments.
"""

from durak.model.cards import HAND_SIZE
from durak.rules.questions import Clearing, Deadline, DealerChoice, Dealt, Trump


def _another_dealer(right, rules, state, chance):
    choice = right(rules, state, chance)
    return choice and DealerChoice(rules.left_of(choice.seat), choice.cuts)


def _drawing_in(order):
    def draws(right, rules, bout, counts, pile):
        drawn = []
        for seat in order(rules, bout):
            if (count := min(HAND_SIZE - counts[seat], pile - sum(n for _, n in drawn))) > 0:
                drawn.append((seat, count))
        return drawn

    return draws


def _others_by_seat_number(rules, bout):
    others = sorted(set(rules.clockwise[0]) - {bout.attacker, bout.defender})
    return [bout.attacker, *others, bout.defender]


def _next_seat_with_cards(right, rules, counts, seat):
    return next((other for other in rules.clockwise[seat][1:] if counts[other]), None)


def _next_seat(right, rules, counts, seat):
    return rules.left_of(seat)


def _same_seat(right, rules, counts, seat):
    return seat


def _emptied(round):
    return tuple(s for s, hand in enumerate(round.hands) if not hand and s not in round.out.seats)


def _all_passes(right, bout):
    return [move.seat for move in bout.moves if move.type == "attack_ended"]


def _first_only(right, *facts):
    answer = right(*facts)
    return answer and answer[:1]


def _never(right, *facts):
    return None


def _one_less(right, *facts):
    return right(*facts) and right(*facts) - 1


def _every_opponent(right, rules, bout, out):
    return [bout.attacker, *rules.opponents[bout.defender]]


def _left_of_dealer(right, rules, round):
    return rules.left_of(round.deal.dealer)


def _idle_since(field):
    return lambda right, round: 100 - round.tally.bouts + getattr(round.tally, field)


NEAR_MISSES = {
    "each-plays-alone": [lambda right, options: tuple(s % 2 for s in range(options.players))],
    "partners-sit-alternately": [lambda right, options: tuple(range(options.players))],
    "cut-for-dealer": [_another_dealer],
    "arranged-dealer": [_never, _another_dealer],
    "deal-six": [
        lambda right, rules, deck, dealer: right(rules, deck, rules.left_of(dealer)),
        lambda right, *facts: Dealt(right(*facts).hands, right(*facts).pile[:-1]),
    ],
    "turn-up-trump": [lambda right, deck, round: Trump(deck[-1], None)],
    "dealer-shows-trump": [lambda right, deck, round: Trump(deck[0], round.deal.dealer)],
    "left-of-dealer-leads": [lambda right, rules, round: round.deal.dealer],
    "lowest-trump-leads": [_never, lambda right, rules, round: round.deal.dealer],
    "next-opponent-defends": [_next_seat, _next_seat_with_cards],
    "opponents-add-clockwise": [
        lambda right, *facts: sorted(right(*facts)),
        lambda right, *facts: [right(*facts)[0], *sorted(right(*facts)[1:])],
        _first_only,
    ],
    "neighbours-add": [
        _first_only,
        _every_opponent,
        lambda right, rules, bout, out: right(rules, bout, ()),
    ],
    "only-leader-adds": [_every_opponent],
    "right-of-dealer-leads": [_left_of_dealer],
    "lowest-trump-always-leads": [_left_of_dealer],
    "first-bout-of-five": [_never, _one_less, lambda right, options, bout: 5],
    "five-until-discard": [
        _one_less,
        lambda right, options, bout: 5,
        lambda right, options, bout: 5 if bout.is_first else None,
    ],
    "game-outlives-leaver": [_never, _first_only, lambda right, rules, state, seat: state.staying],
    "leaver-does-not-score": [_never, lambda right, state: state.staying],
    "late-thrower-passes": [
        _never,
        lambda right, round, seat: bool(round.bout.attacks),
        lambda right, round, seat: seat != round.bout.defender,
    ],
    "defender-cancels-passes": [
        _all_passes,
        lambda right, bout: _all_passes(right, bout) if bout.taken else right(bout),
        lambda right, bout: [] if bout.moves[-1].type == "attacked" else right(bout),
    ],
    "turn-order": [
        lambda right, rules, round: (
            None if round.bout.defenses and not round.bout.unbeaten else right(rules, round)
        )
    ],
    "attack-limit": [lambda right, *facts: right(*facts) + 1, lambda right, *facts: 1],
    "max-attacks": [
        lambda right, *facts: right(*facts) + 1,
        _one_less,
    ],
    "take-ends-bout": [lambda right, rules, round: False],
    "throw-in-after-take": [lambda right, rules, round: round.bout.taken],
    "transfer-passes-attack": [_next_seat],
    "taker-picks-up": [
        lambda right, bout: Clearing(bout.unbeaten, bout.defender),
        lambda right, bout: Clearing(bout.table, None),
    ],
    "beaten-cards-are-discarded": [lambda right, bout: Clearing(bout.table, bout.defender)],
    "draw-to-six": [
        _drawing_in(lambda rules, bout: rules.clockwise[bout.attacker]),
        _drawing_in(lambda rules, bout: rules.clockwise[bout.defender]),
        _drawing_in(_others_by_seat_number),
    ],
    "taker-loses-lead": [_same_seat],
    "defender-leads-next": [_next_seat_with_cards, _same_seat],
    "defending-team-leads-next": [_next_seat_with_cards],
    "out-at-once": [
        lambda right, round: () if round.bout.attacks else right(round),
        lambda right, round: _emptied(round),
    ],
    "out-after-bout": [lambda right, round: () if round.pile else _emptied(round)],
    "last-with-cards-is-durak": [lambda right, rules, still_in: still_in],
    "no-cards-left-is-a-draw": [_never],
    "endless-round-is-a-draw": [
        lambda right, round: right(round) + 1,
        lambda right, round: right(round) - 1,
        _idle_since("at_last_discard"),
        _idle_since("at_last_draw"),
    ],
    "first-out-scores": [_first_only, lambda right, *facts: right(*facts) if facts[-1] else ()],
    "winning-team-scores": [_first_only, lambda right, rules, round, losers: round.out.first],
    "durak-deals-next": [_another_dealer],
    "losing-team-deals-next": [
        lambda right, rules, state, _: DealerChoice(state.last_result.durak)
    ],
    "same-dealer-after-draw": [_another_dealer],
    "round-limit": [_never, lambda right, state: (0,)],
    "position-is-one-round": [_never, _first_only, lambda right, state: state.staying],
    "first-to-points-wins": [_never, _first_only],
    "leaving-ends-game": [
        lambda right, rules, state, seat: tuple(sorted(rules.opponents[seat])),
        _first_only,
    ],
    "late-player-loses": [_never, lambda right, state, turn: Deadline(1, "as claimed")],
    "late-player-is-away": [
        _never,
        lambda right, state, turn: Deadline(1, "away") if turn in state.people else None,
        lambda right, state, turn: None if turn in state.away else Deadline(1, "away"),
    ],
    "deserted-game-is-abandoned": [
        lambda right, *facts: right(*facts) and Deadline(9, "abandoned"),
        lambda right, *facts: right(*facts) and Deadline(11, "abandoned"),
        lambda right, state, turn: Deadline(10, "abandoned") if state.away else None,
    ],
    "game-ends-with-last-person": [
        _never,
        _first_only,
        lambda right, rules, state, seat: state.staying,
        lambda right, rules, state, seat: right(rules, state._replace(left=(seat,)), seat),
    ],
    "resigning-early-cancels": [lambda right, rules, state, seat: (seat,)],
}
