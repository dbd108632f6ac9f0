"""Remake the weights that the guide is born with: `python -m agents.synthesis.learning.pretraining`."""

import argparse
from itertools import chain, count, islice
from pathlib import Path
from random import Random
from typing import Any

import jax
import numpy as np
import optax
from flax import traverse_util

from agents import devices
from agents.synthesis.learning import dreams
from agents.synthesis.learning.experience import Lesson
from agents.synthesis.learning.guide import WEIGHTS
from agents.synthesis.learning.network import BORN_WIDTH, Network, losses

LESSONS, EPOCHS, BATCH_SIZE, LEARNING_RATE = 600_000, 8, 256, 3e-3


def dream(lessons: int, seed: int) -> Lesson:
    stream = islice(chain.from_iterable(dreams.world(Random(f"{seed} {each}")) for each in count()), lessons)
    first = next(stream)
    data = Lesson(
        *(np.empty((lessons, *each.shape), np.float16 if each.ndim else each.dtype) for each in first)
    )
    for row, lesson in enumerate(chain([first], stream)):
        for column, value in zip(data, lesson, strict=True):
            column[row] = value
    return data


def train(data: Lesson, epochs: int, seed: int) -> Any:
    network, batches = Network(BORN_WIDTH), len(data.slot) // BATCH_SIZE
    optimiser = optax.adamw(
        optax.warmup_cosine_decay_schedule(0, LEARNING_RATE, batches // 10, epochs * batches),
        weight_decay=0.02,
    )
    params = network.init(jax.random.key(seed), data.features[:1], data.behaviours[:1])
    state, rng = optimiser.init(params), np.random.default_rng(seed)

    @jax.jit
    def update(params: Any, state: Any, batch: Lesson) -> tuple[Any, Any, jax.Array]:
        batch = jax.tree.map(lambda each: each.astype(np.float32) if each.ndim > 1 else each, batch)

        def loss(params: Any) -> tuple[jax.Array, jax.Array]:
            parts = losses(*network.apply(params, batch.features, batch.behaviours), batch)  # type: ignore[call-arg]
            return parts.sum(), parts

        gradient, parts = jax.grad(loss, has_aux=True)(params)
        changes, state = optimiser.update(gradient, state, params)
        return optax.apply_updates(params, changes), state, parts

    for epoch in range(epochs):
        total = np.zeros(3)
        for rows in rng.permutation(len(data.slot))[: batches * BATCH_SIZE].reshape(batches, -1):
            params, state, parts = update(params, state, Lesson(*(column[rows] for column in data)))
            total += parts
        print(
            "epoch {}: promise {:.3f}, operation {:.3f}, recall {:.3f}".format(epoch + 1, *total / batches),
            flush=True,
        )
    return params


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=LESSONS)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    flags = parser.parse_args()
    with jax.default_device(devices.select("cpu")):
        params = train(dream(flags.lessons, flags.seed), flags.epochs, flags.seed)
    arrays = {
        path: np.asarray(each, np.float16)
        for path, each in traverse_util.flatten_dict(params, sep="/").items()
    }
    np.savez_compressed(flags.out, **arrays)  # type: ignore[arg-type]


if __name__ == "__main__":
    main()
