"""The 2017 learner class, with `reward(r)` and `next(ch)`, as an agent."""

import inspect
import sys
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

from experiments.cli.errors import BadInput, LearnerError
from experiments.user_code import classes
from experiments.user_code.loading import search_current_folder


class BaseLearner:
    """Stands in for `learners.base.BaseLearner` where a learner is moved without that file. It echoes."""

    def try_reward(self, reward: int) -> None:
        self.reward(reward)

    def reward(self, reward: int) -> None:
        """Take the reward for the last reply."""

    def next(self, character: str) -> str:
        return character


class ClassLearner:
    """Builds `package.module.Class` with no arguments, and steps it."""

    def __init__(self, name: str) -> None:
        self._name = name
        learner = find_class(name)()
        self._next = _method(learner, name, "next")
        self._reward = _method(learner, name, "try_reward" if hasattr(learner, "try_reward") else "reward")

    def step(self, byte: int, reward: int) -> int:
        self._reward(reward)
        reply = self._next(chr(byte))
        if isinstance(reply, str) and len(reply) == 1 and reply <= "\xff":
            return ord(reply)
        raise LearnerError(
            f"{self._name}.next returned the {type(reply).__name__} {reply!r:.80}; "
            "it must return a str of one character, with a code from 0 to 255"
        )


def find_class(name: str) -> type:
    """The class of that dotted name, if it can be built with no arguments."""
    if name.startswith("learners.human_learner."):
        raise BadInput(f"{name} is replaced by python -m experiments.play")
    module, _, class_name = name.replace(":", ".").rpartition(".")
    if not all(part.isidentifier() for part in (*module.split("."), class_name)) or class_name == "py":
        raise BadInput(f"cannot load {name!r}: write a dotted name, as in learners.my_learner.MyLearner")
    _supply_base_module()
    kind = classes.find(f"{module}:{class_name}")
    try:
        inspect.signature(kind).bind()
    except (TypeError, ValueError) as error:
        raise BadInput(f"{name} is built with no arguments, but: {error}") from None
    return kind


def _method(learner: object, name: str, method: str) -> Any:
    if not callable(getattr(learner, method, None)):
        advice = "; pass a learner with a method step as --agent module:Name" * hasattr(learner, "step")
        raise BadInput(f"{name} is not a 2017 learner: it has no method {method}{advice}")
    return getattr(learner, method)


def _supply_base_module() -> None:
    search_current_folder()
    package = PathFinder.find_spec("learners")
    if not (package and PathFinder.find_spec("base", list(package.submodule_search_locations or ()))):
        module = ModuleType("learners.base")
        vars(module)["BaseLearner"] = BaseLearner
        sys.modules.setdefault(module.__name__, module)
