"""Rule packs at a server, and in the commands that read its games."""

import json
from contextlib import chdir

import pytest

from durak.rules.packs import LOADED
from durak_api import verify
from tests.support.api import Http, on_one_store, problem
from tests.support.cli import durak, durak_process
from tests.support.packs import DEAL, FRAGILE, changed
from tests.support.together import eventually

CHOSEN = {"packs": ["spades"], "points_to_win": 1}


@pytest.mark.slow
def test_the_documented_pack_is_served_played_listed_cited_and_verified(
    write_pack, sqlite_db, start_server, tmp_path
):
    write_pack()
    server = start_server(sqlite_db, env={"DURAK_RULE_PACKS": "spades"})
    with Http(server.url) as http:
        table = http.table(rules=CHOSEN, deals=DEAL)
        table.act(0, "attack 9S")
        refusal = problem(table.post(1, "defend 7H"), 409, "rule_violation")
        assert (refusal["rule"], refusal["sentence"]) == (
            "spades-need-spades",
            "A spade can be beaten only by a spade.",
        )
        assert http.get("/v1/rules/spades-need-spades").json()["sentence"] == refusal["sentence"]
        assert 'id="spades-need-spades"' in http.get("/rules").text
        for query, listed in [(f"game={table.id}", True), ("revision=2", True), ("", False)]:
            ids = [rule["id"] for rule in http.get(f"/v1/rules?{query}").json()["rules"]]
            assert ("spades-need-spades" in ids) == listed
        assert http.get("/v1/presets?revision=2").json()["packs"] == table.view()["packs"]

        bots = http.create(rules={**CHOSEN, "players": 3, "deck_size": 24})
        for bot in ("random", "steady", "expert"):
            bots.join(bot=bot)
        eventually(lambda: bots.view()["status"] == "finished")
        (tmp_path / "game.json").write_bytes(bots.get("/record").content)
        (tmp_path / "unfinished.json").write_bytes(table.get("/record").content)
        problem(bots.get("/analysis"), 409, "not_applicable")

    def run(*arguments):
        """Each command starts as a process of its own would, with no pack loaded."""
        LOADED.clear()
        with chdir(tmp_path):
            return durak(*arguments)

    checked = durak_process("verify", "game.json", "--rule-pack", "spades", cwd=tmp_path)
    assert checked.returncode == 0 and "with the pack spades 1" in checked.stdout
    unchecked = run("verify", "game.json")
    assert unchecked.exit_code == 2 and "moves cannot be checked" in unchecked.stderr
    for name, line in (("game.json", "The game is over"), ("unfinished.json", "attacks with 9")):
        told, trusted = run("replay", name, "--rule-pack", "spades.py"), run("replay", name)
        assert (told.exit_code, trusted.exit_code, told.stderr) == (0, 0, "")
        assert line in told.stdout and trusted.stdout == told.stdout
        assert "not loaded" in trusted.stderr
    audits = [run("audit", "--db", sqlite_db, *flags) for flags in ((), ("--rule-pack", "spades"))]
    assert [(done.exit_code, done.stdout.count("UNCHECKED")) for done in audits] == [
        (2, 2),
        (0, 0),
    ]


@on_one_store
def test_a_record_that_breaks_a_packs_rule_is_invalid_under_that_rule(write_pack, start_api):
    lenient = changed("sight.against.endswith", "sight.pile_count == 0 and sight.against.endswith")
    table = start_api(rule_packs=write_pack(lenient, "lenient")).table(rules=CHOSEN, deals=DEAL)
    for seat, move in ((0, "attack 9S"), (1, "defend 7H"), (0, "resign")):
        table.act(seat, move)
    record = table.read("/record")
    write_pack()
    failure = verify(record, packs=["spades"]).failure
    assert (failure.version, failure.rule) == (9, "spades-need-spades")


@on_one_store
def test_a_tampered_record_is_invalid_even_without_its_pack(write_pack, start_api, tmp_path):
    record = start_api(rule_packs=write_pack()).table(rules=CHOSEN).read("/record")
    LOADED.clear()
    record["events"][1]["data"]["name"] = "Someone else"
    assert verify(record).failure.check == "chain"


def test_a_pack_that_raises_in_play_damages_no_game_and_no_other_table(
    write_pack, start_api, db, tmp_path, caplog
):
    api = start_api(rule_packs=write_pack(FRAGILE))
    table, abandoned = (api.table(rules=CHOSEN, deals=DEAL) for _ in range(2))
    plain, with_bot = api.table(deals=DEAL), api.create(rules=CHOSEN, deals=DEAL)
    with_bot.join("Person")
    with_bot.join(bot="steady")
    (tmp_path / "fail").touch()
    for each in (table, abandoned, plain, with_bot):
        each.act(0, "attack 9S")

    fault = problem(table.post(1, "defend 10S", key="k"), 500, "rule_pack_fault")
    assert "spades-need-spades" in fault["detail"] and "secret" not in fault["detail"]
    assert (table.view()["version"], table.view(1)["you"]["pack_fault"]) == (8, fault["detail"])
    assert table.view(0)["round"]["turn"] == 1  # nothing tells the others what the pack saw
    eventually(lambda: "no bot can play" in caplog.text)
    plain.act(1, "defend 7H")
    assert abandoned.act(1, "resign")["game"]["winners"] == [0]
    assert api.get("/readyz").status_code == 200

    (tmp_path / "fail").unlink()
    table.act(1, "defend 10S", key="k")
    restarted = with_bot.through(start_api(rule_packs="spades"))
    assert restarted.events(after=8, wait=30)[0]["type"] == "defended"
    assert durak("audit", "--db", db).exit_code == 0


def test_a_server_without_the_pack_shows_its_games_and_starts_none(write_pack, start_api, db):
    table = start_api(rule_packs=write_pack()).table(rules=CHOSEN, deals=DEAL, visibility="public")
    table.act(0, "attack 9S")
    record = table.read("/record")
    LOADED.clear()
    bare = start_api()
    table = table.through(bare)
    assert table.read("/record") == record
    assert table.view(1)["round"]["table"] == [{"attack": "9S", "defense": None}]
    assert "not loaded" in problem(table.post(1, "take"), 500, "rule_pack_fault")["detail"]
    assert durak("store", "rebuild", "--db", db).exit_code == 0
    assert len(bare.get("/v1/games?revision=2").json()["games"]) == 1
    for name in ("spades", "os"):
        problem(bare.post("/v1/games", json={"rules": {"packs": [name]}}), 409, "not_applicable")
    problem(bare.post("/v1/games", json={"rules": {"packs": ["../x"]}}), 422, "invalid_field")


@pytest.mark.slow
def test_rules_test_passes_a_sound_pack_and_a_server_refuses_an_unsound_one(write_pack, tmp_path):
    passed = durak("rules", "test", write_pack(), "--rounds", 30)
    assert (passed.exit_code, passed.output) == (
        0,
        "The pack spades 1, with 1 rule, passes 2 examples and 30 random rounds.\n",
    )
    write_pack(changed("defend 10S, take", "take"), "wrong")
    for command in (("rules", "test"), ("serve", "--port", 0, "--rule-pack")):
        refused = durak_process(*command, "wrong", cwd=tmp_path)
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert "The pack spades 1 is refused. The example 'A higher spade'" in refused.stderr


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.slow
def test_the_arena_plays_under_a_pack(write_pack, tmp_path, workers):
    write_pack()
    flags = ("--rounds", 4, "--nodes", 200, "--workers", workers, "--json", "--save", "out")
    done = durak_process("arena", "expert", "steady", "--rule-pack", "spades", *flags, cwd=tmp_path)
    assert json.loads(done.stdout)["rules"]["packs"] == ["spades"]
    assert "not exact here" in done.stderr
    assert verify(tmp_path / "out/round-0001.json", packs=["spades"]).valid


@pytest.mark.slow
def test_a_person_plays_under_a_pack_in_the_terminal(write_pack, tmp_path, sqlite_db, start_server):
    write_pack()
    server = start_server(sqlite_db, env={"DURAK_RULE_PACKS": "spades"})
    here = {"cwd": tmp_path, "env": {"DURAK_HOME": str(tmp_path)}, "input": "rules\nq\n"}
    for flags in (
        ("--rule-pack", "spades"),
        (server.url, "--bot", "steady", "--rule", "packs=spades"),
    ):
        assert (
            "A spade can be beaten only by a spade." in durak_process("play", *flags, **here).stdout
        )
    without = durak_process("play", **here)
    assert (without.returncode, "which is not loaded" in without.stderr) == (1, True)
