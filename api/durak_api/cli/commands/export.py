from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO

import click

from durak_api.application.app import DurakApplication
from durak_api.audit.format.coverage import Coverage
from durak_api.audit.format.manifest import GameHead, manifest_pieces
from durak_api.audit.format.server_key import load_signer
from durak_api.audit.format.signing import Signer
from durak_api.audit.tables import csv_files
from durak_api.audit.tables.columns import TABLES, Row
from durak_api.audit.tables.rows import rows_of
from durak_api.cli.common import db_option, game_id_in, key_file_option, one_line_errors
from durak_api.cli.export_output import (
    is_same_output,
    is_standard_output,
    output_file,
    output_folder,
)
from durak_api.service.maintenance.snapshot import GameSoFar, Snapshot, Unreadable
from durak_api.service.notation import notation_of
from durak_api.settings import Settings, SetupError
from durak_api.store import open_store
from durak_api.util.spool import Spool
from durak_api.util.times import format_time, parse_time

_RECORD_END = "}\n"
_HEAD_SIZE = 100  # characters, roughly
_TABLE_FORMATS = ("csv", "parquet")


def _moment(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    try:
        return None if text is None else format_time(parse_time(text.strip().upper()))
    except (ValueError, OverflowError):
        advice = "Write a date or a time, as in 2026-01-05 or 2026-01-05T18:00+01:00."
        raise click.BadParameter(advice) from None


@click.command("export")
@click.argument("game_ids", metavar="[GAME_ID]...", nargs=-1, type=game_id_in)
@click.option("--public", is_flag=True, help="Only public games that are not hidden.")
@click.option(
    "--since",
    metavar="DATE",
    callback=_moment,
    help="Only games created at or after this date (in UTC) or time.",
)
@click.option(
    "--until",
    metavar="DATE",
    callback=_moment,
    help="Only games created before this date (in UTC) or time.",
)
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
    help="Also write the signed list of these games, for `durak verify --manifest`.",
)
def command(
    game_ids: tuple[str, ...],
    public: bool,
    since: str | None,
    until: str | None,
    db: str | None,
    key_file: str | None,
    output: str | None,
    form: str,
    manifest: str | None,
) -> None:
    """Write games' signed records as JSON Lines: those that you name, or else all.

    A game must also meet each of --public, --since and --until that you give.

    Games are written as they stood when the export began. A game that is damaged, or that you
    named and an option excludes, is reported and left out, and the exit code is then 1. FILE or
    FOLDER appears only when it is whole. Output that is interrupted ends inside a record, which no
    verifier accepts.
    """
    with one_line_errors(exit_code=2):
        covers = Coverage(bool(game_ids), public, since, until)
        _check_usage(game_ids, covers, output, form, manifest)
        settings = Settings.from_env(db=db, key_file=key_file)
        with open_store(settings.db, read_only=True) as store:
            for game_id in game_ids:
                if not store.has_game(game_id):
                    raise SetupError(f"{store.name} has no game {game_id}.")
            games = _Games(Snapshot(DurakApplication(store=store)), covers, game_ids)
            if form == "record":
                _export_records(games, output, manifest, settings)
            elif form == "notation":
                _export_notation(games, output, settings)
            else:
                _export_tables(games, str(output), form, settings)
    limits = covers._replace(named=False).in_words()
    for game_id in games.unseen:
        click.echo(f"Game {game_id} is left out: it is not among {limits}.", err=True)
    raise SystemExit(int(games.has_damaged or bool(games.unseen)))


def _check_usage(
    game_ids: Collection[str], covers: Coverage, output: str | None, form: str, manifest: str | None
) -> None:
    if covers.since and covers.until and covers.since >= covers.until:
        raise click.UsageError("--until is not part of the range, so it must be after --since.")
    if form == "notation" and len(set(game_ids)) != 1:
        raise click.UsageError("The notation is exported one game at a time: give its GAME_ID.")
    if form in _TABLE_FORMATS and is_standard_output(output):
        raise click.UsageError(f"There are {len(TABLES)} tables: name a folder for them with -o.")
    if manifest is not None and form != "record":
        raise click.UsageError("A manifest lists signed records: give no --format.")
    if manifest is not None and is_same_output(output, manifest):
        raise click.UsageError("The manifest needs a file of its own.")


class _Games:
    """The sound games of a snapshot. Damaged ones are reported as they are passed."""

    def __init__(self, snapshot: Snapshot, covers: Coverage, named: Collection[str]) -> None:
        self.snapshot, self.covers, self._named = snapshot, covers, named
        self.unseen = dict.fromkeys(named)
        self.has_damaged = False

    def sound(self, note: Callable[[GameHead], None] = lambda head: None) -> Iterator[GameSoFar]:
        for game in self.snapshot.games(self.covers, self._named):
            if isinstance(game, Unreadable):
                click.echo(f"DAMAGED  game {game.damage.stream}: {game.damage}", err=True)
                self.has_damaged = True
                self.unseen.pop(game.damage.stream, None)
                if game.is_covered:
                    note(GameHead(game.damage.stream))  # or the archive could pass for complete
            else:
                self.unseen.pop(game.history.id, None)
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
        pieces = manifest_pieces(snapshot.position, snapshot.at, heads, signer, games.covers)
        manifest_file.writelines(pieces)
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
