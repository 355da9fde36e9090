from paddock.proto import model_pb2 as _model_pb2
from paddock.proto import stream_pb2 as _stream_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Interval(_message.Message):
    __slots__ = ["high", "low"]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    high: float
    low: float
    def __init__(self, low: _Optional[float] = ..., high: _Optional[float] = ...) -> None: ...

class OpenWorlds(_message.Message):
    __slots__ = ["all_sensors", "delay", "goal_distance", "goal_tolerance", "model", "people", "robots", "sensors", "slip", "spawn", "ticks", "worlds"]
    ALL_SENSORS_FIELD_NUMBER: _ClassVar[int]
    DELAY_FIELD_NUMBER: _ClassVar[int]
    GOAL_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    GOAL_TOLERANCE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PEOPLE_FIELD_NUMBER: _ClassVar[int]
    ROBOTS_FIELD_NUMBER: _ClassVar[int]
    SENSORS_FIELD_NUMBER: _ClassVar[int]
    SLIP_FIELD_NUMBER: _ClassVar[int]
    SPAWN_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    all_sensors: bool
    delay: Interval
    goal_distance: Interval
    goal_tolerance: float
    model: str
    people: int
    robots: int
    sensors: _containers.RepeatedScalarFieldContainer[str]
    slip: Interval
    spawn: str
    ticks: int
    worlds: int
    def __init__(self, worlds: _Optional[int] = ..., robots: _Optional[int] = ..., model: _Optional[str] = ..., people: _Optional[int] = ..., ticks: _Optional[int] = ..., sensors: _Optional[_Iterable[str]] = ..., all_sensors: bool = ..., spawn: _Optional[str] = ..., goal_distance: _Optional[_Union[Interval, _Mapping]] = ..., goal_tolerance: _Optional[float] = ..., slip: _Optional[_Union[Interval, _Mapping]] = ..., delay: _Optional[_Union[Interval, _Mapping]] = ...) -> None: ...

class RecordWorld(_message.Message):
    __slots__ = ["file", "world"]
    FILE_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    file: str
    world: int
    def __init__(self, world: _Optional[int] = ..., file: _Optional[str] = ...) -> None: ...

class ResetWorld(_message.Message):
    __slots__ = ["goal", "robot", "seed", "start", "world"]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    ROBOT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    goal: _model_pb2.Point
    robot: int
    seed: int
    start: _model_pb2.Pose
    world: int
    def __init__(self, world: _Optional[int] = ..., seed: _Optional[int] = ..., robot: _Optional[int] = ..., start: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., goal: _Optional[_Union[_model_pb2.Point, _Mapping]] = ...) -> None: ...

class StepWorlds(_message.Message):
    __slots__ = ["commands", "resets"]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    RESETS_FIELD_NUMBER: _ClassVar[int]
    commands: bytes
    resets: _containers.RepeatedCompositeFieldContainer[ResetWorld]
    def __init__(self, commands: _Optional[bytes] = ..., resets: _Optional[_Iterable[_Union[ResetWorld, _Mapping]]] = ...) -> None: ...

class WatchWorld(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class WorldsArray(_message.Message):
    __slots__ = ["name", "offset", "shape", "size", "type"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    name: str
    offset: int
    shape: _containers.RepeatedScalarFieldContainer[int]
    size: int
    type: str
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., shape: _Optional[_Iterable[int]] = ..., offset: _Optional[int] = ..., size: _Optional[int] = ...) -> None: ...

class WorldsOpened(_message.Message):
    __slots__ = ["model", "sensors", "size", "states"]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SENSORS_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    model: _model_pb2.RobotModel
    sensors: _containers.RepeatedCompositeFieldContainer[WorldsArray]
    size: int
    states: WorldsArray
    def __init__(self, model: _Optional[_Union[_model_pb2.RobotModel, _Mapping]] = ..., size: _Optional[int] = ..., states: _Optional[_Union[WorldsArray, _Mapping]] = ..., sensors: _Optional[_Iterable[_Union[WorldsArray, _Mapping]]] = ...) -> None: ...

class WorldsReply(_message.Message):
    __slots__ = ["error", "opened", "readings"]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    OPENED_FIELD_NUMBER: _ClassVar[int]
    READINGS_FIELD_NUMBER: _ClassVar[int]
    error: _stream_pb2.Error
    opened: WorldsOpened
    readings: bytes
    def __init__(self, error: _Optional[_Union[_stream_pb2.Error, _Mapping]] = ..., opened: _Optional[_Union[WorldsOpened, _Mapping]] = ..., readings: _Optional[bytes] = ...) -> None: ...

class WorldsRequest(_message.Message):
    __slots__ = ["open", "record", "step", "watch"]
    OPEN_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    WATCH_FIELD_NUMBER: _ClassVar[int]
    open: OpenWorlds
    record: RecordWorld
    step: StepWorlds
    watch: WatchWorld
    def __init__(self, open: _Optional[_Union[OpenWorlds, _Mapping]] = ..., step: _Optional[_Union[StepWorlds, _Mapping]] = ..., watch: _Optional[_Union[WatchWorld, _Mapping]] = ..., record: _Optional[_Union[RecordWorld, _Mapping]] = ...) -> None: ...
