"""Starts the bridge and stock Nav2, on the map that the core serves.

The arguments of nav2_bringup's bringup_launch.py, such as params_file, pass through.
"""

import os
import tempfile
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.action import Action
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    IncludeLaunchDescription,
    OpaqueFunction,
)
from launch.events.process import ProcessExited
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from nav2_common.launch import RewrittenYaml


def nav2(map_file: str, context: LaunchContext) -> Action:
    stock = Path(get_package_share_directory("nav2_bringup"))
    given = context.launch_configurations
    arguments = [("map", map_file)]
    if timeout := given["server_timeout"]:
        if not timeout.isdecimal():
            raise RuntimeError(f"server_timeout is {timeout!r}: give milliseconds")
        parameters = RewrittenYaml(
            source_file=given.get("params_file") or f"{stock}/params/nav2_params.yaml",
            param_rewrites={"default_server_timeout": timeout},
            convert_types=True,
        )
        arguments.append(("params_file", parameters.perform(context)))
    return IncludeLaunchDescription(
        PythonLaunchDescriptionSource(str(stock / "launch/bringup_launch.py")),
        launch_arguments=arguments,
    )


def start_nav2(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    if given["map"]:
        return [nav2(given["map"], context)]

    # The folder lasts as long as the handler that refers to it: until launch ends.
    folder = tempfile.TemporaryDirectory(prefix="paddock-map-")

    def fetched(event: ProcessExited, context: LaunchContext) -> list[Action]:
        if context.is_shutdown:
            return []
        if event.returncode != 0:
            # Shutdown would leave launch's exit status at 0.
            raise RuntimeError("the core's map was not fetched: see the line above")
        return [nav2(os.path.join(folder.name, "map.yaml"), context)]

    model = ["--model", given["robot_model"]] if given["robot_model"] else []
    if given["namespace"]:  # which a description from the stack is in
        model += ["--namespace", given["namespace"]]
    if level := given["robot_pose"].split(",")[3:]:
        model += ["--level", level[0].strip()]

    return [
        ExecuteProcess(
            cmd=[given["rosbridge"], "map", *model, folder.name],
            name="fetch_map",
            output="screen",
            on_exit=fetched,
        )
    ]


def generate_launch_description() -> LaunchDescription:
    here = Path(__file__).parent
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "map", default_value="", description="A map to use instead."
            ),
            DeclareLaunchArgument(
                "server_timeout",
                default_value="",
                description="Replaces bt_navigator's default_server_timeout, in ms.",
            ),
            *(
                IncludeLaunchDescription(
                    PythonLaunchDescriptionSource(str(here / name))
                )
                for name in ("bridge.launch.py", "stock-settings.launch.py")
            ),
            OpaqueFunction(function=start_nav2),
        ]
    )
