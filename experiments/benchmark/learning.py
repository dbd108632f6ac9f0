"""The agents' speed, beside the published controller in PyTorch."""

import importlib.util
import os
import statistics
from collections.abc import Iterator
from typing import Any

import agents
from experiments.benchmark.bench import PATIENT, Bench, Finished
from experiments.benchmark.figures import Figure, growth, rounded, tenfold

SEEDS = (1000, 1001, 1002)
GAME = "ALE/Pong-v5"
BARE_IMPORT = "import jax, flax.linen, optax"


def controller(bench: Bench) -> Iterator[Figure]:
    """`controller` over 40,000 steps, whole process."""
    steps = bench.sized(40_000)
    flags = "--agent", "controller", *PATIENT, "--max-steps", steps
    done, baseline = bench.beside_baseline(lambda: bench.warm("curriculum", *flags))
    yield rate(f"`controller`, whole process, {steps:,} steps", steps / done.seconds, baseline, at_least=3)


def gradual(bench: Bench) -> Iterator[Figure]:
    """`gradual` through all 46 tasks, whole process: the median of three seeds."""
    flags = "--agent", "gradual", *_limit(bench)
    runs, baseline = bench.beside_baseline(
        lambda: [bench.warm("curriculum", *flags, "--seed", seed) for seed in SEEDS]
    )
    seconds = statistics.median(run.seconds for run in runs)
    passed = min(sum(task["passed"] for task in run.result["tasks"]) for run in runs)
    measured = f"{rounded(seconds)} s; each seed passed {passed} tasks or more"
    ratio = baseline and seconds * baseline
    yield Figure("`gradual`, whole process, all tasks", measured, ratio, "baseline steps", at_most=10_000)


def schooled(bench: Bench) -> Iterator[Figure]:
    """`gradual` at school, whole process, and from there on the exam."""
    limit = _limit(bench)
    school = bench.warm("curriculum", "--agent", "gradual", "--tasks", "school", "--seed", SEEDS[0], *limit)
    yield Figure("school", _passed(school), school.seconds / 60, "minutes", at_most=1)

    flags = "--agent-from", school.folder / "out", "--seed", SEEDS[0], *limit
    exam, baseline = bench.beside_baseline(
        lambda: bench.command("exam", *bench.exam, "--no-school", *flags).result
    )
    problems = len(exam["problems"])
    seconds = sum(exam["cpu_seconds"].values()) / max(problems, 1)
    work = f"an exam problem, mean of {problems:,} in {', '.join(map(os.path.basename, exam['files']))}"
    yield Figure(
        work,
        f"{rounded(seconds)} s of CPU time",
        baseline and seconds * baseline,
        "baseline steps",
        at_most=3500,
    )


def library(bench: Bench) -> Iterator[Figure]:
    """`gradual` after school on two towers, with a probe at the end. The larger takes most of an hour."""
    shared = "--seed", SEEDS[0], *_limit(bench)
    school = bench.command("curriculum", "--agent", "gradual", "--tasks", "school", *shared)
    lesson = "--success-threshold", 1, "--patience", 2_000, "--skip-stuck", "--probe-at-end", *shared
    widths, runs = bench.sizes(20, least=4), []
    for width in widths:
        tower = "--tasks", f"tower(depth=5,width={width})"
        runs.append(bench.command("curriculum", "--agent-from", school.folder / "out", *lesson, *tower))
    work, measured = f"a tower of {5 * widths[0]:,} commands", ", then ".join(map(_passed, runs))
    yield Figure(work, measured, runs[1].seconds / runs[0].seconds, "times the time", at_most=20)
    for width, run in zip(widths, runs, strict=True):
        result = run.result
        if result["probes"] and (passed := [task["position"] for task in result["tasks"] if task["passed"]]):
            accuracy = statistics.mean(result["probes"][-1]["accuracy"][place] for place in passed)
            work, measured = f"those passed of {5 * width:,}, at the end", f"{run.megabytes:,.0f} MB in all"
            yield Figure(work, measured, 100 * accuracy, "% right")


def _limit(bench: Bench) -> tuple[str | int, ...]:
    return ("--max-steps", bench.sized(100_000)) if bench.size < 1 else ()


def nec(bench: Bench) -> Iterator[Figure]:
    """`nec` on CartPole with an update every step, whole process."""
    steps = bench.sized(50_000)
    flags = "--agent", "nec", "--env", "CartPole-v1", "--update-period", 1, "--max-steps", steps
    bench.command("control", *flags)  # Each size of the growing memory is compiled once.
    done, baseline = bench.beside_baseline(lambda: bench.command("control", *flags))
    yield rate(
        f"`nec` on CartPole, whole process, {steps:,} steps", steps / done.seconds, baseline, at_least=3
    )


def start(bench: Bench) -> Iterator[Figure]:
    """A whole run of one step with a warm compile cache: the best of five."""
    names, rounds = ("controller", "gradual"), []
    for _ in range(6):  # The first fills the cache.
        runs = [bench.command("curriculum", "--agent", name, "--max-steps", 1) for name in names]
        rounds.append([done.seconds for done in (bench.python("-c", BARE_IMPORT), *runs)])
    bare, *starts = map(min, zip(*rounds[1:], strict=True))
    for name, seconds in zip(names, starts, strict=True):
        measured = f"{rounded(seconds)} s; `{BARE_IMPORT}` {rounded(bare)} s"
        yield Figure(
            f"start to first step, `{name}`", measured, seconds / bare, "times the import", at_most=1.5
        )


def each_agent(bench: Bench) -> Iterator[Figure]:
    """Each agent through Python, and in Gymnasium through the command line, and over ten times the steps."""
    steps, _ = counts = bench.sizes(2000)
    variants: dict[str, tuple[str, dict[str, Any]]] = {f"`{name}`": (name, {}) for name in agents.SETTINGS}
    variants["`controller` in float32"] = "controller", {"mixed_precision": False}

    def measure() -> dict[str, list[float]]:
        timings = {
            f"{label} through Python": [bench.in_process("agent_steps", name, n, settings)[0] for n in counts]
            for label, (name, settings) in variants.items()
        }
        for name in agents.CONTROL_SETTINGS:
            runs = [bench.command("control", "--agent", name, "--max-steps", n) for n in (counts[1], *counts)]
            timings[f"`{name}` on CartPole, whole process"] = [done.seconds for done in runs[1:]]
        return timings

    timings, baseline = bench.beside_baseline(measure)
    for work, (small, large) in timings.items():
        yield rate(f"{work}, {counts[1]:,} steps", counts[1] / large, baseline)
        yield tenfold(f"{work}, {steps:,} steps", small, large)


def atari(bench: Bench) -> Iterator[Figure]:
    """Pong through the command line, whole process, beside the bare game. It needs the extra `atari`."""
    if importlib.util.find_spec("ale_py") is None:
        return
    counts = bench.sizes(2000)
    bare, _ = bench.in_process("bare_game", GAME, counts[1])
    for name in agents.CONTROL_SETTINGS:
        flags = "--agent", name, "--env", GAME, "--max-steps"
        bench.command("control", *flags, counts[0])  # Fills the compile cache.
        small, large = (bench.command("control", *flags, count) for count in counts)
        whole, alone = (rounded(seconds / counts[1] * 1e3) for seconds in (large.seconds, bare))
        measured = f"{whole} ms a step; the game {alone} ms"
        yield Figure(f"`{name}`, {counts[1]:,} steps", measured, large.seconds / bare, "times the bare game")
        yield growth(f"`{name}`, {counts[0]:,} steps", [small, large])


def memory(bench: Bench) -> Iterator[Figure]:
    """`nec` on CartPole with 10,000, 100,000 and 500,000 entries for each action."""
    sizes = [max(1000, bench.sized(entries)) for entries in (10_000, 100_000, 500_000)]
    for entries in sizes:  # Compiling takes more memory than a small run.
        bench.in_process("full_memory", entries, 1)
    timings = [bench.in_process("full_memory", entries, bench.sized(500)) for entries in sizes]
    (least_seconds, _), least_peak = timings[0]
    for entries, ((seconds, megabytes), peak) in zip(sizes, timings, strict=True):
        work = f"`nec` with {entries:,} entries an action"
        limit = entries / sizes[0] if entries > sizes[0] else None
        of_least = f"times that of {sizes[0]:,}"
        measured = f"{rounded(seconds * 1e3)} ms a step"
        yield Figure(f"{work}: time", measured, seconds / least_seconds, of_least, at_most=limit)
        measured = f"{rounded(megabytes)} MB of entries; the process {peak:,.0f} MB"
        yield Figure(f"{work}: memory", measured, peak / least_peak, of_least, at_most=limit)


def batched(bench: Bench) -> Iterator[Figure]:
    """Eight seeds of `controller` in lockstep, whole process."""
    steps = bench.sized(2000)
    speed, baseline = bench.beside_baseline(lambda: batched_rate(bench, 8, steps))
    yield rate(f"`sweep --batched`, 8 seeds of `controller`, {steps:,} steps each", speed, baseline)


def batched_rate(bench: Bench, seeds: int, steps: int, workers: int = 1) -> float:
    """Steps a second in all. Each worker has `seeds` lanes."""
    grid = "--agents", "controller", "--seeds", *range(workers * seeds), "--workers", workers
    done = bench.warm("sweep", *grid, "--batched", "--lanes", seeds, *PATIENT, "--max-steps", steps)
    return workers * seeds * steps / done.seconds


def _passed(run: Finished) -> str:
    tasks = run.result["tasks"]
    passed = sum(task["passed"] for task in tasks)
    return f"{rounded(run.seconds)} s with {passed:,} of {len(tasks):,} tasks passed"


def rate(work: str, speed: float, baseline: float | None, at_least: float | None = None) -> Figure:
    measured = f"{speed:,.0f} steps a second" + (f"; the baseline {baseline:,.0f}" if baseline else "")
    return Figure(work, measured, baseline and speed / baseline, "times the baseline", at_least)
