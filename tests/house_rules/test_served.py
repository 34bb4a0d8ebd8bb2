"""The example packs at a listening server, with the clients and commands that follow its games."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from durak import notation
from durak.rules.packs import LOADED
from durak_api import Client, verify
from scripts.harness.server import Server
from tests.support.api import Http, on_one_store, problem
from tests.support.cli import durak
from tests.support.hosting import keyring, try_join
from tests.support.house_rules import (
    ALL_THREE,
    ALONE_AND_TOGETHER,
    DEAL,
    FILES,
    NEW_DEAL,
    SWAP,
    tables_with_every_effect,
)
from tests.support.js_verifier import js_reports
from tests.support.together import eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    env = {"DURAK_RULE_PACKS": ",".join(FILES), "DURAK_BOT_PAUSE_SECONDS": "0"}
    with Server(str(folder / "durak.db"), folder, env=env) as running:
        yield running


@pytest.fixture
def club(start_api, example_packs):
    return start_api(rule_packs=",".join(example_packs), bot_pause_seconds=3600)


@pytest.mark.slow
@ALONE_AND_TOGETHER
def test_signing_bots_play_a_game_that_is_verified_replayed_and_written(
    server, names, example_packs, tmp_path
):
    rules = {**ALL_THREE, "packs": names, "points_to_win": 1}
    with Client(server.url) as client, ThreadPoolExecutor(2) as pool:
        game = client.create_game(rules, deals=DEAL * 2, signatures=True)["id"]
        seats = [client.join(game, name, signing_key=name * 64) for name in "ab"]
        if "new-deal" in names:
            seats[1].act(NEW_DEAL)
        ends = list(pool.map(play_or_resign, seats))
        record = client.record(game)
    signed = {e["data"]["action"] for e in record["events"] if e["type"] == "action_signed"}
    assert ("house swap-trump 6H" in signed) == ("swap-trump" in names)
    assert ("house new-deal" in signed) == ("new-deal" in names)
    for report in (verify(record, packs=example_packs).to_json(), *js_reports([record])):
        assert report["failure"] is None
        assert "signed_move" in {finding["check"] for finding in report["proved"]}

    (tmp_path / "game.json").write_text(json.dumps(record))
    text = durak("export", game, "--db", server.db, "--format", "notation").stdout
    assert list(notation.read(text, packs=example_packs).winners) == ends[0]["winners"]
    told = durak("replay", tmp_path / "game.json").stdout
    LOADED.clear()
    assert durak("replay", tmp_path / "game.json").stdout == told
    assert ("a makes the house move swap-trump" in told) == ("swap-trump" in names)
    assert ("Round 1 is voided" in told) == ("new-deal" in names)


def play_or_resign(seat):
    try:
        return seat.play(house_move_or_first)
    except Exception:
        seat.act("resign")  # or the other seat would wait for ever
        raise


def house_move_or_first(view, events):
    """An ordinary bot, which posts back one of its legal actions."""
    legal = view["you"]["legal_actions"]
    return legal[-1] if legal[-1]["type"] == "house" else legal[0]


@pytest.mark.slow
@ALONE_AND_TOGETHER
def test_the_servers_three_bots_play_a_game(server, names, example_packs):
    with Client(server.url) as client:
        game = client.create_game({**ALL_THREE, "packs": names, "players": 3, "points_to_win": 1})
        for bot in ("random", "steady", "expert"):
            client.add_bot(game["id"], bot)
        eventually(lambda: client.view(game["id"])["status"] == "finished")
        record = client.record(game["id"])
    assert verify(record, packs=example_packs).valid and js_reports([record])[0]["valid"]


@pytest.mark.slow
def test_the_terminal_offers_a_house_move_in_the_packs_words_and_survives_a_typo(server, tmp_path):
    with Http(server.url) as http:
        table = http.create(rules=ALL_THREE, deals=DEAL)
        table.join("North")
        typed = "house swap\nhouse new-deal 6C\nhouse\ncome_back\nhouse new-deal\nq\n"
        link = f"{server.url}/#/game/{table.id}"
        done = durak("play", link, input=typed, env={"DURAK_HOME": str(tmp_path)})
    assert done.exit_code == 0, done.output
    for told in (
        "1) Ask for a new deal",
        "Name one of the house moves of this table: swap-trump, new-deal.",
        "new-deal takes no card.",
        "Nobody is ever away at this table",
        "Round 1 is voided.",
    ):
        assert told in done.output


def test_every_effect_is_stored_and_read_again_by_a_server_without_the_packs(club, start_api, db):
    tables = tables_with_every_effect(club)
    records = [table.read("/record") for table in tables]
    assert [p["score"] for p in tables[1].view()["players"]] == [2, 0]
    assert durak("audit", "--db", db).exit_code == 0
    LOADED.clear()
    bare = start_api()
    assert [table.through(bare).read("/record") for table in tables] == records
    assert tables[0].through(bare).view(version=9)["round"]["trump_card"] == "6H"


@on_one_store
def test_a_refused_or_malformed_house_move_says_why(club):
    table = club.table(rules=ALL_THREE, deals=DEAL)
    assert table.view()["house_moves"] == [
        {"move": "swap-trump", "button": "Swap for the trump card"},
        {"move": "new-deal", "button": "Ask for a new deal"},
    ]
    refusal = problem(table.post(1, SWAP), 409, "rule_violation")
    assert club.get(f"/v1/rules/{refusal['rule']}").json()["id"] == "house-move-in-turn"
    unknown = problem(table.post(0, SWAP | {"move": "cheat"}), 409, "not_applicable")
    assert "swap-trump, new-deal" in unknown["detail"]
    problem(table.post(0, {"type": "house"}), 422, "invalid_field")
    problem(club.table().post(0, NEW_DEAL), 409, "not_applicable")


@on_one_store
def test_a_move_meant_for_a_voided_deal_does_not_land_in_the_next(club):
    table = club.table(rules=ALL_THREE, deals=DEAL * 2)
    table.act(1, NEW_DEAL)
    problem(table.post(0, "attack 9S", expected_bout=1), 409, "stale_version")


@on_one_store
def test_a_client_of_revision_2_is_not_offered_these_packs(club):
    def offered(revision):
        return [
            pack["name"] for pack in club.get(f"/v1/presets?revision={revision}").json()["packs"]
        ]

    assert (offered(2), offered(3)) == ([], ALL_THREE["packs"])


@on_one_store
def test_a_bot_that_leads_leaves_time_to_ask_for_a_new_deal_which_is_no_round_played(club):
    ring, table = keyring(club), club.create(rules=ALL_THREE, deals=DEAL)
    table.join(bot="steady")
    table.tokens[1] = try_join(table, ring, name="Ann").json()["token"]
    assert table.events(after=7, wait=0.5) == []
    table.act(1, NEW_DEAL)
    assert club.get("/v1/keyring/stats", headers=ring).json()["rounds"] == 0
