import importlib.util
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from experiments import launch, records
from experiments.runs.resolution import resolve
from experiments.settings import ControlSettings


class Corridor(gymnasium.Env):
    """Three steps an episode, each rewarded with its action. It reuses its observation's array."""

    action_space = spaces.Discrete(2, start=5)
    observation_space = spaces.Box(0, 9, (1,))
    drift = 0.0
    rewarded = float

    def __init__(self, **attributes):
        vars(self).update(attributes)
        self.place = np.zeros(1, np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place[0] = self.drift
        return self.place, {}

    def step(self, action):
        self.place += 1
        return self.place, self.rewarded(action), bool(self.place[0] >= 3), False, {}


class Recorder:
    def __init__(self, action=1):
        self.seen, self.action = [], action

    def step(self, observation, reward, terminated, truncated):
        self.seen.append((observation, reward, terminated, truncated))
        return self.action


@pytest.fixture
def register(monkeypatch):
    def add(**attributes):
        spec = gymnasium.envs.registration.EnvSpec("Corridor-v0", Corridor, kwargs=attributes)
        spec.disable_env_checker = True
        monkeypatch.setitem(gymnasium.registry, spec.id, spec)

    add()
    return add


def test_the_agent_sees_each_episodes_end_and_only_finished_episodes_count(tmp_path, register):
    agent = Recorder()
    result = launch.run(
        ControlSettings(env="Corridor-v0", agent="recorder", max_steps=7), tmp_path, agent
    ).result
    assert (result["steps"], result["episodes"]) == (7, [{"steps": 3, "return": 18.0}] * 2)
    assert "tasks" not in result
    seen = [(observation[0], *rest) for observation, *rest in agent.seen[:5]]
    assert seen == [
        (0, 0, False, False),
        (1, 6, False, False),
        (2, 6, False, False),
        (3, 6, True, False),
        seen[0],
    ]


def test_a_target_return_needs_its_full_count_of_episodes(tmp_path, register):
    settings = ControlSettings(env="Corridor-v0", agent="recorder", target_return=18, target_episodes=4)
    result = launch.run(settings, tmp_path, Recorder()).result
    assert (result["stopped"], result["steps"], result["target_reached_at"]) == ("target", 12, 12)


def test_the_command_prints_the_returns_and_repeats_from_its_seed(call):
    for out, seed in (("a", 1), ("b", 1), ("c", 2)):
        code, printed, _ = call(f"control --agent random --max-steps 300 --seed {seed} --out {out}")
    a, b, c = (records.read(out).result for out in "abc")
    assert a == b
    assert a["transcript_sha256"] != c["transcript_sha256"]
    assert code == 0
    assert f"CartPole-v1: {len(c['episodes'])} episodes" in printed
    assert all(episode["steps"] == episode["return"] for episode in c["episodes"])


def test_resuming_is_refused_when_the_observations_differ(call, register, here, files_in, monkeypatch):
    call("control --agent random --env Corridor-v0 --max-steps 10 --out run")
    before = files_in(here / "run")
    monkeypatch.setattr(Corridor, "drift", 0.001)
    assert call("control --resume run --max-steps 20").refused("other observations")
    assert files_in(here / "run") == before


def test_an_observation_that_is_no_number_ends_the_run(call, register):
    register(drift=np.nan)
    assert call("control --agent random --env Corridor-v0 --max-steps 0").refused("holds NaN", code=1)


@pytest.mark.parametrize("rewarded", [np.atleast_1d, np.atleast_2d, np.float32, np.array, int])
def test_a_reward_may_be_any_one_number(tmp_path, register, rewarded):
    register(rewarded=rewarded)
    settings = ControlSettings(env="Corridor-v0", agent="recorder", max_steps=3)
    assert launch.run(settings, tmp_path, Recorder()).result["mean_return"] == 18


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [
        ({"rewarded": lambda action: [1, 2]}, "not one number"),
        ({"rewarded": lambda action: None}, "not one number"),
        ({"observation_space": spaces.Box(0, 9, (2,))}, "its space does not hold"),
    ],
)
def test_an_environment_that_breaks_its_own_terms_ends_the_run(call, register, attributes, cause):
    register(**attributes)
    assert call("control --agent random --env Corridor-v0").refused(cause, code=1)


@pytest.mark.parametrize("space", [spaces.MultiDiscrete([2, 2]), spaces.MultiBinary(2)])
def test_an_environment_may_write_into_its_action(tmp_path, register, space):
    def spoil(action):
        action += 7
        return action.sum()

    register(action_space=space, rewarded=spoil)
    settings = ControlSettings(env="Corridor-v0", agent="recorder", max_steps=3)
    assert launch.run(settings, tmp_path, Recorder()).result["mean_return"] == 3 * (7 + 8)


def test_arguments_reach_the_environment_and_pass_to_a_run_from_its_agent(call):
    lake = "control --agent random --max-steps 9 --env FrozenLake-v1"
    assert call(f"{lake} --out a --env-args map_name=8x8 is_slippery=false").code == 0
    assert records.read("a").settings.arguments() == {"map_name": "8x8", "is_slippery": False}
    assert launch.load_environment("a").observation.shape == (64,)
    assert call("control --resume a --max-steps 20 --env-args is_slippery=False map_name=8x8").code == 0
    assert call("control --agent-from a --max-steps 9 --out b").code == 0
    assert records.read("b").settings.env_args == records.read("a").settings.env_args
    assert call(f"{lake} --env-args slippery=False").refused("unexpected keyword argument 'slippery'")
    assert call(f"{lake} --env-args map_name=9x9").refused("with map_name='9x9'")
    assert call(f"{lake} --env-args 8x8").refused("NAME=VALUE")


def test_a_run_says_what_it_leaves_out_of_an_observation(call):
    pytest.importorskip("minigrid")
    outcome = call("control --agent random --env minigrid:MiniGrid-Empty-5x5-v0 --max-steps 9 --out run")
    assert outcome.code == 0 and "observation['mission']" in outcome.out
    assert records.read("run").result["left_out"] == ["observation['mission']"]
    assert launch.load_environment("run").observation.shape == (4 + 7 * 7 * 3,)


@pytest.mark.parametrize("suffix", ["mp4", "GIF"])
def test_a_video_shows_the_last_whole_episode_and_replaces_no_file(call, suffix):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    line = f"control --agent random --env MinAtar/Breakout-v1 --max-steps 40 --video film/last.{suffix}"
    assert call(f"{line} --out run").code == 0
    _, *frames = ffmpeg.read_frames(f"film/last.{suffix}")
    assert len(frames) == records.read("run").result["episodes"][-1]["steps"] + 1
    assert frames[0] != frames[1]
    assert call(line).refused("exists")


def test_a_run_stopped_just_after_a_reset_goes_on(here):
    settings = ControlSettings(agent="random", max_steps=100)
    with launch.start(settings, "run") as run:
        while not run.course.returns or run.inputs[2]:
            run.advance(run.agent.step(*run.inputs))
    launch.resume("run").finish()
    assert records.read("run").result == launch.run(settings, "whole").result


def test_a_saved_agent_needs_the_same_spaces(call):
    call("control --agent random --max-steps 10 --out first")
    assert call("control --agent-from first --max-steps 10").code == 0
    assert call("control --agent-from first --env Acrobot-v1").refused("shape [4] and 2 actions")


def test_defaults_that_follow_from_the_observation_are_saved():
    assert None not in resolve(ControlSettings(agent="dqn")).agent_settings.values()


@pytest.mark.parametrize(("name", "shape"), [("FrozenLake-v1", (16,)), ("Blackjack-v1", (45,))])
def test_discrete_observations_are_one_hot(tmp_path, name, shape):
    agent = Recorder()
    launch.run(ControlSettings(env=name, agent="recorder", max_steps=1), tmp_path, agent)
    assert agent.seen[0][0].shape == shape
    assert set(agent.seen[0][0]) == {0, 1}


def test_minatar_needs_no_registering(tmp_path):
    pytest.importorskip("minatar")
    agent = Recorder()
    launch.run(ControlSettings(env="MinAtar/Breakout-v1", agent="recorder", max_steps=9), tmp_path, agent)
    assert agent.seen[0][0].shape == (10, 10, 4)


def test_minatar_without_its_extra_says_what_to_install(call, monkeypatch):
    monkeypatch.setitem(sys.modules, "minatar", None)
    monkeypatch.delitem(gymnasium.registry, "MinAtar/Breakout-v1", raising=False)
    assert importlib.util.find_spec("minatar") is None
    assert call("control --env MinAtar/Breakout-v1").refused(".[minatar]")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--env CartPol-v1", "CartPole"),
        ("--env Pendulum-v1", "discrete"),
        ("--env nowhere:Thing-v0", "nowhere"),
        ("--env Corridor-v0", "no fixed size"),
        ("--agent controller", "unknown agent"),
        ("--target-return nan", "finite"),
        ("--video last.txt", "ends in .mp4 or .gif"),
        ("--evaluate", "attribute evaluating"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(call, here, register, flags, cause):
    register(observation_space=spaces.Sequence(spaces.Discrete(2)))
    assert call(f"control --agent random {flags}").refused(cause)
    assert not any(here.iterdir())


@pytest.mark.parametrize("action", [2, -1, 0.5, None])
def test_an_illegal_action_ends_the_run(call, write_module, action):
    write_module("wild", f"class Wild:\n    step = lambda self, *inputs: {action}")
    assert call("control --agent wild:Wild").refused("integer from 0 to 1", code=1)
