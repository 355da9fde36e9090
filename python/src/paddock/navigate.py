"""The task behind every form of Navigate: reach a goal by lidar without touching anything."""

import dataclasses
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from paddock.proto import model_pb2
from paddock.worlds import Readings, Reset, Worlds

Floats = NDArray[np.float32]

# An observation has this many figures before the ranges.
_HEAD = 6
# The goal's distance is observed as tanh(distance / _FAR), which keeps it in bounds on any map.
_FAR = 10  # m


@dataclasses.dataclass(frozen=True)
class Reward:
    """The default reward. Any function of the readings before and after a step can take its place."""

    progress: float = 1.0
    """For each metre by which the goal has come nearer."""
    goal: float = 10.0
    collision: float = -10.0
    step: float = -0.01

    def __call__(self, before: Readings, after: Readings) -> ArrayLike:
        outcome = np.where(after.collision, self.collision, self.goal * after.at_goal)
        return self.progress * (before.goal_distance - after.goal_distance) + outcome + self.step


class Outcome(NamedTuple):
    """Arrays whose first two axes are the world and the robot."""

    observation: Floats
    reward: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    info: dict[str, NDArray[np.bool_]]


class Task:
    """Navigate for any number of worlds and robots. `options` are those of `Worlds`."""

    def __init__(
        self,
        count: int,
        robots: int,
        *,
        reward: Callable[[Readings, Readings], ArrayLike] | None = None,
        end_on_collision: bool = True,
        lidar: str = "scan",
        goal_distance: Sequence[float] = (2, 8),
        sensors: Sequence[str] = (),
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "human"):
            raise ValueError(f'there is no render_mode {render_mode!r}: "human" shows the first world in the viewer')
        if goal_distance is None:
            raise ValueError("Navigate needs goals: give goal_distance as (low, high)")
        if reward is not None and not callable(reward):
            raise TypeError("reward must be a paddock.Reward, or a function of the readings before and after a step")
        sensors = [sensors] if isinstance(sensors, str) else sensors
        self.worlds = Worlds(count, robots=robots, goal_distance=goal_distance, sensors=[lidar, *sensors], **options)
        self._reward, self._end_on_collision = reward or Reward(), end_on_collision
        lidars = {spec.name: spec for spec in self.worlds.model.lidars}
        if lidar not in lidars:
            self.worlds.close()
            raise ValueError(f"{lidar!r} is no lidar: choose from {list(lidars)}")
        self._lidar, drive = lidars[lidar], self.worlds.model.drive
        self._limits = np.array([drive.max_speed, drive.max_turn_rate, drive.max_speed], np.float32)
        self.action_space = Box(-1, 1, (3 if drive.kind == model_pb2.Drive.KIND_OMNI else 2,), np.float32)
        low = np.zeros(_HEAD + self._lidar.beams * self._lidar.rings, np.float32)
        low[1:_HEAD] = -1
        self.observation_space = Box(low, np.ones_like(low), dtype=np.float32)
        self.readings = self.worlds.reset([])
        """The latest, which also have the ground truth and any further sensors."""
        if render_mode:
            print(f"Watch at {self.worlds.watch(0)}", file=sys.stderr)

    def reset(self, resets: Iterable[Reset]) -> Floats:
        self.readings = self.worlds.reset(resets)
        return self._observe()

    def step(self, actions: ArrayLike, resets: Iterable[Reset] = ()) -> Outcome:
        shape = (self.worlds.count, self.worlds.robots, *self.action_space.shape)
        commands = np.clip(actions, -1, 1).reshape(shape) * self._limits[: shape[-1]]
        before, after = self.readings, self.worlds.step(commands, resets)
        self.readings = after
        reward = self._find_reward(before, after)
        success = after.at_goal & ~after.collision
        terminated = success | (after.collision & self._end_on_collision)
        return Outcome(self._observe(), reward, terminated, {"is_success": success, "collision": after.collision})

    def _find_reward(self, before: Readings, after: Readings) -> NDArray[np.float64]:
        reward, shape = np.array(self._reward(before, after), np.float64), after.time.shape
        if reward.ndim == 0:
            return np.full(shape, reward)
        if reward.size != after.time.size:
            raise ValueError(f"the reward has the shape {reward.shape}, not one figure for each of {shape} robots")
        return reward.reshape(shape)

    def _observe(self) -> Floats:
        now = self.readings
        way = now.goal - now.pose[..., :2]
        bearing = np.arctan2(way[..., 1], way[..., 0]) - now.pose[..., 2]
        seen = np.empty((*bearing.shape, *self.observation_space.shape), np.float32)
        ranges = now.sensors[self._lidar.name].reshape(*bearing.shape, -1)
        seen[..., :_HEAD] = 0
        np.multiply(ranges, np.float32(1 / self._lidar.range_max), out=seen[..., _HEAD:])
        seen.clip(0, 1, out=seen)  # twice as quick on the whole array as on the ranges alone
        seen[..., 0], seen[..., 1], seen[..., 2] = np.tanh(now.goal_distance / _FAR), np.cos(bearing), np.sin(bearing)
        seen[..., 3:_HEAD] = (now.odom[..., 3:] / self._limits).clip(-1, 1)
        return seen


def draw_reset(world: int, generator: np.random.Generator, options: Mapping[str, Any]) -> Reset:
    """The start of a world's next episode, with the options of Gymnasium's reset."""
    if unknown := options.keys() - {"start", "goal"}:
        raise ValueError(f"reset has no option {unknown.pop()!r}: it takes start and goal")
    return Reset(world, int(generator.integers(2**63)), **options)
