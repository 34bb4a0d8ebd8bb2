"""Random rule sets and the checks that every position must pass. For the soak and the tests."""

import random
from typing import Any

from durak.cards import HAND_SIZE, card_set, ordered_deck
from durak.options import OPTION_SPECS, PRESETS
from durak.state import State


def random_rules(rng: random.Random) -> dict[str, Any]:
    """Any options that can go together."""
    rules: dict[str, Any] = {"preset": rng.choice(list(PRESETS))}
    for name, spec in OPTION_SPECS.items():
        rules[name] = rng.choice([*spec.values[:7], *([None] * 3 if spec.nullable else [])])
    rules["players"] = min(rules["players"], rules["deck_size"] // HAND_SIZE)
    rules["teams"] = rules["teams"] and rules["players"] in (4, 6)
    return rules


def every_card_is_in_one_place(state: State) -> bool:
    round, size = state.round, state.setup.rules.deck_size
    if round is None:
        return True
    loose = round.pile + round.bout.attacks + round.bout.defenses
    places = [*round.hands, round.discard, card_set(loose)]
    count = sum(map(int.bit_count, places[:-1])) + len(loose)
    everything = 0
    for place in places:
        everything |= place
    return count == size and everything == _WHOLE[size]


_WHOLE = {size: card_set(ordered_deck(size)) for size in (24, 36, 52)}
