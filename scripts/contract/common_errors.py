"""Errors that read the same from any operation. Each is provoked in the real application."""

import logging
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from durak.rules.packs import LOADED
from durak_api.http.inputs import MAX_BODY_BYTES, MAX_HEADER_BYTES
from durak_api.service.clock_and_luck import ClockAndLuck
from scripts.contract import example_pack
from scripts.contract.calls import Reply, running_app, send

_MOST_TRIES = 100


def capture_common_errors() -> dict[str, Reply]:
    """By code."""
    replies: list[Reply] = []
    for provoke in (
        _send_bad_requests,
        _act_wrongly,
        _exhaust_the_limits,
        _meet_the_operators_decisions,
        _damage_a_game,
        _lose_a_rule_pack,
        _break_the_random_source,
        _take_the_store_away,
    ):
        with tempfile.TemporaryDirectory() as folder, _no_logs():
            replies += provoke(Path(folder, "example.db"))
    if accepted := [reply.body for reply in replies if reply.status < 400]:
        raise RuntimeError(f"These replies should have been errors: {accepted}")
    return {reply.body["code"]: reply for reply in replies}


def _send_bad_requests(db: Path) -> Iterator[Reply]:
    with running_app(db) as app:
        yield send(app, "/v1/games", headers={"User-Agent": "x" * MAX_HEADER_BYTES})
        yield send(app, "/v1/games", "{", headers={"Content-Type": "application/json"})
        yield send(app, "/v1/keyring/games", headers={"Authorization": "Token abc"})
        yield send(app, "/v1/games", method="PUT")
        yield send(app, "/v1/check", " " * (MAX_BODY_BYTES + 1))
        yield send(app, "/v1/games", "{}")
        yield send(app, "/v1/games?colour=red")


def _act_wrongly(db: Path) -> Iterator[Reply]:
    with running_app(db) as app:
        ring = send(app, "/v1/keyrings", method="POST").body["token"]
        game = send(app, "/v1/games", {"hosted": True}, ring).body
        url, resign = f"/v1/games/{game['id']}", {"type": "resign"}
        for name in ("North", "South"):
            seat = send(app, f"{url}/players", {"name": name}, ring).body["token"]
        yield send(app, f"{url}/actions", resign, game["host_token"])
        yield send(app, f"{url}/actions", resign, ring)
        key = {"Idempotency-Key": "move-1"}
        yield send(app, f"{url}/actions", {**resign, "expected_version": 3}, seat, headers=key)
        yield send(app, f"{url}/actions", resign, seat, headers=key)


def _exhaust_the_limits(db: Path) -> Iterator[Reply]:
    # Limits run on the real clock. Only a window of one second always has the same `Retry-After`.
    with running_app(db, create_limit="1/second", max_streams_per_client=2) as app:
        tries = (send(app, "/v1/games", {}) for _ in range(_MOST_TRIES))
        yield next(reply for reply in tries if reply.status != 201)
        with ExitStack() as streams:
            for _ in range(2):
                streams.enter_context(app.test_client().get("/v1/stream"))
            yield send(app, "/v1/stream")


def _meet_the_operators_decisions(db: Path) -> Iterator[Reply]:
    with running_app(db, client_keys="right", create="unlisted") as app:
        yield send(app, "/v1/games", {}, headers={"Durak-Client-Key": "wrong"})
        yield send(app, "/v1/games", {"visibility": "public"})
        service = app.parts.service
        game = service.cache.get(send(app, "/v1/games", {}).body["id"], fresh=True)
        service.moderator.close(game, "")
        yield send(app, f"/v1/games/{game.id}/players", {"name": "North"})
        service.moderator.hide(game, "")
        yield send(app, f"/v1/games/{game.id}")


def _damage_a_game(db: Path) -> Iterator[Reply]:
    with running_app(db) as app:
        url = f"/v1/games/{send(app, '/v1/games', {}).body['id']}"
        send(app, f"{url}/players", {"name": "North"})
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("DROP TRIGGER durak_no_update")
        connection.execute(
            "UPDATE stored_events SET state = CAST(replace(state, 'North', 'South') AS BLOB)"
        )
    with running_app(db) as app:
        yield send(app, url)


def _lose_a_rule_pack(db: Path) -> Iterator[Reply]:
    with running_app(db, rule_packs=example_pack.__name__) as app:
        game = send(app, "/v1/games", {"rules": {"packs": [example_pack.pack.name]}}).body
    del LOADED[example_pack.pack.id]  # as in a new process
    with running_app(db) as app:
        yield send(app, f"/v1/rules?game={game['id']}")


def _break_the_random_source(db: Path) -> Iterator[Reply]:
    def fail(count: int) -> bytes:
        raise OSError("The system has no source of randomness.")

    with running_app(db, ClockAndLuck(random_bytes=fail)) as app:
        yield send(app, "/v1/keyrings", method="POST")


def _take_the_store_away(db: Path) -> Iterator[Reply]:
    disk = db.parent / "disk"
    disk.mkdir()
    with running_app(disk / db.name) as app:
        shutil.move(disk, disk.with_name("unmounted"))
        yield send(app, "/readyz")


@contextmanager
def _no_logs() -> Iterator[None]:
    """The server logs these faults, which would look as if the generator had failed."""
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
