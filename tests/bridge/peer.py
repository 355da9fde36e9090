"""A real ROS 2 node that judges the bridge. Its first argument names the check."""

import itertools
import math
import statistics
import sys
import time

import rclpy
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import (
    PoseStamped,
    PoseWithCovarianceStamped,
    Twist,
    TwistStamped,
)
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import (
    BatteryState,
    CameraInfo,
    Image,
    Imu,
    JointState,
    LaserScan,
    NavSatFix,
    PointCloud2,
    Range,
)
from sensor_msgs_py.point_cloud2 import read_points
from std_msgs.msg import Bool, String
from tf2_ros import Buffer, TransformListener
from visualization_msgs.msg import MarkerArray

TIMEOUT = 45
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
BEST_EFFORT = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)

rclpy.init()
node = rclpy.create_node("peer")


def collect(kind, topic, qos=200):
    messages = []
    node.create_subscription(kind, topic, messages.append, qos)
    return messages


def until(what, condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        rclpy.spin_once(node, timeout_sec=0.05)


def seconds(stamp):
    return stamp.sec + stamp.nanosec / 1e9


def twist(forward=0.0, turn=0.0):
    command = Twist()
    command.linear.x, command.angular.z = forward, turn
    return command


def keep_sending(command, qos=10):
    publisher = node.create_publisher(type(command), "/cmd_vel", qos)
    return publisher, node.create_timer(0.05, lambda: publisher.publish(command))


def listen_to_tf():
    tf = Buffer()
    tf.listener = TransformListener(tf, node)
    return tf


def await_transform(tf, parent, header):
    at = (parent, header.frame_id, Time.from_msg(header.stamp))
    until(f"the transform {at}", lambda: tf.can_transform(*at))
    return tf.lookup_transform(*at).transform


def topics():
    tf = listen_to_tf()
    kinds = {
        "/scan": LaserScan,
        "/imu/data": Imu,
        "/odom": Odometry,
        "/ground_truth": Odometry,
        "/joint_states": JointState,
        "/diagnostics": DiagnosticArray,
    }
    got = {topic: collect(kind, topic) for topic, kind in kinds.items()}
    clock, contact = collect(Clock, "/clock"), collect(Bool, "/collision")
    urdf = collect(String, "/robot_description", LATCHED)
    until("every topic", lambda: all([*got.values(), clock, contact, urdf]))
    odom = got["/odom"]
    assert abs(odom[0].pose.pose.position.x) < 1e-6, odom[0]
    assert abs(got["/imu/data"][0].linear_acceleration.z - 9.81) < 0.5
    assert 'link name="base_scan"' in urdf[0].data

    for command, qos, turn in [
        (twist(turn=1.0), 10, 1),
        (TwistStamped(twist=twist(turn=-1.0)), 10, -1),
        (twist(turn=0.5), BEST_EFFORT, 0.5),
        (TwistStamped(twist=twist(turn=-0.5)), BEST_EFFORT, -0.5),
    ]:
        publisher, timer = keep_sending(command, qos)
        until(command, lambda w=turn: abs(odom[-1].twist.twist.angular.z - w) < 0.05)
        node.destroy_timer(timer)
        node.destroy_publisher(publisher)

    scan = got["/scan"][-1]
    gaps = (scan.angle_max - scan.angle_min) / scan.angle_increment
    assert round(gaps) + 1 == len(scan.ranges) == 360
    assert abs(await_transform(tf, "odom", scan.header).translation.z - 0.2) < 1e-9
    for topic, messages in got.items():
        stamps = [seconds(m.header.stamp) for m in messages]
        assert all(a < b for a, b in itertools.pairwise(stamps)), topic

    keep_sending(twist(forward=1.0))
    until("the robot to hit something", lambda: any(m.data for m in contact))


def points():
    """The lowest ring of a 3D lidar must lie on the floor, where nothing is nearer."""
    tf, clouds = listen_to_tf(), collect(PointCloud2, "/points", 1)
    until("clouds", lambda: len(clouds) > 5)
    cloud = clouds[-1]
    height = await_transform(tf, "odom", cloud.header).translation.z
    hits = read_points(cloud)
    assert set(hits["ring"]) >= set(range(8)) and 0.089 < hits["time"].max() < 0.1
    assert abs(statistics.median(hits["z"][hits["ring"] == 0]) + height) < 0.01


def sideways():
    odom, command = collect(Odometry, "/odom"), Twist()
    command.linear.y = 0.3
    keep_sending(command)
    until("a move to the left", lambda: odom and odom[-1].pose.pose.position.y > 0.2)
    assert abs(odom[-1].twist.twist.linear.y - 0.3) < 0.05
    assert abs(odom[-1].pose.pose.position.x) < 0.05


def restart():
    odom, reports = collect(Odometry, "/odom"), collect(DiagnosticArray, "/diagnostics")
    keep_sending(twist(0.2, 1.0))
    until("a start", lambda: odom and odom[-1].pose.pose.position.y > 0.1)
    print("driving")

    def outages(report):
        return {v.key: v.value for v in report.status[0].values}["connections lost"]

    until("an outage", lambda: reports and outages(reports[-1]) == "1")
    count = len(odom)
    until("more odometry", lambda: len(odom) > count + 100)
    assert odom[-1].twist.twist.linear.x > 0.1, "the robot no longer obeys"
    for a, b in itertools.pairwise(odom):
        p, q = a.pose.pose.position, b.pose.pose.position
        step = seconds(b.header.stamp) - seconds(a.header.stamp)
        assert 0 < step < 0.1 and math.hypot(q.x - p.x, q.y - p.y) < 0.02, (a, b)


def lockstep():
    """Thinks for 200 ms about each scan, and must still get every one of them."""
    scans, clock = collect(LaserScan, "/scan", 1), collect(Clock, "/clock", 1)
    publisher = node.create_publisher(Twist, "/cmd_vel", 10)
    until("a match", lambda: clock and publisher.get_subscription_count())
    stamps = []
    for _ in range(20):
        scans.clear()
        publisher.publish(twist(turn=0.5))
        until("a scan", lambda: scans)
        done = time.monotonic() + 0.2
        until("the thought", lambda done=done: time.monotonic() > done)
        stamps.append(seconds(scans[-1].header.stamp))
    periods = [round(b - a, 6) for a, b in itertools.pairwise(stamps[5:])]
    assert set(periods) == {0.1}, periods


def goal():
    goals = collect(PoseStamped, "/goal_pose")
    starts = collect(PoseWithCovarianceStamped, "/initialpose")
    truth = collect(Odometry, "/ground_truth")
    until("a goal and a pose", lambda: goals and starts and truth)
    assert starts[0].pose.pose.position == truth[0].pose.pose.position
    assert abs(goals[0].pose.position.x - truth[0].pose.pose.position.x - 0.5) < 1e-9
    assert goals[0].header.frame_id == starts[0].header.frame_id == "map"


def view(path, *absent):
    """Subscribes to each topic of an rviz view, with the QoS that the view asks for."""
    kinds = {
        "Map": OccupancyGrid,
        "RobotModel": String,
        "LaserScan": LaserScan,
        "PointCloud2": PointCloud2,
        "MarkerArray": MarkerArray,
        "Odometry": Odometry,
        "Path": Path,
        "Pose": PoseStamped,
    }
    with open(path) as file:
        displays = yaml.safe_load(file)["Visualization Manager"]["Displays"]
    got = {}
    for display in displays:
        topic = display.get("Topic") or display.get("Description Topic")
        if topic and topic["Value"] not in absent:
            words = {k: str(v).upper().replace(" ", "_") for k, v in topic.items()}
            qos = QoSProfile(
                depth=topic["Depth"],
                durability=DurabilityPolicy[words["Durability Policy"]],
                reliability=ReliabilityPolicy[words["Reliability Policy"]],
            )
            kind = kinds[display["Class"].split("/")[1]]
            got[topic["Value"]] = collect(kind, topic["Value"], qos)
    assert len(got) >= 3
    for topic, messages in got.items():
        until(topic, messages.__len__)


def fleet():
    """Puts one robot's scan on the map through tf, where it must meet walls."""
    tf = listen_to_tf()
    grids = collect(OccupancyGrid, "/map", LATCHED)
    markers = collect(MarkerArray, "/fleet/markers", LATCHED)
    until("the map and markers", lambda: grids and markers)
    names = [m.text for m in markers[0].markers if m.ns == "names"]
    assert len(names) == 5, names
    scans = collect(LaserScan, f"/{names[2]}/scan")
    until("scans", lambda: len(scans) > 10)
    scan, grid = scans[-1], grids[0]
    at, info = await_transform(tf, "map", scan.header), grid.info
    heading = 2 * math.atan2(at.rotation.z, at.rotation.w)
    on_wall = []
    for i, r in enumerate(scan.ranges):
        if math.isfinite(r):
            angle = heading + scan.angle_min + i * scan.angle_increment
            x = at.translation.x + r * math.cos(angle) - info.origin.position.x
            y = at.translation.y + r * math.sin(angle) - info.origin.position.y
            cell = int(y / info.resolution) * info.width + int(x / info.resolution)
            near = [cell + a * info.width + b for a in (-1, 0, 1) for b in (-1, 0, 1)]
            on_wall.append(any(grid.data[c] == 100 for c in near if c < len(grid.data)))
    assert len(on_wall) > 50 and sum(on_wall) > 0.8 * len(on_wall), on_wall


def ranges():
    tf = listen_to_tf()
    cliff, sonar = collect(Range, "/cliff"), collect(Range, "/sonar", BEST_EFFORT)
    until("both ranges", lambda: cliff and sonar)
    got = cliff[-1]
    assert got.radiation_type == Range.INFRARED, got
    assert (got.field_of_view, got.min_range, got.max_range) == (0.125, 0.0625, 1), got
    assert abs(got.range - 0.25) < 1e-4, got
    assert sonar[-1].range == math.inf, sonar[-1]
    at = await_transform(tf, "base_footprint", got.header).translation
    assert math.dist((at.x, at.y, at.z), (0.3, 0, 0.25)) < 1e-6, at


def sensors():
    """The robot of fitted.yaml, whose camera looks straight down from 0.5 m."""
    tf = listen_to_tf()
    kinds = {
        "/camera/depth/image_raw": Image,
        "/camera/depth/camera_info": CameraInfo,
        "/camera/depth/points": PointCloud2,
        "/camera/color/image_raw": Image,
        "/battery_state": BatteryState,
        "/detected_dock_pose": PoseStamped,
        "/bumper": PointCloud2,
        "/gps/fix": NavSatFix,
        "/imu/data": Imu,
        "/imu/data_raw": Imu,
    }
    got = [collect(kind, topic, 5) for topic, kind in kinds.items()]
    until("every sensor", lambda: all(len(messages) > 2 for messages in got))
    depth, info, cloud, colour, battery, dock, bumper, fix, imu, raw = (
        m[-1] for m in got
    )
    assert (depth.encoding, len(depth.data)) == ("32FC1", 4 * 640 * 480)
    assert (colour.encoding, len(colour.data)) == ("rgb8", 3 * 640 * 480)
    assert (
        abs(info.k[0] - 554.256) < 0.001
        and info.header.frame_id == depth.header.frame_id
    )
    assert (cloud.width, cloud.height) == (640, 480)
    assert abs(read_points(cloud)["z"] - 0.5).max() < 1e-4
    at = await_transform(tf, "base_footprint", depth.header)
    assert (
        abs(at.translation.z - 0.5) < 1e-6 and abs(at.rotation.x + at.rotation.y) < 1e-6
    ), at
    assert battery.power_supply_status == BatteryState.POWER_SUPPLY_STATUS_CHARGING
    assert abs(dock.pose.position.x - 0.18) < 1e-6 and bumper.width == 0
    assert (
        abs(fix.latitude - 45) < 1e-6 and abs(imu.orientation.z - math.sin(0.25)) < 1e-6
    )
    assert imu.orientation_covariance[0] >= 0 and raw.orientation_covariance[0] == -1


checks = [
    topics,
    points,
    ranges,
    sensors,
    sideways,
    restart,
    lockstep,
    goal,
    view,
    fleet,
]
{check.__name__: check for check in checks}[sys.argv[1]](*sys.argv[2:])
