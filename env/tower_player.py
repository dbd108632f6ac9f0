"""The reference players, which show that the tower rewards keeping what was learned."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from env.environment import SPACE, Environment
from env.tower.language import KINDS
from env.tower.search import Example, Library, Program, Search, build, find_table

_QUESTION = re.compile(r"([a-z]+): (?:(?P<words>[a-z]+)|(?P<numbers>[0-9]( [0-9])*))\.")


class TowerPlayer:
    """Is told the lowest operations, the ways to combine, the notation and when to speak: it is no learner.

    What a command means it has to find from the feedback. After each mistake it tries up to `search`
    programs. With `keeps` false, it forgets each command as soon as the next one is taught.
    """

    SEARCH = 100_000
    """Enough for any three of the default tower's commands in a row."""

    def __init__(self, environment: Environment, keeps: bool = True, search: int = SEARCH) -> None:
        self._environment, self._keeps, self._search = environment, keeps, search
        self._take({})
        self._lesson = ""
        """The command that was taught last. The examples are its own."""
        self._examples: list[Example] = []
        self._exhausted = False
        self._answered: tuple[str, str, str, str] | None = None

    def step(self, byte: int, reward: int) -> int:
        if reward and self._answered:  # The feedback then shows the answer. In a probe there is neither.
            self._learn(*self._answered)
        self._answered = None
        teacher = self._environment
        if not teacher.waiting:
            return SPACE
        question, said, answer = teacher.instance.question, len(teacher.instance.given), ""
        if match := _QUESTION.fullmatch(question.text):
            name, kind = match[1], str(match.lastgroup)
            self._answered = (kind, name, match[kind], question.answer[:-1])
            if function := self._functions[kind].get(name):
                answer = KINDS[kind].write(function(KINDS[kind].read(match[kind])))
        return teacher.cipher[answer[said : said + 1] or question.stop or " "]

    def _learn(self, kind: str, name: str, text: str, answer: str) -> None:
        if name != self._lesson:
            self._lesson, self._examples, self._exhausted = name, [], False
            if not self._keeps:
                self._take({key: value for key, value in self._programs.items() if key == name})
        items, right, functions = KINDS[kind].read(text), KINDS[kind].read(answer), self._functions[kind]
        self._examples.append((items, right))
        if name in functions and functions[name](items) == right:
            return
        earlier = dict(takewhile(lambda entry: entry[0] != name, functions.items()))
        program = None if self._exhausted else Search(KINDS[kind], earlier, self._search).find(self._examples)
        self._exhausted = not program  # More examples cannot make the same search succeed.
        if program := program or find_table(self._examples):
            self._take(self._programs | {name: (kind, program)})

    def _take(self, programs: dict[str, tuple[str, Program]]) -> None:
        self._programs = programs
        self._functions: dict[str, Library] = {kind: {} for kind in KINDS}
        for name, (kind, program) in programs.items():
            self._functions[kind][name] = build(program, KINDS[kind], self._functions[kind])

    def explain(self) -> list[str]:
        """The program of the latest command."""
        known = self._programs.get(self._lesson)
        return [f"{self._lesson} = {_describe(known[1])}"] if known else []

    def built_on(self) -> dict[str, list[str]]:
        return {
            name: [part for part in dict.fromkeys(_names(program)) if part in self._programs]
            for name, (_, program) in self._programs.items()
        }

    def get_state(self) -> dict[str, Any]:
        return {
            "programs": dict(self._programs),
            "lesson": self._lesson,
            "examples": list(self._examples),
            "exhausted": self._exhausted,
            "answered": self._answered,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self._take(dict(state["programs"]))
        self._lesson, self._examples = state["lesson"], list(state["examples"])
        self._exhausted, self._answered = state["exhausted"], state["answered"]


def _describe(program: Program, nested: bool = False) -> str:
    if isinstance(program, str | dict):
        return program if isinstance(program, str) else "a substitution"
    text = program[0].format(*(_describe(part, nested=True) for part in program[1:]))
    return f"({text})" if nested else text


def _names(program: Program) -> Iterator[str]:
    if isinstance(program, str):
        yield program
    elif not isinstance(program, dict):
        for part in program[1:]:
            yield from _names(part)
