"""The 2017 task file: JSON that names tasks and a scheduler by their Python types."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import env
from agents.checks import suggestion
from experiments.cli.errors import BadInput

LARGEST_FILE = 1_000_000
DEEPEST_NESTING = 32
DEFAULT_THRESHOLD = 2


def _task_type(name: str) -> str:
    if name.startswith("mini"):
        return f"tasks.challenge.round1.challenge_mini.TaskSet{name.removeprefix('mini')}"
    return f"tasks.challenge.round1.challenge_micro.{name.capitalize().replace('.', 'Sub')}Task"


TASK_TYPES = {_task_type(name): name for name in env.TASKS}
SCHEDULER_TYPES = {f"core.scheduler.{kind.capitalize()}TaskScheduler": kind for kind in env.SCHEDULERS}


def read(path: Path | str) -> dict[str, Any]:
    """The settings `tasks`, `success_threshold` and `task_scheduler` that the file gives."""
    try:
        return _settings(_parse(Path(path)))
    except BadInput as error:
        raise BadInput(f"task file {path}: {error}") from None


def _parse(path: Path) -> Any:
    if path.suffix.lower() == ".py":
        raise BadInput(
            "only JSON is read; write tasks in Python with @env.task, and pass --tasks module:name"
        )
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise BadInput("it is larger than the limit of 1 MB")
    too_deep = BadInput(f"it is nested more than {DEEPEST_NESTING} levels deep")
    try:
        document = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise BadInput(f"it is not valid JSON (UTF-8, no comments, no trailing commas): {error}") from None
    level = [document]
    for _ in range(DEEPEST_NESTING):
        level = [child for parent in level for child in _children(parent)]
    if any(isinstance(each, dict | list) for each in level):
        raise too_deep
    return document


def _children(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def _settings(document: Any) -> dict[str, Any]:
    top = _object(document, "the file")
    scheduler = _object(_part(top, "scheduler", "the file"), "the scheduler")
    kind = _look_up(SCHEDULER_TYPES, _part(scheduler, "type", "the scheduler"), "scheduler type")
    args = _object(_part(scheduler, "args", "the scheduler"), 'the scheduler\'s "args"')
    for name in args:
        if name not in ("tasks", "success_threshold"):
            raise BadInput(f"the scheduler takes the args tasks and success_threshold, not {name!r:.80}")

    threshold = args.get("success_threshold", DEFAULT_THRESHOLD)
    if isinstance(threshold, str) and re.fullmatch("[0-9]{1,18}", threshold):
        threshold = int(threshold)
    if type(threshold) not in (int, float) or not threshold >= 1 or threshold % 1:
        raise BadInput(f"success_threshold must be a whole number of at least 1, not {threshold!r:.80}")
    ids = _part(args, "tasks", 'the scheduler\'s "args"')
    if not (isinstance(ids, list) and ids and all(isinstance(each, str) for each in ids)):
        raise BadInput(f"the scheduler's tasks must be a list of one or more task ids, not {ids!r:.80}")

    definitions = _part(top, "tasks", "the file")
    if not isinstance(definitions, dict):
        raise BadInput(f'"tasks" must be a JSON object that maps ids to tasks, not {definitions!r:.80}')
    # Tasks that the scheduler leaves out are not checked: old files define many that no run used.
    names = {each: _task(each, _look_up(definitions, each, "task id")) for each in dict.fromkeys(ids)}
    return {
        "tasks": tuple(names[each] for each in ids),
        "success_threshold": int(threshold),
        "task_scheduler": kind,
    }


def _task(task_id: str, definition: Any) -> str:
    where = f"task {task_id!r:.80}"
    parts = _object(definition, where)
    if parts.get("args"):
        raise BadInput(f"{where} has args, but the curriculum's tasks take none")
    return _look_up(TASK_TYPES, _part(parts, "type", where), "task type")


def _object(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadInput(f"{where} must be a JSON object, not {value!r:.80}")
    return {key.lower(): part for key, part in value.items()}


def _part(parts: dict[str, Any], key: str, where: str) -> Any:
    if key not in parts:
        raise BadInput(f'{where} has no "{key}"')
    return parts[key]


def _look_up(table: Mapping[str, Any], name: Any, role: str) -> Any:
    """The entry of that name, or else the only one that differs from it in letter case or outer spaces."""
    if not isinstance(name, str):
        raise BadInput(f"a {role} must be a string, not {name!r:.80}")
    if name in table:
        return table[name]
    alike = [known for known in table if known.strip().lower() == name.strip().lower()]
    if len(alike) == 1:
        return table[alike[0]]
    raise BadInput(f"unknown {role} {name!r:.120}{suggestion(name, table)}")
