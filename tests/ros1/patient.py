"""A real ROS 1 node for the doctor to look at: patient.py NAME [sub:TOPIC:TYPE | pub:TOPIC:TYPE]...

What it publishes on /tf has its own time, which is the wall's unless /use_sim_time is set.
"""

import sys
import time

import rospy
from geometry_msgs.msg import TransformStamped
from roslib.message import get_message_class
from tf2_msgs.msg import TFMessage


def main(name: str, *endpoints: str) -> None:
    rospy.init_node(name, disable_rosout=True)
    publishers = {}
    for role, topic, type_name in (endpoint.split(":") for endpoint in endpoints):
        if role == "sub":
            rospy.Subscriber(topic, get_message_class(type_name), lambda _: None)
        else:
            publishers[topic] = rospy.Publisher(
                topic, get_message_class(type_name), queue_size=1
            )
    print("ready")
    while not rospy.is_shutdown():
        if "/tf" in publishers:
            transform = TransformStamped(child_frame_id="odom")
            transform.header.frame_id, transform.header.stamp = "map", rospy.Time.now()
            publishers["/tf"].publish(TFMessage([transform]))
        time.sleep(0.1)


if __name__ == "__main__":
    main(*sys.argv[1:])
