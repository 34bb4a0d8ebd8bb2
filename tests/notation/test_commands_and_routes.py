import json
import re
from pathlib import Path

import pytest

from durak import Game
from durak.notation import check, read, write
from durak_api.application.game_stream import EVENTS_PER_PAGE
from durak_api.audit.format.record import record_of_game, record_text
from durak_api.audit.format.signing import Signer
from durak_api.http.routes import audit as audit_routes
from durak_api.http.schemas.notation import CheckReport
from durak_api.service import pacing
from durak_api.util.printable import told_apart
from tests.support.api import deal_of, on_one_store, problem
from tests.support.bounded import as_long_as
from tests.support.cli import durak
from tests.support.written import EXAMPLE, PAGE, cards_and_results, changed

ILLEGAL = changed("defend 10C", "defend KH")
TEXT = {"Content-Type": "text/plain"}


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text, name="game.durak", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return name

    return save


def test_the_documented_command_prints_what_the_page_says(saved):
    command, output = re.search(r"```console\n\$ durak (.*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    saved(EXAMPLE)
    done = durak(*command.split())
    assert (done.exit_code, done.output) == (0, output)


def test_check_judges_every_file_and_an_illegal_one_decides_the_exit_code(saved):
    legal, illegal, unreadable = saved(EXAMPLE), saved(ILLEGAL, "b"), saved("Rules", "c")
    done = durak("check", unreadable, illegal, legal)
    assert done.exit_code == 1
    assert re.search(r"Line 9, South defend KH: .* \[defense-must-beat\]", done.output)
    done = durak("check", "--json", legal, "missing", "-", input=EXAMPLE)
    verdicts = [json.loads(line)["verdict"] for line in done.output.splitlines()]
    assert (done.exit_code, verdicts) == (2, ["legal", "unreadable", "legal"])


def test_check_loads_a_pack_and_says_when_the_text_does_not_use_it(saved, write_pack):
    flag, text = ["--rule-pack", write_pack()], "Rules: basic\nPlayers: A, B\nTrump: AH\n"
    text += "A attack 9S, B defend 10H"
    assert "add packs=spades" in durak("check", saved(text), *flag).output
    name = saved(changed("basic", "basic packs=spades", text))
    assert [durak("check", name, *flags).exit_code for flags in (flag, [])] == [1, 2]


@pytest.mark.parametrize("command", ["check", "replay"])
@pytest.mark.parametrize("last_move", ["take", "resign", "attack 9H", "tkae"])
def test_names_from_a_file_stay_text_in_a_terminal(saved, command, last_move):
    text = changed("take", last_move).replace("North", '"\\u001b[2J[red]\\u202eN"')
    output = durak(command, saved(text), color=True).output
    assert "\\x1b[2J[red]\\u202eN" in output
    assert "\x1b[2J" not in output and "\u202e" not in output


def test_replay_tells_a_written_game_and_invents_no_card(saved):
    name = saved(EXAMPLE, encoding="utf-16")
    told = durak("replay", name).output
    for line in ("South holds 10♣ J♦ ? ? ? ?", "North draws 9♥ Q♣", "South draws ? ?"):
        assert line in told
    assert "9♥" not in durak("replay", name, "--seat", 1).output
    assert "score 0): ? ? ? ?\n" in durak("replay", name, "--at", 13).output
    assert "score 0): 10♣ J♦ ? ? ? ?\n" in durak("replay", name, "--at", 7, "--seat", 1).output
    assert durak("replay", name, "--at", 99).exit_code == 2

    stopped = durak("replay", "-", input=ILLEGAL)
    assert stopped.exit_code == 1 and "beats 9♦ with J♦" in stopped.output
    assert "defense-must-beat" in stopped.output
    assert durak("replay", saved(changed("take", "tkae"))).exit_code == 2


def test_a_written_game_is_analysed_as_its_record_is(saved):
    game = Game({"deck_size": 24, "points_to_win": 1, "defense": "any_card"}, seed=3)
    for _ in as_long_as(lambda: not game.over):
        game.play(game.legal_actions[0])
    record = record_text(record_of_game(game, Signer.generate()))
    of_record, of_text = (
        re.findall(r"(?:\?\? This|Analysis:).*", durak("replay", saved(text), "--analyze").output)
        for text in (record, write(game))
    )
    assert of_text == of_record and len(of_text) > 1


@on_one_store
def test_the_route_checks_translates_and_stores_nothing(api):
    def checked(text, **query):
        reply = api.post("/v1/check", content=text, headers=TEXT, params=query)
        assert reply.status_code == 200 and CheckReport().validate(reply.json()) == {}
        return reply.json()

    verdicts = [checked(text)["verdict"] for text in (EXAMPLE, ILLEGAL, b"\xff", "")]
    assert verdicts == ["legal", "illegal", "unreadable", "unreadable"]
    fault, rule = checked(ILLEGAL, lang="ru")["fault"], "/v1/rules/defense-must-beat"
    assert (fault["line"], fault["move"]) == (9, "South defend KH")
    assert fault["sentence"] == api.get(f"{rule}?lang=ru").json()["sentence"]
    assert fault["sentence"] != api.get(rule).json()["sentence"]
    as_file = {"Content-Type": "application/octet-stream"}
    assert api.post("/v1/check", content=EXAMPLE, headers=as_file).json() == checked(EXAMPLE)
    assert list(api.service.store.game_ids()) == []
    problem(api.post("/v1/check", json=EXAMPLE), 415, "unsupported_media_type")
    problem(api.post("/v1/check", content="#" * 65537, headers=TEXT), 413, "body_too_large")


@on_one_store
def test_checks_are_rate_limited(start_api):
    api = start_api(rate_limit=True, analysis_limit="1/hour")
    assert api.post("/v1/check", content=EXAMPLE, headers=TEXT).status_code == 200
    problem(api.post("/v1/check", content=EXAMPLE, headers=TEXT), 429, "rate_limited")


@on_one_store
def test_a_servers_ended_rounds_are_written_and_read_again(api, db, saved, monkeypatch):
    table = api.create(rules={"deck_size": 24, "defense": "any_card"})
    for _ in range(2):
        table.join("Ж, #9C")
    problem(table.get("/record", format="notation"), 409, "round_not_ended")
    table.play(until=lambda view: (view["last_result"] or {}).get("round") == 2)
    reply = table.get("/record", format="notation")
    assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
    ended = cards_and_results(table.read("/record")["events"])[:-3]  # less the third deal
    assert cards_and_results(read(reply.content).events())[:-3] == ended
    assert reply.text.count("Trump:") == 2
    assert table.get("/record", format="record").content == table.get("/record").content

    monkeypatch.setattr(audit_routes, "_MOST_EVENTS_SENT_WHOLE", 10)
    streamed = table.get("/record", format="notation")
    assert "Content-Length" not in streamed.headers and streamed.content == reply.content

    export = ["export", table.id, "--db", db, "--format", "notation"]
    assert durak(*export).stdout_bytes == reply.content
    assert durak(*export, "-o", saved("")).exit_code == 0
    assert Path("game.durak").read_bytes() == reply.content
    assert durak("export", "--db", db, "--format", "notation").exit_code == 2

    pauses = []
    monkeypatch.setattr(pacing, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(pacing, "give_way", lambda: pauses.append(None))
    assert api.post("/v1/check", content=reply.content, headers=TEXT).json()["verdict"] == "legal"
    assert len(pauses) >= len(ended) // EVENTS_PER_PAGE > 0


@on_one_store
@pytest.mark.parametrize("leaving", ["ends_game", "plays_on"])
def test_a_loss_on_time_is_written_and_the_report_trusts_the_clock(api, leaving):
    hands = ["7C 6H 9C 10C JC QC", "8C 7H 7D 9D 10D JD", "6S 7S 8S 9S 10S JS"]
    rules = {"preset": "podkidnoy", "players": 3, "leaving": leaving}
    table = api.table(rules=rules, deals=deal_of(hands, "AH"), seconds_per_move=60)
    for seat, move in ((0, "attack 7C"), (1, "defend 8C"), (0, "end_attack")):
        table.act(seat, move)
    api.skip(61)
    if table.act(1, "claim_timeout")["game"]["status"] == "playing":  # seat 2 has only passed
        api.skip(61)
        table.act(0, "claim_timeout")
        table.act(0, "resign")
    text = table.get("/record", format="notation").content
    assert cards_and_results(read(text).events()) == cards_and_results(table.events())
    assert "late" in check(text).unchecked[0]


def test_replay_tells_equal_names_apart(saved):
    game = Game.from_position(hands=["7C", "8C"], trump="H", names=["Ann", "Ann "])
    game.play("attack 7C")
    name = saved(record_text(record_of_game(game, Signer.generate())))
    told, shown = (durak("replay", name, *flags).output for flags in ((), ("--at", 4)))
    assert "Durak: Ann  (seat 1). Score: Ann (seat 0) 1" in told and "Won by Ann (seat 0)." in told
    assert "> Ann (seat 0) (attacks" in shown


def test_a_name_that_gains_its_seat_is_still_told_from_a_third():
    assert len(set(told_apart({0: "A", 1: "A", 2: "A (seat 1)"}).values())) == 3
    assert told_apart({0: "A", 1: "B"}) == {0: "A", 1: "B"}
