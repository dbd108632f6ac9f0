import jax
import numpy as np

from agents.values import noise

COUNT = 20_000


def test_the_mix_is_murmur3s():
    # MurmurHash3 of no bytes is the finaliser of its seed.
    assert noise.mix(np.array([0, 1, 0xFFFFFFFF], np.uint32)).tolist() == [0, 0x514E28B7, 0x81F16F39]


def test_draws_are_normal_and_unrelated_across_seeds_folds_and_splits():
    @jax.jit
    def draws(seed):
        key = noise.key_from(seed)
        keys = [key, *jax.random.split(key), *(jax.random.fold_in(key, number) for number in range(3))]
        return jax.vmap(lambda key: jax.random.normal(key, (COUNT,)))(jax.numpy.stack(keys))

    rows = np.vstack([draws(np.random.SeedSequence(seed).generate_state(2)) for seed in range(2)])
    chance = 5 / COUNT**0.5
    assert np.abs(rows.mean(1)).max() < chance
    assert np.abs(np.cov(rows) - np.eye(len(rows))).max() < chance
    assert np.abs((rows[:, 1:] * rows[:, :-1]).mean(1)).max() < chance
