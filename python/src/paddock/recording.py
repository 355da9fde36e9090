"""Recordings, as `start(record=...)` and `Worlds.record` make them."""

import json
import os
import subprocess
from typing import Any

from paddock._process import Process, find_simcore, to_arguments
from paddock.errors import Error
from paddock.simulator import Simulator

Path = str | os.PathLike[str]


def replay(recording: Path, **flags: object) -> Simulator:
    """Opens a recording, paused at its start. Use `seek` and `step`, and look at `robots` and `things`."""
    process = Process(["replay", os.path.abspath(recording)], flags, None)
    simulator = Simulator(process.url, process=process)
    simulator.pause()
    simulator.seek(0)
    return simulator


def verify(recording: Path) -> dict[str, Any]:
    """Recomputes a recording and returns the report of `simcore replay --verify`, or raises if it differs."""
    return _run("replay", "--verify", os.path.abspath(recording))


def export(recording: Path, bag: Path, **flags: object) -> dict[str, Any]:
    """Writes a ROS 2 bag with the flags of `simcore export`, such as robot="ada", and returns its counts."""
    return _run("export", *to_arguments(flags), os.path.abspath(recording), os.path.abspath(bag))


def _run(command: str, *arguments: str) -> dict[str, Any]:
    line = [find_simcore(), command, "--json", *arguments]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise Error(done.stderr.strip() or done.stdout.strip())
    return dict(json.loads(done.stdout))
