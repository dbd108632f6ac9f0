"""The teacher's speed, and that of the ways to reach it."""

import importlib.util
import shlex
import socket
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

import env
from experiments import launch
from experiments.benchmark import echo
from experiments.benchmark.bench import NEVER, PATIENT, Bench, best_of_three, empty_call, seconds_to_step
from experiments.benchmark.figures import Figure, rounded, tenfold
from experiments.settings import CurriculumSettings

TASK_STEPS = 20_000
CALLS = "empty calls a step"


def teacher(bench: Bench) -> Iterator[Figure]:
    """`Environment.step`, directly and through Gymnasium, replaying right answers on the 40 micro-tasks."""
    timings = [_replay(name, bench.sized(TASK_STEPS)) for name in env.TASKS if name.startswith("micro")]
    empty, direct, wrapped = map(statistics.geometric_mean, zip(*timings, strict=True))
    for work, seconds, target in (("`Environment.step`", direct, 13), ("`gymnasium.make`", wrapped, 33)):
        yield _in_calls(f"{work}, geometric mean of the micro-tasks", seconds, empty, target)


def tasks(bench: Bench) -> Iterator[Figure]:
    """`Environment.step` on each of the 46 tasks and of the transfer suite's 40, replaying right answers."""
    steps = bench.sizes(TASK_STEPS // 2)
    for label, names in (("curriculum", env.TASKS), ("transfer suite", env.GROUPS["transfer"])):
        timings = {name: [_replay(name, count) for count in steps] for name in names}
        ranked = sorted(names, key=lambda name: timings[name][1][1] / timings[name][1][0])
        for rank, name in (
            ("quickest", ranked[0]),
            ("median", ranked[len(ranked) // 2]),
            ("slowest", ranked[-1]),
        ):
            empty, direct, _ = timings[name][1]
            yield _in_calls(f"the {label}'s {rank} task, {name}", direct, empty)
        small, large = (
            count * sum(each[at][1] for each in timings.values()) for at, count in enumerate(steps)
        )
        yield tenfold(f"all of those, {steps[0]:,} steps each", small, large)


def loop(bench: Bench) -> Iterator[Figure]:
    """The run loop with `silent`, recording included."""
    steps = bench.sized(1_000_000)
    settings = CurriculumSettings(agent="silent", max_steps=steps, patience=NEVER)

    def measure() -> tuple[float, float]:
        empty, began = empty_call(), bench.now()
        launch.run(settings, tempfile.mkdtemp(dir=bench.folder))
        return empty, (bench.now() - began) / steps

    empty, seconds = best_of_three(measure)
    yield _in_calls("the run loop with `silent`, recording included", seconds, empty, 60)


def interfaces(bench: Bench) -> Iterator[Figure]:
    """A learner that echoes on micro7.2, through each interface, and over ten times the steps."""
    steps, _ = counts = bench.sizes(50_000)
    direct, wrapped = zip(*(best_of_three(_echo, count) for count in counts), strict=True)
    timings = {"Python": direct, "Gymnasium": wrapped}
    ways: dict[str, tuple[object, ...]] = {
        "the command line": ("--agent", f"{echo.__name__}:Echo"),
        "the 2017 class": ("--learner", f"{echo.__name__}.Echo2017"),
    }
    if importlib.util.find_spec("zmq"):
        client = shlex.join([sys.executable, "-m", echo.__name__])
        ways["ZeroMQ"] = ("--learner-cmd", client, "--learner-port", _free_port())
    for way, flags in ways.items():
        timings[f"{way}, whole process"] = tuple(
            bench.command("curriculum", *flags, *PATIENT, "--tasks", "micro7.2", "--max-steps", count).seconds
            for count in counts
        )
    for way, (small, large) in timings.items():
        yield _in_calls(f"through {way}, {10 * steps:,} steps", large / (10 * steps), empty_call())
        yield tenfold(f"through {way}, {steps:,} steps", small, large)


def _in_calls(work: str, seconds: float, empty: float, at_most: int | None = None) -> Figure:
    measured = f"{seconds * 1e9:,.0f} ns a step; an empty call {rounded(empty * 1e9)} ns"
    return Figure(work, measured, seconds / empty, CALLS, at_most=at_most)


def _both(task: str) -> tuple[env.Environment, Any]:
    import gymnasium

    wrapped = gymnasium.make("env:CommAI-v0", tasks=[task], success_threshold=NEVER)
    return env.Environment([task], success_threshold=NEVER), wrapped


def _replay(task: str, steps: int) -> list[float]:
    """The seconds of an empty call, a direct step and a step through Gymnasium."""
    direct, wrapped = _both(task)
    expert, replies = env.Expert(direct), []
    inputs = direct.reset(), 0
    for _ in range(steps):
        replies.append(expert.step(*inputs))
        inputs = direct.step(replies[-1])

    def measure() -> list[float]:
        direct.reset()
        wrapped.reset(seed=0)
        return [empty_call(steps), *(seconds_to_step(each, replies) / steps for each in (direct, wrapped))]

    return best_of_three(measure)


def _echo(steps: int) -> tuple[float, float]:
    """The seconds of a learner's own loop, directly and through Gymnasium."""
    (direct, wrapped), learner = _both("micro7.2"), echo.Echo()
    byte, reward, began = direct.reset(), 0, time.thread_time()
    for _ in range(steps):
        byte, reward = direct.step(learner.step(byte, reward))
    byte, reward, between = wrapped.reset(seed=0)[0], 0, time.thread_time()
    for _ in range(steps):
        byte, reward, _, _, _ = wrapped.step(learner.step(byte, reward))
    return between - began, time.thread_time() - between


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
