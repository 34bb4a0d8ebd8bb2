import random
from itertools import permutations

import pytest

from durak import Game, Refusal
from durak.model.cards import ordered_deck
from durak.notation import check, write
from tests.support import packs
from tests.support.written import blanked, changed, random_game


def verdict(bouts, rules="podkidnoy", players="A, B", header="", **options):
    """Spades are trumps. The bouts start on line 5."""
    text = f"Rules: {rules}\nPlayers: {players}\nTrump: AS\n{header}\n{bouts}"
    return check(text, **options)


@pytest.mark.parametrize(
    ("old", "new", "line", "rule", "cause"),
    [
        ("attack KC", "attack 9C", 10, "card-must-be-held", "played already"),
        ("attack KC", "attack KD", 10, "card-must-be-held", "North holds KD"),
        ("attack KC", "attack AS", 10, "card-must-be-held", "face up"),
        ("attack KC", "attack 6C", 10, "card-must-be-held", "deck of 24"),
        ("9C 9D,", "9C 9S,", 9, "card-must-be-held", "Every card that North holds is known"),
        ("9C 9D,", "9C 9C,", 9, "card-must-be-held", "named twice"),
        ("defend 10C", "defend KH", 9, "defense-must-beat", "9C 9D/JD"),
        ("defend 10C", "defend 9S", 9, "lowest-trump-leads", "no deal gives North"),
        ("10C JD ?", "10C JD 9S", 9, "lowest-trump-leads", "no deal gives North"),
        ("10C JD ?", "10C JD ? ?", 6, "deal-six", "6 cards, not 7"),
        ("10C JD ?", "10C JD", 6, "deal-six", "Write ?"),
        ("10C JD ?", "10C JD KD", 6, "deal-six", "dealt twice"),
        ("? AS", "AS ?", 7, "turn-up-trump", "last card of the pile"),
        ("=24", "=24 teams=true", 2, "teams-need-four-or-six", "two teams"),
        (" order=open", "", 9, "wait-your-turn", "order=open"),
        (", South defend 10C", "", 10, "turn-order", "line 9 still waits for South"),
        ("North take", "North pass", 10, "defender-cannot-attack", "The table has KC"),
        ("North take", "North resign, North take", 10, "game-must-not-be-over", ""),
    ],
)
def test_an_illegal_game_names_the_line_and_the_rule(old, new, line, rule, cause):
    report = check(changed(old, new))
    assert (report.verdict, report.fault.line, report.fault.rule) == ("illegal", line, rule)
    assert cause in report.fault.detail


def test_a_hand_cannot_give_more_new_cards_than_it_has_unknown():
    hand = "Hand A: 6C 6D 6H 7C 7D ?"
    bout = "A attack 8C, B take, A attack 8D"
    assert verdict(bout, header=hand).fault.move == "A attack 8D"
    assert verdict(bout, header=hand.replace("7D", "?")).legal
    assert verdict(bout.replace("take,", "take\n"), header=hand).legal  # A has drawn


def test_a_low_trump_in_another_hand_is_legal_only_if_it_can_have_been_drawn():
    assert verdict("A attack 7C, B defend 6S").fault.rule == "lowest-trump-leads"
    assert verdict("A attack 7C, B defend 8C\nB attack 6S").legal
    assert verdict("A attack 7C, B defend 7S").legal  # A may hold the six
    assert verdict("A attack 7C, B defend 7S, A attack 7D, B defend 6S").fault.move == "B defend 6S"


def test_passes_are_filled_in_but_never_across_the_end_of_a_bout():
    three = {"players": "A, B, C"}
    assert verdict("A attack 7C, B defend 8C, C attack 7D, B take\nC attack 9C", **three).legal
    assert verdict("A attack 7C, B take, A end_attack, A attack 7D", **three).verdict == "illegal"
    then = "\nA attack 9C"  # which shows that the seven before it was no lead
    late = verdict(f"A attack 7C, B take, A attack 7D{then}", "basic")
    assert late.fault.rule == "take-ends-bout"
    limited = verdict("A attack 7C, B defend 8C, A attack 7D", "basic max_attacks=1")
    assert limited.fault.rule == "max-attacks"
    barred = verdict(
        f"A attack 7C, B take, C attack 7D{then}", "podkidnoy throw_in_by=leader", **three
    )
    assert barred.fault.rule == "only-leader-adds"


def test_a_text_may_start_in_the_middle_of_a_game():
    later = verdict("A attack 7C, B defend 6S, A resign", header="Round: 4\nScore: 1, 2")
    assert (later.rounds[0].number, later.rounds[0].scores, later.winners) == (4, (1, 2), (1,))
    wrong = verdict("A attack 7C", header="Round: 4\nDealer: A")
    assert wrong.fault.rule == "left-of-dealer-leads"
    assert verdict("", header="Score: 5, 0").fault.rule == "first-to-points-wins"
    assert verdict("", header="Left: A").fault.rule == "leaving-ends-game"


@pytest.mark.parametrize(
    ("old", "new"),
    [("Round: 2", "Round: 3"), ("\nScore: ", "\nScore: 1"), ("Dealer: B", "Dealer: A")],
)
def test_a_later_header_must_agree_with_the_rounds_before_it(old, new):
    game = Game({"points_to_win": 2}, seed=1, names=["A", "B"])
    for _ in range(2000):
        if not game.over:
            game.play(game.legal_actions[0])
    text = write(game)
    start = text.index("Round: 2")
    if old not in text[start:].partition("Trump")[0]:
        old, new = new, old
    report = check(text[:start] + text[start:].replace(old, new, 1))
    assert check(text).legal
    assert (report.verdict, report.fault.move, len(report.rounds)) == ("illegal", None, 1)


@pytest.mark.parametrize("seed", range(12))
def test_an_honest_game_is_legal_with_its_hands_and_pile_blanked(seed):
    game = random_game(seed)
    report = check(blanked(write(game)))
    assert (report.fault, report.winners) == (None, game.winners)
    assert report.rounds[-1].scores == game.scores and report.unchecked


def tampered_case(rng):
    """Honest moves on a deal in which a few cards are then exchanged, and a few left unknown."""
    players = rng.choice([2, 2, 3, 4])
    rules = {"preset": "perevodnoy", "deck_size": 24, "players": players}
    rules["transfer_by_showing"] = True
    deck = rng.sample(ordered_deck(24), 24)
    game = Game(rules, seed=0, deals=[{"deck": deck, "dealer": players - 1}])
    bouts = [[]]
    for _ in range(rng.randint(1, 20)):
        if not game.rounds_ended:
            version, seat, action = (
                game.view()["version"],
                game.turn,
                rng.choice(game.legal_actions),
            )
            game.play(action)
            bouts[-1].append((seat, action))
            bouts += [[] for event in game.events(after=version) if event["type"] == "bout_ended"]
    trump = deck[min(6 * players, 23)]
    played = {action.card for bout in bouts for _, action in bout}

    def telling(count):
        """Places in the deck, most often those of trumps and of cards that were played."""
        places = [at for at in range(24) if deck[at] != trump]
        weight = {
            at: 1 + 4 * (deck[at][-1] == trump[-1]) + 3 * (deck[at] in played) for at in places
        }
        return sorted(places, key=lambda at: rng.random() / weight[at])[:count]

    first, second = telling(2)
    deck[first], deck[second] = deck[second], deck[first]
    return rules, deck, trump, telling(4), bouts


def text_of(rules, deck, trump, unknown, bouts):
    cards, count = (
        ["?" if at in unknown else card for at, card in enumerate(deck)],
        rules["players"],
    )
    lines = [
        "Rules: perevodnoy deck_size=24 transfer_by_showing=true",
        "Players: " + ", ".join(f"P{seat}" for seat in range(count)),
        f"Trump: {trump}",
        *(f"Hand P{seat}: {' '.join(cards[seat : 6 * count : count])}" for seat in range(count)),
        f"Pile: {' '.join(cards[6 * count + 1 :] + cards[6 * count : 6 * count + 1])}",
        *(", ".join(f"P{seat} {action}" for seat, action in bout) for bout in bouts),
    ]
    return "\n".join(lines)


def most_moves_on_any_deal(rules, deck, trump, unknown, bouts):
    """Tries every order of the unknown cards, with every dealer, in an ordinary game."""
    count, moves, most = rules["players"], [move for bout in bouts for move in bout], 0
    for cards in permutations(deck[at] for at in unknown):
        filled = [dict(zip(unknown, cards, strict=True)).get(at, deck[at]) for at in range(24)]
        for dealer in range(count) if count < 4 else [count - 1]:  # the trump card's holder deals
            laps = [filled[lap * count : (lap + 1) * count] for lap in range(6)]
            dealt = [card for lap in laps for card in lap[dealer + 1 :] + lap[: dealer + 1]]
            deal = {"deck": dealt + filled[6 * count :], "dealer": dealer}
            game, made = Game(rules, seed=0, deals=[deal]), 0
            try:
                for seat, action in moves:
                    game.play(action, seat)
                    made += 1
            except Refusal:
                most = max(most, made)
            else:
                return made
    return most


def test_unknown_cards_are_judged_as_brute_force_judges_them(cases=70):
    rules_cited = set()
    for seed in range(cases):
        case = tampered_case(random.Random(seed))
        moves = [f"P{seat} {action}" for bout in case[-1] for seat, action in bout]
        fault = check(text_of(*case)).fault
        first_impossible = [*moves, None][most_moves_on_any_deal(*case)]
        assert (fault and fault.move, bool(fault)) == (first_impossible, bool(first_impossible)), (
            seed
        )
        rules_cited.add(fault and fault.rule)
    assert rules_cited == {None, "card-must-be-held", "lowest-trump-leads"}


def test_a_pack_is_in_force_where_the_text_names_it(write_pack):
    write_pack()
    bout = "A attack 9S, B defend 10H"
    text = f"Rules: basic packs=spades\nPlayers: A, B\nTrump: AH\n{bout}"
    assert check(text, packs=["spades"]).fault.rule == "spades-need-spades"
    assert check(changed(" packs=spades", "", text), packs=["spades"]).legal
    assert check(text).verdict == "unreadable"


def test_a_pack_that_looks_at_unknown_cards_gives_no_verdict_on_them(write_pack):
    # A trump may beat a spade only if the hand has no spade.
    looks = 'sight.against.endswith("S") and sight.hand & SUIT["S"]'
    write_pack(packs.changed('sight.against.endswith("S")', looks))
    text = "Rules: basic packs=spades deck_size=24\nPlayers: A, B\nTrump: AH\n{}\n"
    text += "A attack 9S, B defend 10H"
    crowded = "Hand A: 9S 9H 9C 10C JC QC\nPile: KC AC 9D 10D JD QD ? ? ? ? ? AH"
    undecided = check(text.format(crowded), packs=["spades"])
    assert undecided.verdict == "unreadable" and "unknown" in undecided.fault.detail
    known = check(text.format("Hand B: 10H 10S ? ? ? ?"), packs=["spades"])
    assert known.fault.rule == "spades-need-spades"
