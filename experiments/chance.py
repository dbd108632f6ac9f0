"""Whether a mini-task was passed by luck: its answers are true or false, so a coin gets half right."""

import math

import env

TRUE_OR_FALSE = frozenset(name for name in env.TASKS if name.startswith("mini"))


def at_chance(task: str, right: int, questions: int) -> bool:
    """True for a mini-task whose accuracy is no more than two standard errors above a coin's."""
    return task in TRUE_OR_FALSE and 2 * right - questions <= 2 * math.sqrt(questions)
