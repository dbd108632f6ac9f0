import pytest

import env
from experiments.cli.errors import BadInput
from experiments.runs.tasks import expand


def test_groups_stand_for_their_tasks():
    assert expand(["curriculum"]) == expand(["micro", "mini"]) == env.TASKS
    assert len(expand(["micro"])) == 40
    assert expand(["transfer-tuning"]) == env.TRANSFER_TUNING
    assert expand(["transfer"]) == (*env.TRANSFER_TUNING, *expand(["transfer-held-out"]))


def test_a_range_holds_both_its_ends_and_names_may_repeat():
    assert expand(["micro4..micro5.2", "micro4"]) == ("micro4", "micro5.1", "micro5.2", "micro4")


@pytest.mark.parametrize(
    ("word", "cause"),
    [("micro3..micro1", "write micro1..micro3"), ("micro3..", "both ends"), ("micro1..micro17", "'micro17'")],
)
def test_a_bad_range_is_refused(word, cause):
    with pytest.raises(BadInput, match=cause):
        expand([word])
