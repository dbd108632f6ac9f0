import math

import jax
import numpy as np
import pytest

from agents.interface import Observation
from agents.nec import memory as memories
from agents.nec import neighbours
from agents.nec.recall import Recall
from agents.nec.settings import NECSettings

search = jax.jit(neighbours.search, static_argnums=(2, 5))


def memory_of(*actions, slots=256):
    """Each action's entries are (x, y, value), named 1, 2, …. The free slots hold keys at 0, worth 99."""
    memory = jax.tree.map(np.array, memories.empty(len(actions), 2, slots, False))
    memory.entries.value[:] = 99
    for action, entries in enumerate(actions):
        memory.count[action] = len(entries)
        for slot, (x, y, value) in enumerate(entries):
            place = slot * len(actions) + action
            memory.keys[:, place], memory.entries.value[place] = (x, y, x * x + y * y), value
            memory.entries.hash[place], memory.entries.visits[place] = slot + 1, 1
    return memory


def values(memory, query=(0, 0), name=0, priors=(0, 0), **given):
    settings = NECSettings(**{"reach": 0.0} | given).completed(Observation((2,), np.dtype(np.float32)))
    look_up = jax.jit(Recall(settings, 2).look_up)
    return look_up(memory, np.float32([query]), np.float32([priors]), np.uint32([name])).values[0].tolist()


MEMORY = memory_of([(3, 4, 1000), (0, 2, 20), (1, 0, 10)], [(0, 0, 7), (0, 1, -7)])


def test_the_papers_kernel_weighs_the_nearest_by_inverse_squared_distance():
    first = (10 / 1.001 + 20 / 4.001) / (1 / 1.001 + 1 / 4.001)  # Unsquared distances would give 13.3.
    second = (7 / 0.001 - 7 / 1.001) / (1 / 0.001 + 1 / 1.001)
    assert values(MEMORY) == pytest.approx([first, second], rel=1e-5)


def test_the_gaussian_kernel_weighs_by_its_bandwidth_and_does_not_underflow():
    near, far, gaussian = math.exp(-1 / 8), math.exp(-4 / 8), {"kernel": "gaussian", "bandwidth": 2.0}
    expected = [(10 * near + 20 * far) / (near + far), (7 - 7 * near) / (1 + near)]
    assert values(MEMORY, **gaussian) == pytest.approx(expected, rel=1e-5)
    assert values(MEMORY, (0, -500), **gaussian) == pytest.approx([10, 7])


def test_the_prior_is_one_more_neighbour_and_the_entries_tell_by_how_much_it_was_wrong():
    memory = memory_of([(1, 0, 10)], [(0, 3, 10)])
    memory.entries.prior[1] = 4
    shares = [1 / 1.001 / (1 / 1.001 + 1 / 4.001), 1 / 9.001 / (1 / 9.001 + 1 / 4.001)]
    expected = [10 * shares[0], 5 + (10 - 4) * shares[1]]
    assert values(memory, priors=(0, 5), reach=2.0) == pytest.approx(expected, rel=1e-5)


def test_a_known_state_lies_at_distance_0_however_its_key_has_drifted():
    assert values(MEMORY, name=1)[0] == pytest.approx(1000, rel=1e-3)


def test_an_empty_or_part_filled_memory_gives_finite_values():
    assert values(memory_of([], [(0, 0, 5)])) == [0, 5]


@pytest.mark.parametrize(
    ("counts", "k", "at_once"), [((1, 70), 5, False), ((9000, 3000), 8, False), ((1500, 3), 4, True)]
)
def test_the_search_finds_the_nearest_entry_of_each_hand(counts, k, at_once):
    generator = np.random.default_rng(0)
    actions = [generator.normal(size=(count, 3)) for count in counts]
    queries = generator.normal(size=(5, 2)).astype(np.float32)
    memory = memory_of(*actions, slots=neighbours.slots_for(max(counts), k))
    near = search(memory, queries, k, None, None, at_once)
    for action, entries in enumerate(actions):
        squared = np.square(queries[:, None] - entries[:, :2]).sum(2)
        for hand in range(k):
            expected = squared[:, hand::k].min(1, initial=neighbours.ABSENT)
            np.testing.assert_allclose(near.squared[:, hand, action], expected, rtol=1e-4, atol=1e-5)
            if hand < len(entries):
                found = squared[np.arange(5), near.places[:, hand, action] // 2]
                np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5)


def test_a_search_under_one_action_finds_what_the_whole_search_finds_there():
    generator, actions = np.random.default_rng(0), np.int32([2, 0, 1, 2])
    memory = memory_of(*(generator.normal(size=(count, 3)) for count in (37, 2, 20)), slots=512)
    queries, hashes = generator.normal(size=(4, 2)).astype(np.float32), np.uint32([3, 0, 1, 99])
    whole = search(memory, queries, 4, hashes, None, False)
    one = jax.jit(neighbours.search_one, static_argnums=(1, 4))(memory, 40, actions, queries, 4, hashes, None)
    squared, places = (np.asarray(each)[np.arange(4), :, actions] for each in (whole.squared, whole.places))
    np.testing.assert_allclose(one.squared, squared, rtol=1e-4)
    np.testing.assert_array_equal(
        *(np.where(squared < neighbours.ABSENT, each, 0) for each in (one.places, places))
    )
