"""The API as tests use it, in this process or over a socket."""

import random
from contextlib import suppress
from itertools import islice

import httpx
import psycopg
import pytest

from durak.model.cards import ordered_deck
from durak_api.http.app import create_app
from durak_api.service.assembly import Service
from durak_api.service.clock_and_luck import ClockAndLuck
from durak_api.settings import Settings, is_postgres
from durak_api.util.times import now_ms
from tests.support.bounded import as_long_as

# For a test that the kind of store cannot affect.
on_one_store = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


class Http(httpx.Client):
    def __init__(self, url, **options):
        super().__init__(base_url=url, timeout=120, verify=False, trust_env=False, **options)

    def create(self, revision=None, **body):
        reply = self.post("/v1/games", json=body, params=revision and {"revision": revision})
        assert reply.status_code == 201, reply.text
        return Table(self, reply.json())

    def table(self, **body):
        """A game with every seat taken."""
        table = self.create(**body)
        for seat in range(table.players):
            table.join(f"Player {seat}", entropy=f"entropy {seat}")
        return table


class Api(Http):
    """Its clock can be moved on with `skip`."""

    def __init__(self, db, folder, chance=None, clock=now_ms, random_bytes=None, **settings):
        self._skipped_ms = 0
        given = {"chance": chance, "random_bytes": random_bytes}
        clock_and_luck = ClockAndLuck(
            lambda: clock() + self._skipped_ms, **{k: v for k, v in given.items() if v}
        )
        defaults = {"db": db, "key_file": str(folder / "durak.key"), "rate_limit": False}
        defaults["outage_seconds"] = 10**8  # so that `skip` is time in which the server was up
        self.service = Service(Settings(**defaults | settings), clock_and_luck)
        self.app = create_app(self.service)
        super().__init__("http://durak", transport=httpx.WSGITransport(self.app))

    def skip(self, seconds):
        self._skipped_ms += int(seconds * 1000)

    def __exit__(self, *details):
        self._stop_following()
        self.service.close()
        super().__exit__(*details)

    def _stop_following(self):
        """Closing waits for the follower, which on PostgreSQL sleeps a second unless notified."""
        self.service.follower.release_waiters()
        if is_postgres(db := self.service.settings.db):
            with suppress(psycopg.Error), psycopg.connect(db, autocommit=True) as connection:
                connection.execute("NOTIFY stored_events")


class Table:
    def __init__(self, http, view, tokens=None):
        self.http, self.created, self.id = http, view, view["id"]
        self.players = view["rules"]["players"]
        self.url = f"/v1/games/{self.id}"
        self.tokens = {} if tokens is None else tokens

    def through(self, http):
        """The same game and seats, through another server."""
        return Table(http, self.created, self.tokens)

    def auth(self, seat):
        return {} if seat is None else {"Authorization": f"Bearer {self.tokens[seat]}"}

    def join(self, name=None, **body):
        reply = self.http.post(f"{self.url}/players", json={"name": name, **body} if name else body)
        assert reply.status_code == 201, reply.text
        self.tokens[reply.json()["seat"]] = reply.json().get("token")
        return reply.json()

    def get(self, path="", seat=None, **query):
        return self.http.get(self.url + path, params=query, headers=self.auth(seat))

    def read(self, path="", seat=None, **query):
        reply = self.get(path, seat, **query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def view(self, seat=None, **query):
        return self.read("", seat, **query)

    def events(self, seat=None, **query):
        return self.read("/events", seat, **query)["events"]

    def post(self, seat, action, key=None, **more):
        if isinstance(action, str):
            action = dict(
                zip(
                    ("type", "card", "against"),
                    action.replace(" against", "").split(),
                    strict=False,
                )
            )
        headers = self.auth(seat) | ({"Idempotency-Key": key} if key else {})
        return self.http.post(f"{self.url}/actions", json=action | more, headers=headers)

    def act(self, seat, action, **more):
        reply = self.post(seat, action, **more)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def next_move(self):
        """The seat with the turn, and its first legal action."""
        seat = self.view()["round"]["turn"]
        return seat, self.view(seat)["you"]["legal_actions"][0]

    def play(self, moves=None, seed=0, until=lambda view: False):
        """Play as a client that knows no rules: post entries of `legal_actions`."""
        choose, view = random.Random(seed).choice, self.view()
        for _ in islice(as_long_as(lambda: view["status"] == "playing" and not until(view)), moves):
            seat = view["round"]["turn"]
            view = self.act(seat, choose(self.view(seat)["you"]["legal_actions"]))["game"]
        return view


def problem(reply, status, code):
    """Check that a reply is this error in the standard form, and return it."""
    assert (reply.status_code, reply.headers["Content-Type"]) == (
        status,
        "application/problem+json",
    ), reply.text
    body = reply.json()
    assert (body["code"], body["status"]) == (code, status), body
    assert body["title"] and body["detail"] and body["type"]
    return body


# Seat 0 holds 6C 8C 10C QC AC 6D and leads, seat 1 holds 7C 9C JC KC 7D 8D, hearts are trumps.
_TOP = "6C 7C 8C 9C 10C JC QC KC AC 7D 6D 8D 6H".split()
KNOWN_DEAL = [{"dealer": 1, "deck": _TOP + [c for c in ordered_deck(36) if c not in _TOP]}]


def deal_of(hands, trump):
    """An arranged first deal of 36 cards that gives the seats these hands. The last seat deals."""
    top = [*(card for lap in zip(*map(str.split, hands), strict=True) for card in lap), trump]
    assert len(set(top)) == len(top)
    return [{"dealer": len(hands) - 1, "deck": top + [c for c in ordered_deck(36) if c not in top]}]
