import json
import re
import sys

import pytest

import env

LEARNERS = """
import random
from learners.base import BaseLearner

CALLS = []

class Echo(BaseLearner):
    def reward(self, reward):
        CALLS.append(reward)

    def next(self, input):
        CALLS.append(input)
        return input

class Plain:
    reward, next = Echo.reward, Echo.next

class Trying(Plain):
    def try_reward(self, reward):
        CALLS.append([reward])

class Lucky(BaseLearner):
    def next(self, input):
        return random.choice("abc .")

class Replying(BaseLearner):
    reply = None
    def next(self, input):
        CALLS.append(input)
        return self.reply if len(CALLS) > 20 else input

class Failing(BaseLearner):
    def next(self, input):
        CALLS.append(input)
        return input * (1 // (len(CALLS) <= 20))

class Needy(Plain):
    def __init__(self, serializer): ...

class Mute:
    def reward(self, reward): ...

class Modern:
    def step(self, byte, reward): ...
"""
MINE = "learners.my_learner."


@pytest.fixture(autouse=True)
def learners_folder(tmp_path):
    (tmp_path / "learners").mkdir()
    (tmp_path / "learners" / "my_learner.py").write_text(LEARNERS)


@pytest.mark.parametrize("name", ["Echo", "Plain", "Trying"])
def test_each_step_gives_the_reward_and_then_the_character(command, name):
    ended = command("-l", MINE + name, "--tasks", "micro2", "--max-steps", 30)
    teacher, expected = env.Environment(["micro2"]), []
    byte, reward = teacher.reset(), 0
    for _ in range(30):
        expected += [[reward] if name == "Trying" else reward, chr(byte)]
        byte, reward = teacher.step(byte)
    assert (ended.code, sys.modules["learners.my_learner"].CALLS) == (0, expected)


def test_the_command_line_of_2017_runs_unchanged(command, tmp_path):
    tasks = {"t": {"type": "tasks.challenge.round1.challenge_micro.Micro4Task"}}
    scheduler = {"type": "core.scheduler.ConsecutiveTaskScheduler", "args": {"tasks": ["t"]}}
    (tmp_path / "tasks_config.json").write_text(json.dumps({"tasks": tasks, "scheduler": scheduler}))
    ended = command("tasks_config.json", "-l", MINE + "Echo", "-o", "results.out")
    assert (ended.code, ended.result["steps"], ended.result["tasks"][0]["passed"]) == (0, 20, True)
    assert json.loads((tmp_path / "results.out").read_text()) == ended.result


def test_the_users_own_base_module_comes_before_ours(command, tmp_path):
    (tmp_path / "learners" / "base.py").write_text("class BaseLearner:\n    own = True")
    assert command("-l", MINE + "Echo", "--max-steps", 1).code == 0
    assert sys.modules["learners.my_learner"].Echo.own


def test_a_learner_that_draws_from_the_global_generator_repeats_and_resumes(command):
    whole = command("-l", MINE + "Lucky", "--max-steps", 300, out="whole").result
    command("-l", MINE + "Lucky", "--max-steps", 100)
    assert (
        command("--resume", "run", "--max-steps", 300).result["transcript_sha256"]
        == whole["transcript_sha256"]
    )


@pytest.mark.parametrize("reply", [None, 97, b"a", "", "ab", "€"], ids=repr)
def test_a_reply_that_is_not_one_character_is_named_and_the_results_are_kept(command, tmp_path, reply):
    source = LEARNERS.replace("reply = None", f"reply = {reply!a}")
    (tmp_path / "learners" / "my_learner.py").write_text(source)
    ended = command("-l", MINE + "Replying")
    assert (ended.code, ended.error.count("\n"), ended.result["steps"]) == (1, 1, 20)
    assert f"returned the {type(reply).__name__} {reply!r}" in ended.error


def test_an_error_in_the_learner_shows_its_traceback_and_keeps_the_results(command):
    ended = command("-l", MINE + "Failing")
    assert (ended.code, ended.result["steps"]) == (1, 20)
    assert "my_learner.py" in ended.error and "ZeroDivisionError" in ended.error


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (MINE + "Ecko", "did you mean 'Echo'"),
        ("learners.absent.Echo", "no module 'learners.absent'"),
        ("learners/my_learner.py", "write a dotted name"),
        (MINE + "CALLS", "not a class"),
        (MINE + "Needy", "no arguments.*serializer"),
        (MINE + "Mute", "no method next"),
        (MINE + "Modern", "--agent module:Name"),
        ("learners.human_learner.HumanLearner", "experiments.play"),
    ],
)
def test_a_class_that_cannot_serve_is_refused_before_any_work(command, tmp_path, name, cause):
    ended = command("-l", name)
    assert (ended.code, ended.error.count("\n")) == (2, 1) and re.search(cause, ended.error)
    assert not (tmp_path / "run").exists()
