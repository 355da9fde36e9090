"""paddock/Navigate-v0 for Gymnasium. Both forms take the arguments of `paddock.navigate.Task`."""

import sys
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from paddock.navigate import Floats, Task, draw_reset
from paddock.worlds import Reset

Info = dict[str, Any]


class NavigateEnv(gymnasium.Env[Floats, Floats]):
    """One robot in one world. The options of `reset` may fix its `start` and its `goal`."""

    metadata = {"render_modes": ["human"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.task = Task(1, 1, render_mode=render_mode, **options)
        self.render_mode = render_mode
        self.observation_space, self.action_space = self.task.observation_space, self.task.action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        return self.task.reset([draw_reset(0, self.np_random, options or {})])[0, 0], {}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        seen, reward, terminated, info = self.task.step(action)
        return seen[0, 0], reward.item(), terminated.item(), False, {key: flag.item() for key, flag in info.items()}

    def render(self) -> None:
        """The viewer draws by itself."""

    def close(self) -> None:
        self.task.worlds.close()


class NavigateVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
    """One robot in each world. With the seed s, world i has the episodes of a single environment with s + i."""

    metadata = {**NavigateEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self, num_envs: int = 1, max_episode_steps: int | None = 500, render_mode: str | None = None, **options: Any
    ) -> None:
        if max_episode_steps is None or max_episode_steps == -1:  # as gymnasium.make takes it
            max_episode_steps = sys.maxsize
        if max_episode_steps < 1:
            raise ValueError("max_episode_steps must be above 0, or -1 for no limit")
        self.task = Task(num_envs, 1, render_mode=render_mode, **options)
        self.num_envs, self.max_episode_steps, self.render_mode = num_envs, max_episode_steps, render_mode
        self.single_observation_space, self.single_action_space = self.task.observation_space, self.task.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._generators: dict[int, np.random.Generator] = {}
        self._steps = np.zeros(num_envs, int)
        self._ended = np.zeros(num_envs, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """Resets all worlds, or those in options["reset_mask"]."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        seeds = [None if one is None else int(one) for one in ([None] * self.num_envs if seed is None else seed)]
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", np.ones(self.num_envs)), bool)
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            raise ValueError(f"a list of seeds and a reset_mask need an entry for each of the {self.num_envs} worlds")
        for i in np.flatnonzero(mask).tolist():
            if seeds[i] is not None or i not in self._generators:
                self._generators[i], _ = seeding.np_random(seeds[i])
        seen = self.task.reset(self._draw_resets(mask, options))
        self._steps[mask], self._ended[mask] = 0, False
        return seen[:, 0], {}

    def step(self, actions: Floats) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """A world whose episode ended in the last step ignores its action, and starts the next episode."""
        if len(self._generators) < self.num_envs:
            raise ResetNeeded("call reset before step")
        if np.shape(actions) != self.action_space.shape:
            raise ValueError(f"the actions have the shape {np.shape(actions)}, not {self.action_space.shape}")
        stepped = ~self._ended
        seen, reward, terminated, flags = self.task.step(actions, self._draw_resets(self._ended, {}))
        self._steps = (self._steps + 1) * stepped
        terminated, truncated = terminated[:, 0] & stepped, self._steps >= self.max_episode_steps
        self._ended = terminated | truncated
        info = {key: flag[:, 0] for key, flag in flags.items()} | {f"_{key}": stepped for key in flags}
        return seen[:, 0], np.where(stepped, reward[:, 0], 0.0), terminated, truncated, info

    def render(self) -> None:
        """The viewer draws by itself."""

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "task"):  # Gymnasium also closes one whose constructor has failed
            self.task.worlds.close()

    def _draw_resets(self, mask: NDArray[np.bool_], options: Info) -> list[Reset]:
        return [draw_reset(i, self._generators[i], options) for i in np.flatnonzero(mask).tolist()]
