import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import click

from durak_api.application.app import DurakApplication
from durak_api.cli.common import db_option, game_id_in, one_line_errors
from durak_api.cli.display import moderation as display
from durak_api.service.moderation.lookups import all_decisions, joins_named
from durak_api.service.moderation.moderator import Moderator
from durak_api.service.problems import Problem
from durak_api.service.rule_packs import load_rule_packs
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.settings import Settings, SetupError
from durak_api.store import open_for
from durak_api.store.errors import Damaged
from durak_api.store.purpose import Purpose
from durak_api.store.read_models.lobby import folded_name
from durak_api.util.times import format_time, now_ms

_game_argument = click.argument("game_id", type=game_id_in)
_json_option = click.option(
    "--json", "as_json", is_flag=True, help="One JSON object a line, for programs."
)
_reason_option = click.option(
    "--reason",
    default="",
    metavar="TEXT",
    help="Why, for `durak moderate log`. It is kept for good, so name no person in it.",
)


class _OpenStore(NamedTuple):
    app: DurakApplication
    cache: GameCache
    moderator: Moderator

    def game(self, game_id: str) -> CachedGame:
        if not self.app.recorder.has_game(game_id):
            raise SetupError(f"{self.app.recorder.name} has no game {game_id}.")
        try:
            return self.cache.get(game_id, fresh=True)
        except (Damaged, Problem) as damage:
            raise SetupError(f"Game {game_id} is damaged: {damage}.") from None


@contextmanager
def _moderating(db: str | None, purpose: Purpose = Purpose.MAINTAIN) -> Iterator[_OpenStore]:
    with one_line_errors(exit_code=2):
        settings = Settings.from_env(db=db)
        load_rule_packs(settings.rule_pack_modules)
        with open_for(purpose, settings.db) as store:
            app = DurakApplication(store=store)
            cache = GameCache(app, max_events=0)
            yield _OpenStore(app, cache, Moderator(app, cache, lambda: format_time(now_ms())))


@click.group("moderate")
def command() -> None:
    """Find, hide and close games, and erase names. Running servers follow within seconds."""


@command.command()
@click.argument("name")
@db_option
@_json_option
def find(name: str, db: str | None, as_json: bool) -> None:
    """List the seats whose name or reference has NAME in it.

    Case is ignored, and unlisted and hidden games are included. Exits with 1 if there is none.
    """
    with _moderating(db, Purpose.READ) as opened:
        joins = joins_named(
            opened.app, lambda each: folded_name(name.strip()) in each, references=True
        )
        for join in joins:
            try:
                history = opened.game(join.game).history
            except SetupError:
                history = None
            found = display.found_seat(join, history)
            click.echo(json.dumps(found) if as_json else display.seat_in_words(found))
    if not joins:
        click.echo("No player has such a name.", err=True)
        raise SystemExit(1)


@command.command()
@_game_argument
@_reason_option
@db_option
def hide(game_id: str, reason: str, db: str | None) -> None:
    """Take a game out of the lobby and the public feed. Only its players can then reach it."""
    with _moderating(db) as opened:
        is_new = opened.moderator.hide(opened.game(game_id), reason)
    click.echo(f"Game {game_id} {'is now hidden' if is_new else 'was hidden already'}.")


@command.command()
@_game_argument
@_reason_option
@db_option
def show(game_id: str, reason: str, db: str | None) -> None:
    """Undo `hide`."""
    with _moderating(db) as opened:
        is_new = opened.moderator.show(opened.game(game_id), reason)
    click.echo(f"Game {game_id} {'is shown again' if is_new else 'was not hidden'}.")


@command.command()
@_game_argument
@_reason_option
@db_option
def close(game_id: str, reason: str, db: str | None) -> None:
    """Take no more joins or moves in a game, for good. Its record stays as it is, unfinished."""
    with _moderating(db) as opened:
        is_new = opened.moderator.close(game := opened.game(game_id), reason)
    if game.state.status == "finished":
        click.echo(f"Game {game_id} has ended, so there is nothing to close.")
    else:
        click.echo(f"Game {game_id} {'is now closed' if is_new else 'was closed already'}.")


@command.command()
@click.argument("game_id", type=game_id_in, required=False)
@click.argument("seat", type=click.IntRange(0, 5), required=False)
@click.option("--name", help="Erase this whole name or pseudonym, in any case, in every game.")
@_reason_option
@db_option
def erase(
    game_id: str | None, seat: int | None, name: str | None, reason: str, db: str | None
) -> None:
    """Erase a seat's name and its reference, for good.

    Exits with 1 if no player has that name, or if a name stays: only one that was given under
    DURAK_NAMES=erasable can be erased.
    """
    is_by_seat = game_id is not None and seat is not None and name is None
    is_by_name = game_id is None and name is not None
    if not (is_by_seat or is_by_name):
        raise click.UsageError("Give GAME_ID and SEAT, or else --name.")
    with _moderating(db) as opened:
        if name is not None:
            whole = folded_name(name).strip()
            found = joins_named(opened.app, lambda each: each.strip() == whole)
            joins = [(join.game, join.since) for join in found]
        else:
            assert game_id is not None and seat is not None
            joins = [(game_id, _join_of(opened.game(game_id), seat))]
        is_gone = [_erase(opened, game, since, reason) for game, since in joins]
    if not joins:
        click.echo("No player has that name. `durak moderate find` takes a part of one.", err=True)
    raise SystemExit(0 if joins and all(is_gone) else 1)


@command.command()
@click.argument("game_id", type=game_id_in, required=False)
@db_option
@_json_option
def log(game_id: str | None, db: str | None, as_json: bool) -> None:
    """List the decisions about one game or all, oldest first: yours, players' and the server's."""
    with _moderating(db, Purpose.READ) as opened:
        if game_id is None:
            events = all_decisions(opened.app)
        else:
            events = iter(
                opened.app.raw_events.read(opened.game(game_id).history.moderation.stream)
            )
        for decision in map(display.decision_of, events):
            click.echo(json.dumps(decision) if as_json else display.decision_in_words(decision))


def _join_of(game: CachedGame, seat: int) -> int:
    history = game.history
    if history.state.player_in(seat) is None:
        raise SetupError(f"Nobody has seat {seat} in game {game.id}.")
    return history.metadata.seating.joined_at(seat)


def _erase(opened: _OpenStore, game_id: str, since: int, reason: str) -> bool:
    """Say what became of the name of one join, and return whether it is gone."""
    try:
        game = opened.game(game_id)
    except SetupError as damage:  # one game must not keep the name in all the others
        click.echo(f"{damage} The name stays.", err=True)
        return False
    has_erased = opened.moderator.erase(game, since, reason)
    is_gone = game.history.has_pseudonym(since)
    click.echo(display.erasure_in_words(game.history, since, has_erased, is_gone), err=not is_gone)
    return is_gone
