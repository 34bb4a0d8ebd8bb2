import click

from durak_api.application.app import DurakApplication
from durak_api.cli.common import db_option, one_line_errors
from durak_api.cli.display.painter import counted
from durak_api.cli.display.progress import progress_bar
from durak_api.service.maintenance.auditing import audit_game
from durak_api.service.maintenance.rebuilding import rebuild_read_models
from durak_api.service.rule_packs import load_rule_packs
from durak_api.settings import Settings
from durak_api.store import open_for, open_store
from durak_api.store.copying import copy_log, copy_names_and_references, receiving_copy
from durak_api.store.migrations import STORE_FORMAT
from durak_api.store.purpose import Purpose
from durak_api.store.recorder import Store
from durak_api.util.printable import printable


@click.group("store")
def command() -> None:
    """Copy or migrate a store, or rebuild its lists and feeds."""


@command.command()
@click.argument("source", metavar="FROM")
@click.argument("target", metavar="TO")
def copy(source: str, target: str) -> None:
    """Copy a store into a new one, SQLite or PostgreSQL, and verify the copy.

    The copy is compared byte for byte, and then every game in it is audited. Exits with 1 if a
    game is invalid (as it then is in the original), and 2 if the copy failed. An interrupted
    copy is absent, or is refused by every other command until this one is run again.
    """
    with one_line_errors(exit_code=2):
        load_rule_packs(Settings.from_env().rule_pack_modules)
        with open_store(source, read_only=True) as old, receiving_copy(target) as new:
            with progress_bar("Copying", old.position()) as advance:
                copied = copy_log(old, new, advance)
            copy_names_and_references(old, new)
            rebuild_read_models(DurakApplication(store=new))
        with open_store(target, read_only=True) as new:
            games = new.count_games()
            invalid = _count_invalid(new, games)
    what = f"{counted(games, 'game')} ({counted(copied, 'row')})"
    click.echo(f"Copied {what}, identical to the original: {invalid or 'none'} invalid.")
    click.echo("The signing key is not in a store. Give the new server yours with --key-file.")
    raise SystemExit(int(invalid > 0))


@command.command()
@db_option
def rebuild(db: str | None) -> None:
    """Make the lists, feeds, statistics, deadlines, statuses and bots' turns agree with the log.

    Servers can keep running. All repairs are one transaction, so an interrupted rebuild changes
    nothing. Exits with 1 if a game is damaged, and so is left out.
    """
    with one_line_errors(exit_code=2):
        settings = Settings.from_env(db=db)
        load_rule_packs(settings.rule_pack_modules)
        with open_for(Purpose.MAINTAIN, settings.db) as store:
            mended, damaged = rebuild_read_models(DurakApplication(store=store))
    for damage in damaged:
        click.echo(printable(f"DAMAGED  game {damage.stream}: {damage}"), err=True)
    click.echo(f"The lobby is rebuilt. {counted(mended, 'game')} needed mending.")
    raise SystemExit(int(bool(damaged)))


@command.command()
@db_option
def migrate(db: str | None) -> None:
    """Set up a store, or bring it to this release's format.

    A server does so when it starts. This is for one whose role does not own the tables.
    """
    with one_line_errors(exit_code=2), open_store(Settings.from_env(db=db).db):
        click.echo(f"The store has format {STORE_FORMAT}.")


def _count_invalid(store: Store, games: int) -> int:
    app, invalid = DurakApplication(store=store), 0
    with progress_bar("Auditing", games) as advance:
        for game_id in store.game_ids():
            _, _, failure, unchecked, _ = audit_game(app, game_id, read_models=False)
            if unchecked is not None:
                click.echo(printable(f"UNCHECKED  game {game_id}: {unchecked}"))
            if failure is not None:
                invalid += 1
                click.echo(printable(f"INVALID  game {game_id}: {failure}"))
            advance(1)
    return invalid
