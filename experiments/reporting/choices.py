"""Which model the controller chose, as time went by within each task."""

from typing import NamedTuple

import numpy as np

from experiments.measures import passing
from experiments.measures.groups import Group
from experiments.records import Record

SLICES = 120
"""In all. Each task has two at least."""
MOST_TASKS = 100
MOST_MODELS = 10


class Choices(NamedTuple):
    models: list[str]
    tasks: list[str]
    shares: np.ndarray
    """[models, tasks * slices], averaged over the seeds that reached each task."""


def of(group: Group) -> Choices | None:
    """Seeds take different times, so each task's steps are cut into the same number of slices."""
    models = next((names for run in group.runs if (names := run.result.get("model_names"))), None)
    runs = [run for run in group.runs if run.result["steps"] and run.result.get("model_names") == models]
    if not models or not runs:
        return None
    lengths = [[row["steps"] for row in run.result["tasks"]] for run in runs]
    reached = max(map(len, lengths))
    tasks = [entry.label for entry in passing.entries(group.runs)][:reached]
    if group.settings.task_scheduler != "consecutive" or not 0 < reached <= MOST_TASKS:
        lengths, tasks = [[run.result["steps"]] for run in runs], ["the whole run"]
    slices = max(2, min(SLICES // len(tasks), min(map(min, lengths))))
    shares = np.zeros((len(tasks) * slices, len(models)))
    for run, steps in zip(runs, lengths, strict=True):
        counts = _counts(run, steps, slices)[:, : len(models)]
        shares[: len(counts)] += counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
    if len(models) <= MOST_MODELS:
        return Choices(models, tasks, shares.T)
    kept = np.sort(np.argsort(-shares.sum(axis=0), kind="stable")[: MOST_MODELS - 1])
    others = np.delete(shares, kept, axis=1).sum(axis=1)
    return Choices([*(models[n] for n in kept), "the others"], tasks, np.vstack([shares.T[kept], others]))


def _counts(run: Record, lengths: list[int], slices: int) -> np.ndarray:
    """How often each model was chosen in each slice: [tasks * slices, 256]."""
    starts = np.cumsum([0, *lengths[:-1]])
    edges = (starts[:, None] + np.array(lengths)[:, None] * np.arange(slices) // slices).ravel()
    counts = np.zeros(len(edges) * 256, int)
    done = 0
    for block in run.blocks():
        chosen = np.frombuffer(block.models, np.uint8)
        bounds = np.clip(np.append(edges, done + len(chosen)) - done, 0, len(chosen))
        counts += np.bincount(
            np.repeat(np.arange(len(edges)) * 256, np.diff(bounds)) + chosen, None, len(counts)
        )
        done += len(chosen)
    return counts.reshape(-1, 256)
