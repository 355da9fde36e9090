"""One world, whose robots this program drives."""

import contextlib
import math
import ssl
import urllib.parse
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from paddock._camera import Camera
from paddock._endpoint import Endpoint
from paddock._process import Process
from paddock._sensors import CAMERA_KINDS
from paddock.errors import Error, Refused
from paddock.proto import model_pb2, stream_pb2
from paddock.robot import Robot, to_pose
from paddock.worlds import TICK, to_ticks

Json = dict[str, Any]

# A program may sit in a debugger for any time.
_DEFAULT_FLAGS = {"lockstep": True, "speed": "max", "lockstep_deadline": "8760h", "ping_timeout": "8760h"}


def start(
    *, dt: float = 0.1, token: str | None = None, tls: ssl.SSLContext | None = None, **flags: object
) -> "Simulator":
    """Starts simcore with `flags`, such as map="depot.glb" or people=5. Time passes only in steps of `dt` seconds."""
    process = Process([], _DEFAULT_FLAGS | flags, token)
    return Simulator(process.url, dt=dt, token=token, tls=tls, process=process)


def connect(
    address: str = "127.0.0.1:9001", *, dt: float = 0.1, token: str | None = None, tls: ssl.SSLContext | None = None
) -> "Simulator":
    """Connects to a running simcore. The token defaults to SIM_TOKEN, and an https address uses TLS."""
    return Simulator(address, dt=dt, token=token, tls=tls)


class Simulator:
    """Comes from `start`, `connect` or `replay`, and belongs to one thread at a time."""

    def __init__(
        self,
        address: str,
        *,
        dt: float = 0.1,
        token: str | None = None,
        tls: ssl.SSLContext | None = None,
        process: Process | None = None,
    ) -> None:
        self._robots: dict[int, Robot] = {}
        self._paused = False
        self._refusals: list[str] = []
        with contextlib.ExitStack() as cleanup:
            if process:
                cleanup.callback(process.close)
            self.dt, self._ticks = dt, to_ticks(dt)
            # A step is sent in control periods that lockstep counts exactly, and that no command times out in.
            self._period = math.gcd(self._ticks, 10)
            self._endpoint = Endpoint(address, token, tls)
            self.url = self._endpoint.url
            """The viewer's address."""
            self._socket = self._endpoint.open("/v1/stream", "it serves no fleet")
            cleanup.callback(self._socket.close)
            welcome = self._ask(hello=stream_pb2.Hello(version=1)).welcome
            self._lockstep = welcome.lockstep
            self.time = welcome.time
            """Simulated seconds at the end of the latest step."""
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        """Disconnects, and ends simcore if this started it. Its recording is whole when this returns."""
        for robot in self._robots.values():
            robot._close_cameras()
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def join(
        self,
        name: str | None = None,
        *,
        x: float | None = None,
        y: float | None = None,
        theta: float | None = None,
        level: int | None = None,
        spawn: str | None = None,
        nearby: bool = False,
        model: str | None = None,
        cameras: Sequence[str] | None = None,
    ) -> Robot:
        """Adds a robot to drive: at x and y, in a named spawn point, place or zone, or else wherever there is room.

        Only the named `cameras` are rendered, which by default are all of its model's.
        """
        pose = None
        if (x, y, theta, level) != (None,) * 4:
            if x is None or y is None or spawn:
                raise ValueError("say where: give x and y, or else a spawn")
            pose = model_pb2.Pose(x=x, y=y, theta=theta, level=level)
        join = stream_pb2.Join(
            name=name,
            model=model,
            pose=pose,
            spawn=spawn,
            or_nearby=nearby,
            ground_truth=True,
            control_rate=1 / (self._period * TICK),
        )
        robot = Robot(self, self._ask(join=join).joined)
        self._robots[robot.id] = robot
        try:
            self._subscribe(robot, [cameras] if isinstance(cameras, str) else cameras)
        except (Error, ValueError):
            with contextlib.suppress(Error):  # the first error says more
                robot.remove()
            raise
        return robot

    def _subscribe(self, robot: Robot, cameras: Sequence[str] | None) -> None:
        sensors = robot.model.sensors
        known = {sensor.name: i for i, sensor in enumerate(sensors) if sensor.kind in CAMERA_KINDS}
        for name in known if cameras is None else dict.fromkeys(cameras):
            if name not in known:
                raise ValueError(f"the model {robot.model.name} has no camera {name!r}: choose from {list(known)}")
            robot._cameras[known[name]] = Camera(self._endpoint, robot.id, sensors[known[name]])
        if robot._cameras:
            robot._cameras_since = self.status()["time"]
        if robot.model.imu.orientation:
            subscribe = stream_pb2.Subscribe(robot_id=robot.id, sensors=range(len(sensors)), orientation=True)
            with self._socket.exchange():
                self._socket.send(stream_pb2.ClientMessage(subscribe=subscribe).SerializeToString())

    def step(self) -> float:
        """Sends the robots' commands, lets `dt` pass, gathers their readings, and returns the time."""
        if not self._robots:
            paused = self.status()["paused"]
            self.time = self.request("POST", "time/step", {"ticks": self._ticks})["time"]
            self.request("PATCH", "time", {"paused": paused})
            return self.time
        if self._paused:
            raise Error("the world is paused, so the step would never end: call resume first")
        for robot in self._robots.values():
            robot.collision = False
        # Outside lockstep, time has gone on since the last step, and old packets may be waiting.
        began = math.inf if self._lockstep else self.status()["time"]
        for ticks in range(self._period, self._ticks + 1, self._period):
            self._run_period(until=began + (ticks - 0.5) * TICK)
        for robot in self._robots.values():
            robot._collect_images()
        if self._refusals:
            refusals, self._refusals = self._refusals, []
            raise Refused("; ".join(refusals))
        return self.time

    def _run_period(self, until: float) -> None:
        def is_over(message: stream_pb2.ServerMessage) -> bool:
            return message.batch.awaiting or message.batch.time >= until or not self._robots

        if self._robots and self.time < until:
            commands = stream_pb2.Commands(commands=[r._command for r in self._robots.values() if r._command])
            self._exchange(stream_pb2.ClientMessage(commands=commands), is_over)

    def steps(self, seconds: float) -> Iterator[float]:
        """Steps for that long, and yields the time after each step."""
        for _ in range(math.ceil(seconds / self.dt - 1e-9)):
            yield self.step()

    def run(self, seconds: float) -> None:
        """Steps for that long, with the commands as they are."""
        for _ in self.steps(seconds):
            pass

    def pause(self) -> None:
        self.request("PATCH", "time", {"paused": True})
        self._paused = True

    def resume(self) -> None:
        self.request("PATCH", "time", {"paused": False})
        self._paused = False

    def set_speed(self, speed: float | str) -> None:
        """Limits time to a multiple of real time, or with "max" to nothing."""
        self.request("PATCH", "time", {"speed": speed})

    def reset(self) -> None:
        """Puts robots, their odometry and things back, and forgets commands, goals and readings. Time runs on."""
        self.request("POST", "reset")
        if self._robots:
            self._ask(reset_robots=stream_pb2.ResetRobots())  # the API leaves odometry as it is
        for robot in self._robots.values():
            robot._command, robot.goal, robot.collision, robot.sensors, robot.stamps = None, None, False, {}, {}

    def seek(self, seconds: float) -> None:
        """Goes to that position in a replay."""
        self.request("PUT", "replay", {"position": seconds})
        self.time = self.status()["time"]

    def status(self) -> Json:
        return dict(self.request("GET", "status"))

    def robots(self) -> dict[str, Json]:
        """The ground truth of every robot in the world, by name."""
        return {robot["name"]: robot for robot in self.request("GET", "robots")}

    def things(self) -> dict[str, Json]:
        """Boxes, people, vehicles and doors, by name."""
        return {thing["name"]: thing for thing in self.request("GET", "things")}

    def labels(self) -> dict[str, dict[str, int]]:
        """What a labels camera gives each of the `robots`, `things` and the map's `models`, by name."""
        return dict(self.request("GET", "labels"))

    def put_box(self, name: str, x: float, y: float, size: Sequence[float] | None = None, **more: object) -> None:
        """Adds or moves a box. Its size is a length, a width and a height. `more` may be theta and level."""
        self.request("PUT", f"things/{_quote(name)}", {"x": x, "y": y, "size": size, **more})

    def remove_thing(self, name: str) -> None:
        self.request("DELETE", f"things/{_quote(name)}")

    def set_door(self, name: str, open: bool) -> None:
        self.request("PUT", f"things/{_quote(name)}/door", {"open": open})

    def call_lift(self, name: str, level: int) -> None:
        self.request("POST", f"lifts/{_quote(name)}/calls", {"level": level})

    def request(self, method: str, path: str, body: object = None) -> Any:
        """Calls any route of the HTTP API, by its path below /api/v1/."""
        answer = self._endpoint.request(method, path, body)
        if method != "GET" and self._robots:
            self._ask(observe=stream_pb2.Observe())  # a round trip that does nothing, but brings the change's events
        return answer

    def _ask(self, **body: Any) -> stream_pb2.ServerMessage:
        reply = self._exchange(stream_pb2.ClientMessage(request_id=1, **body), lambda message: message.request_id == 1)
        if reply.HasField("error"):
            raise Refused(reply.error.message)
        return reply

    def _exchange(
        self, request: stream_pb2.ClientMessage, is_last: Callable[[stream_pb2.ServerMessage], bool]
    ) -> stream_pb2.ServerMessage:
        with self._socket.exchange():
            self._socket.send(request.SerializeToString())
            while True:
                message = stream_pb2.ServerMessage.FromString(self._socket.receive().tobytes())
                if not message.request_id:
                    self._absorb(message)
                if is_last(message):
                    return message

    def _absorb(self, message: stream_pb2.ServerMessage) -> None:
        match message.WhichOneof("body"):
            case "batch":
                self.time = message.batch.time
                for packet in message.batch.packets:
                    if robot := self._robots.get(packet.robot_id):
                        robot._absorb(packet)
            case "goal":
                self._robots[message.goal.robot_id].goal = to_pose(message.goal.pose)
            case "moved":
                self._robots[message.moved.robot_id].pose = to_pose(message.moved.pose)
            case "left":
                robot = self._robots.pop(message.left.robot_id)
                robot._left = message.left.reason
                robot._close_cameras()
            case "error":
                self._refusals.append(message.error.message)


def _quote(name: str) -> str:
    return urllib.parse.quote(name, safe="")
