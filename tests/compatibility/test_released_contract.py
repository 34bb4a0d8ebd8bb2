import httpx
import pytest

from tests.compatibility.games import RELEASES, finished_games, resigned, unfinished_games
from tests.compatibility.released_contract import Breach
from tests.compatibility.second_games import from_a_position, rematch_of
from tests.support.api import KNOWN_DEAL, problem
from tests.support.hosting import bearer, free, hosted, invite, join_with, keyring, page, try_join

AS_TEXT = {"Content-Type": "text/plain"}


def call_the_second_releases_routes(api, series):
    """Those that its games have not called. Returns a keyring that holds a seat."""
    written = series.get("/record", format="notation").text
    for text, verdict in [(written, "legal"), ("Rules: chess", "unreadable")]:
        reply = api.post("/v1/check?replay=true", content=text, headers=AS_TEXT)
        assert reply.json()["verdict"] == verdict
    rematch = rematch_of(series)
    assert series.read("/rematch", 0)["game"]["id"] == rematch.id
    assert api.post(f"{rematch.url}/token", headers=rematch.auth(0)).json()["seat"] == 0

    ring = keyring(api)
    join_with(ring, api.create(seconds_per_move=60))
    ring = bearer(api.post("/v1/keyring/token", headers=ring).json()["token"])
    assert api.get("/v1/keyring/games", headers=ring).json()["games"]
    assert page(api)["events"] and page(api, ring)["events"]
    for path in ("/v1/games", "/v1/presets", "/v1/rules"):
        assert api.get(path, params={"revision": 2}).text != api.get(path).text
    return ring


def test_every_reply_of_whole_games_keeps_to_the_released_contract(
    release, checked, start_checked, contract
):
    answered, event_types = set(), set()

    def note(reply):
        if reply.is_success:
            answered.add(contract.operation_of(reply.request)["operationId"])

    checked.event_hooks["response"].append(note)
    finished = finished_games(checked, release)
    for table in [*finished, *unfinished_games(checked)]:
        for path in ("", "/events", "/receipt"):
            table.read(path)
        event_types |= {event["type"] for event in table.read("/record")["events"]}
        assert checked.get("/v1/rules", params={"game": table.id}).is_success
    for table in finished:
        last = table.view()["version"]
        for seat in (None, 0):
            assert table.get("/stream", seat).text.count("\ndata: ") == last
            assert len(table.events(seat)) == last
        for version in range(1, min(last, 30)):
            table.view(0, version=version)
        assert table.get("/stream", after=last).status_code == 204
    assert finished[0].view(version=20, reveal=True)["revealed"]
    # A small position is much quicker to solve, but the first release had none.
    analysed = finished[0] if release == RELEASES[0] else from_a_position(checked)
    assert any(analysis["mistakes"] for analysis in analysed.read("/analysis")["rounds"])

    for status in ("waiting", "playing", "finished"):
        assert checked.get("/v1/games", params={"status": status}).json()["games"]
    cursor = checked.get("/v1/games", params={"limit": 1}).json()["next_cursor"]
    assert checked.get("/v1/games", params={"cursor": cursor}).json()["games"]
    for preset in checked.get("/v1/presets").json()["presets"]:
        assert checked.get("/v1/rules", params={"preset": preset["name"]}).is_success
    for rule in checked.get("/v1/rules").json()["rules"]:
        assert checked.get(f"/v1/rules/{rule['id']}").json() == rule
    for path in ("/v1/keys", "/healthz", "/readyz", "/metrics"):
        checked.get(path)
    if release != RELEASES[0]:
        ring = call_the_second_releases_routes(checked, finished[0])
        # A feed's stream has no end, so this server hangs up after the first page.
        with start_checked(stream_seconds=0.001) as brief:
            brief.event_hooks["response"].append(note)
            for path, headers in [("/v1/stream", None), ("/v1/keyring/stream", ring)]:
                assert "\ndata: " in brief.get(path, headers=headers).text

    paths = contract.document["paths"].values()
    assert answered == {operation["operationId"] for path in paths for operation in path.values()}
    assert event_types == set(contract.schemas["Event"]["discriminator"]["mapping"])


def test_refusals_keep_their_statuses_codes_and_form(checked):
    table = checked.table(deals=KNOWN_DEAL)
    table.act(0, "attack 6C", key="used")
    as_json = {"Content-Type": "application/json"}
    for reply, status, code in [
        (table.post(1, "defend 7D"), 409, "rule_violation"),
        (table.post(0, "take", key="refused"), 409, "rule_violation"),
        (table.post(1, "take", expected_version=1), 409, "stale_version"),
        (table.post(0, "resign", key="used"), 409, "idempotency_key_reused"),
        (table.post(1, "defend 1X"), 422, "invalid_field"),
        (table.post(None, "take"), 401, "unauthorized"),
        (table.get(reveal=True), 409, "round_not_ended"),
        (table.get(version=99), 404, "not_found"),
        (checked.get(f"/v1/rules?game={table.id}&preset=basic"), 409, "not_applicable"),
        (checked.post(f"{table.url}/players", json={"name": "Late"}), 409, "rule_violation"),
        (checked.post("/v1/games", json={"rules": {"teams": True}}), 409, "rule_violation"),
        (checked.post("/v1/games", content="{", headers=as_json), 400, "malformed_json"),
        (checked.post("/v1/games", content="{}"), 415, "unsupported_media_type"),
        (checked.post("/v1/games", json=" " * 70_000), 413, "body_too_large"),
        (checked.get(f"/v1/games/{'0' * 32}"), 404, "game_not_found"),
        (checked.get("/v1/rules/no-such-rule"), 404, "not_found"),
    ]:
        problem(reply, status, code)


@pytest.mark.parametrize("release", RELEASES[1:], indirect=True, ids=lambda folder: folder.name)
def test_the_second_releases_refusals_keep_their_statuses_codes_and_form(checked):
    table = hosted(checked)
    invite(table, 0)
    for reply, status, code in [
        (try_join(table, name="Uninvited"), 403, "forbidden"),
        (checked.delete(table.url, headers=table.auth(0)), 403, "forbidden"),
        (free(table, 1, table.host), 409, "rule_violation"),
        (table.get("/rematch", 0), 409, "not_applicable"),
        (table.get("/record", format="notation"), 409, "round_not_ended"),
        (checked.get("/v1/keyring/games", headers=bearer("keyring-unknown")), 401, "unauthorized"),
        (checked.post("/v1/games", json={"rules": {"packs": ["absent"]}}), 409, "not_applicable"),
    ]:
        problem(reply, status, code)


def test_a_rate_limit_keeps_its_form(start_checked):
    with start_checked(rate_limit=True, create_limit="1/hour") as api:
        api.create()
        problem(api.post("/v1/games"), 429, "rate_limited")


# Later contracts tell their clients to expect new fields and values.
in_the_closed_contract = pytest.mark.parametrize("release", RELEASES[:1], indirect=True, ids=["1"])


@in_the_closed_contract
@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("", '"status":', '"spectators":0,"status":'),
        ("", '"card_count":', '"rating":1500,"card_count":'),
        ("", '"status":"finished"', '"status":"abandoned"'),
        ("", '"preset":"basic"', '"preset":"japanese"'),
        ("", '"visibility":"public",', ""),
        ("/record", '"entropy":', '"avatar":null,"entropy":'),
        ("/events", '"type":"resigned"', '"type":"left"'),
        ("/stream", '"type":"resigned"', '"type":"left"'),
    ],
)
def test_a_new_field_a_new_enum_value_or_a_lost_field_is_caught(checked, contract, path, old, new):
    reply = resigned(checked).get(path)
    text = reply.text.replace(old, new)
    changed = httpx.Response(200, headers=reply.headers, text=text, request=reply.request)
    with pytest.raises(Breach):
        contract.check(changed)


@in_the_closed_contract
def test_a_server_that_gains_a_field_fails_the_suite(checked):
    @checked.app.after_request
    def add_a_field(reply):
        reply.set_data(reply.get_data().replace(b"{", b'{"spectators":0,', 1))
        return reply

    with pytest.raises(Breach, match="spectators"):
        checked.create()
