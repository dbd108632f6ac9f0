"""The format's versions, and the pure functions that lead from each to the next.

They cover what a run saves. What an agent saves has versions of its own: see `agents.schemas`.
"""

import collections
from collections.abc import Callable
from pathlib import Path
from typing import Any

import env
from experiments.cli.errors import BadInput, NewerFormat

Saved = dict[str, Any]


def _to_version_2(saved: Saved) -> Saved:
    """Version 2 says what code made a run, and counts mistakes and the answers that each mini-task wanted."""
    seed, added = saved["settings"]["seed"], {}
    for key in saved.keys() & {"tasks", "tallies"}:  # Of a result, and of a checkpoint.
        added[key] = [_with_mistakes(_with_answers(row, saved[key], seed)) for row in saved[key]]
    if "tasks" in added:
        added["tasks"] = [row | env.chance.fields(row) for row in added["tasks"]]
    if "ALE/" in saved["settings"].get("env", ""):  # Version 1 took an Atari game as it came.
        added["settings"] = saved["settings"] | {"preprocess": False}
    return saved | {"agent_version": 1, "fingerprint": {}, "changes": [], **added}


def _with_answers(row: Saved, rows: list[Saved], seed: int) -> Saved:
    """A mini-task's instance has one question, which the seed fixes, so they are drawn again."""
    name, answers = row["name"], []
    if name in env.GROUPS["mini"]:
        earlier = sum(other["name"] == name and other["position"] < row["position"] for other in rows)
        ask, draws = env.find_task(name).ask, env.Draws(seed, name, earlier)
        answers = [next(ask(draws.start(number))).answer for number in range(row["questions"])]
    return row | {"answers": dict(collections.Counter(answers))}


def _with_mistakes(row: Saved) -> Saved:
    """Those before a pass are known unless a scheduler came back to the task."""
    mistakes = row["questions"] - row["right"] if row["steps_to_pass"] == row["steps"] else None
    return row | {"mistakes_to_pass": mistakes}


MIGRATIONS: tuple[Callable[[Saved], Saved], ...] = (_to_version_2,)
FORMAT_VERSION = 1 + len(MIGRATIONS)


def require_version(path: Path, version: object) -> None:
    if type(version) is not int or version < 1:
        raise BadInput(f"{path} is damaged: its format version is {version!r:.40}")
    if version > FORMAT_VERSION:
        raise NewerFormat(
            f"{path} has format version {version}, newer than this release's {FORMAT_VERSION}; "
            "upgrade commai-curriculum"
        )


def upgraded(saved: Saved, version: int) -> Saved:
    """A result, a failure or a checkpoint of that version, in today's layout."""
    for migration in MIGRATIONS[version - 1 :]:
        saved = migration(saved)
    return saved


def with_tensors(state: Any) -> Any:
    """Version 1 saved PyTorch's tensors as NumPy arrays. This is for a learner that does not take those."""
    import numpy as np
    import torch

    if isinstance(state, dict):
        return {key: with_tensors(value) for key, value in state.items()}
    if isinstance(state, list | tuple):
        return type(state)(map(with_tensors, state))
    return torch.from_numpy(state) if isinstance(state, np.ndarray) else state
