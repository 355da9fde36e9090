#!/usr/bin/env python3
"""Trains a policy for paddock/Navigate-v0 by PPO in plain NumPy, scores it on new seeds, and shows it in the viewer.

python3 examples/train.py            # train, and save policy.npz
python3 examples/train.py --watch    # only show the saved policy
"""

import argparse
import itertools
import os
import time
from typing import Any

# Idle BLAS threads spin, and would take a core from simcore.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gymnasium
import numpy as np
import paddock
from numpy.typing import NDArray

Array = NDArray[Any]

WORLDS, HORIZON, MINIBATCH, EPOCHS = 256, 64, 1024, 3
DISCOUNT, SMOOTHING, CLIP = 0.995, 0.95, 0.2
SECTORS, HIDDEN = 36, 64
# With a small reward for progress, a detour round a shelf is worth its while.
TASK: dict[str, Any] = {
    "reward": paddock.Reward(progress=0.02, goal=1, collision=-1, step=-0.001)
}


def features(observations: Array) -> Array:
    """The goal and the velocity, and for each sector of the scan how close and how open it is."""
    beams = observations[:, 6:].reshape(len(observations), SECTORS, -1)
    # This is far quicker than a minimum along the last axis.
    nearest = np.ascontiguousarray(beams.transpose(2, 0, 1)).min(axis=0)
    return np.hstack(
        [
            2 * observations[:, :6],
            np.float32(0.06) / (nearest + np.float32(0.02)) - 0.4,
            2 * nearest - 0.7,
        ]
    )


class Network:
    """Two hidden layers of tanh, trained by Adam."""

    def __init__(self, weights: list[Array]) -> None:
        self.weights = weights  # a matrix and a bias for each layer
        self.mean = [np.zeros_like(w) for w in weights]
        self.square = [np.zeros_like(w) for w in weights]
        self.updates = 0

    @classmethod
    def random(cls, inputs: int, outputs: int, rng: np.random.Generator) -> "Network":
        weights = []
        for rows, columns, gain in (
            (inputs, HIDDEN, 1),
            (HIDDEN, HIDDEN, 1),
            (HIDDEN, outputs, 0.01),
        ):
            weights += [
                rng.normal(0, gain / rows**0.5, (rows, columns)),
                np.zeros(columns),
            ]
        return cls([w.astype(np.float32) for w in weights])

    def __call__(self, x: Array) -> Array:
        self.inputs = [x]
        for i in 0, 2:
            self.inputs.append(
                np.tanh(self.inputs[-1] @ self.weights[i] + self.weights[i + 1])
            )
        return np.asarray(self.inputs[-1] @ self.weights[4] + self.weights[5])

    def descend(self, gradient: Array, rate: float) -> None:
        """Takes a step against the loss's gradient with respect to the latest outputs."""
        gradients: list[Array] = []
        for layer, x in reversed(list(enumerate(self.inputs))):
            gradients = [x.T @ gradient, gradient.sum(axis=0), *gradients]
            if layer:
                gradient = gradient @ self.weights[2 * layer].T * (1 - x * x)
        self.updates += 1
        rate *= (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for weight, mean, square, g in zip(
            self.weights, self.mean, self.square, gradients, strict=True
        ):
            mean += 0.1 * (g - mean)
            square += 0.001 * (g * g - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-8)


def train(steps: float) -> Network:
    envs = gymnasium.make_vec("paddock/Navigate-v0", WORLDS, **TASK)
    rng = np.random.default_rng(0)
    x = features(envs.reset(seed=0)[0])
    policy, critic = (
        Network.random(x.shape[1], 2, rng),
        Network.random(x.shape[1], 1, rng),
    )
    ended, outcomes, began = np.zeros(WORLDS, bool), [], time.monotonic()
    rounds = int(steps / WORLDS / HORIZON)
    for done in range(rounds):
        left = 1 - done / rounds
        spread, rate = 0.2 + 0.4 * left, 1e-3 * left

        rows = []
        for _ in range(HORIZON):
            noise = rng.standard_normal((WORLDS, 2), np.float32)
            action = policy(x) + spread * noise
            observations, reward, terminated, truncated, info = envs.step(action)
            # The step after an end is only a reset, and teaches nothing.
            rows.append((x, action, noise, reward, terminated, ~ended))
            x, ended = features(observations), terminated | truncated
            outcomes += info["is_success"][ended].tolist()
        xs, actions, noises, rewards, terminal, real = map(
            np.array, zip(*rows, strict=True)
        )

        values = np.array([critic(seen)[:, 0] for seen in [*xs, x]])
        advantages = np.zeros_like(values)
        for t in reversed(range(HORIZON)):
            ahead = (
                DISCOUNT
                * ~terminal[t]
                * (values[t + 1] + SMOOTHING * advantages[t + 1])
            )
            advantages[t] = real[t] * (rewards[t] + ahead - values[t])
        returns, advantage = (values + advantages)[:-1][real], advantages[:-1][real]
        advantage = (advantage - advantage.mean()) / advantage.std()
        xs, actions, noises = xs[real], actions[real], noises[real]

        for _ in range(EPOCHS):
            for i in np.array_split(rng.permutation(len(xs)), len(xs) // MINIBATCH):
                seen, gain = xs[i], advantage[i]
                error = (actions[i] - policy(seen)) / spread
                ratio = np.exp((noises[i] ** 2 - error**2).sum(axis=1) / 2)
                unclipped = np.where(gain > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
                policy.descend(
                    -(gain * ratio * unclipped)[:, None] * error / spread / len(i), rate
                )
                critic.descend((critic(seen) - returns[i, None]) / len(i), rate)
        if len(outcomes) >= 10_000:
            print(
                f"{time.monotonic() - began:4.0f} s  {1 - left:4.0%} done  {np.mean(outcomes):4.0%} of goals",
                flush=True,
            )
            outcomes = []
    envs.close()
    return policy


def score(policy: Network, episodes: int) -> float:
    """The share of goals reached in the first episode of each world, on seeds that training has not used."""
    envs = gymnasium.make_vec("paddock/Navigate-v0", episodes, **TASK)
    observations, _ = envs.reset(seed=1_000_000)
    running, reached = np.ones(episodes, bool), 0
    while running.any():
        observations, _, terminated, truncated, info = envs.step(
            policy(features(observations))
        )
        reached += np.sum(info["is_success"] & running)
        running &= ~(terminated | truncated)
    envs.close()
    return float(reached / episodes)


def watch(policy: Network) -> None:
    with gymnasium.make("paddock/Navigate-v0", render_mode="human", **TASK) as env:
        for seed in itertools.count(2_000_000):
            (observation, _), terminated, truncated = env.reset(seed=seed), False, False
            while not (terminated or truncated):
                observation, _, terminated, truncated, _ = env.step(
                    policy(features(observation[None]))[0]
                )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--steps", type=float, default=2.5e6, help="robot-steps to train for"
    )
    parser.add_argument(
        "--episodes", type=int, default=2000, help="episodes to score it on"
    )
    parser.add_argument(
        "--policy", default="policy.npz", help="the file of the weights"
    )
    parser.add_argument(
        "--watch",
        action=argparse.BooleanOptionalAction,
        help="only show the policy, or only train it",
    )
    options = parser.parse_args()
    if options.watch:
        policy = Network(list(np.load(options.policy).values()))
    else:
        policy = train(options.steps)
        np.savez(options.policy, *policy.weights)
        print(
            f"{score(policy, options.episodes):.1%} of goals reached on new seeds",
            flush=True,
        )
    if options.watch is not False:
        watch(policy)


if __name__ == "__main__":
    main()
