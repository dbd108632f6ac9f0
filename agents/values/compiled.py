"""The host's side of a value learner: compilation, donation and saved state."""

import functools
from collections.abc import Callable
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from agents import devices
from agents.values import noise, saving
from agents.values.learner import GOES_ON, Percept, ValueLearner

Mode = Literal["learn", "record", "evaluate"]
"""A call makes an update, or only keeps its percept, or changes nothing."""


class Program:
    """A learner's functions, compiled for one kind of device, for one state or for a stack of them."""

    def __init__(self, learner: ValueLearner, device: str, stacked: bool) -> None:
        self.learner = learner
        self.device = devices.select(device)
        shape, dtype = learner.observation
        # A percept crosses to the device as one array of bytes, since each transfer has a fixed cost.
        self.record = np.dtype(
            [
                ("observation", jax.dtypes.canonicalize_dtype(dtype), tuple(shape)),
                ("action", np.int32),
                ("reward", np.float32),
                ("ending", np.int32),
            ]
        )

        def compiled(function: Callable[..., Any], **options: Any) -> Any:
            function = jax.vmap(function) if stacked else function
            return jax.jit(function, compiler_options=devices.COMPILER_OPTIONS[device], **options)

        self.init = compiled(lambda seed: learner.init(noise.key_from(seed)))
        seed = jax.device_put(np.zeros((1, 2) if stacked else 2, np.uint32), self.device)
        self.shapes = self.init.eval_shape(seed)
        """Those of the state."""
        self.unflatten = functools.partial(jax.tree.unflatten, jax.tree.structure(self.shapes))
        # A step takes and gives the state as a list of arrays: rebuilding named tuples would slow each call.
        self.step = {
            mode: compiled(functools.partial(self._step, mode=mode), donate_argnums=0)
            for mode in ("learn", "record", "evaluate")
        }

    def _step(self, leaves: list[Array], record: Array, mode: Mode) -> tuple[list[Array], Array]:
        fields = []
        for dtype, offset, *_ in (self.record.fields or {}).values():
            raw = lax.slice(record, (offset,), (offset + dtype.itemsize,))
            if dtype.base.itemsize > 1:
                raw = raw.reshape(-1, dtype.base.itemsize)
            field = raw != 0 if dtype.base == jnp.bool else lax.bitcast_convert_type(raw, dtype.base)
            fields.append(field.reshape(dtype.shape))
        state, percept = self.unflatten(leaves), Percept(*fields)
        if mode == "evaluate":
            return leaves, self.learner.values(state, percept.observation)
        state, values = self.learner.step(state, percept, mode == "learn")
        return jax.tree.leaves(state), values


# Equal learners share their compiled code.
program: Callable[..., Program] = functools.lru_cache(maxsize=16)(Program)


class CompiledLearner:
    """One value learner and its state on a device. Each `step` is one compiled call."""

    def __init__(self, learner: ValueLearner, seed: int, device: str = "cpu") -> None:
        self.learner, self.device = learner, device
        self.frozen = self.evaluating = False
        self.calls = 0
        self.borrower: Callable[[], Any] | None = None
        """While a `Lockstep` holds the state, the way to read it."""
        self._program = program(learner, device, False)
        # The state is there twice while it is saved.
        devices.require_memory(2 * size_in_bytes(self._program.shapes), device, "the agent, with its replay,")
        words = np.random.SeedSequence(seed).generate_state(2)
        self.state = self._program.init(jax.device_put(words, self._program.device))

    @property
    def state(self) -> Any:
        """The learner's pytree. Its arrays are given up to the next `step`."""
        return self.borrower() if self.borrower else self._program.unflatten(self._leaves)

    @state.setter
    def state(self, state: Any) -> None:
        self._leaves, self.borrower = jax.tree.leaves(state), None

    def lend(self, reader: Callable[[], Any]) -> None:
        """Give the state up to a `Lockstep`, until it is next set."""
        self._leaves, self.borrower = [], reader

    def step(self, observation: Any, action: int, reward: float, ending: int = GOES_ON) -> np.ndarray:
        """Learn from a `Percept`, given by its fields, and return each action's value for its observation."""
        if self.borrower:
            self.state = self.borrower()
        record = np.array([(observation, action, reward, ending)], self._program.record).view(np.uint8)
        self._leaves, values = self._program.step[self.count_call()](self._leaves, record)
        return np.asarray(values)

    def count_call(self) -> Mode:
        """Count one call, and tell what it does."""
        if self.evaluating:
            return "evaluate"
        self.calls += 1
        return "learn" if not self.frozen and self.learner.update_due(self.calls - 1) else "record"

    def get_state(self) -> dict[str, Any]:
        return {"calls": self.calls, **saving.save(self.state)}

    def set_state(self, state: dict[str, Any]) -> None:
        self.state, self.calls = saving.restore(self.state, state, self._program.device), state["calls"]


def size_in_bytes(tree: Any) -> int:
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))
