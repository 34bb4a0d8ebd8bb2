import copy
import random
import subprocess
import sys

import pytest

from durak import Action, Game, InvalidInput, Refusal, make_bot
from durak.model.actions import MOVES
from scripts.generate import ROOT
from tests.support.episodes import RULE_SETS, agents_to_move, as_lists, legal_numbers

every_rule_set = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)


@every_rule_set
def test_it_passes_pettingzoos_api_test_and_seed_test(environment, rules):
    from pettingzoo.test import api_test, seed_test

    env = environment.env(rules)
    for agent in env.possible_agents:
        env.action_space(agent).seed(0)
    api_test(env, num_cycles=150)
    seed_test(lambda: environment.env(rules), num_cycles=20)


def test_it_passes_pettingzoos_render_test(environment, capsys):
    from pettingzoo.test import render_test

    render_test(environment.env)
    assert "player_1" in capsys.readouterr().out


@every_rule_set
def test_an_episode_is_the_librarys_game_of_that_seed_and_pays_for_each_round(environment, rules):
    env, game = environment.env(rules), Game({"points_to_win": 1, **rules}, seed=5)
    env.reset(seed=5)
    bot, earned = make_bot("steady"), dict.fromkeys(env.agents, 0)
    for agent in agents_to_move(env):
        assert agent == f"player_{game.turn}"
        assert {environment.ACTIONS[n] for n in legal_numbers(env)} == set(game.legal_actions)
        earned[agent] += env.last(observe=False)[1]
        rounds = game.rounds_ended
        game.play(bot(game.view(game.turn), ()))
        env.step(env.ask(bot))
        assert game.rounds_ended > rounds or not any(env.rewards.values())
    for agent in env.agent_iter(6):
        observation, reward, terminated, truncated, _ = env.last()
        assert (terminated, truncated, observation["action_mask"].any()) == (True, False, False)
        assert env.observation_space(agent).contains(observation)
        earned[agent] += reward
        env.step(None)

    assert game.over and env.agents == []
    assert sum(earned.values()) == pytest.approx(0)
    assert tuple(seat for seat, total in enumerate(earned.values()) if total > 0) == game.winners
    if len(earned) == 2:
        assert earned["player_0"] == game.scores[0] - game.scores[1]


@pytest.mark.parametrize(
    ("scorers", "losers", "rewards"),
    [
        pytest.param([1], [0], [-1, 1], id="two players"),
        pytest.param([], [], [0, 0], id="a draw"),
        pytest.param([0, 2], [1, 3], [1, -1, 1, -1], id="teams"),
        pytest.param([3], [1], [0, -1, 0, 1], id="the middle places"),
        pytest.param([0, 1], [2], [0.5, 0.5, -1], id="two out at once"),
        pytest.param([0], [], [1, -0.5, -0.5], id="the last two draw"),
        pytest.param([], [0], [-1, 0.5, 0.5], id="a durak and no scorer"),
    ],
)
def test_the_durak_pays_whoever_scores(environment, scorers, losers, rewards):
    assert environment.rewards.round_rewards(len(rewards), scorers, losers) == rewards


def test_a_seed_fixes_the_episodes_after_it_and_no_seed_gives_new_deals(environment):
    def three_deals(env, seed):
        seen = []
        for given in (seed, None, None):
            env.reset(seed=given)
            seen.append(tuple(env.observe("player_0")["observation"]))
        return seen

    used = environment.env()
    seeded = three_deals(used, 0)
    assert seeded == three_deals(used, 0) == three_deals(environment.env(), 0)
    others = [three_deals(environment.env(), seed) for seed in (1, None, None)]
    assert len(set(seeded).union(*others)) == 12


def test_a_copy_plays_on_by_itself(environment):
    env = environment.env("podkidnoy")
    env.reset(seed=1)
    twin, before = copy.deepcopy(env), as_lists(env.last()[0])
    twin.step(legal_numbers(twin)[0])
    assert as_lists(env.last()[0]) == before
    env.step(legal_numbers(env)[0])
    assert as_lists(env.last()[0]) == as_lists(twin.last()[0])


def test_actions_have_their_documented_numbers(environment):
    numbers = {0: "attack 2C", 13: "attack 2D", 103: "defend AS", 104: "transfer 2C"}
    numbers |= {156: "show 2C", 208: "take", 209: "end_attack"}
    assert {number: str(environment.ACTIONS[number]) for number in numbers} == numbers
    assert len(environment.ACTIONS) == 210


def test_a_forbidden_action_names_its_rule_and_changes_nothing(environment):
    env = environment.env()
    env.reset(seed=0)
    before = as_lists(env.last()[0])
    with pytest.raises(Refusal, match="only-defender-answers"):
        env.step(environment.ACTIONS.index(Action("take")))
    for nonsense in (-1, 210, None, 1.0, "take", 10**30):
        with pytest.raises(InvalidInput, match="use a number from 0 to 209"):
            env.step(nonsense)
    with pytest.raises(InvalidInput, match="chose resign"):
        env.ask(lambda view, events: "resign")
    with pytest.raises(InvalidInput, match="not one of player_0, player_1"):
        env.observe("player_2")
    assert as_lists(env.last()[0]) == before


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rules": "classic"}, InvalidInput, "several seats may move at once"),
        ({"rules": {"order": "open"}}, InvalidInput, '"order": "in_turn"'),
        ({"rules": {"teams": True}}, Refusal, "four or six"),
        ({"render_mode": "rgb_array"}, InvalidInput, "use ansi or human"),
    ],
)
def test_what_it_cannot_play_is_refused_with_the_reason(environment, arguments, error, message):
    with pytest.raises(error, match=message):
        environment.env(**arguments)


def test_the_mask_follows_a_rule_pack(environment, write_pack):
    write_pack()
    env, rng = environment.env("podkidnoy", packs=["spades"]), random.Random(0)
    env.reset(seed=2)
    game, plain = (Game("podkidnoy", seed=2, packs=packs) for packs in (["spades"], []))
    mattered = False
    for _ in agents_to_move(env):
        assert {environment.ACTIONS[n] for n in legal_numbers(env)} == set(game.legal_actions)
        mattered = mattered or plain.legal_actions != game.legal_actions
        number = rng.choice(legal_numbers(env))
        env.step(number)
        for each in (game,) if mattered else (game, plain):
            each.play(environment.ACTIONS[number])
    assert mattered


def test_without_the_extra_the_library_imports_and_the_environment_says_what_to_install():
    # -S leaves out every installed package.
    paths = [str(ROOT / "domain"), str(ROOT / "api")]
    script = (
        f"import sys; sys.path += {paths}; import durak; print('ok'); import durak_api.environment"
    )
    done = subprocess.run(
        [sys.executable, "-S", "-c", script], capture_output=True, text=True, timeout=120
    )
    assert done.stdout == "ok\n"
    assert done.stderr.splitlines()[-1] == (
        "ModuleNotFoundError: The environment needs PettingZoo: "
        'run pip install ".[pettingzoo]" in your clone.'
    )


def test_every_kind_of_move_has_numbers(environment):
    assert {action.type for action in environment.ACTIONS} == MOVES.keys()


def test_a_pack_that_adds_a_move_is_refused(environment, example_packs):
    with pytest.raises(InvalidInput, match="adds the move swap-trump"):
        environment.env({"packs": ["swap-trump"]}, packs=["swap_trump"])
