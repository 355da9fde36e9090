"""Runs simcore as a child that cannot outlive this program."""

import collections
import logging
import os
import re
import shutil
import subprocess
import threading
import weakref
from collections.abc import Mapping

from paddock.errors import Error

_INSTALL = "install this package's release of Paddock (docs/install.md), and put simcore on PATH or name it in SIMCORE"
_STOP_SECONDS = 30

log = logging.getLogger("paddock")


def find_simcore() -> str:
    name = os.environ.get("SIMCORE") or "simcore"
    program = shutil.which(name)
    if program is None:
        raise Error(f"cannot find the program {name}: {_INSTALL}")
    return program


def to_arguments(flags: Mapping[str, object]) -> list[str]:
    """Turns map_scale=2 into --map-scale=2. None leaves a flag out, and a list repeats it."""
    return [
        f"--{name.replace('_', '-')}={str(item).lower() if isinstance(item, bool) else item}"
        for name, value in flags.items()
        for item in (value if isinstance(value, list | tuple) else [value])
        if item is not None
    ]


class Process:
    """A simcore that serves on a free port, at `url`."""

    def __init__(self, command: list[str], flags: Mapping[str, object], token: str | None) -> None:
        program = find_simcore()
        self._child = subprocess.Popen(
            [program, *command[:1], "--exit-with-stdin", *to_arguments({"port": 0, **flags}), *command[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "SIM_TOKEN": token} if token is not None else None,
            start_new_session=True,  # Ctrl-C is for Python to handle
        )
        self._log = _Log(self._child)
        self._stop = weakref.finalize(self, _stop, self._child, self._log, os.getpid())
        try:
            self._log.settled.wait()
        except BaseException:
            self._stop()
            raise
        if not self._log.url:
            self._stop()
            usage = subprocess.run([program, "--help"], capture_output=True, check=False).stdout
            if b"--exit-with-stdin" not in usage:
                raise Error(f"{program} is too old for this package: {_INSTALL}")
            raise Error(self._failure())
        self.url = self._log.url

    def close(self) -> None:
        """Ends simcore, and raises if it failed, as when a recording is not whole."""
        if self._stop.alive and self._stop():
            raise Error(self._failure())

    def _failure(self) -> str:
        return f"simcore ended with status {self._child.returncode}: " + "\n".join(self._log.complaints)


class _Log(threading.Thread):
    """Reads simcore's log, so that its pipe never fills, and passes it on to Python's."""

    def __init__(self, child: "subprocess.Popen[str]") -> None:
        super().__init__(name="simcore log", daemon=True)
        self.child = child
        self.url = ""
        self.settled = threading.Event()  # simcore serves, or has ended
        self.complaints: collections.deque[str] = collections.deque(maxlen=20)
        self.start()

    def run(self) -> None:
        assert self.child.stderr
        with self.child.stderr as lines:
            for line in map(str.rstrip, lines):
                record = re.match(r"time=\S+ level=(\w+) (.*)", line)
                if not record:
                    self.complaints.append(line)
                elif record[2].startswith("msg=listening url="):
                    self.url = record[2].partition("url=")[2]
                    self.settled.set()
                else:
                    log.log(logging.INFO if record[1] == "INFO" else logging.WARNING, "simcore: %s", record[2])
        self.settled.set()


def _stop(child: "subprocess.Popen[str]", reader: _Log, owner: int) -> int:
    if os.getpid() != owner:  # a fork must leave its parent's simcore alone
        return 0
    assert child.stdin
    if os.name == "posix" and reader.is_alive():
        child.terminate()  # since a fork may hold the pipe open
    child.stdin.close()
    try:
        child.wait(_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
    if reader is not threading.current_thread():
        reader.join(_STOP_SECONDS)
    return child.wait()
