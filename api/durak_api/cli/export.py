from pathlib import Path
from typing import IO

import click

from durak_api.audit.record import make_record, record_text
from durak_api.cli.common import db_option, key_file_option, one_line_errors
from durak_api.keyfile import key_path, load_signer
from durak_api.service.maintenance import load_game
from durak_api.settings import Settings, SetupError
from durak_api.store import open_store
from durak_api.store.errors import Damaged


@click.command("export")
@click.argument("game_id", required=False)
@db_option
@key_file_option
@click.option(
    "-o",
    "--output",
    type=click.File("w", lazy=True),
    default="-",
    help="Write to this file in place of standard output.",
)
def command(game_id: str | None, db: str | None, key_file: str | None, output: IO[str]) -> None:
    """Write one game's signed record or, with no GAME_ID, every game's as JSON Lines.

    A damaged game is reported and left out, and the exit code is then 1.
    """
    damaged = False
    with one_line_errors(exit_code=2):
        settings = Settings.from_env(db=db, key_file=key_file)
        with open_store(settings.db, read_only=True) as store:
            signer = load_signer(settings, create=False)
            if Path(output.name).resolve() in (
                Path(settings.db).resolve(),
                key_path(settings).resolve(),
            ):
                raise SetupError(f"{output.name} is the database or its key: name another file.")
            for each in [game_id] if game_id else store.game_ids():
                try:
                    log = load_game(store, each)
                except Damaged as damage:
                    click.echo(f"DAMAGED  game {each}: {damage}", err=True)
                    damaged = True
                    continue
                if not log.entries:
                    raise SetupError(f"{store.name} has no game {each}.")
                output.write(record_text(make_record(each, log.entries, signer)))
    raise SystemExit(int(damaged))
