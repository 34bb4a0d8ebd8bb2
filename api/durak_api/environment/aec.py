"""A game behind PettingZoo's interface for agents that take turns."""

import io
import secrets
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper
from rich.console import Console

from durak import Bot, EventJson, Game, InvalidInput
from durak.model.actions import parse_action
from durak.model.options import resolve_options
from durak.packs.loading import PackSource, load_packs
from durak_api.cli.display.painter import Painter
from durak_api.cli.display.position import show_position
from durak_api.environment.actions import ACTIONS
from durak_api.environment.observation import Array, Layout
from durak_api.environment.rewards import round_rewards

Observation: TypeAlias = dict[str, Array]

_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}
_RENDER_MODES = ["ansi", "human"]
_METADATA = {"name": "durak_v0", "render_modes": _RENDER_MODES, "is_parallelizable": False}


def env(
    rules: str | Mapping[str, Any] = "basic",
    *,
    packs: Iterable[PackSource] = (),
    render_mode: str | None = None,
) -> AECEnv[str, Any, Any]:
    """A `DurakEnv` that, like PettingZoo's own environments, refuses to be used before `reset`."""
    return OrderEnforcingWrapper(DurakEnv(rules, packs=packs, render_mode=render_mode))


class DurakEnv(AECEnv[str, Any, Any]):
    """An episode is one game. `rules` and `packs` are `Game`'s, but by default one point wins."""

    metadata = _METADATA

    def __init__(
        self,
        rules: str | Mapping[str, Any] = "basic",
        *,
        packs: Iterable[PackSource] = (),
        render_mode: str | None = None,
    ) -> None:
        self._rules = {
            "points_to_win": 1,
            **({"preset": rules} if isinstance(rules, str) else rules),
        }
        options = resolve_options(self._rules)
        if options.order == "open":
            raise InvalidInput(
                "In open play several seats may move at once, but this environment asks one agent "
                'at a time: add "order": "in_turn" to the rules.'
            )
        if render_mode not in (None, *_RENDER_MODES):
            raise InvalidInput(f"render_mode cannot be {render_mode!a:.40}: use ansi or human.")
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(options.players)]
        self._packs = load_packs(packs)
        self._seed: int = secrets.randbits(128)
        self._episodes = 0  # since the seed was set
        self._game = self._new_game(self._seed)  # so that impossible rules are refused now
        if house_moves := self._game.view().get("house_moves"):
            raise InvalidInput(
                f"A rule pack adds the move {house_moves[0]['move']}, but this environment's "
                "actions are fixed, and it has no number for that."
            )
        self._layout = Layout(options)
        self.sections = self._layout.sections
        self.action_spaces = {
            agent: spaces.Discrete(len(ACTIONS)) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._layout.space(),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this episode and those after it. `options` may hold `Game`'s `deals`."""
        if seed is not None:
            self._seed, self._episodes = seed, 0
        game_seed = f"{self._seed} {self._episodes}" if self._episodes else self._seed
        self._game = self._new_game(game_seed, (options or {}).get("deals", ()))
        self._episodes += 1
        self._round_events: list[EventJson] = []  # as a spectator sees them
        self._version = 0
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._catch_up()

    def step(self, action: int | None) -> None:
        """An action that the mask forbids raises `Refusal`, with its rule, and changes nothing."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None or not self.action_spaces[agent].contains(action):
            last = len(ACTIONS) - 1
            raise InvalidInput(f"{action!a:.40} is not an action: use a number from 0 to {last}.")
        self._game.play(ACTIONS[action])
        self._cumulative_rewards[agent] = 0.0
        self._catch_up()

    def observe(self, agent: str) -> Observation:
        seat = self._seat_of(agent)
        mask = np.zeros(len(ACTIONS), np.int8)
        if seat == self._game.turn:
            mask[[_NUMBERS[action] for action in self._game.legal_actions]] = 1
        observation = self._layout.observe(self._game.view(seat), self._round_events)
        return {"observation": observation, "action_mask": mask}

    def ask(self, bot: Bot) -> int:
        """The action that a bot, such as `make_bot("steady")`, chooses for the selected agent."""
        seat = self._seat_of(self.agent_selection)
        action = parse_action(bot(self._game.view(seat), self._game.round_events(seat)))
        if action not in _NUMBERS:
            raise InvalidInput(f"The bot chose {action}, which this environment does not offer.")
        return _NUMBERS[action]

    def render(self) -> str | None:
        """The table as a spectator sees it: printed for `human`, and otherwise returned."""
        if self.render_mode == "human":
            show_position(Painter(), self._game.view())
            return None
        text = io.StringIO()
        show_position(Painter(Console(file=text, soft_wrap=True)), self._game.view())
        return text.getvalue()

    def close(self) -> None:
        """There is nothing to release."""

    def _new_game(self, seed: int | str, deals: Iterable[Mapping[str, Any]] = ()) -> Game:
        names = self.possible_agents
        return Game(self._rules, seed=seed, names=names, deals=deals, packs=self._packs)

    def _seat_of(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise InvalidInput(f"{agent!a:.40} is not one of {', '.join(self.possible_agents)}.")
        return self.possible_agents.index(agent)

    def _catch_up(self) -> None:
        """Take in the game's new events: what they showed, what they paid, and who is next."""
        game, agents = self._game, self.possible_agents
        self.rewards = dict.fromkeys(agents, 0.0)
        for event in game.events(after=self._version):
            if event["type"] == "cards_dealt":
                self._round_events.clear()
            self._round_events.append(event)
            self._version = event["version"]
            if event["type"] == "round_ended" and not event["data"].get("voided"):
                paid = round_rewards(len(agents), event["data"]["scorers"], event["data"]["losers"])
                self.rewards = dict(zip(agents, paid, strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(agents, game.over)
        self.agent_selection = agents[game.turn or 0]
        if self.render_mode == "human":
            self.render()
