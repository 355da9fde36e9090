"""A robot that this program drives."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paddock import _sensors
from paddock._camera import Camera
from paddock.errors import Error
from paddock.proto import model_pb2, sim_pb2, stream_pb2

if TYPE_CHECKING:
    from paddock.simulator import Simulator


class Pose(NamedTuple):
    x: float
    y: float
    theta: float
    level: int = 0


def to_pose(pose: model_pb2.Pose | sim_pb2.OdometryData) -> Pose:
    return Pose(pose.x, pose.y, pose.theta, pose.level)


class Robot:
    """Comes from `Simulator.join`. Each step brings its attributes up to date."""

    def __init__(self, simulator: "Simulator", joined: stream_pb2.Joined) -> None:
        self._simulator = simulator
        self._command: sim_pb2.TwistCommand | None = None
        self._left = ""  # why it is no longer ours
        self._cameras: dict[int, Camera] = {}  # by their indices in the model's sensors
        self._cameras_since = 0.0  # frames up to this time were taken before their sockets were open
        self.id, self.name, self.model = joined.robot_id, joined.name, joined.model
        self.pose = to_pose(joined.pose)
        """Where it truly was when its odometry last fell due."""
        self.goal: Pose | None = None
        """The latest that it was given."""
        self.collision = False
        """It touched something during the latest step."""
        self.sensors: dict[str, NDArray[Any]] = {}
        """The newest reading of each sensor, by name."""
        self.stamps: dict[str, float] = {}
        """The simulated time of each of those."""

    def __getitem__(self, sensor: str) -> NDArray[Any]:
        if sensor not in self.sensors:
            names = list(dict.fromkeys([*_sensors.names(self.model), *self.sensors]))
            if sensor.partition(".")[0] in names:
                raise KeyError(f"{self.name} has no reading of {sensor!r} yet: step first, for a period of that sensor")
            raise KeyError(f"{self.name} has no sensor {sensor!r}: choose from {names}")
        return self.sensors[sensor]

    @property
    def scan(self) -> NDArray[np.float32]:
        """The ranges of the model's first lidar."""
        return self[self.model.lidars[0].name if self.model.lidars else "scan"]

    def drive(self, linear: float = 0, angular: float = 0, lateral: float = 0) -> None:
        """Sets the velocity that every step asks for from now on, in m/s and rad/s."""
        if self._left:
            raise Error(f"{self.name} is gone: {self._left}")
        if not all(map(math.isfinite, (linear, angular, lateral))):
            raise ValueError(f"a command must be finite, not {(linear, angular, lateral)}")
        self._command = sim_pb2.TwistCommand(robot_id=self.id, linear=linear, angular=angular, lateral=lateral)

    def state(self) -> dict[str, Any]:
        """Its ground truth as the HTTP API has it, with `velocity`, `collisions` and `goals_reached`."""
        return dict(self._simulator.request("GET", f"robots/{self.id}"))

    def move(self, x: float | None = None, y: float | None = None, theta: float | None = None, **more: object) -> None:
        """Puts it elsewhere, at rest. `more` may be place, level, nearby and secret."""
        self._simulator.request("PUT", f"robots/{self.id}/pose", {"x": x, "y": y, "theta": theta, **more})

    def set_goal(
        self, x: float | None = None, y: float | None = None, theta: float | None = None, **more: object
    ) -> None:
        """Gives it a goal, which counts once it stops there. `more` may be place, level and the tolerances."""
        self._simulator.request("PUT", f"robots/{self.id}/goal", {"x": x, "y": y, "theta": theta, **more})

    def clear_goal(self) -> None:
        self._simulator.request("DELETE", f"robots/{self.id}/goal")
        self.goal = None

    def set_faults(self, **faults: object) -> None:
        """Replaces its faults with those of the HTTP API, such as slip=0.3. With none, it is healthy again."""
        self._simulator.request("PUT", f"robots/{self.id}/faults", faults)

    def set_charge(self, charge: float) -> None:
        """Gives its battery a charge from 0 to 1."""
        self._simulator.request("PUT", f"robots/{self.id}/charge", {"charge": charge})

    def remove(self) -> None:
        self._simulator.request("DELETE", f"robots/{self.id}")

    def _absorb(self, packet: sim_pb2.SensorPacket) -> None:
        self.collision |= packet.collision
        if packet.HasField("ground_truth"):
            self.pose = to_pose(packet.ground_truth)
        for name, stamp, array in _sensors.unpack(self.model, packet):
            self.sensors[name], self.stamps[name] = array, stamp
        for reading in packet.readings:
            if reading.sensor in self._cameras and reading.timestamp > self._cameras_since:
                self._cameras[reading.sensor].taken = reading.timestamp

    def _collect_images(self) -> None:
        for camera in self._cameras.values():
            if frame := camera.collect():
                self.stamps[camera.name], self.sensors[camera.name] = frame

    def _close_cameras(self) -> None:
        while self._cameras:
            self._cameras.popitem()[1].close()
