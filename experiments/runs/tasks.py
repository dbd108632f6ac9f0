"""What `--tasks` takes: names, groups, ranges, files of questions, and users' own tasks."""

import ast
from collections.abc import Iterable
from typing import Any

import env
from experiments.cli.errors import BadInput, as_bad_input
from experiments.settings import CurriculumSettings, TeachingSettings
from experiments.user_code.loading import INLINE, load


def is_reference(word: str) -> bool:
    """Whether it is `module:name`, perhaps with parameters."""
    return word in INLINE or (":" in word and not env.is_question_file(word))


def expand(words: Iterable[str]) -> tuple[str, ...]:
    """Spell out the groups and ranges, and check the names. A file or `module:name` stays as it is."""
    names = []
    with as_bad_input():
        for word in words:
            own = ":" in word or env.is_question_file(word)
            names += [word] if own else [task.name for task in env.find_tasks([word])]
    return tuple(names)


def build(names: Iterable[str]) -> list[Any]:
    """The teacher's `tasks`: each `module:name` becomes the task, or the list of tasks, that it names."""
    tasks: list[Any] = []
    for name in names:
        found = _load(name) if is_reference(name) else name
        for entry in found if isinstance(found, list | tuple) else [found]:
            if not isinstance(entry, str | env.Task):
                raise BadInput(
                    f"{name} is not a task, nor a list of tasks; decorate its function with @env.task"
                )
            tasks += expand([entry]) if isinstance(entry, str) else [entry]
    return tasks


def _load(name: str) -> Any:
    reference, bracket, rest = (name, "", "") if name in INLINE else name.partition("(")
    found = load(reference)
    if not isinstance(found, env.Task):  # Nothing else is ever called, since a saved run gives the name too.
        return None if bracket else found
    try:
        call: Any = ast.parse(f"task({rest if bracket else ')'}", mode="eval").body
        values = list(map(_literal, call.args))
        named = {each.arg: _literal(each.value) for each in call.keywords}
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise BadInput(
            f"cannot read the parameters of {name}: write them as in {reference}(n=2,word='a')"
        ) from None
    with as_bad_input():
        return found(*values, **named)


def _literal(node: ast.expr) -> Any:
    """A bare word is text, since a shell takes quotes away."""
    return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)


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
