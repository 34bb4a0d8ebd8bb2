"""Rule packs in the library."""

import random

import pytest

from durak import Game, InvalidInput, PackError, Refusal, make_bot, packs
from durak.packs import ANY_CARD, questions
from tests.support.bounded import as_long_as
from tests.support.packs import DEAL, FRAGILE, SPADES, changed, pack_of


def test_the_documented_pack_is_short_and_uses_only_public_names():
    imports = [line for line in SPADES.splitlines() if "import" in line]
    assert len(SPADES.splitlines()) < 30
    assert [line.partition(" import ")[0] for line in imports] == ["from durak.packs"]
    assert set(imports[0].partition(" import ")[2].split(", ")) <= set(packs.__all__)


def test_a_packs_rule_is_in_force_only_in_games_that_choose_it(write_pack):
    write_pack()
    chosen, unchosen, plain = (
        Game(rules, seed=1, deals=DEAL, packs=offered)
        for rules, offered in [({}, ["spades"]), ({"packs": []}, ["spades"]), ({}, [])]
    )
    for game in (chosen, unchosen, plain):
        game.play("attack 9S")
    assert list(map(str, chosen.legal_actions)) == ["defend 10S", "take"]
    assert list(map(str, plain.legal_actions)) == ["defend 7H", "defend 10S", "take"]
    assert unchosen.events() == plain.events()
    with pytest.raises(Refusal, match="A spade can be beaten only by a spade") as refused:
        chosen.play("defend 7H")
    assert refused.value.rule == "spades-need-spades"
    created = chosen.events()[0]["data"]
    assert (created["rules"]["packs"], created["packs"]) == (
        ["spades"],
        [{"name": "spades", "version": "1"}],
    )


@pytest.mark.parametrize("bot", ["random", "steady", "expert"])
@pytest.mark.parametrize("preset", ["basic", "classic"])
def test_every_bot_plays_under_a_pack(write_pack, bot, preset):
    write_pack()
    game = Game({"preset": preset, "points_to_win": 1, "deck_size": 24}, seed=2, packs=["spades"])
    for _ in as_long_as(lambda: not game.over):
        game.play(make_bot(bot, nodes=200)(game.view(game.turn), game.round_events(game.turn)))
        for pair in game.view()["round"]["table"]:
            assert not pair["attack"].endswith("S") or (pair["defense"] or "S").endswith("S")
    assert game.winners


def test_naming_a_pack_in_the_rules_never_loads_it(write_pack, tmp_path):
    write_pack(SPADES + f"open({str(tmp_path / 'ran')!r}, 'w').close()\n")
    with pytest.raises(InvalidInput, match="not one of the rule packs here"):
        Game({"packs": ["spades"]}, seed=1)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (
            changed("defend 10S, take", "take"),
            "'A higher spade' of spades-need-spades fails: legal is 'defend 10S, take'",
        ),
        (
            changed('    "spades-need-spades",', '    "defense-must-beat",'),
            "id defense-must-beat is taken",
        ),
        (changed("[chapter]", "[chapter, chapter]"), "id spades-need-spades is taken"),
        (
            changed("questions.DEFEND,", "questions.DEFEND, questions.ATTACK,").replace(
                'sight.against.endswith("S") else ANY_CARD',
                'sight.against.endswith("S") else ANY_CARD & ~SUIT["C"]',
            ),
            "has the turn and no legal move, in basic with hands",
        ),
        (changed('SUIT["S"] if', "True if"), "must return a set of cards"),
        (changed("sight.against", "sight.agianst"), "raised AttributeError.*agianst"),
        (changed('"0 attack 9S", {', '"zero attack 9S", {'), "cannot be played"),
        (changed("questions.DEFEND,", ""), "must name what it decides"),
        (changed("questions.DEFEND,", "questions.DRAWS,"), "must name the rule that it replaces"),
        (
            changed("questions.DEFEND,", "questions.DEFEND, replaces='draw-to-six',"),
            "does not decide",
        ),
        (changed("questions.DEFEND,", "questions.DEFEND, replaces='nothing',"), "no built-in rule"),
        (changed('    "spades-need-spades",', '    "Spades!",'), "is no id"),
        (changed("[chapter]", "[]"), "has no rules"),
        (changed('Pack("spades"', 'Pack("My spades"'), "cannot be named"),
        (changed('"1"', "1"), "A version cannot be 1"),
        (changed("pack = ", ""), "has no pack"),
        ("import nowhere", "cannot be imported. ModuleNotFoundError"),
    ],
    ids=lambda value: value[:20] if len(value) < 100 else "",
)
def test_an_unsound_pack_is_refused_with_the_reason(write_pack, source, reason):
    write_pack(source)
    with pytest.raises(PackError, match=reason):
        Game(seed=1, packs=["spades"])


def test_two_packs_cannot_share_an_id_or_replace_the_same_rule(write_pack):
    write_pack()
    write_pack(changed('Pack("spades"', 'Pack("other"'), "other")
    with pytest.raises(PackError, match="spades and other both have spades-need-spades"):
        Game(seed=1, packs=["spades", "other"])
    lenient = [
        pack_of(questions.DEFEND, lambda sight: ANY_CARD, name=name, replaces="defense-must-beat")
        for name in ("one", "two")
    ]
    with pytest.raises(InvalidInput, match="both replace defense-must-beat"):
        Game(seed=1, packs=lenient)


def test_a_new_game_takes_the_version_given_last(write_pack):
    write_pack()
    write_pack(changed('"1"', '"2"'), "spades2")
    game = Game(seed=1, packs=["spades", "spades2"])
    assert game.view()["packs"] == [{"name": "spades", "version": "2"}]


@pytest.mark.parametrize("defense", ["suit_or_trump", "any_suit"])
def test_a_replacement_stands_in_for_a_rule_and_its_variants(write_pack, defense):
    pack = pack_of(questions.DEFEND, lambda sight: ANY_CARD, replaces="defense-must-beat")
    game = Game({"defense": defense}, seed=1, deals=DEAL, packs=[pack])
    game.play("attack 6H")
    game.play("defend 6D")
    assert game.view()["round"]["table"] == [{"attack": "6H", "defense": "6D"}]


def test_a_replaced_procedure_keeps_its_place_and_is_cited(write_pack):
    def dealer_leads(rules, round):
        return round.deal.dealer

    pack = pack_of(questions.FIRST_ATTACKER, dealer_leads, replaces="left-of-dealer-leads")
    game, rng = Game(seed=1, deals=DEAL, packs=[pack]), random.Random(1)
    for _ in as_long_as(lambda: not game.rounds_ended):
        game.play(rng.choice(game.legal_actions))
    first, second = (e for e in game.events() if e["type"] == "first_attacker_chosen")
    assert (first["rule"], first["data"]["seat"]) == ("lowest-trump-leads", 0)
    assert (second["rule"], second["data"]["seat"]) == ("test-rule", game.view()["round"]["dealer"])


def test_a_pack_may_add_a_limit(write_pack):
    game = Game("classic", seed=1, deals=DEAL, packs=[pack_of(questions.LIMIT, lambda *facts: 1)])
    with pytest.raises(Refusal) as refused:
        game.play("attack 9S 9C")
    assert refused.value.rule == "test-rule"


def test_a_pack_that_raises_in_play_leaves_the_game_as_it_was(write_pack, tmp_path):
    write_pack(FRAGILE)
    game = Game(seed=1, deals=DEAL, packs=["spades"])
    (tmp_path / "fail").touch()
    game.play("attack 9S")
    before = game.events(1)
    with pytest.raises(
        PackError, match=r"spades-need-spades of the pack spades 1 raised KeyError\.$"
    ):
        game.play("defend 10S")
    assert (game.events(1), game.view(1)["you"]["legal_actions"]) == (before, [])
    assert "raised KeyError" in game.view(1)["you"]["pack_fault"]
    (tmp_path / "fail").unlink()
    game.play("defend 10S")
    assert game.turn == 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (lambda bout: questions.Clearing(bout.table, taken_by=-1), "gave .* names a seat"),
        (lambda bout: questions.Clearing(bout.table, taken_by=7), "gave an answer of the wrong"),
        (lambda bout: questions.Clearing((), taken_by=1), "gave .* make or lose a card"),
        (lambda bout: questions.Clearing(list(bout.table), taken_by=1), "gave .* as tuples"),
        (lambda bout: None, "must return questions.Clearing"),
    ],
)
def test_an_answer_that_no_game_could_have_never_reaches_the_log(write_pack, answer, reason):
    broken = []

    def taker(bout):
        return answer(bout) if broken else questions.Clearing(bout.table, bout.defender)

    pack = pack_of(questions.TAKEN_TABLE, taker, replaces="taker-picks-up")
    game = Game(seed=1, deals=DEAL, packs=[pack])
    game.play("attack 9S")
    broken.append(True)
    with pytest.raises(PackError, match=reason):
        game.play("take")
    assert game.events()[-1]["type"] == "attacked"


def test_a_pack_may_give_the_attackers_as_an_iterator(write_pack):
    def attackers(rules, bout, out):
        return reversed(rules.opponents[bout.defender])

    pack = pack_of(questions.ATTACKERS, attackers, replaces="opponents-add-clockwise")
    game = Game.from_position(
        {"players": 3}, hands=["7S 9C", "8S 6C", "7D"], trump="H", packs=[pack]
    )
    game.play("attack 7S")
    game.play("defend 8S")
    assert game.turn == 0
