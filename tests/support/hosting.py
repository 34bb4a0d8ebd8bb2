"""Hosted tables, keyrings and feeds, as tests use them."""

from tests.support.api import Table
from tests.support.bounded import as_long_as


def bearer(token, key=None):
    return {"Authorization": f"Bearer {token}"} | ({"Idempotency-Key": key} if key else {})


def hosted(http, players=3, **body):
    """A table with `host`, the headers of its host, and any `invitations`."""
    table = http.create(hosted=True, **{"rules": {"players": players}} | body)
    table.host = bearer(table.created["host_token"])
    table.invitations = table.created.get("invitations")
    return table


def created_by(http, ring, **body):
    reply = http.post("/v1/games", json=body, headers=ring)
    assert reply.status_code == 201, reply.text
    return Table(http, reply.json())


def start(table, headers=None):
    return table.http.post(f"{table.url}/start", headers=headers or table.host)


def listed(http, ring, **query):
    reply = http.get("/v1/keyring/games", params=query, headers=ring)
    assert reply.status_code == 200, reply.text
    return reply.json()["games"]


def try_join(table, headers=None, **body):
    reply = table.http.post(f"{table.url}/players", json=body, headers=headers)
    if reply.status_code == 201:
        table.tokens[reply.json()["seat"]] = reply.json().get("token")
    return reply


def invite(table, seat, headers=None, **body):
    body = {"name": f"Guest {seat}", "invitation": table.invitations[seat]} | body
    reply = try_join(table, headers, **body)
    assert reply.status_code == 201, reply.text
    return reply.json()


def free(table, seat, headers, **query):
    return table.http.delete(f"{table.url}/players/{seat}", params=query, headers=headers)


def keyring(http):
    """The headers of a new keyring."""
    return bearer(http.post("/v1/keyrings").json()["token"])


def join_with(ring, table, name="Backend", **body):
    reply = try_join(table, ring, name=name, **body)
    assert reply.status_code == 201, reply.text
    return reply.json()


def page(http, ring=None, **query):
    reply = http.get("/v1/keyring/events" if ring else "/v1/events", params=query, headers=ring)
    assert reply.status_code == 200, reply.text
    return reply.json()


def whole_feed(http, ring=None, cursor="start", limit=1000):
    events, latest = [], {"events": [None], "cursor": cursor}
    for _ in as_long_as(lambda: latest["events"]):
        latest = page(http, ring, cursor=latest["cursor"], limit=limit)
        events += latest["events"]
    return events
