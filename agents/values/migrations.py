"""The parts of a migration from version 1 that `nec` and `dqn` share. `saving` describes the result."""

import math
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]

GOES_ON, TERMINATED, TRUNCATED = range(3)
PLACE_WEIGHT = 0.1
"""These are as version 2 has them, whatever a later one does."""

SETTINGS = {"normalise": False, "stride": 2, "initial_epsilon": 1.0, "longest_hold": 1}
"""They give the network and the exploration of version 1."""


def host(old: dict[str, Any], arrays: Arrays, cut: Arrays) -> dict[str, Any]:
    """The agent's state, from whole `arrays` and from those that are `cut` short of their full size."""
    calls = old["values"]["calls"]
    values = {"calls": calls, "arrays": arrays | cut, "shapes": dict.fromkeys(cut), "partial": True}
    exploration = {"first_reward": None, "steps": calls, "held": 0, "hold": 0}
    return old | {"values": values, "exploration": exploration, "unit": 1.0, "underway": False}


def network(old: Arrays, source: str, target: str, output: str, observations: np.ndarray) -> Arrays:
    """The network under the path `source` as one that computes the same, with the last layer `output`."""
    layers: dict[str, Arrays] = {}
    for path in sorted(path for path in old if path.startswith(source)):
        layer, _, name = path.removeprefix(source).rpartition("/")
        layers.setdefault(layer, {})[name] = old[path]
    dense = [layers.pop(name) for name in sorted(layers) if name.startswith("MLP_0")]
    if observations.ndim == 4:
        layers["encoder/last"], dense[0] = _padded(
            layers.pop("encoder/Dense_0"), dense[0], observations, layers
        )
        if observations.dtype == np.uint8:
            first = layers.get("encoder/Conv_0", layers["encoder/last"])
            first["kernel"] = first["kernel"] / np.float32(255)
    elif "encoder/Dense_0" in layers:
        dense.insert(0, layers.pop("encoder/Dense_0"))
    layers |= {f"hidden_{number}": layer for number, layer in enumerate(dense[:-1])} | {output: dense[-1]}
    return {
        f"{target}{name}/{part}": array for name, layer in layers.items() for part, array in layer.items()
    }


def _padded(
    patches: Arrays, after: Arrays, pictures: np.ndarray, halvings: dict[str, Arrays]
) -> tuple[Arrays, Arrays]:
    """The last convolution now reaches the border and is pooled too. The layer after it ignores both."""
    sides = [math.ceil(side / 2 ** len(halvings)) for side in pictures.shape[1:3]]
    filters, size = len(patches["bias"]), [min(side, 3) for side in sides]
    kernel = np.pad(
        patches["kernel"].reshape(*size, -1, filters),
        [*((int(n < 3), int(n < 2)) for n in size), (0, 0), (0, 0)],
    )
    places = after["kernel"].reshape(*(max(side - 2, 1) for side in sides), filters, -1) / np.float32(
        PLACE_WEIGHT
    )
    places = np.pad(places, [*((int(side > 2), int(side > 1)) for side in sides), (0, 0), (0, 0)])
    rows = np.pad(places.reshape(-1, places.shape[-1]), [(filters, 0), (0, 0)])
    return patches | {"kernel": kernel}, after | {"kernel": rows}


def replayed(old: Arrays, column: str) -> np.ndarray:
    """The places of the old replay's rows, the oldest first."""
    capacity, written = len(old[f"replay/rows/{column}"]) - 1, int(old["replay/written"])
    return np.arange(max(0, written - capacity), written) % capacity


def episodes(
    first: np.ndarray, action: Any, reward: Any, ending: Any, last: np.ndarray, idle: int = 0
) -> Arrays:
    """A timeline with an episode of one step for each row, and then `idle` calls that make no step."""

    def column(start: Any, end: Any, dtype: Any, rest: int = 0) -> np.ndarray:
        rows = np.full((2 * len(first) + idle, *np.shape(start)[1:]), rest, dtype)
        rows[: 2 * len(first) : 2], rows[1 : 2 * len(first) : 2] = start, end
        return rows

    size = math.prod(first.shape[1:])
    return {
        "timeline/steps/frame": column(first.reshape(-1, size), last.reshape(-1, size), first.dtype),
        "timeline/steps/action": column(0, action, np.int32),
        "timeline/steps/reward": column(0, reward, np.float32),
        "timeline/steps/ending": column(GOES_ON, ending, np.int32, TRUNCATED),
        "timeline/time": np.array(2 * len(first) + idle, np.int32),
    }
