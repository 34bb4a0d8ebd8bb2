import json
import time
from dataclasses import asdict

import click

from durak_api.application.app import DurakApplication
from durak_api.audit.report import Failure
from durak_api.cli.common import db_option, one_line_errors, rule_pack_option
from durak_api.cli.display.painter import counted
from durak_api.cli.display.progress import progress_bar
from durak_api.service.maintenance.auditing import audit_game
from durak_api.service.rule_packs import load_rule_packs
from durak_api.settings import Settings
from durak_api.store import open_store
from durak_api.store.migrations import STORE_FORMAT
from durak_api.store.read_models.listings import are_stats_wrong, orphans
from durak_api.util.printable import printable


@click.command("audit")
@db_option
@click.option("--json", "as_json", is_flag=True, help="A JSON line for each fault, then a summary.")
@rule_pack_option
def command(db: str | None, rule_packs: tuple[str, ...], as_json: bool) -> None:
    """Verify every game in a store. It only reads, so the server can keep running.

    Exits with 0 if all are valid, 1 if any is not or if the lists and feeds differ from the log,
    and otherwise 2 if the store cannot be read, or a game needs a rule pack that is not given here
    or in DURAK_RULE_PACKS.
    """
    games = events = invalid = unchecked = mislisted = 0
    with (
        one_line_errors(exit_code=2),
        open_store(Settings.from_env(db=db).db, read_only=True) as store,
        progress_bar("Auditing", store.count_games()) as advance,
    ):
        load_rule_packs(rule_packs or Settings.from_env(db=db).rule_pack_modules)
        app, began = DurakApplication(store=store), time.perf_counter()
        is_current = store.format() == STORE_FORMAT  # an older store has other read models
        for game_id in store.game_ids():
            _, length, failure, reason, wrong = audit_game(app, game_id, read_models=is_current)
            games, events = games + 1, events + length
            advance(1)
            if reason is not None:
                unchecked += 1
                note = json.dumps({"game": game_id, "unchecked": reason})
                click.echo(note if as_json else printable(f"UNCHECKED  game {game_id}: {reason}"))
            if failure is not None:
                invalid += 1
                _show("INVALID", game_id, failure, as_json)
            if wrong:
                mislisted += 1
                _show_mislisted(game_id, f"These differ from the log: {', '.join(wrong)}.", as_json)
        for table, owner, _ in orphans(store) if is_current else ():
            mislisted += 1
            _show_mislisted(owner, f"{table} has a row that the log does not account for.", as_json)
        if is_current and are_stats_wrong(store):
            mislisted += 1
            _show_mislisted(None, "The keyrings' statistics differ from their games.", as_json)
        seconds = round(time.perf_counter() - began, 3)
    if as_json:
        counts = {"games": games, "events": events, "invalid": invalid, "unchecked": unchecked}
        click.echo(json.dumps({**counts, "mislisted": mislisted, "seconds": seconds}))
    else:
        checked = f"{counted(games, 'game')} and {counted(events, 'event')}"
        but = f", and {unchecked} unchecked" if unchecked else ""
        click.echo(f"Checked {checked} in {seconds:.1f} s: {invalid or 'none'} invalid{but}.")
        if mislisted:
            click.echo("The lists or feeds differ from the log: run `durak store rebuild`.")
    raise SystemExit(1 if invalid or mislisted else 2 if unchecked else 0)


def _show_mislisted(game_id: str | None, detail: str, as_json: bool) -> None:
    _show("MISLISTED", game_id, Failure(None, "read_models", detail), as_json)


def _show(label: str, game_id: str | None, failure: Failure, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"game": game_id, "failure": asdict(failure)}))
    else:
        click.echo(printable(f"{label}  {f'game {game_id}: ' if game_id else ''}{failure}"))
