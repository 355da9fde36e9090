"""Gives each kind of sensor's readings their shape."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paddock.proto import model_pb2, sim_pb2


def to_array(
    model: model_pb2.RobotModel, name: str, values: NDArray[np.float32], data: bytes, rows: tuple[int, ...] = ()
) -> NDArray[Any]:
    """Returns one reading, or with `rows` that many of them, from what the protocol carries."""
    for lidar in model.lidars:
        if lidar.name == name and lidar.rings > 1:
            return values.reshape(*rows, lidar.rings, lidar.beams)
    return values.reshape(*rows, -1)


def unpack(model: model_pb2.RobotModel, packet: sim_pb2.SensorPacket) -> Iterator[tuple[str, float, NDArray[Any]]]:
    """Yields the name, the time and the array of each reading in a packet."""
    if packet.HasField("odom"):
        odom = packet.odom
        yield (
            "odom",
            odom.timestamp,
            np.array([odom.x, odom.y, odom.theta, odom.v_linear, odom.v_angular, odom.v_lateral]),
        )
    if packet.HasField("imu"):
        imu = packet.imu
        axes = [imu.linear_x, imu.linear_y, imu.linear_z, imu.angular_x, imu.angular_y, imu.angular_z]
        yield "imu", imu.timestamp, np.array(axes, np.float32)
    for scan in [packet.lidar] * packet.HasField("lidar") + list(packet.more_lidars):
        name = model.lidars[scan.index].name
        yield name, scan.timestamp, to_array(model, name, np.array(scan.ranges, np.float32), b"")
    for reading in packet.readings:
        name = model.sensors[reading.sensor].name
        yield name, reading.timestamp, to_array(model, name, np.array(reading.values, np.float32), reading.data)
