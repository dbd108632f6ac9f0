"""The other kinds of lesson, each at a usual size and at ten times that.

The learner is `expert` or a script, so that the laboratory is timed, and not an agent.
"""

import dataclasses
import json
import tempfile
from collections.abc import Iterator

from experiments import launch
from experiments.benchmark.bench import NEVER, PATIENT, Bench, Finished, best_of_three
from experiments.benchmark.figures import Figure, growth
from experiments.settings import CurriculumSettings

EXPERT = ("--agent", "expert")
ECHO = (
    "--agent",
    "experiments.benchmark.echo:EchoTurns",
    "--tasks",
    "micro7.2",
    "--success-threshold",
    NEVER,
)


def tower(bench: Bench) -> Iterator[Figure]:
    """`expert` through a generated tower."""
    widths = bench.sizes(10, least=4)
    work = f"a tower of {10 * widths[0]:,} commands"
    runs = [bench.command("curriculum", *EXPERT, "--tasks", tower_of(width)) for width in widths]
    yield from _with_report(bench, work, runs)


def exam(bench: Bench) -> Iterator[Figure]:
    """`expert` through an exam of made-up problems, each with eight examples and eight tests."""
    counts, runs = bench.sizes(200), []
    for count in counts:
        with open(path := bench.folder / f"exam-{count}.jsonl", "w") as file:
            for number in range(count):
                pairs = [{"input": f"[{number}, {each}]", "output": f"[{each}]"} for each in range(16)]
                print(json.dumps({"name": number, "train": pairs[:8], "test": pairs[8:]}), file=file)
        runs.append(bench.command("exam", path, *EXPERT, "--no-school"))
    yield from _with_report(bench, f"an exam of {counts[0]:,} problems", runs)


def probes(bench: Bench) -> Iterator[Figure]:
    """`expert` with probes: more questions, more tasks, and more probes."""

    def probed(*flags: object) -> Finished:
        return bench.command("curriculum", *EXPERT, *flags)

    counts, widths, steps = bench.sizes(10), bench.sizes(10, least=4), bench.sizes(100_000)
    runs = [probed("--tasks", "micro7.1..micro14", "--probe", "--probe-questions", count) for count in counts]
    yield growth(f"`--probe`, {counts[0]:,} questions a task", runs)
    runs = [probed("--tasks", tower_of(width), "--probe-at-end") for width in widths]
    yield growth(f"`--probe-at-end` on a tower of {10 * widths[0]:,} commands", runs)
    endless = (
        "--tasks",
        "micro10",
        "--success-threshold",
        NEVER,
        *PATIENT,
        "--probe-every",
        1000,
        "--max-steps",
    )
    runs = [probed(*endless, count) for count in steps]
    yield from _with_report(bench, f"`--probe-every 1000`, {steps[0]:,} steps", runs)


def turns(bench: Bench) -> Iterator[Figure]:
    """Whole turns, with their log, beside `expert` on the very same steps."""
    for name, task, threshold in (
        ("the 46 tasks", "curriculum", 20),
        ("micro4, one byte a turn", "micro4", 10_000),
    ):
        settings = CurriculumSettings(
            agent="expert", tasks=(task,), success_threshold=bench.sized(threshold), patience=NEVER
        )
        bytewise, whole = _beside_expert(bench, settings)
        measured = f"{whole * 1e9:,.0f} ns a step; with `expert` {bytewise * 1e9:,.0f} ns"
        yield Figure(f"whole turns on {name}", measured, whole / bytewise, "times the time", at_most=2)
    counts = bench.sizes(10_000)
    runs = [bench.command("curriculum", *ECHO, *PATIENT, "--max-questions", count) for count in counts]
    yield from _with_report(bench, f"{counts[0]:,} whole turns", runs)
    replays = [bench.module("curriculum", "--resume", run.folder / "out") for run in runs]
    yield growth("`--resume` of those, for a learner without `get_state`", replays)


def files(bench: Bench) -> Iterator[Figure]:
    """`expert` through a file of questions."""
    counts = bench.sizes(20_000)
    forms = {"csv": ("question,answer\n", "%d?,№%d\n"), "jsonl": ("", '{"question":"%d?","answer":"№%d"}\n')}
    for suffix, (header, row) in forms.items():
        runs = []
        for count in counts:
            rows = "".join(row % (number, number % 99) for number in range(count))
            (path := bench.folder / f"{count}.{suffix}").write_text(header + rows, "utf-8")
            runs.append(bench.command("curriculum", *EXPERT, "--tasks", path))
        yield growth(f"a `.{suffix}` file of {counts[0]:,} rows", runs)


def tower_of(width: int) -> str:
    return f"tower(depth=10,width={width})"


def _with_report(bench: Bench, work: str, runs: list[Finished]) -> Iterator[Figure]:
    yield growth(work, runs)
    yield growth("`report` of those", [bench.module("report", run.folder / "out") for run in runs])


class _Script:
    def __init__(self, answers: list[str]) -> None:
        self._answers = iter(answers)

    def answer(self, question: str) -> str:
        return next(self._answers)

    def feedback(self, text: str, reward: int) -> None:
        pass


def _beside_expert(bench: Bench, settings: CurriculumSettings) -> list[float]:
    """The seconds a step of `expert`, and of a learner that gives the same answers in whole turns."""
    logged = launch.run(dataclasses.replace(settings, log_turns=True), tempfile.mkdtemp(dir=bench.folder))
    answers = [turn["answer"] for turn in logged.turns()]

    def seconds(agent: _Script | None) -> float:
        began = bench.now()
        steps = launch.run(settings, tempfile.mkdtemp(dir=bench.folder), agent).result["steps"]
        return (bench.now() - began) / steps

    return best_of_three(lambda: (seconds(None), seconds(_Script(answers))))
