"""Paddock from Python: drive robots with `start` or `connect`, and learn with `Worlds` or `paddock/Navigate-v0`."""

import gymnasium

from paddock.errors import Error, Refused
from paddock.navigate import Reward
from paddock.recording import export, replay, verify
from paddock.robot import Pose, Robot
from paddock.simulator import Simulator, connect, start
from paddock.worlds import Readings, Reset, Worlds

__all__ = [
    "Error",
    "Pose",
    "Readings",
    "Refused",
    "Reset",
    "Reward",
    "Robot",
    "Simulator",
    "Worlds",
    "connect",
    "export",
    "replay",
    "start",
    "verify",
]

gymnasium.register(
    "paddock/Navigate-v0",
    entry_point="paddock.envs:NavigateEnv",
    vector_entry_point="paddock.envs:NavigateVectorEnv",
    max_episode_steps=500,
)
