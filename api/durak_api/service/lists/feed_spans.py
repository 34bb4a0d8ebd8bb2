"""Which feeds show which of a game's events, and for which seat."""

from collections.abc import Iterable, Sequence

from durak.model.state import State
from durak_api.application.events import DurakEvent
from durak_api.service.state.history import History
from durak_api.service.state.moderation import Moderation
from durak_api.service.state.seating import Seating
from durak_api.store.read_models.feed_index import HIDDEN, PUBLIC, REMATCH_NOTICE, Span
from durak_api.store.read_models.keyring_seats import NO_SEAT


def spans_added(before: History | None, after: History) -> list[Span]:
    first, earlier = (before.version + 1, before.metadata.seating) if before else (1, Seating())
    spans = _keyring_spans(earlier, after.metadata.seating, first, after.version)
    is_shown = after.state.setup.visibility == "public" and not after.moderation.is_hidden
    return [*spans, Span(PUBLIC, 0, first, after.version)] if is_shown else spans


def all_spans(
    state: State, moderation: Moderation, seating_events: Sequence[DurakEvent]
) -> list[Span]:
    """What those of every append add up to."""
    spans, seating, version = _public_spans(state, moderation), Seating(), 0
    for event in seating_events:
        earlier, seating, version = seating, seating.after(event), event.originator_version
        spans += _keyring_spans(earlier, seating, version, version)
    if version < state.version:
        spans += _keyring_spans(seating, seating, version + 1, state.version)
    return _joined_up(spans)


def catch_up_spans(state: State, moderation: Moderation) -> list[Span]:
    """In the stream of decisions. Each stands for the events that a game had while hidden."""
    absences = moderation.absences if state.setup.visibility == "public" else ()
    return [Span(public_feed_of(moderation), 0, each.decision, each.decision) for each in absences]


def public_feed_of(moderation: Moderation) -> str:
    return HIDDEN if moderation.is_hidden else PUBLIC


def _public_spans(state: State, moderation: Moderation) -> list[Span]:
    """The events that happened while the game was not hidden."""
    if state.setup.visibility != "public":
        return []
    firsts = [1, *(absence.through + 1 for absence in moderation.absences)]
    lasts = [absence.after for absence in moderation.absences]
    lasts.append(moderation.hidden_after or state.version)
    runs = zip(firsts, lasts, strict=True)
    return [
        Span(public_feed_of(moderation), 0, first, last) for first, last in runs if first <= last
    ]


def _keyring_spans(before: Seating, after: Seating, first: int, last: int) -> list[Span]:
    """A command's events go to those who sit after it. A seat also gets the event that frees it."""
    shows_no_seat = after.creator is not None and after.creator.follows_without_a_seat
    spans = [
        Span(keyring, seat, first, last, since)
        for keyring, seat, since in after.on_keyrings
        if seat != NO_SEAT or shows_no_seat
    ]
    if after.started_at != first:  # a number from before an early start may be another's hand
        spans += (
            Span(keyring, seat, first, first, since)
            for keyring, seat, since in before.on_keyrings
            if seat != NO_SEAT and seat not in after.holders
        )
    if after.notice.version == first:
        spans += (Span(keyring, REMATCH_NOTICE, first, first) for keyring in after.notice.keyrings)
    return spans


def _joined_up(spans: Iterable[Span]) -> list[Span]:
    """As unbroken runs, which is how the stored rows are read back."""
    runs: list[Span] = []
    for span in sorted(spans):
        if runs and runs[-1]._replace(first=runs[-1].last + 1, last=span.last) == span:
            runs[-1] = runs[-1]._replace(last=span.last)
        else:
            runs.append(span)
    return runs
