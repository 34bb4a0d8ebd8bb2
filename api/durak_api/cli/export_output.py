"""Where an export goes: a file or a folder that appears only when it is whole."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from durak_api.audit.format.server_key import server_key_path
from durak_api.settings import Settings, SetupError, user_path
from durak_api.util.drafts import draft_of


def is_standard_output(output: str | None) -> bool:
    return output is None or output == "-"


def is_same_output(one: str | None, other: str | None) -> bool:
    if is_standard_output(one) or is_standard_output(other):
        return is_standard_output(one) and is_standard_output(other)
    return os.path.realpath(user_path(str(one))) == os.path.realpath(user_path(str(other)))


@contextmanager
def output_file(output: str | None, settings: Settings) -> Iterator[IO[str]]:
    if is_standard_output(output):
        yield sys.stdout
        return
    path = user_path(str(output))
    if _is_the_stores_own(path, settings):
        raise SetupError(f"{output} is the database or its key: name another file.")
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("w", encoding="ascii") as file:
            yield file
        return
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o666
    with draft_of(path, mode) as draft, draft.open("w", encoding="ascii") as file:
        yield file


@contextmanager
def output_folder(output: str, names: Collection[str], settings: Settings) -> Iterator[Path]:
    """A draft to fill with files of these names. It replaces an earlier export, and only that."""
    final = Path(os.path.realpath(user_path(output)))
    _require_replaceable(final, output, names, settings)
    draft = final.with_name(f"{final.name[:50]}.{secrets.token_hex(4)}.partial")
    earlier = draft.with_suffix(".earlier")
    try:
        draft.mkdir(stat.S_IMODE(final.stat().st_mode) if final.exists() else 0o777)
    except OSError as error:
        raise OSError(error.errno, error.strerror, output) from None
    try:
        yield draft
        for name in names:
            with (draft / name).open("r+b") as file:
                os.fsync(file.fileno())
        _require_replaceable(final, output, names, settings)  # an export can take minutes
        if final.exists():  # no portable call replaces a folder that has files
            final.rename(earlier)
        draft.rename(final)
    finally:
        if earlier.exists() and not final.exists():
            earlier.rename(final)
        for leftover in (draft, earlier):
            shutil.rmtree(leftover, ignore_errors=True)


def _require_replaceable(
    folder: Path, shown: str, names: Collection[str], settings: Settings
) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise SetupError(f"{shown} is a file, and the tables need a folder.")
    if folder.samefile(".") or folder.is_mount():
        raise SetupError(f"{shown} cannot be replaced whole: name a new folder inside it.")
    for path in folder.iterdir():
        if path.name not in names or not path.is_file() or _is_the_stores_own(path, settings):
            raise SetupError(f"{shown} holds {path.name}: name a new or empty folder.")


def _is_the_stores_own(path: Path, settings: Settings) -> bool:
    own = [
        server_key_path(settings),
        *(user_path(settings.db + end) for end in ("", "-wal", "-shm")),
    ]
    return path.exists() and any(path.samefile(each) for each in own if each.exists())
