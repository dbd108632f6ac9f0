"""What `--tasks` takes: names, groups, ranges and users' own tasks."""

from collections.abc import Iterable
from typing import Any

import env
from experiments.cli.errors import BadInput, as_bad_input
from experiments.settings import CurriculumSettings, TeachingSettings
from experiments.user_code.loading import load


def expand(words: Iterable[str]) -> tuple[str, ...]:
    """Spell out the groups and ranges, and check the names. `module:name` stays as it is."""
    with as_bad_input():
        groups = ([word] if ":" in word else [task.name for task in env.find_tasks([word])] for word in words)
        return tuple(name for group in groups for name in group)


def build(names: Iterable[str]) -> list[Any]:
    """The teacher's `tasks`: each `module:name` becomes the task, or the list of tasks, that it names."""
    tasks: list[Any] = []
    for name in names:
        found = load(name) if ":" in name else name
        for entry in found if isinstance(found, list | tuple) else [found]:
            if not isinstance(entry, str | env.Task):
                raise BadInput(
                    f"{name} is not a task, nor a list of tasks; decorate its function with @env.task"
                )
            tasks += expand([entry]) if isinstance(entry, str) else [entry]
    return tasks


def make_teacher(settings: CurriculumSettings) -> env.Environment:
    with as_bad_input():
        return teacher_of(build(settings.tasks), settings, settings.task_scheduler)


def teacher_of(
    tasks: list[Any], settings: TeachingSettings, scheduler: str = "consecutive"
) -> env.Environment:
    return env.Environment(
        tasks=tasks,
        seed=settings.seed,
        success_threshold=settings.success_threshold,
        scramble=bool(settings.scramble),
        scheduler=scheduler,
        scramble_seed=settings.scramble_seed,
    )
