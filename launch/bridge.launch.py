"""Starts the bridge alone: one simulated robot, for a stack of your own."""

import os

from launch.action import Action
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.conditions import IfCondition, UnlessCondition
from launch.events.process import ProcessExited
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.substitutions import LaunchConfiguration

# Each launch argument sets a variable of the bridge. One that is left empty leaves
# the variable as the environment has it.
SETTINGS = {
    "robot_name": ("ROBOT_NAME", "The robot's name. Without one, the core picks it."),
    "robot_model": ("ROBOT_MODEL", "A preset, a model of the world, or URDF or SDF."),
    "robot_pose": ("ROBOT_POSE", "Where the robot starts, as x,y,theta[,level]."),
    "robot_spawn": ("ROBOT_SPAWN", "Where the robot starts, by the name of a place."),
    "finite_misses": ("BRIDGE_FINITE_MISSES", "Send misses as a finite range."),
    "map_at_start": ("BRIDGE_MAP_AT_START", "Put the map frame at the robot's start."),
}
SWITCHES = {"BRIDGE_FINITE_MISSES", "BRIDGE_MAP_AT_START", "BRIDGE_WALL_CLOCK"}


def end_launch(event: ProcessExited, context: LaunchContext) -> list[Action]:
    if context.is_shutdown:
        return []  # a second Shutdown is an error on Humble
    if event.returncode != 0:
        # Shutdown would leave launch's exit status at 0.
        raise RuntimeError("the bridge has failed: see the line above")
    return [Shutdown(reason="the bridge has ended")]


def discovery_settings() -> list[Action]:
    """Makes discovery on loopback work for all that the launch starts."""
    settings = {}
    if os.environ.get("ROS_LOCALHOST_ONLY") == "1":
        # From Kilted on, only this confines a stack.
        settings["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    if not os.environ.get("CYCLONEDDS_URI"):
        # Without multicast, Cyclone DDS has room for only nine processes by default.
        settings["CYCLONEDDS_URI"] = (
            "<Discovery><MaxAutoParticipantIndex>32</MaxAutoParticipantIndex></Discovery>"
        )
    return [SetEnvironmentVariable(name, value) for name, value in settings.items()]


def start_bridge(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    simulated = IfCondition(LaunchConfiguration("use_sim_time")).evaluate(context)
    ros_arguments = ["--ros-args", "-p", f"use_sim_time:={simulated}"]
    if namespace := given["namespace"].strip("/"):
        # Nav2 gives each namespace a tf tree of its own.
        for rule in (f"__ns:=/{namespace}", "/tf:=tf", "/tf_static:=tf_static"):
            ros_arguments += ["-r", rule]
    return [
        ExecuteProcess(
            cmd=[given["rosbridge"], *ros_arguments],
            name="rosbridge",
            additional_env={
                variable: given[name]
                for name, (variable, _) in SETTINGS.items()
                if given[name]
            },
            output="screen",
            on_exit=end_launch,
        )
    ]


def meaning(variable: str, value: str) -> str:
    """Makes values comparable that the bridge takes for the same."""
    if variable in SWITCHES:
        return str(value.lower() in ("1", "t", "true"))
    return value.strip("/") if variable == "BRIDGE_NAMESPACE" else value


def refuse_ignored(context: LaunchContext) -> None:
    """Under "rosbridge run" the bridge has started already, with its own settings."""
    if not os.environ.get("ROBOT_ID"):
        return
    given = context.launch_configurations
    simulated = IfCondition(LaunchConfiguration("use_sim_time")).evaluate(context)
    wanted = [(name, variable, given[name]) for name, (variable, _) in SETTINGS.items()]
    wanted += [
        ("namespace", "BRIDGE_NAMESPACE", given["namespace"]),
        ("use_sim_time", "BRIDGE_WALL_CLOCK", "false" if simulated else "true"),
    ]
    for name, variable, value in wanted:
        running = os.environ.get(variable, "")
        if value and meaning(variable, value) != meaning(variable, running):
            raise RuntimeError(
                f"{name}:={given[name]} does not reach the bridge, which runs already: "
                f'give "rosbridge run" {variable}={value}'
            )


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "bridge",
                default_value="false" if os.environ.get("ROBOT_ID") else "true",
                description="Start the bridge. Off if ROBOT_ID says that one runs.",
            ),
            DeclareLaunchArgument(
                "rosbridge", default_value="rosbridge", description="The program."
            ),
            DeclareLaunchArgument(
                "use_sim_time",
                default_value="true",
                description="Run on the core's time, or else on the wall clock.",
            ),
            DeclareLaunchArgument(
                "namespace", default_value="", description="Holds all topics and tf."
            ),
            *(
                DeclareLaunchArgument(name, default_value="", description=description)
                for name, (_, description) in SETTINGS.items()
            ),
            *discovery_settings(),
            OpaqueFunction(
                function=start_bridge,
                condition=IfCondition(LaunchConfiguration("bridge")),
            ),
            OpaqueFunction(
                function=refuse_ignored,
                condition=UnlessCondition(LaunchConfiguration("bridge")),
            ),
        ]
    )
