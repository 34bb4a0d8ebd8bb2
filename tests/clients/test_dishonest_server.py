"""A signing seat before a server that lies to it. The lies are told by a mock in between."""

import json
import random

import httpx
import pytest

from durak import Game
from durak.errors import DurakError
from durak_api import ApiError, Client, InconsistentReply, verify
from durak_api.audit.format.chain import GENESIS, link
from durak_api.cli.display.painter import Painter
from durak_api.cli.terminal_game.session import Session
from durak_api.client.view_check import evolve_as_seen, false_fields
from scripts.random_play import random_move, random_rules
from tests.support.api import KNOWN_DEAL, on_one_store
from tests.support.packs import SPADES

KEY = "1" * 64
OVERTAKEN = {"code": "rule_violation", "rule": "signature-must-be-current", "sentence": "Late."}


class Mock(httpx.BaseTransport):
    """Seat 1 signs, through this. Seat 0 is the operator's friend, and has attacked with 6C."""

    def __init__(self, api, **body):
        self._server = httpx.WSGITransport(api.app)
        self.signed, self.after_action = [], None
        self.change_view = self.change_events = lambda shown: None
        self.client = Client("http://durak", transport=self, patience=0)
        self.table = api.create(signatures=True, deals=KNOWN_DEAL, **body)
        self.table.join("Friend")
        self.seat = self.client.join(self.table.id, "Player", signing_key=KEY)
        self.table.act(0, "attack 6C")

    def handle_request(self, request):
        reply = self._server.handle_request(request)
        body = json.loads(reply.read())
        if request.url.path.endswith("/actions"):
            sent = json.loads(request.content)
            self.signed.append((sent["type"], sent["seen_version"]))
            if self.after_action:
                self.after_action()
                return httpx.Response(409, json=OVERTAKEN)
        elif "events" in body:
            self.change_events(body["events"])
        elif body.get("you"):
            self.change_view(body)
        return httpx.Response(reply.status_code, json=body)

    def attack_again(self):
        if (view := self.table.view(0))["you"]["legal_actions"]:
            self.table.act(0, view["you"]["legal_actions"][0])


@pytest.fixture
def mock(api):
    return Mock(api)


def refuses_to_sign(mock, act, cause):
    with pytest.raises(DurakError, match=cause) as raised:
        act()
    assert mock.signed == []
    return raised.value


def show_an_ace(view):
    view["round"]["table"][0]["attack"] = "AS"
    view["you"]["legal_actions"] = [{"type": "take"}]


def attack_with_an_ace(events):
    for event in events:
        if event["type"] == "attacked":
            event["data"]["card"] = "AS"


@on_one_store
@pytest.mark.parametrize("looks_first", [False, True])
def test_one_decision_is_signed_for_one_position_however_often_it_is_said_to_be_late(
    mock, looks_first
):
    mock.after_action = mock.attack_again
    if looks_first:
        mock.seat.view()
    for _ in range(3):  # a caller that simply tries again has still seen no other position
        with pytest.raises(ApiError, match="signature-must-be-current"):
            mock.seat.act("take")
    assert mock.signed == [("take", 8)] * 3
    assert [event["type"] for event in mock.table.events()].count("taken") == 1

    mock.after_action = None
    version = mock.seat.view()["version"]
    assert mock.seat.act("take")["version"] > version > 8


@on_one_store
def test_a_resignation_too_is_signed_once(mock):
    mock.after_action = lambda: None
    with pytest.raises(ApiError):
        mock.seat.act("resign")
    assert mock.signed == [("resign", 8)]


@on_one_store
def test_the_terminal_shows_the_new_position_before_it_signs_again(mock, monkeypatch, capsys):
    mock.after_action, answers = mock.attack_again, iter("tq")
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    with pytest.raises(EOFError):
        Session(mock.client, mock.seat, Painter(), auto_pass=False).run()
    assert mock.signed == [("take", 8)]
    assert "attacks with" in capsys.readouterr().out.partition("The game moved on first")[2]


@on_one_store
@pytest.mark.parametrize(
    ("field", "lie"),
    [
        (r"round.table\[0\].attack", show_an_ace),
        ("you.legal_actions", lambda view: view["you"]["legal_actions"].pop(0)),
        (r"you.hand\[0\]", lambda view: view["you"]["hand"].__setitem__(0, "6S")),
        ("round.trump_card", lambda view: view["round"].update(trump_card="6S")),
        ("round.pile_count", lambda view: view["round"].update(pile_count=0)),
        (r"players\[0\].card_count", lambda view: view["players"][0].update(card_count=1)),
        (r"players\[0\].score", lambda view: view["players"][0].update(score=4)),
        (r"players\[0\].name", lambda view: view["players"][0].update(name="Stranger")),
        ("rules.transfer", lambda view: view["rules"].update(transfer=True)),
        ("round", lambda view: view.update(round=None)),
    ],
)
@pytest.mark.parametrize("action", ["take", "resign"])
def test_nothing_is_signed_after_a_view_that_the_events_do_not_give(mock, field, lie, action):
    mock.change_view = lie
    mock.seat.view()
    mock.change_view = lambda view: None  # it would tell the truth if it were asked again
    error = refuses_to_sign(mock, lambda: mock.seat.act(action), f"events in {field}")
    assert isinstance(error, InconsistentReply)


@on_one_store
@pytest.mark.parametrize("way", ["act", "play"])
def test_nothing_is_signed_if_the_events_are_changed_to_match(mock, way):
    mock.change_view, mock.change_events = show_an_ace, attack_with_an_ace
    decide = {
        "act": lambda: mock.seat.act("take"),
        "play": lambda: mock.seat.play(lambda *_: "take"),
    }
    refuses_to_sign(mock, decide[way], "Event 8 does not match the game's hash chain")


@on_one_store
def test_a_decision_made_on_one_history_is_not_signed_for_another(mock):
    def another_history(events):
        attack_with_an_ace(events)
        head = GENESIS
        for event in events:
            event["hash"] = head = link(head, event)

    mock.change_events = another_history
    assert mock.seat.events()[-1]["data"]["card"] == "AS"
    mock.change_events = lambda events: None
    refuses_to_sign(mock, lambda: mock.seat.act("take"), "stale_version")
    assert mock.seat.view()["round"]["table"][0]["attack"] == "6C"  # as after a failover
    assert mock.seat.act("take")["round"]["table"] == []


@on_one_store
def test_a_game_under_later_rules_is_not_signed_unchecked(mock):
    shown = mock.table.events()
    shown[0]["data"]["rules_revision"], head = 99, GENESIS
    for event in shown:
        event["hash"] = head = link(head, event)
    mock.change_events = lambda events: events.__setitem__(slice(None), shown)
    mock.change_view = lambda view: view.update(hash=head)
    mock.seat.view()
    refuses_to_sign(mock, lambda: mock.seat.act("take"), "revision 99 to sign: upgrade")


@on_one_store
def test_a_caller_may_change_its_view_and_a_later_server_may_add_to_it(mock):
    mock.change_view = lambda view: view["round"].update(weather="fine")
    mock.seat.view()["you"]["hand"].reverse()
    mock.seat.act("defend 7C")
    assert verify(mock.table.read("/record"), player_keys={1: mock.seat.public_key}).valid


@on_one_store
def test_a_seat_signs_under_a_pack_that_it_does_not_have(start_server, db, write_pack):
    from_the_pack = start_server(db, env={"DURAK_RULE_PACKS": write_pack(SPADES)})
    with Client(from_the_pack.url) as client:
        rules = {"packs": ["spades"], "deck_size": 24, "points_to_win": 1}
        game = client.create_game(rules, signatures=True)
        seat = client.join(game["id"], "Player", signing_key=KEY)
        client.add_bot(game["id"])
        last = seat.play(lambda view, events: view["you"]["legal_actions"][0])
    assert last["status"] == "finished"


@pytest.mark.parametrize("seed", range(12))
def test_an_honest_view_is_always_the_one_that_the_events_give(seed):
    rng = random.Random(seed)
    game = Game(random_rules(rng) | {"points_to_win": 2}, seed=seed)
    if seed < 2:
        hands, pile = ["7C 9D AH", "7D 8C 6S", "KS QS"], "JD 10C 6H"
        game = Game.from_position(rules="classic", hands=hands, pile=pile)
    seat, state = rng.randrange(len(game.scores)), None
    for _ in range(400):
        for event in game.events(seat, after=state.version if state else 0):
            state = evolve_as_seen(state, event, seat)
        assert false_fields(game.view(seat), state, seat) == []
        if game.over:
            break
        game.play(*random_move(game, rng))
