"""What the report reads from a transcript: the exchanges, and the models chosen."""

import pytest

import env
from experiments import launch
from experiments.measures.groups import Group
from experiments.reporting import choices, exchanges
from experiments.settings import CurriculumSettings


class Chooser:
    """Chooses its second model from step 500 on."""

    model_names = ("early", "late")
    choice = steps = 0

    def step(self, byte, reward):
        self.choice = int(self.steps >= 500)
        self.steps += 1
        return 65 + self.steps % 26


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "experiments.storage.logs.BLOCK_STEPS", 50
    )  # Excerpts and slices then span several blocks.

    def make(**given):
        settings = {"tasks": ("micro4", "micro1"), "patience": 1000, "skip_stuck": True} | given
        return launch.run(CurriculumSettings(agent="a", **settings), tmp_path, Chooser())

    return make


@pytest.mark.parametrize(
    ("given", "spans"),
    [
        ({}, [(0, 120), (880, 1000), (1000, 1120), (1880, 2000)]),
        ({"max_steps": 1150}, [(0, 120), (880, 1000), (1000, 1120), (1120, 1150)]),
        ({"max_steps": 7}, [(0, 7)]),
        # An instance of micro4 fails after 105 questions.
        (
            {"tasks": ("micro4", "micro4"), "task_scheduler": "sequential", "max_steps": 430},
            [(0, 105), (210, 315), (105, 210), (315, 420)],
        ),
    ],
)
def test_the_excerpts_are_each_tasks_first_and_last_steps(run, given, spans):
    record = run(**given)
    steps = [record.steps(*span) for span in spans]
    expected = [env.format_dialogue(each.teacher, each.learner, each.rewards).splitlines() for each in steps]
    assert [excerpt.lines for task in exchanges.of(record) for excerpt in task.excerpts] == expected


def test_the_shares_of_the_models_follow_time_within_each_task(run):
    found = choices.of(Group("a", [run()]))
    assert (found.models, found.tasks) == (["early", "late"], ["micro4", "micro1"])
    assert found.shares.tolist() == [[1] * 30 + [0] * 90, [0] * 30 + [1] * 90]
