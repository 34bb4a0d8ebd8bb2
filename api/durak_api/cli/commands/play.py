import contextlib
import re
import shlex
from collections.abc import Iterator

import click

from durak.bots import BOTS
from durak.model.options import ON_TIMEOUT, PRESETS
from durak.rules import CATALOGUE
from durak_api.audit.format.record import record_text
from durak_api.cli.common import one_line_errors, rule_pack_option
from durak_api.cli.display.painter import Painter
from durak_api.cli.exit_codes import Stopped
from durak_api.cli.record_input import game_link
from durak_api.cli.rule_flags import inexact_note, parse_rule_flags
from durak_api.cli.terminal_game import seating
from durak_api.cli.terminal_game.local_server import local_client
from durak_api.cli.terminal_game.saved_seats import SavedSeat, home
from durak_api.cli.terminal_game.session import Session
from durak_api.client.api import Client
from durak_api.client.connection import ApiError
from durak_api.client.seat import Seat
from durak_api.http.languages import LANGUAGES
from durak_api.service.rule_packs import load_rule_packs
from durak_api.util.printable import shown_name
from durak_api.util.urls import without_credentials

_PATIENCE_SECONDS = 30


@click.command("play")
@click.argument("url", required=False)
@click.option("--name", help="Your name at the table.  [default: Player]")
@click.option("--bot", type=click.Choice(list(BOTS)), help="Who fills the other seats.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="The rule set.  [default: basic]")
@click.option("--rule", "overrides", multiple=True, metavar="NAME=VALUE", help="Override a rule.")
@click.option("--new", is_flag=True, help="Start a new game, though one could be resumed.")
@click.option("--lang", type=click.Choice(LANGUAGES), help="The language of the rules.")
@click.option("--hosted", is_flag=True, help="Start a game with an invitation for each seat.")
@click.option("--sign", is_flag=True, help="Start a game in which players sign their moves.")
@click.option(
    "--clock",
    type=click.IntRange(min=1),
    metavar="SECONDS",
    help="Start a game with this much time for each move.",
)
@click.option(
    "--on-timeout",
    type=click.Choice(ON_TIMEOUT),
    help="When time runs out: an opponent may claim, the late player loses, or a bot plays for "
    "them until they come back.  [default: claim]",
)
@click.option(
    "--min-players",
    type=click.IntRange(2, 6),
    metavar="N",
    help="Start a hosted game that you may deal once this many are seated.",
)
@click.option("--auto-pass", is_flag=True, help="Pass at once when you can do nothing else.")
@click.option("--rematch", is_flag=True, help="When the game ends, offer to play again.")
@click.option("--leave", is_flag=True, help="Leave a hosted table that waits. A host cancels it.")
@click.option("--new-token", is_flag=True, help="Replace your seat's token, and play on.")
@rule_pack_option
def command(
    url: str | None,
    name: str | None,
    bot: str | None,
    preset: str | None,
    overrides: tuple[str, ...],
    new: bool,
    lang: str | None,
    hosted: bool,
    sign: bool,
    clock: int | None,
    on_timeout: str | None,
    min_players: int | None,
    auto_pass: bool,
    rematch: bool,
    leave: bool,
    new_token: bool,
    rule_packs: tuple[str, ...],
) -> None:
    """Play in the terminal.

    With no URL, play the steady bot on this computer. With a game's URL or an invitation, join that
    game. With a server's URL, start a game there and get a link to send. The same command resumes a
    game that you left; choosing a bot or rules starts a new one.
    """
    server, game = (game_link(url) or (url.rstrip("/"), None)) if url else (None, None)
    sets_a_table = bool(
        preset or overrides or new or hosted or sign or clock or on_timeout or min_players
    )
    if server and not game and re.search("[#?]|/v1(/|$)", server):
        raise click.UsageError("That link has no whole game id, which is 32 hexadecimal digits.")
    if name is not None and re.search("[\ud800-\udfff]", name):
        raise click.UsageError("That name is not valid text in this terminal's encoding.")
    if game and sets_a_table:
        raise click.UsageError("That game exists already, and has its own rules.")
    if on_timeout and not clock:
        raise click.UsageError("--on-timeout needs a clock: add --clock SECONDS.")
    if min_players and (bot or not server):
        raise click.UsageError("--min-players waits for people: give a server's URL, and no --bot.")
    if server and rule_packs:
        raise click.UsageError("A server has its own packs: choose one with --rule packs=NAME.")
    public = server and without_credentials(server)  # for links, and for finding a saved seat
    with one_line_errors(), _connected(server, lang, rule_packs) as client:
        fresh = sets_a_table or (bot and not game)
        saved = None if fresh else seating.resumable_seat(public, game, name)
        resuming = saved is not None
        if saved is None:
            if leave or new_token:
                raise click.UsageError("No seat in such a game is saved on this computer.")
            if game is None:
                packs = [pack.name for pack in load_rule_packs(rule_packs)]
                rules = {"packs": packs} if packs else {}
                rules |= parse_rule_flags(preset or "basic", overrides)
                saved = seating.new_table(
                    client,
                    public,
                    name or "Player",
                    rules,
                    hosted=hosted or min_players is not None,
                    signatures=sign,
                    seconds_per_move=clock,
                    on_timeout=on_timeout,
                    min_players=min_players,
                )
            else:
                invitation = seating.invitation_in(url or "")
                saved = SavedSeat(public, game, name or "Player", invitation=invitation)
            saved = seating.with_player_key(client, saved)
        seat = seating.take_seat(client, saved, resuming)
        if new_token:
            saved = seating.with_new_token(saved, seat)
            click.echo("The seat has a new token, and the old one no longer works.")
        try:
            if leave:
                click.echo(seating.leave_before_the_deal(client, saved, seat))
                return
            if resuming:
                seat.view()  # an early start may have changed the seat's number
                another = " For another seat, give another --name." if game else ""
                click.echo(f"Resuming as {shown_name(saved.name)}, in seat {seat.number}.{another}")
            _fill_the_table(client, saved, seat, bot or (None if server else "steady"))
            while _play(client, saved, seat, auto_pass, rule_packs):
                if not (rematch and _wants_a_rematch(seat)):
                    saved.forget()
                    return
                ended, (saved, seat) = saved, seating.rematch(saved, seat)
                ended.forget()
        except ApiError as error:
            if error.code == "game_closed":  # or the same command would resume it for ever
                saved.forget()
            if error.code != "unauthorized" or client.view(saved.game)["round"] is not None:
                raise
            saved.forget()
            raise click.ClickException("You no longer have a seat at that table.") from None


def _fill_the_table(client: Client, saved: SavedSeat, seat: Seat, bot: str | None) -> None:
    view = seat.view()
    if bot == "expert" and (note := inexact_note(view["rules"])):
        click.echo(note)
    may_start_early = view["status"] == "waiting" and view.get("min_players")
    if not may_start_early:  # or the seat's number is not known yet
        _tell_player_key(seat)
    if bot:
        while seat.view()["status"] == "waiting":
            client.add_bot(saved.game, bot, host_token=saved.host_token)
    elif view["status"] == "waiting" and saved.links:
        click.echo("Send each player their own link. It opens in a browser or with `durak play`:")
        for number, link in enumerate(saved.links, 1):
            click.echo(f"  Seat {number}: {link}")
        click.echo(f"This one only watches:\n  {seating.link_to(saved)}")
        if may_start_early:
            click.echo(f"You can start once {view['min_players']} players are seated.")
    elif view["status"] == "waiting" and not view.get("hosted"):
        link = seating.link_to(saved)
        click.echo(f"Send this link. It opens in a browser or with `durak play`:\n  {link}")


def _tell_player_key(seat: Seat) -> None:
    if seat.public_key:
        pin = f"--player-key {seat.number}={seat.public_key}"
        click.echo(f"Your moves are signed. To check a record for them: durak verify {pin}")


def _play(
    client: Client, saved: SavedSeat, seat: Seat, auto_pass: bool, rule_packs: tuple[str, ...]
) -> bool:
    """Whether it was played to the end."""
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` line editing)
    view = seat.view()
    try:
        Session(client, seat, Painter(), auto_pass, saved.host_token).run()
    except (EOFError, Stopped) as reason:
        again = f"durak play '{seating.link_to(saved)}'" if saved.server else "durak play"
        again += "".join(f" --rule-pack {shlex.quote(module)}" for module in rule_packs)
        click.echo(f"\nThe game is saved. Resume it with: {again}")
        if saved.server and view["seconds_per_move"]:
            click.echo("The clock does not stop while you are gone.")
        if isinstance(reason, Stopped):
            raise
        return False
    record = home() / f"{saved.game}.json"
    record.write_text(record_text(client.record(saved.game, token=seat.token)))
    click.echo(f"\nGo over it with: durak replay '{record}'")
    if view["status"] == "waiting" and view.get("min_players"):
        _tell_player_key(seat)
    return True


def _wants_a_rematch(seat: Seat) -> bool:
    view = seat.view()
    if view["status"] != "finished" or view["round"] is None:
        return False
    try:
        return input("Play again, with the same players? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


@contextlib.contextmanager
def _connected(
    server: str | None, language: str | None, rule_packs: tuple[str, ...]
) -> Iterator[Client]:
    with (
        local_client(language, rule_packs)
        if server is None
        else Client(
            server,
            patience=_PATIENCE_SECONDS,
            revision=CATALOGUE.newest_revision,
            language=language,
        ) as client
    ):
        yield client
