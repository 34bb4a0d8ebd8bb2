import json
import random
import re

import pytest
import schemathesis
import yaml
from marshmallow import Schema, fields

from durak.model.events import EVENT_CLASSES
from durak_api.http.operation import Operation
from durak_api.http.schemas import audit, catalogue, feeds, games, keyrings, tables
from scripts.contract import streams
from scripts.contract.components import Components
from scripts.contract.first_move import REQUESTS
from scripts.contract.links import LINKS
from scripts.generate import GENERATED, ROOT
from scripts.random_play import random_rules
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
    document = yaml.load(CONTRACT.read_bytes(), yaml.CSafeLoader)
    described = {op["operationId"] for path in document["paths"].values() for op in path.values()}
    routed = {r.endpoint for r in api.app.url_map.iter_rules() if r.rule.startswith("/v1")}
    assert routed < described
    events = document["components"]["schemas"]["Event"]["discriminator"]["mapping"]
    assert events.keys() == EVENT_CLASSES.keys()


@on_one_store
def test_responses_have_the_fields_of_their_schemas_and_no_others(api):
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
    schemas = yaml.load(CONTRACT.read_bytes(), yaml.CSafeLoader)["components"]["schemas"]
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
