"""What a keyring's feed adds to the events: its references, and notices of rematches."""

from typing import Any

from durak_api.application.app import DurakApplication
from durak_api.application.events import UNREADABLE, DurakEvent, secrets_of
from durak_api.service.lists.keyring_games import reference_fields
from durak_api.store.errors import Damaged
from durak_api.store.read_models.keyring_seats import NO_SEAT, seats_in
from durak_api.store.recorder import Store
from durak_api.store.references import OF_THE_TABLE, references_in


class ReferenceReader:
    """For one page of one keyring's feed. It reads each game's references once."""

    def __init__(self, store: Store, keyring: str) -> None:
        self._store, self._keyring = store, keyring
        self._by_game: dict[str, dict[int, str]] = {}

    def fields_for(self, game: str, seat: int, since: int | None) -> dict[str, str]:
        if since is None:
            return {}
        if game not in self._by_game:
            self._by_game[game] = references_in(self._store, game, self._keyring)
        given = self._by_game[game]
        own = None if seat == NO_SEAT else given.get(since)
        return reference_fields(own, given.get(OF_THE_TABLE))


def rematch_notices(app: DurakApplication, keyring: str, event: DurakEvent) -> list[dict[str, Any]]:
    """`event` is the rematch's first join by a person, or the last person's leaving."""
    try:
        [with_secrets] = app.raw_events.read(event.originator_id, event.originator_version - 1, 1)
        old_game = secrets_of(with_secrets)["rematch_of"]
    except (Damaged, *UNREADABLE):  # one damaged game must not stop a feed for all
        return []
    is_offer = event.type == "player_joined"
    not_told = (NO_SEAT, event.data.get("seat")) if is_offer else (NO_SEAT,)
    return [
        {
            "id": event.originator_id,
            "status": "waiting" if is_offer else "cancelled",
            "game": old_game,
            "seat": seat,
            **reference_fields(*references),
        }
        for seat, *references in app.recorder.query(seats_in(old_game, keyring))
        if seat not in not_told
    ]
