import json

import pytest

from experiments import records

# It is silent for its first 30 steps, and then echoes. An echo passes micro4 in 50 steps.
LEARNER = """
    class Late:
        steps = 0
        def step(self, byte, reward):
            self.steps += 1
            return byte if self.steps > 30 else 0
"""


@pytest.fixture
def rows(call, write_module):
    write_module("mine", LEARNER)

    def measure(line):
        outcome = call(
            f"{line} --agents mine:Late --seeds 0 1 --workers 1 --patience 200 --format json --out m"
        )
        assert outcome.code == 0
        return {row["task"]: row for row in json.loads(outcome.out)["rows"]}

    return measure


def test_graduality_is_the_steps_after_other_tasks_over_the_steps_from_scratch(rows, here):
    table = rows("graduality --after micro6 --tasks micro4 micro7.1")
    echo, words = table["micro4"], table["micro7.1"]
    assert (echo["in_order_steps"], echo["from_scratch_steps"], echo["ratio"]) == (50, 80, 50 / 80)
    assert (words["in_order_passed"], words["ratio"], words["ratio_bound"]) == (0, None, "unknown")
    assert table["all tasks"]["from_scratch_steps"] == 280
    assert "micro6" not in table
    assert records.read(next(here.glob("m/from-scratch/micro4/*/seed-1"))).settings.tasks == ("micro4",)


def test_forgetting_is_the_second_pass_over_the_first(rows):
    table = rows("forgetting --tasks micro4 micro6")
    echo = table["micro4"]
    assert (echo["second_pass_steps"], echo["first_pass_steps"], echo["ratio"]) == (50, 80, 50 / 80)
    assert list(table) == ["micro4", "micro6", "all tasks"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("graduality --task-scheduler random", "one after the other"),
        ("graduality --after micro99", "unknown task"),
        ("graduality --tasks mine:both", "one by one"),
        ("forgetting --env CartPole-v1", "--env"),
    ],
)
def test_what_cannot_be_measured_is_refused(line, cause, call, write_module):
    write_module("mine", "both = ['micro1', 'micro2']")
    assert call(line).refused(cause)
