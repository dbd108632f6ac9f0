"""The versions of `nec`."""

import numpy as np

from agents.schemas import Migration, Saved, Schema
from agents.values import migrations as parts

MANY_TIMES = -(2**30)
"""As version 2 has it."""


def settings_2(old: Saved) -> Saved:
    """Those under which the encoder and the memory give the values that they gave."""
    added = {"hidden": 0, "optimiser": "rmsprop", "prior": "zero", "count_visits": False, "optimism": 0.0}
    # Rehearsal now takes its returns along a segment, which this lambda cuts to about their old length.
    trace = 1 - 1 / old["horizon"] if old["rehearsal"] else 1.0
    return old | parts.SETTINGS | added | {"trace": trace, "segments": 1, "anchor": 0.0}


def state_2(state: Saved) -> Saved:
    old = state["values"]["arrays"]
    count, seen = old["memory/count"], old["replay/rows/observation"]

    def by_place(array: np.ndarray) -> np.ndarray:
        """From [actions, ..., slots]."""
        return np.moveaxis(array[..., : count.max()], 0, -1).reshape(*array.shape[1:-1], -1)

    keys, values, hashes = (by_place(old[f"memory/{name}"]) for name in ("keys", "values", "hashes"))
    memory = {
        "memory/keys": np.concatenate([keys, np.square(keys).sum(0, keepdims=True)]),
        "memory/entries/value": values,
        "memory/entries/visits": np.ones_like(values),
        "memory/entries/hash": hashes[0],
        "memory/entries/time": np.full(len(values), MANY_TIMES, np.int32),
    }

    # The latest step that wrote to each entry is replayed as an episode whose reward is the entry's value.
    # So the encoder goes on learning from it, and its key stays fresh.
    rows = parts.replayed(old, "action")[::-1]
    places = old["replay/rows/slot"][rows] * len(count) + old["replay/rows/action"][rows]
    kept = np.sort(np.unique(places, return_index=True)[1])[: (len(seen) - 1) // 2][::-1]
    rows, places, horizon = rows[kept], places[kept], len(old["recent/rows/key"]) - 2
    timeline = parts.episodes(
        seen[rows], places % len(count), values[places], parts.TERMINATED, seen[rows], horizon
    )
    written = {"written/place": places, "written/hash": hashes[0, places], "written/target": values[places]}

    arrays = parts.network(old, "params/params/", "weights/params/", "key", seen)
    arrays |= {"memory/count": count, "seed": old["seed"]}
    return parts.host(
        state, arrays, memory | timeline | {path: each.repeat(2) for path, each in written.items()}
    )


KEEPS = "It keeps its encoder and its memory, whose nearest entries it now finds in another way."
SCHEMA = Schema(Migration(state_2, settings_2, KEEPS))
