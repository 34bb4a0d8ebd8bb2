"""The metrics that an operator alerts on."""

import shutil
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from durak_api.settings import is_postgres
from tests.support.api import Api
from tests.support.moderation import moderate
from tests.support.raw_sql import sql


def scraped(api):
    families = text_string_to_metric_families(api.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def games_by_status(api):
    return {key[1]: value for key, value in scraped(api).items() if key[0] == "durak_games"}


def test_games_are_counted_by_status_alike_on_every_server(db, api, start_api):
    assert games_by_status(api) == {"waiting": 0, "playing": 0, "finished": 0, "closed": 0}
    waiting = [api.create() for _ in range(5)]
    playing = [api.table() for _ in range(6)]
    for table in playing[:3]:
        table.act(0, "resign")
    moderate(db, "close", waiting[0].id), moderate(db, "close", playing[3].id)
    moderate(db, "hide", waiting[1].id)
    expected = {"waiting": 4, "playing": 2, "finished": 3, "closed": 2}
    assert games_by_status(api) == games_by_status(start_api()) == expected


def test_the_stores_size_is_what_it_takes_on_disk(db, api):
    empty = scraped(api)["durak_store_bytes",]
    api.table().play(60)
    size = scraped(api)["durak_store_bytes",]
    if is_postgres(db):
        [(whole_database,)] = sql(db, "SELECT pg_database_size(current_database())")
        assert empty < size < whole_database
    else:
        sql(db, "PRAGMA wal_checkpoint(TRUNCATE)")
        assert empty < size == Path(db).stat().st_size


def test_lag_is_how_long_a_bot_or_a_deadline_has_been_kept_waiting(start_api, monkeypatch):
    api = start_api(clock=lambda: 1_800_000_000_000)

    def lags():
        found = scraped(api)
        return found["durak_bot_lag_seconds",], found["durak_deadline_lag_seconds",]

    api.service.timekeeper.close()
    monkeypatch.setattr(api.service.bot_player, "move", lambda *arguments: 1 / 0)
    api.table(seconds_per_move=60, on_timeout="lose")
    with_bots = api.create()
    with_bots.join(bot="steady"), with_bots.join(bot="steady")
    assert lags() == (0, 0)
    api.skip(45)
    assert lags() == (45, 0)
    api.skip(45)
    assert lags() == (90, 30)


def test_the_other_metrics_are_served_while_the_store_is_gone(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    with Api(str(disk / "durak.db"), tmp_path) as api:
        api.create()
        shutil.move(disk, tmp_path / "unmounted")
        found = scraped(api)
    assert found["durak_events_total",] == 1 and ("durak_store_bytes",) not in found
