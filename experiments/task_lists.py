"""What `--tasks` takes: names, groups, ranges and users' own tasks."""

from collections.abc import Iterable
from typing import Any

import env
from experiments.errors import BadInput
from experiments.loading import load, suggestion


def groups() -> dict[str, tuple[str, ...]]:
    return {
        "curriculum": tuple(env.TASKS),
        "micro": tuple(name for name in env.TASKS if name.startswith("micro")),
        "mini": tuple(name for name in env.TASKS if name.startswith("mini")),
        "transfer": (*env.TRANSFER_TUNING, *env.TRANSFER_HELD_OUT),
        "transfer-tuning": tuple(env.TRANSFER_TUNING),
        "transfer-held-out": tuple(env.TRANSFER_HELD_OUT),
    }


def expand(words: Iterable[str]) -> tuple[str, ...]:
    """Spell out the groups and ranges, and check the names. `module:name` stays as it is."""
    known, named_groups = list(env.task_names()), groups()

    def index(name: str) -> int:
        if name not in known:
            nearest = suggestion(name, [*known, *named_groups]) or "; --help lists the groups"
            hint = "; put spaces between tasks, not commas" if "," in name else nearest
            raise BadInput(f"unknown task {name!r}{hint}")
        return known.index(name)

    names: list[str] = []
    for word in words:
        first, dots, last = word.partition("..")
        if ":" in word:
            names.append(word)
        elif word in named_groups:
            names += named_groups[word]
        elif not dots:
            names.append(known[index(word)])
        elif not first or not last:
            raise BadInput(f"the range {word!r} needs a task at both ends, as in micro1..micro5.2")
        elif index(first) > index(last):
            raise BadInput(f"the range {word!r} runs backwards; write {last}..{first}")
        else:
            names += known[index(first) : index(last) + 1]
    return tuple(names)


def build(names: Iterable[str]) -> list[Any]:
    """The teacher's `tasks`: each `module:name` becomes the task, or the list of tasks, that it names."""
    tasks: list[Any] = []
    for name in names:
        found = load(name) if ":" in name else name
        entries = found if isinstance(found, list | tuple) else [found]
        if not all(isinstance(entry, str | env.Task) for entry in entries):
            raise BadInput(f"{name} is not a task, nor a list of tasks; decorate its function with @env.task")
        tasks += entries
    return tasks
