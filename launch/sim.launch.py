"""Stands in for Gazebo: starts simcore with a world, and puts one robot in it.

It replaces the simulator, the spawner and ros_gz_bridge. The rest of a bring-up,
such as robot_state_publisher, an EKF or Nav2, stays as it is.
"""

import os
from pathlib import Path

from launch.action import Action
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    LogInfo,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.events.process import ProcessExited
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource

ARGUMENTS = {
    "world": ("", "A Gazebo world, or any other map. Empty for the built-in one."),
    "robot": (
        "robot_description",
        "A URDF, SDF or xacro file. The default takes the stack's own description.",
    ),
    "x": ("", "Where the robot starts. With no x and no y, anywhere free."),
    "y": ("", "Where the robot starts."),
    "yaw": ("0", "Its heading there."),
    "world_xacro_args": ("", "For the world, as NAME:=VALUE with spaces between."),
    "core_args": ("", "Further flags of simcore, with spaces between."),
    "simcore": ("simcore", "The program."),
}

# Each of these sets a variable of the bridge, unless it is left empty.
ROBOT_FILES = {
    "urdf": ("ROBOT_URDF", "The frames of a robot in SDF."),
    "topic_list": ("ROBOT_TOPIC_LIST", "The YAML file that ros_gz_bridge had."),
    "controllers": ("ROBOT_CONTROLLERS", "The parameters of ros2_control."),
    "xacro_args": ("ROBOT_XACRO_ARGS", "For the robot, as NAME:=VALUE."),
    "resource_path": ("ROBOT_RESOURCE_PATH", "Folders of models and packages."),
}


def end_launch(event: ProcessExited, context: LaunchContext) -> list[Action]:
    if context.is_shutdown:
        return []
    if event.returncode != 0:
        # Shutdown would leave launch's exit status at 0.
        raise RuntimeError("simcore has failed: see the line above")
    return [Shutdown(reason="simcore has ended")]


def start_core(context: LaunchContext) -> list[Action]:
    # In a container or a scenario, a core runs already and has the world.
    if os.environ.get("ROBOT_ID") or os.environ.get("SIM_HOST"):
        return [LogInfo(msg="using the simcore that runs already, with its own world")]
    given = context.launch_configurations
    command = [
        given["simcore"],
        f"--map={given['world']}",
        f"--port={os.environ.get('SIM_PORT') or 9001}",
        f"--resource-path={given['resource_path']}",
        f"--xacro-arg={given['world_xacro_args']}",
        *given["core_args"].split(),
    ]
    return [
        ExecuteProcess(cmd=command, name="simcore", output="screen", on_exit=end_launch)
    ]


def start_robot(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    arguments = {"robot_model": given["robot"]}
    if given["x"] or given["y"]:
        arguments["robot_pose"] = f"{given['x'] or 0},{given['y'] or 0},{given['yaw']}"
    files = {variable: given[name] for name, (variable, _) in ROBOT_FILES.items()}
    if os.environ.get("ROBOT_ID") or os.environ.get("ROBOT_MODEL"):
        arguments, files = {}, {}  # "rosbridge run" or a scenario has chosen the robot
    bridge = Path(__file__).parent / "bridge.launch.py"
    return [
        *(SetEnvironmentVariable(name, path) for name, path in files.items() if path),
        IncludeLaunchDescription(
            PythonLaunchDescriptionSource(str(bridge)),
            launch_arguments=arguments.items(),
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *(
                DeclareLaunchArgument(name, default_value=default, description=text)
                for name, (default, text) in ARGUMENTS.items()
            ),
            *(
                DeclareLaunchArgument(name, default_value="", description=text)
                for name, (_, text) in ROBOT_FILES.items()
            ),
            OpaqueFunction(function=start_core),
            OpaqueFunction(function=start_robot),
        ]
    )
