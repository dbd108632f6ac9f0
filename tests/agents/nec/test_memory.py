import itertools

import jax
import numpy as np
import pytest

from agents.nec import memory as memories

_write = jax.jit(memories.write, static_argnames=("capacity", "alpha", "replacement"))
descend = jax.jit(memories.descend)


def write(memory, name, key, target, now=0, valid=True, capacity=3, replacement=memories.least_recently_used):
    entry = memories.Entry(np.int32(1), np.float32([key]), np.uint32([7, name]), np.float32(target))
    return _write(memory, entry, valid, now, capacity=capacity, alpha=0.25, replacement=replacement)[0]


def entries(memory):
    keys, values, count = jax.device_get((memory.keys[1, 0], memory.values[1], memory.count[1]))
    return list(zip(keys[:count].tolist(), values[:count].tolist(), strict=True))


@pytest.fixture(scope="module")
def full():
    memory = memories.empty(2, 1, 32)
    for name in (1, 2, 3):
        memory = write(memory, name, key=name, target=10 * name, now=name)
    return memory


def test_new_states_are_appended_to_their_own_action(full):
    assert entries(full) == [(1, 10), (2, 20), (3, 30)]
    assert full.count.tolist() == [0, 3]


def test_a_known_state_is_found_by_its_hash_though_its_key_has_drifted(full):
    assert entries(write(full, 2, key=50, target=100)) == [(1, 10), (50, 20 + 80 / 4), (3, 30)]


def test_another_state_with_the_same_key_is_new():
    memory = write(write(memories.empty(2, 1, 32), 1, key=5, target=1), 2, key=5, target=2)
    assert entries(memory) == [(5, 1), (5, 2)]


def test_a_full_memory_replaces_the_entry_least_recently_used_as_a_neighbour(full):
    assert entries(write(full, 4, key=3.25, target=40)) == [(3.25, 40), (2, 20), (3, 30)]
    touched = jax.jit(memories.touch)(full, np.int32([1]), np.int32([[0, 2]]), 9)
    assert entries(write(touched, 4, key=3.25, target=40)) == [(1, 10), (3.25, 40), (3, 30)]


def test_the_other_rule_replaces_the_nearest_key(full):
    memory = write(full, 4, key=3.25, target=40, replacement=memories.nearest_key)
    assert entries(memory) == [(1, 10), (2, 20), (3.25, 40)]


def test_a_new_entry_does_not_inherit_the_optimiser_state_and_a_known_one_keeps_its_own(full):
    trained = full._replace(moments=full.moments + 1)
    assert write(trained, 4, key=0, target=0).moments[1, :3].tolist() == [[0, 0], [1, 1], [1, 1]]
    assert write(trained, 1, key=0, target=0).moments.min() == 1


def test_an_invalid_write_changes_nothing_even_when_every_slot_is_taken():
    memory = memories.empty(2, 1, 32)._replace(count=np.int32([0, 32]))
    after = write(memory, 4, key=1, target=1, now=5, valid=False, capacity=32)
    jax.tree.map(np.testing.assert_array_equal, after, memory)


def test_a_neighbour_used_twice_gets_the_sum_of_its_gradients_and_other_rows_nothing(full):
    before = full._replace(moments=full.moments + 10)
    gradients = np.float32([[1, 5], [3, -2], [6, 0]])
    slots = np.int32([[0, 1], [1, 0], [0, 1]])  # The third query is another action's.
    after = descend(before, np.int32([1, 1, 0]), slots, -gradients[..., None], gradients, 0.5)
    moments = [0.9 * 10 + 0.1 * (1 - 2) ** 2, 0.9 * 10 + 0.1 * (5 + 3) ** 2]
    steps = [0.5 * (1 - 2) / moments[0] ** 0.5, 0.5 * (5 + 3) / moments[1] ** 0.5]
    expected = [(1 + steps[0], 10 - steps[0]), (2 + steps[1], 20 - steps[1]), (3, 30)]
    np.testing.assert_allclose(entries(after), expected, rtol=1e-5)
    np.testing.assert_allclose(after.moments[1, :3], np.transpose([[*moments, 10]] * 2), rtol=1e-5)


def test_sizes_about_double_and_stop_at_the_capacity():
    sizes = [memories.slots_for(1, 500_000)]
    while sizes[-1] < 500_000:
        sizes.append(memories.slots_for(sizes[-1] + 1, 500_000))
    assert sizes[0] == 64 and sizes[-1] == 500_000
    assert all(1.5 <= larger / smaller <= 2 for smaller, larger in itertools.pairwise(sizes))


def test_a_resized_memory_keeps_everything(full):
    larger = jax.jit(memories.resize, static_argnums=1)(full, 64)
    assert larger.slots == 64
    for new, old in zip(jax.device_get(larger), full, strict=True):
        np.testing.assert_array_equal(new[tuple(map(slice, old.shape))], old)


@pytest.mark.parametrize(
    "observations",
    [
        np.array(list(itertools.product([False, True], repeat=14))).reshape(-1, 7, 2, 1),
        np.uint8(list(itertools.product(range(256), repeat=2))),
        np.float32(list(itertools.permutations([0, 0.25, 0.5, 1, 1 + 2**-23, -1, 1e30]))),
    ],
    ids=["images", "bytes", "vectors"],
)
def test_fingerprints_tell_observations_apart(observations):
    hashes = np.asarray(jax.jit(jax.vmap(memories.fingerprint))(observations))
    assert len(np.unique(hashes.view(np.uint64))) == len(observations)
