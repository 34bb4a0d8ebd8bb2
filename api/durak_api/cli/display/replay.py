"""Telling a verified log: all of it, or one position."""

from collections.abc import Sequence
from itertools import islice

from durak.engine.views import all_cards, view_of
from durak.errors import InvalidInput
from durak.model.events import ROUND_OPENINGS, Event, ends_command
from durak.model.evolve import replay
from durak.model.wire import event_json
from durak.search.analysis import RoundAnalysis, analyze_round, require_exact
from durak_api.cli.display.mistakes import mark_mistakes, summarize_analysis
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.position import show_position
from durak_api.cli.display.story import Story
from durak_api.util.spool import Spool


class Replay:
    """After the last ended round the log's unseen cards are placeholders, which are never shown."""

    def __init__(self, painter: Painter, log: Spool[Event], seat: int | None) -> None:
        self._painter, self._log, self._seat = painter, log, seat
        self._revealed = max(
            (v for v, e in enumerate(log, 1) if e.type == "round_ended"), default=0
        )
        self._last = replay(log)
        if seat is not None and self._last.player_in(seat) is None:
            raise InvalidInput(f"Nobody sits in seat {seat}.")

    def analyses(self) -> list[RoundAnalysis]:
        require_exact(self._last)
        found, state, pending = [], None, list[Event]()
        for event in islice(self._log, self._revealed):
            if event.type in ROUND_OPENINGS:
                state, pending = replay(pending, state), []
            pending.append(event)
            if event.type == "round_ended" and state is not None:
                found.append(analyze_round(state, pending))
        return found

    def tell(self, analyses: Sequence[RoundAnalysis] = ()) -> None:
        story, rounds = Story(self._painter), iter(analyses)
        for version, event in enumerate(self._log, 1):
            seat = self._seat if version <= self._revealed else None
            everything = self._seat is None and version <= self._revealed
            story.tell(event_json(event, version, seat, everything))
            if event.type == "position_set":
                story.tell_hands(self._last, self._seat)
            mark_mistakes(self._painter, analyses, version)
            if event.type == "round_ended" and (analysis := next(rounds, None)):
                summarize_analysis(self._painter, analysis)
        if self._last.open_round is not None and self._last.setup.position is None:
            self._painter.say("\nThis round is unfinished, so its hands are not in the record.")

    def show(self, version: int, analyses: Sequence[RoundAnalysis] = ()) -> None:
        if version > len(self._log):
            raise InvalidInput(f"The record has versions 1 to {len(self._log)}.")
        state = replay(islice(self._log, version))
        known = state.round is not None and state.round.deal.number <= self._last.rounds_ended
        known = known or state.setup.position is not None
        settled = ends_command(self._log[version] if version < len(self._log) else None)
        view = view_of(state, self._seat if known else None, settled=settled)
        if known and self._seat is None and state.round is not None:
            view["revealed"] = all_cards(state.round)
        show_position(self._painter, view)
        mark_mistakes(self._painter, analyses, version)
