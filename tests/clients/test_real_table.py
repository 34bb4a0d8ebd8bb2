"""Open play and the house options in the Python client and the terminal."""

import json
import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from durak import Action, InvalidInput, make_bot
from durak_api import ApiError, Client, verify
from durak_api.cli.terminal_game.typed_moves import typed_actions
from scripts.harness.server import DURAK, clean_env
from tests.clients.screen import Screen
from tests.support.api import deal_of
from tests.support.cli import durak
from tests.support.together import eventually

HANDS = ["7S 7C 6H 10C JC QC", "8S 8C 8H 9D KD 7H", "7D 8D 10D JD QD AD"]
DEAL = deal_of(HANDS, trump="AH")
THREE = {"preset": "classic", "players": 3, "points_to_win": 1}


@pytest.fixture
def client(shared_server):
    with Client(shared_server.url) as connected:
        yield connected


def old_bot(view, events):
    """Written when only the seat with the turn had moves, and an action was a type and a card."""
    assert view["round"]["turn"] == view["you"]["seat"]
    cards = [action for action in view["you"]["legal_actions"] if "card" in action]
    return f"{cards[-1]['type']} {cards[-1]['card']}" if cards else view["you"]["legal_actions"][0]


def test_existing_bots_finish_an_open_game_unchanged(shared_server):
    rules = {**THREE, "transfer": True, "transfer_by_showing": True}
    with ThreadPoolExecutor(3) as threads, Client(shared_server.url) as client:
        game = client.create_game(rules, deals=DEAL)["id"]
        seats = [client.join(game, name) for name in "ABC"]
        seats[0].act(
            "attack 7S 7C"
        )  # so that the old bot must answer a card that is not the oldest
        seats[2].act("attack 7D")
        bots = [make_bot("steady"), old_bot, make_bot("expert", nodes=100)]
        ends = [threads.submit(seat.play, bot) for seat, bot in zip(seats, bots, strict=True)]
        assert {end.result(200)["status"] for end in ends} == {"finished"}
        assert verify(client.record(game)).valid


@pytest.mark.parametrize(("revision", "table"), [(2, ["7S", "7D"]), (3, ["7S", "7D", "7C"])])
def test_a_bot_that_signs_transfers_as_many_cards_as_one_signature_can_cover(
    shared_server, revision, table
):
    position = {"hands": ["7S 8S 9S 10S", "7D 7C 8D"], "trump": "H"}
    with Client(shared_server.url, revision=revision) as client, ThreadPoolExecutor(1) as thread:
        rules = {"preset": "classic", "transfer": True}
        game = client.create_game(rules, position=position, signatures=True)["id"]
        leader, signer = client.join(game, "A"), client.join(game, "B", signing_key="01" * 32)
        leader.act("attack 7S")
        end = thread.submit(signer.play, lambda view, events: "transfer 7D 7C")
        eventually(lambda: leader.view()["round"]["turn"] == 0)
        assert [pair["attack"] for pair in leader.view()["round"]["table"]] == table
        leader.act("resign")
        assert end.result(60)["winners"] == [1]


def test_the_servers_expert_leads_a_pair_that_cannot_be_passed_back(client):
    position = {"hands": ["KC KH JS", "KS JC 9D"], "trump": "D"}
    game = client.create_game({"preset": "classic", "transfer": True}, position=position)["id"]
    client.add_bot(game, "expert")
    person = client.join(game, "B")
    eventually(lambda: person.view()["round"]["table"])
    assert {pair["attack"] for pair in person.view()["round"]["table"]} == {"KC", "KH"}


def test_a_card_without_its_attack_beats_the_first_that_it_can(client):
    game = client.create_game(THREE, deals=DEAL)["id"]
    leader, defender, third = (client.join(game, name) for name in "ABC")
    leader.act({"type": "attack", "cards": ["7S", "7C"]}, expected_bout=1)

    def bot(view, events):
        if view["version"] == 10:
            return "defend 8C"
        for other in (leader, third):
            other.act("resign")
        return "take"

    assert defender.play(bot)["winners"] == [1]
    assert defender.events(10)[0]["data"] == {"seat": 1, "card": "8C", "against": "7C"}


def test_a_client_asks_for_a_revision_and_a_language_when_told_to(shared_server, client):
    game = client.create_game("classic", visibility="public")["id"]
    assert game not in [listed["id"] for listed in client.games()]
    with Client(shared_server.url, revision=2, language="ru") as newer:
        assert game in [listed["id"] for listed in newer.games()]
        assert len(newer.rules()) > len(client.rules())
        with pytest.raises(ApiError, match="Никто не ходит"):
            newer.join(game, "A").act("take")
    with pytest.raises(InvalidInput, match="not a language"):
        Client(shared_server.url, language="ru\r\nX: y")


@contextmanager
def terminal(client, server, tmp_path, seat, *flags):
    """`durak play` on a real terminal, in one of three seats. Yields the screen and the others."""
    rules = {**THREE, "transfer": True, "transfer_by_showing": True}
    game = client.create_game(rules, deals=DEAL)["id"]
    others = {number: client.join(game, "Other") for number in range(seat)}
    ours, theirs = pty.openpty()
    command = [*DURAK, "play", f"{server.url}/#/game/{game}", *flags]
    env = clean_env() | {"DURAK_HOME": str(tmp_path), "TERM": "dumb", "PYTHONUTF8": "1"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as process:
        try:
            eventually(lambda: len(client.view(game)["players"]) > seat, seconds=60)
            others |= {number: client.join(game, "Other") for number in range(seat + 1, 3)}
            yield Screen(ours), others
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_a_person_leads_a_pair_and_leaves_a_game_that_goes_on(client, shared_server, tmp_path):
    with terminal(client, shared_server, tmp_path, 0, "--lang", "ms") as (screen, others):
        screen.answer("Your move", "7s 10c")
        screen.shows("nilai yang sudah ada di atas meja. [attack-must-match-rank]")
        screen.answer("Your move", "7s, 7c")
        screen.shows("attacks with 7♣")
        others[1].act("take")
        screen.answer("Your move", "resign")
        screen.answer("ends your game", "y")
        screen.shows("You have left, and the others play on.")
        assert others[1].view()["status"] == "playing"


def test_a_person_throws_in_out_of_turn_and_still_sees_the_news(client, shared_server, tmp_path):
    with terminal(client, shared_server, tmp_path, 2) as (screen, others):
        others[0].act("attack 7S")
        screen.shows("You may move out of turn")
        others[1].act("defend 8S")
        screen.shows("beats 7♠ with 8♠")
        screen.answer("You may move out of turn", "8d")
        screen.shows("attacks with 8♦")


def test_a_person_shows_a_trump_and_chooses_which_attack_to_beat(client, shared_server, tmp_path):
    with terminal(client, shared_server, tmp_path, 1) as (screen, others):
        others[0].act("attack 7S")
        screen.answer("Your move", "7h")
        screen.answer("(d)efend or (t)ransfer or (s)how?", "s")
        screen.shows("transfers by showing 7♥")
        others[2].act("transfer 7D")
        others[0].act("transfer 7C")
        screen.answer("Your move", "8h")
        screen.answer("against 7s or against 7d or against 7c?", "7c")
        screen.shows("beats 7♣ with 8♥")
        screen.answer("Your move", "9d on 7d")
        screen.shows("beats 7♦ with 9♦")
        (tmp_path / "game.json").write_text(json.dumps(client.record(others[0].game_id)))
    told = durak("replay", tmp_path / "game.json").output
    assert "transfers by showing 7♥" in told and "beats 7♦ with 9♦" in told
    shown = durak("replay", tmp_path / "game.json", "--at", 14).output
    assert "Table: 7♠  7♦/9♦  7♣/8♥" in shown and "Shown: 7♥" in shown


def test_two_typed_cards_of_the_attacks_rank_are_one_transfer():
    legal = [Action("transfer", "7D"), Action("transfer", "7C"), Action("defend", "8S", "7S")]
    assert typed_actions("7d 7c", legal, True, input) == [("transfer", "7D"), ("attack", "7C")]
    assert typed_actions("8s 7s", legal, True, input) == legal[2:]
