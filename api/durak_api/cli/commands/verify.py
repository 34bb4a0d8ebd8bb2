import json
from collections.abc import Iterator
from pathlib import Path

import click

from durak_api.audit.archives.archive import ArchiveCheck, Outcome, Summary
from durak_api.audit.archives.manifest_check import ManifestCheck
from durak_api.audit.reading.files import read_receipts, read_server_keys, receipt_files
from durak_api.audit.reading.manifests import read_manifest
from durak_api.audit.report import Report, UnreadableRecord
from durak_api.audit.verifier.player_keys import read_pins
from durak_api.cli.archive_input import ArchiveInput
from durak_api.cli.common import one_line_errors, rule_pack_option
from durak_api.cli.display import verdicts
from durak_api.service.rule_packs import load_rule_packs

_EXIT_CODES = {True: 0, False: 1, None: 2}


@click.command("verify")
@click.argument("sources", metavar="FILE|FOLDER|URL...", nargs=-1, required=True)
@click.option(
    "--receipt",
    "receipts",
    metavar="FILE|FOLDER",
    multiple=True,
    help="Prove that the record extends this receipt, which you kept from the game.",
)
@click.option(
    "--key",
    "server_keys",
    metavar="HEX|FILE",
    multiple=True,
    help="Require this signer: a public key, or a file saved from `durak keys show` or /v1/keys.",
)
@click.option(
    "--player-key",
    "player_keys",
    metavar="[SEAT=]HEX",
    multiple=True,
    help="Require that this seat, or with no SEAT some seat, has this key in every record.",
)
@click.option("--manifest", metavar="FILE", help="Prove that the archive has just these games.")
@click.option(
    "--extends",
    "earlier",
    metavar="FILE",
    help="Prove that the archive continues the one that this earlier manifest lists.",
)
@click.option("--summary", "is_brief", is_flag=True, help="Print only faults and the summary.")
@click.option("--json", "as_json", is_flag=True, help="One JSON report a line, for programs.")
@rule_pack_option
def command(
    sources: tuple[str, ...],
    rule_packs: tuple[str, ...],
    receipts: tuple[str, ...],
    server_keys: tuple[str, ...],
    player_keys: tuple[str, ...],
    manifest: str | None,
    earlier: str | None,
    is_brief: bool,
    as_json: bool,
) -> None:
    """Check offline that a game, or a whole archive, was fair.

    A file holds one record, or many as JSON Lines, and may be gzip. Exits with 0 if all are valid,
    1 if any is invalid or missing, and otherwise 2 if any cannot be read, or needs a rule pack
    that you have not given.
    """
    manifests = [name for name in (manifest, earlier) if name is not None]
    summary = Summary()
    with one_line_errors(_EXIT_CODES[None]):
        load_rule_packs(rule_packs)
        try:
            kept = [path for name in receipts for path in receipt_files(name)]
            check = _prepared(server_keys, player_keys, kept, manifest, earlier)
        except UnreadableRecord as error:
            _show(error, None, as_json)
            raise SystemExit(_EXIT_CODES[None]) from None
        records = ArchiveInput(
            sources, [*server_keys, *manifests], kept, may_be_empty=manifest is not None
        )
        for source, outcome in _outcomes(records, check):
            summary.add(outcome)
            if not (is_brief and isinstance(outcome, Report) and outcome.valid):
                _show(outcome, source, as_json)
        summary.passed_over = records.passed_over
        summary.conclude(check.manifests)
        is_archive = records.is_many or bool(manifests) or is_brief
        if as_json and is_archive:  # a program that gives one file expects a line for each record
            click.echo(json.dumps(verdicts.summary_as_json(summary)))
        elif not as_json and (is_archive or summary.counts.total() > 1):
            click.echo(verdicts.summary_in_words(summary))
    raise SystemExit(_EXIT_CODES[summary.valid])


def _prepared(
    given_server_keys: tuple[str, ...],
    player_keys: tuple[str, ...],
    kept: list[Path],
    manifest: str | None,
    earlier: str | None,
) -> ArchiveCheck:
    server_keys = [key for given in given_server_keys for key in read_server_keys(given)]
    receipts = [receipt for path in kept for receipt in read_receipts(path)]
    own, old = (None if name is None else read_manifest(Path(name)) for name in (manifest, earlier))
    return ArchiveCheck(
        server_keys, receipts, ManifestCheck(own, old, server_keys), read_pins(player_keys)
    )


def _outcomes(records: ArchiveInput, check: ArchiveCheck) -> Iterator[tuple[str | None, Outcome]]:
    is_empty = True
    for source, record in records:
        is_empty = False
        yield source, check.outcome_of(record)
    if is_empty and not records.may_be_empty:
        yield None, UnreadableRecord("There is no record among these files.")
    # What could not be read to its end may hold the games that seem to be missing.
    if records.was_cut_short:
        yield from ((None, fault) for fault in check.manifests.faults)
    else:
        yield from ((None, outcome) for outcome in check.left_over())


def _show(outcome: Outcome, source: str | None, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(verdicts.outcome_as_json(outcome, source)))
    else:
        is_error = isinstance(outcome, UnreadableRecord)
        click.echo(verdicts.outcome_in_words(outcome, source), err=is_error)
