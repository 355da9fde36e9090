"""A real ROS 1 node that judges the bridge. Its first argument names the check."""

import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import time
import urllib.request
from xmlrpc.client import ServerProxy

import rosbag
import rosgraph
import rosmsg
import rospy
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs import point_cloud2
from sensor_msgs.msg import LaserScan, PointCloud2
from std_msgs.msg import Bool, String
from tf2_ros import Buffer, TransformListener
from visualization_msgs.msg import MarkerArray

API = "http://127.0.0.1:9001/api/v1"
TIMEOUT = 45
# The occupancies that map_saver takes for each.
WALL, FLOOR = range(65, 101), range(26)
TOPICS = [
    "/scan",
    "/imu/data",
    "/imu/data_raw",
    "/odom",
    "/ground_truth",
    "/joint_states",
    "/collision",
    "/robot_description",
    "/tf",
    "/tf_static",
    "/clock",
    "/diagnostics",
    "/initialpose",
    "/goal_pose",
    "/move_base_simple/goal",
]

rospy.init_node("peer", disable_rosout=True)
master = rosgraph.Master("/peer")


def collect(kind, topic):
    messages = []
    rospy.Subscriber(topic, kind, messages.append, tcp_nodelay=True)
    return messages


def until(what, condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)


def published_by(node):
    return {topic for topic, nodes in master.getSystemState()[0] if node in nodes}


def await_transform(tf, parent, scan):
    frame, stamp = scan.header.frame_id, scan.header.stamp
    until(f"{parent} -> {frame}", lambda: tf.can_transform(parent, frame, stamp))
    return tf.lookup_transform(parent, frame, stamp).transform


def listen_to_tf():
    tf = Buffer(rospy.Duration(2 * TIMEOUT), debug=False)
    return tf, TransformListener(tf)


def check_commands():
    odometry = collect(Odometry, "/odom")
    for kind, rate in ((Twist, 0.5), (TwistStamped, -0.5)):
        publisher, command = rospy.Publisher("/cmd_vel", kind, queue_size=1), kind()
        getattr(command, "twist", command).angular.z = rate

        def follows(publisher=publisher, command=command, rate=rate):
            publisher.publish(command)
            return odometry and abs(odometry[-1].twist.twist.angular.z - rate) < 0.1

        until(f"the robot to follow a {kind.__name__}", follows)
        publisher.unregister()

    reports = collect(DiagnosticArray, "/diagnostics")
    wrong = rospy.Publisher("/cmd_vel", Bool, queue_size=1)
    until(
        "a report of the wrong type",
        lambda: any("std_msgs/Bool" in r.status[0].message for r in reports),
    )
    wrong.unregister()


def robot():
    assert rospy.get_param("/use_sim_time") is True
    descriptions = collect(String, "/robot_description")
    until("the latched description", lambda: descriptions)
    assert "<robot" in descriptions[0].data
    assert rospy.get_param("/robot_description") == descriptions[0].data

    tf, _listener = listen_to_tf()
    until("tf", lambda: tf.can_transform("odom", "base_scan", rospy.Time()))
    scans = collect(LaserScan, "/scan")
    until("scans", lambda: len(scans) >= 10)
    for before, scan in itertools.pairwise(scans[:10]):
        assert scan.header.stamp > before.header.stamp
        assert scan.header.seq > before.header.seq
        height = await_transform(tf, "odom", scan).translation.z
        assert math.isclose(height, 0.2, abs_tol=1e-6), height

    bridge = ServerProxy(master.lookupNode("/paddock_bridge"))
    sent = {row[0]: row[1] for row in bridge.getBusStats("/peer")[2][0]}
    assert sent["/scan"] > 10 * 360 * 4, sent
    assert ["/scan", "sensor_msgs/LaserScan"] in bridge.getPublications("/peer")[2]
    assert ["/cmd_vel", "geometry_msgs/Twist"] in bridge.getSubscriptions("/peer")[2]

    check_commands()


def points():
    """The lowest ring of a 3D lidar must lie on the floor, where nothing is nearer."""
    tf, _listener = listen_to_tf()
    until("tf", lambda: tf.can_transform("odom", "base_footprint", rospy.Time()))
    clouds = collect(PointCloud2, "/points")
    until("clouds", lambda: len(clouds) > 3)
    cloud = clouds[-1]
    assert cloud._connection_header["md5sum"] == PointCloud2._md5sum
    height = await_transform(tf, "odom", cloud).translation.z
    hits = list(point_cloud2.read_points(cloud, ("z", "time", "ring")))
    assert {ring for _, _, ring in hits} >= set(range(8))
    assert 0.089 < max(delay for _, delay, _ in hits) < 0.1
    floor = statistics.median(z for z, _, ring in hits if ring == 0)
    assert abs(floor + height) < 0.01, (floor, height)


def lockstep():
    """Each command buys one period and one scan, however long the node thinks."""
    scans, clock = collect(LaserScan, "/scan"), collect(Clock, "/clock")
    publisher = rospy.Publisher("/cmd_vel", Twist, queue_size=10)
    until("a match", lambda: scans and clock and publisher.get_num_connections())

    def held_after(seconds):
        with urllib.request.urlopen(f"{API}/status") as response:
            status = json.load(response)
        now = status["time"]
        return (
            status["waiting_for"]
            and now > seconds + 1e-6
            and abs(clock[-1].clock.to_sec() - now) < 1e-6
            and scans[-1].header.stamp.to_sec() > now - 0.095
        )

    stops = [0]
    for _ in range(8):
        publisher.publish(Twist())
        until("time to stop", lambda: held_after(stops[-1]))
        time.sleep(0.2)
        stops.append(clock[-1].clock.to_sec())
    stamps = [scan.header.stamp.to_sec() for scan in scans[-8:]]
    for times in (stops[1:], stamps):
        assert {round(b - a, 6) for a, b in itertools.pairwise(times)} == {0.1}, times


def bag(path):
    until("the clock", lambda: "/clock" in published_by("/paddock_bridge"))
    topics = published_by("/paddock_bridge")
    assert topics == set(TOPICS), topics
    bridge = ServerProxy(master.lookupNode("/paddock_bridge"))

    def sent_to_recorder():
        links = {
            row[0]: row[4]
            for row in bridge.getBusInfo("/peer")[2]
            if row[1] == "/recorder"
        }
        stats = [row for topic in bridge.getBusStats("/peer")[2][0] for row in topic[2]]
        return {links[row[0]]: row[2] for row in stats if row[0] in links}

    recorder = subprocess.Popen(
        ["rosbag", "record", "-a", "-O", path, "__name:=recorder"]
    )
    try:
        until("the recorder", lambda: sent_to_recorder().keys() == topics)
        goal = f"{API}/robots/robot_1/goal"
        body, kind = b'{"x": 2, "y": 1}', {"Content-Type": "application/json"}
        urllib.request.urlopen(urllib.request.Request(goal, body, kind, method="PUT"))
        until("a message on each topic", lambda: all(sent_to_recorder().values()))
        scans = sent_to_recorder()["/scan"]
        until("ten more scans", lambda: sent_to_recorder()["/scan"] >= scans + 10)
    finally:
        recorder.terminate()
        recorder.wait()
    until("the bag to be closed", lambda: os.path.exists(path))

    # A bag's classes come from the definitions in it, which are the bridge's.
    newest = {}
    for topic, message, _, header in rosbag.Bag(path).read_messages(
        topics, return_connection_header=True
    ):
        newest[topic] = message
        latched = topic in ("/tf_static", "/robot_description")
        assert int(header["latching"]) == latched, topic
        assert header["md5sum"].decode() == message._md5sum, topic
    assert newest.keys() == topics, topics - newest.keys()
    for message in newest.values():
        # This is what "rosmsg md5" prints, without a process for each type.
        assert message._md5sum == rosmsg.rosmsg_md5(rosmsg.MODE_MSG, message._type)
    assert len(newest["/scan"].ranges) == 360
    assert abs(newest["/imu/data"].linear_acceleration.z - 9.81) < 1
    assert newest["/move_base_simple/goal"].pose.position.x == 2


def fleet(view_path):
    with open(view_path) as view:
        displays = yaml.safe_load(view)["Visualization Manager"]["Displays"]
    shown = {d["Name"]: d.get("Topic") or d.get("Marker Topic") for d in displays}
    grids = collect(OccupancyGrid, shown["Map"])
    markers = collect(MarkerArray, shown["Robots"])
    clouds = collect(PointCloud2, shown["Scans"])
    until("the map", lambda: grids)
    assert len(grids[0].data) == grids[0].info.width * grids[0].info.height > 0
    until(
        "both names",
        lambda: markers and {"one", "two"} <= {m.text for m in markers[-1].markers},
    )
    until("both robots' points", lambda: clouds and clouds[-1].width > 360)

    tf, _listener = listen_to_tf()
    for name in ("one", "two"):
        frame = f"{name}/base_scan"
        until(frame, lambda frame=frame: tf.can_transform("map", frame, rospy.Time()))
        scans = collect(LaserScan, f"/{name}/scan")
        until("scans", lambda scans=scans: len(scans) >= 3)
        assert scans[-1].header.frame_id == frame
        await_transform(tf, "map", scans[-1])


def cells(grid, wanted):
    """Returns the cells whose value is wanted, in steps of 5 cm from the origin."""
    info, corner = grid.info, grid.info.origin.position
    return {
        (
            round((corner.x + (i % info.width + 0.5) * info.resolution) / 0.05),
            round((corner.y + (i // info.width + 0.5) * info.resolution) / 0.05),
        )
        for i, value in enumerate(grid.data)
        if value in wanted
    }


def slam():
    """Compares the map and pose of a robot that started at the origin with the core's."""
    made, true = collect(OccupancyGrid, "/map"), collect(OccupancyGrid, "/truth/map")
    until("both maps", lambda: made and true)
    walls, true_walls = cells(made[-1], WALL), cells(true[-1], WALL)
    floor, true_floor = cells(made[-1], FLOOR), cells(true[-1], FLOOR)
    near = [
        step
        for step in itertools.product(range(-3, 4), repeat=2)
        if math.hypot(*step) <= 3
    ]
    right = sum(any((x + i, y + j) in true_walls for i, j in near) for x, y in walls)
    seen = len(floor & true_floor) / len(true_floor)
    print(f"{right} of {len(walls)} wall cells within 15 cm, {seen:.0%} of the floor")

    tf, _listener = listen_to_tf()
    truth = collect(Odometry, "/ground_truth")
    frames = ("map", "base_footprint", rospy.Time())
    until("both poses", lambda: truth and tf.can_transform(*frames))
    believed = tf.lookup_transform(*frames).transform.translation
    actual = truth[-1].pose.pose.position
    error = math.hypot(believed.x - actual.x, believed.y - actual.y)
    print(f"its pose is {error:.3f} m from the true one")
    assert right > 0.9 * len(walls) and seen > 0.5 and error < 0.2


checks = [robot, points, lockstep, bag, fleet, slam]
try:
    {check.__name__: check for check in checks}[sys.argv[1]](*sys.argv[2:])
finally:
    rospy.signal_shutdown("done")
