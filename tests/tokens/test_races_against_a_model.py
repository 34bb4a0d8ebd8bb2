"""Random requests race on two servers, and every reply must fit the order in the log.

The requests follow from a seed and the replies so far. Their order is the machine's, and any
order must pass.
"""

import random
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial

import pytest

from tests.support.hosting import bearer, hosted
from tests.support.sizes import sized
from tests.support.together import together
from tests.tokens.model import hashed, log_length, moments_of

TABLES, MOST_TABLES, WAVES, AT_ONCE = sized(2, full=8), 40, 22, 4
KINDS = ("join", "leave", "remove", "move", "token", "ring", "view")
WHILE_WAITING = {"join": 6, "leave": 2, "remove": 1, "token": 3, "ring": 1, "view": 1, "repeat": 4}
WHILE_PLAYING = {"move": 6, "token": 3, "ring": 1, "view": 2, "repeat": 5, "stolen key": 2}


@dataclass(frozen=True)
class Request:
    kind: str
    seat: int
    token: str | None
    key: str
    body: dict | None = None


class Players:
    """They keep every secret that they were ever given, and mostly use the latest."""

    def __init__(self, http, rng):
        self.rng, self.sent = rng, []
        self.rings = [http.post("/v1/keyrings").json()["token"]]
        self.table = hosted(http, players=2)
        self.invitations = [[each] for each in self.table.invitations]
        self.tokens = [["none yet"], ["none yet"]]

    def next_requests(self):
        view = self.table.view()
        weights = WHILE_PLAYING if view["round"] else WHILE_WAITING
        seat = view["round"]["turn"] if view["round"] else None
        seat = self.rng.randrange(2) if seat is None else seat  # one seat, so that they collide
        for kind in self.rng.choices(list(weights), list(weights.values()), k=AT_ONCE):
            self.sent.append(self._request(kind, seat))
        return self.sent[-AT_ONCE:]

    def send(self, http, request):
        url, seat = self.table.url, request.seat
        method, path = {
            "join": ("POST", f"{url}/players"),
            "leave": ("DELETE", f"{url}/players/{seat}"),
            "remove": ("DELETE", f"{url}/players/{seat}"),
            "move": ("POST", f"{url}/actions?seat={seat}"),
            "token": ("POST", f"{url}/token?seat={seat}"),
            "ring": ("POST", "/v1/keyring/token"),
            "view": ("GET", f"{url}?seat={seat}"),
        }[request.kind]
        headers = {"Idempotency-Key": request.key} | (
            bearer(request.token) if request.token else {}
        )
        return http.request(method, path, json=request.body, headers=headers)

    def learn(self, request, reply):
        known, name = {
            "ring": (self.rings, "token"),
            "remove": (self.invitations[request.seat], "invitation"),
        }.get(request.kind, (self.tokens[request.seat], "token"))
        if reply.is_success and name in reply.json() and reply.json()[name] not in known:
            known.append(reply.json()[name])

    def _recent(self, secrets):
        return self.rng.choice(secrets[-1:] * 4 + secrets[-3:])

    def _request(self, kind, seat):
        rng, key = self.rng, self.rng.randbytes(8).hex()
        moves = [each for each in self.sent if each.kind == "move"]
        if kind == "repeat" and self.sent:
            return rng.choice(self.sent[-12:])
        if kind == "stolen key" and moves:
            move = rng.choice(moves[-3:])
            return Request(
                "move", move.seat, rng.choice(self.tokens[move.seat]), move.key, move.body
            )
        if kind == "join":
            body = {"name": "Guest", "invitation": self._recent(self.invitations[seat])}
            return Request(
                kind, seat, rng.choice([None, *[self._recent(self.rings)] * 3]), key, body
            )
        if kind == "remove":
            return Request(kind, seat, self.table.created["host_token"], key)
        if kind == "ring":
            return Request(kind, seat, self._recent(self.rings), key)
        token = self._recent(rng.choice([self.rings, self.tokens[seat]]))
        if kind == "move":
            return Request(kind, seat, token, key, self._some_move(seat))
        return Request(kind if kind in ("leave", "token") else "view", seat, token, key)

    def _some_move(self, seat):
        for token in (*self.tokens[seat][-2:], self.rings[-1]):
            reply = self.table.http.get(f"{self.table.url}?seat={seat}", headers=bearer(token))
            if reply.is_success and (legal := reply.json()["you"]["legal_actions"]):
                return self.rng.choice(legal)
        return {"type": "take"}


def has_the_right(request, moment):
    is_a_keyring = request.token is not None and hashed(request.token) in moment.keyrings
    if request.kind == "join":
        is_invited = hashed(request.body["invitation"]) == moment.invitations[request.seat]
        return is_invited and (request.token is None or is_a_keyring)
    if request.kind == "ring":
        return is_a_keyring
    return request.kind == "remove" or moment.holds(request.token, request.seat)


def change_made(request, body):
    if request.kind in ("join", "token", "ring"):
        return "token", hashed(body["token"])
    return "version", body["events"][0]["version"] if "events" in body else body["game"]["version"]


def check_reply(request, reply, meanwhile, moments):
    """`meanwhile` has the moments from the sending of the request to its reply."""
    entitled = [moment for moment in meanwhile if has_the_right(request, moment)]
    if reply.status_code in (401, 403):
        assert len(entitled) < len(meanwhile), "refused a token that was good throughout"
    elif reply.status_code == 409:
        assert entitled or request.kind != "move", "showed legal actions to a dead token"
    elif request.kind == "view":
        assert reply.json()["version"] in [moment.version for moment in entitled]
    else:
        assert reply.is_success
        change = change_made(request, reply.json())
        places = [length for length, moment in moments.items() if moment.change == change]
        assert len(places) == 1, "it is in the log once"
        if request.kind == "move":  # a repeat shows the hand, so it too needs a good token
            assert any(moment.version >= change[1] for moment in entitled)
        return places[0]
    return None


def with_jitter(api, rng):
    """A pause before each use of the store widens every race."""
    store = api.service.store

    def slowed(call, *arguments, **options):
        time.sleep(rng.choice([0, 0, 0.001, 0.004]))
        return call(*arguments, **options)

    for method in ("select_events", "insert_events"):
        setattr(store, method, partial(slowed, getattr(store, method)))
    return api


@pytest.mark.bulk
def test_every_reply_fits_the_order_in_the_log(start_api, db):
    servers, seen = [with_jitter(start_api(), random.Random(n)) for n in range(2)], Counter()
    for seed in range(MOST_TABLES):
        rng, start, exchanges = random.Random(seed), log_length(db), []
        players = Players(servers[0], rng)
        for _ in range(WAVES):
            requests, before = players.next_requests(), log_length(db)
            replies = together(*(partial(players.send, rng.choice(servers), r) for r in requests))
            lengths = range(before, log_length(db) + 1)
            for request, reply in zip(requests, replies, strict=True):
                players.learn(request, reply)
                exchanges.append((request, reply, lengths))

        moments, authors = moments_of(db, players.table.id, start), {}
        for request, reply, lengths in exchanges:
            try:
                place = check_reply(request, reply, [moments[each] for each in lengths], moments)
            except AssertionError as error:
                error.add_note(f"Table {seed}: {request} got {reply.status_code} {reply.text:.300}")
                raise
            seen[request.kind, reply.is_success] += 1
            if place in lengths[1:]:
                authors.setdefault(place, []).append(request)
        for place, moment in moments.items():
            if moment.change:
                asked = authors.get(place, [])
                assert any(has_the_right(each, moments[place - 1]) for each in asked), (seed, asked)
                assert len({each.key for each in asked}) == 1
        # Which requests are refused is up to the order, so it plays on until it has seen them all.
        if seed + 1 >= TABLES and all(seen[kind, True] and seen[kind, False] for kind in KINDS):
            return
    raise AssertionError(f"not every kind of request was both accepted and refused: {seen}")
