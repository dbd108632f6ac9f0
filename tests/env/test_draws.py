from collections import Counter
from itertools import islice

import pytest

import env


def is_even(counts, kinds):
    mean = counts.total() / kinds
    return len(counts) == kinds and all(abs(count - mean) < 4 * mean**0.5 for count in counts.values())


def test_each_way_to_draw_is_uniform():
    rng = env.Draws(0)
    assert is_even(Counter(rng.choice("abcde") for _ in range(5_000)), 5)
    assert is_even(Counter(islice(rng.independently("abcde"), 5_000)), 5)
    assert is_even(Counter(rng.string("abc", 2) for _ in range(5_000)), 9)
    assert is_even(Counter(tuple(rng.distinct("abcd", 2)) for _ in range(5_000)), 12)
    assert is_even(Counter(tuple(rng.shuffled("abc")) for _ in range(5_000)), 6)


def test_blocks_hold_each_of_n_items_n_times_in_any_order():
    stream = env.Draws(0).in_blocks("ab")
    blocks = Counter("".join(islice(stream, 4)) for _ in range(3_000))
    assert all(sorted(block) == list("aabb") for block in blocks) and is_even(blocks, 6)


def test_an_instance_starts_afresh_and_a_group_of_instances_shares_draws():
    rng = env.Draws(0, "task")
    firsts = [rng.start(instance).random() for instance in (0, 1, 0)]
    assert firsts[0] == firsts[2] != firsts[1]
    shared = [rng.start(instance).shared_by(3).random() for instance in range(6)]
    assert shared == [shared[0]] * 3 + [shared[3]] * 3 and shared[0] != shared[3]


def test_drawing_more_than_there_is_names_the_cause():
    with pytest.raises(ValueError, match="cannot draw 3 distinct items from 2"):
        env.Draws(0).distinct("ab", 3)
    with pytest.raises(ValueError, match="nothing to draw from"):
        next(env.Draws(0).in_blocks([]))


def test_each_round_holds_every_item_once_in_a_new_order():
    draws = env.Draws(0).in_rounds(range(30))
    first, second = ([next(draws) for _ in range(30)] for _ in range(2))
    assert sorted(first) == sorted(second) == list(range(30))
    assert first != second
