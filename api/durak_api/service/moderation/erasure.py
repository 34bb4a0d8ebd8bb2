"""What erasing one player's name and reference takes out of the store."""

from typing import NamedTuple

from durak_api.service.state.history import History
from durak_api.store import references
from durak_api.store.batch import Statement
from durak_api.store.read_models import keyring_seats, keyring_stats
from durak_api.store.read_models.keyring_stats import ANY
from durak_api.store.recorder import Store
from durak_api.store.references import OF_THE_TABLE, references_in


class Erasure(NamedTuple):
    seat: int
    has_name: bool
    joins: list[int]  # their versions
    deletions: list[Statement]  # of the reference. The name's follow from the decision


def erasure_of(store: Store, history: History, since: int) -> Erasure | None:
    """For the join at a version. `None` if it has nothing that can be erased, or no more."""
    if (seat := history.seat_of(since)) is None:
        return None
    seating, has_name = history.metadata.seating, any(name.since == since for name in history.names)
    keyring = seating.holders[seat].keyring if seat in seating.holders else None
    given = {} if keyring is None else references_in(store, history.id, keyring)
    if keyring is None or since not in given:
        return Erasure(seat, True, [since], []) if has_name else None
    # The same person may have sat here before, and left.
    others = {OF_THE_TABLE, *(holder.since for holder in seating.holders.values())} - {since}
    joins = sorted(s for s, text in given.items() if text == given[since] and s not in others)
    unlisting = keyring_seats.note_references(history.id, seat, since)
    deletions = [
        *(references.erase(history.id, each) for each in joins),
        *keyring_stats.recounting(history.id, [unlisting]),
        *(
            keyring_stats.forget_if_empty(keyring, table, given[since])
            for table in (ANY, given.get(OF_THE_TABLE, ANY))
        ),
    ]
    return Erasure(seat, has_name, joins, deletions)


def erasable_texts(store: Store, history: History) -> list[str]:
    """The names and references of those who are seated."""
    texts = [name.text for name in history.names]
    for holder in history.metadata.seating.holders.values():
        if holder.keyring is not None and holder.has_reference:
            given = references_in(store, history.id, holder.keyring)
            texts += [given[holder.since]] if holder.since in given else []
    return texts
