"""Turns a robot's packets into arrays, with the names and shapes that `Worlds` gets from simcore."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paddock.proto import model_pb2, sim_pb2

CAMERA_KINDS = ("depth", "colour", "labels")


def names(model: model_pb2.RobotModel) -> list[str]:
    others = [lidar.name for lidar in model.lidars] + [sensor.name for sensor in model.sensors]
    return ["odom", "imu", *others] if model.imu.rate else ["odom", *others]


def unpack(model: model_pb2.RobotModel, packet: sim_pb2.SensorPacket) -> Iterator[tuple[str, float, NDArray[Any]]]:
    """Yields the name, the time and the array of each reading in a packet. Images come another way."""
    if packet.HasField("odom"):
        odom = packet.odom
        figures = [odom.x, odom.y, odom.theta, odom.v_linear, odom.v_angular, odom.v_lateral]
        yield "odom", odom.timestamp, np.array(figures)
    if packet.HasField("imu"):
        imu = packet.imu
        axes = [imu.linear_x, imu.linear_y, imu.linear_z, imu.angular_x, imu.angular_y, imu.angular_z]
        yield "imu", imu.timestamp, np.array(axes, np.float32)
        if imu.orientation:
            yield "imu.orientation", imu.timestamp, np.array(imu.orientation, np.float32)
    for scan in [packet.lidar] * packet.HasField("lidar") + list(packet.more_lidars):
        lidar = model.lidars[scan.index]
        shape = (lidar.rings, lidar.beams) if lidar.rings > 1 else (lidar.beams,)
        yield lidar.name, scan.timestamp, np.array(scan.ranges, np.float32).reshape(shape)
        if scan.intensities:
            intensities = np.frombuffer(bytearray(scan.intensities), np.uint8)
            yield f"{lidar.name}.intensities", scan.timestamp, intensities.reshape(shape)
        if scan.times:
            yield f"{lidar.name}.times", scan.timestamp, np.array(scan.times, np.float32)
    for reading in packet.readings:
        sensor = model.sensors[reading.sensor]
        if sensor.kind not in CAMERA_KINDS:
            array = np.array(reading.doubles) if reading.doubles else np.array(reading.values, np.float32)
            yield sensor.name, reading.timestamp, array.reshape(-1, 3) if sensor.kind == "bumper" else array
