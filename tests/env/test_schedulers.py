from collections import Counter
from itertools import pairwise

import env


def visits(scheduler, results, entries=3, seed=0):
    """The position of each instance of micro4, solved or failed as given, and whether it passed its task."""
    teacher = env.Environment(["micro4"] * entries, seed, success_threshold=2, scheduler=scheduler)
    byte, ends = teacher.reset(), []
    for solve in results:
        while True:
            byte, _ = teacher.step(byte if solve else 0)
            if teacher.ended:
                break
        ends.append(teacher.ended)
    return [end.position for end in ends], [n for n, end in enumerate(ends) if end.passed], teacher.done


def test_consecutive_needs_successes_in_a_row_and_ends_after_the_last_task():
    assert visits("consecutive", [1, 0, 1, 1, 1, 1], entries=2) == ([0, 0, 0, 0, 1, 1], [3, 5], True)


def test_incremental_counts_successes_across_failures_and_wraps_around():
    expected = [0, 0, 0, 1, 1, 0, 0, 1], [2, 4, 6], False
    assert visits("incremental", [1, 0, 1, 1, 1, 1, 1, 1], entries=2) == expected


def test_sequential_gives_one_instance_of_each_in_turn():
    assert visits("sequential", [1, 0, 1, 1, 1, 0, 1, 1]) == ([0, 1, 2, 0, 1, 2, 0, 1], [3, 7], False)


def test_random_draws_each_instances_task_uniformly_from_the_seed():
    positions, _, done = visits("random", [1] * 900)
    pairs = Counter(pairwise(positions))
    assert not done and len(pairs) == 9 and all(70 < count < 130 for count in pairs.values())
    assert visits("random", [0] * 20)[0] == positions[:20] != visits("random", [1] * 20, seed=1)[0]
    assert {visits("random", [1], seed=seed)[0][0] for seed in range(20)} == {0, 1, 2}
