"""The host's side of a value learner: compilation, donation, growth and saved state."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from agents import devices
from agents.values import noise
from agents.values.learner import GOES_ON, Growing, Percept, ValueLearner

NEVER = 2**62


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
        """Those of the first state."""
        self.unflatten = functools.partial(jax.tree.unflatten, jax.tree.structure(self.shapes))
        # A step takes and gives the state as a list of arrays: rebuilding named tuples would slow each call.
        self.step = {
            learn: compiled(functools.partial(self._step, learn=learn), donate_argnums=0)
            for learn in (False, True)
        }
        if isinstance(learner, Growing):
            self.grow = compiled(learner.grow)
            self._spare = compiled(learner.spare)

    def make_room(self, leaves: list[Array]) -> tuple[list[Array], int]:
        """The state, grown if it has to be, and how many calls are sure to fit in it."""
        if not isinstance(self.learner, Growing):
            return leaves, NEVER
        state = self.unflatten(leaves)
        while (spare := int(np.asarray(self._spare(state)).min())) <= 0:
            state = self.grow(state)
        return jax.tree.leaves(state), spare

    def _step(self, leaves: list[Array], record: Array, learn: bool) -> tuple[list[Array], Array]:
        fields = []
        for dtype, offset, *_ in (self.record.fields or {}).values():
            raw = lax.slice(record, (offset,), (offset + dtype.itemsize,))
            if dtype.base.itemsize > 1:
                raw = raw.reshape(-1, dtype.base.itemsize)
            field = raw != 0 if dtype.base == jnp.bool else lax.bitcast_convert_type(raw, dtype.base)
            fields.append(field.reshape(dtype.shape))
        state, values = self.learner.step(self.unflatten(leaves), Percept(*fields), learn)
        return jax.tree.leaves(state), values


# Equal learners share their compiled code.
program: Callable[..., Program] = functools.lru_cache(maxsize=16)(Program)


class CompiledLearner:
    """One value learner and its state on a device. Each `step` is one compiled call."""

    def __init__(self, learner: ValueLearner, seed: int, device: str = "cpu") -> None:
        self.learner, self.device = learner, device
        self.frozen = False
        self.calls = 0
        self.borrower: Callable[[], Any] | None = None
        """While a `Lockstep` holds the state, the way to read it."""
        self._program = program(learner, device, False)
        devices.require_memory(size_in_bytes(self._program.shapes), device, "the network and its replay")
        words = np.random.SeedSequence(seed).generate_state(2)
        self.state = self._program.init(jax.device_put(words, self._program.device))

    @property
    def state(self) -> Any:
        """The learner's pytree. Its arrays are given up to the next `step`."""
        return self.borrower() if self.borrower else self._program.unflatten(self._leaves)

    @state.setter
    def state(self, state: Any) -> None:
        self._leaves, self._spare, self.borrower = jax.tree.leaves(state), 0, None

    def lend(self, reader: Callable[[], Any]) -> None:
        """Give the state up to a `Lockstep`, until it is next set."""
        self._leaves, self._spare, self.borrower = [], 0, reader

    def step(self, observation: Any, action: int, reward: float, ending: int = GOES_ON) -> np.ndarray:
        """Learn from a `Percept`, given by its fields, and return each action's value for its observation."""
        if not self._spare:
            self._leaves, self._spare = self._program.make_room(jax.tree.leaves(self.state))
            self.borrower = None
        self._spare -= 1
        record = np.array([(observation, action, reward, ending)], self._program.record).view(np.uint8)
        self._leaves, values = self._program.step[self.count_call()](self._leaves, record)
        return np.asarray(values)

    def count_call(self) -> bool:
        """Count one call, and tell whether it makes an update."""
        self.calls += 1
        return not self.frozen and self.learner.update_due(self.calls - 1)

    def get_state(self) -> dict[str, Any]:
        """The count of calls, and a copy of each array under its path in the pytree."""
        arrays = {path: np.array(leaf) for path, leaf in _by_path(self.state).items()}
        return {"calls": self.calls, "arrays": arrays}

    def set_state(self, state: dict[str, Any]) -> None:
        saved = state["arrays"]
        shapes = self._program.shapes
        while isinstance(self.learner, Growing) and size_in_bytes(shapes) < size_in_bytes(saved):
            smaller, shapes = shapes, jax.eval_shape(self.learner.grow, shapes)
            if size_in_bytes(shapes) == size_in_bytes(smaller):
                break
        wanted = _by_path(shapes)
        for path in sorted(wanted.keys() | saved.keys()):
            found, needed = (_describe(arrays.get(path)) for arrays in (saved, wanted))
            if found != needed:
                raise ValueError(f"the saved agent has other settings: its {path} is {found}, not {needed}")
        # On a CPU, device_put may share the caller's memory, which the next step would overwrite.
        leaves = [np.array(saved[path]) for path in wanted]
        self.state = self._program.unflatten(jax.device_put(leaves, self._program.device))
        self.calls = state["calls"]


def _by_path(tree: Any) -> dict[str, Any]:
    leaves = jax.tree.leaves_with_path(tree)
    return {jax.tree_util.keystr(path, simple=True, separator="/"): leaf for path, leaf in leaves}


def size_in_bytes(tree: Any) -> int:
    return sum(leaf.size * leaf.dtype.itemsize for leaf in jax.tree.leaves(tree))


def _describe(array: Any) -> str:
    return "missing" if array is None else f"{array.dtype}{list(array.shape)}"
