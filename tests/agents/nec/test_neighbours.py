import math

import jax
import numpy as np
import pytest

from agents.nec import memory as memories
from agents.nec import neighbours
from agents.nec.neighbours import Gaussian, Inverse, blend, nearest, smallest

KERNELS = [Inverse(), Gaussian(2.0)]


def memory_of(*actions):
    """Each action's entries are (x, y, value). The free slots hold keys at 0 with the value 99."""
    keys, values = np.zeros((len(actions), 2, 32), np.float32), np.full((len(actions), 32), 99, np.float32)
    for action, entries in enumerate(actions):
        for slot, (x, y, value) in enumerate(entries):
            keys[action, :, slot], values[action, slot] = (x, y), value
    count = np.int32([len(entries) for entries in actions])
    return memories.empty(len(actions), 2, 32)._replace(keys=keys, values=values, count=count)


def estimate(memory, queries, k, kernel, reach=0.0):
    return blend(queries, nearest(memory, np.arange(len(queries)), queries, k), kernel, reach)


look_up = jax.jit(estimate, static_argnums=(2, 3, 4))
ORIGINS = np.zeros((2, 2), np.float32)
MEMORY = memory_of([(3, 4, 1000), (0, 2, 20), (1, 0, 10)], [(0, 0, 7), (0, 1, -7)])


def test_the_papers_kernel_weighs_the_nearest_by_inverse_squared_distance():
    first = (10 / 1.001 + 20 / 4.001) / (1 / 1.001 + 1 / 4.001)  # Unsquared distances would give 13.3.
    second = (7 / 0.001 - 7 / 1.001) / (1 / 0.001 + 1 / 1.001)
    assert look_up(MEMORY, ORIGINS, 2, Inverse()) == pytest.approx([first, second], rel=1e-5)


def test_the_gaussian_kernel_weighs_by_its_bandwidth():
    near, far = math.exp(-1 / 8), math.exp(-4 / 8)
    expected = [(10 * near + 20 * far) / (near + far), (7 - 7 * near) / (1 + near)]
    assert look_up(MEMORY, ORIGINS, 2, Gaussian(2.0)) == pytest.approx(expected, rel=1e-5)


def test_gaussian_weights_that_would_underflow_leave_the_nearest_value():
    assert look_up(MEMORY, ORIGINS + np.float32([0, -500]), 2, Gaussian(2.0)) == pytest.approx([10, 7])


def test_reach_adds_a_neighbour_worth_nothing():
    memory = memory_of([(1, 0, 10)], [(0, 3, 10)])
    expected = [10 / 1.001 / (1 / 1.001 + 1 / 4.001), 10 / 9.001 / (1 / 9.001 + 1 / 4.001)]
    assert look_up(memory, ORIGINS, 2, Inverse(), 2.0) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("kernel", KERNELS)
def test_an_empty_or_part_filled_memory_gives_finite_values_and_gradients(kernel):
    memory = memory_of([], [(0, 0, 5)])

    def total(queries, keys, values):
        found = estimate(memory._replace(keys=keys, values=values), queries, 50, kernel)
        return found.sum(), found

    gradients, found = jax.jit(jax.grad(total, (0, 1, 2), has_aux=True))(ORIGINS, memory.keys, memory.values)
    assert found.tolist() == [0, 5]
    assert all(np.isfinite(gradient).all() for gradient in gradients)
    assert np.argwhere(np.asarray(gradients[2])).tolist() == [[1, 0]]


@pytest.mark.parametrize(("size", "k"), [(32, 32), (96, 5), (2080, 16), (4000, 50), (40_032, 3)])
def test_the_search_is_exact(size, k):
    scores = np.random.default_rng(size).random((4, size), np.float32)
    scores[1].sort()  # All the smallest lie in one group.
    scores[2] = scores[2].round(1)
    scores[3, 2:] = np.inf
    found = np.asarray(jax.jit(smallest, static_argnums=1)(scores, k))
    assert all(len(set(row)) == k for row in found)
    np.testing.assert_array_equal(np.take_along_axis(scores, found, 1), np.sort(scores)[:, :k])


@pytest.mark.parametrize("scan", [1, 64])
def test_a_large_memory_is_searched_for_a_few_queries_at_a_time(monkeypatch, scan):
    monkeypatch.setattr(neighbours, "SCAN", scan)
    queries = np.float32([[3, 3], [0, 3], [0, 3], [1, -1]])
    near = jax.jit(lambda memory: nearest(memory, np.int32([0, 1, 0, 1]), queries, 1))(MEMORY)
    assert near.values.tolist() == [[1000], [-7], [20], [7]]
