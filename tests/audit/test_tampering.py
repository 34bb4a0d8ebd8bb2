import copy

import pytest

from durak_api import UnreadableRecord, verify
from durak_api.audit.format.record import record_of_game
from durak_api.audit.format.signing import Signer
from durak_api.util.times import format_time, parse_time
from tests.support import self_running
from tests.support.api import KNOWN_DEAL, Api
from tests.support.records import SHORT, SIGNER, first, forged, played, record
from tests.support.sizes import sized

HONEST = record()
_FIRST_ROUND = HONEST["events"][3 : first(HONEST["events"], "round_ended")["version"]]
IN_SECOND_ROUND = record(moves=sum(event["rule"] is None for event in _FIRST_ROUND) + 8)


def places(value):
    """Every container and key below a value."""
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def other_values(value):
    if isinstance(value, bool) or value is None:
        return [not value, 0]
    if isinstance(value, int):
        return [value + 1, bool(value), str(value)]
    if isinstance(value, str):
        return [
            "AS" if value != "AS" else "KS",
            value[:-1] + ("1" if value[-1:] == "0" else "0"),
            5,
        ]
    return [None, [*value, 0] if isinstance(value, list) else {**value, "extra": 0}]


def each_change(container):
    """Apply every single change in turn, yielding the key that was changed or removed."""
    for holder, key in places(container):
        kept = holder[key]
        for holder[key] in other_values(kept):
            yield key
        holder[key] = kept
        if isinstance(holder, dict):
            del holder[key]
            yield key
            holder[key] = kept


def one_of_each_type(events):
    """The first of each type."""
    return list({event["type"]: event for event in reversed(events)}.values())


def checks(findings):
    return {finding.check for finding in findings}


def test_an_honest_record_is_valid_and_the_report_says_what_was_not_proved():
    report = verify(HONEST)
    assert checks(report.proved) == {"chain", "signature", "seed", "cut", "shuffle", "rules"}
    assert checks(report.not_proved) == {"key", "receipt", "entropy"}
    pinned = verify(HONEST, keys=[SIGNER.public_key], receipts=[HONEST["receipt"]])
    assert checks(pinned.not_proved) == {"entropy"}
    assert 0 < sum(e["type"] == "round_ended" for e in IN_SECOND_ROUND["events"]) < 2
    assert "unfinished" in checks(verify(IN_SECOND_ROUND).not_proved)
    arranged = verify(record({"points_to_win": 1}, deals=KNOWN_DEAL))
    assert "arranged" in checks(arranged.not_proved)
    assert not {"shuffle", "cut"} & checks(arranged.proved)


@pytest.mark.parametrize("players", [2, 3, 6])
@pytest.mark.bulk
def test_a_game_in_progress_is_valid_at_every_move(players):
    rules = {"preset": "perevodnoy", "players": players}
    for moves in range(0, 130, sized(12, full=3)):
        assert verify(record(rules, seed=moves, moves=moves)).valid


@pytest.mark.bulk
def test_changing_any_one_field_of_any_event_is_caught_at_that_event():
    changed = copy.deepcopy(IN_SECOND_ROUND)
    for event in sized(one_of_each_type(changed["events"]), full=changed["events"]):
        version = event["version"]
        for key in each_change(event):
            assert verify(changed).failure.version == version, (version, key)
    assert changed == IN_SECOND_ROUND


def test_changing_the_records_own_fields_is_caught():
    changed = copy.deepcopy(HONEST)
    for key in each_change(changed["receipt"]):
        assert verify(changed).failure.check == "signature", key
    for extra in ({"game": "0" * 32}, {"winner": "me"}, {"receipt": None}, {"events": []}):
        assert not verify(HONEST | extra).valid


@pytest.mark.bulk
def test_dropping_repeating_swapping_or_cutting_off_events_is_caught_where_it_happens():
    events = HONEST["events"]
    every = range(1, len(events) - 1)
    for at in sized([*every[:7], *every[7::30], every[-1]], full=every):
        before, (this, following), rest = events[:at], events[at : at + 2], events[at + 2 :]
        for changed, bad in [
            ([*before, following, *rest], at + 1),
            ([*before, this, this, following, *rest], at + 2),
            ([*before, following, this, *rest], at + 1),
        ]:
            assert verify(HONEST | {"events": changed}).failure.version == bad
        assert verify(HONEST | {"events": before}).failure.version == at + 1


@pytest.mark.bulk
def test_an_operator_who_signs_again_cannot_change_anything_that_the_rules_decide():
    changed = record({"points_to_win": 1, "deck_size": 24})
    decided = changed["events"][3:]
    for event in sized(one_of_each_type(decided), full=decided):
        for key in each_change(event["data"]):
            assert not verify(forged(changed, lambda events: None)).valid, (event["version"], key)


@pytest.mark.parametrize(
    ("honest", "newer"),
    [
        (record(SHORT, moves=6), set()),
        (record({**SHORT, "order": "open", "transfer_by_showing": True}, moves=6), set()),
        # Only the newest revision becomes an unknown one when 1 is added to it.
        (self_running.came_back().record(), {"unreadable"}),
        (self_running.abandoned().record(), {"unreadable"}),
        (self_running.started_early_and_ended().record(), {"unreadable"}),
    ],
    ids=["in turn", "open play", "came back", "abandoned", "started early"],
)
def test_nonsense_from_an_operator_gets_a_verdict_and_never_a_crash(honest, newer):
    changed, verdicts = copy.deepcopy(honest), set()
    for event in changed["events"]:
        for _ in each_change(event["data"]):
            try:
                verdicts.add(verify(forged(changed, lambda events: None)).valid)
            except UnreadableRecord:
                verdicts.add("unreadable")
    assert verdicts == {True, False} | newer  # another name is legal; an unknown revision is not


def _stack_the_deck(events):
    hands = first(events, "cards_dealt")["private"]["hands"]
    hands[0]["cards"], hands[1]["cards"] = hands[1]["cards"], hands[0]["cards"]


def _swap_the_seeds(events):
    one, two, *_ = (event["data"] for event in events if event["type"] == "round_ended")
    one["seed"], two["seed"] = two["seed"], one["seed"]


def _change(kind, part, **values):
    return lambda events: first(events, kind)[part].update(values)


@pytest.mark.parametrize(
    ("cheat", "kind", "check", "rule"),
    [
        (_stack_the_deck, "cards_dealt", "shuffle", "deal-six"),
        (_swap_the_seeds, "round_ended", "seed", None),
        (
            _change("cards_drawn", "private", cards=["AS"] * 9),
            "cards_drawn",
            "rules",
            "draw-to-six",
        ),
        (
            _change("round_ended", "data", scores=[2, 2]),
            "round_ended",
            "rules",
            "last-with-cards-is-durak",
        ),
        (
            _change("player_joined", "data", entropy="mine"),
            "dealer_chosen",
            "shuffle",
            "cut-for-dealer",
        ),
        (
            _change("player_joined", "data", entropy="x", bot="steady"),
            "player_joined",
            "rules",
            None,
        ),
        (
            lambda events: first(events, "attacked").update(at="2020-01-01T00:00:00.000Z"),
            "attacked",
            "time",
            None,
        ),
    ],
)
def test_a_dishonest_operator_is_caught_at_the_first_bad_version(cheat, kind, check, rule):
    failure = verify(forged(HONEST, cheat)).failure
    assert (failure.version, failure.check, failure.rule) == (
        first(HONEST["events"], kind)["version"],
        check,
        rule,
    )


@pytest.mark.parametrize("ended", [True, False])
def test_an_illegal_move_is_caught_by_name_even_in_an_unfinished_round(ended):
    game = played("basic", moves=0, deals=KNOWN_DEAL) if ended else played("basic", seed=4, moves=0)
    game.play(game.legal_actions[0])
    trump, attack = game.view()["round"]["trump_card"], game.view()["round"]["table"][0]["attack"]
    useless = next(c for c in game.view(game.turn)["you"]["hand"] if c[-1] not in trump + attack)
    game.play(game.legal_actions[0])
    if ended:
        game.play("resign")
    cheated = forged(record_of_game(game, SIGNER), _change("defended", "data", card=useless))
    failure = verify(cheated).failure
    assert (failure.version, failure.rule) == (9, "defense-must-beat")


def test_a_log_that_stops_between_an_action_and_its_consequences_is_invalid():
    version = first(HONEST["events"], "cards_drawn")["version"]

    def cut(events):
        del events[version - 1 :]
        for event in events:
            event.pop("private", None)

    failure = verify(forged(HONEST, cut)).failure
    assert (failure.version, failure.rule) == (version, "draw-to-six")


def test_a_timeout_claimed_early_is_caught(sqlite_db, tmp_path):
    with Api(sqlite_db, tmp_path) as api:
        table = api.table(deals=KNOWN_DEAL, seconds_per_move=60)
        api.skip(61)
        table.act(1, "claim_timeout")
        honest = table.read("/record")

    def hurry(events):
        for event in events[7:]:
            event["at"] = format_time(parse_time(events[6]["at"]) + 60_000)

    assert verify(forged(honest, hurry)).failure.rule == "timeout-needs-deadline"


def test_a_legal_but_different_history_is_caught_by_a_receipt():
    seen = record(moves=5)
    other_game = played(moves=4)
    other_game.play("resign")

    def same_times(events):
        for event in events:
            event["at"] = seen["events"][0]["at"]

    rewritten, continued, shortened = (
        forged(each, same_times)
        for each in (record_of_game(other_game, SIGNER), HONEST, record(moves=2))
    )
    assert verify(continued, receipts=[seen["receipt"]]).valid
    for history in (rewritten, shortened):
        assert verify(history).valid
        assert verify(history, receipts=[seen["receipt"]]).failure.check == "receipt"
    assert not verify(continued, receipts=[seen["receipt"] | {"version": 3}]).valid


def test_a_pinned_key_refuses_any_other_signer():
    assert verify(HONEST, keys=[Signer.generate().public_key]).failure.check == "key"
