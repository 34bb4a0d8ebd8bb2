"""`durak arena`: measure bots against each other."""

import os
from collections import Counter
from contextlib import closing
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from durak import InvalidInput, PackError
from durak.bots.expert import DEFAULT_NODES
from durak.model.options import PRESETS
from durak_api.cli.arena.match import check_bots, play_match
from durak_api.cli.arena.report import as_json, as_text
from durak_api.cli.arena.schedule import Schedule, label
from durak_api.cli.arena.standings import standings_of
from durak_api.cli.arena.table import Match, RoundResult
from durak_api.cli.common import one_line_errors, rule_pack_option
from durak_api.cli.rule_flags import inexact_note, match_rules
from durak_api.util.printable import printable

_DEFAULT_DEALS = 100
_MOST_ROUNDS = 10**7
_FORFEITS_SHOWN = 10  # for each bot
_LONGEST_MOVE_SECONDS = 86_400


class _BadArgument(click.ClickException):
    exit_code = 2

    def __init__(self, message: object) -> None:
        super().__init__(printable(message))


class _OneLineErrors(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise _BadArgument(error.format_message()) from None


@click.command("arena", cls=_OneLineErrors, context_settings={"show_default": True})
@click.argument("a")
@click.argument("b")
@click.argument("more", nargs=-1)
@click.option(
    "--deals", type=click.IntRange(1), help=f"Deals to play.  [default: {_DEFAULT_DEALS}]"
)
@click.option("--rounds", type=click.IntRange(2, _MOST_ROUNDS), help="Or the rounds of all deals.")
@click.option("--preset", default="basic", help=f"One of {', '.join(PRESETS)}.")
@click.option("--rule", "overrides", multiple=True, metavar="NAME=VALUE", help="Override a rule.")
@click.option("--seed", default=0, help="Fixes the deals and the built-in bots' choices.")
@click.option("--workers", type=click.IntRange(1, 256), help="Processes.  [default: all cores]")
@click.option("--move-seconds", default=5.0, help="The time limit for a move of your own bot.")
@click.option("--nodes", type=click.IntRange(0), default=DEFAULT_NODES, help="expert's budget.")
@click.option("--json", "wants_json", is_flag=True, help="Print the standings as JSON.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep each round's record in this new or empty folder.",
)
@rule_pack_option
def command(
    a: str,
    b: str,
    more: tuple[str, ...],
    deals: int | None,
    rounds: int | None,
    preset: str,
    overrides: tuple[str, ...],
    seed: int,
    workers: int | None,
    move_seconds: float,
    nodes: int,
    wants_json: bool,
    save: Path | None,
    rule_packs: tuple[str, ...],
) -> None:
    """Play two or more bots against each other, each deal from every seat.

    A bot is random, steady, expert, or your own as module:callable, importable from the current
    directory and called as bot(view, events).

    For a larger table add --rule players=4. The last bot fills any spare seats. With --rule
    teams=true, each bot plays a whole team.
    """
    if not 0 < move_seconds <= _LONGEST_MOVE_SECONDS:
        raise _BadArgument(f"--move-seconds must be above 0 and at most {_LONGEST_MOVE_SECONDS}.")
    try:
        rules = match_rules(preset, overrides, rule_packs)
        bots = (a, b, *more)
        schedule = Schedule(len(bots), 2 if rules["teams"] else rules["players"], seed)
        deals = _deals_to_play(schedule, deals, rounds)
        match = Match(
            bots, rules, schedule, deals, seed, move_seconds, nodes, save is not None, rule_packs
        )
        check_bots(match)
    except (InvalidInput, PackError) as error:
        raise _BadArgument(error) from None
    if save is not None:
        _prepare_folder(save)
    if "expert" in match.bots and (note := inexact_note(rules)):
        click.echo(note, err=True)
    with one_line_errors(exit_code=2):  # a rule pack may fail
        standings = standings_of(match, _play(match, workers or _cores(), save))
    click.echo(as_json(standings) if wants_json else as_text(standings))


def _deals_to_play(schedule: Schedule, deals: int | None, rounds: int | None) -> int:
    each = schedule.rounds_a_deal
    if rounds is None:
        deals = deals or _DEFAULT_DEALS
        if deals * each > _MOST_ROUNDS:
            raise _BadArgument(
                f"At {each:,} rounds a deal, that is more than {_MOST_ROUNDS:,} rounds: "
                "use fewer bots or --deals."
            )
        return deals
    if deals is not None:
        raise _BadArgument("Give --deals or --rounds, not both.")
    if rounds % each == 0:
        return rounds // each
    if each == 2:
        raise _BadArgument("--rounds must be even: each deal is played from both seats.")
    raise _BadArgument(f"--rounds must be a multiple of {each}, the rounds of a deal: try --deals.")


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise _BadArgument(f"{folder} is not empty: --save needs a new or empty folder.")
    except OSError as error:
        raise _BadArgument(f"Cannot save to {folder}: {error.strerror}.") from None


def _play(match: Match, workers: int, folder: Path | None) -> list[RoundResult]:
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    results, forfeits = [], Counter[int]()
    with progress, closing(play_match(match, workers)) as played:
        for result in progress.track(played, match.rounds, description="Rounds"):
            if folder is not None and result.record is not None:
                _write(folder / f"round-{result.number:04}.json", result.record)
            results.append(result._replace(record=None))
            for bot, reason in result.forfeits:
                forfeits[bot] += 1
                who = f"{label(bot)} ({match.bots[bot]})"
                if forfeits[bot] <= _FORFEITS_SHOWN:
                    line = f"Round {result.number}: {who} forfeits: it {reason}"
                    console.print(printable(line))
                elif forfeits[bot] == _FORFEITS_SHOWN + 1:
                    console.print(printable(f"{who} forfeits more rounds: --json lists them all."))
    return results


def _write(path: Path, record: str) -> None:
    try:
        path.write_text(record, encoding="ascii")
    except OSError as error:
        raise click.ClickException(printable(f"Cannot write {path}: {error.strerror}.")) from None
