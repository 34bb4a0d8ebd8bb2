"""A worked example with every player moved round the table, and its outcome with them."""

from dataclasses import replace

from durak.engine.examples import options_of, steps_of

_RANKS = "2 3 4 5 6 7 8 9 10 J Q K A".split()
_ONE_SEAT = ("turn", "dealer", "durak", "attacker", "defender")
_SETS_OF_SEATS = ("winners", "seated")
_LISTS_OF_SEATS = ("out", "left", "away")
_BY_SEAT = ("hands", "scores")
_SEATLESS = (
    *("refused", "status", "legal", "table", "round"),
    *("trump_card", "pile_count", "discard_count"),
)


def rotations(example):
    """Every seat's turn at seat 0's part. Until a table is full, its players cannot move round."""
    players = options_of(example).players
    joins = sum(step.startswith("join") for step in steps_of(example))
    return range(players if example.hands or (joins >= players and not example.hosted) else 1)


def rotated(example, places):
    players = options_of(example).players

    def moved(seat):
        return None if seat is None else (seat + places) % players

    def by_seat(values):
        return [values[(seat - places) % players] for seat in range(players)] if values else values

    def step(text):
        word, _, rest = text.partition(" ")
        return f"{moved(int(word))} {rest}" if word.isdigit() else text

    def fact(name, value):
        if name in _ONE_SEAT:
            return moved(value)
        if name in _SETS_OF_SEATS:
            return sorted(map(moved, value))
        if name in _LISTS_OF_SEATS:
            return list(map(moved, value))
        if name in _BY_SEAT:
            return by_seat(value)
        assert name in _SEATLESS, name
        return value

    cuts, cutting = [], range(players)
    for attempt in example.cuts:
        cards = dict(zip(cutting, attempt.split(), strict=True))
        cuts.append(" ".join(cards[seat] for seat in sorted(cards, key=moved)))
        lowest = min((card[:-1] for card in cards.values()), key=_RANKS.index)
        cutting = [seat for seat, card in cards.items() if card[:-1] == lowest]

    dealer = players - 1 if example.hands and example.dealer is None else example.dealer
    return replace(
        example,
        play=", ".join(map(step, steps_of(example))),
        then={name: fact(name, value) for name, value in example.then.items()},
        hands=by_seat(example.hands),
        scores=by_seat(example.scores),
        attacker=moved(example.attacker),
        dealer=moved(dealer),
        cuts=cuts,
        signers=list(map(moved, example.signers)),
        bots=list(map(moved, example.bots)),
    )
