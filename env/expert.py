"""The player that is told the rules, whose steps are the floor for a task."""

from typing import Any

from env.environment import SPACE, Environment
from env.instances import Instance
from env.micro import MicroInstance


class Expert:
    """Knows when to speak and how each answer follows from its question, but no hidden fact.

    It gets a question wrong, as briefly as it can, until feedback has shown the fact behind it. Where
    there is no feedback it tries the candidates in order. It never infers one fact from others.
    It reads the teacher's state and keeps none of its own, so it is no learner.
    """

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    def step(self, byte: int, reward: int) -> int:
        teacher = self._environment
        return teacher.cipher[_next_symbol(teacher.instance)] if teacher.waiting else SPACE

    def get_state(self) -> dict[str, Any]:
        return {}

    def set_state(self, state: dict[str, Any]) -> None:
        """There is nothing to restore."""


def _next_symbol(instance: Instance) -> str:
    question, said = instance.question, len(instance.given)
    give_up = question.stop or " "
    if isinstance(instance, MicroInstance) and not instance.deadline:
        fact, candidates = question.fact, instance.task.candidates
        if fact is not None and fact not in instance.known:
            return candidates[instance.misses.get(fact, 0) % len(candidates)] if candidates else give_up
    return question.answer[said] if said < len(question.answer) else give_up
