"""Which files of a folder belong to an archive."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from durak_api.audit.report import UnreadableRecord

_RECORD_FILE = re.compile(r".*\.(json|jsonl|ndjson|gz)", re.IGNORECASE | re.DOTALL)


def files_in(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files to read, at any depth and in order of name, and those that are passed over."""
    wanted: list[Path] = []
    others: list[Path] = []
    for path in sorted(_visible_entries(folder)):
        is_special = path.exists() and not path.is_file()  # reading a pipe might never end
        (wanted if _RECORD_FILE.fullmatch(path.name) and not is_special else others).append(path)
    if not wanted:
        raise UnreadableRecord(f"{folder} has no .json, .jsonl, .ndjson or .gz file.")
    return wanted, others


def _visible_entries(folder: Path) -> Iterator[Path]:
    """A link to a folder is an entry, and is not followed: it could lead in a circle."""
    for parent, folders, files in os.walk(folder, onerror=_refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in files + links if not name.startswith("."))


def _refuse(error: OSError) -> NoReturn:
    raise UnreadableRecord(f"Cannot read {error.filename}: {error.strerror}.")
