from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Body(_message.Message):
    __slots__ = ["height", "polygon", "radius"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    POLYGON_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    height: float
    polygon: _containers.RepeatedCompositeFieldContainer[Point]
    radius: float
    def __init__(self, radius: _Optional[float] = ..., polygon: _Optional[_Iterable[_Union[Point, _Mapping]]] = ..., height: _Optional[float] = ...) -> None: ...

class Description(_message.Message):
    __slots__ = ["base", "base_frame", "command_topic", "ground_truth_topic", "imu_topic", "joint_commands_topic", "joint_feedback_topic", "joint_states_topic", "joints", "notes", "odom_frame", "odom_topic", "omits_odom_transform", "root_frame", "root_height", "urdf"]
    BASE_FIELD_NUMBER: _ClassVar[int]
    BASE_FRAME_FIELD_NUMBER: _ClassVar[int]
    COMMAND_TOPIC_FIELD_NUMBER: _ClassVar[int]
    GROUND_TRUTH_TOPIC_FIELD_NUMBER: _ClassVar[int]
    IMU_TOPIC_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    JOINT_COMMANDS_TOPIC_FIELD_NUMBER: _ClassVar[int]
    JOINT_FEEDBACK_TOPIC_FIELD_NUMBER: _ClassVar[int]
    JOINT_STATES_TOPIC_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    ODOM_FRAME_FIELD_NUMBER: _ClassVar[int]
    ODOM_TOPIC_FIELD_NUMBER: _ClassVar[int]
    OMITS_ODOM_TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    ROOT_FRAME_FIELD_NUMBER: _ClassVar[int]
    ROOT_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    URDF_FIELD_NUMBER: _ClassVar[int]
    base: Mount
    base_frame: str
    command_topic: str
    ground_truth_topic: str
    imu_topic: str
    joint_commands_topic: str
    joint_feedback_topic: str
    joint_states_topic: str
    joints: _containers.RepeatedCompositeFieldContainer[Joint]
    notes: _containers.RepeatedScalarFieldContainer[str]
    odom_frame: str
    odom_topic: str
    omits_odom_transform: bool
    root_frame: str
    root_height: float
    urdf: str
    def __init__(self, urdf: _Optional[str] = ..., root_frame: _Optional[str] = ..., root_height: _Optional[float] = ..., base_frame: _Optional[str] = ..., base: _Optional[_Union[Mount, _Mapping]] = ..., odom_frame: _Optional[str] = ..., joints: _Optional[_Iterable[_Union[Joint, _Mapping]]] = ..., command_topic: _Optional[str] = ..., odom_topic: _Optional[str] = ..., imu_topic: _Optional[str] = ..., joint_states_topic: _Optional[str] = ..., ground_truth_topic: _Optional[str] = ..., joint_commands_topic: _Optional[str] = ..., joint_feedback_topic: _Optional[str] = ..., omits_odom_transform: bool = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Drive(_message.Message):
    __slots__ = ["centre", "command_timeout", "kind", "max_acceleration", "max_deceleration", "max_reverse_speed", "max_slope", "max_speed", "max_steering_angle", "max_step", "max_turn_acceleration", "max_turn_rate", "track", "wheel_radius", "wheelbase"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CENTRE_FIELD_NUMBER: _ClassVar[int]
    COMMAND_TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    KIND_ACKERMANN: Drive.Kind
    KIND_DIFFERENTIAL: Drive.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_OMNI: Drive.Kind
    MAX_ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    MAX_DECELERATION_FIELD_NUMBER: _ClassVar[int]
    MAX_REVERSE_SPEED_FIELD_NUMBER: _ClassVar[int]
    MAX_SLOPE_FIELD_NUMBER: _ClassVar[int]
    MAX_SPEED_FIELD_NUMBER: _ClassVar[int]
    MAX_STEERING_ANGLE_FIELD_NUMBER: _ClassVar[int]
    MAX_STEP_FIELD_NUMBER: _ClassVar[int]
    MAX_TURN_ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    MAX_TURN_RATE_FIELD_NUMBER: _ClassVar[int]
    TRACK_FIELD_NUMBER: _ClassVar[int]
    WHEELBASE_FIELD_NUMBER: _ClassVar[int]
    WHEEL_RADIUS_FIELD_NUMBER: _ClassVar[int]
    centre: Point
    command_timeout: float
    kind: Drive.Kind
    max_acceleration: float
    max_deceleration: float
    max_reverse_speed: float
    max_slope: float
    max_speed: float
    max_steering_angle: float
    max_step: float
    max_turn_acceleration: float
    max_turn_rate: float
    track: float
    wheel_radius: float
    wheelbase: float
    def __init__(self, kind: _Optional[_Union[Drive.Kind, str]] = ..., max_speed: _Optional[float] = ..., max_turn_rate: _Optional[float] = ..., max_acceleration: _Optional[float] = ..., max_turn_acceleration: _Optional[float] = ..., command_timeout: _Optional[float] = ..., wheel_radius: _Optional[float] = ..., track: _Optional[float] = ..., wheelbase: _Optional[float] = ..., max_steering_angle: _Optional[float] = ..., max_reverse_speed: _Optional[float] = ..., max_deceleration: _Optional[float] = ..., centre: _Optional[_Union[Point, _Mapping]] = ..., max_step: _Optional[float] = ..., max_slope: _Optional[float] = ...) -> None: ...

class Imu(_message.Message):
    __slots__ = ["acceleration_bias", "acceleration_noise", "frame", "mount", "orientation", "orientation_drift", "orientation_noise", "rate", "turn_rate_bias", "turn_rate_noise"]
    ACCELERATION_BIAS_FIELD_NUMBER: _ClassVar[int]
    ACCELERATION_NOISE_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    MOUNT_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_DRIFT_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_NOISE_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    TURN_RATE_BIAS_FIELD_NUMBER: _ClassVar[int]
    TURN_RATE_NOISE_FIELD_NUMBER: _ClassVar[int]
    acceleration_bias: float
    acceleration_noise: float
    frame: str
    mount: Mount
    orientation: bool
    orientation_drift: float
    orientation_noise: float
    rate: float
    turn_rate_bias: float
    turn_rate_noise: float
    def __init__(self, frame: _Optional[str] = ..., mount: _Optional[_Union[Mount, _Mapping]] = ..., rate: _Optional[float] = ..., acceleration_noise: _Optional[float] = ..., turn_rate_noise: _Optional[float] = ..., acceleration_bias: _Optional[float] = ..., turn_rate_bias: _Optional[float] = ..., orientation: bool = ..., orientation_noise: _Optional[float] = ..., orientation_drift: _Optional[float] = ...) -> None: ...

class Joint(_message.Message):
    __slots__ = ["added", "axis", "child", "kind", "name", "origin", "parent", "wheel"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ADDED_FIELD_NUMBER: _ClassVar[int]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    CHILD_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    KIND_FIXED: Joint.Kind
    KIND_FREE: Joint.Kind
    KIND_PRISMATIC: Joint.Kind
    KIND_REVOLUTE: Joint.Kind
    NAME_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    WHEEL_FIELD_NUMBER: _ClassVar[int]
    added: bool
    axis: _containers.RepeatedScalarFieldContainer[float]
    child: str
    kind: Joint.Kind
    name: str
    origin: Mount
    parent: str
    wheel: Wheel
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[_Union[Joint.Kind, str]] = ..., parent: _Optional[str] = ..., child: _Optional[str] = ..., origin: _Optional[_Union[Mount, _Mapping]] = ..., axis: _Optional[_Iterable[float]] = ..., wheel: _Optional[_Union[Wheel, _Mapping]] = ..., added: bool = ...) -> None: ...

class Lidar(_message.Message):
    __slots__ = ["angle_increment", "angle_min", "beams", "elevation_increment", "elevation_min", "frame", "mount", "name", "noise", "range_max", "range_min", "rate", "rings", "sweep"]
    class Sweep(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ANGLE_INCREMENT_FIELD_NUMBER: _ClassVar[int]
    ANGLE_MIN_FIELD_NUMBER: _ClassVar[int]
    BEAMS_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_INCREMENT_FIELD_NUMBER: _ClassVar[int]
    ELEVATION_MIN_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    MOUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    RANGE_MAX_FIELD_NUMBER: _ClassVar[int]
    RANGE_MIN_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    RINGS_FIELD_NUMBER: _ClassVar[int]
    SWEEP_CLOCKWISE: Lidar.Sweep
    SWEEP_COUNTERCLOCKWISE: Lidar.Sweep
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    SWEEP_NONE: Lidar.Sweep
    SWEEP_ZERO_TIMES: Lidar.Sweep
    angle_increment: float
    angle_min: float
    beams: int
    elevation_increment: float
    elevation_min: float
    frame: str
    mount: Mount
    name: str
    noise: float
    range_max: float
    range_min: float
    rate: float
    rings: int
    sweep: Lidar.Sweep
    def __init__(self, name: _Optional[str] = ..., frame: _Optional[str] = ..., mount: _Optional[_Union[Mount, _Mapping]] = ..., rate: _Optional[float] = ..., beams: _Optional[int] = ..., angle_min: _Optional[float] = ..., angle_increment: _Optional[float] = ..., rings: _Optional[int] = ..., elevation_min: _Optional[float] = ..., elevation_increment: _Optional[float] = ..., range_min: _Optional[float] = ..., range_max: _Optional[float] = ..., noise: _Optional[float] = ..., sweep: _Optional[_Union[Lidar.Sweep, str]] = ...) -> None: ...

class Mount(_message.Message):
    __slots__ = ["pitch", "roll", "x", "y", "yaw", "z"]
    PITCH_FIELD_NUMBER: _ClassVar[int]
    ROLL_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    YAW_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    pitch: float
    roll: float
    x: float
    y: float
    yaw: float
    z: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., z: _Optional[float] = ..., roll: _Optional[float] = ..., pitch: _Optional[float] = ..., yaw: _Optional[float] = ...) -> None: ...

class Odometry(_message.Message):
    __slots__ = ["distance_drift", "heading_drift", "rate", "speed_noise", "turn_drift", "turn_rate_noise"]
    DISTANCE_DRIFT_FIELD_NUMBER: _ClassVar[int]
    HEADING_DRIFT_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    SPEED_NOISE_FIELD_NUMBER: _ClassVar[int]
    TURN_DRIFT_FIELD_NUMBER: _ClassVar[int]
    TURN_RATE_NOISE_FIELD_NUMBER: _ClassVar[int]
    distance_drift: float
    heading_drift: float
    rate: float
    speed_noise: float
    turn_drift: float
    turn_rate_noise: float
    def __init__(self, rate: _Optional[float] = ..., distance_drift: _Optional[float] = ..., turn_drift: _Optional[float] = ..., heading_drift: _Optional[float] = ..., speed_noise: _Optional[float] = ..., turn_rate_noise: _Optional[float] = ...) -> None: ...

class Point(_message.Message):
    __slots__ = ["x", "y"]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ...) -> None: ...

class Pose(_message.Message):
    __slots__ = ["level", "theta", "x", "y"]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    THETA_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    level: int
    theta: float
    x: float
    y: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ..., theta: _Optional[float] = ..., level: _Optional[int] = ...) -> None: ...

class RobotModel(_message.Message):
    __slots__ = ["base_link_height", "body", "description", "drive", "imu", "lidars", "name", "odometry", "sensors"]
    BASE_LINK_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    DRIVE_FIELD_NUMBER: _ClassVar[int]
    IMU_FIELD_NUMBER: _ClassVar[int]
    LIDARS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ODOMETRY_FIELD_NUMBER: _ClassVar[int]
    SENSORS_FIELD_NUMBER: _ClassVar[int]
    base_link_height: float
    body: Body
    description: Description
    drive: Drive
    imu: Imu
    lidars: _containers.RepeatedCompositeFieldContainer[Lidar]
    name: str
    odometry: Odometry
    sensors: _containers.RepeatedCompositeFieldContainer[Sensor]
    def __init__(self, name: _Optional[str] = ..., body: _Optional[_Union[Body, _Mapping]] = ..., drive: _Optional[_Union[Drive, _Mapping]] = ..., lidars: _Optional[_Iterable[_Union[Lidar, _Mapping]]] = ..., imu: _Optional[_Union[Imu, _Mapping]] = ..., odometry: _Optional[_Union[Odometry, _Mapping]] = ..., base_link_height: _Optional[float] = ..., sensors: _Optional[_Iterable[_Union[Sensor, _Mapping]]] = ..., description: _Optional[_Union[Description, _Mapping]] = ...) -> None: ...

class Sensor(_message.Message):
    __slots__ = ["bulky", "drift", "frame", "kind", "mount", "name", "noise", "rate", "settings"]
    BULKY_FIELD_NUMBER: _ClassVar[int]
    DRIFT_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MOUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    bulky: bool
    drift: float
    frame: str
    kind: str
    mount: Mount
    name: str
    noise: float
    rate: float
    settings: str
    def __init__(self, kind: _Optional[str] = ..., name: _Optional[str] = ..., frame: _Optional[str] = ..., mount: _Optional[_Union[Mount, _Mapping]] = ..., rate: _Optional[float] = ..., noise: _Optional[float] = ..., settings: _Optional[str] = ..., bulky: bool = ..., drift: _Optional[float] = ...) -> None: ...

class Wheel(_message.Message):
    __slots__ = ["ahead", "reversed", "side", "sideways", "steered", "steers"]
    AHEAD_FIELD_NUMBER: _ClassVar[int]
    REVERSED_FIELD_NUMBER: _ClassVar[int]
    SIDEWAYS_FIELD_NUMBER: _ClassVar[int]
    SIDE_FIELD_NUMBER: _ClassVar[int]
    STEERED_FIELD_NUMBER: _ClassVar[int]
    STEERS_FIELD_NUMBER: _ClassVar[int]
    ahead: float
    reversed: bool
    side: float
    sideways: float
    steered: bool
    steers: bool
    def __init__(self, steers: bool = ..., steered: bool = ..., reversed: bool = ..., ahead: _Optional[float] = ..., side: _Optional[float] = ..., sideways: _Optional[float] = ...) -> None: ...
