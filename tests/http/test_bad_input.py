import pytest

from tests.support.api import on_one_store, problem

JSON = {"Content-Type": "application/json"}
BODIES = [
    (b'{"name": ', 400, "malformed_json", "ends too early"),
    (b"", 400, "malformed_json", "empty"),
    (b"{name: 1}", 400, "malformed_json", "line 1, column 2"),
    (b"[" * 30_000, 400, "malformed_json", "nested"),
    (b'{"name":' + b"[" * 40 + b"]" * 40 + b"}", 400, "malformed_json", "nested"),
    (b'{"name": "a", "name": "b"}', 400, "malformed_json", "'name' appears twice"),
    (b'{"name": NaN}', 400, "malformed_json", "NaN"),
    (b'{"name": "\xff"}', 400, "malformed_json", "UTF-8"),
    (b'{"name": ' + b"9" * 5000 + b"}", 400, "malformed_json", "too many digits"),
    (b'{"name": "' + b"x" * 65_536 + b'"}', 413, "body_too_large", "64 KiB"),
    (b"[]", 422, "invalid_field", "body: Must be a JSON object"),
    (b"null", 422, "invalid_field", "body: Must be a JSON object"),
    (b"{}", 422, "invalid_field", "name: Missing"),
    (b'{"name": "a", "colour": 1}', 422, "invalid_field", "colour: Unknown"),
    (b'{"name": "a", "\\ud800": 1}', 422, "invalid_field", "\\ud800: Unknown"),
    (b'{"name": ""}', 422, "invalid_field", "name: Length"),
    (b'{"name": 5}', 422, "invalid_field", "name: Not a valid string"),
    (b'{"name": "a\\u0000b"}', 422, "invalid_field", "name: Must not contain NUL"),
    (b'{"name": "a\\n"}', 422, "invalid_field", "name: Must not contain NUL or other control"),
    (b'{"name": "\\udc00"}', 422, "invalid_field", "name: Must not contain a lone surrogate"),
    (
        b'{"name": "a", "entropy": "\\ud800"}',
        422,
        "invalid_field",
        "entropy: Must not contain a lone",
    ),
    (b'{"bot": "steady", "entropy": "x"}', 422, "invalid_field", "entropy: Unknown"),
    (b'{"bot": ["steady"]}', 422, "invalid_field", "bot: Not a valid string"),
]


@on_one_store
def test_a_bad_body_gets_a_4xx_that_names_the_cause_and_changes_nothing(api):
    table = api.create()
    for content, status, code, cause in BODIES:
        reply = api.post(f"{table.url}/players", content=content, headers=JSON)
        assert cause in problem(reply, status, code)["detail"], content[:40]
    assert table.view()["version"] == 1


@on_one_store
def test_a_bad_field_is_named_by_its_path(api):
    for content, field in [
        (b'{"rules": {"players": 1e400}}', "rules.players"),
        (b'{"rules": {"max_attacks": 99999999999999999999999999}}', "rules.max_attacks"),
        (b'{"rules": {"players": 2.5}}', "rules.players"),
        (b'{"rules": {"players": "2"}}', "rules.players"),
        (b'{"rules": {"points_to_win": true}}', "rules.points_to_win"),
        (b'{"rules": {"teams": 1}}', "rules.teams"),
        (b'{"rules": "basic"}', "rules"),
        (b'{"entropy": "mine"}', "entropy"),
        (b'{"deals": [{"deck": ["1X"]}]}', "deals.0.deck.0"),
        (b'{"seconds_per_move": 0}', "seconds_per_move"),
    ]:
        body = problem(api.post("/v1/games", content=content, headers=JSON), 422, "invalid_field")
        assert [error["field"] for error in body["errors"]] == [field]
    table = api.table()
    for action, field in [
        ({"type": "fold"}, "type"),
        ({"type": ["take"]}, "type"),
        ({"type": "attack"}, "card"),
        ({"type": "attack", "card": "9C\n"}, "card"),
        ({"type": "take", "card": "9C"}, "card"),
        ({"type": "take", "expected_version": 10**30}, "expected_version"),
    ]:
        assert problem(table.post(0, action), 422, "invalid_field")["errors"][0]["field"] == field


@on_one_store
def test_a_bad_parameter_is_named(api):
    url = api.table().url
    for path in [
        *(f"{url}?version={value}" for value in ("0", "x", "1.5", "9" * 5000, "１", "1&version=2")),
        *(f"{url}/events?wait={value}" for value in ("61", "-1", "nan", "inf", "1e999")),
        f"{url}?reveal=maybe",
        f"{url}?token=secret",
        "/v1/games?cursor=zzz",
        "/v1/games?since=2026-02-30",
        "/v1/games?player=%00",
    ]:
        name = path.partition("?")[2].partition("=")[0]
        assert problem(api.get(path), 422, "invalid_field")["errors"][0]["field"] == name


@on_one_store
def test_unknown_routes_games_methods_and_media_types_get_problem_details(api):
    for path in ("/nowhere", "/v1//games", "/v1/games/", "/v1/rules/no-such-rule"):
        problem(api.get(path), 404, "not_found")
    for game in ("0" * 32, "keys", "%00", "x" * 3000):
        problem(api.get(f"/v1/games/{game}"), 404, "game_not_found")
    wrong = api.delete("/v1/games")
    problem(wrong, 405, "method_not_allowed")
    assert wrong.headers["Allow"] == "GET, HEAD, OPTIONS, POST"
    form = problem(api.post("/v1/games", data={"a": "b"}), 415, "unsupported_media_type")
    assert "x-www-form-urlencoded" in form["detail"]


@pytest.mark.parametrize(
    "name", ["Дурак Иванович", "👩‍👩‍👧 ♠️", " e\u0301 ", "'; DROP TABLE--%s?", "<b>"]
)
def test_a_name_comes_back_unchanged(start_api, name):
    table = start_api().create(visibility="public")
    table.join(name)
    restarted = start_api()
    assert table.through(restarted).view()["players"][0]["name"] == name
    listed = restarted.get("/v1/games", params={"player": name}).json()["games"]
    assert listed[0]["players"][0]["name"] == name


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@on_one_store
def test_a_body_saved_by_a_windows_tool_is_read(api, encoding):
    content = '{"name": "Зоя"}\r\n'.encode(encoding)
    reply = api.post(f"{api.create().url}/players", content=content, headers=JSON)
    assert reply.json()["game"]["players"][0]["name"] == "Зоя"
