"""Many independent worlds on one map, stepped together."""

import contextlib
import dataclasses
import functools
import operator
import ssl
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paddock._endpoint import Endpoint
from paddock._process import Process
from paddock.errors import Refused
from paddock.proto import model_pb2, worlds_pb2

TICK = 0.01  # s
_MAX_TICKS = 1000  # in a step
# The first byte of a WorldsReply that has readings: their field's number, and the wire type of bytes.
_READINGS_TAG = worlds_pb2.WorldsReply.READINGS_FIELD_NUMBER << 3 | 2


@dataclasses.dataclass(frozen=True)
class Readings:
    """Arrays whose first two axes are the world and the robot. Later steps leave them as they are."""

    time: NDArray[np.float64]
    """Simulated seconds since the robot's reset."""
    pose: NDArray[np.float64]
    """The true x, y and theta."""
    level: NDArray[np.int64]
    velocity: NDArray[np.float64]
    """The true linear, angular and lateral velocity."""
    odom: NDArray[np.float64]
    """Pose and then velocity, by odometry."""
    goal: NDArray[np.float64]
    """x and y, or NaN."""
    at_goal: NDArray[np.bool_]
    collision: NDArray[np.bool_]
    """It touched something during the step."""
    sensors: dict[str, NDArray[Any]]

    @functools.cached_property
    def goal_distance(self) -> NDArray[np.float64]:
        return np.asarray(np.hypot(self.goal[..., 0] - self.pose[..., 0], self.goal[..., 1] - self.pose[..., 1]))


class Reset(NamedTuple):
    """Starts an episode for a world, or for one robot in it. Start and goal replace what the seed would draw."""

    world: int
    seed: int
    robot: int | None = None
    start: Sequence[float] | None = None
    goal: Sequence[float] | None = None


class Worlds:
    """Starts `simcore worlds` with `flags`, such as map="depot.glb", or uses the one at `address`.

    World i begins as a reset with the seed i leaves it. Each reset draws the people's routes, the robots' starts
    within `spawn`, and figures from the (low, high) of `goal_distance`, `slip` and `delay`. Only `sensors` are read,
    which by default are all. A step lasts `dt` seconds.
    """

    def __init__(
        self,
        count: int,
        *,
        robots: int = 1,
        people: int | None = None,
        model: object = None,
        sensors: Sequence[str] | None = None,
        dt: float = 0.1,
        spawn: str | None = None,
        goal_distance: Sequence[float] | None = None,
        goal_tolerance: float = 0.5,
        slip: Sequence[float] | None = None,
        delay: Sequence[float] | None = None,
        address: str | None = None,
        token: str | None = None,
        tls: ssl.SSLContext | None = None,
        **flags: object,
    ) -> None:
        flags = {name: value for name, value in flags.items() if value is not None}
        if address and flags:
            raise ValueError(f"the simcore at the address has its own flags: leave out {', '.join(flags)}")
        if isinstance(sensors, str):
            sensors = [sensors]
        if "seed" in flags:
            raise ValueError("each episode has a seed of its own: give it to reset")
        if min(count, robots) < 1 or not goal_tolerance > 0 or (people or 0) < 0:
            raise ValueError("the count of worlds, robots and goal_tolerance must be above 0, and people at least 0")
        request = worlds_pb2.OpenWorlds(
            worlds=count,
            robots=robots,
            people=people,
            model=str(model) if address and model else None,
            ticks=to_ticks(dt),
            sensors=sensors,
            all_sensors=sensors is None,
            spawn=spawn,
            goal_distance=_interval("goal_distance", goal_distance),
            goal_tolerance=goal_tolerance,
            slip=_interval("slip", slip),
            delay=_interval("delay", delay),
        )
        self.count, self.robots, self.dt = count, robots, dt
        self._recording: set[int] = set()
        with contextlib.ExitStack() as cleanup:
            if not address:
                process = Process(["worlds"], {"model": model, **flags}, token)
                cleanup.callback(process.close)
                address = process.url
            endpoint = Endpoint(address, token, tls)
            self.url = endpoint.url
            """The viewer's address."""
            self._socket = endpoint.open("/v1/worlds", "it has no worlds: run `simcore worlds` of this release there")
            cleanup.callback(self._socket.close)
            opened = _parse(self._exchange(open=request)).opened
            self.model: model_pb2.RobotModel = opened.model
            self._size, self._states = opened.size, self._locate(opened.states)
            self._sensors = {array.name: self._locate(array) for array in opened.sensors}
            self._cleanup = cleanup.pop_all()

    def reset(self, seed: int | Iterable[Reset] = 0) -> Readings:
        """Resets world i with seed + i, or carries out the resets given. No time passes."""
        resets = seed if isinstance(seed, Iterable) else [Reset(i, operator.index(seed) + i) for i in range(self.count)]
        return self._step(b"", resets)

    def step(self, commands: ArrayLike, resets: Iterable[Reset] = ()) -> Readings:
        """Takes every world that it does not reset through one step, and then carries out the resets.

        Commands are linear, angular and optionally lateral velocities, of shape (worlds, robots, 2 or 3).
        With one robot in a world, its axis may be left out.
        """
        given = np.asarray(commands)
        shape = (self.count, self.robots)
        if self.robots == 1 and given.ndim == 2:
            given = given[:, np.newaxis]
        if given.shape not in ((*shape, 2), (*shape, 3)):
            raise ValueError(f"the commands have the shape {np.shape(commands)}, not {(*shape, 2)} or {(*shape, 3)}")
        rows = np.zeros((*shape, 3), "<f4")
        rows[..., : given.shape[-1]] = given
        return self._step(rows.tobytes(), resets)

    def watch(self, world: int | None) -> str:
        """Shows a world in the viewer, whose address it returns. Steps then keep to the viewer's speed, until None."""
        _parse(self._exchange(watch=worlds_pb2.WatchWorld(world=world)))
        return self.url

    def record(self, world: int, name: str | None) -> None:
        """Records a world to a new file of that name in simcore's record_folder, until None or `close`."""
        if not name:
            self._recording.discard(world)
        _parse(self._exchange(record=worlds_pb2.RecordWorld(world=world, file=name)))
        if name:
            self._recording.add(world)

    def close(self) -> None:
        """Ends the worlds, and simcore if this started it. Recordings are whole when it returns."""
        with self._cleanup:
            while self._recording and self._socket.is_open:
                self.record(self._recording.pop(), None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _locate(self, array: worlds_pb2.WorldsArray) -> "_Array":
        return _Array((self.count, self.robots, *array.shape), np.dtype(array.type).newbyteorder("<"), array.offset)

    def _exchange(self, **body: Any) -> NDArray[np.uint8]:
        frame = worlds_pb2.WorldsRequest(**body).SerializeToString()
        with self._socket.exchange():
            self._socket.send(frame)
            return self._socket.receive()

    def _step(self, commands: bytes, resets: Iterable[Reset]) -> Readings:
        frame = self._exchange(step=worlds_pb2.StepWorlds(commands=commands, resets=map(_reset, resets)))
        if frame[0] != _READINGS_TAG:
            _parse(frame)
        packed = frame[-self._size :]  # parsing would copy them twice
        states = self._states.view(packed)
        return Readings(
            time=states[..., 0],
            pose=states[..., 1:4],
            level=states[..., 4].astype(np.int64),
            velocity=states[..., 5:8],
            odom=states[..., 8:14],
            goal=states[..., 14:16],
            at_goal=states[..., 16] != 0,
            collision=states[..., 17] != 0,
            sensors={name: array.view(packed) for name, array in self._sensors.items()},
        )


class _Array(NamedTuple):
    """Where one lies in a step's readings."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    offset: int

    def view(self, packed: NDArray[np.uint8]) -> NDArray[Any]:
        return np.ndarray(self.shape, self.dtype, packed.data, self.offset)


def _parse(frame: NDArray[np.uint8]) -> worlds_pb2.WorldsReply:
    reply = worlds_pb2.WorldsReply.FromString(frame.tobytes())
    if reply.HasField("error"):
        raise Refused(reply.error.message)
    return reply


def to_ticks(seconds: float) -> int:
    ticks = round(seconds / TICK)
    if not 1 <= ticks <= _MAX_TICKS or abs(ticks * TICK - seconds) > 1e-9:
        raise ValueError(f"dt is {seconds} s, but must be a multiple of {TICK} up to {_MAX_TICKS * TICK:g}")
    return ticks


def _interval(name: str, bounds: Sequence[float] | None) -> worlds_pb2.Interval | None:
    if bounds is None:
        return None
    if np.shape(bounds) != (2,):
        raise ValueError(f"{name} is {bounds!r}, but must be a pair: (low, high)")
    low, high = bounds
    return worlds_pb2.Interval(low=low, high=high)


def _reset(reset: Reset) -> worlds_pb2.ResetWorld:
    message = worlds_pb2.ResetWorld(world=reset.world, seed=reset.seed, robot=reset.robot)
    if reset.start is not None:
        if np.shape(reset.start) not in ((3,), (4,)):
            raise ValueError(f"the start is {reset.start!r}, but must be (x, y, theta) or (x, y, theta, level)")
        x, y, theta, level = reset.start if len(reset.start) == 4 else (*reset.start, 0)
        message.start.CopyFrom(model_pb2.Pose(x=x, y=y, theta=theta, level=int(level)))
    if reset.goal is not None:
        if np.shape(reset.goal) != (2,):
            raise ValueError(f"the goal is {reset.goal!r}, but must be (x, y)")
        message.goal.x, message.goal.y = reset.goal
    return message
