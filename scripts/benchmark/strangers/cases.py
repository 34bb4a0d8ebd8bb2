"""For each route, the costliest requests that we know of. A test fails if a route has none."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

import orjson

from durak.model.cards import ordered_deck
from durak_api.http.inputs import MAX_BODY_BYTES
from scripts.benchmark.strangers.heavy_games import WIDE_NAME, HeavyGames, Seated, largest_game
from scripts.benchmark.strangers.written_games import costly_texts

_MOST_STREAMS = 100  # of one client
_KEY = "Idempotency-Key: 0123456789abcdef\r\n"


class Case(NamedTuple):
    title: str
    requests: list[bytes]  # sent in turn, and then again
    statuses: tuple[int, ...] = (200,)  # any other means that the case has missed its aim
    connections: int = 4


def request(line: str, token: str | None = None, body: object = None, headers: str = "") -> bytes:
    """`body` is a text as bytes, or else a JSON value."""
    if token is not None:
        headers += f"Authorization: Bearer {token}\r\n"
    content = b""
    if body is not None:
        is_text = isinstance(body, bytes)
        content = body if isinstance(body, bytes) else orjson.dumps(body)
        media_type = "text/plain" if is_text else "application/json"
        headers += f"Content-Type: {media_type}\r\nContent-Length: {len(content)}\r\n"
    head = f"{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{headers}\r\n"
    return head.encode() + content


def all_cases(games: HeavyGames) -> Iterator[Case]:
    for title, text in costly_texts():
        yield Case(f"check: {title}", [request("POST /v1/check?replay=true", body=text)])
    yield from _bodies(games)
    yield from _commands(games)
    yield from _reads_of_games(games)
    yield from _lists_and_feeds(games.keyring)
    yield from _http()


def _each(
    line: str, games: Iterable[Seated], body: object = None, headers: str = ""
) -> list[bytes]:
    return [request(line.format(game.path), game.token, body, headers) for game in games]


def _bodies(games: HeavyGames) -> Iterator[Case]:
    room, deck = MAX_BODY_BYTES - 100, ordered_deck(52)
    lower_case = {"deck": [card.lower() for card in deck]}
    position = {"hands": [deck[:26], deck[26:]], "trump": "H"}
    for title, status, body in (
        ("the most arranged deals", 201, largest_game()),
        ("the most deals, in lower case", 201, largest_game(deals=[lower_case] * 235)),
        ("a position with every card", 201, {"rules": {"deck_size": 52}, "position": position}),
        ("thousands of empty deals", 422, {"deals": [{}] * (room // 3)}),
        ("full decks of numbers", 422, {"deals": [{"deck": [0] * 104}] * 256}),
        ("one endless deck", 422, {"deals": [{"deck": [0] * (room // 2)}]}),
        ("thousands of hands", 422, {"position": {"hands": [[0]] * (room // 4)}}),
        ("thousands of unknown fields", 422, {f"{n:x}": 0 for n in range(room // 9)}),
    ):
        yield Case(f"create: {title}", [request("POST /v1/games", body=body)], (status,))
    cards = {"type": "attack", "cards": [0] * (room // 2)}
    yield Case("act: thousands of cards", _each("POST {}/actions", games.arranged, cards), (422,))
    name = {"name": "\u0301\u0316" * (room // 4)}
    yield Case("join: an endless name", _each("POST {}/players", games.waiting, name), (422,))


def _commands(games: HeavyGames) -> Iterator[Case]:
    """The games are first loaded by these requests, since each case has a new server."""
    signed = {"type": "take", "signature": "0" * 128, "seen_version": 1}
    joins = _each("POST {}/players", games.waiting, {"name": WIDE_NAME, "entropy": "\ufdfa" * 256})
    leaves = _each("DELETE {}/players/0", games.waiting)
    yield Case("act: refused", _each("POST {}/actions", games.arranged, signed, _KEY), (409,))
    yield Case("join and free a seat", joins + leaves, (200, 201, 409))
    streams = {"a game": f"{games.waiting[0].path}/stream", "the feed": "/v1/stream?cursor=now"}
    for what, path in streams.items():
        # Each stream keeps its connection, so the last one is left to send the commands.
        sent = [request(f"GET {path}")] * _MOST_STREAMS + [joins[0], leaves[0]] * 10_000
        title = f"commands that wake {_MOST_STREAMS} readers of {what}"
        yield Case(title, sent, (200, 201, 409), _MOST_STREAMS + 1)
    yield Case("start: refused", _each("POST {}/start", games.waiting), (409,))
    yield Case("cancel", _each("DELETE {}", games.waiting), (200, 409))
    yield Case("see a rematch", _each("GET {}/rematch", games.ended))
    yield Case("join a rematch", _each("POST {}/rematch", games.ended), (201, 409))
    yield Case("replace a much replaced token", _each("POST {}/token", [games.retokened]))
    erasures = _each("DELETE {}/players/1/name", games.ended)
    yield Case("erase a name", erasures + _each("DELETE {}/players/0/name", [games.long]), (409,))
    yield Case("make keyrings", [request("POST /v1/keyrings")], (201,))
    yield Case(
        "replace no keyring's token", [request("POST /v1/keyring/token", "k" * 8000)], (401,)
    )


def _reads_of_games(games: HeavyGames) -> Iterator[Case]:
    for kind, some in (
        ("arranged games", games.ended + games.arranged),
        ("a long game", [games.long]),
    ):
        for path in ("?version=6", "/events", "/receipt?version=1", "/record", "/analysis"):
            yield Case(f"{path} of {kind}", _each("GET {}" + path, some))
        streams = _each("GET {}/stream", some)
        yield Case(f"/stream of {kind}", streams, connections=_MOST_STREAMS)
    written = _each("GET {}/record?format=notation", [*games.ended, games.long])
    yield Case("games in the notation", written, (200, 409))


def _lists_and_feeds(keyring: str) -> Iterator[Case]:
    lobby = f"GET /v1/games?limit=100&revision=2&player={quote(WIDE_NAME)}"
    yield Case("the lobby", [request(lobby)])
    yield Case("a keyring's games", [request("GET /v1/keyring/games?limit=100", keyring)])
    yield Case("a keyring's statistics", [request("GET /v1/keyring/stats?limit=100", keyring)])
    yield Case("a feed with views", [request("GET /v1/keyring/events?views=true", keyring)])
    for prefix, token in (("/v1", None), ("/v1/keyring", keyring)):
        yield Case(f"{prefix}/events", [request(f"GET {prefix}/events", token)])
        stream = request(f"GET {prefix}/stream", token)
        yield Case(f"{prefix}/stream", [stream], connections=_MOST_STREAMS)
    rules = ("/v1/rules?revision=2&lang=ru", "/v1/rules/max-attacks", "/v1/presets?revision=2")
    pages = ("/", "/docs", "/rules?lang=ms", "/rules?lang=ru", "/problems", "/openapi.yaml")
    for title, paths in (
        ("the rules", rules),
        ("the pages", (*pages, "/assets/swagger-ui-bundle.js")),
        ("keys and health", ("/v1/keys", "/healthz", "/readyz", "/metrics")),
    ):
        yield Case(title, [request(f"GET {path}") for path in paths])


def _http() -> Iterator[Case]:
    """What any route can be sent."""
    for name, item, line in (
        ("Accept-Language", "a;q=0.1,", "GET /v1/rules/max-attacks"),
        ("If-None-Match", "a,", "GET /problems"),
        ("Content-Type", ";a=b", "POST /v1/check"),
    ):
        for count in (3, 95):
            headers = f"{name}: {item * (8000 // len(item))}\r\n" * count
            sent = request(line, body=b"x", headers=headers).replace(
                b"Content-Type: text/plain\r\n", b""
            )
            yield Case(f"{count} long lines of {name}", [sent], (200, 400, 415))
    yield Case("a long query", [request("GET /v1/games?" + "&".join(map(str, range(950))))], (422,))

    chunked = request("POST /v1/check", headers="Transfer-Encoding: chunked\r\n")
    chunks = b"1\r\n#\r\n" * MAX_BODY_BYTES + b"0\r\n\r\n"
    yield Case("a body in chunks of a byte", [chunked + chunks], (415,))
    close = b"Connection: close\r\n"
    last = request("GET /healthz")
    unread = request("GET /healthz", headers="Transfer-Encoding: chunked\r\n").replace(close, b"")
    yield Case("such a body that no route reads", [unread + chunks + last])
    rules = request("GET /v1/rules?revision=2").replace(close, b"")
    yield Case("200 requests without waiting", [rules * 200 + last])
