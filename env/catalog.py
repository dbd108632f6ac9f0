"""The built-in tasks, by name."""

import difflib
import os
from collections.abc import Iterable

from env import primer
from env.question_files import file_task, is_question_file
from env.questions import Task
from env.tasks import descriptions, symbols, synonyms, tables, words
from env.tower.tasks import Place, find_place, find_tower
from env.transfer import held_out, tuning

_CURRICULUM = (*symbols.TASKS, *tables.TASKS, *words.TASKS, *synonyms.TASKS, *descriptions.TASKS)
_BY_NAME = {task.name: task for task in (*_CURRICULUM, *primer.TASKS, *tuning.TASKS, *held_out.TASKS)}

TASKS = tuple(task.name for task in _CURRICULUM)
TRANSFER_TUNING = tuple(task.name for task in tuning.TASKS)
TRANSFER_HELD_OUT = tuple(task.name for task in held_out.TASKS)
PRIMER = tuple(task.name for task in primer.TASKS)
SCHOOL = (*TASKS, *PRIMER)
"""What an agent attends before the exam or the tower."""

GROUPS = {
    "curriculum": TASKS,
    "micro": tuple(name for name in TASKS if name.startswith("micro")),
    "mini": tuple(name for name in TASKS if name.startswith("mini")),
    "primer": PRIMER,
    "school": SCHOOL,
    "transfer": (*TRANSFER_TUNING, *TRANSFER_HELD_OUT),
    "transfer-tuning": TRANSFER_TUNING,
    "transfer-held-out": TRANSFER_HELD_OUT,
}


def task_names() -> tuple[str, ...]:
    """The curriculum's tasks in order, then the primer's and the transfer suite's."""
    return tuple(_BY_NAME)


def is_built_in(task: Task) -> bool:
    return _BY_NAME.get(task.name) is task or isinstance(task.ask, Place)


def find_group(name: str) -> tuple[str, ...] | None:
    """The names of the tasks in one of `GROUPS`, in a tower such as `tower(depth=10)`, or in a range."""
    if ".." in name and not is_question_file(name):
        return _range(name)
    tower = find_tower(name)
    return tower.tasks if tower else GROUPS.get(name)


def find_tasks(entries: Iterable[str | os.PathLike | Task]) -> tuple[Task, ...]:
    """The tasks that these tasks, names, groups, ranges and files stand for."""
    groups = ((isinstance(entry, str) and find_group(entry)) or [entry] for entry in entries)
    return tuple(find_task(task) for group in groups for task in group)


def find_task(task: str | os.PathLike | Task) -> Task:
    """The built-in task of that name, or the task in that file. A `Task` stands for itself."""
    if isinstance(task, Task):
        return task
    if is_question_file(task):
        return file_task(task)
    if not isinstance(task, str):
        raise TypeError(f"{task!r} is not a task: give a task's name, or a function decorated with @env.task")
    if found := _BY_NAME.get(task) or find_place(task):
        return found
    (nearest,) = difflib.get_close_matches(task[:100].lower(), [*_BY_NAME, *GROUPS, "tower"], n=1, cutoff=0)
    hint = "put spaces between tasks, not commas" if "," in task else f"did you mean {nearest!r}?"
    if os.path.isfile(task):
        hint = "a file of questions must be saved as .csv or .jsonl"
    raise ValueError(f"unknown task {task!r}: {hint}")


def _range(name: str) -> tuple[str, ...]:
    first, _, last = name.partition("..")
    names = task_names()
    if not (first and last) or not {find_task(first).name, find_task(last).name} <= set(names):
        raise ValueError(f"the range {name!r} needs a fixed task at both ends, as in micro1..micro5.2")
    if names.index(first) > names.index(last):
        raise ValueError(f"the range {name!r} runs backwards; write {last}..{first}")
    return names[names.index(first) : names.index(last) + 1]
