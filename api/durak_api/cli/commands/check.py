import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from durak.notation import Report, RoundReport
from durak.notation.checking import CheckedGame, examine, report_json
from durak.notation.faults import unreadable
from durak.packs import Pack
from durak_api.audit.report import UnreadableRecord
from durak_api.cli.common import one_line_errors, rule_pack_option
from durak_api.cli.record_input import text_at
from durak_api.service.rule_packs import load_rule_packs
from durak_api.util.printable import printable, told_apart
from durak_api.util.urls import shown_url

LEGAL, ILLEGAL, UNREADABLE = range(3)
_CODES = {"legal": LEGAL, "illegal": ILLEGAL, "unreadable": UNREADABLE}
_COLOURS = {"legal": "green", "illegal": "red", "unreadable": "yellow"}


@click.command("check")
@click.argument("sources", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="A line of JSON for each file.")
@rule_pack_option
def command(sources: tuple[str, ...], rule_packs: tuple[str, ...], as_json: bool) -> None:
    """Check games that are written in the notation.

    Exits with 0 if all are legal, 1 if any is illegal, and otherwise 2 if any cannot be read.
    A FILE of - is standard input. A rule pack is in force where a game's Rules line names it.
    """
    codes = set[int]()
    with one_line_errors(UNREADABLE):
        packs = load_rule_packs(rule_packs)
        for source in sources:
            games = _games_at(source, packs)
            codes.update(_CODES[game.report.verdict] for game in games)
            name = shown_url(source) if "@" in source and ":" in source else source
            if as_json:
                click.echo(json.dumps({"file": name, **report_json(games)}))
                continue
            for number, (report, _) in enumerate(games, 1):
                verdict = click.style(report.verdict.upper(), _COLOURS[report.verdict])
                which = f", game {number}" if len(games) > 1 else ""
                click.echo(f"{verdict}  {printable(name)}{which}")
                for line in _findings(report):
                    click.echo(f"  {printable(line)}")
    raise SystemExit(ILLEGAL if ILLEGAL in codes else max(codes))


def _games_at(source: str, packs: Sequence[Pack]) -> list[CheckedGame]:
    try:
        return [_with_unused_packs(game, packs) for game in examine(text_at(source), packs)]
    except UnreadableRecord as error:
        return [CheckedGame.of_fault(unreadable(0, str(error)))]


def _with_unused_packs(game: CheckedGame, packs: Sequence[Pack]) -> CheckedGame:
    report, reading = game
    if reading.undealt is None:
        return game
    unused = (pack.name for pack in packs if pack.id not in reading.undealt.setup.packs)
    notes = (f"The pack {name} is not in force: add packs={name} to Rules." for name in unused)
    return CheckedGame(replace(report, notes=(*report.notes, *notes)), reading)


def _findings(report: Report) -> Iterator[str]:
    if report.fault is not None:
        yield str(report.fault) if report.fault.line else report.fault.detail
    else:
        yield from (_result(round, report.players) for round in report.rounds)
        if report.winners is not None:
            yield f"The game is won by {_names(report.players, report.winners)}."
    yield from (f"not checked  {each}" for each in report.unchecked)
    yield from (f"note  {each}" for each in report.notes)


def _result(round: RoundReport, players: Sequence[str]) -> str:
    if not round.ended:
        return f"Round {round.number} is unfinished."
    scores = ", ".join(map(str, round.scores))
    return f"Round {round.number} ends. Durak: {_names(players, round.losers)}. Score: {scores}."


def _names(players: Sequence[str], seats: Sequence[int]) -> str:
    shown = told_apart(dict(enumerate(players)))
    return " and ".join(shown[seat] for seat in seats) or "nobody"
