"""What the stock files of Nav2 and slam_toolbox need to run as they are.

nav2.launch.py and slam.launch.py include it. It starts nothing.
"""

from launch.action import Action
from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetLaunchConfiguration
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch_ros.actions import SetParameter, SetRemap

# The stock parameters or programs name these from the root, whatever their namespace.
ABSOLUTE_TOPICS = (
    "/scan",
    "/odom",
    "/map",
    "/map_metadata",
    "/tf",
    "/tf_static",
    "/local_costmap/published_footprint",
)


def settings(context: LaunchContext) -> list[Action]:
    given = context.launch_configurations
    # From Kilted on these default to true, and warn for ever if there is no mask.
    actions: list[Action] = [
        DeclareLaunchArgument(switch, default_value=str(bool(given.get(mask))))
        for switch, mask in (
            ("use_keepout_zones", "keepout_mask"),
            ("use_speed_zones", "speed_mask"),
        )
    ]
    # The stock costmaps clear nothing along a beam of +Inf. A finite miss is no remedy, since AMCL takes that for a hit.
    actions += [
        SetParameter(f"{layer}.scan.inf_is_valid", True)
        for layer in ("obstacle_layer", "voxel_layer")
    ]
    namespace = given["namespace"].strip("/")
    actions.append(SetLaunchConfiguration("namespace", namespace))
    if namespace:
        # Without it, Nav2 up to Jazzy waits for a container in a namespace that it left out.
        actions.append(SetLaunchConfiguration("use_namespace", "True"))
        actions += [SetRemap(name, f"/{namespace}{name}") for name in ABSOLUTE_TOPICS]
    return actions


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([OpaqueFunction(function=settings)])
