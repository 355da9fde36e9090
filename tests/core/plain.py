"""Drives a new robot up to the first obstacle ahead, over the plain protocol, as the manual of 0.1.0 did."""

import sys

import websocket
from sim_pb2 import SensorPacket, TwistCommand


def drive(url: str) -> None:
    """Answers each scan with a command, until the obstacle is a metre away."""
    socket = websocket.create_connection(url)
    while True:
        packet = SensorPacket.FromString(socket.recv())
        if not packet.HasField("lidar"):
            continue
        ahead = packet.lidar.ranges[len(packet.lidar.ranges) // 2]
        speed = min(1.0, ahead - 0.95) if ahead > 1 else 0.0
        socket.send_binary(TwistCommand(linear=speed).SerializeToString())
        if speed == 0:
            print(f"robot {packet.robot_id} stopped at x = {packet.odom.x:.1f}")
            socket.close()
            return


if __name__ == "__main__":
    drive(sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:9001/")
