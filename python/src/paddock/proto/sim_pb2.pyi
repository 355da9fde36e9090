from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ImuData(_message.Message):
    __slots__ = ["angular_x", "angular_y", "angular_z", "linear_x", "linear_y", "linear_z", "orientation", "timestamp"]
    ANGULAR_X_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_Y_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_Z_FIELD_NUMBER: _ClassVar[int]
    LINEAR_X_FIELD_NUMBER: _ClassVar[int]
    LINEAR_Y_FIELD_NUMBER: _ClassVar[int]
    LINEAR_Z_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    angular_x: float
    angular_y: float
    angular_z: float
    linear_x: float
    linear_y: float
    linear_z: float
    orientation: _containers.RepeatedScalarFieldContainer[float]
    timestamp: float
    def __init__(self, timestamp: _Optional[float] = ..., linear_x: _Optional[float] = ..., linear_y: _Optional[float] = ..., linear_z: _Optional[float] = ..., angular_x: _Optional[float] = ..., angular_y: _Optional[float] = ..., angular_z: _Optional[float] = ..., orientation: _Optional[_Iterable[float]] = ...) -> None: ...

class LidarData(_message.Message):
    __slots__ = ["index", "intensities", "ranges", "times", "timestamp"]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    INTENSITIES_FIELD_NUMBER: _ClassVar[int]
    RANGES_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    index: int
    intensities: bytes
    ranges: _containers.RepeatedScalarFieldContainer[float]
    times: _containers.RepeatedScalarFieldContainer[float]
    timestamp: float
    def __init__(self, timestamp: _Optional[float] = ..., ranges: _Optional[_Iterable[float]] = ..., index: _Optional[int] = ..., times: _Optional[_Iterable[float]] = ..., intensities: _Optional[bytes] = ...) -> None: ...

class OdometryData(_message.Message):
    __slots__ = ["level", "pitch", "roll", "theta", "timestamp", "v_angular", "v_lateral", "v_linear", "x", "y", "z"]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    PITCH_FIELD_NUMBER: _ClassVar[int]
    ROLL_FIELD_NUMBER: _ClassVar[int]
    THETA_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    V_ANGULAR_FIELD_NUMBER: _ClassVar[int]
    V_LATERAL_FIELD_NUMBER: _ClassVar[int]
    V_LINEAR_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    level: int
    pitch: float
    roll: float
    theta: float
    timestamp: float
    v_angular: float
    v_lateral: float
    v_linear: float
    x: float
    y: float
    z: float
    def __init__(self, timestamp: _Optional[float] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., theta: _Optional[float] = ..., v_linear: _Optional[float] = ..., v_angular: _Optional[float] = ..., v_lateral: _Optional[float] = ..., roll: _Optional[float] = ..., pitch: _Optional[float] = ..., z: _Optional[float] = ..., level: _Optional[int] = ...) -> None: ...

class Reading(_message.Message):
    __slots__ = ["data", "doubles", "sensor", "timestamp", "values"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DOUBLES_FIELD_NUMBER: _ClassVar[int]
    SENSOR_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    doubles: _containers.RepeatedScalarFieldContainer[float]
    sensor: int
    timestamp: float
    values: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, timestamp: _Optional[float] = ..., sensor: _Optional[int] = ..., values: _Optional[_Iterable[float]] = ..., data: _Optional[bytes] = ..., doubles: _Optional[_Iterable[float]] = ...) -> None: ...

class SensorPacket(_message.Message):
    __slots__ = ["collision", "ground_truth", "imu", "lidar", "more_lidars", "odom", "readings", "robot_id", "sim_timestamp"]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    GROUND_TRUTH_FIELD_NUMBER: _ClassVar[int]
    IMU_FIELD_NUMBER: _ClassVar[int]
    LIDAR_FIELD_NUMBER: _ClassVar[int]
    MORE_LIDARS_FIELD_NUMBER: _ClassVar[int]
    ODOM_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    SIM_TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    collision: bool
    ground_truth: OdometryData
    imu: ImuData
    lidar: LidarData
    more_lidars: _containers.RepeatedCompositeFieldContainer[LidarData]
    odom: OdometryData
    readings: _containers.RepeatedCompositeFieldContainer[Reading]
    robot_id: int
    sim_timestamp: float
    def __init__(self, robot_id: _Optional[int] = ..., sim_timestamp: _Optional[float] = ..., odom: _Optional[_Union[OdometryData, _Mapping]] = ..., imu: _Optional[_Union[ImuData, _Mapping]] = ..., lidar: _Optional[_Union[LidarData, _Mapping]] = ..., collision: bool = ..., more_lidars: _Optional[_Iterable[_Union[LidarData, _Mapping]]] = ..., ground_truth: _Optional[_Union[OdometryData, _Mapping]] = ..., readings: _Optional[_Iterable[_Union[Reading, _Mapping]]] = ...) -> None: ...

class TwistCommand(_message.Message):
    __slots__ = ["angular", "lateral", "linear", "robot_id"]
    ANGULAR_FIELD_NUMBER: _ClassVar[int]
    LATERAL_FIELD_NUMBER: _ClassVar[int]
    LINEAR_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    angular: float
    lateral: float
    linear: float
    robot_id: int
    def __init__(self, robot_id: _Optional[int] = ..., linear: _Optional[float] = ..., angular: _Optional[float] = ..., lateral: _Optional[float] = ...) -> None: ...
