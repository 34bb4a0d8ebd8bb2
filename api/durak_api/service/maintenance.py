"""Work on a whole store: auditing it, and rebuilding its read models."""

from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from durak.chance import SeedChain
from durak_api.audit.report import Failure, UnreadableRecord
from durak_api.audit.verify import check_log
from durak_api.service.log import full_event
from durak_api.service.projections import Projections
from durak_api.service.replaced_tokens import ReplacedTokens
from durak_api.service.replaying import load_history, replayed
from durak_api.service.seating import SEATING_EVENTS
from durak_api.service.stored_game import StoredGame
from durak_api.store import pulse, read_models
from durak_api.store.base import Store
from durak_api.store.errors import Damaged
from durak_api.store.rows import Row
from durak_api.util.times import parse_time

_AUDIT_PAGE = 2000


class Audited(NamedTuple):
    game: str
    events: int
    failure: Failure | None
    unchecked: str | None = None  # why its moves could not be put through the rules


def audit_game(store: Store, game_id: str) -> Audited:
    """It is read a page at a time, as far as its first fault."""
    events = 0

    def pages() -> Iterator[list[Row]]:
        nonlocal events
        after = 0
        while True:
            page = store.read(game_id, after, _AUDIT_PAGE)
            events += len(page)
            yield page
            if len(page) < _AUDIT_PAGE:
                return
            after = page[-1].originator_version

    try:
        failure = _first_fault(StoredGame(store, game_id), pages())
    except UnreadableRecord as reason:
        return Audited(game_id, events, None, str(reason))
    except Damaged as damage:
        failure = Failure(damage.version, "store", f"Stored {damage}.")
    return Audited(game_id, events, failure)


def rebuild_read_models(store: Store) -> list[Damaged]:
    """Returns the games that could not be read, and so are left out."""
    store.execute(read_models.CLEAR)
    projections, damaged, pending, latest_ms = Projections(store), [], [], 0
    for game_id in store.game_ids():
        try:
            history = load_history(store, game_id)
        except Damaged as damage:
            damaged.append(damage)
            continue
        last_of_seating = history.landmarks.last_join if history.state.round else history.version
        pending += projections.rebuilt(history, store.read(game_id, limit=last_of_seating))
        latest_ms = max(latest_ms, parse_time(history.head.at))
        if len(pending) >= 100:
            store.execute(pending)
            pending = []
    store.execute([*pending, pulse.alive_at_least(latest_ms)])
    return damaged


def _first_fault(game: StoredGame, pages: Iterator[list[Row]]) -> Failure | None:
    """The store has the game's secret, so an unfinished round is checked in full too."""
    opening = next(pages)
    try:
        first = opening[0].body
        chance = SeedChain(bytes.fromhex(first["sealed"]["secret"]))
        belongs = (first["data"]["id"], first["data"]["commitment"]) == (game.id, chance.commitment)
    except (LookupError, TypeError, ValueError):
        belongs = False
    if not belongs:
        return Failure(1, "store", "It lacks this game's id, or the secret behind its commitment.")
    rows = chain(opening, chain.from_iterable(pages))
    rerun, failure = check_log(map(full_event, rows), chance)
    if failure is None and rerun.state is not None:
        # These raise if what is sealed or kept beside the game is damaged.
        replayed(game, None, list(takewhile(lambda row: row.type in SEATING_EVENTS, opening)))
        ReplacedTokens(game.id).caught_up(game)
    return failure
