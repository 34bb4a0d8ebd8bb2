"""The check of many records as one archive, and its summary."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from durak_api.audit.archives.manifest_check import ManifestCheck
from durak_api.audit.report import Failure, Finding, Report, UnreadableRecord
from durak_api.audit.verifier.player_keys import PlayerKeyPin
from durak_api.audit.verifier.verify import verify_record

Outcome: TypeAlias = Report | Failure | UnreadableRecord  # a bare `Failure` is a manifest's


class ArchiveCheck:
    """Takes records one at a time, and keeps none."""

    def __init__(
        self,
        server_keys: Collection[str],
        receipts: Iterable[Mapping[str, Any]],
        manifests: ManifestCheck,
        pins: Collection[PlayerKeyPin] = (),
    ) -> None:
        self.manifests = manifests
        self._server_keys, self._pins = server_keys, pins
        self._receipts = defaultdict[str, list[Mapping[str, Any]]](list)
        for receipt in receipts:
            self._receipts[str(receipt.get("game"))].append(receipt)
        self._awaited = dict.fromkeys(self._receipts)

    def outcome_of(self, record: Any) -> Report | UnreadableRecord:
        if isinstance(record, UnreadableRecord):
            return record
        game = str(record.get("game") if isinstance(record, dict) else None)
        self._awaited.pop(game, None)
        is_record = isinstance(record, dict) and "events" in record  # a receipt names a game too
        is_first = is_record and self.manifests.is_first_sight(game)
        receipts = self._receipts.get(game, ())
        try:
            report = verify_record(
                record, keys=self._server_keys, receipts=receipts, pins=self._pins
            )
        except UnreadableRecord as error:
            return error
        failure = self.manifests.failure_of(record, is_first) if report.valid else None
        return report if failure is None else Report(report.game, report.events, failure)

    def left_over(self) -> Iterator[Report | Failure]:
        """After the last record: the games that should have come, and the manifests' own faults."""
        for report in self.manifests.missing():
            self._awaited.pop(report.game, None)
            yield report
        for game in self._awaited:
            detail = "You gave a receipt for it, and no record of it."
            yield Report(game, 0, Failure(None, "receipt", detail))
        yield from self.manifests.faults


@dataclass
class Gap:
    """What one check left unproved, in how many games, and in the words for the first of them."""

    check: str
    detail: str
    game: str
    games: int = 0
    is_alike: bool = True


@dataclass
class Summary:
    counts: Counter[str] = field(default_factory=Counter)  # of valid, invalid and unreadable
    passed_over: int = 0  # files
    gaps: dict[str, Gap] = field(default_factory=dict)
    proved: list[Finding] = field(default_factory=list)
    not_proved: list[Finding] = field(default_factory=list)

    @property
    def valid(self) -> bool | None:
        """`None` if nothing failed, but something could not be read."""
        if self.counts["invalid"]:
            return False
        return None if self.counts["unreadable"] else True

    def add(self, outcome: Outcome) -> None:
        if isinstance(outcome, UnreadableRecord):
            self.counts["unreadable"] += 1
        elif isinstance(outcome, Failure) or not outcome.valid:
            self.counts["invalid"] += 1
        else:
            self.counts["valid"] += 1
            for finding in outcome.not_proved:
                first = Gap(finding.check, finding.detail, outcome.game)
                gap = self.gaps.setdefault(finding.check, first)
                gap.games += 1
                gap.is_alike &= gap.detail == finding.detail

    def conclude(self, manifests: ManifestCheck) -> None:
        if self.valid:
            self.proved, self.not_proved = manifests.proved(), manifests.not_proved()
