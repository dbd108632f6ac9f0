import hashlib

import pytest

import agents
import env
from experiments import launch
from experiments.cli.errors import LearnerError
from experiments.settings import CurriculumSettings


def run(out, learner=None, **settings):
    return launch.run(CurriculumSettings(**{"agent": "silent", **settings}), out, learner)


class Echo:
    model_names = ("even", "odd")

    def __init__(self):
        self.calls = self.choice = 0

    def step(self, byte, reward):
        self.choice = self.calls % 2
        self.calls += 1
        return byte

    def explain(self):
        return [f"after {self.calls} steps"]


@pytest.mark.parametrize("scramble", [False, True])
def test_the_transcript_and_its_hash_are_those_of_the_plain_loop(tmp_path, scramble):
    teacher, agent = env.Environment(["micro5.1"], seed=3, scramble=scramble), agents.make("random", seed=3)
    byte, reward, steps = teacher.reset(), 0, []
    for _ in range(70_000):  # More than one block of the file.
        reply = agent.step(byte, reward)
        following, reward = teacher.step(reply)
        steps.append((byte, reply, reward))
        byte = following
    record = run(tmp_path, agent="random", tasks=["micro5.1"], seed=3, scramble=scramble, patience=70_000)
    found = record.steps()
    assert list(zip(found.teacher, found.learner, found.rewards, strict=True)) == steps
    stream = bytes(value % 256 for step in steps for value in step)
    assert record.result["transcript_sha256"] == hashlib.sha256(stream).hexdigest()
    assert record.steps(65_530, 65_540).teacher == found.teacher[65_530:65_540]


def test_ten_echoes_solve_an_instance_of_micro4(tmp_path):
    record = run(tmp_path, Echo(), tasks=["micro4", "micro4"], success_threshold=2)
    assert (record.result["steps"], record.result["stopped"]) == (40, "done")
    assert record.result["tasks"][1] == {
        **{"name": "micro4", "position": 1, "passed": True, "skipped": False, "at_chance": False},
        **{"steps": 20, "instances": 2, "solved": 2, "questions": 20, "right": 20, "accuracy": 1},
        **{"passed_at": 40, "steps_to_pass": 20, "mistakes_to_pass": 0, "answers": {}, "chance": None},
    }
    assert list(record.instances()) == [(n // 2, "micro4", 10 * n, 10, 1, 10, 10) for n in range(4)]


def test_the_model_behind_each_reply_is_kept_outside_the_hash(tmp_path):
    plain = Echo()
    plain.model_names = ()
    with_models, without = run(tmp_path / "a", Echo(), max_steps=4), run(tmp_path / "b", plain, max_steps=4)
    assert with_models.result["model_names"] == ["even", "odd"]
    assert (list(with_models.steps().models), list(without.steps().models)) == ([0, 1, 0, 1], [255] * 4)
    assert with_models.result["transcript_sha256"] == without.result["transcript_sha256"]


def test_an_unfinished_instance_counts_toward_steps_and_accuracy(tmp_path):
    (task,) = run(tmp_path, Echo(), tasks=["micro4"], max_steps=13).result["tasks"]
    assert (task["passed"], task["steps"], task["instances"], task["right"]) == (False, 13, 1, 13)


def test_accuracy_counts_answers_and_not_rewards(tmp_path):
    class Interrupting(env.Expert):
        def step(self, byte, reward):
            return ord("x") if byte == ord(":") else super().step(byte, reward)

    started = launch.start(CurriculumSettings(agent="expert", tasks=["micro7.1"], max_steps=200), tmp_path)
    started.agent = Interrupting(started.course.teacher)
    started.finish()
    assert started.course.tasks()[0]["accuracy"] == 1
    assert started.course.tasks()[0]["instances"] == 0


def test_patience_counts_from_the_start_of_the_current_task(tmp_path):
    result = run(tmp_path, Echo(), tasks=["micro4", "micro7.1", "micro4"], patience=77).result
    assert result["stopped"] == "patience"
    assert [(task["passed"], task["steps"]) for task in result["tasks"]] == [(True, 50), (False, 77)]


def test_a_task_passed_on_the_last_step_of_its_patience_is_passed(tmp_path):
    result = run(tmp_path, Echo(), tasks=["micro4"] * 2, patience=50, max_steps=100).result
    assert (result["stopped"], [task["passed"] for task in result["tasks"]]) == ("done", [True, True])


def test_a_stuck_task_is_failed_and_the_next_starts_as_it_always_does(tmp_path):
    record = run(tmp_path, Echo(), tasks=["micro7.1", "micro4", "micro8"], patience=77, skip_stuck=True)
    rows = [(task["passed"], task["skipped"], task["steps"]) for task in record.result["tasks"]]
    assert rows == [(False, True, 77), (True, False, 50), (False, True, 77)]
    assert record.steps(77, 127).teacher == run(tmp_path / "alone", Echo(), tasks=["micro4"]).steps().teacher


def test_a_scheduler_that_returns_to_a_task_adds_to_its_row(tmp_path):
    settings = {"tasks": ["micro4"] * 2, "task_scheduler": "sequential", "success_threshold": 2}
    result = run(tmp_path, Echo(), **settings, max_steps=200, patience=30).result
    rows = [(task["steps"], task["passed_at"], task["steps_to_pass"]) for task in result["tasks"]]
    assert (result["stopped"], rows) == ("max-steps", [(100, 30, 20), (100, 40, 20)])


def test_explanations_are_taken_as_each_task_ends(tmp_path):
    tasks = run(tmp_path, Echo(), tasks=["micro4", "micro8"], patience=60, explain=True).result["tasks"]
    assert [task["explanation"] for task in tasks] == [["after 50 steps"], ["after 110 steps"]]


def test_the_expert_passes_every_task(tmp_path):
    tasks = run(tmp_path, agent="expert").result["tasks"]
    assert [task["name"] for task in tasks if task["passed"]] == list(env.TASKS)


def test_a_run_takes_a_few_bytes_a_step(tmp_path):
    run(tmp_path, agent="random", patience=5000, skip_stuck=True)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 3 * 46 * 5000


@pytest.mark.parametrize("reply", [256, -1, "a", None, 1.0, True])
def test_an_illegal_reply_names_its_step(tmp_path, reply):
    learner = Echo()
    learner.step = lambda byte, reward, replies=iter([32, 32, reply]): next(replies)  # noqa: B008
    learner.model_names = ()
    with pytest.raises(LearnerError, match=r"step 3 .* 0 to 255"):
        run(tmp_path, learner)
