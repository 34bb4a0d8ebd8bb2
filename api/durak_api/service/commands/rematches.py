"""The next table of a finished game's players.

Its id and secret follow from the old game's secret. So all who ask get the same table, on any
server, and its commitment can be seen before anyone gives entropy.
"""

import hmac
from collections.abc import Callable
from typing import Any, NamedTuple

from durak.model.chance import SeedChain
from durak.model.commands import CreateGame, Join
from durak.model.evolve import replay
from durak.model.options import revision_of
from durak_api.service.access.callers import Authorization
from durak_api.service.commands.committing import Committer, Decision
from durak_api.service.commands.idempotency import IdempotentRequest
from durak_api.service.commands.tables import Joined, Tables
from durak_api.service.problems import Problem
from durak_api.service.state.cache import CachedGame, GameCache
from durak_api.service.state.history import History
from durak_api.store.errors import Conflict, Diverged


class RematchPlan(NamedTuple):
    id: str
    secret: bytes

    @property
    def commitment(self) -> str:
        return SeedChain(self.secret).commitment


def plan_after(old: History) -> RematchPlan:
    if old.state.status != "finished" or old.state.round is None:
        raise Problem("not_applicable", "Only a game that was dealt and has ended has a rematch.")
    game_id, secret = (
        hmac.digest(old.metadata.secret, purpose, "sha256")
        for purpose in (b"durak/1/rematch id", b"durak/1/rematch secret")
    )
    return RematchPlan(game_id[:16].hex(), secret)


class Rematches:
    def __init__(self, cache: GameCache, commits: Committer, tables: Tables) -> None:
        self._cache, self._commits, self._tables = cache, commits, tables

    def find(self, plan: RematchPlan) -> CachedGame | None:
        try:
            return self._cache.get(plan.id, fresh=True)
        except Problem as problem:
            if problem.code != "game_not_found":
                raise
            return None

    def join(
        self,
        authorization: Authorization,
        request: IdempotentRequest | None,
        before_creating: Callable[[], None],
        **chosen: Any,
    ) -> Joined:
        """`authorization` is that of a seat in the old game, and `chosen` any fields of `Join`.

        `before_creating` may raise, to limit new tables.
        """
        authorization.confirm()
        old, seat = authorization.game.history, authorization.seat
        assert seat is not None
        plan = plan_after(old)
        while (game := self.find(plan)) is None:
            before_creating()
            try:
                self._commits.begin(
                    plan.id, self._setting(old, plan), None, authorization.expected_versions()
                )
            except Conflict:  # another player asked at the same moment, or a token was replaced
                authorization.confirm()
        command = Join(**{"name": old.state.players[seat].name, **chosen}, seat=seat)
        try:
            return self._tables.seat(
                game, lambda _: command, True, authorization, request, f"join {seat}"
            )
        except Diverged:
            self._cache.drop(game)
            raise

    def _setting(self, old: History, plan: RematchPlan) -> Decision:
        """The same table with the same bots. Arranged decks are known by now, so they go."""
        setup = old.state.setup
        create = CreateGame(
            plan.id,
            setup.rules,
            plan.commitment,
            setup.visibility,
            setup.seconds_per_move,
            rules_revision=max(
                setup.rules_revision, revision_of(setup.rules._replace(hosted=True))
            ),
            packs=setup.packs,
            position=setup.position,
            hosted=True,
            signatures=setup.signatures,
        )
        events = self._tables.decided(None, create, plan.secret)
        for player in old.state.players:
            if player.bot is not None:
                join = Join(player.name, bot=player.bot, seat=player.seat)
                events += self._tables.decided(replay(events), join, plan.secret)
        return Decision(events, {"secret": plan.secret.hex(), "rematch_of": old.id})
