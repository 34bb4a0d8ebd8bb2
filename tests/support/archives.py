"""Stores of library games, and what `durak verify` says of their exports."""

import json

from durak.library.game import log_of, secret_of
from durak_api.application.events import game_event
from durak_api.audit.format.chain import chained
from durak_api.store import open_store
from tests.support.cli import durak
from tests.support.saving import read, save

AT = "2026-01-05T18:04:11.250Z"
KEY = {"DURAK_SIGNING_KEY": "01" * 32}  # that of `records.SIGNER`


def id_of(game):
    return log_of(game)[0].id


def store_games(db, *games):
    """Append whatever of each game the store does not have yet."""
    with open_store(str(db)) as store:
        for game in games:
            sealed = {
                "game_created": {"secret": secret_of(game).hex()},
                "player_joined": {"token_hash": ""},
            }
            entries = chained(log_of(game), AT, None)[len(read(store, id_of(game))) :]
            save(store, [game_event(id_of(game), e, sealed.get(e.event.type)) for e in entries])


def export(db, *options):
    return durak("export", "--db", db, *options, env=KEY)


def verdict(*arguments, **options):
    """The exit code, the game and check of each failure, and the summary's line."""
    result = durak("verify", *arguments, "--json", **options)
    *reports, summary = map(json.loads, result.output.splitlines())
    failures = [(r["game"], r["failure"]["check"]) for r in reports if r["valid"] is False]
    return result.exit_code, failures, summary
