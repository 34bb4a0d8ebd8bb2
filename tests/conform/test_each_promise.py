"""Every check can fail: each is shown a server that breaks just what it is about."""

import re
from contextlib import closing

import httpx
import pytest

from durak_api.cli.conform.probe import Probe
from durak_api.cli.conform.promises import PROMISES
from durak_api.cli.conform.replies import Breach
from durak_api.cli.conform.round_checks import round_checks
from tests.conform.faulty_proxy import faulty_proxy
from tests.conform.tampering import (
    feeding_an_unlisted_game,
    following_a_freed_seat,
    honouring_a_revoked_token,
    honouring_replaced,
    in_body,
    in_json,
    in_path,
    in_reply,
    leaking_a_hand,
    moving_for_whoever_joined_first,
    passing_for_an_illegal_move,
    remembering_a_token,
    showing,
    sorting_by_game,
    telling_where_a_card_is,
    with_a_secret,
    without_header,
    without_version,
)
from tests.support.cli import durak

CHECKS = {check.name: check for check in (*PROMISES, *round_checks())}
NO_CURSOR = in_path("cursor=[0-9][^&]*", "cursor=start")
NO_KEY = without_header("Idempotency-Key")
HOSTED_TABLE_FAULTS = [
    (
        "an-invitation-takes-its-own-seat-once",
        in_reply(b'^{"seat":1', b'{"seat":0'),
        "The seat of the invitation: expected 1, got 0",
    ),
    (
        "nobody-joins-without-an-invitation",
        with_a_secret("host_token", "/players$"),
        "A join with no invitation should get 403",
    ),
    *(
        ("only-the-creator-is-shown-the-secrets", showing(secret, route), "or an invitation")
        for secret, route in [
            (b'"host_token":"(.*?)"', "/record"),
            (rb'"invitations":\["(.*?)"', "/events"),
        ]
    ),
    *(
        ("only-the-host-seats-bots-removes-and-cancels", with_a_secret("host_token", route), said)
        for route, said in [
            ("DELETE .*/players", "A removal with no token should get 401, but got 200"),
            ("DELETE .*/[0-9a-f]{32}$", "A cancel with no token should get 401, but got 200"),
        ]
    ),
    (
        "a-guest-who-leaves-may-come-back",
        with_a_secret("host_token", "DELETE"),
        "is given a new invitation",
    ),
    (
        "a-guest-who-leaves-may-come-back",
        honouring_replaced("token", "/players"),
        "A freed seat's token should get 401, but got 200",
    ),
    (
        "removing-a-guest-withdraws-the-invitation",
        honouring_replaced("invitation", ""),
        "A withdrawn invitation should get 403, but got 201",
    ),
    ("a-late-removal-spares-the-next-guest", in_path(r"\?.*", ""), "should get 409, but got 200"),
    (
        "a-cancelled-table-has-no-winner-and-seats-nobody",
        in_reply(rb'"winners":\[\]', b'"winners":[0]'),
        "expected [], got [0] in `winners`",
    ),
    (
        "after-the-deal-the-host-only-watches",
        in_body(b'"hosted": true', b'"hosted": true, "rules": {"players": 3}'),
        "A late cancel should get 409, but got 200",
    ),
    (
        "an-early-start-keeps-each-token-with-its-player",
        with_a_secret("token", "GET .*/[0-9a-f]{32}$"),
        "A token's seat after the start: expected 0, got 1",
    ),
]
KEYRING_FAULTS = [
    (
        "a-keyring-sees-and-moves-for-each-of-its-seats",
        in_path("seat=1", "seat=0"),
        "A keyring's view for seat 1",
    ),
    (
        "a-keyring-with-two-seats-must-name-one",
        in_path("/actions$", "/actions?seat=0"),
        "A move that names no seat should get 409, but got 200",
    ),
    (
        "a-keyring-acts-for-no-other-seat",
        in_path("seat=0", "seat=1"),
        "A read for an opponent's seat should get 403, but got 200",
    ),
    (
        "a-keyring-acts-for-no-other-seat",
        with_a_secret("token", "seat=1"),
        "A read by another keyring should get 401, but got 200",
    ),
    (
        "a-keyring-lists-its-seats-as-they-stand",
        in_reply(b'"your_turn":true', b'"your_turn":false'),
        "expected true, got false in `your_turn`",
    ),
    ("a-keyrings-list-is-filtered-and-paged", in_path("game=[^&]*", ""), "filtered by `game`"),
    ("a-keyrings-list-is-filtered-and-paged", in_path("&cursor=.*", ""), "Page 2 of the list"),
    ("a-keyrings-new-token-takes-over-from-the-old", NO_KEY, "A repeat of a replacement should"),
    (
        "a-keyrings-new-token-takes-over-from-the-old",
        with_a_secret("token", "/keyring/events", which=-1),
        "A keyring's replaced token should get 401, but got 200",
    ),
    (
        "a-keyring-revokes-a-seats-own-token",
        honouring_a_revoked_token(),
        "A seat's replaced token should get 401",
    ),
    (
        "a-keyring-hosts-the-table-that-it-creates",
        in_reply(b'"host":true', b'"host":false'),
        "The `seat` and `host` of a table with no seat",
    ),
    (
        "references-come-back-to-their-keyring",
        in_reply(b"person/1", b"person/0", "/keyring/events"),
        "The references in the feed",
    ),
    (
        "references-are-shown-to-nobody-else",
        showing(b"person/1", "/record"),
        "A reference is shown without",
    ),
    (
        "statistics-count-each-persons-games-and-wins",
        in_reply(b'"wins":0', b'"wins":1'),
        "Each person's games and wins",
    ),
]
FEED_FAULTS = [
    *(
        ("a-keyrings-pages-have-no-gap-or-repeat", fault, said)
        for fault, said in [
            (in_json(without_version(2), "/keyring/events"), "next event: expected 2, got 3"),
            (NO_CURSOR, "next event: expected"),
            (in_path("limit=3", "limit=4"), "more events than `limit`"),
            (in_path("cursor=[^&]*", "cursor=now"), "The feed lacks version"),
        ]
    ),
    (
        "a-keyrings-stream-has-no-gap-or-repeat",
        in_reply(b"id: .*\ndata: .*\n\n", lambda found: found[0] * 2, "/keyring/stream"),
        "next event: expected 2, got 1",
    ),
    ("a-keyrings-feed-resumes-from-any-cursor", NO_CURSOR, "the feed should go on with"),
    (
        "a-keyrings-feed-resumes-from-any-cursor",
        without_header("Last-Event-ID"),
        "the feed should go on with",
    ),
    (
        "games-come-in-the-order-of-their-moves",
        in_json(sorting_by_game, "/keyring/events"),
        "The order of the games",
    ),
    ("a-keyrings-long-poll-returns-with-the-next-move", NO_CURSOR, "should not have version 1"),
    (
        "a-keyrings-stream-delivers-each-move-as-it-is-made",
        in_reply(b'"type":"(defended|taken)"', b'"type":"other"', "/keyring/stream"),
        'got "other" in `type`',
    ),
    (
        "a-stream-opened-now-says-where-it-began",
        in_path("cursor=now", "cursor=start"),
        "should begin with an id and no event",
    ),
    ("a-cursor-that-the-feed-lacks-is-stale", NO_CURSOR, "should get 409, but got 200"),
    (
        "a-cursor-that-the-feed-lacks-is-stale",
        in_path(r"/stream\?.*", "/stream"),
        "should get 409, but opens a stream",
    ),
    *(
        ("a-keyrings-feed-shows-no-hidden-card", leaking_a_hand(route), "1 is shown hidden cards")
        for route in ("/keyring/events", "/keyring/stream")
    ),
    (
        "a-freed-seat-leaves-the-keyrings-feed",
        in_json(following_a_freed_seat, "/keyring/events"),
        "The feed should not have version 4",
    ),
    (
        "a-replaced-token-gets-no-more-from-its-stream",
        in_path("/keyring/stream.*", "/keyring/stream"),
        "still gets events",
    ),
    (
        "a-page-has-the-views-of-its-seats",
        in_json(lambda page: page.get("views", [0]).pop(), "/keyring/events"),
        "The seats that have a view",
    ),
    *(
        ("the-public-feed-has-no-gap-repeat-or-unlisted-game", fault, said)
        for fault, said in [
            (in_json(without_version(3), "/v1/events"), "next event: expected 3, got 4"),
            (feeding_an_unlisted_game(), "The feed should not have version 1"),
        ]
    ),
    (
        "the-public-feed-resumes-from-any-cursor",
        without_header("Last-Event-ID"),
        "should go on with version 7",
    ),
    (
        "the-public-feed-shows-no-hidden-card",
        leaking_a_hand("/v1/stream"),
        "A spectator is shown hidden cards",
    ),
    (
        "the-public-feed-delivers-each-move-as-it-is-made",
        in_reply(b"id: .*\ndata: .*\n\n", lambda found: found[0] * 2, "/v1/stream"),
        "The version of the feed's next event",
    ),
]
FAULTS = [
    (
        "an-illegal-move-is-refused-with-its-rule",
        in_reply(b'"rule":"defense-must-beat"', b'"rule":"no"'),
        'The rule: expected "defense-must-beat", got "no"',
    ),
    ("a-move-out-of-turn-is-refused", in_body(b'"attack".*', b'"resign"}'), "but got 200"),
    ("a-move-for-an-earlier-version-is-refused", in_body(b', "expected.*', b"}"), "but got 200"),
    ("only-a-seats-token-moves-for-it", moving_for_whoever_joined_first(), "should get 401"),
    (
        "a-full-table-seats-nobody",
        in_body(b'"deals"', b'"rules":{"players":3},"deals"'),
        "but got 201",
    ),
    ("bad-requests-get-problem-details", in_reply(b'(?s).*"code".*', b"<h1>No</h1>"), "not JSON"),
    ("several-attacks-are-all-or-none", in_body(b', "8C"]', b"]"), "two ranks should get 409"),
    ("a-move-for-another-bout-is-refused", in_body(b', "expected.*', b"}"), "but got 200"),
    ("a-repeated-create-gets-the-same-game", NO_KEY, "in `body.id`"),
    ("a-repeated-join-gets-the-same-seat-and-token", NO_KEY, "in `body.seat`"),
    ("a-repeated-move-gets-its-first-reply-even-later", NO_KEY, "expected 200, got 409"),
    ("a-repeated-refusal-stays-refused", NO_KEY, "expected 409, got 200"),
    ("repeats-in-flight-take-effect-once", NO_KEY, "expected 200, got 409"),
    ("a-key-serves-only-one-body", NO_KEY, "has the wrong error"),
    ("pages-of-events-have-no-gap-or-repeat", in_path("after=3", "after=4"), "after version 3"),
    ("an-earlier-view-can-be-read-again", in_path(r"\?.*", ""), "The view at an earlier version"),
    ("a-long-poll-returns-with-the-next-move", in_path("after=7", "after=6"), "of a long poll"),
    (
        "a-stream-delivers-each-move-as-it-is-made",
        in_reply(b"id: 8\n.*\n\n", b'id: 9\ndata: {"version": 9}\n\n'),
        "next event: expected 8, got 9",
    ),
    ("a-stream-resumes-after-last-event-id", without_header("Last-Event-ID"), "Last-Event-ID 5"),
    ("a-finished-stream-tells-its-reader-to-stop", in_path(r"\?.*", ""), "should get 204"),
    *(
        (name, remembering_a_token(route), "A spectator is shown hidden cards")
        for name, route in [
            ("views-events-and-records-show-no-hidden-card", "/[0-9a-f]{32}$"),
            ("views-events-and-records-show-no-hidden-card", "/events"),
            ("streams-show-no-hidden-card", "/stream"),
        ]
    ),
    ("a-refusal-does-not-tell-where-a-card-is", telling_where_a_card_is(), "refused unlike"),
    ("cards-and-seed-come-out-only-when-the-round-ends", in_path(r"\?.*", ""), "should get 409"),
    (
        "cards-and-seed-come-out-only-when-the-round-ends",
        in_reply(b'"(seed|commitment)":"[0-9a-f]+"', rb'"\1":"%b"' % (b"5" * 64)),
        "seed was shown",
    ),
    (
        "a-record-verifies-and-extends-its-receipt",
        in_reply(b"Conform 1", b"Another", "/record"),
        "The record does not verify: version 3",
    ),
    *HOSTED_TABLE_FAULTS,
    *KEYRING_FAULTS,
    *FEED_FAULTS,
    ("basic-1", in_reply(b'"turn":0', b'"turn":1', "/actions"), "step 2, the turn: expected 0"),
    ("basic-1", in_reply(b'"turn":1', b'"turn":0'), "Before step 1, the turn: expected 1, got 0"),
    ("basic-1", passing_for_an_illegal_move(), "step 3, seat 1's illegal move"),
    ("basic-1", in_reply(b'"durak":0', b'"durak":1'), "The durak: expected 0, got 1"),
]


def test_every_promise_has_a_fault_below():
    assert {check.name for check in PROMISES} <= {name for name, _, _ in FAULTS}


@pytest.mark.parametrize(("name", "fault", "said"), FAULTS, ids=[name for name, _, _ in FAULTS])
def test_a_check_catches_its_fault(name, fault, said, shared_server):
    with (
        faulty_proxy(shared_server.port, **fault) as url,
        closing(Probe(httpx.URL(url), 30, pytest.fail, paced=False)) as probe,
        pytest.raises(Breach, match=re.escape(said)),
    ):
        CHECKS[name].trial(probe)


def breach_after_a_wait(name, last_prompt_route, server, **fault):
    """For a check that ends by waiting in vain. Only that wait gets a short timeout."""

    def hurry(sent, body):
        if re.search(last_prompt_route, sent.path):
            probe.timeout = 0.2
        return body

    with (
        faulty_proxy(server.port, on_reply=hurry, **fault) as url,
        closing(Probe(httpx.URL(url), 30, pytest.fail, paced=False)) as probe,
        pytest.raises(Breach) as raised,
    ):
        CHECKS[name].trial(probe)
    return raised.value


def test_a_long_poll_that_does_not_wait_is_caught(shared_server):
    fault = in_path("after=7&wait=.*", "after=8")
    name = "a-long-poll-returns-with-the-next-move"
    breach = breach_after_a_wait(name, "/actions", shared_server, **fault)
    assert str(breach) == "The long poll came back empty without waiting."


@pytest.mark.parametrize(
    ("name", "last_prompt_route", "stream"),
    [
        ("a-stream-delivers-each-move-as-it-is-made", "/[0-9a-f]{32}$", "/stream?after=6'"),
        ("a-keyrings-stream-delivers-each-move-as-it-is-made", "/events.after", "/keyring/stream?"),
    ],
)
def test_a_proxy_that_buffers_streams_is_caught(name, last_prompt_route, stream, shared_server):
    breach = breach_after_a_wait(name, last_prompt_route, shared_server, buffers=True)
    assert "Does a proxy buffer the stream?" in str(breach) and stream in breach.curl


def test_a_proxy_that_buffers_streams_fails_no_check_of_an_ended_one(shared_server):
    with faulty_proxy(shared_server.port, buffers=True) as url:
        assert durak("conform", url, "--only", "resuming/a-stream-resumes-*").exit_code == 0
