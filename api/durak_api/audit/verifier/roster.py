"""Who sat at a table and who signed, and what that proves."""

from collections.abc import Collection, Iterable, Iterator

from durak.model import events as e
from durak.model.state import State
from durak_api.audit.report import Finding
from durak_api.audit.verifier.player_keys import PlayerKeyPin


class Roster:
    """It is told only of events that passed the rules, never of one taken on trust."""

    def __init__(self) -> None:
        self._seated: dict[int, e.PlayerJoined] = {}  # in the order of joining
        self._signers: set[int] = set()
        self._freed: set[int] = set()
        self._was_seat_retaken = False
        self.former_seats: e.Seats = ()  # none unless the host started early

    def note(self, event: e.Event) -> None:
        if event.type == "action_signed":
            self._signers.add(event.seat)
        elif event.type == "player_joined":
            self._seated[event.seat] = event
            self._was_seat_retaken |= event.seat in self._freed
        elif event.type == "player_left":
            del self._seated[event.seat]
            self._freed.add(event.seat)
        elif event.type == "game_started":
            self.former_seats = event.former_seats
            moved = (
                p._replace(seat=self.former_seats.index(p.seat)) for p in self._seated.values()
            )
            self._seated = {player.seat: player for player in moved}

    @property
    def players(self) -> list[e.PlayerJoined]:
        return [self._seated[seat] for seat in sorted(self._seated)]

    def proved(
        self, state: State, pins: Collection[PlayerKeyPin], played_for: Collection[int]
    ) -> Iterator[Finding]:
        """`played_for` is the seats that had moves made for them while they were away."""
        is_partial = state.setup.packs and state.setup.position is None and state.open_round
        scope = " in the ended rounds" if is_partial else ""
        for player in self.players:
            seat, key = player.seat, player.public_key
            if seat in self._signers:
                limit = ", until it left" if seat in state.left else ""
                if seat in played_for:
                    limit = ", apart from the moves that the server made for it"
                detail = f"Seat {seat} signed each of its actions{scope} with key {key}{limit}."
                yield Finding("signed_move", detail)
            if any(pin.fits(player) for pin in pins):
                yield Finding("player_key", f"Seat {seat} has a key that you pinned.")

    def not_proved(self, state: State, pins: Collection[PlayerKeyPin]) -> Iterator[Finding]:
        keyed = [player for player in self.players if player.public_key]
        if state.setup.signatures and (keyless := [p for p in self.players if p not in keyed]):
            yield Finding(
                "unsigned",
                f"No key was given for {_seats(keyless)}, whose actions are the operator's word.",
            )
        if idle := [player for player in keyed if player.seat not in self._signers]:
            keys = " or ".join(f"key {player.public_key} of seat {player.seat}" for player in idle)
            yield Finding(
                "unused_key",
                f"No checked action is signed with {keys}, so its holder may never have sat here.",
            )
        if unpinned := [player for player in keyed if not any(pin.fits(player) for pin in pins)]:
            yield Finding(
                "player_key",
                f"No key is pinned for {_seats(unpinned)}, so the operator could have swapped in "
                "its own and signed with that.",
            )
        # A bot adds no entropy, so the person before it has the last word on the deal.
        people = [player for player in self._seated.values() if player.bot is None]
        if self._was_seat_retaken and people and state.round and state.setup.position is None:
            yield Finding(
                "last_joiner",
                "A seat was freed and taken again, by which the operator can make an accomplice "
                "join last and try entropy until they like the deal. The last person to join was "
                f"{people[-1].name!r:.80}, in seat {people[-1].seat}.",
            )
        if self.former_seats:
            yield Finding(
                "early_start",
                f"The host started early, with the players in {_numbers(self.former_seats)}, whom "
                f"this report calls {_seats(self.players)}. The host chose the moment, and so "
                "whose entropy counts: with the operator's help, it could have chosen among deals.",
            )


def _seats(players: Iterable[e.PlayerJoined]) -> str:
    return _numbers(player.seat for player in players)


def _numbers(seats: Iterable[int]) -> str:
    *others, last = map(str, seats)
    return f"seats {', '.join(others)} and {last}" if others else f"seat {last}"
