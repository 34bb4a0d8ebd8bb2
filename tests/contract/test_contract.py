import json
import random
import re

import pytest
import schemathesis
from marshmallow import Schema, fields

from durak.model.events import EVENT_CLASSES
from durak_api.http.operation import Operation
from durak_api.http.schemas import audit, catalogue, feeds, games, keyrings, status, tables
from durak_api.service.problems import PROBLEMS
from scripts.contract import streams
from scripts.contract.components import Components
from scripts.contract.first_move import REQUESTS
from scripts.contract.links import LINKS
from scripts.generate import GENERATED, ROOT
from scripts.random_play import random_rules
from tests.contract.error_examples import error_responses, read_contract
from tests.support.api import KNOWN_DEAL, deal_of, on_one_store
from tests.support.hosting import (
    created_by,
    free,
    hosted,
    invite,
    join_with,
    keyring,
    page,
    start,
    try_join,
)
from tests.support.house_rules import tables_with_every_effect
from tests.support.signing import public_key, signed

CONTRACT = ROOT / "openapi.yaml"


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_file_is_current(name):
    stale = (ROOT / name).read_text(encoding="utf-8") != GENERATED[name]()
    assert not stale, "run: python -m scripts.generate"


@on_one_store
def test_the_contract_is_valid_served_and_covers_every_api_route(api):
    schemathesis.openapi.from_path(CONTRACT).validate()
    assert api.get("/openapi.yaml").content == CONTRACT.read_bytes()
    document = read_contract()
    described = {op["operationId"] for path in document["paths"].values() for op in path.values()}
    routed = {r.endpoint for r in api.app.url_map.iter_rules() if r.rule.startswith("/v1")}
    assert routed < described
    events = document["components"]["schemas"]["Event"]["discriminator"]["mapping"]
    assert events.keys() == EVENT_CLASSES.keys()


@on_one_store
def test_responses_have_the_fields_of_their_schemas_and_no_others(start_api, example_packs):
    api = start_api(rule_packs=",".join(example_packs))
    seen, fixed = set(), {"transfer": True, "transfer_by_showing": True, "leaving": "ends_game"}
    for seed in range(4):
        rules = {**random_rules(random.Random(seed)), **fixed, "points_to_win": 3}
        table = api.table(rules=rules, seconds_per_move=60, visibility="public")
        view = table.play(seed=seed, until=lambda view: view["last_result"])
        api.skip(61)
        table.act(1 - view["round"]["turn"] % 2, ["resign", "claim_timeout"][seed % 2])
        assert games.Game().validate(table.view(0, version=40, reveal=True)) == {}
        assert games.GameList().validate(api.get("/v1/games?revision=2").json()) == {}
        record = table.read("/record")
        assert audit.Record().validate(record) == {}
        seen |= {event["type"] for event in record["events"]}
    hands = ["7S 6H 9C 10C JC QC", "8S 7H 7D 9D 10D JD"]
    table = api.table(rules={"preset": "classic", **fixed}, deals=deal_of(hands, trump="AH"))
    table.act(0, "attack 7S")
    shown = table.act(1, "show 7H")
    assert games.Acted().validate(shown) == {}
    seen.add(shown["events"][0]["type"])
    table = api.table(position={"hands": [["7C", "9D"], ["8C"]], "trump": "H"})
    assert games.Game().validate(table.view(0)) == {}
    record = table.read("/record")
    assert audit.Record().validate(record) == {}
    seen |= {event["type"] for event in record["events"]}
    ring, table = keyring(api), hosted(api, players=2, signatures=True, visibility="public")
    assert games.Game().validate(table.created) == {}
    try_join(table, ring, name="Signer", public_key=public_key(0))
    table.join("Rival")
    signed(table, 0, "resign")
    assert tables.Rematch().validate(table.read("/rematch", 0)) == {}
    table = hosted(api)
    invite(table, 0, ring)
    assert tables.Freed().validate(free(table, 0, table.host).json()) == {}
    api.delete(table.url, headers=table.host)
    listed = api.get("/v1/keyring/games", headers=ring).json()
    assert listed["games"] and keyrings.KeyringGameList().validate(listed) == {}
    assert feeds.FeedPage().validate(page(api, ring)) == {}
    seen |= {event["type"] for event in page(api, ring)["events"] + table.events()}
    seen |= events_of_a_table_that_runs_itself(api)
    for table in tables_with_every_effect(api):
        assert games.Game().validate(table.view(0)) == {}
        assert audit.Record().validate(table.read("/record")) == {}
        seen |= {event["type"] for event in table.events()}
    for path, schema in (("presets", catalogue.PresetList), ("rules", catalogue.RuleList)):
        assert schema().validate(api.get(f"/v1/{path}?revision=3").json()) == {}
    assert seen == EVENT_CLASSES.keys()


def events_of_a_table_that_runs_itself(api):
    ring, clock = keyring(api), {"seconds_per_move": 60, "on_timeout": "autoplay"}
    setup = {"hosted": True, "rules": {"players": 3}, "min_players": 2, "reference": "chat"}
    table = created_by(api, ring, **setup, **clock)
    lists = [api.get("/v1/keyring/games", headers=ring).json()]
    for user in ("ann", "bob"):
        join_with(ring, table, reference=user)
    started = start(table, ring).json()
    assert games.Game().validate(started) == {}
    api.skip(61)
    api.service.timekeeper.tick()
    lists.append(api.get("/v1/keyring/games", headers=ring).json())
    table.act(started["round"]["turn"], "come_back")
    table.act(0, "resign")
    api.post(f"{table.url}/rematch?seat=0", headers=ring)
    news = page(api, ring, views="true")
    assert news["views"] and news["rematches"] and feeds.FeedPage().validate(news) == {}
    assert [keyrings.KeyringGameList().validate(each) for each in lists] == [{}, {}]
    stats = api.get("/v1/keyring/stats", headers=ring).json()
    assert stats["players"] and keyrings.KeyringStats().validate(stats) == {}
    assert audit.Record().validate(table.read("/record")) == {}
    return {event["type"] for event in news["events"]}


def test_response_schemas_and_growing_enums_are_open_and_request_schemas_closed():
    schemas = read_contract()["components"]["schemas"]
    for name in ("Game", "Round", "Rules", "DefendedData", "Record", "Problem"):
        assert "additionalProperties" not in schemas[name]
    for name in ("NewGame", "RulesChoice", "AttackAction"):
        assert schemas[name]["additionalProperties"] is False
    assert "enum" not in schemas["Rules"]["properties"]["preset"]
    assert "classic" in schemas["RulesChoice"]["properties"]["preset"]["enum"]


@on_one_store
def test_a_link_points_only_at_what_every_reply_has(api):
    waiting, playing = api.create(), api.table(deals=KNOWN_DEAL)
    replies = {
        "create_game": [waiting.created],
        "join_game": [waiting.join("North"), waiting.join(bot="steady")],
        "get_game": [playing.view(), playing.view(0), playing.view(1)],
        "act": [playing.act(0, "resign")],
        "list_games": [api.get("/v1/games").json()],
        "list_public_events": [page(api)],
        "list_keyring_events": [page(api, keyring(api))],
        "list_rules": [api.get("/v1/rules").json()],
    }
    for name, links in LINKS.items():
        for pointer in re.findall(r'\$response\.body#/([^"]+)', json.dumps(links)):
            for part in replies[name]:
                for key in pointer.split("/"):
                    part = dict(enumerate(part)) if isinstance(part, list) else part or {}
                    key = int(key) if key.isdecimal() else key
                    assert key in part, f"{name} links to {pointer}"
                    part = part[key]


def test_a_stream_has_the_item_type_of_the_events_beside_it(monkeypatch):
    class FeedEvent(Schema):
        """An event with its game."""

    class Feed(Schema):
        events = fields.List(fields.Nested(FeedEvent))

    page = Operation(print, "Events", "GET", "/v1/feed/events", Feed)
    stream = Operation(print, "Events", "GET", "/v1/feed/stream", "text/event-stream")
    monkeypatch.setattr(streams, "OPERATIONS", [page, stream])
    message = streams.stream_schema(stream, Components())["oneOf"][1]["properties"]
    assert message["data"]["contentSchema"] == {"$ref": "#/components/schemas/FeedEvent"}
    assert message["id"] == {"type": "string"}


@on_one_store
def test_every_example_of_a_request_works_at_the_table_of_the_first_examples(api):
    first = {name: next(iter(named.values()))["value"] for name, named in REQUESTS.items()}
    for example in REQUESTS["create_game"].values():
        for joiner in REQUESTS["join_game"].values():
            assert api.create(**example["value"]).join(**joiner["value"])["seat"] == 0
    for example in REQUESTS["act"].values():
        table = api.create(**first["create_game"])
        table.join(**first["join_game"])
        table.join(**REQUESTS["join_game"]["bot"]["value"])
        assert table.act(0, example["value"])["events"]


def test_every_error_response_has_an_example_of_each_code_that_it_lists():
    for error in error_responses(read_contract()):
        where = f"{error.status} of {error.method} {error.path}"
        assert error.codes and set(error.examples) == set(error.codes), where
        for code, body in error.examples.items():
            assert (body["code"], body["status"]) == (code, error.status), where
            assert status.Problem().validate(body) == {}, where
        assert all("example" in header for header in error.headers.values()), where


def test_every_known_code_is_listed_and_has_an_example_and_more_codes_are_allowed():
    contract = read_contract()
    schema = contract["components"]["schemas"]["Problem"]
    code = schema["properties"]["code"]
    assert re.findall(r"`(\w+)`", code["description"]) == list(PROBLEMS) and "enum" not in code
    shown = {code for error in error_responses(contract) for code in error.examples}
    in_prose = re.findall("```json(.*?)```", schema["description"], re.DOTALL)
    assert shown | {json.loads(text)["code"] for text in in_prose} == PROBLEMS.keys()


def test_each_operation_shows_a_refusal_of_its_own():
    details = [
        error.examples["rule_violation"]["detail"]
        for error in error_responses(read_contract())
        if "rule_violation" in error.codes and error.operation["operationId"] != "join_rematch"
    ]  # which is refused in the words of any other join
    assert len(set(details)) == len(details) > 1


def test_the_created_games_example_has_its_own_location():
    created = read_contract()["paths"]["/v1/games"]["post"]["responses"]["201"]
    game = created["content"]["application/json"]["example"]
    assert created["headers"]["Location"]["example"] == f"/v1/games/{game['id']}"


def nullable_request_fields():
    schemas = read_contract()["components"]["schemas"]
    return {
        f"{name}.{field}": about
        for name, schema in schemas.items()
        if schema.get("additionalProperties") is False
        for field, about in schema["properties"].items()
        if "null" in about.get("type", ())
    }


@on_one_store
def test_a_null_that_differs_from_leaving_the_field_out_has_a_warning(api):
    """Some generated clients send null for every nullable field that was not given."""
    deck = KNOWN_DEAL[0]["deck"]
    position = {"hands": [["7C"], ["8C"]], "trump": "H"}
    requests = {
        "RulesChoice.max_attacks": lambda null: {"rules": {"preset": "podkidnoy", **null}},
        "NewGame.seconds_per_move": lambda null: null,
        "NewGame.min_players": lambda null: {"hosted": True, **null},
        "ArrangedDeal.dealer": lambda null: {"deals": [{"deck": deck, **null}]},
        "NewPair.defense": lambda null: {
            "position": {**position, "table": [{"attack": "6C", **null}]}
        },
    }
    nullable = nullable_request_fields()
    assert requests.keys() == nullable.keys()

    def game_of(request):
        created = api.create(**request).events()[0]["data"]
        return {name: value for name, value in created.items() if name not in ("id", "commitment")}

    for name, request in requests.items():
        differs = game_of(request({name.partition(".")[2]: None})) != game_of(request({}))
        assert differs == ("`from_dict`" in nullable[name]["description"]), name
    unlimited = api.create(rules={"preset": "podkidnoy", "max_attacks": None})
    assert unlimited.created["rules"]["max_attacks"] is None
