"""Starts the bridge and stock slam_toolbox, and if asked Nav2 to drive on its map.

The arguments of the stock files, such as slam_params_file, pass through.
"""

import os
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.action import Action
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    SetLaunchConfiguration,
)
from launch.conditions import IfCondition
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import PushRosNamespace


def include(path: Path) -> Action:
    return IncludeLaunchDescription(PythonLaunchDescriptionSource(str(path)))


def mapper(context: LaunchContext) -> Action:
    given = context.launch_configurations
    slam = Path(get_package_share_directory("slam_toolbox"))
    actions: list[Action] = []
    if namespace := given["namespace"]:
        # Imported here, so that slam_toolbox alone needs no part of Nav2.
        from nav2_common.launch import RewrittenYaml

        # A parameter file reaches only the node whose full name it gives.
        stock = slam / "config/mapper_params_online_async.yaml"
        parameters = RewrittenYaml(
            source_file=given.get("slam_params_file") or str(stock),
            root_key=namespace,
            param_rewrites={},
        )
        actions += [
            PushRosNamespace(namespace),
            SetLaunchConfiguration("slam_params_file", parameters.perform(context)),
        ]
    return GroupAction([*actions, include(slam / "launch/online_async_launch.py")])


def planners(namespace: str) -> Action:
    stock = Path(get_package_share_directory("nav2_bringup")) / "launch"
    if os.environ.get("ROS_DISTRO") == "humble":  # whose bring-up always localises
        push = [PushRosNamespace(namespace)] if namespace else []
        return GroupAction([*push, include(stock / "navigation_launch.py")])
    # This runs them in one process. A dozen that discover each other overflow their
    # sockets on a small machine, and then miss Nav2's time-outs.
    return IncludeLaunchDescription(
        PythonLaunchDescriptionSource(str(stock / "bringup_launch.py")),
        launch_arguments=[("use_localization", "False")],
    )


def start_stack(context: LaunchContext) -> list[Action]:
    actions = [mapper(context)]
    if IfCondition(LaunchConfiguration("navigate")).evaluate(context):
        actions.append(planners(context.launch_configurations["namespace"]))
    return actions


def generate_launch_description() -> LaunchDescription:
    here = Path(__file__).parent
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "navigate",
                default_value="false",
                description="Also start Nav2's planners, which follow /goal_pose.",
            ),
            DeclareLaunchArgument(
                "map_at_start",
                default_value=os.environ.get("BRIDGE_MAP_AT_START") or "true",
                description="SLAM's map frame lies where the robot starts.",
            ),
            include(here / "bridge.launch.py"),
            include(here / "stock-settings.launch.py"),
            OpaqueFunction(function=start_stack),
        ]
    )
