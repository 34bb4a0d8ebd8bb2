"""Deadlines that the server keeps, away moves and early starts, in both verifiers."""

import hashlib
import hmac
import itertools
import json
import random
import re

import pytest

from durak.model.chance import SeedChain
from durak.model.commands import Join, Start
from durak_api import verify
from durak_api.audit.verifier.verify import check_log
from scripts.generate import ROOT
from tests.support import self_running as games
from tests.support.dated_games import GAME_ID, DatedGame
from tests.support.js_verifier import js_reports
from tests.support.records import first, forged
from tests.support.signing import public_key, signature

AWAY = "bot-plays-for-away-player"
NEW_FINDINGS = {"deadline", "away", "early_start"}


def failures(records, **pins):
    """The version and check of each record's failure: in Python, and in JavaScript."""
    in_python = [verify(record, **pins).failure for record in records]
    in_js = [report["failure"] for report in js_reports(records, **pins)]
    return (
        [each and (each.version, each.check) for each in in_python],
        [each and (each["version"], each["check"]) for each in in_js],
    )


def both_fail_as_listed(cases):
    expected = {name: where for name, (_, where) in cases.items()}
    for found in failures([record for record, _ in cases.values()]):
        assert dict(zip(cases, found, strict=True)) == expected


def edited(game, version, data=None, **fields):
    def change(events):
        events[version - 1] |= fields
        events[version - 1]["data"].update(data or {})

    return forged(game.record(), change)


def dated(game, version, time):
    """That event and all after it get this time of day."""

    def change(events):
        for event in events[version - 1 :]:
            event["at"] = f"2026-01-05T{time}Z"

    return forged(game.record(), change)


def without(game, *versions):
    def change(events):
        events[:] = [event for event in events if event["version"] not in versions]

    return forged(game.record(), change)


def event(kind, rule=None, **data):
    return {"type": kind, "rule": rule, "data": data}


def continued(game, *more, time=None):
    def change(events):
        at = f"2026-01-05T{time}Z" if time else events[-1]["at"]
        events += (each | {"at": at} for each in more)

    return forged(game.record(), change)


def genuinely_signed(game, seat, words):
    head = game.entries[-1]
    proof = signature(seat, {"id": GAME_ID, "version": head.version, "hash": head.hash}, words)
    return event(
        "action_signed", seat=seat, action=words, seen_version=head.version, signature=proof
    )


def test_both_accept_each_kind_of_game_and_say_what_is_the_servers_word():
    cases = {
        "nobody late": (games.table("autoplay"), set()),
        "lost on time": (games.lost_on_time(), {"deadline"}),
        "a signer lost on time": (games.lost_on_time(signed=True), {"deadline"}),
        "passed when late": (games.passed_when_late(), {"deadline"}),
        "late by a millisecond": (games.table("lose").deadline(after=30.001), {"deadline"}),
        "a late move came first": (games.table("lose").wait(99).act(0, "attack 6C"), set()),
        "away": (games.away(), {"deadline"}),
        "resigned while away": (games.away(signed=True).act(0, "resign"), {"deadline"}),
        "came back": (games.came_back(), {"deadline", "away"}),
        "a signer came back": (games.came_back(signed=True), {"deadline", "away"}),
        "deserted": (games.deserted(), {"deadline", "away"}),
        "abandoned": (games.abandoned(), {"deadline", "away"}),
        "waiting for the host": (games.waiting_for_host(), set()),
        "started early": (games.started_early(), {"early_start"}),
        "started early, ended": (games.started_early_and_ended(), {"early_start"}),
        "started early, signed": (games.started_early_and_ended(signed=True), {"early_start"}),
    }
    records = [game.record() for game, _ in cases.values()]
    assert {record["format"] for record in records} == {"durak-record/3"}
    for name, record, second in zip(cases, records, js_reports(records), strict=True):
        report = verify(record)
        assert (report.failure, second["failure"]) == (None, None), name
        in_python = {finding.check for finding in report.not_proved}
        in_js = {finding["check"] for finding in second["notProved"]}
        assert in_python & NEW_FINDINGS == in_js & NEW_FINDINGS == cases[name][1], name
        assert "last_joiner" not in in_python | in_js, "no freed seat was taken again"


def wandering_game(seed):
    """People miss deadlines, come back and resign at random, at a table that started early."""
    rng = random.Random(seed)
    rules = {"preset": ("classic", "perevodnoy", "basic")[seed % 3], "players": 6, "deck_size": 36}
    on_timeout = ("autoplay", "lose")[seed % 4 == 3]
    game = DatedGame(
        rules | {"leaving": "plays_on", "points_to_win": 2},
        secret=rng.randbytes(32),
        hosted=True,
        signatures=True,
        min_players=2,
        seconds_per_move=30,
        on_timeout=on_timeout,
    )
    *people, bot = sorted(rng.sample(range(6), rng.randint(3, 5)))
    for number, seat in enumerate(people):
        game.join(f"Player {number}", seat, key=number if number % 2 else None)
    game.do(Join("Bot", bot="steady", seat=bot)).do(Start())
    for _ in range(250):
        state, luck = game.state, rng.random()
        if state.status == "finished":
            break
        if state.away and luck < (0.9 if state.is_deserted else 0.1):
            game.act(rng.choice(state.away), "come_back")
        elif state.is_deserted:
            game.deadline(after=301)
        elif luck > 0.997:
            game.act(rng.choice(state.people), "resign")
        elif luck > 0.94 and game.turn in state.people and game.turn not in state.away:
            game.deadline()
        else:
            game.wait(rng.randrange(5)).move(rng.choice)
    return game


@pytest.mark.slow
def test_both_accept_games_in_which_people_come_and_go_at_random():
    records = [wandering_game(seed).record() for seed in range(16)]
    seen = {(e["type"], e["rule"]) for record in records for e in record["events"]}
    assert seen >= {
        *((kind, AWAY) for kind in ("attacked", "defended", "taken", "attack_ended")),
        ("attack_ended", "late-thrower-passes"),
        ("timed_out", "late-player-loses"),
        ("came_back", None),
        ("resigned", None),
    }
    assert failures(records) == ([None] * 16, [None] * 16)


def test_an_audit_with_the_games_secret_accepts_an_unfinished_round_after_an_early_start():
    game = games.started_early(seconds_per_move=30, on_timeout="autoplay").deadline().move(min)
    events = [entry.shown_to(None, revealed=True) for entry in game.entries]
    checked, failure = check_log(events, SeedChain(bytes(range(32))))
    assert (failure, checked.state.version) == (None, len(events))


def test_neither_takes_a_move_for_an_away_seat_for_a_signed_one():
    record = games.came_back(signed=True).record()
    report, [second] = verify(record), js_reports([record])
    in_js = [finding["text"] for finding in second["proved"] + second["notProved"]]
    for said in ([finding.detail for finding in report.proved + report.not_proved], in_js):
        assert [text for text in said if "signed each" in text] == [
            f"Seat 0 signed each of its actions with key {public_key(0)}, apart from the moves "
            "that the server made for it.",
            f"Seat 1 signed each of its actions with key {public_key(1)}.",
        ]
        [about_away] = [text for text in said if "was away" in text]
        assert "server made 1 move" in about_away and "seat 0" in about_away


def test_both_refuse_a_deadline_that_had_not_passed_or_has_the_wrong_outcome():
    lost, away, abandoned = games.lost_on_time(), games.away(), games.abandoned()
    unwatched = DatedGame(deals=games.KNOWN_DEAL, seconds_per_move=30).join("Ann").join("Bob")
    late = event("deadline_passed", seat=0), event("went_away", "late-player-is-away", seat=0)
    claim = event("timed_out", "timeout-loses", seat=0, claimed_by=1)
    slow_bot = DatedGame(deals=games.KNOWN_DEAL, seconds_per_move=30, on_timeout="autoplay")
    slow_bot.do(Join("Bot", bot="steady")).join("Bob")
    both_fail_as_listed(
        {
            "a loss at the last instant": (dated(lost, 8, "18:00:30.000"), (8, "rules")),
            "away at the last instant": (dated(away, 8, "18:00:30.000"), (8, "rules")),
            "a pass too early": (
                dated(games.passed_when_late(), 10, "18:00:01.000"),
                (10, "rules"),
            ),
            "ten clocks exactly": (dated(abandoned, 13, "18:06:02.000"), (13, "rules")),
            "ten clocks and a little": (dated(abandoned, 13, "18:06:02.001"), None),
            "the turn is dated back": (
                edited(games.passed_when_late(), 9, at="2026-01-05T17:00:00.000Z"),
                (9, "time"),
            ),
            "a loss with no deadline": (without(lost, 8), (8, "rules")),
            "a pass with no deadline": (without(games.passed_when_late(), 10), (10, "rules")),
            "away with no deadline": (without(away, 8), (8, "rules")),
            "abandoned with no deadline": (without(abandoned, 13), (13, "rules")),
            "a deadline with no outcome": (without(away, 9), (9, "rules")),
            "another seat goes away": (edited(away, 9, {"seat": 1}), (9, "rules")),
            "a loss under autoplay": (
                edited(lost, 1, {"on_timeout": "autoplay"}),
                (9, "rules"),
            ),
            "away under lose": (edited(away, 1, {"on_timeout": "lose"}), (9, "rules")),
            "a loss gains a claimant": (edited(lost, 9, {"claimed_by": 1}), (9, "rules")),
            "an abandoned game is won": (edited(abandoned, 15, {"winners": [1]}), (15, "rules")),
            "away twice": (continued(away, *late, time="19:00:00.000"), (10, "rules")),
            "a bot is late": (continued(slow_bot, *late, time="19:00:00.000"), (8, "rules")),
            "after the end": (continued(lost, *late, time="19:00:00.000"), (12, "rules")),
            "where players claim": (continued(unwatched, *late, time="19:00:00.000"), (8, "rules")),
            "a claim": (continued(games.table("lose"), claim, time="19:00:00.000"), (8, "rules")),
            "no clock": (edited(away, 1, {"seconds_per_move": None}), (1, "rules")),
            "no such setting": (edited(away, 1, {"on_timeout": "wait"}), (1, "rules")),
        }
    )


def test_both_refuse_an_away_mark_that_is_missing_or_out_of_place():
    back, deserted = games.came_back(), games.deserted()
    both_fail_as_listed(
        {
            "removed": (edited(back, 10, rule=None), (10, "rules")),
            "on the opponent's move": (edited(back, 11, rule=AWAY), (11, "rules")),
            "after coming back": (edited(back, 13, rule=AWAY), (13, "rules")),
            "nobody went away": (without(back, 8, 9), (8, "rules")),
            "nobody came back": (without(back, 12), (12, "rules")),
            "another comes back": (edited(back, 12, {"seat": 1}), (12, "rules")),
            "at a deserted table": (
                continued(deserted, event("defended", AWAY, seat=1, card="7C")),
                (13, "rules"),
            ),
        }
    )


def test_both_refuse_to_let_an_away_mark_and_a_signature_stand_for_each_other():
    present, away = games.table("autoplay", signed=True), games.away(signed=True)
    back = games.away(signed=True).act(0, "come_back")
    own, marked = (event("attacked", rule, seat=0, card="6C") for rule in (None, AWAY))

    def signed_and(game, move):
        return continued(game, genuinely_signed(game, 0, "attack 6C"), move)

    both_fail_as_listed(
        {
            "honest and signed": (signed_and(present, own), None),
            "honest and away": (continued(away, marked), None),
            "marked, while present": (continued(present, marked), (8, "signed_move")),
            "marked, after coming back": (continued(back, marked), (12, "signed_move")),
            "marked and signed, while present": (signed_and(present, marked), (9, "signed_move")),
            "marked and signed, while away": (signed_and(away, marked), (10, "rules")),
            "signed, while away": (signed_and(away, own), (10, "rules")),
            "comes back unsigned": (
                continued(away, event("came_back", seat=0)),
                (10, "signed_move"),
            ),
            "resigns unsigned": (continued(away, event("resigned", seat=0)), (10, "signed_move")),
        }
    )


def test_only_the_rules_can_tell_whose_deadline_it_was():
    outcome = event("deadline_passed", seat=1), event("went_away", "late-player-is-away", seat=1)
    record = continued(games.table("autoplay"), *outcome, time="19:00:00.000")
    assert failures([record]) == ([(8, "rules")], [None])


def test_both_hold_an_early_start_to_its_seats_and_its_deal():
    ended, waiting = games.started_early_and_ended(), games.waiting_for_host()

    def swap_hands(events):
        one, other, _ = first(events, "cards_dealt")["private"]["hands"]
        one["cards"], other["cards"] = other["cards"], one["cards"]

    def not_agreed(events):
        del events[0]["data"]["min_players"]

    def swap_seats(events):
        events[1]["data"]["seat"], events[3]["data"]["seat"] = 1, 5

    again = event("game_started", former_seats=[0, 1, 2])
    newcomer = event("player_joined", seat=4, name="Late", entropy="", bot=None)
    both_fail_as_listed(
        {
            "seats reordered": (edited(ended, 7, {"former_seats": [3, 1, 5]}), (7, "rules")),
            "a seat left out": (edited(ended, 7, {"former_seats": [1, 3]}), (7, "rules")),
            "a free seat listed": (edited(ended, 7, {"former_seats": [0, 1, 3, 5]}), (7, "rules")),
            "no list": (edited(ended, 7, {"former_seats": "135"}), (7, "rules")),
            "too few": (edited(ended, 1, {"min_players": 4}), (7, "rules")),
            "never agreed": (forged(ended.record(), not_agreed), (7, "rules")),
            "more than the seats": (edited(waiting, 1, {"min_players": 7}), (1, "rules")),
            "twice": (continued(games.started_early(), again), (12, "rules")),
            "a join afterwards": (continued(games.started_early(), newcomer), (12, "rules")),
            "hands swapped": (forged(ended.record(), swap_hands), (9, "shuffle")),
            "players swapped": (forged(ended.record(), swap_seats), (8, "shuffle")),
            "a player's entropy": (edited(ended, 2, {"entropy": "other"}), (8, "shuffle")),
            "the entropy of one who left": (edited(ended, 3, {"entropy": "other"}), None),
        }
    )


def test_an_unfinished_round_after_an_early_start_is_held_to_the_rules():
    game = games.started_early().move(min)
    leader, card = game.entries[-1].event.seat, game.entries[-1].event.card
    assert verify(game.record()).valid
    out_of_turn = verify(edited(game, 12, {"seat": (leader + 2) % 3})).failure
    assert (out_of_turn.version, out_of_turn.rule) == (12, "wait-your-turn")
    twice = verify(continued(game, event("defended", seat=(leader + 1) % 3, card=card))).failure
    assert (twice.version, twice.check) == (13, "rules")


def test_keys_are_pinned_by_the_seats_new_numbers():
    record = games.started_early_and_ended(signed=True).record()
    now = {seat: public_key(seat) for seat in range(3)}
    assert failures([record], player_keys=now) == ([None], [None])
    former = {5: public_key(2)}
    assert "seat 5 became seat 2" in str(verify(record, player_keys=former).failure)
    [second] = js_reports([record], player_keys=former)
    assert "seat 5 became seat 2" in second["failure"]["message"]
    [start] = [f.detail for f in verify(record).not_proved if f.check == "early_start"]
    assert "in seats 1, 3 and 5, whom this report calls seats 0, 1 and 2" in start


def shuffled_as_documented(seed, label, entropy):
    """docs/audit.md, "Shuffle", with no code of the engine."""
    texts = [text.encode() for text in (label, GAME_ID, *entropy)]
    message = b"".join(len(text).to_bytes(4, "big") + text for text in texts)
    blocks = (
        hmac.new(seed, message + n.to_bytes(4, "big"), hashlib.sha256) for n in itertools.count()
    )
    source = (byte for block in blocks for byte in block.digest())
    deck = [rank + suit for suit in "CDHS" for rank in "6 7 8 9 10 J Q K A".split()]
    for size in range(36, 1, -1):
        pick = next(byte for byte in source if byte < 256 - 256 % size) % size
        deck[size - 1], deck[pick] = deck[pick], deck[size - 1]
    return deck


def test_the_deal_after_an_early_start_follows_from_the_words_of_the_docs():
    events = games.started_early_and_ended().record()["events"]
    seed = bytes.fromhex(first(events, "round_ended")["data"]["seed"])
    former_seats = first(events, "game_started")["data"]["former_seats"]
    joins = {e["data"]["seat"]: e["data"] for e in events if e["type"] == "player_joined"}
    entropy = [joins[seat]["entropy"] for seat in former_seats]
    assert (former_seats, entropy) == ([1, 3, 5], ["ann", "bob", "cat"])

    ranks, cutting, cuts = "6 7 8 9 10 J Q K A".split(), [0, 1, 2], []
    while len(cutting) > 1:
        cards = shuffled_as_documented(seed, f"durak/1/cut/{len(cuts) + 1}", entropy)
        cut = dict(zip(cutting, cards, strict=False))
        cuts.append([{"seat": seat, "card": card} for seat, card in cut.items()])
        lowest = min(ranks.index(card[:-1]) for card in cut.values())
        cutting = [seat for seat, card in cut.items() if ranks.index(card[:-1]) == lowest]
    [dealer] = cutting
    assert first(events, "dealer_chosen")["data"] == {"seat": dealer, "cuts": cuts}

    deck = shuffled_as_documented(seed, "durak/1/deck", entropy)
    hands = [
        {"seat": seat, "cards": [deck[i] for i in range(18) if (dealer + 1 + i) % 3 == seat]}
        for seat in range(3)
    ]
    pile = [*deck[19:], deck[18]]
    assert first(events, "cards_dealt")["private"] == {"hands": hands, "pile": pile}
    assert first(events, "trump_revealed")["data"]["card"] == deck[18]

    page = (ROOT / "docs/audit.md").read_text("utf-8")
    vector = json.loads(re.search(r"```json\n(\{\s+\"former_seats.*?)```", page, re.S)[1])
    assert vector == {
        "former_seats": former_seats,
        "entropy_by_former_seat": {str(seat): joins[seat]["entropy"] for seat in former_seats},
        "cut_1": " ".join(each["card"] for each in cuts[0]),
        "deck_36": " ".join(deck),
    }
