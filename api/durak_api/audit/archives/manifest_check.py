"""Holding an archive's records to its manifest, and to the manifest of an earlier archive."""

from collections.abc import Collection, Iterator, Mapping
from itertools import zip_longest
from typing import Any

from durak_api.audit.format.coverage import EVERY_GAME
from durak_api.audit.format.manifest import Manifest
from durak_api.audit.report import Failure, Finding, Report


class ManifestCheck:
    """A manifest that cannot be trusted is in `faults`, and judges no record."""

    def __init__(
        self, own: Manifest | None, earlier: Manifest | None, server_keys: Collection[str]
    ) -> None:
        self.faults: list[Failure] = []
        self._server_keys = server_keys
        self._own = self._trusted(own, "manifest", "The manifest")
        self._earlier = self._trusted(earlier, "extends", "The earlier manifest")
        self._seen: set[str] = set()
        if self._own is not None and self._earlier is not None and self._cover_alike():
            self._check_order(self._own, self._earlier)

    def is_first_sight(self, game: str) -> bool:
        """Note that the archive has a record of this game, valid or not."""
        is_new = game not in self._seen
        if self._own is not None or self._earlier is not None:  # else memory stays flat
            self._seen.add(game)
        return is_new

    def failure_of(self, record: Mapping[str, Any], is_first: bool) -> Failure | None:
        """What the manifests have against a record that is valid in itself."""
        return self._against_earlier(record) or self._against_own(record, is_first)

    def missing(self) -> Iterator[Report]:
        """A report for each listed game of which no record came."""
        for manifest, check, name in (
            (self._own, "manifest", "The manifest"),
            (self._earlier, "extends", "The earlier manifest"),
        ):
            for head in manifest.heads.values() if manifest else ():
                if self.is_first_sight(head.game):
                    how = "" if head.version else " as damaged in the store"
                    detail = f"{name} lists it{how}, and the archive has no record of it."
                    if check == "extends" and self._own and self._own.covers != EVERY_GAME:
                        detail += f" It covers only {self._own.covers.in_words()}."
                    yield Report(head.game, 0, Failure(None, check, detail))

    def proved(self) -> list[Finding]:
        """What holds if nothing failed and everything could be read."""
        found = []
        if (own := self._own) is not None:
            part = "" if own.covers == EVERY_GAME else f" for {own.covers.in_words()},"
            detail = f"The archive is complete{part} as of {_moment(own)}, says key {own.key}."
            found.append(Finding("manifest", detail))
        if (earlier := self._earlier) is not None:
            detail = f"It extends the archive of {_moment(earlier)}: nothing in that was changed."
            found.append(Finding("extends", detail))
        return found

    def not_proved(self) -> list[Finding]:
        own, earlier = self._own is not None, self._earlier is not None
        gaps = [
            (not own, "manifest", "Without a valid manifest, whole games could have been removed."),
            (
                (own or earlier) and not self._server_keys,
                "key",
                "No key is pinned, so anyone could have signed a manifest.",
            ),
            (
                own,
                "manifest",
                "The list of games is the signer's word, except for those in your receipts or in "
                "an earlier manifest.",
            ),
            (
                own and earlier and not self._cover_alike(),
                "extends",
                "The manifests choose their games differently, so a game could have been inserted "
                "among the earlier ones.",
            ),
        ]
        return [Finding(check, detail) for holds, check, detail in gaps if holds]

    def _trusted(self, manifest: Manifest | None, check: str, name: str) -> Manifest | None:
        if manifest is None:
            return None
        if not manifest.is_genuine:
            self.faults.append(Failure(None, check, f"{name} is not validly signed."))
        elif self._server_keys and manifest.key not in self._server_keys:
            detail = f"{name} is signed by {manifest.key}, which is not pinned."
            self.faults.append(Failure(None, "key", detail))
        else:
            return manifest
        return None

    def _cover_alike(self) -> bool:
        """Whether the later manifest can only have gained games at its end."""
        assert self._own is not None and self._earlier is not None
        own, earlier = (each.covers._replace(until=None) for each in (self._own, self._earlier))
        return own == earlier and not own.named

    def _check_order(self, own: Manifest, earlier: Manifest) -> None:
        """A log only grows, so a new game among the old ones was backdated.

        Positions are not compared, since copying a store may renumber them.
        """
        for number, (old, new) in enumerate(zip_longest(earlier.heads, own.heads), 1):
            if old is None:
                return
            if old != new:
                detail = (
                    f"Game number {number} is {old} in the earlier manifest, "
                    f"and {new or 'absent'} in the later one."
                )
                self.faults.append(Failure(None, "extends", detail))
                return

    def _against_own(self, record: Mapping[str, Any], is_first: bool) -> Failure | None:
        if self._own is None:
            return None
        head, signed = self._own.heads.get(record["game"]), record["receipt"]
        if head is None:
            return Failure(None, "manifest", "The manifest does not list it.")
        created = record["events"][0]
        if not self._own.covers.admits(created["data"]["visibility"], created["at"]):
            detail = f"The manifest covers only {self._own.covers.in_words()}."
            return Failure(1, "manifest", detail)
        if not is_first:
            return Failure(None, "manifest", "The archive has it more than once.")
        if signed["version"] != head.version:
            detail = f"It ends at {signed['version']}, and in the manifest at {head.version}."
            return Failure(min(signed["version"], head.version) + 1, "manifest", detail)
        if signed["hash"] != head.hash:
            return Failure(head.version, "manifest", "The manifest lists another history.")
        # Otherwise anyone could drop games, and sign a shorter list with a key of their own.
        if not self._server_keys and signed["key"] != self._own.key:
            return Failure(None, "manifest", "It and the manifest are signed by different keys.")
        return None

    def _against_earlier(self, record: Mapping[str, Any]) -> Failure | None:
        head = None if self._earlier is None else self._earlier.heads.get(record["game"])
        if head is None or head.version == 0:
            return None
        events = record["events"]
        if head.version > len(events):
            detail = f"It stops at {len(events)}, and the earlier archive had {head.version}."
            return Failure(len(events) + 1, "extends", detail)
        if events[head.version - 1]["hash"] != head.hash:
            detail = "The history up to here differs from the earlier archive's."
            return Failure(head.version, "extends", detail)
        return None


def _moment(manifest: Manifest) -> str:
    return f"position {manifest.position} ({manifest.at})"
