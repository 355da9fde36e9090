import json
import urllib.request
from pathlib import Path

import numpy as np
import pytest

import paddock
from paddock import Reset

WORLD = Path(__file__).with_name("sensors.yaml")
CENTRE = 12, 16  # of an image

pytestmark = pytest.mark.paddock(world=WORLD, noise=False)


def test_every_sensor_is_an_array_that_fits_the_geometry(sim):
    robot = sim.join(x=24, y=0)
    sim.put_box("crate", 26.5, 0, size=(1, 1, 1))
    sim.step()
    assert {name: (array.dtype.name, array.shape) for name, array in robot.sensors.items()} == {
        "odom": ("float64", (6,)),
        "imu": ("float32", (6,)),
        "imu.orientation": ("float32", (4,)),
        "scan": ("float32", (360,)),
        "scan.intensities": ("uint8", (360,)),
        "points": ("float32", (4, 40)),
        "points.intensities": ("uint8", (4, 40)),
        "points.times": ("float32", (40,)),
        "sonar": ("float32", (1,)),
        "battery": ("float32", (4,)),
        "bumper": ("float32", (0, 3)),
        "dock": ("float32", (7,)),
        "fix": ("float64", (3,)),
        "metres": ("float32", (25, 33)),
        "millimetres": ("uint16", (25, 33)),
        "colour": ("uint8", (25, 33, 3)),
        "grey": ("uint8", (25, 33)),
        "labels": ("int32", (25, 33)),
    }
    assert all(array.flags.writeable for array in robot.sensors.values())
    ahead = [robot.scan[180], robot["sonar"][0], robot["metres"][CENTRE], robot["millimetres"][CENTRE] / 1000]
    assert ahead == pytest.approx([2] * 4, abs=1e-3)
    assert robot["labels"][CENTRE] == sim.labels()["things"]["crate"]
    red, green, blue = robot["colour"][CENTRE]
    assert red > green > blue  # a box is brown
    assert robot["imu.orientation"] == pytest.approx([0, 0, 0, 1])
    assert robot["fix"] == pytest.approx([48, 11 + 24 / 74_631, 500.4], rel=1e-6)  # metres in a degree there
    assert robot["dock"][0] == pytest.approx(1.18)
    assert np.ptp(robot["points.times"]) == pytest.approx(0.09)

    robot.set_charge(0.25)
    robot.drive(1)
    for now in sim.steps(3):  # each image is of the step's end, not one that waited in the socket
        assert robot.stamps["metres"] == now
        assert robot["metres"][CENTRE] == pytest.approx(26 - robot.pose.x, abs=1e-4)
    assert robot["bumper"] == pytest.approx(np.array([[0.22, 0, 0]]), abs=1e-3)
    assert robot["battery"][0] == pytest.approx(0.25, abs=0.01)


def test_only_the_named_cameras_are_rendered_and_one_that_is_off_holds_up_nothing(sim):
    with pytest.raises(ValueError, match="no camera 'sonar'"):
        sim.join("ada", cameras=["sonar"])
    robot = sim.join("ada", cameras=["grey"])
    sim.step()
    assert "colour" not in robot.sensors
    with pytest.raises(KeyError, match="no sensor 'gray'"):
        robot["gray"]
    robot.set_faults(sensors=[{"name": "grey", "off": True}])
    sim.step()
    assert (robot.stamps["grey"], robot.stamps["scan"]) == (0.1, 0.2)
    robot.remove()
    sim.step()


def test_many_worlds_read_what_one_robot_reads_in_a_turn(sim):
    robot = sim.join(x=24, y=0)
    with paddock.Worlds(3, world=WORLD, noise=False) as worlds:
        first = worlds.reset([Reset(1, 0, start=(24, 0, 0)), Reset(2, 0, start=(0, 0, 0))])
        assert np.isnan(first.sensors["dock"][2]).all()  # it is out of sight
        robot.drive(1, 0.125)
        for _ in sim.steps(3.5):
            now = worlds.step([[0, 0], [1, 0.125], [0, 0]])
            rows = {name: array[1, 0] for name, array in now.sensors.items()} | {"odom": now.odom[1, 0]}
            rows["bumper"] = rows["bumper"][~np.isnan(rows["bumper"][:, 0])]
            assert rows.keys() == robot.sensors.keys()
            for name, row in rows.items():
                if robot.stamps[name] > sim.time - 0.1:
                    np.testing.assert_array_equal(row, robot[name], name, strict=True)
                else:
                    assert name == "dock"
                    assert np.isnan(row).all()
        assert len(rows["bumper"]) == 1
        assert all(array.flags.aligned and array.flags.writeable for array in now.sensors.values())


def test_a_robot_that_is_reset_alone_repeats_all_its_noise():
    def episode(seed):
        steps = [worlds.reset([Reset(0, seed, robot=0, start=(23, 0, 0))])]
        steps += [worlds.step([[1, 0.1]]) for _ in range(10)]
        return {name: b"".join(step.sensors[name].tobytes() for step in steps) for name in steps[0].sensors}

    with paddock.Worlds(1, world=WORLD, dt=0.07) as worlds:
        first, other, again = episode(1), episode(2), episode(1)
    assert [name for name in first if first[name] != again[name]] == []
    assert all(first[name] != other[name] for name in ("scan", "points", "metres", "fix", "imu.orientation", "dock"))


def test_the_viewer_has_the_watched_robot_s_charge():
    with paddock.Worlds(2, world=WORLD, sensors=["battery"], speed="max") as worlds:
        url = worlds.watch(1)
        charge = worlds.step(np.ones((2, 2))).sensors["battery"][1, 0, 0]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{url}/api/v1/robots/robot_0") as answer:
            assert json.load(answer)["charge"] == pytest.approx(charge)
