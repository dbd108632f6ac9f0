import itertools

import jax
import numpy as np
import pytest

from agents.nec import memory as memories

locate = jax.jit(memories.locate, static_argnums=(4, 5))
store = jax.jit(memories.store, static_argnums=6)
descend = jax.jit(memories.descend)


def write(memory, name, key, value, now=0, wanted=True, replacement="least-recent"):
    """Under the second of two actions, which has room for three entries."""
    name, key = np.uint32(name), np.float32([key])
    place, known = locate(memory, 1, name, key, 3, replacement)
    entry = memories.Entries(float(value), 0.0, 1.0, name, name, now, now)
    return store(memory, place, entry, key, np.bool_(wanted), ~known, False)


def entries(memory):
    keys, values, count = jax.device_get((memory.keys[0], memory.entries.value, memory.count[1]))
    return list(zip(keys[1::2].tolist(), values[1::2].tolist(), strict=True))[:count]


@pytest.fixture(scope="module")
def full():
    memory = memories.empty(2, 1, 32, trained=True)
    for name in (1, 2, 3):
        memory = write(memory, name, key=name, value=10 * name, now=name)
    return memory


def test_new_states_are_appended_to_their_own_action(full):
    assert entries(full) == [(1, 10), (2, 20), (3, 30)]
    assert full.count.tolist() == [0, 3]


def test_a_known_state_is_found_by_its_hash_and_keeps_its_key(full):
    assert entries(write(full, 2, key=50, value=100)) == [(1, 10), (2, 100), (3, 30)]


def test_another_state_with_the_same_key_is_new():
    memory = write(write(memories.empty(2, 1, 32, True), 1, key=5, value=1), 2, key=5, value=2)
    assert entries(memory) == [(5, 1), (5, 2)]


def test_a_full_memory_replaces_the_entry_least_recently_used(full):
    assert entries(write(full, 4, key=3.25, value=40)) == [(3.25, 40), (2, 20), (3, 30)]
    touched = jax.jit(memories.with_entries)(full, np.int32([1, 5]), used=9)
    assert entries(write(touched, 4, key=3.25, value=40)) == [(1, 10), (3.25, 40), (3, 30)]


def test_the_other_rule_replaces_the_nearest_key(full):
    assert entries(write(full, 4, key=3.25, value=40, replacement="nearest")) == [
        (1, 10),
        (2, 20),
        (3.25, 40),
    ]


def test_a_new_entry_does_not_inherit_the_optimiser_state_and_a_known_one_keeps_its_own(full):
    trained = full._replace(squares=full.squares + 1)
    assert write(trained, 4, key=0, value=0).squares[1:6:2].tolist() == [[0, 0], [1, 1], [1, 1]]
    assert write(trained, 1, key=0, value=0).squares.min() == 1


def test_an_unwanted_write_changes_nothing(full):
    jax.tree.map(np.testing.assert_array_equal, write(full, 4, key=1, value=1, now=5, wanted=False), full)


def test_a_neighbour_used_twice_gets_the_sum_of_its_gradients_and_other_rows_nothing(full):
    gradients = np.float32([1, 5, 3, -2])
    after = descend(
        full._replace(squares=full.squares + 10), np.int32([1, 3, 3, 1]), -gradients[:, None], gradients, 0.5
    )
    squares = [0.9 * 10 + 0.1 * (1 - 2) ** 2, 0.9 * 10 + 0.1 * (5 + 3) ** 2]
    steps = [0.5 * (1 - 2) / squares[0] ** 0.5, 0.5 * (5 + 3) / squares[1] ** 0.5]
    expected = [(1 + steps[0], 10 - steps[0]), (2 + steps[1], 20 - steps[1]), (3, 30)]
    np.testing.assert_allclose(entries(after), expected, rtol=1e-5)
    np.testing.assert_allclose(after.squares[1:6:2], np.transpose([[*squares, 10]] * 2), rtol=1e-5)


@pytest.mark.parametrize(
    "observations",
    [
        np.array(list(itertools.product([False, True], repeat=13))).reshape(-1, 13, 1, 1),
        np.uint8(list(itertools.product(range(0, 256, 3), repeat=2))),
        np.float32(list(itertools.permutations([0, 0.25, 0.5, 1, 1 + 2**-23, -1, 1e30]))),
    ],
    ids=["images", "bytes", "vectors"],
)
def test_fingerprints_tell_observations_apart(observations):
    assert len(np.unique(jax.jit(jax.vmap(memories.fingerprint))(observations))) == len(observations)
