#!/usr/bin/env python3
"""Prints the peak resident memory of simcore and of Python, with Navigate in many worlds. It needs Linux."""

import argparse
import resource

import gymnasium

import paddock  # noqa: F401


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=4096)
    parser.add_argument("--people", type=int, default=0)
    parser.add_argument("--map")
    options = parser.parse_args()

    # Episodes are short, so that every world is reset several times.
    task = {"map": options.map, "people": options.people, "max_episode_steps": 30}
    envs = gymnasium.make_vec("paddock/Navigate-v0", options.worlds, **task)
    envs.reset(seed=0)
    for _ in range(300):
        envs.step(envs.action_space.sample())
    envs.close()
    core, python = (
        resource.getrusage(who).ru_maxrss * 1024 for who in (resource.RUSAGE_CHILDREN, resource.RUSAGE_SELF)
    )
    print(f"peak memory: simcore {core / 1e6:.0f} MB, Python {python / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
