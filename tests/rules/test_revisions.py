"""A correction changes one rule for later games, and nothing else."""

import random
from dataclasses import replace

import pytest

import durak.rules
from durak import Game, InvalidInput, Refusal, make_bot
from durak.bots.memory import remember
from durak.engine.examples import mismatches, options_of
from durak.engine.referee import book_of
from durak.library.game import state_of
from durak.model.cards import ANY_CARD
from durak.model.options import OPTION_SPECS, PRESETS, resolve_options
from durak.rules import CATALOGUE
from durak.rules.catalogue import Catalogue
from durak.rules.rule import Chapter
from durak_api import UnreadableRecord, verify
from tests.support.api import KNOWN_DEAL
from tests.support.bounded import as_long_as
from tests.support.library_games import first_revision_rules
from tests.support.records import record
from tests.support.sizes import sized

NEXT = CATALOGUE.newest_revision + 1
RETIRED = ["signed-transfer-has-one-card"]  # in force at no table of the newest revision
RULE_SETS = [
    *({"preset": name, "points_to_win": 2} for name in PRESETS),
    {"defense": "any_suit", "points_to_win": 1},
    {"defense": "any_card", "points_to_win": 1},
    *map(first_revision_rules, range(8)),
]


def corrected(rule_ids, code=None):
    chapter = Chapter("Corrections")
    for rule in map(CATALOGUE.get, rule_ids):
        chapter.correction(rule, since_revision=NEXT, examples=rule.examples)(code or rule.code)
    return Catalogue([*CATALOGUE.every_wording, *chapter.rules])


@pytest.fixture
def release(monkeypatch):
    """Makes a catalogue the one that games, bots and the verifier use."""
    return lambda catalogue: monkeypatch.setattr(durak.rules, "CATALOGUE", catalogue)


def play(rules):
    """The events after the first, which names the revision, and what is legal and refused."""
    game, rng, seen = Game(rules, seed=3, revision=NEXT), random.Random(3), []
    for legal in as_long_as(lambda: game.legal_actions):
        tried = rng.choice(["attack AS", "defend AS", "transfer AS"])
        if tried.split() not in ([action.type, action.card] for action in legal):
            with pytest.raises(Refusal) as refused:
                game.play(tried)
            seen.append(refused.value.rule)
        seen.append(legal)
        game.play(rng.choice(legal))
    return game.events()[1:], seen


@pytest.mark.parametrize("rules", RULE_SETS, ids=range(len(RULE_SETS)))
def test_correcting_every_rule_with_the_same_code_changes_no_game(rules, release):
    before = play(rules)
    release(corrected(CATALOGUE))
    assert Game(rules, seed=3, revision=NEXT).events()[0]["data"]["rules_revision"] == NEXT
    assert play(rules) == before


@pytest.mark.bulk
@pytest.mark.parametrize("rule_id", sized(list(CATALOGUE)[::5], full=CATALOGUE))
def test_correcting_one_rule_with_the_same_code_changes_no_rule_set_or_example(rule_id):
    later = corrected([rule_id])
    for options in map(resolve_options, RULE_SETS):
        before, after = (
            each.rulebook(options, each.revision_for(options, NEXT)) for each in (CATALOGUE, later)
        )
        assert [(r.id, r.code) for r in after.rules] == [(r.id, r.code) for r in before.rules]
        in_force = rule_id in {rule.id for rule in before.rules}
        assert after.revision == (NEXT if in_force else before.revision)
    for example in (e for rule in later.values() if rule.id not in RETIRED for e in rule.examples):
        assert mismatches(example, later.rulebook(options_of(example), NEXT)) == {}


def test_a_correction_holds_for_games_that_ask_and_their_bots_and_for_no_others(release):
    old, old_record = Game(seed=1, deals=KNOWN_DEAL), record()
    release(corrected(["defense-must-beat"], lambda sight: ANY_CARD))
    new, unasked = Game(seed=1, deals=KNOWN_DEAL, revision=NEXT), Game(seed=1, deals=KNOWN_DEAL)
    for game, revision, defenses in ((old, 1, 1), (unasked, 1, 1), (new, NEXT, 6)):
        game.play("attack QC")
        assert sum(action.type == "defend" for action in game.legal_actions) == defenses
        assert book_of(state_of(game)).revision == revision
        view, events = game.view(1), game.round_events(1)
        assert remember(view, events).book.revision == revision
        game.play(make_bot("expert")(view, events))
    assert "rules_revision" not in old.view()
    new_record = record(revision=NEXT)
    assert verify(old_record).valid and verify(new_record).valid

    release(CATALOGUE)
    with pytest.raises(UnreadableRecord, match="newer than this release"):
        verify(new_record)


def test_a_server_gives_a_correction_to_the_clients_that_understand_it(release, api):
    release(corrected(["defense-must-beat"], lambda sight: ANY_CARD))
    for query, revision in (("", 1), ("?revision=1", 1), ("?revision=999", NEXT)):
        assert api.post(f"/v1/games{query}").json().get("rules_revision", 1) == revision
    with pytest.raises(InvalidInput, match="revision cannot be '2'"):
        Game(seed=1, revision="2")


def test_a_correction_reaches_the_rules_that_build_on_it():
    later = corrected(["next-opponent-defends"], lambda rules, card_counts, attacker: 2)
    book = later.rulebook(resolve_options({"preset": "perevodnoy", "players": 4}), NEXT)
    assert (book.new_defender([6] * 4, 0), book.next_leader([6] * 4, 0, taken=True)) == (2, 2)


def test_an_option_of_a_later_revision_is_only_in_games_that_use_it(monkeypatch, release):
    teams = OPTION_SPECS["teams"]._replace(since_revision=NEXT)
    monkeypatch.setitem(OPTION_SPECS, "teams", teams)
    release(later := Catalogue(CATALOGUE.every_wording))
    for rules, revision in (({"players": 4}, 1), ({"players": 4, "teams": True}, NEXT)):
        game = Game(rules, seed=1)
        created = game.events()[0]["data"]
        assert created["rules_revision"] == revision
        assert created["rules"] == game.view()["rules"]
        assert ("teams" in created["rules"]) == (revision == NEXT)
    with pytest.raises(InvalidInput, match="does not have these options"):
        later.rulebook(resolve_options({"players": 4, "teams": True}), 1)


@pytest.mark.parametrize("revision", [0, NEXT])
def test_an_unknown_revision_is_refused(revision):
    with pytest.raises(InvalidInput, match=f"Revision {revision} .* upgrade"):
        CATALOGUE.rulebook(resolve_options("basic"), revision)


def test_a_repeated_id_and_a_variant_of_nothing_are_refused():
    rule = CATALOGUE["draw-to-six"]
    for wrong, cause in [
        (rule, "draw-to-six is declared twice"),
        (replace(rule, chapter="Another", since_revision=NEXT), "declared twice"),
        (replace(rule, id="draw-to-five", replaces="draw-to-ten"), "no earlier rule"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            Catalogue([*CATALOGUE.every_wording, wrong])
