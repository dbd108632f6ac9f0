"""How the commands' time and memory grow with the job."""

from collections.abc import Iterator

from experiments.benchmark.bench import PATIENT, Bench, Finished
from experiments.benchmark.figures import Figure, rounded, tenfold

# The allocator's noise, over a process's whole memory.
FLAT = 1.05


def scaling(bench: Bench) -> Iterator[Figure]:
    """Ten times the steps, seeds and tasks, whole process."""
    for agent, usual in (("controller", 12_000), ("silent", 500_000)):  # The replay is full at 10,000.
        steps = bench.sized(usual)
        flags = "--agent", agent, *PATIENT, "--max-steps"
        small, large = (bench.warm("curriculum", *flags, count) for count in (steps, 10 * steps))
        work = f"`{agent}`, {steps:,} steps and ten times that"
        yield tenfold(work, small.seconds, large.seconds)
        measured = f"{small.megabytes:,.0f} MB, then {large.megabytes:,.0f} MB"
        yield Figure(work, measured, large.megabytes / small.megabytes, "times the peak memory", at_most=FLAT)

    grid = "--agents", "controller", "--workers", 1, "--max-steps", bench.sized(2000), "--seeds"
    yield _compare(
        "a sweep of 2 seeds, and of 20", [bench.command("sweep", *grid, *range(n)) for n in (2, 20)]
    )
    tasks = ["curriculum"] if bench.size >= 1 else ["micro4"]
    runs = [bench.command("curriculum", "--agent", "expert", "--tasks", *tasks * count) for count in (1, 10)]
    yield _compare("`expert` through the tasks once, and ten times", runs)


def commands(bench: Bench) -> Iterator[Figure]:
    """Each of the other commands, at a usual size and at ten times that."""
    tasks = "curriculum" if bench.size >= 1 else "micro4"

    def over_seeds(name: str, *flags: object) -> list[Finished]:
        return [bench.command(name, "--agents", "expert", *flags, "--seeds", *range(n)) for n in (2, 20)]

    sweeps = over_seeds("sweep", "--tasks", tasks)
    yield _compare("`sweep` of `expert`, 2 seeds and 20", sweeps)
    for name in ("report", "measures"):
        runs = [bench.python("-m", f"experiments.{name}", sweep.folder / "out") for sweep in sweeps]
        yield _compare(f"`{name}` of those sweeps", runs)
    for name in ("graduality", "forgetting"):
        yield _compare(
            f"`{name}` of `expert`, 2 seeds and 20", over_seeds(name, "--tasks", "micro1..micro5.2")
        )
    lines = bench.sized(2000)
    games = [bench.python("-m", "experiments.play", typed="a\n" * count) for count in (lines, 10 * lines)]
    yield _compare(f"`play`, {lines:,} answers and ten times that", games)


def workers(bench: Bench) -> Iterator[Figure]:
    """A sweep on two workers, against one."""
    flags = "--agents", "controller", "--seeds", *range(8), "--max-steps", bench.sized(8000), "--workers"
    two, one = bench.warm("sweep", *flags, 2).seconds, bench.command("sweep", *flags, 1).seconds
    measured = f"{rounded(two)} s; on one {rounded(one)} s"
    yield Figure(
        "8 seeds of `controller` on two workers", measured, one / two, "times as fast as on one", 1.7
    )


def _compare(work: str, runs: list[Finished]) -> Figure:
    small, large = runs
    note = f"; {small.megabytes:,.0f} MB, then {large.megabytes:,.0f} MB"
    return tenfold(work, small.seconds, large.seconds, note)
