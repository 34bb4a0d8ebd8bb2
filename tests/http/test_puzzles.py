import json

import pytest

from durak import Game, imagine, make_bot, solve
from durak.notation import write
from durak_api import Client, verify
from durak_api.audit.format.record import record_of_game
from tests.support.api import KNOWN_DEAL, on_one_store, problem
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.js_verifier import js_reports
from tests.support.records import SIGNER, first, forged

POSITION = {"hands": [["7C", "9D"], ["7D", "8C"]], "trump": "H"}
PUZZLE = {"rules": {"preset": "podkidnoy"}, "position": POSITION}
WITH_PILE = {"hands": ["7C 9D", "7D 8C AS"], "pile": "KC QC 6H", "table": "6S/7S", "scores": [1, 2]}


def best_move(view, events):
    return solve(imagine(view, events, seed=0)).best_moves[0]


@pytest.mark.slow
def test_a_puzzle_is_won_against_the_expert_and_its_record_verifies(shared_server):
    with Client(shared_server.url) as client:
        game = client.create_game("podkidnoy", position={**POSITION, "hands": ["7C 9D", "7D 8C"]})
        seat = client.join(game["id"], "Solver")
        client.add_bot(game["id"], "expert")
        final = seat.play(best_move)
    assert (final["arranged"], final["winners"], final["last_result"]["durak"]) == (True, [0], 1)
    checked = durak("verify", f"{shared_server.url}/v1/games/{game['id']}")
    assert checked.exit_code == 0 and "The creator chose the position" in checked.output


def test_a_puzzle_survives_a_restart_and_its_blunder_is_found_and_told(start_api, tmp_path):
    table = start_api().table(**PUZZLE)
    table.act(0, "attack 7C")
    table = table.through(start_api())
    table.act(1, "defend 8C")
    assert table.play()["status"] == "finished"
    mistake = table.read("/analysis")["rounds"][0]["mistakes"][0]
    assert (mistake["played"]["card"], mistake["better"]["card"]) == ("7C", "9D")
    (path := tmp_path / "record.json").write_text(table.get("/record").text)
    told = durak("replay", path, "--analyze").output
    assert "Player 1 holds 7♦ 8♣" in told and "Better: attack 9♦" in told
    assert "Player 1 holds" not in durak("replay", path, "--seat", 0).output


def test_a_puzzle_is_listed_only_for_clients_that_know_positions(api):
    table = api.create(**PUZZLE, visibility="public")
    assert api.get("/v1/games").json()["games"] == []
    [listed] = api.get("/v1/games", params={"revision": 2}).json()["games"]
    assert (listed["id"], listed["arranged"]) == (table.id, True)
    assert table.events()[0]["data"]["position"]["hands"] == POSITION["hands"]


@on_one_store
def test_a_bad_position_is_refused_with_its_cause(api):
    def refused(status, code, deals=(), **change):
        body = {"position": POSITION | change, "deals": deals}
        return json.dumps(problem(api.post("/v1/games", json=body), status, code))

    assert "repeats 7C" in refused(409, "rule_violation", discard=["7C"])
    assert "not both" in refused(409, "rule_violation", deals=KNOWN_DEAL)
    beaten = [{"attack": "AS", "defense": "6S"}]
    assert "defense-must-beat" in refused(409, "rule_violation", table=beaten)
    assert "a suit or a card" in refused(422, "invalid_field", trump="hearts")
    no_trump = api.post("/v1/games", json={"position": {"hands": POSITION["hands"]}})
    assert "give a suit" in problem(no_trump, 409, "not_applicable")["detail"]


def puzzle_record(moves):
    game = Game.from_position("podkidnoy", **WITH_PILE)
    for _ in range(moves):
        if not game.over:
            game.play(game.legal_actions[0])
    return record_of_game(game, SIGNER)


def test_both_verifiers_accept_a_puzzle_and_claim_nothing_of_a_shuffle():
    records = [puzzle_record(moves) for moves in (0, 3, 100)]
    assert records[-1]["format"] == "durak-record/2"
    for record, second in zip(records, js_reports(records), strict=True):
        report = verify(record)
        assert report.valid and second["valid"]
        assert {found.check for found in report.proved} == {"chain", "signature", "rules"}
        assert {found.check for found in report.not_proved} == {"position", "key", "receipt"}
        assert {found["check"] for found in second["proved"]} == {"chain", "signature"}
        assert "position" in {found["check"] for found in second["notProved"]}


def test_both_verifiers_catch_a_puzzle_that_departs_from_its_position():
    changes = [
        lambda events: first(events, "position_set")["data"].update(trump="6D"),
        lambda events: first(events, "cards_drawn")["private"]["cards"].reverse(),
        lambda events: events[0]["data"].pop("position"),
        lambda events: events[0]["data"].update(position=None),
        lambda events: events[0]["data"]["position"].pop("table"),
    ]
    records = [forged(puzzle_record(100), change) for change in changes]
    assert [verify(record).valid for record in records] == [False] * len(changes)
    assert [report["valid"] for report in js_reports(records)] == [False] * len(changes)


@pytest.mark.parametrize("content", [PUZZLE, {"rules": "podkidnoy", **POSITION}])
def test_the_solve_command_reads_a_request_or_a_bare_position(content, tmp_path):
    (path := tmp_path / "puzzle.json").write_text(json.dumps(content), "utf-8-sig")
    done = durak("solve", path)
    assert done.exit_code == 0 and done.output.endswith("Value: win for seat 0\nBest: attack 9♦\n")
    best = json.loads(durak("solve", path, "--json").output)["best_moves"]
    assert best == [{"type": "attack", "card": "9D"}]


@pytest.mark.parametrize(
    ("content", "exit_code", "said"),
    [
        ({"hands": ["6C", "7C", "8C"], "trump": "H"}, 1, "unknown, since more than two"),
        ({**POSITION, "atacker": 1}, 2, "'atacker' is no part of a position"),
        ({**PUZZLE, "rule": "basic"}, 2, "'rule' is no part of a request"),
        ({**POSITION, "rules": 3}, 2, "name of a preset"),
        ({**POSITION, "pile": "7C 6H"}, 2, "repeats 7C"),
        ({}, 2, "has no position"),
        ('{"hands": ', 2, "not JSON"),
    ],
)
def test_the_solve_command_says_why_it_has_no_answer(content, exit_code, said):
    done = durak("solve", "-", input=content if isinstance(content, str) else json.dumps(content))
    assert done.exit_code == exit_code and said in done.output


def test_the_solve_command_solves_a_written_game_where_it_stops():
    game, before_bouts = Game({"preset": "podkidnoy", "deck_size": 24}, seed=3), []
    for _ in as_long_as(lambda: not game.rounds_ended):
        if not game.view()["round"]["table"]:
            before_bouts.append(game.copy())
        game.play(make_bot("steady")(game.view(game.turn), []))
    *lines, bout, _ = (line for line in write(game).splitlines() if not line.startswith("#"))
    lead = bout.split(",")[0]
    before_bouts[-2].play(f"attack {lead.split()[-1]}")
    solved = solve(before_bouts[-2])
    answer = json.loads(durak("solve", "-", "--json", input="\n".join([*lines, lead])).output)
    assert answer["value"] == solved.value != "unknown"
    assert answer["best_moves"] == [move.to_json() for move in solved.best_moves]
