"""The versions of `dqn`."""

import numpy as np

from agents.schemas import Migration, Saved, Schema
from agents.values import migrations as parts


def _state_2(state: Saved) -> Saved:
    old = state["values"]["arrays"]
    seen, rows = old["replay/rows/o_t"], parts.replayed(old, "o_t")
    rows = rows[max(0, len(rows) - (len(seen) - 1) // 2) :]  # A step now takes two places.
    first, action, reward, discount, last = (
        old[f"replay/rows/{name}"][rows] for name in ("o_tm1", "a_tm1", "r_t", "discount_t", "o_t")
    )
    arrays = {
        **parts.network(old, "params/params/", "weights/params/", "values", seen),
        **parts.network(old, "target/params/", "target/", "values", seen),
        # A mean of 0 and a spread of 1 leave the network's outputs as they are.
        "weights/moments/second": np.ones((), np.float32),
        "weights/moments/weight": np.ones((), np.float32),
        "seed": old["seed"],
    }
    ending = np.where(discount > 0, parts.TRUNCATED, parts.TERMINATED)
    return parts.host(state, arrays, parts.episodes(first, action, reward, ending, last))


SCHEMA = Schema(
    Migration(
        _state_2,
        lambda old: old | parts.SETTINGS | {"horizon": 1},
        "It keeps its networks and its latest steps, and now learns by double Q-learning.",
    )
)
