"""Reaches a simcore over HTTP and WebSocket, directly and never through a proxy."""

import contextlib
import http.client
import json
import os
import socket
import ssl
import threading
import urllib.parse
import weakref
from collections.abc import Iterator
from io import BufferedReader
from typing import Any

import numpy as np
import websocket
from numpy.typing import NDArray

from paddock.errors import Error, Refused

_CONNECT_SECONDS = 15
_HEARTBEAT_SECONDS = 1
_TOKEN = "simcore wants its token: pass token=, or set SIM_TOKEN"


class Endpoint:
    """The address is HOST:PORT, or a URL with http, ws, https or wss."""

    def __init__(self, address: str, token: str | None, tls: ssl.SSLContext | None) -> None:
        parts = urllib.parse.urlsplit(address if "://" in address else f"{'https' if tls else 'http'}://{address}")
        secure = parts.scheme in ("https", "wss")
        if not parts.hostname or not (secure or parts.scheme in ("http", "ws")) or parts.query or parts.username:
            raise ValueError("the address must be HOST:PORT, or an http or https URL with no query or user")
        if tls and not secure:
            raise ValueError("tls is given, but the address asks for none: start it with https://")
        self._host, self._port = parts.hostname, parts.port or (443 if secure else 80)
        self._prefix = parts.path.rstrip("/")
        self._tls = tls or (ssl.create_default_context() if secure else None)
        token = os.environ.get("SIM_TOKEN") if token is None else token
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.url = f"{'https' if secure else 'http'}://{parts.netloc}{self._prefix}"

    def _connect(self) -> socket.socket:
        try:
            stream = socket.create_connection((self._host, self._port), _CONNECT_SECONDS)
            stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            if self._tls:
                stream = self._tls.wrap_socket(stream, server_hostname=self._host)
        except OSError as error:
            raise Error(f"cannot reach simcore at {self.url}: {error}") from error
        stream.settimeout(None)  # a large map may take a while to load, and a pause has no end
        return stream

    def request(self, method: str, path: str, body: object = None) -> Any:
        with contextlib.closing(http.client.HTTPConnection(self._host, self._port)) as connection:
            connection.sock = self._connect()
            data = None if body is None else json.dumps(body, default=lambda array: array.tolist()).encode()
            try:
                connection.request(method, f"{self._prefix}/api/v1/{path}", data, self._headers)
                response = connection.getresponse()
                text = response.read()
            except (OSError, http.client.HTTPException) as error:
                raise Error(f"simcore at {self.url} did not answer: {error}") from error
        answer = json.loads(text) if response.headers.get_content_type() == "application/json" else None
        if response.status == http.HTTPStatus.UNAUTHORIZED:
            raise Error(_TOKEN)
        if response.status >= 300:
            raise Refused(answer["error"] if answer else f"{method} {path}: {response.status} {response.reason}")
        return answer

    def open(self, path: str, if_missing: str, *, heartbeat: bool = True) -> "Socket":
        stream = self._connect()
        try:
            url = self.url.replace("http", "ws", 1) + path
            connection = websocket.create_connection(url, socket=stream, header=self._headers, redirect_limit=0)
            return Socket(connection, stream, heartbeat)
        except (OSError, websocket.WebSocketException) as error:
            stream.close()
            status, body = getattr(error, "status_code", None), getattr(error, "resp_body", None) or b""
            reasons: dict[object, object] = {401: _TOKEN, 404: if_missing, None: error}
            reason = reasons.get(status, f"{status} {body.decode(errors='replace').strip()}")
            raise Error(f"cannot connect to {self.url}: {reason}") from None


class Socket:
    """A WebSocket of binary frames. With a heartbeat, it stays alive while its owner is too busy to answer pings."""

    def __init__(self, connection: websocket.WebSocket, stream: socket.socket, heartbeat: bool) -> None:
        self._connection, self._reader = connection, stream.makefile("rb")
        self._lock = threading.RLock()  # TLS allows no write during a read
        closed = threading.Event()
        self._close = weakref.finalize(self, _shut, stream, self._reader, closed, os.getpid())
        if heartbeat:
            threading.Thread(target=_beat, args=(connection, self._lock, closed), daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._close.alive

    def close(self) -> None:
        self._close()

    @contextlib.contextmanager
    def exchange(self) -> Iterator[None]:
        """Closes the socket if the block is cut short, since the next reply would be taken for another's."""
        if not self.is_open:
            raise Error("the connection to simcore is closed")
        with self._lock:
            try:
                yield
            except BaseException as error:
                self.close()
                if isinstance(error, OSError | websocket.WebSocketException):
                    raise Error(f"the connection to simcore is lost: {error}") from error
                raise

    def send(self, frame: bytes) -> None:
        self._connection.send_binary(frame)

    def receive(self) -> NDArray[np.uint8]:
        """Reads frames itself, since the library takes 16 kB at a time, which slows a step of many worlds by a fifth."""
        pieces = []
        while True:
            head, size = self._read(2).tolist()
            if size >= 126:
                size = int.from_bytes(self._read(2 if size == 126 else 8).tobytes())
            payload, opcode, final = self._read(size), head & 0x0F, head & 0x80
            if opcode == websocket.ABNF.OPCODE_CLOSE:
                raise Error(f"simcore has closed the connection: {payload[2:].tobytes().decode(errors='replace')}")
            if opcode == websocket.ABNF.OPCODE_PING:
                self._connection.pong(payload.tobytes())
            elif opcode != websocket.ABNF.OPCODE_PONG:
                pieces.append(payload)
                if final:
                    return payload if len(pieces) == 1 else np.concatenate(pieces)

    def _read(self, size: int) -> NDArray[np.uint8]:
        """The bytes end at a multiple of 8, so that the arrays at the end of a frame are aligned."""
        padding = -size % 8
        data = np.empty(padding + size, np.uint8)[padding:]
        if self._reader.readinto(data.data) < size:
            raise ConnectionError("simcore has hung up")
        return data


def _beat(connection: websocket.WebSocket, lock: threading.RLock, closed: threading.Event) -> None:
    with contextlib.suppress(OSError, websocket.WebSocketException):  # the owner's next call reports it
        while not closed.wait(_HEARTBEAT_SECONDS):
            with lock:
                connection.pong()


def _shut(stream: socket.socket, reader: BufferedReader, closed: threading.Event, owner: int) -> None:
    if os.getpid() != owner:  # a fork must leave its parent's connection alone
        return
    closed.set()
    with contextlib.suppress(OSError):  # the peer may have gone first
        socket.socket.shutdown(stream, socket.SHUT_RDWR)  # wakes a thread that reads, and leaves it the state of TLS
    reader.close()
    stream.close()
