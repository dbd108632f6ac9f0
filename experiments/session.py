"""A run as a command makes it: open it, show it while it lasts, and say how it ended."""

import atexit
import gc
import shlex
import time
from collections.abc import Callable
from typing import Any

from experiments import launch, learners
from experiments.flags import Output
from experiments.progress import Progress
from experiments.run import Run
from experiments.settings import Settings
from experiments.text import visible


def open_run(settings: Settings, output: Output) -> Run:
    if settings.agent in learners.built_in(settings.command):
        # Python's last collections would walk all of JAX's objects.
        # A user's learner keeps them, as they may be what closes its files.
        atexit.register(gc.freeze)
    if output.resume is None:
        return launch.start(settings, output.out)
    return launch.resume(output.resume, **vars(settings))


def conduct(run: Run, report: Callable[[Any], None], display: Callable[[Any], Progress] = Progress) -> int:
    """Make the run and return the exit code. `report` prints the results, however the run ends."""
    settings, first, began = run.settings, run.steps, time.monotonic()
    verb = f"Resuming at step {first:,}:" if first else "Starting"
    try:
        with run, display(run):
            print(visible(f"{verb} {settings.agent}, seed {settings.seed}, in {run.path}"), flush=True)
            if settings.agent == learners.REMOTE and not first:
                print(visible(f"Waiting for a learner at {run.agent.endpoint}"), flush=True)
            run.finish()
    finally:
        steps, seconds = run.steps - first, time.monotonic() - began
        report(run)
        if steps:
            print(f"{steps:,} steps in {seconds:,.1f} s, {steps / seconds:,.0f} a second.")
        print(visible(f"Results: {run.path / 'result.json'}"))
        if advice := _how_to_go_on(run):
            print(visible(advice))
    return int(run.stopped == "interrupted")


def _how_to_go_on(run: Run) -> str | None:
    command = f"python -m experiments.{run.settings.command} --resume {shlex.quote(str(run.path))}"
    if run.settings.agent == learners.REMOTE and (launched := run.settings.agent_settings["learner_cmd"]):
        command += f" --learner-cmd {shlex.quote(launched)}"
    if run.stopped == "max-steps":
        return f"To go on: {command} --max-steps {max(2 * run.steps, 1000)}"
    if run.stopped == "patience":
        return f"To go on with the next task: {command} --skip-stuck"
    if run.stopped in ("interrupted", "error"):
        return f"To go on from step {run.saved_at:,}: {command}" if run.saved_at else None
    return None
