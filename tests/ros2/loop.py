"""Drives a paused core's robot round a loop of 50 m, a scan at a time.

For each namespace in the arguments, it prints the mean and the largest error of KISS-ICP there.
"""

import json
import math
import sys
import time
import urllib.request

import numpy as np
import rclpy
from nav_msgs.msg import Odometry

rclpy.init()
node = rclpy.create_node("loop")


def call(method, path, body):
    url = "http://127.0.0.1:9001/api/v1/" + path
    request = urllib.request.Request(url, json.dumps(body).encode(), method=method)
    with urllib.request.urlopen(request) as answer:
        return json.load(answer)


def track(topic):
    rows = []

    def note(m):
        at, stamp = m.pose.pose.position, m.header.stamp
        rows.append((stamp.sec + stamp.nanosec / 1e9, at.x, at.y))

    node.create_subscription(Odometry, topic, note, 1000)
    return rows


def scan(speed, turn_rate):
    """Reports whether every estimate came in time."""
    before = [len(rows) for rows in estimates.values()]
    call("PUT", "robots/ada/command", {"linear": speed, "angular": turn_rate})
    call("POST", "time/step", {"ticks": 10})
    deadline = time.monotonic() + 3
    while any(
        len(rows) == n for rows, n in zip(estimates.values(), before, strict=True)
    ):
        if time.monotonic() > deadline:
            return False
        rclpy.spin_once(node, timeout_sec=0.05)
    return True


truth = track("/ground_truth")
estimates = {name: track(f"/{name}/kiss/odometry") for name in sys.argv[1:]}
assert any(scan(0, 0) for _ in range(20)), "KISS-ICP gives no odometry"
# KISS-ICP subscribes with best effort, so a busy machine may lose it a cloud.
lost = sum(not scan(2, turn) for turn in ([0] * 100 + [math.pi / 2.5] * 25) * 2)
print("lost", lost)
assert lost < 25
for _ in range(10):
    scan(0, 0)

true = np.array(truth)
for name, rows in estimates.items():
    times, x, y = np.array(rows).T
    # A deskewed scan gives the pose at its end, and a skewed one about that at its middle.
    errors = [
        np.hypot(
            np.interp(times + delay, true[:, 0], true[:, 1] - true[0, 1]) - x,
            np.interp(times + delay, true[:, 0], true[:, 2] - true[0, 2]) - y,
        )
        for delay in (0.045, 0.09)
    ]
    best = min(errors, key=np.mean)
    print("error", name, best.mean(), best.max())
