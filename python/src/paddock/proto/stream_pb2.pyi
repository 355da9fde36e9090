from paddock.proto import model_pb2 as _model_pb2
from paddock.proto import sim_pb2 as _sim_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Batch(_message.Message):
    __slots__ = ["awaiting", "dropped", "packets", "time", "wall_time"]
    AWAITING_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    PACKETS_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    WALL_TIME_FIELD_NUMBER: _ClassVar[int]
    awaiting: bool
    dropped: int
    packets: _containers.RepeatedCompositeFieldContainer[_sim_pb2.SensorPacket]
    time: float
    wall_time: int
    def __init__(self, packets: _Optional[_Iterable[_Union[_sim_pb2.SensorPacket, _Mapping]]] = ..., time: _Optional[float] = ..., awaiting: bool = ..., dropped: _Optional[int] = ..., wall_time: _Optional[int] = ...) -> None: ...

class Broadcast(_message.Message):
    __slots__ = ["data", "encoding", "range", "robot_id", "topic", "type", "type_definition", "type_hash", "type_md5"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    TOPIC_FIELD_NUMBER: _ClassVar[int]
    TYPE_DEFINITION_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    TYPE_HASH_FIELD_NUMBER: _ClassVar[int]
    TYPE_MD5_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    encoding: str
    range: float
    robot_id: int
    topic: str
    type: str
    type_definition: str
    type_hash: str
    type_md5: str
    def __init__(self, robot_id: _Optional[int] = ..., topic: _Optional[str] = ..., data: _Optional[bytes] = ..., range: _Optional[float] = ..., encoding: _Optional[str] = ..., type: _Optional[str] = ..., type_hash: _Optional[str] = ..., type_md5: _Optional[str] = ..., type_definition: _Optional[str] = ...) -> None: ...

class ClientMessage(_message.Message):
    __slots__ = ["broadcast", "commands", "describe", "hello", "join", "leave", "load", "observe", "presentation", "request_id", "reset_robots", "subscribe", "upload"]
    BROADCAST_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    JOIN_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    LOAD_FIELD_NUMBER: _ClassVar[int]
    OBSERVE_FIELD_NUMBER: _ClassVar[int]
    PRESENTATION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RESET_ROBOTS_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    broadcast: Broadcast
    commands: Commands
    describe: DescriptionFiles
    hello: Hello
    join: Join
    leave: Leave
    load: Load
    observe: Observe
    presentation: Presentation
    request_id: int
    reset_robots: ResetRobots
    subscribe: Subscribe
    upload: Upload
    def __init__(self, request_id: _Optional[int] = ..., hello: _Optional[_Union[Hello, _Mapping]] = ..., join: _Optional[_Union[Join, _Mapping]] = ..., leave: _Optional[_Union[Leave, _Mapping]] = ..., commands: _Optional[_Union[Commands, _Mapping]] = ..., observe: _Optional[_Union[Observe, _Mapping]] = ..., reset_robots: _Optional[_Union[ResetRobots, _Mapping]] = ..., broadcast: _Optional[_Union[Broadcast, _Mapping]] = ..., presentation: _Optional[_Union[Presentation, _Mapping]] = ..., load: _Optional[_Union[Load, _Mapping]] = ..., upload: _Optional[_Union[Upload, _Mapping]] = ..., describe: _Optional[_Union[DescriptionFiles, _Mapping]] = ..., subscribe: _Optional[_Union[Subscribe, _Mapping]] = ...) -> None: ...

class Commands(_message.Message):
    __slots__ = ["commands"]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    commands: _containers.RepeatedCompositeFieldContainer[_sim_pb2.TwistCommand]
    def __init__(self, commands: _Optional[_Iterable[_Union[_sim_pb2.TwistCommand, _Mapping]]] = ...) -> None: ...

class Conversion(_message.Message):
    __slots__ = ["collision", "collision_age", "finite_misses", "frame_prefix", "joint_positions", "map_origin", "odom_covariance", "odom_origin", "odom_pose", "topic_names"]
    class TopicNamesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    COLLISION_AGE_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    FINITE_MISSES_FIELD_NUMBER: _ClassVar[int]
    FRAME_PREFIX_FIELD_NUMBER: _ClassVar[int]
    JOINT_POSITIONS_FIELD_NUMBER: _ClassVar[int]
    MAP_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ODOM_COVARIANCE_FIELD_NUMBER: _ClassVar[int]
    ODOM_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ODOM_POSE_FIELD_NUMBER: _ClassVar[int]
    TOPIC_NAMES_FIELD_NUMBER: _ClassVar[int]
    collision: bool
    collision_age: int
    finite_misses: bool
    frame_prefix: str
    joint_positions: _containers.RepeatedScalarFieldContainer[float]
    map_origin: _model_pb2.Pose
    odom_covariance: _containers.RepeatedScalarFieldContainer[float]
    odom_origin: _model_pb2.Pose
    odom_pose: _model_pb2.Pose
    topic_names: _containers.ScalarMap[str, str]
    def __init__(self, frame_prefix: _Optional[str] = ..., finite_misses: bool = ..., map_origin: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., topic_names: _Optional[_Mapping[str, str]] = ..., odom_origin: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., odom_pose: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., odom_covariance: _Optional[_Iterable[float]] = ..., joint_positions: _Optional[_Iterable[float]] = ..., collision: bool = ..., collision_age: _Optional[int] = ...) -> None: ...

class DescriptionFiles(_message.Message):
    __slots__ = ["controllers", "robot", "topics", "urdf"]
    CONTROLLERS_FIELD_NUMBER: _ClassVar[int]
    ROBOT_FIELD_NUMBER: _ClassVar[int]
    TOPICS_FIELD_NUMBER: _ClassVar[int]
    URDF_FIELD_NUMBER: _ClassVar[int]
    controllers: str
    robot: str
    topics: str
    urdf: str
    def __init__(self, robot: _Optional[str] = ..., urdf: _Optional[str] = ..., topics: _Optional[str] = ..., controllers: _Optional[str] = ...) -> None: ...

class Done(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Error(_message.Message):
    __slots__ = ["code", "message", "missing"]
    class Code(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    CODE_BAD_REQUEST: Error.Code
    CODE_BLOCKED: Error.Code
    CODE_FIELD_NUMBER: _ClassVar[int]
    CODE_LIMIT: Error.Code
    CODE_MISSING_FILES: Error.Code
    CODE_NAME_TAKEN: Error.Code
    CODE_NOT_YOUR_ROBOT: Error.Code
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    code: Error.Code
    message: str
    missing: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, code: _Optional[_Union[Error.Code, str]] = ..., message: _Optional[str] = ..., missing: _Optional[_Iterable[str]] = ...) -> None: ...

class Fleet(_message.Message):
    __slots__ = ["goals", "origin", "robot_flags", "robot_poses", "robot_stances", "scans", "thing_poses", "thing_stances", "time"]
    class Flag(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    FLAG_CONTACT: Fleet.Flag
    FLAG_NONE: Fleet.Flag
    FLAG_PARKED: Fleet.Flag
    FLAG_TIMED_OUT: Fleet.Flag
    GOALS_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ROBOT_FLAGS_FIELD_NUMBER: _ClassVar[int]
    ROBOT_POSES_FIELD_NUMBER: _ClassVar[int]
    ROBOT_STANCES_FIELD_NUMBER: _ClassVar[int]
    SCANS_FIELD_NUMBER: _ClassVar[int]
    THING_POSES_FIELD_NUMBER: _ClassVar[int]
    THING_STANCES_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    goals: _containers.RepeatedCompositeFieldContainer[Goal]
    origin: _model_pb2.Point
    robot_flags: bytes
    robot_poses: _containers.RepeatedScalarFieldContainer[float]
    robot_stances: _containers.RepeatedScalarFieldContainer[float]
    scans: _containers.RepeatedCompositeFieldContainer[_sim_pb2.SensorPacket]
    thing_poses: _containers.RepeatedScalarFieldContainer[float]
    thing_stances: _containers.RepeatedScalarFieldContainer[float]
    time: float
    def __init__(self, time: _Optional[float] = ..., robot_poses: _Optional[_Iterable[float]] = ..., thing_poses: _Optional[_Iterable[float]] = ..., robot_flags: _Optional[bytes] = ..., scans: _Optional[_Iterable[_Union[_sim_pb2.SensorPacket, _Mapping]]] = ..., goals: _Optional[_Iterable[_Union[Goal, _Mapping]]] = ..., robot_stances: _Optional[_Iterable[float]] = ..., thing_stances: _Optional[_Iterable[float]] = ..., origin: _Optional[_Union[_model_pb2.Point, _Mapping]] = ...) -> None: ...

class Goal(_message.Message):
    __slots__ = ["pose", "robot_id"]
    POSE_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    pose: _model_pb2.Pose
    robot_id: int
    def __init__(self, robot_id: _Optional[int] = ..., pose: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ...) -> None: ...

class Heard(_message.Message):
    __slots__ = ["broadcast", "robot_ids"]
    BROADCAST_FIELD_NUMBER: _ClassVar[int]
    ROBOT_IDS_FIELD_NUMBER: _ClassVar[int]
    broadcast: Broadcast
    robot_ids: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, broadcast: _Optional[_Union[Broadcast, _Mapping]] = ..., robot_ids: _Optional[_Iterable[int]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ["host", "version"]
    HOST_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    host: str
    version: int
    def __init__(self, version: _Optional[int] = ..., host: _Optional[str] = ...) -> None: ...

class Join(_message.Message):
    __slots__ = ["control_rate", "follows_pace", "ground_truth", "idle_after", "launch", "model", "name", "or_nearby", "pose", "preferred_id", "shared_topics", "spawn"]
    CONTROL_RATE_FIELD_NUMBER: _ClassVar[int]
    FOLLOWS_PACE_FIELD_NUMBER: _ClassVar[int]
    GROUND_TRUTH_FIELD_NUMBER: _ClassVar[int]
    IDLE_AFTER_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OR_NEARBY_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    PREFERRED_ID_FIELD_NUMBER: _ClassVar[int]
    SHARED_TOPICS_FIELD_NUMBER: _ClassVar[int]
    SPAWN_FIELD_NUMBER: _ClassVar[int]
    control_rate: float
    follows_pace: bool
    ground_truth: bool
    idle_after: float
    launch: Launch
    model: str
    name: str
    or_nearby: bool
    pose: _model_pb2.Pose
    preferred_id: int
    shared_topics: _containers.RepeatedScalarFieldContainer[str]
    spawn: str
    def __init__(self, name: _Optional[str] = ..., model: _Optional[str] = ..., pose: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., spawn: _Optional[str] = ..., or_nearby: bool = ..., preferred_id: _Optional[int] = ..., ground_truth: bool = ..., control_rate: _Optional[float] = ..., idle_after: _Optional[float] = ..., shared_topics: _Optional[_Iterable[str]] = ..., launch: _Optional[_Union[Launch, _Mapping]] = ..., follows_pace: bool = ...) -> None: ...

class Joined(_message.Message):
    __slots__ = ["has_levels", "model", "name", "odom", "pace", "pose", "recorded", "resumed", "robot_id", "stamp_offset", "time"]
    HAS_LEVELS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ODOM_FIELD_NUMBER: _ClassVar[int]
    PACE_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    RECORDED_FIELD_NUMBER: _ClassVar[int]
    RESUMED_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    STAMP_OFFSET_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    has_levels: bool
    model: _model_pb2.RobotModel
    name: str
    odom: _model_pb2.Pose
    pace: Pace
    pose: _model_pb2.Pose
    recorded: bool
    resumed: bool
    robot_id: int
    stamp_offset: int
    time: float
    def __init__(self, robot_id: _Optional[int] = ..., name: _Optional[str] = ..., model: _Optional[_Union[_model_pb2.RobotModel, _Mapping]] = ..., resumed: bool = ..., time: _Optional[float] = ..., pose: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., odom: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., stamp_offset: _Optional[int] = ..., recorded: bool = ..., pace: _Optional[_Union[Pace, _Mapping]] = ..., has_levels: bool = ...) -> None: ...

class Launch(_message.Message):
    __slots__ = ["boot_id", "first", "place"]
    BOOT_ID_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    boot_id: str
    first: bool
    place: str
    def __init__(self, first: bool = ..., place: _Optional[str] = ..., boot_id: _Optional[str] = ...) -> None: ...

class Leave(_message.Message):
    __slots__ = ["robot_id"]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    robot_id: int
    def __init__(self, robot_id: _Optional[int] = ...) -> None: ...

class Left(_message.Message):
    __slots__ = ["reason", "robot_id"]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    reason: str
    robot_id: int
    def __init__(self, robot_id: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class Load(_message.Message):
    __slots__ = ["speed", "strain"]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    STRAIN_FIELD_NUMBER: _ClassVar[int]
    speed: float
    strain: float
    def __init__(self, speed: _Optional[float] = ..., strain: _Optional[float] = ...) -> None: ...

class Moved(_message.Message):
    __slots__ = ["pose", "robot_id", "secret", "time"]
    POSE_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    pose: _model_pb2.Pose
    robot_id: int
    secret: bool
    time: float
    def __init__(self, robot_id: _Optional[int] = ..., pose: _Optional[_Union[_model_pb2.Pose, _Mapping]] = ..., time: _Optional[float] = ..., secret: bool = ...) -> None: ...

class Observe(_message.Message):
    __slots__ = ["all_scans", "rate", "scans_of"]
    ALL_SCANS_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    SCANS_OF_FIELD_NUMBER: _ClassVar[int]
    all_scans: bool
    rate: float
    scans_of: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, rate: _Optional[float] = ..., all_scans: bool = ..., scans_of: _Optional[_Iterable[int]] = ...) -> None: ...

class Pace(_message.Message):
    __slots__ = ["paused", "speed"]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    paused: bool
    speed: float
    def __init__(self, speed: _Optional[float] = ..., paused: bool = ...) -> None: ...

class Presentation(_message.Message):
    __slots__ = ["conversion", "predicted_transform", "reconnected", "robot_id", "since", "stamp_offset", "wall_clock"]
    CONVERSION_FIELD_NUMBER: _ClassVar[int]
    PREDICTED_TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    RECONNECTED_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    STAMP_OFFSET_FIELD_NUMBER: _ClassVar[int]
    WALL_CLOCK_FIELD_NUMBER: _ClassVar[int]
    conversion: Conversion
    predicted_transform: bool
    reconnected: bool
    robot_id: int
    since: float
    stamp_offset: int
    wall_clock: bool
    def __init__(self, robot_id: _Optional[int] = ..., since: _Optional[float] = ..., stamp_offset: _Optional[int] = ..., wall_clock: bool = ..., conversion: _Optional[_Union[Conversion, _Mapping]] = ..., predicted_transform: bool = ..., reconnected: bool = ...) -> None: ...

class ResetRobots(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Roster(_message.Message):
    __slots__ = ["models", "robots", "things"]
    class Robot(_message.Message):
        __slots__ = ["id", "model", "name"]
        ID_FIELD_NUMBER: _ClassVar[int]
        MODEL_FIELD_NUMBER: _ClassVar[int]
        NAME_FIELD_NUMBER: _ClassVar[int]
        id: int
        model: str
        name: str
        def __init__(self, id: _Optional[int] = ..., name: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...
    class Thing(_message.Message):
        __slots__ = ["body", "kind", "name"]
        class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
            __slots__ = []
        BODY_FIELD_NUMBER: _ClassVar[int]
        KIND_BOX: Roster.Thing.Kind
        KIND_DOOR: Roster.Thing.Kind
        KIND_FIELD_NUMBER: _ClassVar[int]
        KIND_GLASS: Roster.Thing.Kind
        KIND_PERSON: Roster.Thing.Kind
        KIND_VEHICLE: Roster.Thing.Kind
        NAME_FIELD_NUMBER: _ClassVar[int]
        body: _model_pb2.Body
        kind: Roster.Thing.Kind
        name: str
        def __init__(self, name: _Optional[str] = ..., kind: _Optional[_Union[Roster.Thing.Kind, str]] = ..., body: _Optional[_Union[_model_pb2.Body, _Mapping]] = ...) -> None: ...
    MODELS_FIELD_NUMBER: _ClassVar[int]
    ROBOTS_FIELD_NUMBER: _ClassVar[int]
    THINGS_FIELD_NUMBER: _ClassVar[int]
    models: _containers.RepeatedCompositeFieldContainer[_model_pb2.RobotModel]
    robots: _containers.RepeatedCompositeFieldContainer[Roster.Robot]
    things: _containers.RepeatedCompositeFieldContainer[Roster.Thing]
    def __init__(self, robots: _Optional[_Iterable[_Union[Roster.Robot, _Mapping]]] = ..., things: _Optional[_Iterable[_Union[Roster.Thing, _Mapping]]] = ..., models: _Optional[_Iterable[_Union[_model_pb2.RobotModel, _Mapping]]] = ...) -> None: ...

class ServerMessage(_message.Message):
    __slots__ = ["batch", "done", "error", "fleet", "goal", "heard", "joined", "left", "model", "moved", "pace", "request_id", "roster", "welcome"]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    GOAL_FIELD_NUMBER: _ClassVar[int]
    HEARD_FIELD_NUMBER: _ClassVar[int]
    JOINED_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    MOVED_FIELD_NUMBER: _ClassVar[int]
    PACE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    ROSTER_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    batch: Batch
    done: Done
    error: Error
    fleet: Fleet
    goal: Goal
    heard: Heard
    joined: Joined
    left: Left
    model: _model_pb2.RobotModel
    moved: Moved
    pace: Pace
    request_id: int
    roster: Roster
    welcome: Welcome
    def __init__(self, request_id: _Optional[int] = ..., welcome: _Optional[_Union[Welcome, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., joined: _Optional[_Union[Joined, _Mapping]] = ..., left: _Optional[_Union[Left, _Mapping]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ..., goal: _Optional[_Union[Goal, _Mapping]] = ..., moved: _Optional[_Union[Moved, _Mapping]] = ..., roster: _Optional[_Union[Roster, _Mapping]] = ..., fleet: _Optional[_Union[Fleet, _Mapping]] = ..., done: _Optional[_Union[Done, _Mapping]] = ..., heard: _Optional[_Union[Heard, _Mapping]] = ..., pace: _Optional[_Union[Pace, _Mapping]] = ..., model: _Optional[_Union[_model_pb2.RobotModel, _Mapping]] = ...) -> None: ...

class Subscribe(_message.Message):
    __slots__ = ["beat", "gather", "orientation", "robot_id", "sensors"]
    BEAT_FIELD_NUMBER: _ClassVar[int]
    GATHER_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    ROBOT_ID_FIELD_NUMBER: _ClassVar[int]
    SENSORS_FIELD_NUMBER: _ClassVar[int]
    beat: float
    gather: bool
    orientation: bool
    robot_id: int
    sensors: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, robot_id: _Optional[int] = ..., sensors: _Optional[_Iterable[int]] = ..., orientation: bool = ..., gather: bool = ..., beat: _Optional[float] = ...) -> None: ...

class Upload(_message.Message):
    __slots__ = ["data", "offset", "uri"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    URI_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    offset: int
    uri: str
    def __init__(self, uri: _Optional[str] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ["core_version", "lockstep", "run_id", "tick", "time", "version"]
    CORE_VERSION_FIELD_NUMBER: _ClassVar[int]
    LOCKSTEP_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    core_version: str
    lockstep: bool
    run_id: str
    tick: float
    time: float
    version: int
    def __init__(self, version: _Optional[int] = ..., run_id: _Optional[str] = ..., core_version: _Optional[str] = ..., tick: _Optional[float] = ..., time: _Optional[float] = ..., lockstep: bool = ...) -> None: ...
