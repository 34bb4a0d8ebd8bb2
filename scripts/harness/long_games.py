"""Legal games of great length, made by three players who stall on purpose."""

import random
from collections.abc import Iterator
from itertools import islice

from durak import Game
from durak.library.game import log_of, secret_of, state_of
from durak_api.application.app import DurakApplication
from durak_api.application.events import DurakEvent, game_event
from durak_api.audit.format.chain import chained
from durak_api.service.access.tokens import token_hash
from durak_api.store import open_store
from durak_api.store.read_models.game_statuses import note_status
from durak_api.util.times import format_time, now_ms

_TAKES_BETWEEN_DEFENSES = 85  # a hundred in a row would draw the round
_DEFENSES_IN_A_ROUND = 15  # more would leave so few cards that somebody goes out
_EVENTS_PER_APPEND = 5000


def stalled_game(events: int, seed: int = 0) -> Game:
    """An unfinished game of at least this many events, some 4,000 in each round."""
    game = Game({"players": 3, "deck_size": 52, "points_to_win": 25}, seed=seed)
    rng = random.Random(seed)
    rounds_ended = takes = defenses = 0
    while len(log_of(game)) < events:
        if game.over:
            raise ValueError(f"The game ended after {len(log_of(game)):,} events.")
        if game.rounds_ended > rounds_ended:
            rounds_ended, takes, defenses = game.rounds_ended, 0, 0
        actions = game.legal_actions
        legal = {action.type: action for action in rng.sample(actions, len(actions))}
        due = takes >= _TAKES_BETWEEN_DEFENSES and defenses < _DEFENSES_IN_A_ROUND
        if due and "defend" in legal:
            game.play(legal["defend"])
            takes, defenses = 0, defenses + 1
        elif "take" in legal:
            game.play(legal["take"])
            takes += 1
        else:
            game.play(legal.get("end_attack") or legal["attack"])
    return game


def store_game(db: str, game: Game) -> str:
    """Store a library game as a server would have, and return its id. See `token_of`."""
    game_id = state_of(game).setup.id
    secrets_at = {1: {"secret": secret_of(game).hex()}}
    for seat in range(len(game.scores)):
        secrets_at[2 + seat] = {"token_hash": token_hash(token_of(seat))}
    entries = chained(log_of(game), format_time(now_ms()), None)
    store_events(
        db, (game_event(game_id, entry, secrets_at.get(entry.version)) for entry in entries)
    )
    with open_store(db) as store:
        store.execute([note_status(game_id, state_of(game).status, now_ms())])
    return game_id


def store_events(db: str, events: Iterator[DurakEvent]) -> None:
    """In several appends, since one large one would outlast the store's timeout."""
    with open_store(db) as store:
        while some := list(islice(events, _EVENTS_PER_APPEND)):
            DurakApplication(store=store).save(*some)


def token_of(seat: int) -> str:
    """The token of a seat in a game that `store_game` stored."""
    return f"seat{seat}".ljust(40, "a")
