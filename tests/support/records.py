"""Records to test with, and what a dishonest operator can do to one."""

import copy
import random
from itertools import islice

from durak import Game
from durak_api.audit.format.chain import GENESIS, link
from durak_api.audit.format.record import record_of_game
from durak_api.audit.format.signing import Signer
from tests.support.bounded import as_long_as

SIGNER = Signer.parse("01" * 32)
SHORT = {"preset": "perevodnoy", "deck_size": 24, "points_to_win": 2}


def played(rules=SHORT, seed=1, moves=None, **options):
    game, rng = Game(rules, seed=seed, **options), random.Random(seed)
    for legal in islice(as_long_as(lambda: game.legal_actions), moves):
        game.play(rng.choice(legal))
    return game


def record(*arguments, **options):
    return record_of_game(played(*arguments, **options), SIGNER)


def forged(original, change):
    """A copy with `change` applied to its events, numbered, chained and signed afresh."""
    result = copy.deepcopy(original)
    change(result["events"])
    head = GENESIS
    for version, event in enumerate(result["events"], 1):
        event["version"] = version
        event["hash"] = head = link(head, event)
    result["receipt"] = SIGNER.receipt(result["game"], version, head)
    return result


def first(events, kind):
    return next(event for event in events if event["type"] == kind)
