import click

from durak.errors import InvalidInput
from durak_api.audit.verifier.verify import verify_with_events
from durak_api.cli.common import one_line_errors, rule_pack_option
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.replay import Replay
from durak_api.cli.record_input import record_or_text_at
from durak_api.cli.written_games import chosen_games, game_option
from durak_api.cli.written_replay import replay_text
from durak_api.service.rule_packs import load_rule_packs
from durak_api.util.printable import printable


@click.command("replay")
@click.argument("source", metavar="FILE|URL")
@click.option("--at", type=click.IntRange(1), metavar="VERSION", help="Show this one position.")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Show only what this seat knew.")
@click.option("--analyze", is_flag=True, help="Mark endgame mistakes in ended rounds.")
@game_option
@rule_pack_option
def command(
    source: str,
    rule_packs: tuple[str, ...],
    at: int | None,
    seat: int | None,
    analyze: bool,
    game: int | None,
) -> None:
    """Tell a game bout by bout, from a record or the notation.

    It is checked first. An invalid one is told up to its fault, and the exit code is 1.
    """
    with one_line_errors(exit_code=2):
        packs, found = load_rule_packs(rule_packs), record_or_text_at(source)
        if isinstance(found, bytes):
            replay_text(chosen_games(found, packs, game), at, seat, analyze)
            return
        if game is not None:
            raise InvalidInput("--game is for a text in the notation, and this is a record.")
        (report, unchecked), log = verify_with_events(found)
        if unchecked is not None:
            click.echo(f"Warning: {printable(unchecked)}", err=True)
        if log and (report.valid or (at or 0) <= len(log)):
            replay = Replay(Painter(), log, seat)
            analyses = replay.analyses() if analyze else []
            if at is None:
                replay.tell(analyses)
            else:
                replay.show(at, analyses)
    if report.failure is not None:
        raise click.ClickException(f"The record is invalid: {printable(report.failure)}")
