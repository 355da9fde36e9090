import gc
import os
import socket
import ssl
import subprocess
import sys
import time
import urllib.parse

import numpy as np
import pytest

import paddock


def serves(url):
    parts = urllib.parse.urlsplit(url)
    with socket.socket() as probe:
        return probe.connect_ex((parts.hostname, parts.port)) == 0


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.paddock(noise=False)
def test_robots_goals_things_faults_and_time(sim):
    ada, bob = sim.join("ada", x=20, y=0), sim.join("bob", x=0, y=0, model="omni")
    with pytest.raises(KeyError, match="step first"):
        _ = ada.scan
    ada.drive(1)
    bob.drive(lateral=0.5)
    sim.run(2)  # longer than a command's time-out
    assert sim.time == ada.stamps["scan"] == 2
    assert ada.pose == pytest.approx((21.8, 0, 0, 0))
    assert ada["odom"] == pytest.approx([21.8, 0, 0, 1, 0, 0])
    assert ada["imu"][:3] == pytest.approx([0, 0, 9.81])
    assert ada.scan.dtype == np.float32
    assert ada.scan[180] == pytest.approx(27 - 21.8)
    assert bob.pose.y == pytest.approx(0.95)

    sim.put_box("a crate/1", np.float32(24), 0, size=np.ones(3))
    assert sim.things()["a crate/1"]["x"] == 24
    ada.set_goal(23.3, 0)
    assert ada.goal == (23.3, 0, 0, 0)
    sim.run(3)
    assert ada.collision
    assert ada.pose.x == pytest.approx(23.28, abs=1e-3)
    assert ada.state()["goals_reached"] == 1
    sim.remove_thing("a crate/1")

    ada.move(10, 0)
    assert ada.pose.x == 10
    ada.set_faults(slip=0.5)
    sim.run(2)
    assert not ada.collision
    assert ada.pose.x == pytest.approx(10.9)

    sim.reset()
    sim.step()
    assert ada.pose.x == ada["odom"][0] == 20
    bob.remove()
    assert list(sim.robots()) == ["ada"]
    with pytest.raises(paddock.Error, match="bob is gone"):
        bob.drive(1)
    with pytest.raises(paddock.Refused, match="blocked"):
        sim.join(x=27, y=0)
    with pytest.raises(paddock.Refused, match="slip"):
        ada.set_faults(slip=2)
    sim.pause()
    with pytest.raises(paddock.Error, match="resume"):
        sim.step()
    sim.resume()
    assert sim.step() == pytest.approx(7.2)


@pytest.mark.parametrize("dt", [0.03, 0.3, 2])
def test_a_step_lasts_dt_and_a_command_holds_through_it(dt):
    with paddock.start(dt=dt) as sim:
        robot = sim.join(x=0, y=0)
        robot.drive(0.025)  # which it reaches in a tick
        assert list(sim.steps(4 * dt)) == pytest.approx(dt * np.arange(1, 5))
        assert robot.pose.x == pytest.approx(0.025 * (4 * dt - 0.005))


def test_a_recording_verifies_replays_and_exports(tmp_path):
    run = tmp_path / "run.mcap"
    with paddock.start(record=run) as sim:
        robot = sim.join("ada", x=0, y=0)
        robot.drive(1)
        xs = [robot.pose.x for _ in sim.steps(2)]
    assert paddock.verify(run)["finished"]
    assert paddock.export(run, tmp_path / "bag.mcap", robot="ada", topic=["scan"])["messages"] == 20
    with paddock.replay(run) as replay:
        replay.seek(1)
        assert replay.robots()["ada"]["x"] == xs[9]
        replay.step()
        assert replay.robots()["ada"]["x"] == xs[10]
    with pytest.raises(paddock.Error, match="recording"):
        paddock.verify(tmp_path / "bag.mcap")


def test_a_thinking_client_outside_lockstep_stays_connected_and_gets_fresh_readings():
    with paddock.start(lockstep=False, speed=1, ping_timeout="4s") as sim:
        robot = sim.join()
        time.sleep(5)
        now = sim.status()["time"]
        sim.step()
        assert robot.stamps["scan"] > now


def test_token_and_tls(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    subject = ["-subj", "/CN=paddock", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, *subject]
    subprocess.run(request, check=True, capture_output=True)
    trust = ssl.create_default_context(cafile=cert)
    options = {"token": "secret", "tls": trust}
    with paddock.start(tls_cert=cert, tls_key=key, **options) as server:
        with paddock.connect(server.url, **options) as sim:
            sim.join("ada")
            assert sim.step() == 0.1
            assert "ada" in sim.robots()
        with pytest.raises(paddock.Error, match="SIM_TOKEN"):
            paddock.connect(server.url, tls=trust)
        with pytest.raises(paddock.Error, match="CERTIFICATE_VERIFY_FAILED"):
            paddock.connect(server.url, token="secret")
        with pytest.raises(paddock.Error, match="simcore worlds"):
            paddock.Worlds(1, address=server.url, **options)
    assert not serves(server.url)


def test_simcore_ends_with_a_forgotten_object_and_with_a_killed_program():
    url = paddock.Worlds(1).url
    gc.collect()
    assert not serves(url)

    script = "import paddock; sim = paddock.start(); print(sim.url, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        url = program.stdout.readline().decode().strip()
        assert serves(url)
        program.kill()
    eventually(lambda: not serves(url))


def test_a_failure_to_start_says_what_to_do(tmp_path, monkeypatch):
    with pytest.raises(paddock.Error, match=r"nowhere\.glb"):
        paddock.start(map="nowhere.glb")
    with pytest.raises(paddock.Error, match="peple"):
        paddock.start(peple=3)
    old = tmp_path / "simcore"
    monkeypatch.setenv("SIMCORE", os.fspath(old))
    with pytest.raises(paddock.Error, match=r"cannot find.*install"):
        paddock.start()
    old.write_text("#!/bin/sh\necho 'simcore: unknown flag' >&2; exit 1\n")
    old.chmod(0o755)
    with pytest.raises(paddock.Error, match=r"too old.*install"):
        paddock.start()


def test_the_fixture_keeps_only_a_failed_recording(pytester):
    pytester.makepyfile("""
        import pytest

        @pytest.mark.parametrize("limit", [0, 5])
        def test_drive(sim, limit):
            robot = sim.join("ada", x=0, y=0)
            robot.drive(1)
            sim.run(1)
            assert robot.pose.x < limit
    """)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1, failed=1)
    (kept,) = (pytester.path / "paddock-runs").iterdir()
    result.stdout.fnmatch_lines([f"simcore replay {kept}"])
    assert kept.name.startswith("test_drive_0")
    assert paddock.verify(kept)["seconds"] == 1
