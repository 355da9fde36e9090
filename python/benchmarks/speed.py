#!/usr/bin/env python3
"""Measures paddock/Navigate-v0 beside `simcore bench fleet` on one thread, taking turns. Prints the medians."""

import argparse
import json
import statistics
import subprocess
import time

import gymnasium
import numpy as np

import paddock  # noqa: F401


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=256)
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--map")
    options = parser.parse_args()

    fleet = ["simcore", "bench", "fleet", f"--robots={options.worlds}", "--threads=1", "--seconds=30", "--json"]
    fleet += [f"--map={options.map}"] if options.map else []
    envs = gymnasium.make_vec("paddock/Navigate-v0", options.worlds, map=options.map, threads=options.threads)
    envs.reset(seed=0)
    # Mostly forwards, so that episodes end and their resets count.
    actions = np.random.default_rng(0).uniform([0, -1], [1, 1], (options.steps, options.worlds, 2)).astype(np.float32)
    core, python = [], []
    for _ in range(5):
        result = json.loads(subprocess.run(fleet, capture_output=True, check=True).stdout)
        core.append(result["real_time_factor"] * options.worlds / 0.1)
        began = time.perf_counter()
        for action in actions:
            envs.step(action)
        python.append(options.steps * options.worlds / (time.perf_counter() - began))
    envs.close()
    ours, theirs = statistics.median(python), statistics.median(core)
    print(f"robot-steps a second: Python {ours:,.0f}, bench fleet {theirs:,.0f}, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
