"""All that the read models are worked out from, for one game at one version."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from durak.model.options import CLAIM, recorded_options
from durak.model.state import State
from durak_api.service.state.history import History
from durak_api.service.state.moderation import Moderation
from durak_api.service.state.names import with_names
from durak_api.service.state.seating import Seating
from durak_api.service.state.turns import bot_to_move, clock_seconds
from durak_api.store.read_models.deadlines import RunningClock
from durak_api.store.read_models.game_statuses import GameStatus
from durak_api.store.read_models.keyring_seats import NO_SEAT
from durak_api.store.read_models.keyring_stats import Counts


class ListedGame(NamedTuple):
    state: State  # with the names that are shown
    seating: Seating
    times_durak: Mapping[int, int]  # by seat
    created_at: str
    last_at: str
    last_hash: str
    moderation: Moderation

    @property
    def id(self) -> str:
        return self.state.setup.id

    @property
    def is_in_the_lobby(self) -> bool:
        awaits_its_own_players = self.seating.rematch_of is not None and self.state.round is None
        is_withheld = awaits_its_own_players or self.moderation.is_hidden or self.is_closed
        return self.state.setup.visibility == "public" and not is_withheld

    @property
    def is_closed(self) -> bool:
        return self.moderation.is_closed

    @property
    def status(self) -> GameStatus:
        return "closed" if self.is_closed else self.state.status

    def awaits_a_bot(self) -> bool:
        return not self.is_closed and bot_to_move(self.state) is not None

    def summary(self) -> dict[str, Any]:
        state, setup = self.state, self.state.setup
        summary = {
            "id": setup.id,
            "status": state.status,
            "created_at": self.created_at,
            "rules": recorded_options(setup.rules, setup.rules_revision),
            "arranged": setup.is_arranged,
            "seconds_per_move": setup.seconds_per_move,
            "players": [
                {"seat": p.seat, "name": p.name, "bot": p.bot, "score": state.scores[p.seat]}
                for p in state.players
            ],
            "winners": list(state.winners or ()),
        }
        if setup.rules_revision > 1:
            summary |= {"hosted": setup.hosted, "signatures": setup.signatures}
        if setup.rules_revision > 2:
            summary |= {"on_timeout": setup.on_timeout, "min_players": setup.min_players}
        return summary

    def running_clock(self) -> RunningClock | None:
        """If the server itself must act at the deadline."""
        is_kept = self.state.setup.on_timeout != CLAIM and not self.is_closed
        if not is_kept or not (seconds := clock_seconds(self.state)):
            return None
        return RunningClock(self.id, self.state.version, self.last_at, self.last_hash, seconds)

    def counts(self, seat: int) -> Counts:
        """A game counts once it has ended, if it was ever dealt."""
        state = self.state
        if seat == NO_SEAT or not state.rounds_ended:
            return Counts()
        return Counts(
            games=int(state.status == "finished"),
            wins=int(seat in (state.winners or ())),
            rounds=state.rounds_played,
            rounds_as_durak=self.times_durak.get(seat, 0),
        )


def listed(history: History) -> ListedGame:
    metadata, last = history.metadata, history.head
    return ListedGame(
        with_names(history.state, history.names),
        metadata.seating,
        metadata.times_durak,
        metadata.created_at,
        last.at,
        last.hash,
        history.moderation,
    )
