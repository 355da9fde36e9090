"""A team's own bring-up, in which sim.launch.py has taken Gazebo's place."""

from pathlib import Path

from launch.actions import IncludeLaunchDescription, OpaqueFunction
from launch.launch_description import LaunchDescription
from launch.substitutions import Command
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

HERE = Path(__file__).parent
LAUNCH = HERE.parents[2] / "launch"


def start(context):
    given = context.launch_configurations
    sim_time = {"use_sim_time": True}
    urdf = ParameterValue(Command(["xacro ", given["description"]]), value_type=str)
    actions = [
        IncludeLaunchDescription(str(LAUNCH / "sim.launch.py")),
        Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            parameters=[sim_time, {"robot_description": urdf}],
        ),
    ]
    if "ekf" in given:
        actions.append(
            Node(
                package="robot_localization",
                executable="ekf_node",
                parameters=[sim_time, str(HERE / "ekf.yaml")],
                remappings=[("odometry/filtered", "odom")],
            )
        )
    if "wheels" in given:
        actions += [
            Node(
                package="controller_manager",
                executable="ros2_control_node",
                parameters=[sim_time, str(HERE / "controllers.yaml")],
                remappings=[("~/robot_description", "robot_description")],
            ),
            Node(
                package="controller_manager",
                executable="spawner",
                arguments=["joints", "base"],
            ),
        ]
    else:
        actions.append(
            IncludeLaunchDescription(
                str(LAUNCH / "nav2.launch.py"),
                launch_arguments={"bridge": "false"}.items(),
            )
        )
    return actions


def generate_launch_description():
    return LaunchDescription([OpaqueFunction(function=start)])
