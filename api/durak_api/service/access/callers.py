"""Which seat a token acts for, and replacing a seat's token."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from durak_api.application.app import DurakApplication
from durak_api.service.access.keyrings import Keyrings, expected_while_current
from durak_api.service.access.tokens import KEYRING_PREFIX, derived_token, token_hash
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.history import History
from durak_api.store.batch import ExpectedVersion
from durak_api.store.errors import Conflict


class Caller(NamedTuple):
    """Whoever sent a token. What it is worth is asked again of each state that it acts on."""

    token_hash: str
    keyring: str | None = None
    stated_seat: int | None = None
    stated_at: int | None = None  # the version whose numbers it means. By default, the newest

    def is_host_of(self, history: History) -> bool:
        seating = history.metadata.seating
        by_keyring = self.keyring is not None and self.keyring == seating.host_keyring
        return by_keyring or self.token_hash == seating.host_hash

    def invited_seat(self, history: History) -> int | None:
        return history.metadata.seating.seat_invited_by(self.token_hash)

    def created(self, history: History) -> bool:
        creator = history.metadata.seating.creator
        return creator is not None and creator.keyring == self.keyring

    def seats_in(self, game: CachedGame, history: History) -> list[int]:
        return [
            seat
            for seat, holder in history.metadata.seating.holders.items()
            if game.replaced.hash_for(holder) == self.token_hash
            or (self.keyring is not None and holder.keyring == self.keyring)
        ]

    def seat_in(self, game: CachedGame, history: History) -> int:
        seats = self.seats_in(game, history)
        if not seats:
            if self.is_host_of(history):
                raise Problem("forbidden", "The host's token holds no seat.")
            raise Problem("unauthorized", "This token belongs to no seat in this game.")
        if self.stated_seat is None:
            if len(seats) > 1:
                listed = " and ".join(map(str, sorted(seats)))
                raise Problem("ambiguous_seat", f"This keyring has seats {listed}: add ?seat=.")
            return seats[0]
        seating, stated_at = history.metadata.seating, self.stated_at or history.version
        seat = seating.number_now(self.stated_seat, stated_at)
        # A keyring may hold the seat again since then, but for another person.
        if seat is None or seat not in seats or seating.holders[seat].since > stated_at:
            raise Problem("forbidden", f"This token does not hold seat {self.stated_seat}.")
        return seat


def require_visible(game: CachedGame, history: History, caller: Caller | None) -> None:
    """A hidden game is only for its players, its host, and the keyring that created it."""
    if not history.moderation.is_hidden:
        return
    if caller and (
        caller.seats_in(game, history) or caller.is_host_of(history) or caller.created(history)
    ):
        return
    raise Problem("game_hidden", "The operator has hidden this game from all but its players.")


class AuthorizedRead(NamedTuple):
    """A history, and what a token was worth after it had been read."""

    history: History
    caller: Caller | None = None
    seat: int | None = None


@dataclass(frozen=True)
class Authorization:
    """The token on which a command rests. It may be replaced, on any server, at any moment."""

    cache: GameCache
    keyrings: Keyrings
    game: CachedGame
    caller: Caller
    seat: int | None  # that the token must hold in `game`, if any

    def expected_versions(self) -> list[ExpectedVersion]:
        """What an append must expect, so that the store refuses it after a replacement."""
        # Before the check of the seat, or a replacement could slip in between the two.
        expected = [self.game.replaced.expected]
        self._require_seat()
        if self.caller.keyring is not None:
            expected.append(expected_while_current(self.caller.token_hash))
        return expected

    def confirm(self) -> None:
        """Catch up with the store, and raise if the token is no longer good."""
        self.cache.refresh(self.game)
        if self.caller.keyring is not None:
            self.keyrings.id_of(self.caller.token_hash)
        self._require_seat()

    def _require_seat(self) -> None:
        if self.seat is None:
            return
        history = self.game.history
        seat = self.caller._replace(stated_seat=self.seat).seat_in(self.game, history)
        if seat != self.seat:
            detail = f"The host has started the game, and seat {self.seat} is now seat {seat}."
            raise Problem("stale_version", detail, version=history.version)


class Access:
    def __init__(
        self, app: DurakApplication, cache: GameCache, keyrings: Keyrings, now: Callable[[], str]
    ) -> None:
        self._app, self._cache, self._keyrings, self._now = app, cache, keyrings, now

    def caller(self, token: str, stated_seat: int | None = None) -> Caller:
        hashed = token_hash(token)
        keyring = self._keyrings.id_of(hashed) if token.startswith(KEYRING_PREFIX) else None
        return Caller(hashed, keyring, stated_seat)

    def authorization(
        self, game: CachedGame, caller: Caller, seat: int | None = None
    ) -> Authorization:
        return Authorization(self._cache, self._keyrings, game, caller, seat)

    def require_visible(self, game: CachedGame, token: str | None) -> None:
        history, caller = game.history, None
        if not history.moderation.is_hidden:
            return
        if token is not None:
            with suppress(Problem):  # an unknown keyring is a stranger like any other
                caller = self.caller(token)
        require_visible(game, history, caller)

    def player(self, game: CachedGame, token: str, stated_seat: int | None) -> AuthorizedRead:
        history, caller = self._identified(game, token, stated_seat)
        caller = caller._replace(stated_at=history.version)
        return AuthorizedRead(history, caller, caller.seat_in(game, history))

    def reader(
        self, game: CachedGame, token: str | None, stated_seat: int | None
    ) -> AuthorizedRead:
        """As `player`, where anyone may read. A host, creator or invitation has no seat."""
        if token is None or _only_watches(Caller(token_hash(token)), game.history):
            return AuthorizedRead(game.history)
        history, caller = self._identified(game, token, stated_seat)
        if stated_seat is None and caller.created(history) and not caller.seats_in(game, history):
            return AuthorizedRead(history)
        caller = caller._replace(stated_at=history.version)
        return AuthorizedRead(history, caller, caller.seat_in(game, history))

    def same_reader(
        self, game: CachedGame, token: str | None, caller: Caller | None, seat: int | None
    ) -> AuthorizedRead:
        """Judge again a token for which `reader` gave this caller and seat, as after a wait.

        It may have been replaced since, and its seat renumbered or given to another person.
        """
        if token is None:
            return AuthorizedRead(game.history)
        if caller is None:
            history = game.history
            self.caller(token)  # raises for a keyring's replaced token
            return AuthorizedRead(history)
        history, _ = self._identified(game, token, seat)
        caller = caller._replace(stated_seat=seat)
        return AuthorizedRead(history, caller, caller.seat_in(game, history))

    def _identified(
        self, game: CachedGame, token: str, stated_seat: int | None
    ) -> tuple[History, Caller]:
        """The history is taken first, so that no token is shown what came after it was replaced."""
        history, caller = game.history, self.caller(token, stated_seat)
        if history.state.status == "waiting" or not caller.seats_in(game, history):
            self._cache.refresh(game)  # seats and tokens may have changed on another server
            history, caller = game.history, self.caller(token, stated_seat)
        return history, caller

    def replace_token(
        self, game: CachedGame, caller: Caller, token: str, nonce: bytes
    ) -> tuple[int, str]:
        """The seat and its new token. With the same nonce, the old token gets that again."""
        stated = "" if caller.keyring is None else caller.stated_seat
        new = derived_token(game.secret, f"replace {token} {stated}", nonce)
        authorization = self.authorization(game, caller)
        while True:
            authorization.confirm()
            history, replaced = game.history, game.replaced
            caller = caller._replace(stated_at=caller.stated_at or history.version)
            if (seat := _seat_given(game, caller, token_hash(new))) is not None:
                return seat, new
            seat = caller.seat_in(game, history)
            event = replaced.next_event(
                history.metadata.seating.holders[seat], token_hash(new), self._now()
            )
            expected = [replaced.expected, *authorization.expected_versions()]
            if history.state.status == "waiting":  # the seat may be freed meanwhile
                expected.append(ExpectedVersion(game.id, history.version))
            with suppress(Conflict):
                self._app.save(event, continues=history.stored_head, expected=expected)
                self._cache.refresh(game)
                return seat, new


def _only_watches(caller: Caller, history: History) -> bool:
    return caller.is_host_of(history) or caller.invited_seat(history) is not None


def _seat_given(game: CachedGame, caller: Caller, new_hash: str) -> int | None:
    """The seat that got this token when the same request was first sent, if it has been."""
    if caller.keyring is None:
        return next(iter(Caller(new_hash).seats_in(game, game.history)), None)
    # A keyring outlives the tokens that it hands out, so its repeat must not bring one back.
    version = game.replaced.join_given(game.stream, new_hash)
    if version is None:
        return None
    joined = game.history.entry(version).event
    assert joined.type == "player_joined"
    return game.history.metadata.seating.number_now(joined.seat, version)
