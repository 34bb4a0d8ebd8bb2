"""Copying a store, so that the copy is whole, absent, or refused by every reader."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from eventsourcing.persistence import Notification

from durak_api.settings import SetupError, user_path
from durak_api.store import names, open_for, references
from durak_api.store.migrations import FINISH_COPY
from durak_api.store.purpose import Purpose
from durak_api.store.recorder import Store
from durak_api.store.sqlite.connections import side_files
from durak_api.util.drafts import draft_of
from durak_api.util.locations import is_meant_for_a_server

_PAGE = 1000
_CLEAR = [("DELETE FROM durak_names", ()), ("DELETE FROM durak_references", ())]


@contextmanager
def receiving_copy(location: str) -> Iterator[Store]:
    """A store that is marked as unfinished until the block ends well. A new file is named last."""
    if is_meant_for_a_server(location) or location == ":memory:" or user_path(location).exists():
        with _unfinished(location) as store:
            yield store
        return
    path = user_path(location)
    with draft_of(path, mode=0o600) as draft:
        try:
            with _unfinished(str(draft)) as store:
                yield store
            if side_files(draft)[0].exists():  # closing moves it into the file, given room
                raise SetupError(f"Cannot finish {location}: is the disk full?")
        finally:
            for side in side_files(draft):
                side.unlink(missing_ok=True)
        if path.exists():
            raise SetupError(f"Something else made {location} during the copy.")
        for side in side_files(path.resolve()):  # a deleted file's would be applied to this one
            side.unlink(missing_ok=True)


def copy_log(source: Store, target: Store, progress: Callable[[int], None]) -> int:
    """Copy the log as it stands now, compare the copy byte for byte, and return its length.

    A target that holds the beginning of the log, from an interrupted copy, gets the rest.
    """
    end, resume_after = source.bookmark(), 0
    originals = _events(source, end.position)
    for copied in _events(target, target.position()):
        original = next(originals, None)
        if original is None or _content(original) != _content(copied):
            raise SetupError(f"{target.name} is an unfinished copy of another store: remove it.")
        resume_after = original.id
    progress(resume_after)
    for page in _pages(source, resume_after, end.position):
        target.insert_events(page)
        progress(len(page))
    length = _compare(_events(source, end.position), _events(target, target.position()))
    source.require_bookmark(end)  # raises if the source lost its end meanwhile
    return length


def copy_names_and_references(source: Store, target: Store) -> None:
    """Those whose events the target has. They are all that a store holds and the log does not."""
    target.execute(_CLEAR)  # an interrupted copy may hold some that have been erased since
    for some_names in names.all_names(source):
        target.execute(list(map(names.keep, some_names)))
    for some_references in references.all_references(source):
        target.execute(list(map(references.keep, some_references)))


@contextmanager
def _unfinished(location: str) -> Iterator[Store]:
    with open_for(Purpose.RECEIVE_COPY, location) as store:
        yield store
        store.execute([FINISH_COPY])


def _compare(originals: Iterator[Notification], copies: Iterator[Notification]) -> int:
    length = 0
    for original, copy in zip_longest(map(_content, originals), map(_content, copies)):
        length += 1
        if original != copy:
            raise SetupError(f"The copy differs from the original at event {length}.")
    return length


def _pages(store: Store, after: int, through: int) -> Iterator[Sequence[Notification]]:
    while page := store.select_notifications(after + 1, _PAGE, through):
        yield page
        after = page[-1].id


def _events(store: Store, through: int) -> Iterator[Notification]:
    for page in _pages(store, 0, through):
        yield from page


def _content(event: Notification) -> tuple[object, ...]:
    return event.originator_id, event.originator_version, event.topic, event.state
