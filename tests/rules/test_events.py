"""The table of actions, and how events are written and can grow."""

import json
from pathlib import Path
from typing import NamedTuple, get_args

import pytest

from durak import Action, Game
from durak.engine.move_events import EVENT_FOR_MOVE
from durak.engine.referee import book_of
from durak.library.game import state_of
from durak.model import events as e
from durak.model.actions import ACTION_OF_EVENT, ACTIONS, MOVES, move_in
from durak.model.wire import ADDED_FIELDS, event_json, parse_event
from durak_api import verify
from durak_api.audit.format.chain import GENESIS, link
from tests.support.sample_events import sample_of

RELEASED = (Path(__file__).parents[1] / "fixtures/format-1/records.jsonl").read_text().splitlines()


def test_every_action_has_an_event_of_its_own_and_every_players_event_an_action():
    assert [kind.event_class for kind in MOVES.values()] == list(get_args(e.MoveEvent))
    assert [kind.event_class for kind in ACTIONS.values()] == list(get_args(e.ActionEvent))
    assert ACTION_OF_EVENT == {
        "attacked": "attack",
        "defended": "defend",
        "transferred": "transfer",
        "shown": "show",
        "taken": "take",
        "attack_ended": "end_attack",
        "house_moved": "house",
        "resigned": "resign",
        "timed_out": "claim_timeout",
        "came_back": "come_back",
    }


@pytest.mark.parametrize("kind", MOVES.values(), ids=MOVES)
def test_a_move_is_recorded_as_its_own_event_and_read_back_from_it(kind):
    state = state_of(Game("perevodnoy", seed=1))
    move = Action(kind.type, "9C" if kind.has_card else None)
    event = EVENT_FOR_MOVE[kind.type](book_of(state), state.round, 1, move)
    assert (type(event), event.seat, move_in(event)) == (kind.event_class, 1, move)


@pytest.mark.parametrize("event_class", e.EVENT_CLASSES.values(), ids=e.EVENT_CLASSES)
def test_every_field_of_an_event_is_stored(event_class):
    event = sample_of(event_class)
    assert parse_event(json.loads(json.dumps(event_json(event, 1, None, revealed=True)))) == event


class JoinedWithMore(NamedTuple):
    seat: int
    name: str
    entropy: str = ""
    bot: str | None = None
    public_key: str | None = None
    country: str | None = None
    password: str = "not listed as public"
    type: str = "player_joined"


@pytest.fixture
def grown(monkeypatch):
    monkeypatch.setattr(e, "PlayerJoined", JoinedWithMore)
    monkeypatch.setitem(e.EVENT_CLASSES, "player_joined", JoinedWithMore)
    monkeypatch.setitem(ADDED_FIELDS, JoinedWithMore, ("public_key", "country"))


@pytest.mark.parametrize("line", RELEASED, ids=range(len(RELEASED)))
def test_an_event_that_gains_a_field_leaves_released_bytes_and_hashes_alone(grown, line):
    record, head = json.loads(line), GENESIS
    for stored in record["events"][:3]:
        again = {
            **event_json(parse_event(stored), stored["version"], None, True),
            "at": stored["at"],
        }
        head = link(head, again)
        assert (json.dumps(again["data"]), head) == (json.dumps(stored["data"]), stored["hash"])
    assert type(parse_event(record["events"][1])) is JoinedWithMore
    assert verify(record).valid


def test_a_new_field_is_shown_only_if_it_is_listed_as_public_and_is_used(grown):
    shown = event_json(JoinedWithMore(0, "North", country="MY", password="secret"), 2, 0, True)
    assert shown["data"] == {
        "seat": 0,
        "name": "North",
        "entropy": "",
        "bot": None,
        "country": "MY",
    }
    assert "private" not in shown and parse_event(shown).country == "MY"
