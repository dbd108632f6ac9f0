"""The search's guide: a network trained on dreams, plus one that learns from the agent's own programs."""

import functools
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax import traverse_util

from agents import devices
from agents.schemas import Saved, Schema
from agents.synthesis.learning.experience import BEHAVIOUR, CALLING, FEATURES, Lesson, features, slot_of
from agents.synthesis.learning.network import BORN_WIDTH, Network, losses, together
from agents.synthesis.search.schedule import Advice, Entry
from agents.synthesis.search.sides import Operator
from agents.synthesis.search.signatures import Target

WEIGHTS = Path(__file__).with_name("weights.npz")
SCHEMA = Schema()
CHUNKS = (16, 256)  # The numbers of rows for which the network is compiled.
UPDATES_PER_LESSON = 1
DECAY = 1.0  # Per unit of learning rate: what is learned in life fades unless it is borne out.
BITS = 1 / math.log(2)


class Compiled(NamedTuple):
    start: Any
    opine: Any
    update: Any


@functools.lru_cache(maxsize=8)
def compiled(width: int, learning_rate: float, device: str) -> Compiled:
    """The pure functions of a guide. Its state is the learning network's weights and their optimiser's."""
    with np.load(WEIGHTS) as file:
        born = traverse_util.unflatten_dict({path: file[path].astype(np.float32) for path in file}, sep="/")
    network, optimiser = Network(width), optax.adamw(learning_rate, weight_decay=DECAY)

    def start(seed: jax.Array) -> Any:
        params = network.init(jax.random.key(seed), jnp.zeros(FEATURES), jnp.zeros(BEHAVIOUR))
        return params, optimiser.init(params)

    def opine(params: Any, *inputs: jax.Array) -> Any:
        return together(Network(BORN_WIDTH).apply(born, *inputs), network.apply(params, *inputs))  # type: ignore[arg-type]

    def update(state: Any, batch: Lesson) -> Any:
        params, moments = state

        def loss(params: Any) -> jax.Array:
            opinion, keys = opine(params, batch.features, batch.behaviours)
            return losses(opinion, keys, batch).sum()

        gradient = jax.grad(loss)(params)
        changes, moments = optimiser.update(gradient, moments, params)
        return optax.apply_updates(params, changes), moments

    return Compiled(
        *(jax.jit(each, compiler_options=devices.COMPILER_OPTIONS[device]) for each in (start, opine, update))
    )


class Guide:
    def __init__(
        self, seed: int, device: str, width: int, learning_rate: float, batch_size: int, replay_capacity: int
    ) -> None:
        self._device, self._seed = devices.select(device), seed
        self._compiled = compiled(width, learning_rate, device)
        self._batch_size, self._capacity = batch_size, replay_capacity
        self.frozen, self._learns = False, learning_rate > 0
        self._state = self._compiled.start(jax.device_put(np.uint32(seed % 2**32), self._device))
        self._replay: list[Lesson] = []
        self._updates = 0
        self._keys: dict[str, tuple[Sequence[Operator], np.ndarray]] = {}
        """For each type, the keys of the learned operations in the present search."""

    def advise(self, entries: Sequence[Entry], target: Target, operators: Sequence[Operator]) -> Advice:
        kind = entries[0].kind
        rows = [
            features(each.signature or (), each.parent.signature if each.parent else None, target, kind)
            for each in entries
        ]
        promise, operations, query, _ = self._apply(np.array(rows, np.float32), 0)
        evidence = operations[:, [slot_of(each, kind) for each in operators]]
        if behaviours := [each.behaviour for each in operators if each.learned]:
            if self._keys.get(kind, (None,))[0] is not operators:
                self._keys[kind] = operators, self._apply(np.array(behaviours, np.float32), 1)[-1]
            evidence[:, -len(behaviours) :] = query @ self._keys[kind][1].T
        return Advice(BITS * promise, BITS * evidence, BITS * operations[:, CALLING])

    def _apply(self, rows: np.ndarray, position: int) -> list[np.ndarray]:
        """The network's outputs, with the rows as one of its two inputs."""
        chunk = CHUNKS[len(rows) > 2 * CHUNKS[0]]
        outputs = []
        for start in range(0, len(rows), chunk):
            inputs = [
                np.zeros((chunk if at == position else 0, width), np.float32)
                for at, width in enumerate((FEATURES, BEHAVIOUR))
            ]
            inputs[position][: len(rows) - start] = rows[start : start + chunk]
            opinion, keys = self._compiled.opine(self._state[0], *inputs)
            outputs.append([np.asarray(each) for each in (*opinion, keys)])
        return [np.concatenate(column)[: len(rows)] for column in zip(*outputs, strict=True)]

    def learn(self, lessons: Iterable[Lesson]) -> None:
        """Keep the lessons, and make minibatch updates on all that are kept."""
        if self.frozen or not self._learns:
            return
        new = list(lessons)
        self._replay = [*self._replay, *new][-self._capacity :]
        for _ in range(UPDATES_PER_LESSON * len(new)):
            self._updates += 1
            batch = Random(f"{self._seed} {self._updates}").choices(self._replay, k=self._batch_size)
            self._state = self._compiled.update(self._state, Lesson(*map(np.stack, zip(*batch, strict=True))))

    def get_state(self) -> Saved:
        leaves = jax.tree.leaves_with_path(self._state)
        arrays = {
            jax.tree_util.keystr(path, simple=True, separator="/"): np.array(leaf) for path, leaf in leaves
        }
        replay = [np.stack(column) for column in zip(*self._replay, strict=True)]
        return SCHEMA.stamped(
            {"arrays": arrays, "replay": replay, "updates": self._updates, "seed": self._seed}
        )

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        leaves, structure = jax.tree.flatten(self._state)
        saved = [np.array(each) for each in state["arrays"].values()]
        if [each.shape for each in saved] != [each.shape for each in leaves]:
            raise ValueError("the saved agent has other settings: its network has another width")
        self._state = jax.tree.unflatten(structure, jax.device_put(saved, self._device))
        self._replay = [Lesson(*row) for row in zip(*map(np.array, state["replay"]), strict=True)]
        self._updates, self._seed = state["updates"], state["seed"]
