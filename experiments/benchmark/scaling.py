"""How the commands' time and memory grow with the job."""

from collections.abc import Iterator

from experiments.benchmark.bench import PATIENT, Bench, Finished
from experiments.benchmark.figures import Figure, growth, rounded, tenfold

# The allocator's noise, over a process's whole memory.
FLAT = 1.05
FIGURES = "import sys; from experiments import notebook; notebook.figures(sys.argv[1])"


def scaling(bench: Bench) -> Iterator[Figure]:
    """Ten times the steps, seeds and tasks, whole process."""
    for agent, usual in (("controller", 12_000), ("silent", 500_000)):  # The replay is full at 10,000.
        steps = bench.sized(usual)
        flags = "--agent", agent, *PATIENT, "--max-steps"
        small, large = (bench.warm("curriculum", *flags, count) for count in (steps, 10 * steps))
        work = f"`{agent}`, {steps:,} steps"
        yield tenfold(work, small.seconds, large.seconds)
        measured = f"{small.megabytes:,.0f} MB, then {large.megabytes:,.0f} MB"
        yield Figure(work, measured, large.megabytes / small.megabytes, "times the peak memory", at_most=FLAT)

    grid = "--agents", "controller", "--workers", 1, "--max-steps", bench.sized(2000), "--seeds"
    yield growth("a sweep of 2 seeds", [bench.command("sweep", *grid, *range(n)) for n in (2, 20)])
    tasks = ["curriculum"] if bench.size >= 1 else ["micro4"]
    runs = [bench.command("curriculum", "--agent", "expert", "--tasks", *tasks * count) for count in (1, 10)]
    yield growth("`expert` through the tasks once", runs)


def commands(bench: Bench) -> Iterator[Figure]:
    """Each of the other commands, and the notebook interface."""
    seeds, steps, lines = bench.sizes(2), bench.sizes(200_000), bench.sizes(2000)

    def over_seeds(name: str, tasks: str) -> list[Finished]:
        return [
            bench.command(name, "--agents", "expert", "--tasks", tasks, "--seeds", *range(n)) for n in seeds
        ]

    sweeps = over_seeds("sweep", "curriculum" if bench.size >= 1 else "micro4")
    yield growth(f"`sweep` of `expert`, {seeds[0]:,} seeds", sweeps)
    for name in ("report", "measures"):
        yield growth(f"`{name}` of those", [bench.module(name, each.folder / "out") for each in sweeps])
    yield growth(
        "`notebook.figures` of those", [bench.python("-c", FIGURES, each.folder / "out") for each in sweeps]
    )
    for name in ("graduality", "forgetting"):
        yield growth(f"`{name}` of `expert`, {seeds[0]:,} seeds", over_seeds(name, "micro1..micro5.2"))

    flags = "--agent", "random", "--tasks", "micro5.3", *PATIENT, "--max-steps"
    runs = [bench.command("curriculum", *flags, count, "--watch") for count in steps]
    yield growth(f"`curriculum --watch`, {steps[0]:,} steps", runs)
    yield growth(
        "`--resume` of those", [bench.module("curriculum", "--resume", each.folder / "out") for each in runs]
    )
    yield growth("`report` of those", [bench.module("report", each.folder / "out") for each in runs])
    yield growth(
        f"`play`, {lines[0]:,} answers", [bench.module("play", typed="a\n" * count) for count in lines]
    )


def workers(bench: Bench) -> Iterator[Figure]:
    """A sweep on two workers, against one."""
    flags = "--agents", "controller", "--seeds", *range(8), "--max-steps", bench.sized(8000), "--workers"
    two, one = bench.warm("sweep", *flags, 2).seconds, bench.command("sweep", *flags, 1).seconds
    measured = f"{rounded(two)} s; on one {rounded(one)} s"
    yield Figure(
        "8 seeds of `controller` on two workers", measured, one / two, "times as fast as on one", 1.7
    )
