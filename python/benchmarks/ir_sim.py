#!/usr/bin/env python3
"""Measures IR-SIM, which must be installed, beside paddock/Navigate-v0 on one thread. Prints the medians of five turns.

In both, a round robot with 360 noisy beams of 12 m drives at random in the built-in warehouse, in steps of 0.1 s.
IR-SIM gets the four walls, and a rectangle round each obstacle. Its resets are not timed, and Paddock's are.
"""

import functools
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import imageio.v3
import irsim
import numpy as np
import yaml
from numpy.typing import NDArray
from scipy import ndimage
from shapely import MultiPoint

import paddock  # noqa: F401

WALLS = [[-27, -18], [27, -18], [27, 18], [-27, 18], [-27, -18]]
LIDAR = {"name": "lidar2d", "range_min": 0.12, "range_max": 12, "number": 360, "angle_range": 6.2657}
ROBOT = {
    "kinematics": {"name": "diff"},
    "shape": {"name": "circle", "radius": 0.22},
    "vel_min": [-1, -2],
    "vel_max": [1, 2],
    "goal": [100, 100, 0],
    "sensors": [LIDAR | {"noise": True, "std": 0.01}],
}


def make_irsim(folder: Path) -> tuple[Any, NDArray[np.float64]]:
    """Returns the environment, and places where its robot may start."""
    subprocess.run(["simcore", "map", "export", "-o", folder / "map.yaml"], check=True, capture_output=True)
    grid = yaml.safe_load((folder / "map.yaml").read_text())
    free = imageio.v3.imread(folder / grid["image"])[::-1] >= 250

    def points(cells: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.asarray(np.argwhere(cells)[:, ::-1] * grid["resolution"] + grid["origin"][:2])

    shapes = [{"name": "linestring", "vertices": WALLS}]
    labels, count = ndimage.label(~free)
    for label in range(1, count + 1):
        outline = MultiPoint(points(labels == label)).minimum_rotated_rectangle
        if 0.01 < outline.area < 500:  # neither a speck nor the walls
            shapes.append({"name": "polygon", "vertices": np.array(outline.exterior.coords[:4]).tolist()})
    world = {"width": 54, "height": 36, "offset": WALLS[0], "step_time": 0.1, "collision_mode": "stop"}
    obstacles = [{"shape": shape, "state": [0, 0, 0]} for shape in shapes]
    (folder / "irsim.yaml").write_text(yaml.safe_dump({"world": world, "robot": [ROBOT], "obstacle": obstacles}))
    env = irsim.make(str(folder / "irsim.yaml"), display=False, disable_all_plot=True, log_level="ERROR")
    return env, points(ndimage.distance_transform_edt(free) * grid["resolution"] > 1.2)


def time_irsim(env: Any, starts: NDArray[np.float64], rng: np.random.Generator) -> float:
    steps, seconds = 0, 0.0
    for _ in range(20):
        env.reset()
        env.robot.set_state([*rng.choice(starts), rng.uniform(-np.pi, np.pi)])
        for action in rng.uniform([0, -2], [1, 2], (30, 2)):
            began = time.perf_counter()
            env.step(action[:, np.newaxis])
            env.get_lidar_scan()
            steps, seconds = steps + 1, seconds + time.perf_counter() - began
            if env.robot.collision_flag:
                break
    return steps / seconds


def time_paddock(envs: Any, rng: np.random.Generator) -> float:
    actions = rng.uniform([0, -1], [1, 1], (600, envs.num_envs, 2)).astype(np.float32)
    began = time.perf_counter()
    for action in actions:
        envs.step(action)
    return len(actions) * int(envs.num_envs) / (time.perf_counter() - began)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        runs = {"IR-SIM": functools.partial(time_irsim, *make_irsim(Path(folder)))}
    for worlds in 1, 256:
        envs = gymnasium.make_vec("paddock/Navigate-v0", worlds, threads=1)
        envs.reset(seed=0)
        runs[f"Paddock with {worlds}"] = functools.partial(time_paddock, envs)
    rng = np.random.default_rng(0)
    turns = [{name: run(rng) for name, run in runs.items()} for _ in range(5)]
    for name in runs:
        print(f"{name}: {statistics.median(turn[name] for turn in turns):,.0f} robot-steps a second")


if __name__ == "__main__":
    main()
