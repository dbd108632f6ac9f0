import sys

import pytest

from agents.interface import FrameStack
from experiments import launch, records
from experiments.runs import environments
from experiments.settings import ControlSettings
from experiments.storage import migrations

pytest.importorskip("ale_py")


class Firing:
    """In Breakout it serves and stands still, so each of the five lives is short."""

    ends = 0

    def step(self, observation, reward, terminated, truncated):
        self.ends += terminated
        return 1


def test_a_game_is_played_by_the_protocol():
    with environments.make(ControlSettings(env="ALE/Pong-v5")) as game:
        _, before = game.reset(seed=0)
        observation, *_, after = game.step(0)
        assert isinstance(game.observation, FrameStack) and observation.shape == (4, 84, 84)
        assert after["episode_frame_number"] - before["episode_frame_number"] == 4
        assert game.unwrapped.ale.getFloat("repeat_action_probability") == 0


def test_the_agent_is_told_of_each_lost_life_and_the_result_counts_whole_games(tmp_path):
    settings = ControlSettings(env="ALE/Breakout-v5", agent="firing", target_return=0, target_episodes=1)
    result = launch.run(settings, tmp_path, agent := Firing()).result
    assert (len(result["episodes"]), result["episodes"][0]["steps"]) == (1, result["steps"])
    assert agent.ends == 4  # The run stops before it is told of the fifth.


def test_a_game_resumes_between_lives_and_its_result_names_each_change_to_the_protocol(call):
    line = "control --agent random --env ALE/Breakout-v5 --env-args repeat_action_probability=0.25"
    call(f"{line} --max-steps 150 --out whole")
    with launch.start(records.read("whole").settings, "parts") as run:
        while not run.inputs[2]:
            run.advance(run.agent.step(*run.inputs))
    printed = call("control --resume parts").out
    assert records.read("parts").result == records.read("whole").result
    assert "Atari 100k, but for repeat_action_probability, the number of steps" in printed


def test_a_run_of_format_version_1_goes_on_without_preprocessing():
    saved = migrations.upgraded({"settings": {"env": "ale_py:ALE/Pong-v5", "seed": 0}}, 1)
    with environments.make(ControlSettings(**saved["settings"])) as game:
        assert game.observation.shape == (210, 160, 3)


def test_atari_without_its_extra_says_what_to_install(call, monkeypatch):
    monkeypatch.setitem(sys.modules, "ale_py", None)
    assert call("control --env ALE/Pong-v5").refused(".[atari]")
