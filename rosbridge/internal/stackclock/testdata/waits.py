"""The same as waits.cc, for Python's ways to wait."""

import asyncio
import os
import select
import signal
import socket
import sys
import threading
import time

span = int(sys.argv[1]) / 1000
event = threading.Event()
ours, theirs = socket.socketpair()


def receive() -> bool:
    with ours.dup() as copy:
        copy.settimeout(span)
        try:
            return bool(copy.recv(1, socket.MSG_PEEK))
        except TimeoutError:
            return False


WAITS = {
    "sleep:time": lambda: time.sleep(span),
    "sleep:asyncio": lambda: asyncio.run(asyncio.sleep(span)),
    "event": lambda: event.wait(span),
    "select": lambda: select.select([ours], [], [], span)[0],
    "socket": receive,
}
started = threading.Barrier(
    len(WAITS), lambda: print("started", len(WAITS), flush=True)
)


def run(name: str) -> None:
    start = time.monotonic()
    started.wait()
    result = "woken" if WAITS[name]() else "timeout"
    passed = round((time.monotonic() - start) * 1000)
    os.write(1, f"{name} {result} {passed}\n".encode())


for name in WAITS:
    threading.Thread(target=run, args=(name,), daemon=True).start()
if sys.stdin.readline():
    event.set()
    theirs.send(b"x")
signal.pause()
