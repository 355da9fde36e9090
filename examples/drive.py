#!/usr/bin/env python3
"""Drives a robot up to the first obstacle ahead. It needs the paddock package, and simcore on PATH."""

import paddock

with paddock.start() as sim:
    robot = sim.join("ada", x=20, y=0)
    for _ in sim.steps(seconds=15):
        robot.drive(min(1.0, robot.scan[180] - 1))
    print(f"{robot.name} stopped at x = {robot.pose.x:.1f}")
