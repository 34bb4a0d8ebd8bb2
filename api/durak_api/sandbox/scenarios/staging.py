"""Plays a scenario through the API, so that its game is like any other and its record verifies."""

from collections.abc import Sequence
from typing import Any, NamedTuple, assert_never

from werkzeug import Request

from durak.engine.examples import EXAMPLE_COMMITMENT, command_of, creation_of, joins_of, options_of
from durak.model.actions import actions_json, actions_text
from durak.model.commands import Act, Cancel, EnforceDeadline, FreeSeat, Join, Start
from durak.model.events import Event
from durak.model.wire import position_json
from durak_api.audit.format.signed_moves import Seen
from durak_api.client.move_signer import PlayerKey
from durak_api.sandbox.instance import Instance
from durak_api.sandbox.scenarios.scenario import Scenario
from durak_api.service.problems import Problem
from durak_api.service.state.history import History

CLOCK_PATH = "/sandbox/clock"


class Step(NamedTuple):
    """A request, ready to send."""

    method: str
    path: str
    token: str | None = None
    body: dict[str, Any] | None = None


class Stage:
    def __init__(self, instance: Instance, scenario: Scenario) -> None:
        self._instance, self._scenario = instance, scenario
        self._created: dict[str, Any] = {}
        self._tokens: dict[int, str | None] = {}
        self._keys = {seat: instance.luck.randbytes(32).hex() for seat in scenario.example.signers}
        self._events_by_step: list[Sequence[Event]] = []

    def play(self, count: int | None) -> dict[str, Any]:
        """Make the first `count` steps or, by default, all that are accepted."""
        scenario = self._scenario
        steps, is_refused = scenario.steps, scenario.refused_by is not None
        accepted = max(0, len(steps) - is_refused)
        if count is not None and count > accepted:
            raise Problem("not_applicable", f"This scenario has {accepted} steps to play.")
        count = accepted if count is None else count

        for number in range(scenario.other_tables):
            table = self._accepted(Step("POST", "/v1/games", body={"visibility": "public"}))
            host = {"name": f"Host {number + 1}"}
            self._accepted(Step("POST", f"/v1/games/{table['id']}/players", body=host))
        if is_refused and not steps:  # it is the game itself that is refused
            self._created = self._accepted(Step("POST", "/v1/games", body={}))
            return self._outcome(self._creation(), is_last=True)

        self._created = self._accepted(self._creation())
        for join in joins_of(scenario.example):
            self._make(self._joining(join))
        for step in steps[:count]:
            version = self._history.version
            self._make(self._request(step))
            self._events_by_step.append([e.event for e in self._history.since(version)[1:]])
        following = self._request(steps[count]) if count < len(steps) else None
        return self._outcome(following, is_last=count == len(steps) - 1)

    @property
    def _path(self) -> str:
        return f"/v1/games/{self._created['id']}"

    @property
    def _history(self) -> History:
        self._instance.service.let_bots_move()
        return self._instance.service.cache.get(self._created["id"], fresh=True).history

    def _outcome(self, following: Step | None, is_last: bool) -> dict[str, Any]:
        refused_by = self._scenario.refused_by if is_last else None
        if following and refused_by and self._send(following).get("rule") != refused_by:
            raise _cannot_be_played(f"{refused_by} does not refuse its last step")
        game = self._accepted(Step("GET", self._path))
        seats = range(game["rules"]["players"])
        return {
            "game": game,
            "tokens": [self._tokens.get(seat) for seat in seats],
            **{k: self._created[k] for k in ("host_token", "invitations") if k in self._created},
            **({"signing_keys": [self._keys.get(seat) for seat in seats]} if self._keys else {}),
            "next": following and following._asdict(),
            "refused_by": refused_by,
        }

    def _creation(self) -> Step:
        example = self._scenario.example
        game = creation_of(example, options_of(example))
        body: dict[str, Any] = {
            "rules": dict(example.rules),
            "visibility": "public" if self._scenario.other_tables else "unlisted",
            "seconds_per_move": game.seconds_per_move,
            "deals": [{"deck": list(deal.deck), "dealer": deal.dealer} for deal in game.deals],
            "hosted": game.hosted,
            "signatures": game.signatures,
            "on_timeout": game.on_timeout,
            "min_players": game.min_players,
        }
        if game.position is not None:
            given = {**game.position._asdict(), "table": ()}
            body["position"] = position_json(given, game.rules.deck_size)
        return Step("POST", f"/v1/games?revision={self._scenario.revision}", body=body)

    def _request(self, step: str) -> Step:
        word, _, rest = step.partition(" ")
        if word == "wait":
            return Step("POST", CLOCK_PATH, body={"advance": int(rest)})
        host = self._created.get("host_token")
        match command := command_of(word, rest, 0, self._events_by_step):
            case Act():
                return self._acting(command)
            case Join():
                return self._joining(command)
            case FreeSeat():
                return Step("DELETE", f"{self._path}/players/{command.seat}", host)
            case Cancel():
                return Step("DELETE", self._path, host)
            case Start():
                return Step("POST", f"{self._path}/start", host)
            case EnforceDeadline():
                raise _cannot_be_played("only the server acts on a deadline")
            case _:
                assert_never(command)

    def _joining(self, join: Join) -> Step:
        path, state = f"{self._path}/players", self._history.state
        seat = min(state.free_seats, default=0) if join.seat is None else join.seat
        if join.bot:
            return Step("POST", path, self._created.get("host_token"), {"bot": join.bot})
        body = {"name": f"Seat {seat}"}
        if join.commitment:
            is_true = join.commitment == EXAMPLE_COMMITMENT
            body["commitment"] = state.setup.commitment if is_true else join.commitment
        if seat in self._keys:
            body["public_key"] = PlayerKey(self._keys[seat]).public_key
        if "invitations" in self._created:
            body["invitation"] = self._created["invitations"][seat]
        return Step("POST", path, body=body)

    def _acting(self, act: Act) -> Step:
        history, actions = self._history, [act.action, *act.further]
        body = {**actions_json(actions), "expected_version": history.version}
        if act.signed is not None:
            seen = history.entry(history.version - len(act.signed.unseen))
            secret = self._keys[act.seat] if act.signed.is_genuine else "00" * 32
            body["seen_version"] = seen.version
            body["signature"] = PlayerKey(secret).sign(
                history.id, act.seat, Seen(seen.version, seen.hash), actions_text(actions)
            )
        return Step("POST", f"{self._path}/actions", self._tokens.get(act.seat), body)

    def _make(self, step: Step) -> None:
        if step.body and step.path == CLOCK_PATH:
            self._instance.service.advance(step.body["advance"] * 1000)
            return
        reply, last_word = self._accepted(step), step.path.rpartition("/")[2]
        if last_word == "players":
            self._tokens[reply["seat"]] = reply.get("token")
        elif last_word == "start":
            self._tokens = dict(enumerate(token for _, token in sorted(self._tokens.items())))
        elif "invitation" in reply:
            del self._tokens[int(last_word)]
            self._created["invitations"][int(last_word)] = reply["invitation"]

    def _accepted(self, step: Step) -> dict[str, Any]:
        reply = self._send(step)
        if "code" in reply:
            raise _cannot_be_played(f"a step got {reply.get('rule', reply['code'])}")
        return reply

    def _send(self, step: Step) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {step.token}"} if step.token else {}
        request = Request.from_values(
            step.path, method=step.method, headers=headers, json=step.body
        )
        with self._instance.answer(request) as reply:
            return dict(reply.json or {})


def _cannot_be_played(why: str) -> Problem:
    return Problem("not_applicable", f"A server cannot play this example as it is written: {why}.")
