"""Telling a game that is written in the notation. A card that the text leaves unknown is `?`."""

from collections.abc import Sequence

import click

from durak.errors import InvalidInput
from durak.model.options import CLAIM
from durak.notation.checking import CheckedGame
from durak.notation.faults import UnreadableGame
from durak.notation.judging.games import Reading
from durak.notation.moments import moments
from durak.search.analysis import RoundAnalysis, analyze_round, require_exact
from durak_api.cli.display.mistakes import mark_mistakes, summarize_analysis
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.position import show_position
from durak_api.cli.display.story import Story
from durak_api.util.printable import printable


def replay_text(
    games: Sequence[tuple[int | None, CheckedGame]], at: int | None, seat: int | None, analyze: bool
) -> None:
    """Game after game, up to the first fault."""
    if at is not None and len(games) > 1:
        raise InvalidInput(f"The text has {len(games)} games: choose one for --at with --game.")
    for number, game in games:
        if number is not None:
            Painter().say("\n" * (number > 1), (f"Game {number}", "bold underline"))
        _replay_game(game, at, seat, analyze)


def _replay_game(game: CheckedGame, at: int | None, seat: int | None, analyze: bool) -> None:
    report, reading = game
    for note in report.notes:
        click.echo(f"Note: {printable(note)}", err=True)
    if isinstance(reading.fault, UnreadableGame):
        raise reading.fault
    if seat is not None and seat >= len(report.players):
        raise InvalidInput(f"Nobody sits in seat {seat}.")
    log, painter = reading.log, Painter()
    analyses = _analyses(reading) if analyze and reading.rounds else []
    if at is None:
        _tell(painter, reading, seat, analyses)
    elif at <= len(log):
        moment = next(each for each in moments(reading) if each.state.version == at)
        show_position(painter, moment.view_for(seat))
        mark_mistakes(painter, analyses, at)
    elif report.legal:
        raise InvalidInput(f"The game has versions 1 to {len(log)}.")
    if report.fault is not None:
        raise click.ClickException(f"The game is illegal. {printable(report.fault)}")


def _tell(
    painter: Painter, reading: Reading, seat: int | None, analyses: Sequence[RoundAnalysis]
) -> None:
    story, by_round = Story(painter), {analysis["round"]: analysis for analysis in analyses}
    for moment in moments(reading):
        event = moment.event
        if event.type == "game_created":
            rules = event.rules
            timing = "" if rules.on_timeout == CLAIM else f", on_timeout={rules.on_timeout}"
            painter.say(f"A written game: {rules.preset}, {rules.players} players{timing}")
            continue
        story.tell(moment.event_for(seat))
        if event.type == "position_set":
            story.tell_hands(moment.state, seat)
        mark_mistakes(painter, analyses, moment.state.version)
        if event.type == "round_ended" and (analysis := by_round.get(event.round)):
            summarize_analysis(painter, analysis)
    if reading.fault is None and reading.rounds[-1].state.open_round is not None:
        painter.say("\nThe text stops here, in an unfinished round.")


def _analyses(reading: Reading) -> list[RoundAnalysis]:
    assert reading.undealt is not None
    require_exact(reading.undealt)
    starts = [reading.undealt, *(round.state for round in reading.rounds)]
    found = []
    for start, round in zip(starts, reading.rounds, strict=False):
        if round.state.open_round is None:
            if round.unknown:
                raise InvalidInput("--analyze needs every hand and the pile of each ended round.")
            found.append(analyze_round(start, [e for e in round.events if e.type != "game_ended"]))
    return found
