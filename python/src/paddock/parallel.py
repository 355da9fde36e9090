"""Navigate for many agents in one world, with PettingZoo's parallel API. PettingZoo itself is optional."""

import copy
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from numpy.typing import ArrayLike

from paddock.navigate import Floats, Task, draw_reset

if TYPE_CHECKING:
    ParallelEnv = object
else:
    try:
        from pettingzoo import ParallelEnv  # its wrappers accept nothing else
    except ImportError:
        ParallelEnv = object

Infos = dict[str, dict[str, Any]]


class NavigateParallelEnv(ParallelEnv):
    """Each robot has its own goal. One whose episode has ended stops, and stays in the others' way."""

    metadata = {"name": "paddock_navigate_v0", "render_modes": ["human"], "is_parallelizable": True}  # noqa: RUF012

    def __init__(self, robots: int = 4, max_cycles: int = 500, render_mode: str | None = None, **options: Any) -> None:
        self.task = Task(1, robots, render_mode=render_mode, **options)
        self.max_cycles, self.render_mode = max_cycles, render_mode
        self._rows = {f"robot_{i}": i for i in range(robots)}
        self.possible_agents = list(self._rows)
        self.agents: list[str] = []
        self.observation_spaces = {agent: copy.deepcopy(self.task.observation_space) for agent in self._rows}
        self.action_spaces = {agent: copy.deepcopy(self.task.action_space) for agent in self._rows}
        self._generator = np.random.default_rng()
        self._cycles = 0

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Floats], Infos]:
        if {"start", "goal"} & set(options or {}):  # PettingZoo requires that other options be ignored
            raise ValueError("the seed draws all starts and goals here: to fix them, use paddock.Worlds")
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        seen = self.task.reset([draw_reset(0, self._generator, {})])[0]
        self.agents, self._cycles = list(self._rows), 0
        return dict(zip(self.agents, seen, strict=True)), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise ResetNeeded("no agent is in an episode: call reset")
        rows = {agent: self._rows[agent] for agent in self.agents}
        packed = np.zeros((len(self._rows), *self.task.action_space.shape), np.float32)
        packed[list(rows.values())] = np.array([actions[agent] for agent in rows])
        seen, reward, terminated, flags = self.task.step(packed)
        self._cycles += 1
        truncated = self._cycles >= self.max_cycles
        self.agents = [agent for agent, i in rows.items() if not (terminated[0, i] or truncated)]
        return (
            {agent: seen[0, i] for agent, i in rows.items()},
            {agent: float(reward[0, i]) for agent, i in rows.items()},
            {agent: bool(terminated[0, i]) for agent, i in rows.items()},
            dict.fromkeys(rows, truncated),
            {agent: {key: bool(flag[0, i]) for key, flag in flags.items()} for agent, i in rows.items()},
        )

    def render(self) -> None:
        """The viewer draws by itself."""

    def close(self) -> None:
        self.task.worlds.close()

    @property
    def unwrapped(self) -> Self:
        return self


parallel_env = NavigateParallelEnv
