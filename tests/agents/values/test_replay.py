import jax
import numpy as np

from agents.values import replay

add, sample = jax.jit(replay.add), jax.jit(replay.sample, static_argnums=2)
SEED = np.array([1, 2], np.uint32)


def test_it_draws_evenly_from_the_latest_wanted_rows():
    ring = replay.init(np.int32(0), capacity=4)
    for count in range(1, 14):
        ring = add(add(ring, count, True), -1, False)
        rows, times = np.unique(sample(ring, SEED, 4000), return_counts=True)
        assert rows.tolist() == list(range(1, count + 1))[-4:]
        assert np.abs(times * len(rows) / 4000 - 1).max() < 0.1
        assert (ring.size, ring.cursor) == (min(count, 4), count % 4)


def test_an_empty_replay_gives_zeros():
    assert not np.any(sample(add(replay.init(np.int32(0), capacity=4), 7, False), SEED, 4000))
