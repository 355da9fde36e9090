"""Drives a robot along an arc, and prints what tf then holds, as one line of JSON.

Usage: frames.py COMMAND_TOPIC SECONDS
"""

import json
import sys

import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

rclpy.init()
node = rclpy.create_node(
    "frames", parameter_overrides=[Parameter("use_sim_time", value=True)]
)
heard = []


def hear(message, fixed):
    for edge in message.transforms:
        at, turn = edge.transform.translation, edge.transform.rotation
        stamp = edge.header.stamp
        heard.append(
            {
                "parent": edge.header.frame_id,
                "child": edge.child_frame_id,
                "stamp": 0 if fixed else stamp.sec * 10**9 + stamp.nanosec,
                "values": [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w],
            }
        )


latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(TFMessage, "/tf_static", lambda m: hear(m, True), latched)
node.create_subscription(TFMessage, "/tf", lambda m: hear(m, False), 100)
commands = node.create_publisher(TwistStamped, sys.argv[1], 1)
while not commands.get_subscription_count() or not any(e["stamp"] for e in heard):
    rclpy.spin_once(node, timeout_sec=0.1)


def drive(seconds, speed, turn_rate):
    command = TwistStamped()
    command.twist.linear.x, command.twist.angular.z = speed, turn_rate
    end = node.get_clock().now().nanoseconds + seconds * 1e9
    while node.get_clock().now().nanoseconds < end:
        command.header.stamp = node.get_clock().now().to_msg()
        commands.publish(command)
        for _ in range(10):
            rclpy.spin_once(node, timeout_sec=0.005)


drive(1, 0.0, 0.0)
drive(float(sys.argv[2]), 0.2, 0.4)
drive(1, 0.0, 0.0)
print("heard", json.dumps(heard), flush=True)
