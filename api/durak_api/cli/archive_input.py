"""The records in all that a user points at: files, folders, URLs and standard input."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from durak_api.audit.reading.documents import EmptyFile, documents_in
from durak_api.audit.reading.folders import files_in
from durak_api.audit.report import UnreadableRecord
from durak_api.cli.record_input import records_at, shown_source


def is_folder(source: str) -> bool:
    return source != "-" and os.path.isdir(source)  # noqa: PTH112  (a URL may be too long to ask)


class ArchiveInput:
    """Keys, manifests and receipts may lie among the records, where a folder or `*` finds them."""

    def __init__(
        self,
        sources: tuple[str, ...],
        companions: Iterable[str],
        receipts: Iterable[Path],
        may_be_empty: bool,
    ) -> None:
        self.is_many = len(sources) > 1 or is_folder(sources[0])
        self.passed_over = 0
        self.was_cut_short = False
        self.may_be_empty = may_be_empty
        self._sources = sources
        self._companions = {os.path.realpath(name) for name in companions}
        self._receipts = {os.path.realpath(path) for path in receipts}

    def __iter__(self) -> Iterator[tuple[str | None, Any]]:
        """Each record or `UnreadableRecord`, with its source's name if there are several."""
        for source in self._sources:
            if not is_folder(source):
                shown = shown_source(source) if self.is_many else None
                yield from ((shown, found) for found in self._kept(source, records_at(source)))
                continue
            try:
                wanted, others = files_in(Path(source))
            except UnreadableRecord as error:
                self.was_cut_short = True
                yield source, error
                continue
            self.passed_over += sum(os.path.realpath(p) not in self._companions for p in others)
            for path in wanted:  # never through `records_at`, where a name can pass for a URL
                yield from ((str(path), found) for found in self._kept(path, documents_in(path)))

    def _kept(self, name: str | Path, documents: Iterator[Any]) -> Iterator[Any]:
        real = os.path.realpath(name) if self.is_many else None
        if real in self._companions:
            return
        try:
            for found in documents:
                # An earlier record may serve as a receipt, and is still a record.
                if real not in self._receipts or (isinstance(found, dict) and "events" in found):
                    yield found
        except EmptyFile as error:
            if not self.may_be_empty:
                self.was_cut_short = True
                yield error
        except UnreadableRecord as error:
            self.was_cut_short = True
            yield error
