"""The `eventsourcing` application, used as that library's users would use it."""

import hashlib
import json
import re
from pathlib import Path

import pytest
from eventsourcing.application import AggregateNotFoundError, Application
from eventsourcing.persistence import IntegrityError, OperationalError, Tracking

from durak import DurakError
from durak_api import DurakApplication, DurakEvent
from durak_api.store import open_store
from tests.support.api import KNOWN_DEAL
from tests.support.raw_sql import sql
from tests.support.released_stores import FIXTURES, restore
from tests.support.saving import save

SHORT = {"points_to_win": 2, "deck_size": 24}


def opened(db, **env):
    return DurakApplication(env={"DURAK_DB": db, **env})


def whole_log(app):
    return app.notification_log.select(start=1, limit=1000)


def test_the_repository_gives_each_version_as_the_api_shows_it(api, db):
    table = api.table(rules=SHORT)
    table.play()
    last = table.view()["version"]
    assert last > 100  # more than one page
    with opened(db) as app:
        assert isinstance(app, Application)
        for version in (1, 2, 12, 100, 101, last):
            game, view = app.repository.get(table.id, version=version), table.view(version=version)
            assert (game.version, game.status) == (version, view["status"])
            assert [(p.seat, p.name, p.bot, game.scores[p.seat]) for p in game.players] == [
                (p["seat"], p["name"], p["bot"], p["score"]) for p in view["players"]
            ]
        assert list(app.repository.get(table.id).winners) == table.view()["winners"]


def test_only_a_game_is_in_the_repository(api, db):
    table = api.create()
    with opened(db) as app:
        assert table.id in app.repository
        assert not any(other in app.repository for other in ("0" * 32, "keys", "", "\0"))
        with pytest.raises(AggregateNotFoundError, match=table.id):
            app.repository.get(table.id, version=0)


def test_events_are_those_of_the_record_by_every_way_of_reading_them(api, db):
    table = api.table(deals=KNOWN_DEAL)
    table.act(0, "attack 6C", key="my-own-key")
    table.act(1, "resign")
    recorded = [{"private": None, **event} for event in table.read("/record")["events"]]

    def as_json(events):
        fields = ("type", "data", "private", "rule", "at", "hash")
        return [
            {"version": event.originator_version, **{name: getattr(event, name) for name in fields}}
            for event in events
            if event.originator_id == table.id
        ]

    with opened(db) as app:
        assert as_json(map(app.mapper.to_domain_event, whole_log(app))) == recorded
        assert as_json(app.events.get(table.id)) == recorded
        assert (
            as_json(app.events.get(table.id, gt=2, lte=6, desc=True, limit=2)) == recorded[5:3:-1]
        )
        assert app.repository.get(table.id, projector_func=lambda _, all: as_json(all)) == recorded


def test_the_notification_log_pages_and_filters_by_topic(api, db):
    first, second = api.table(), api.table()
    with opened(db) as app:
        log, ids = app.notification_log, [each.id for each in whole_log(app)]
        assert (
            ids == sorted(set(ids))
            and len(ids) == sql(db, "SELECT count(*) FROM stored_events")[0][0]
        )
        assert app.recorder.max_notification_id() == ids[-1]
        assert [n.id for n in log.select(ids[2], 9, ids[5], inclusive_of_start=False)] == ids[3:6]
        chosen = log.select(None, 3, topics=["durak:game_created", "durak:cards_dealt"])
        assert [n.originator_id for n in chosen] == [first.id, first.id, second.id]


def test_no_event_has_a_secret_or_a_hash_of_one(db, request):
    """The released store has every kind of stream. Secrets are all 32 or more hex digits."""
    restore(FIXTURES / "format-2", db, request)
    records = (FIXTURES / "format-2/records.jsonl").read_text()
    with opened(db) as app:
        notifications = []
        while page := app.notification_log.select(
            notifications[-1].id + 1 if notifications else 1, 1000
        ):
            notifications += page
        events = list(map(app.mapper.to_domain_event, notifications))
        for game in [event.originator_id for event in events if event.type == "game_created"]:
            events += app.events.get(game)
            events += app.repository.get(game, projector_func=lambda _, all: list(all))
    hashes = re.compile("[0-9a-f]{32,}").findall
    secret = set(hashes(repr(notifications))) - set(hashes(records))
    assert len(secret) > 50
    assert secret & set(hashes(repr(events))) == set()
    assert {"keyring_created", "token_replaced", "request_refused"} < {e.type for e in events}


def test_the_server_saves_through_the_application_and_its_mapper_keeps_secrets_too(api):
    app, saved = api.service.app, []
    assert type(app) is DurakApplication
    app.notify = saved.extend  # the library calls this after each `save`
    table = api.table(deals=KNOWN_DEAL)
    table.act(0, "attack 6C")
    assert [event.hash for event in saved] == [event["hash"] for event in table.events()]
    token_hash = hashlib.sha256(table.tokens[0].encode()).hexdigest()
    assert token_hash in repr(whole_log(app))
    assert token_hash not in repr(list(app.events.get(table.id)))


def test_a_changed_event_is_an_error_and_never_a_wrong_game(api, db, tmp_path):
    table, forged = api.table(), str(tmp_path / "forged.db")
    with opened(db) as app, open_store(forged) as store:
        stored = [n for n in whole_log(app) if n.originator_id == table.id]
        bodies = [json.loads(n.state.replace(b"Player 1", b"Eve")) for n in stored]
        kinds = [n.topic.removeprefix("durak:") for n in stored]
        save(store, [DurakEvent(table.id, v + 1, kinds[v], bodies[v]) for v in range(len(stored))])
    with opened(forged) as app:
        assert app.repository.get(table.id, version=2).players[0].name == "Player 0"
        with pytest.raises(DurakError, match="version 3 does not continue the hash chain"):
            app.repository.get(table.id)


def test_a_users_application_cannot_write(api, db):
    before = sql(db, "SELECT * FROM stored_events")
    with opened(db) as app, pytest.raises(OperationalError, match=r"read-?only"):
        app.save(DurakEvent("mine", 1, "x", {}))
    assert sql(db, "SELECT * FROM stored_events") == before


def test_a_lost_race_is_the_librarys_integrity_error_and_nothing_is_silently_dropped(api):
    app, event = api.service.app, DurakEvent("mine", 1, "x", {})
    with pytest.raises(TypeError, match="tracking"):
        app.events.put([event], tracking=Tracking("upstream", 1))
    app.save(event)
    with pytest.raises(IntegrityError):
        app.save(event)


def test_a_mistyped_path_is_named_and_becomes_no_store(tmp_path):
    with pytest.raises(DurakError, match=r"durka\.db: No such file"):
        opened(str(tmp_path / "durka.db"))
    assert list(Path(tmp_path).iterdir()) == []


def test_settings_meant_for_another_eventsourcing_application_change_nothing(
    start_api, db, monkeypatch
):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    monkeypatch.setenv("COMPRESSOR_TOPIC", "eventsourcing.compressor:ZlibCompressor")
    monkeypatch.setenv("IS_SNAPSHOTTING_ENABLED", "y")
    monkeypatch.setenv("DURAK_DB", db)
    table = start_api().table()
    assert all(json.loads(bytes(state)) for (state,) in sql(db, "SELECT state FROM stored_events"))
    with DurakApplication() as app:
        assert app.repository.get(table.id).status == "playing"


def test_a_move_is_stored_as_the_row_that_the_architecture_page_shows(api, db):
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    shown = dict(re.findall(r"^\| `(originator_version|topic|state)` \| `(.*)` \|$", page, re.M))
    table = api.table(deals=KNOWN_DEAL)
    table.act(0, "attack 6C")
    event = table.events()[-1]
    state = re.sub('"at":".*"', f'"at":"{event["at"]}","hash":"{event["hash"]}"', shown["state"])
    where = "WHERE originator_id = ? AND originator_version = ?"
    version = int(shown["originator_version"])
    found = sql(db, f"SELECT topic, state FROM stored_events {where}", table.id, version)
    assert found == [(shown["topic"], state.encode())]
