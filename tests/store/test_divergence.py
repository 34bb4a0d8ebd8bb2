"""A store that was failed over, restored or replaced is noticed before it is written to."""

import pytest

from durak_api.application.events import DurakEvent
from durak_api.store import open_store
from durak_api.store.batch import Head
from durak_api.store.bookmark import Bookmark
from durak_api.store.errors import Conflict, Diverged, StoreUnavailable
from tests.support.saving import read, save
from tests.support.together import eventually


def event(version, digest, stream="game"):
    return DurakEvent(stream, version, "x", {"hash": digest})


def versions(store, stream="game"):
    return [row.originator_version for row in read(store, stream)]


@pytest.mark.parametrize(
    "head",
    [Head("game", 4, "d"), Head("game", 2, "other"), Head("game", 1, "other")],
    ids=["the store is behind", "the store differs", "the store differs and is ahead"],
)
def test_an_append_that_does_not_continue_the_stored_head_writes_nothing(db, head):
    with open_store(db) as store:
        save(store, [event(1, "a"), event(2, "b")])
        with pytest.raises(Diverged) as raised:
            save(store, [event(head.version + 1, "z")], continues=head)
        assert (raised.value.stream, versions(store)) == ("game", [1, 2])


def test_an_append_from_a_stale_but_true_head_is_a_conflict(db):
    with open_store(db) as store:
        save(store, [event(1, "a")])
        save(store, [event(2, "b")], continues=Head("game", 1, "a"))
        with pytest.raises(Conflict):
            save(store, [event(2, "c")], continues=Head("game", 1, "a"))


def test_a_players_text_cannot_pass_for_a_hash(db):
    with open_store(db) as store:
        save(
            store,
            [DurakEvent("game", 1, "x", {"name": '"hash":"b"', "token_hash": "b", "hash": "a"})],
        )
        with pytest.raises(Diverged):
            save(store, [event(2, "c")], continues=Head("game", 1, "b"))


def test_changes_and_reads_come_in_pages_with_no_gap_or_repeat(db):
    with open_store(db) as store:
        assert store.bookmark() == Bookmark()
        save(store, [event(version, "a") for version in range(1, 2501)])
        changes = list(store.changes(Bookmark()))
        assert [version for _, _, version in changes] == list(range(1, 2501))
        assert list(store.changes(changes[9][0])) == changes[10:]
        assert changes[-1][0] == store.bookmark()
        assert read(store, "game", after=7, limit=2) == [event(8, "a"), event(9, "a")]


def test_after_a_failover_to_a_lagging_replica_old_marks_and_heads_are_refused(cluster):
    def answers(store):
        try:
            return store.bookmark()
        except StoreUnavailable:
            return None

    with (
        cluster.sibling() as primary,
        primary.replica() as replica,
        open_store(primary.new_database()) as store,
    ):
        save(store, [event(1, "a")])
        kept = store.bookmark()
        replica.fall_behind()
        save(store, [event(2, "b"), event(3, "c")])
        lost = store.bookmark()
        replica.take_over()
        assert eventually(lambda: answers(store)) == kept
        with pytest.raises(Diverged):
            save(store, [event(4, "d")], continues=Head("game", 3, "c"))
        save(store, [event(n, "new") for n in range(2, 60)], continues=Head("game", 1, "a"))
        with pytest.raises(Diverged) as raised:
            list(store.changes(lost))
        assert (raised.value.stream, len(list(store.changes(kept)))) == (None, 58)
