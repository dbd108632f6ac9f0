"""A value learner's state as plain data, whose size follows what is in use.

`arrays` holds each array under its path in the pytree. A large one is cut off after its last number that is
not 0, and `shapes` then holds its whole shape. A migration may give None for a shape that it does not know,
and may set `partial` so that the arrays it leaves out keep their first values.
"""

from typing import Any

import jax
import numpy as np

LEAST_CUT_BYTES = 2**16


def save(state: Any) -> dict[str, Any]:
    arrays, shapes = {}, {}
    for path, leaf in _by_path(state).items():
        whole = np.asarray(leaf)
        arrays[path] = np.array(whole if whole.nbytes < LEAST_CUT_BYTES else _in_use(whole))
        if arrays[path].shape != whole.shape:
            shapes[path] = list(whole.shape)
    return {"arrays": arrays, "shapes": shapes} if shapes else {"arrays": arrays}


def restore(state: Any, saved: dict[str, Any], device: Any) -> Any:
    """The pytree like `state` that holds what was saved."""
    leaves, arrays, shapes = _by_path(state), saved["arrays"], saved.get("shapes", {})
    for path in sorted(arrays.keys() if saved.get("partial") else arrays.keys() | leaves.keys()):
        array: Any
        array, leaf = arrays.get(path), leaves.get(path)
        found, needed = _describe(array, shapes.get(path)), _describe(leaf)
        if shapes.get(path, ()) is None and leaf is not None:
            found = _describe(array, np.maximum(array.shape, leaf.shape).tolist())
        if found != needed:
            raise ValueError(f"the saved agent has other settings: its {path} is {found}, not {needed}")
    for path, array in arrays.items():
        # Always a copy: on a CPU the device may share this memory, and the next step overwrites it.
        whole = np.zeros(leaves[path].shape, array.dtype)
        whole[tuple(map(slice, array.shape))] = array
        leaves[path] = jax.device_put(whole, device)
    return jax.tree.unflatten(jax.tree.structure(state), leaves.values())


def _in_use(array: np.ndarray) -> np.ndarray:
    """Along its longest axis."""
    axis = int(np.argmax(array.shape))
    bits = array.view(f"u{array.itemsize}")  # -0.0 is kept.
    used = np.flatnonzero(bits.max(tuple(set(range(array.ndim)) - {axis})))
    return array[(slice(None),) * axis + (slice(used.max(initial=-1) + 1),)]


def _by_path(tree: Any) -> dict[str, Any]:
    leaves = jax.tree.leaves_with_path(tree)
    return {jax.tree_util.keystr(path, simple=True, separator="/"): leaf for path, leaf in leaves}


def _describe(array: Any, shape: list[int] | None = None) -> str:
    return "missing" if array is None else f"{array.dtype}{shape or list(array.shape)}"
