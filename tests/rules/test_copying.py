import copy
import multiprocessing
import pickle
import random
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

import pytest

from durak import Game, PackError, imagine, make_bot
from durak.rules.packs import LOADED
from scripts.harness.long_games import stalled_game
from scripts.random_play import random_move, random_rules
from tests.support.bounded import as_long_as
from tests.support.records import played

WAYS = {
    "method": Game.copy,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda game: pickle.loads(pickle.dumps(game)),
}


def play_on(game, seed, moves=150):
    rng = random.Random(seed)
    for _ in range(moves):
        if not game.over:
            game.play(*random_move(game, rng))
    return game


def everything(game):
    return game.events(0), game.round_events(1), game.view(0), game.legal_actions


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("seed", range(4))
def test_a_copy_and_its_original_each_go_on_as_if_the_other_did_not_exist(way, seed):
    def fresh():
        return play_on(Game(random_rules(random.Random(seed)), seed=seed), seed, moves=30)

    game = fresh()
    twin = WAYS[way](game)
    play_on(game, "one way")
    assert everything(twin) == everything(fresh())
    play_on(twin, "another")
    assert everything(game) == everything(play_on(fresh(), "one way"))
    assert everything(twin) == everything(play_on(fresh(), "another"))


def test_a_copy_of_a_copy_thousands_deep_keeps_the_whole_log_and_pickles():
    plain, copied = (Game({"points_to_win": 25}, seed=1) for _ in range(2))
    for _ in range(1500):
        older, copied = copied, copied.copy()
        older.play(older.legal_actions[-1])
        for game in (plain, copied):
            game.play(game.legal_actions[0])
    assert copied.events(after=777) == plain.events(after=777)
    assert everything(WAYS["pickle"](copied)) == everything(plain)


@pytest.mark.parametrize("way", ["method", "copy", "deepcopy"])
def test_a_copy_of_a_long_game_takes_no_memory_for_its_log(way):
    game = stalled_game(5000)
    tracemalloc.start()
    try:
        WAYS[way](game)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 5000  # a list of the events would take eight bytes for each


def finish_round(game, bot):
    ended = game.rounds_ended
    for _ in as_long_as(lambda: game.rounds_ended == ended):
        game.play(bot(game.view(game.turn), game.round_events(game.turn)))
    return game


@pytest.mark.slow
def test_games_and_bots_go_to_a_spawned_process_and_come_back(write_pack):
    write_pack()
    dealt = played({"preset": "classic", "deck_size": 24}, moves=5)
    jobs = [
        (dealt, make_bot("random", seed=3)),
        (imagine(dealt.view(0), dealt.events(0), seed=1), make_bot("steady")),
        (Game.from_position(hands=["7C 9D", "7D 8C"], trump="H"), make_bot("expert")),
        (Game("podkidnoy", seed=2, packs=["spades"]), make_bot("steady")),
    ]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        returned = list(pool.map(finish_round, *zip(*jobs, strict=True), timeout=100))
    assert list(map(everything, returned)) == [everything(finish_round(*job)) for job in jobs]


@pytest.mark.parametrize("given_as", ["module", "object"])
def test_unpickling_loads_a_pack_however_it_was_given(write_pack, given_as):
    write_pack()
    module = import_module("spades")
    source = module if given_as == "module" else module.pack
    game = Game(seed=1, packs=[source])
    saved = pickle.dumps(game)
    LOADED.clear()
    assert everything(pickle.loads(saved)) == everything(game)


def test_a_pickled_game_whose_pack_cannot_be_imported_says_so(write_pack):
    write_pack()
    saved = pickle.dumps(Game(seed=1, packs=["spades"]))
    LOADED.clear()
    with pytest.raises(PackError, match="'spodes' cannot be imported"):
        pickle.loads(saved.replace(b"spades", b"spodes"))
