"""A run as a command makes it: open it, show it while it lasts, and say how it ended."""

import atexit
import gc
import shlex
import time
from collections.abc import Callable
from typing import Any

from experiments import launch
from experiments.cli.errors import as_bad_input
from experiments.cli.text import visible
from experiments.runs import learners
from experiments.runs.abilities import track_of
from experiments.runs.loop import Run
from experiments.runs.tracker import Tracker
from experiments.settings import Settings
from experiments.single.flags import Output
from experiments.single.progress import Progress


def open_run(kind: type[Settings], given: dict[str, Any], output: Output) -> Run:
    if given["agent"] in learners.built_in(kind.command):
        # Python's last collections would walk all of JAX's objects.
        # A user's learner keeps them, as they may be what closes its files.
        atexit.register(gc.freeze)
    if output.resume is not None:
        return launch.resume(output.resume, accept_edits=output.accept_edits, **given)
    with as_bad_input():
        settings = kind(**given)
    return launch.start(settings, output.out)


def supervise(run: Run, report: Callable[[Any], None], display: Callable[[Run], Tracker] = Progress) -> int:
    """Make the run and return the exit code. `report` prints the course's results, however it ends."""
    settings, learner, first, began = run.settings, run.course.learner, run.steps, time.monotonic()
    verb = f"Resuming at step {first:,}:" if first else "Starting"
    try:
        with run:
            track = " (whole turns)" * (track_of(learner.agent) == "turns")
            print(visible(f"{verb} {settings.agent}{track}, seed {settings.seed}, in {run.path}"), flush=True)
            for change in run.recorder.provenance.changes:
                print(visible(f"At step {change['step']:,}: {change['note']}"), flush=True)
            for remark in run.course.remarks():
                print(visible(remark), flush=True)
            if settings.agent == learners.REMOTE and not first:
                print(visible(f"Waiting for a learner at {run.agent.endpoint}"), flush=True)
            run.trackers.append(display(run))
            run.finish()
    finally:
        steps, seconds = run.steps - first, time.monotonic() - began
        report(run.course)
        if steps:
            print(f"{steps:,} steps in {seconds:,.1f} s, {steps / seconds:,.0f} a second.")
        if learner.counts_tokens is not None:
            counts = learner.counts_tokens.token_counts().items()
            print(", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts) + ".")
        print(visible(f"Results: {run.path / 'result.json'}"))
        if advice := _how_to_go_on(run):
            print(visible(advice))
    return int(run.stopped == "interrupted")


def _how_to_go_on(run: Run) -> str | None:
    command = f"python -m experiments.{run.settings.command} --resume {shlex.quote(str(run.path))}"
    if run.settings.agent == learners.REMOTE and (launched := run.settings.agent_settings["learner_cmd"]):
        command += f" --learner-cmd {shlex.quote(launched)}"
    if run.settings.agent == learners.LLM:
        command += f" --base-url {shlex.quote(run.settings.agent_settings['base_url'])}"
    if run.stopped == "max-steps":
        return f"To go on: {command} --max-steps {max(2 * run.steps, 1000)}"
    if run.stopped == "max-questions":
        return f"To go on: {command} --max-questions {max(2 * vars(run.settings)['max_questions'], 10)}"
    if run.stopped == "patience":
        return f"To go on with the next task: {command} --skip-stuck"
    if run.stopped in ("interrupted", "error"):
        if run.settings.agent == learners.LLM:  # Its replies since the checkpoint are kept too.
            return f"To go on: {command}"
        step = run.recorder.saved_at
        return f"To go on from step {step:,}: {command}" if step else None
    return None
