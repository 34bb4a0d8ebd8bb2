"""Cases at the edge of each check, which the broad tests reach slowly or not at all."""

import copy

import pytest

from durak import Game
from durak.engine.referee import decide
from durak.library.game import log_of, secret_of
from durak.model.cards import ordered_deck
from durak.model.chance import SeedChain
from durak.model.commands import CreateGame, Join
from durak.model.evolve import replay
from durak.model.options import resolve_options
from durak.packs import ANY_CARD, card_set, cards_in, questions
from durak.rules.packs import LOADED
from durak_api import UnreadableRecord, verify
from durak_api.audit.format.chain import chained
from durak_api.audit.format.record import make_record, record_of_game
from durak_api.audit.format.signing import Signer, genuine_receipt
from durak_api.audit.verifier.verify import check_log, verify_with_events
from tests.support.api import KNOWN_DEAL
from tests.support.bounded import as_long_as
from tests.support.packs import pack_of
from tests.support.records import SIGNER, first, forged, played, record

UNFINISHED = record("basic", moves=8)


def with_change(honest, kind, **data):
    return forged(honest, lambda events: first(events, kind)["data"].update(data))


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("dealer_chosen", {"cuts": [[{"seat": 0, "card": "1X"}, {"seat": 1, "card": "AS"}]]}),
        ("dealer_chosen", {"cuts": [[{"seat": 0, "card": "7S"}, {"seat": 1, "card": "7C"}], []]}),
        ("dealer_chosen", {"cuts": 5}),
        ("cards_dealt", {"dealer": "0"}),
        ("trump_revealed", {"card": "1X"}),
        ("first_attacker_chosen", {"seat": 7}),
        ("first_attacker_chosen", {"seat": 1.5}),
        ("first_attacker_chosen", {"seat": True, "defender": 0}),
        ("attacked", {"seat": [0]}),
        ("attacked", {"seat": 7}),
        ("attacked", {"count": 9, "dealer": 1}),
        ("cards_drawn", {"count": "1"}),
        ("game_created", {"deals": [{"deck": ["1X"]}]}),
        ("bout_ended", {"cards": {"a": 1}}),
    ],
)
def test_nonsense_in_an_unfinished_round_is_invalid_at_its_own_event(kind, data):
    failure = verify(with_change(UNFINISHED, kind, **data)).failure
    assert failure.version == first(UNFINISHED["events"], kind)["version"]


def test_an_event_without_its_rule_or_with_a_list_for_its_cards_is_invalid():
    events = [{**event} for event in UNFINISHED["events"]]
    del events[1]["rule"]
    assert verify(UNFINISHED | {"events": events}).failure.check == "chain"
    game = played("basic", moves=0)
    game.play("resign")
    listed = forged(record_of_game(game, SIGNER), lambda all: all[4].update(private=[]))
    assert "Its private should be" in verify(listed).failure.detail


def test_an_unfinished_round_is_valid_when_the_trump_card_has_been_drawn_and_played():
    game = Game({"deck_size": 24}, seed=5)
    trump = game.view()["round"]["trump_card"]
    for _ in as_long_as(
        lambda: game.events()[-1]["data"].get("card") != trump or game.view()["round"]["pile_count"]
    ):
        game.play(next((a for a in game.legal_actions if a.card == trump), game.legal_actions[0]))
    assert not game.rounds_ended and verify(record_of_game(game, SIGNER)).valid


def test_the_first_attacker_of_an_ended_round_is_checked():
    game = played("basic", moves=0)
    leader = game.turn
    game.play("resign")
    cheated = with_change(
        record_of_game(game, SIGNER), "first_attacker_chosen", seat=1 - leader, defender=leader
    )
    assert verify(cheated).failure.rule == "lowest-trump-leads"


def test_a_bot_with_no_entropy_and_the_first_instant_of_1970_are_valid():
    def at_the_epoch(events):
        for event in events:
            event["at"] = "1970-01-01T00:00:00.000Z"

    assert verify(
        forged(with_change(UNFINISHED, "player_joined", bot="steady"), at_the_epoch)
    ).valid


def test_a_timeout_must_name_who_claimed_it():
    def timed_out(events):
        events[-1].update(type="timed_out", rule="timeout-needs-deadline", data={"seat": 0})

    assert "claimed_by cannot be None" in verify(forged(record(moves=1), timed_out)).failure.detail


def test_examining_a_record_gives_each_of_its_events():
    (report, unchecked), log = verify_with_events(UNFINISHED)
    assert (report.valid, unchecked) == (True, None)
    assert [event.type for event in log] == [event["type"] for event in UNFINISHED["events"]]


def test_text_that_is_no_key_is_refused():
    with pytest.raises(ValueError, match="not an unencrypted Ed25519 key"):
        Signer.parse("nonsense")


def _lead_the_last_card(sight):
    return ANY_CARD if sight.bout.attacks else card_set(cards_in(sight.hand)[-1:])


@pytest.fixture
def by_the_hand(monkeypatch):
    """Games under a pack that judges a lead by the whole hand. It is loaded without its trial."""
    pack = pack_of(questions.ATTACK, _lead_the_last_card)
    monkeypatch.setitem(LOADED, pack.id, pack)
    return lambda moves: played({"deck_size": 24}, moves=moves, packs=[pack])


def test_under_a_pack_an_unfinished_round_is_not_judged_by_placeholders(by_the_hand):
    honest = record_of_game(by_the_hand(9), SIGNER)
    report = verify(honest)
    assert report.valid and "rules" in {each.check for each in report.not_proved}
    assert "rules" not in {each.check for each in report.proved}
    for seat in (0, 1):  # the joins are still checked, to the last
        cheated = forged(honest, lambda events: events[1 + seat]["data"].update(seat=1 - seat))
        assert verify(cheated).failure.version == 2 + seat


def test_under_a_pack_an_ended_round_is_checked_to_its_last_event(by_the_hand, monkeypatch):
    game = by_the_hand(0)
    for _ in as_long_as(lambda: not game.rounds_ended):
        game.play(game.legal_actions[0])
    honest = record_of_game(game, SIGNER)
    assert "rules" in {each.check for each in verify(honest).proved}
    assert not verify(with_change(honest, "round_ended", scores=[3, 3])).valid
    monkeypatch.delitem(LOADED, ("test", "1"))
    with pytest.raises(UnreadableRecord, match="not loaded"):
        verify(honest)


def test_with_the_secret_even_an_unfinished_round_under_a_pack_is_checked(by_the_hand, monkeypatch):
    game = by_the_hand(1)
    *before, lead = log_of(game)
    other = next(card for card in game.view(lead.seat)["you"]["hand"])

    def checked(*log):
        entries = chained(log, "2026-01-05T18:04:11.250Z", None)
        return check_log([e.shown_to(None, True) for e in entries], SeedChain(secret_of(game)))[1]

    assert checked(*before, lead) is None
    assert checked(*before, lead._replace(card=other)).rule == "test-rule"
    monkeypatch.delitem(LOADED, ("test", "1"))
    with pytest.raises(UnreadableRecord, match="not loaded"):
        checked(*before, lead)


GAME, HEAD = "a" * 32, "b" * 64


@pytest.mark.parametrize("version", [1, 2**53 - 1])
def test_a_receipt_may_have_any_version_that_json_holds_exactly(version):
    assert genuine_receipt(SIGNER.receipt(GAME, version, HEAD))["version"] == version


@pytest.mark.parametrize(
    "receipt",
    [
        None,
        {},
        SIGNER.receipt(GAME, 1, HEAD) | {"note": ""},
        SIGNER.receipt(GAME, 1, HEAD) | {"key": 5},
        *(SIGNER.receipt(GAME, version, HEAD) for version in (0, 2**53, "1", 1.5, True)),
        SIGNER.receipt(GAME.upper(), 1, HEAD),
        SIGNER.receipt(GAME, 1, HEAD[:-1]),
    ],
    ids=range(11),
)
def test_a_malformed_receipt_is_not_genuine_even_if_it_is_signed(receipt):
    assert genuine_receipt(receipt) is None


def findings(honest, **given):
    report = verify(honest, **given)
    return [each.check for each in report.proved], {e.check: e.detail for e in report.not_proved}


def resigned_record(**options):
    game = Game(seed=1, **options)
    game.play("resign")
    return record_of_game(game, SIGNER)


def test_the_cut_is_proved_once_a_round_that_had_one_has_ended():
    no_dealer = [{"deck": KNOWN_DEAL[0]["deck"]}]
    games = [UNFINISHED, *(resigned_record(deals=deals) for deals in ([], no_dealer, KNOWN_DEAL))]
    assert ["cut" in findings(each)[0] for each in games] == [False, True, True, False]


def test_without_a_pack_the_rules_are_proved_once_and_with_one_only_for_ended_rounds(by_the_hand):
    for plain in (UNFINISHED, resigned_record()):
        proved, not_proved = findings(plain)
        assert proved.count("rules") == 1 and "rules" not in not_proved
    game = by_the_hand(0)
    game.play("resign")
    proved, not_proved = findings(record_of_game(game, SIGNER))
    assert proved.count("rules") == 1 and "rules" not in not_proved


def test_the_latest_of_several_receipts_is_the_one_reported():
    events = UNFINISHED["events"]
    receipts = [SIGNER.receipt(UNFINISHED["game"], v, events[v - 1]["hash"]) for v in (9, 4)]
    assert verify(UNFINISHED, receipts=receipts).proved[-1].detail.endswith("for version 9.")


@pytest.mark.parametrize(
    ("joins", "warning"),
    [
        ([Join("A", "x"), Join("B", "y")], None),
        ([Join("A", "x"), Join("B", bot="steady")], None),
        ([Join("A", "x"), Join("B")], "Seat 1 added no entropy"),
        ([Join("A", bot="steady"), Join("B", bot="steady")], "No player added entropy"),
        ([Join("A")], None),  # nothing has been dealt
    ],
)
def test_the_report_says_whose_entropy_is_missing(joins, warning):
    chance, log = SeedChain(b"secret"), []
    for command in (CreateGame(GAME, resolve_options("basic"), chance.commitment), *joins):
        log += decide(replay(log) if log else None, command, chance)
    honest = make_record(GAME, chained(log, "2026-01-05T18:04:11.250Z", None), SIGNER)
    said = findings(honest)[1].get("entropy")
    assert said is None if warning is None else said.startswith(warning)


@pytest.mark.parametrize(
    ("stated", "cause"),
    [("pgn", "The format is 'pgn'"), ("2", "The format is '2'"), ("4", "Format 4 is newer")],
)
def test_an_unknown_format_is_named(stated, cause):
    with pytest.raises(UnreadableRecord, match=cause):
        verify(UNFINISHED | {"format": stated})


def test_a_number_is_no_record_and_an_edited_revision_is_tampering():
    with pytest.raises(UnreadableRecord, match="not a Durak record"):
        verify(b"7")
    edited = copy.deepcopy(UNFINISHED)
    edited["events"][0]["data"]["rules_revision"] = 99
    assert verify(edited).failure.check == "chain"


def test_the_report_names_the_rounds_that_each_finding_is_about(by_the_hand):
    def said(game, rounds):
        for _ in as_long_as(lambda: game.rounds_ended < rounds):
            game.play(game.legal_actions[0])
        report = verify(record_of_game(game, SIGNER))
        return " ".join(each.detail for each in (*report.proved, *report.not_proved))

    arranged = [{"deck": ordered_deck(24)}]
    told = said(Game({"deck_size": 24}, seed=1, deals=arranged), rounds=2)
    for words in (
        "seeds of rounds 1 to 2 ",
        "decks of round 2.",
        "decks of round 1.",
        "Round 3 is",
    ):
        assert words in told
    assert "No action in round 1 breaks" in said(by_the_hand(0), rounds=1)
