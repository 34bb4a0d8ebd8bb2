from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import click

from durak_api.application.app import DurakApplication
from durak_api.audit.format.manifest import GameHead, manifest_pieces
from durak_api.audit.format.server_key import load_signer
from durak_api.audit.format.signing import Signer
from durak_api.audit.tables import csv_files
from durak_api.audit.tables.columns import TABLES, Row
from durak_api.audit.tables.rows import rows_of
from durak_api.cli.common import db_option, key_file_option, one_line_errors
from durak_api.cli.export_output import (
    is_same_output,
    is_standard_output,
    output_file,
    output_folder,
)
from durak_api.service.maintenance.snapshot import GameSoFar, Snapshot
from durak_api.service.notation import notation_of
from durak_api.settings import Settings, SetupError
from durak_api.store import open_store
from durak_api.store.errors import Damaged
from durak_api.util.spool import Spool

_RECORD_END = "}\n"
_HEAD_SIZE = 100  # characters, roughly
_TABLE_FORMATS = ("csv", "parquet")


@click.command("export")
@click.argument("game_id", required=False)
@db_option
@key_file_option
@click.option(
    "-o",
    "--output",
    metavar="FILE|FOLDER",
    help="Write here in place of standard output. Tables need a folder.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["record", "notation", *_TABLE_FORMATS]),
    default="record",
    show_default=True,
    help="With notation, one game's ended rounds as unsigned plain text. With csv or parquet, "
    "unsigned tables of games, players, rounds, hands and moves.",
)
@click.option(
    "--manifest",
    metavar="FILE",
    help="Also write the signed list of all games, for `durak verify --manifest`.",
)
def command(
    game_id: str | None,
    db: str | None,
    key_file: str | None,
    output: str | None,
    form: str,
    manifest: str | None,
) -> None:
    """Write one game's signed record or, with no GAME_ID, every game's as JSON Lines.

    Games are written as they stood when the export began. A damaged game is reported and left
    out, and the exit code is then 1. FILE or FOLDER appears only when it is whole. Output that is
    interrupted ends inside a record, which no verifier accepts.
    """
    with one_line_errors(exit_code=2):
        _check_usage(game_id, output, form, manifest)
        settings = Settings.from_env(db=db, key_file=key_file)
        with open_store(settings.db, read_only=True) as store:
            if game_id is not None and not store.has_game(game_id):
                raise SetupError(f"{store.name} has no game {game_id}.")
            games = _Games(Snapshot(DurakApplication(store=store)), game_id)
            if form == "record":
                _export_records(games, output, manifest, settings)
            elif form == "notation":
                _export_notation(games, output, settings)
            else:
                _export_tables(games, str(output), form, settings)
    raise SystemExit(int(games.has_damaged))


def _check_usage(game_id: str | None, output: str | None, form: str, manifest: str | None) -> None:
    if form == "notation" and game_id is None:
        raise click.UsageError("A text in the notation holds one game: give its GAME_ID.")
    if form in _TABLE_FORMATS and is_standard_output(output):
        raise click.UsageError(f"There are {len(TABLES)} tables: name a folder for them with -o.")
    if manifest is not None and (game_id is not None or form != "record"):
        raise click.UsageError("A manifest lists every record: give no GAME_ID and no --format.")
    if manifest is not None and is_same_output(output, manifest):
        raise click.UsageError("The manifest needs a file of its own.")


class _Games:
    """The sound games of a snapshot. Damaged ones are reported as they are passed."""

    def __init__(self, snapshot: Snapshot, only: str | None) -> None:
        self.snapshot, self._only = snapshot, only
        self.has_damaged = False

    def sound(self, note: Callable[[GameHead], None] = lambda head: None) -> Iterator[GameSoFar]:
        for game in self.snapshot.games(self._only):
            if isinstance(game, Damaged):
                click.echo(f"DAMAGED  game {game.stream}: {game}", err=True)
                self.has_damaged = True
                note(GameHead(game.stream))  # so that the archive cannot pass for complete
            else:
                note(game.head())
                yield game


def _export_records(
    games: _Games, output: str | None, manifest: str | None, settings: Settings
) -> None:
    signer = load_signer(settings, create=False)
    heads = Spool[GameHead]()
    with (
        nullcontext() if manifest is None else output_file(manifest, settings) as manifest_file,
        output_file(output, settings) as file,
    ):
        if manifest_file is None:
            _write_records(games.sound(), signer, file)
            return
        _write_records(games.sound(lambda head: heads.append(head, _HEAD_SIZE)), signer, file)
        snapshot = games.snapshot
        manifest_file.writelines(manifest_pieces(snapshot.position, snapshot.at, heads, signer))
        manifest_file.flush()  # a full disk must show before the records get their name


def _write_records(games: Iterable[GameSoFar], signer: Signer, file: IO[str]) -> None:
    """A record's end goes out with the next one's start, so a part cannot pass for the whole."""
    held = ""
    for game in games:
        for piece in game.record(signer):
            ready = piece.removesuffix(_RECORD_END)
            file.write(held + ready)
            file.flush()
            held = piece[len(ready) :]
    file.write(held)
    file.flush()


def _export_notation(games: _Games, output: str | None, settings: Settings) -> None:
    for game in games.sound():
        text = "".join(notation_of(game.history))
        with output_file(output, settings) as file:
            click.echo(text.encode(), file, nl=False)  # UTF-8, whatever the console's encoding


def _export_tables(games: _Games, output: str, form: str, settings: Settings) -> None:
    write_tables = csv_files.write_tables if form == "csv" else _parquet_writer()
    names = [f"{table}.{form}" for table in TABLES.values()]
    with output_folder(output, names, settings) as folder:
        write_tables((row for game in games.sound() for row in rows_of(game.entries())), folder)


def _parquet_writer() -> Callable[[Iterable[Row], Path], None]:
    try:
        from durak_api.audit.tables.parquet_files import write_tables
    except ModuleNotFoundError as error:
        if error.name != "pyarrow":
            raise
        advice = 'run pip install ".[parquet]" in your clone, or use --format csv'
        raise SetupError(f"Parquet needs pyarrow: {advice}.") from None
    return write_tables
