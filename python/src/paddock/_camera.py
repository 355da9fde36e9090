"""Receives a camera's images, which simcore sends over a socket of their own."""

import json
import threading
import urllib.parse
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paddock._endpoint import Endpoint, Socket
from paddock.errors import Error
from paddock.proto import model_pb2, sim_pb2

_PIXELS = {"32FC1": "<f4", "16UC1": "<u2", "32SC1": "<i4", "mono8": "u1", "rgb8": "3u1", "bgr8": "3u1"}


class Camera:
    def __init__(self, endpoint: Endpoint, robot_id: int, sensor: model_pb2.Sensor) -> None:
        self.name, self._settings = sensor.name, json.loads(sensor.settings)
        query = urllib.parse.urlencode({"robot": robot_id, "camera": sensor.name})
        socket = endpoint.open(f"/v1/frames?{query}", f"it has no camera {sensor.name!r}", heartbeat=False)
        self._reader = _Reader(socket)
        self.close = weakref.finalize(self, socket.close)
        self.taken: float | None = None
        """When its latest frame was taken, if that has not been collected."""

    def collect(self) -> tuple[float, NDArray[Any]] | None:
        """Waits for the frame that was taken, and returns its time and pixels, or those of a later one."""
        taken, self.taken = self.taken, None
        if taken is None:
            return None
        frame = self._reader.wait_for(taken)
        image = np.frombuffer(bytearray(frame.data), _PIXELS[self._settings["encoding"]])
        return frame.timestamp, image.reshape(self._settings["height"], self._settings["width"], *image.shape[1:])


class _Reader(threading.Thread):
    """Keeps the newest frame. It reads all the time, since a full socket would hold up a world in lockstep."""

    def __init__(self, socket: Socket) -> None:
        super().__init__(name="paddock camera", daemon=True)
        self._socket, self._changed = socket, threading.Condition()
        self._frame, self._error = sim_pb2.Reading(timestamp=-1), ""
        self.start()

    def run(self) -> None:
        while not self._error:
            frame, error = self._frame, ""
            try:
                with self._socket.exchange():
                    frame = sim_pb2.Reading.FromString(self._socket.receive().tobytes())
            except Exception as failure:  # noqa: BLE001  # wait_for raises it in the owner's thread
                error = f"a camera's frames have ended: {failure}"
            with self._changed:
                self._frame, self._error = frame, error
                self._changed.notify()

    def wait_for(self, time: float) -> sim_pb2.Reading:
        with self._changed:
            self._changed.wait_for(lambda: self._frame.timestamp >= time or self._error)
            if self._frame.timestamp < time:
                raise Error(self._error)
            return self._frame
