"""Stores that already hold many games."""

import random

from durak import Game
from durak.library.game import log_of, secret_of
from durak.model.events import GameCreated
from durak_api.application.app import DurakApplication
from durak_api.store import open_store
from durak_api.util.times import now_ms
from scripts.harness.stored_games import as_stored


def fill(db: str, rounds: int) -> list[str]:
    """Store finished public games with this many rounds in all, and return their ids."""
    rng, ids, at_ms = random.Random(0), list[str](), now_ms() - 10**7
    with open_store(db) as store:
        app = DurakApplication(store=store)
        while rounds > 0:
            game = Game(seed=len(ids))
            while not game.over:
                game.play(rng.choice(game.legal_actions))
            created, *rest = log_of(game)
            assert isinstance(created, GameCreated)
            events = [created._replace(visibility="public"), *rest]
            to_save, changes = as_stored(app, events, secret_of(game), at_ms + len(ids))
            app.save(*to_save, statements=changes)
            ids.append(created.id)
            rounds -= game.rounds_ended
    return ids
