"""The first and the last exchanges of each task in a run."""

import collections
import itertools
from typing import NamedTuple

import env
from experiments.cli.errors import BadInput
from experiments.records import Record, Steps
from experiments.storage.folder import TRANSCRIPT
from experiments.storage.logs import STEP_BYTES, transcript_blocks

WIDTH = 120


class Excerpt(NamedTuple):
    start: int
    lines: list[str]
    """Teacher, learner and reward, with one character for each step."""


class TaskExchanges(NamedTuple):
    row: dict
    excerpts: list[Excerpt]


def of(run: Record) -> list[TaskExchanges]:
    spans = _spans(run)
    windows = sorted({window for each in spans.values() for window in each})
    excerpts = dict(zip(windows, _cut(run, windows), strict=True))
    return [
        TaskExchanges(row, [excerpts[window] for window in spans[row["position"]]])
        for row in run.result["tasks"]
        if row["position"] in spans
    ]


def _spans(run: Record) -> dict[int, list[tuple[int, int]]]:
    """For each task, the steps to show. They do not overlap."""
    rows = run.result["tasks"]
    first: dict[int, tuple[int, int]] = {}
    last = {}
    if getattr(run.settings, "task_scheduler", "consecutive") == "consecutive":
        ends = itertools.accumulate(row["steps"] for row in rows)
        first = last = {
            row["position"]: (end - row["steps"], end) for row, end in zip(rows, ends, strict=True)
        }
    else:
        for instance in run.instances():
            last[instance.position] = instance.start, instance.start + instance.steps
            first.setdefault(instance.position, last[instance.position])
    spans = {}
    for position, (start, stop) in first.items():
        opening = start, min(stop, start + WIDTH)
        closing = max(last[position][0], last[position][1] - WIDTH, opening[1]), last[position][1]
        spans[position] = [window for window in (opening, closing) if window[0] < window[1]]
    return spans


def _cut(run: Record, windows: list[tuple[int, int]]) -> list[Excerpt]:
    """Read the transcript once. The windows are in order."""
    parts = [bytearray() for _ in windows]
    waiting = collections.deque(zip(windows, parts, strict=True))
    done = 0
    for block in transcript_blocks(run.path, windows[-1][1] if windows else 0):
        end = done + len(block) // STEP_BYTES
        while waiting and waiting[0][0][0] < end:
            (start, stop), part = waiting[0]
            part += block[max(start - done, 0) * STEP_BYTES : (stop - done) * STEP_BYTES]
            if stop > end:
                break
            waiting.popleft()
        done = end
    excerpts = []
    for (start, _), part in zip(windows, parts, strict=True):
        steps = Steps.unpack(part)
        if not set(steps.rewards) <= {-1, 0, 1}:
            raise BadInput(f"{run.path / TRANSCRIPT} is damaged: it holds no dialogue")
        excerpts.append(
            Excerpt(start, env.format_dialogue(steps.teacher, steps.learner, steps.rewards).splitlines())
        )
    return excerpts
