"""Commands that a table of that kind does not take."""

import pytest

from durak import Action, Game, InvalidInput, Refusal
from durak.engine.referee import decide
from durak.engine.views import view_of
from durak.library.game import log_of
from durak.model import events as e
from durak.model.actions import parse_action
from durak.model.chance import SeedChain
from durak.model.commands import Act, Cancel, CreateGame, FreeSeat, Join, Signed
from durak.model.evolve import replay
from durak.model.options import resolve_options

LUCK = SeedChain(b"luck")
KEY = "ab" * 32
GENUINE = Signed("cd" * 64, 1, is_genuine=True, unseen=())


def table(*commands, rules="basic", **kind):
    log = decide(None, CreateGame("id", resolve_options(rules), LUCK.commitment, **kind), LUCK)
    for command in commands:
        log += decide(replay(log), command, LUCK)
    return replay(log)


@pytest.mark.parametrize(
    ("kind", "command", "cause"),
    [
        ({}, Join("Ann", seat=1), "has no host"),
        ({}, FreeSeat(0), "has no host"),
        ({}, Cancel(), "has no host"),
        ({"hosted": True}, Join("Ann", seat=2), "has no seat 2"),
        ({"hosted": True}, FreeSeat(-1), "has no seat -1"),
        ({}, Join("Ann", public_key=KEY), "at a table with signatures"),
        ({"signatures": True}, Join("Bot", bot="steady", public_key=KEY), "Only a player"),
        ({}, Act(0, Action("resign"), signed=GENUINE), "takes no signatures"),
    ],
)
def test_a_command_for_another_kind_of_table_is_refused(kind, command, cause):
    with pytest.raises(InvalidInput, match=cause):
        decide(table(Join("First"), **kind), command, LUCK)


def test_a_position_that_cannot_be_is_refused_before_anyone_joins():
    start = log_of(Game.from_position(hands=["6C", "7C"], trump="S"))[0].position
    with pytest.raises(Refusal, match="3 players need as many hands"):
        table(rules={"players": 3}, position=start)
    with pytest.raises(Refusal, match="Seat 0 has no card to lead"):
        table(position=start._replace(hands=((), ("6C", "7C"))))


@pytest.mark.parametrize("kind", [{}, {"signatures": True}])
def test_an_empty_seat_cannot_act(kind):
    with pytest.raises(InvalidInput, match="Nobody sits in seat 1"):
        decide(table(Join("First"), **kind), Act(1, Action("resign")), LUCK)


@pytest.mark.parametrize("revision", [0, "2", True])
def test_a_revision_is_a_whole_number_from_one(revision):
    with pytest.raises(InvalidInput, match="a whole number from 1"):
        Game(seed=1, revision=revision)


def test_only_the_bot_of_a_signer_who_has_left_may_act_unsigned():
    joins = [Join(name, public_key=KEY) for name in "ABC"]
    kind = {"rules": {"players": 3, "leaving": "plays_on"}, "signatures": True}
    present = table(*joins, **kind)
    seat = view_of(present, None)["round"]["turn"]
    lead = parse_action(view_of(present, seat)["you"]["legal_actions"][0])
    gone = table(*joins, Act(seat, Action("resign"), signed=GENUINE), **kind)

    for state, command in [(present, Act(seat, lead, by_stand_in=True)), (gone, Act(seat, lead))]:
        with pytest.raises(Refusal) as refused:
            decide(state, command, LUCK)
        assert refused.value.rule == "signer-must-sign"
    [led] = decide(gone, Act(seat, lead, by_stand_in=True), LUCK)
    assert isinstance(led, e.Attacked)
    signed = decide(gone, Act(seat, lead, by_stand_in=True, signed=GENUINE), LUCK)
    assert [event.type for event in signed] == ["action_signed", "attacked"]


def test_a_view_shows_who_has_left_and_who_has_a_key():
    joins = [Join("A", public_key=KEY), Join("B"), Join("C")]
    kind = {"rules": {"players": 3, "leaving": "plays_on"}, "signatures": True}
    players = view_of(table(*joins, Act(1, Action("resign")), **kind), None)["players"]
    assert [player["left"] for player in players] == [False, True, False]
    assert [player.get("public_key", "none") for player in players] == [KEY, "none", "none"]
