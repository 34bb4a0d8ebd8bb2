"""The edges of replay, the referee and the views: logs and commands that no game would give."""

from dataclasses import replace

import pytest

from durak import Action, Game, InvalidInput, Refusal
from durak.engine.examples import options_of, run
from durak.engine.referee import decide
from durak.engine.views import all_cards, view_of
from durak.library.game import log_of, state_of
from durak.model import events as e
from durak.model.chance import SeedChain
from durak.model.commands import Act, CreateGame, Join
from durak.model.evolve import evolve, replay
from durak.model.options import resolve_options
from durak.model.wire import event_json, parse_deals, parse_event, parse_packs
from durak.packs import option_is, questions
from durak.rules import CATALOGUE, rulebook
from durak.rules.book import NoRuleAnswers
from durak.rules.catalogue import Catalogue
from durak.rules.example import Example
from durak.rules.packs import LOADED
from tests.support.api import KNOWN_DEAL, deal_of
from tests.support.catalogues import with_code
from tests.support.packs import pack_of
from tests.support.positions import position

LUCK = SeedChain(b"luck")
LOG = log_of(Game(seed=1, deals=KNOWN_DEAL))
ENDGAME = Game.from_position(hands=["6C", "7C"], trump="S")


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ([], "at least one event"),
        (LOG[1:], "starts with game_created, not player_joined"),
        ([*LOG[:3], e.Taken(0)], "taken cannot come before the deal"),
        ([*LOG[:3], log_of(ENDGAME)[3]], "no position to set"),
    ],
)
def test_a_log_that_no_game_could_have_is_refused(log, cause):
    with pytest.raises(InvalidInput, match=cause):
        replay(log)


def test_a_game_is_created_once_and_first_and_with_a_version_for_each_pack():
    create = CreateGame("id", resolve_options("basic"), LUCK.commitment)
    for state, command, cause in [
        (replay(LOG), create, "created already"),
        (None, Join("Early"), "created first"),
        (None, create._replace(rules=resolve_options({"packs": ["x"]})), "must have a version"),
        (replay(LOG), Act(True, Action("take")), "Nobody sits in seat True"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            decide(state, command, LUCK)


def test_a_timeout_can_be_claimed_one_millisecond_after_the_deadline_and_is_then_listed():
    state = replay([LOG[0]._replace(seconds_per_move=30), *LOG[1:]])
    claim = Action("claim_timeout")
    assert view_of(state, 1, waited_ms=30_000)["you"]["legal_actions"] == []
    assert view_of(state, 1, waited_ms=30_001)["you"]["legal_actions"] == [claim.to_json()]
    with pytest.raises(Refusal):
        decide(state, Act(1, claim, 30_000), LUCK)
    assert decide(state, Act(1, claim, 30_001), LUCK)[0] == e.TimedOut(
        "timeout-needs-deadline", 0, 1
    )


def test_each_arranged_deck_is_used_in_its_own_round():
    trumps = ["6H", "AS", "KD"]
    deals = [
        deal
        for trump in trumps
        for deal in deal_of(["6C 7C 8C 9C 10C JC", "6D 7D 8D 9D 10D JD"], trump)
    ]
    game = Game(seed=1, deals=deals)
    for _ in range(10_000):
        if game.rounds_ended < 2:
            game.play(game.legal_actions[0])
    assert [x["data"]["card"] for x in game.events() if x["type"] == "trump_revealed"] == trumps


def test_a_view_before_the_deal_has_no_round_and_empty_hands():
    view = view_of(replay(LOG[:2]), 0)
    assert (view["round"], view["you"]) == (None, {"seat": 0, "hand": [], "legal_actions": []})
    assert [player["card_count"] for player in view["players"]] == [0]
    assert view_of(replay(LOG[:2]), 1)["you"] is view_of(replay(LOG[:2]), -1)["you"] is None


@pytest.mark.parametrize("settled", [True, False])
def test_a_view_before_the_first_attacker_is_chosen_has_no_bout(settled):
    round = view_of(replay(LOG[:6]), 0, settled=settled)["round"]
    assert [round[name] for name in ("attacker", "defender", "turn", "attack_limit")] == [None] * 4


def test_between_an_action_and_its_consequences_nobody_has_a_turn_or_a_move():
    view = view_of(replay(LOG), 0, settled=False)
    assert (view["round"]["turn"], view["you"]["legal_actions"]) == (None, [])


def test_a_bout_that_leaves_too_few_players_keeps_its_seats_in_the_view():
    state = replay([*LOG, e.Attacked(0, "6C"), e.Taken(1)])
    round = view_of(evolve(state, e.BoutEnded("rule", 1, ("6C",), None, None)), 0)["round"]
    assert (round["attacker"], round["defender"], round["table"]) == (0, 1, [])


def test_a_new_round_counts_its_bouts_from_nothing():
    tally = state_of(Game(seed=1)).round.tally
    assert (tally.bouts, tally.at_last_discard, tally.at_last_draw) == (0, 0, 0)


def test_passes_and_players_who_are_out_are_listed_in_their_order():
    table = position("podkidnoy", "7S 6C", "8S 9C", "7D", "10C", "JC", order="open")
    table.play("attack 7S", "defend 8S", "3 end_attack", "2 end_attack")
    assert table.view()["round"]["passed"] == [3, 2]
    table = position("basic", "7S", "8S 9C 10C", "", "7D 6C")
    table.play("attack 7S")
    assert table.view()["round"]["out"] == [2, 0]


def test_the_revealed_pile_is_in_drawing_order():
    deck = KNOWN_DEAL[0]["deck"]
    assert all_cards(replay(LOG).round)["pile"] == [*deck[13:], deck[12]]


def test_drawn_cards_go_to_the_seat_that_drew_and_to_nobody_else():
    drawn = e.CardsDrawn("rule", 1, ("AS", "6C"))
    private = [event_json(drawn, 9, seat, False).get("private") for seat in (None, 0, 1)]
    assert private == [None, None, {"cards": ["AS", "6C"]}]


def test_an_arranged_deck_may_be_text_and_need_name_no_dealer():
    assert parse_deals([{"deck": "6c 10♥"}]) == (e.ArrangedDeal(("6C", "10H"), None),)


@pytest.mark.parametrize(
    ("parse", "given", "cause"),
    [
        (parse_deals, [["deck"]], "a mapping with a deck"),
        (parse_deals, [{"dealer": 0}], "a mapping with a deck"),
        (parse_deals, [{"deck": [], "dealer": "0"}], "'0' is not a seat"),
        (parse_deals, [{"deck": 7}], "7 is not a list of cards"),
        (parse_packs, [{"name": "x"}], "a name and a version"),
        (parse_packs, "", "a name and a version"),
    ],
)
def test_a_malformed_deal_or_pack_is_named(parse, given, cause):
    with pytest.raises(InvalidInput, match=cause):
        parse(given)


def test_the_bot_that_plays_for_a_leaver_claims_no_timeout():
    created, *rest = log_of(Game({"players": 3, "leaving": "plays_on"}, seed=1))
    state = replay([created._replace(seconds_per_move=1), *rest])
    leaver = state.round.bout.defender
    claim = Act(leaver, Action("claim_timeout"), 5000, by_stand_in=True)
    with pytest.raises(Refusal, match="leaver-acts-no-more"):
        decide(evolve(state, e.Resigned(leaver)), claim, LUCK)


def test_a_further_card_after_a_bout_that_closed_for_another_reason_cites_the_closing():
    def closed_by_a_second_card(rules, round):
        return len(round.bout.attacks) > 1

    example = Example("", "0 attack 7S 7C 7D", {}, {"order": "open"}, ["7S 7C 7D", "8S 8C 8D"])
    changed = with_code(CATALOGUE["take-ends-bout"], closed_by_a_second_card)
    found = run(example, changed.rulebook(options_of(example)))
    assert found["refused"] == "beaten-cards-are-discarded"


@pytest.mark.parametrize(
    ("rule_id", "question"), [("next-opponent-defends", "defender"), ("cut-for-dealer", "dealer")]
)
def test_a_question_that_no_rule_answers_is_a_fault_in_the_rules(rule_id, question):
    silent = with_code(CATALOGUE[rule_id], lambda *facts: None).rulebook(resolve_options("basic"))
    with pytest.raises(NoRuleAnswers, match=f"'{question}'"):
        run(Example("", "join, join", {}), silent)


def test_a_question_for_one_rule_must_have_exactly_one():
    draws = CATALOGUE["draw-to-six"]
    others = [rule for rule in CATALOGUE.every_wording if rule is not draws]
    for rules in (others, [*others, draws, replace(draws, id="draw-again")]):
        with pytest.raises(NoRuleAnswers, match="'draws'"):
            Catalogue(rules).rulebook(resolve_options("basic"))


def test_a_packs_rules_take_their_places_among_the_built_in_ones(monkeypatch):
    def ids(*packs):
        for pack in packs:
            monkeypatch.setitem(LOADED, pack.id, pack)
        book = rulebook(resolve_options({"defense": "any_suit"}), 2, [pack.id for pack in packs])
        return [rule.id for rule in book.rules]

    added = pack_of(questions.DEFEND, lambda sight: 0, name="added")
    one, two = (
        pack_of(questions.DEFEND, lambda sight: 0, name=name, replaces="defense-must-beat")
        for name in ("one", "two")
    )
    assert ids(added) == [*ids(), "added-rule"]
    assert ids(one) == ["one-rule" if each == "defense-must-outrank" else each for each in ids()]
    with pytest.raises(InvalidInput, match="both replace"):
        ids(one, two)


def test_a_game_of_an_earlier_revision_has_no_later_rule():
    later = replace(CATALOGUE["attacker-must-lead"], id="later-rule", since_revision=2)
    catalogue, basic = Catalogue([*CATALOGUE.every_wording, later]), resolve_options("basic")
    assert [later in catalogue.rulebook(basic, n).rules for n in (1, 2)] == [False, True]


@pytest.mark.parametrize(("name", "value"), [("transfers", True), ("transfer", "yes")])
def test_a_condition_on_an_option_or_value_that_does_not_exist_is_refused(name, value):
    with pytest.raises(InvalidInput, match=f"No option '{name}' can be"):
        option_is(name, value)


def test_a_condition_is_worded_as_the_option_is_written_in_json():
    assert option_is("transfer", True).words == "`transfer` is `true`"
    assert option_is("order", "open").words == "`order` is `open`"


@pytest.mark.parametrize(
    ("last_round", "first_bout"),
    [
        ([], 1),
        ([e.Attacked(0, "6C")], 2),
        ([e.Attacked(0, "6C"), e.Taken(1), e.BoutEnded("rule", 1, ("6C",), 0, 1)], 2),
    ],
)
def test_the_next_round_begins_with_the_first_bout_number_that_saw_no_card(last_round, first_bout):
    (dealt,) = (event for event in LOG if isinstance(event, e.CardsDealt))
    state = replay([*LOG, *last_round, dealt._replace(round=2)])
    assert state.round.bout_number == first_bout


def test_a_thrower_who_is_late_after_a_take_of_unbeaten_cards_only_passes():
    rules = {"preset": "podkidnoy", "players": 3, "leaving": "plays_on"}
    hands = ["7S 7C", "8S 9C 10C", "7D 6C"]
    moves = "0 attack 7S, 1 take, wait 31, 1 claim_timeout"
    example = Example("", moves, {}, rules, hands, seconds_per_move=30)
    found = run(example, rulebook(options_of(example)))
    assert (found["turn"], found["left"]) == (2, [])


def test_a_condition_holds_at_the_tables_that_have_the_value():
    holds = option_is("transfer", True).holds
    assert [holds(resolve_options(name)) for name in ("perevodnoy", "podkidnoy")] == [True, False]


@pytest.mark.parametrize(
    ("rule_id", "kind"),
    [
        ("draw-to-six", "procedure"),
        ("defense-must-beat", "restriction"),
        ("any-card-blocks", "permission"),
    ],
)
def test_a_rule_says_what_kind_it_is(rule_id, kind):
    assert CATALOGUE[rule_id].kind == kind


@pytest.mark.parametrize(("attacker", "dealer"), [(0, 2), (1, 0), (2, 1)])
@pytest.mark.parametrize("discard", ["", "AC KC"])
def test_a_position_is_at_its_first_bout_and_the_seat_before_the_attacker_dealt(
    attacker, dealer, discard
):
    game = Game.from_position(
        {"preset": "podkidnoy", "players": 3},
        hands=["6C", "7C", "8C"],
        trump="S",
        attacker=attacker,
        discard=discard,
    )
    assert (game.view(0)["round"]["dealer"], game.view(0)["round"]["bout"]) == (dealer, 1)


def test_counts_and_scores_are_written_in_seat_order():
    game = Game.from_position(hands=["6C 8C", "7C"], trump="S", scores=[3, 0])
    game.play("resign", 1)
    written = {event["type"]: event["data"] for event in game.events(0)}
    assert written["position_set"]["card_counts"] == [2, 1]
    assert written["round_ended"]["scores"] == [3, 0]


def test_a_game_that_is_read_back_has_no_host_and_no_signatures_unless_it_says_so():
    assert parse_event(event_json(LOG[0], 1, None, True)).rules == LOG[0].rules


def test_a_view_tells_a_seat_that_a_pack_has_failed(monkeypatch):
    pack = pack_of(questions.ATTACK, lambda sight: {}["no such key"])
    monkeypatch.setitem(LOADED, pack.id, pack)
    rules = LOG[0].rules._replace(packs=(pack.name,))
    state = replay([LOG[0]._replace(rules=rules, rules_revision=2, packs=(pack.id,)), *LOG[1:]])
    assert "raised KeyError" in view_of(state, 0)["you"]["pack_fault"]
    assert view_of(state, None)["you"] is None


def test_after_a_draw_between_teams_the_same_seat_deals_again():
    teams = position("podkidnoy", "6S", "7S", "", "", players=4, teams=True)
    dealer = teams["dealer"]
    teams.play("attack 6S", "defend 7S")
    assert (teams["round"], teams["dealer"]) == (2, dealer)


def test_a_faulty_arranged_deal_is_named_by_its_number_and_its_cards():
    whole = KNOWN_DEAL[0]["deck"]
    with pytest.raises(Refusal, match=r"Deal 2 lacks 6C.* repeats 7C"):
        Game(seed=1, deals=[{"deck": whole}, {"deck": ["7C", *whole[1:]]}])
