"""Two games that differ only in cards hidden from a reader must look the same to that reader.

The twins run on separate stores with the same clock and ids, so even their hashes must match.
"""

import random
import re
from contextlib import ExitStack
from functools import cache
from itertools import count, product

import pytest

from durak import Game
from durak.model import wire
from durak.model.actions import CARD_MOVES, parse_action
from durak.model.cards import ordered_deck
from durak.model.chance import SeedChain, StatedChance
from durak_api.http.app import OPERATIONS
from durak_api.service.access.tokens import token_hash
from durak_api.settings import is_postgres
from scripts.random_play import random_rules
from tests.support.api import Api
from tests.support.bounded import as_long_as
from tests.support.hosting import bearer, created_by, keyring, try_join
from tests.support.knowledge import Knowledge
from tests.support.sizes import sized

_TIMINGS = re.compile(rb"^durak_\w+_(bucket|sum|created)\b.*\n", re.MULTILINE)
# On PostgreSQL it depends on when vacuum last ran. On SQLite it is compared like all else.
_STORE_SIZE = re.compile(rb"^durak_store_bytes .*\n", re.MULTILINE)
_HEARTBEAT = b": heartbeat\n\n"
_WITHOUT_A_BODY = ("free_seat", "erase_name", "start_game", "cancel_game", "create_keyring")
_REPLACING = ("replace_token", "replace_keyring_token")  # last, since the old token is then void
_CUT = ("2S", "AS", "KS", "QS", "JS", "10S")  # seat 0 deals


def in_library(rules, decks, moves):
    game = Game(rules, seed=0, deals=[{"dealer": 0, "deck": deck} for deck in decks])
    for seat, action in moves:
        game.play(action, seat)
    return game


def twins(rules, reader, rng, rounds_before):
    """Decks for two games, and moves, such that the reader may know the same of both."""
    for _ in range(20):  # in some games the reader comes to know every hand
        if found := try_twins(rules, reader, rng, rounds_before):
            return found
    raise AssertionError("no twin found")


def try_twins(rules, reader, rng, rounds_before):
    whole = ordered_deck(rules["deck_size"])
    decks = [rng.sample(whole, len(whole)) for _ in range(rounds_before + 1)]
    game, moves = in_library(rules, decks, []), []

    def move():
        views = (game.view(seat) for seat in range(len(game.scores)))
        you = rng.choice([view["you"] for view in views if view["you"]["legal_actions"]])
        moves.append((you["seat"], parse_action(rng.choice(you["legal_actions"]))))
        game.play(moves[-1][1], you["seat"])
        return moves[-1]

    for _ in as_long_as(lambda: game.rounds_ended < rounds_before):
        move()
    earlier_moves = len(moves)
    # These are public: the leak test need not derive the options, or who lost the last round.
    known = Knowledge(game.view()["rules"], decks[-1], game.view()["round"]["dealer"])
    has_pile = len(whole) > 6 * len(game.scores)
    for _ in as_long_as(lambda: has_pile and not known.drawn_by - {reader}):
        seat, action = move()
        known.play(seat, *action)
    for _ in range(rng.randint(1, 6)):
        seat, action = move()
        known.play(seat, *action)
    assert game.rounds_ended == rounds_before
    hidden = [card for card in decks[-1] if card not in known.of(reader)]
    for _ in range(500):
        swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
        other = [*decks[:-1], [swap.get(card, card) for card in decks[-1]]]
        twin = in_library(rules, other, moves[:earlier_moves])
        hands_differ = any({swap.get(c, c) for c in hand} != hand for hand in known.hands)
        if (
            twin.turn == moves[earlier_moves][0] and hands_differ
        ):  # the lowest trump is in the same hand
            return (decks, other), moves
    return None


def requests_for(app, table, version):
    """Every route of the app with every parameter. A name not listed here fails the test."""
    path_values = {
        "game_id": [table.id],
        "seat": [0, 1],
        "rule_id": ["defense-must-beat"],
        "name": ["verify.js", "missing.js"],
    }
    recent = sorted({*range(1, 10), *range(max(1, version - 30), version + 2)})
    query_values = {
        "version": recent,
        "after": [0, version - 20, version - 1, version],
        "reveal": ["true"],
        "invitations": ["true"],
        "replay": ["true"],
        "limit": [1],
        "revision": [2],
        "lang": ["ru"],
        "format": ["record", "notation"],
        "wait": [0.01],
        "game": [table.id],
        "preset": ["basic"],
        "status": ["playing"],
        "player": ["Player 0"],
        "since": ["2020-01-01"],
        "until": ["2090-01-01"],
        "cursor": [f"9999999999999-{'0' * 32}", f"9999999999999-{'0' * 32}-0", "now", "start"],
        "seat": [0, 1],
        "your_turn": ["true", "false"],
        "views": ["true"],
        "reference": ["chat", "user 0", "user 1"],
        "table_reference": ["chat"],
    }
    cards = ordered_deck(table.created["rules"]["deck_size"])
    bodies = {
        "create_game": [{"rules": {"players": 9}}],
        "check_game": ["Rules: basic\nPlayers: A, B\nTrump: AS\nA attack 9C"],
        "join_game": [{"name": "Late"}, {"bot": "steady"}],
        "join_rematch": [{}],
        **{name: [None] for name in _WITHOUT_A_BODY},
        "act": [
            *({"type": kind, "card": card} for kind in CARD_MOVES for card in cards),
            *({"type": kind} for kind in ("take", "end_attack", "claim_timeout", "nonsense")),
            {"type": "take", "expected_version": 1},
            {"type": "take", "expected_bout": 999},
            *({"type": "attack", "cards": [card, card]} for card in cards),
            *({"type": "defend", "card": card, "against": card} for card in cards),
        ],
    }
    queries = {op.handler.__name__: list(op.query().fields) for op in OPERATIONS}
    bodies |= {name: [None] for name in _REPLACING}
    for rule in sorted(app.url_map.iter_rules(), key=lambda rule: rule.endpoint in _REPLACING):
        names = sorted(rule.arguments)
        for values in product(*(path_values[name] for name in names)):
            path = rule.build(dict(zip(names, values, strict=True)))[1]
            yield "PUT", path, {}, None
            for method in sorted(rule.methods - {"GET", "HEAD", "OPTIONS"}):
                yield from ((method, path, {}, body) for body in bodies[rule.endpoint])
            if "GET" in rule.methods:
                yield "GET", path, {}, None
                for name in queries.get(rule.endpoint, []):
                    yield from (("GET", path, {name: v}, None) for v in query_values[name])
                if "reveal" in queries.get(rule.endpoint, []):
                    yield from (
                        ("GET", path, {"version": v, "reveal": "true"}, None) for v in recent
                    )


def all_there_is(reply):
    """A stream stays open, but sends a heartbeat only once it has no more events."""
    if not reply.headers.get("Content-Type", "").startswith("text/event-stream"):
        return reply.read()
    content = b""
    for chunk in reply.iter_bytes():
        content += chunk
        if content.endswith(_HEARTBEAT):
            break
    return content


def all_that_is_seen(api, rules, moves, reader):
    """At a table of revision 2 the reader is its host, or acts through a keyring."""
    hosted = rules.get("order") == "open" or rules.get("preset") == "classic"
    rings = [keyring(api) for _ in range(rules.get("players", 2))]
    setup = {"rules": rules, "visibility": "public", "seconds_per_move": 60, "hosted": hosted}
    table = created_by(api, rings[-1], reference="chat", **setup)
    for seat, ring in enumerate(rings):
        person = {"name": f"Player {seat}", "entropy": f"entropy {seat}"}
        assert try_join(table, ring, reference=f"user {seat}", **person).is_success
    seen = []
    for number, (seat, action) in enumerate(moves):
        reply = table.post(seat, action.to_json(), key=f"idempotency-{number}")
        assert reply.status_code == 200
        if seat == reader:
            seen.append((str(action), reply.content))
    view = table.view(reader)
    legal = view["you"]["legal_actions"] if view["you"] else []
    legal += [{"type": "defend", "card": each["card"]} for each in legal if "against" in each]
    own = table.auth(reader)
    if hosted:
        own = bearer(table.created["host_token"]) if reader is None else rings[reader]
    for method, path, query, body in requests_for(api.app, table, view["version"]):
        if body not in legal:
            of_keyring = path.startswith("/v1/keyring/") and reader is not None
            headers = (rings[reader] if of_keyring else own) | {"X-Request-Id": "same"}
            sent = {"json": body, "headers": headers}
            if isinstance(body, str):
                sent = {"content": body, "headers": headers | {"Content-Type": "text/plain"}}
            with api.stream(method, path, params=query, **sent) as reply:
                content = _TIMINGS.sub(b"", all_there_is(reply))
            if is_postgres(api.service.settings.db):
                content = _STORE_SIZE.sub(b"", content)
            shown = {k: v for k, v in reply.headers.items() if k not in ("date", "content-length")}
            seen.append((method, path, query, body, reply.status_code, shown, content))
            if path.endswith(f"{table.id}/token") and reply.is_success:
                table.tokens[reader] = reply.json()["token"]
                seen.pop()  # the reader's own new secret
    return table, seen


@pytest.fixture
def twin_apis(request, tmp_path):
    numbers = count()

    def start(decks, store):
        @cache
        def chance(secret):
            seeds = {n: SeedChain(secret).seed(n) for n in (1, 2)}
            return StatedChance(seeds, dict(enumerate(map(tuple, decks), 1)), [_CUT])

        db = str(tmp_path / f"{next(numbers)}.db")
        if store == "postgres":
            db = request.getfixturevalue("cluster").new_database()
        fixed = {"clock": lambda: 1_800_000_000_000, "random_bytes": random.Random(1).randbytes}
        return started.enter_context(Api(db, tmp_path, chance, heartbeat_seconds=0.01, **fixed))

    with ExitStack() as started:
        yield start


_TEAMS = {"preset": "perevodnoy", "players": 4, "teams": True, "deck_size": 24}
_REAL_TABLE = {
    "preset": "classic",
    "players": 4,
    "deck_size": 32,
    "transfer": True,
    "transfer_by_showing": True,
}
CASES = [
    ({"deck_size": 36}, 0, 0, "sqlite"),
    (_TEAMS, 2, 1, "postgres"),
    (_REAL_TABLE, 0, 0, "sqlite"),
    (_REAL_TABLE | {"throw_in_by": "neighbours", "next_leader": "lowest_trump"}, None, 1, "sqlite"),
]
MORE_CASES = [
    (_TEAMS, 2, 0, "postgres"),
    ({"deck_size": 36}, None, 1, "sqlite"),
    ({"deck_size": 36}, 1, 1, "postgres"),
    *((random_rules(random.Random(n)), [0, 1, None][n % 3], n % 2, "sqlite") for n in range(3)),
]


@pytest.mark.bulk
@pytest.mark.parametrize(
    ("rules", "reader", "rounds_before", "db"), sized(CASES, full=CASES + MORE_CASES)
)
def test_hidden_cards_change_no_byte_on_any_route(twin_apis, rules, reader, rounds_before, db):
    rules = {**rules, "points_to_win": 3}
    both, moves = twins(rules, reader, random.Random(str(rules)), rounds_before)
    (one, seen_one), (two, seen_two) = (
        all_that_is_seen(twin_apis(decks, db), rules, moves, reader) for decks in both
    )
    for here, there in zip(seen_one, seen_two, strict=True):
        assert here == there, f"{here[:4]} differs"

    last = b"id: %d\n" % one.view()["version"]
    assert any(each[1] == f"{one.url}/stream" and last in each[-1] for each in seen_one)

    # The twins do differ: for a partner, among others.
    seats = [0] if rules.get("teams") and reader == 2 else range(one.players)
    assert any(one.view(seat) != two.view(seat) for seat in seats)

    secret, everything = one.http.service.cache.get(one.id, fresh=False).secret, repr(seen_one)
    unrevealed = [SeedChain(secret).seed(n).hex() for n in (rounds_before + 1, rounds_before + 2)]
    tokens = [form for token in one.tokens.values() for form in (token, token_hash(token))]
    for hidden in (secret.hex(), *unrevealed, *tokens, "idempotency-", "sealed"):
        assert hidden not in everything

    # A reference reaches only its own keyring, and only on that keyring's own routes.
    for _, path, *_, content in (each for each in seen_one if len(each) > 2):
        own = {f"user {reader}", "chat" if reader == one.players - 1 else ""}
        shown = set(re.findall(r'"(user \d|chat)"', content.decode(errors="replace")))
        assert shown <= (own if path.startswith("/v1/keyring/") else set()), path
    if reader is not None:
        with_views = [each[-1] for each in seen_one if len(each) > 2 and "views" in each[2]]
        assert len(with_views) == 2 and all(b'"legal_actions"' in each for each in with_views)


@pytest.mark.slow
def test_a_route_that_leaks_would_be_caught(twin_apis):
    rules = {"deck_size": 36}
    both, moves = twins(rules, 0, random.Random(1), 0)
    seen = []
    for api in (twin_apis(decks, "sqlite") for decks in both):

        def next_card(game_id, api=api):
            return api.service.cache.get(game_id, fresh=True).state.round.pile[0]

        api.app.add_url_rule("/v1/games/<game_id>/hint", view_func=next_card)
        seen.append(all_that_is_seen(api, rules, moves, 0)[1])
    assert {
        here[1].rpartition("/")[2] for here, there in zip(*seen, strict=True) if here != there
    } == {"hint"}


@pytest.mark.parametrize("kind", ["cards_drawn", "cards_dealt"])
@pytest.mark.slow
def test_showing_a_seat_the_cards_of_others_would_be_caught(twin_apis, monkeypatch, kind):
    honest = wire.private_data

    def leaking(event, seat, revealed):
        return honest(event, seat, revealed or (event.type == kind and seat is not None))

    monkeypatch.setattr(wire, "private_data", leaking)
    with pytest.raises(AssertionError, match="differs"):
        test_hidden_cards_change_no_byte_on_any_route(twin_apis, *CASES[0])
