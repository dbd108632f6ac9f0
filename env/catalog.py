"""The built-in tasks, by name."""

import difflib

from env.questions import Task
from env.tasks import descriptions, symbols, synonyms, tables, words
from env.transfer import held_out, tuning

_CURRICULUM = (*symbols.TASKS, *tables.TASKS, *words.TASKS, *synonyms.TASKS, *descriptions.TASKS)
_BY_NAME = {task.name: task for task in (*_CURRICULUM, *tuning.TASKS, *held_out.TASKS)}

TASKS = tuple(task.name for task in _CURRICULUM)
TRANSFER_TUNING = tuple(task.name for task in tuning.TASKS)
TRANSFER_HELD_OUT = tuple(task.name for task in held_out.TASKS)


def task_names() -> tuple[str, ...]:
    """The curriculum's tasks in order, then the transfer suite's."""
    return tuple(_BY_NAME)


def is_built_in(task: Task) -> bool:
    return _BY_NAME.get(task.name) is task


def find_task(task: str | Task) -> Task:
    """The built-in task of that name. A `Task` stands for itself."""
    if isinstance(task, Task):
        return task
    if not isinstance(task, str):
        raise TypeError(f"{task!r} is not a task: give a task's name, or a function decorated with @env.task")
    if task not in _BY_NAME:
        (nearest,) = difflib.get_close_matches(task[:100].lower(), _BY_NAME, n=1, cutoff=0)
        raise ValueError(f"unknown task {task!r}: did you mean {nearest!r}?")
    return _BY_NAME[task]
