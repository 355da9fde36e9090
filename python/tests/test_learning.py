import subprocess

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import paddock
from paddock import Reset
from paddock.parallel import parallel_env

NAVIGATE = "paddock/Navigate-v0"


@pytest.fixture(scope="module")
def address():
    command = ["simcore", "worlds", "--port=0", "--speed=max", "--exit-with-stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        yield next(line for line in server.stderr if "listening" in line).split("url=")[1].strip()
        server.communicate()


def towards_goal(seen):
    bearing = np.arctan2(seen[..., 2], seen[..., 1])
    return np.stack([np.abs(bearing) < 0.4, np.clip(2 * bearing, -1, 1)], axis=-1).astype(np.float32)


def test_gymnasium_accepts_the_environment(address):
    with gymnasium.make(NAVIGATE, address=address, people=3) as env:
        check_env(env.unwrapped)


def test_observation_reward_and_ends(address):
    with gymnasium.make(NAVIGATE, address=address) as env:
        seen, _ = env.reset(options={"start": (24, 0, np.pi / 2), "goal": (21, 0)})
        assert seen[:6] == pytest.approx([np.tanh(0.3), 0, 1, 0, 0, 0], abs=1e-6)  # the goal is to the left
        assert seen[6 + 90] == pytest.approx(3 / 12, abs=0.01)  # and the wall to the right
        assert seen[6 + 270] == 1  # a miss

        for theta, outcome, way in (np.pi, 10, 2.5), (0, -10, -2.78):
            env.reset(options={"start": (24, 0, theta), "goal": (21, 0)})
            rewards, terminated = [], False
            while not terminated:
                _, reward, terminated, truncated, info = env.step(np.array([5, 0], np.float32))
                rewards.append(reward)
                assert not truncated
            assert info == {"is_success": outcome > 0, "collision": outcome < 0}
            assert sum(rewards) == pytest.approx(outcome + way - 0.01 * len(rewards), abs=0.11)


def test_the_vector_form_equals_gymnasium_s_own_vector_of_single_forms(address):
    options = {"address": address, "people": 10, "max_episode_steps": 50, "slip": (0, 0.1)}
    native, theirs = (gymnasium.make_vec(NAVIGATE, 4, mode, **options) for mode in ("vector_entry_point", "sync"))
    assert type(native).__name__ == "NavigateVectorEnv"
    seen = native.reset(seed=7)[0]
    np.testing.assert_array_equal(seen, theirs.reset(seed=7)[0])
    ends = np.zeros(2)
    for step in range(150):
        ours, want = native.step(towards_goal(seen)), theirs.step(towards_goal(seen))
        for got, expected in zip(ours[:4], want[:4], strict=True):
            np.testing.assert_array_equal(got, expected)
        np.testing.assert_array_equal(ours[4]["is_success"], want[4].get("is_success", False))
        seen = ours[0]
        assert seen in native.observation_space
        ends += np.sum(ours[2:4], axis=1)
        if step == 70:
            seen, expected = (e.reset(options={"reset_mask": np.arange(4) == 1})[0] for e in (native, theirs))
            np.testing.assert_array_equal(seen, expected)
    assert ends.all()
    native.close()
    theirs.close()


def test_the_model_and_the_reward_are_arguments():
    envs = gymnasium.make_vec(NAVIGATE, 2, model="omni", reward=lambda _, after: after.velocity[..., 2])
    envs.reset(seed=0)
    assert envs.step(np.array([[0, 0, 1], [0, 0, -1]]))[1] == pytest.approx([0.25, -0.25])
    with pytest.raises(paddock.Refused, match="world 1, robot 0: a command must be finite"):
        envs.step(np.array([[0, 0, 0], [np.nan, 0, 0]]))
    with pytest.raises(ValueError, match="shape"):
        envs.step(np.zeros((3, 2)))
    envs.close()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"goal_distance": None}, "needs goals"),
        ({"slip": 0.1}, "must be a pair"),
        ({"dt": 20}, "up to 10"),
        ({"max_episode_steps": 0}, "above 0"),
        ({"reward": lambda _, after: after.pose}, "one figure for each"),
    ],
)
def test_wrong_arguments_are_named(address, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        envs = gymnasium.make_vec(NAVIGATE, 2, address=address, **options)
        envs.reset()
        envs.step(np.zeros((2, 2)))


def test_no_limit_on_steps_and_a_reward_for_each_world(address):
    envs = gymnasium.make_vec(NAVIGATE, 2, address=address, max_episode_steps=-1, reward=lambda *_: np.array([1, 2]))
    envs.reset(seed=np.int64(0))
    _, reward, _, truncated, _ = envs.step(np.zeros((2, 2)))
    assert (reward.tolist(), truncated.any()) == ([1, 2], False)
    with pytest.raises(ValueError, match="no option 'strat'"):
        envs.reset(options={"strat": (0, 0, 0)})
    envs.close()


def test_agents_share_a_world_and_leave_one_by_one(address):
    env = parallel_env(robots=8, max_cycles=200, address=address)
    seen, _ = env.reset(seed=1)
    first, counts, successes = seen, set(), 0
    while agents := env.agents:
        seen, *others, infos = env.step({agent: towards_goal(seen[agent]) for agent in agents})
        assert all(list(result) == agents for result in (seen, *others, infos))
        assert all(seen[agent] in env.observation_space(agent) for agent in agents)
        assert env.agents == [agent for agent in agents if not (others[1][agent] or others[2][agent])]
        counts.add(len(agents))
        successes += sum(info["is_success"] for info in infos.values())
    assert len(counts) > 2
    assert successes > 2
    np.testing.assert_equal(env.reset(seed=1)[0], first)
    env.close()


def test_pettingzoo_accepts_the_parallel_form(address):
    checks = pytest.importorskip("pettingzoo.test")
    checks.parallel_api_test(parallel_env(address=address), num_cycles=600)
    checks.parallel_seed_test(lambda: parallel_env(address=address))


def test_worlds_reset_one_robot_and_record(tmp_path):
    with paddock.Worlds(3, robots=2, model="default_vlp16", noise=False, record_folder=tmp_path) as worlds:
        worlds.record(1, "one.mcap")
        now = worlds.reset([Reset(1, 0, robot=0, start=(0, 0, 0)), Reset(1, 0, robot=1, start=(3, 0, 0))])
        assert now.sensors["points"].shape == (3, 2, 16, 1800)
        assert now.sensors["scan"][1, 0, 180] == pytest.approx(3 - 0.22)
        later = worlds.step(np.ones((3, 2, 2)), [Reset(1, 9, robot=1), Reset(2, 9)])
        assert later.time.tolist() == [[0.1, 0.1], [0.1, 0], [0, 0]]
        assert later.velocity[1, 0] == pytest.approx([0.25, 0.32, 0])
        assert now.pose[1].tolist() == [[0, 0, 0], [3, 0, 0]]
        assert np.isnan(now.goal).all()
    assert paddock.verify(tmp_path / "one.mcap")["ticks"] == 10
