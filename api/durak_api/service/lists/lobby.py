"""Pages of the lobby."""

from typing import Any

import orjson

from durak_api.store.read_models import lobby
from durak_api.store.read_models.lobby import LobbyQuery
from durak_api.store.recorder import Store

CURSOR_PATTERN = "^[0-9]{1,15}-[0-9a-f]{32}$"


def lobby_page(store: Store, query: LobbyQuery, cursor: str | None) -> dict[str, Any]:
    if cursor is not None:
        created, _, game_id = cursor.partition("-")
        query = query._replace(before=(int(created), game_id))
    rows = store.query(lobby.lobby_page(query._replace(limit=query.limit + 1)))
    games = [orjson.loads(summary) for _, summary in rows[: query.limit]]
    more = len(rows) > query.limit
    return {"games": games, "next_cursor": f"{rows[-2][0]}-{games[-1]['id']}" if more else None}
