"""The teacher: a stream of bytes and rewards over a list of tasks."""

import functools
import operator
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from typing import Any, NamedTuple, SupportsIndex

from env.catalog import TASKS, find_tasks, is_built_in
from env.draws import Draws
from env.instances import END, Instance, Listener
from env.micro import MicroInstance, SearchInstance
from env.mini import MiniInstance
from env.questions import Task
from env.quiz import QuizInstance
from env.schedulers import SCHEDULERS, Schedule
from env.vetting import vetted_questions

STATE_VERSION = 2
SPACE = 32
PRINTABLE = bytes(range(33, 127))


class IllegalReply(TypeError, ValueError):
    """A reply that is no integer from 0 to 255."""


class InstanceEnd(NamedTuple):
    """How an instance ended. `passed` says that it passed its task."""

    task: str
    position: int
    solved: bool
    passed: bool
    questions: int
    right: int


class Environment:
    """Sends one byte a step, and rewards the reply with -1, 0 or 1.

    tasks: names, ranges and groups of built-in tasks, files of questions, or `Task` objects. They may repeat.
    seed: fixes every draw. Each entry of `tasks` has a generator of its own.
    success_threshold: how many solved instances pass a task.
    scramble: permutes the printable bytes other than space, in both directions.
    scheduler: one of `SCHEDULERS`.
    scramble_seed: scrambles with the permutation that this seed has, in place of that of `seed`.

    Beside the stream it tells the run loop, never the learner, where it is. `task`, `position` and
    `in_a_row` belong to the byte last returned, and `ended` is set by a step that ends an instance.
    """

    instance: Instance
    done: bool

    def __init__(
        self,
        tasks: Iterable[str | Task] = TASKS,
        seed: int = 0,
        success_threshold: int = 5,
        scramble: bool = False,
        scheduler: str = "consecutive",
        scramble_seed: int | None = None,
    ) -> None:
        if isinstance(tasks, str | Task | set | frozenset):  # A set's order would depend on hashes.
            raise TypeError(f"tasks must be a list of tasks in order, not a {type(tasks).__name__}")
        self.tasks = find_tasks(tasks)
        if not self.tasks:
            raise ValueError("the list of tasks is empty: name at least one")
        self.seed = _integer(seed, "the seed")
        self.success_threshold = _integer(success_threshold, "the success threshold")
        if self.success_threshold < 1:
            raise ValueError(f"the success threshold must be at least 1, not {success_threshold}")
        if scheduler not in SCHEDULERS:
            raise ValueError(f"unknown scheduler {scheduler!r}: choose among {', '.join(SCHEDULERS)}")
        self.scheduler = scheduler
        self.scramble = bool(scramble) or scramble_seed is not None
        self.scramble_seed = self.seed if scramble_seed is None else _integer(scramble_seed, "scramble_seed")

        draws = Draws(self.scramble_seed, "scramble")
        shuffled = bytes(draws.shuffled(PRINTABLE)) if self.scramble else PRINTABLE
        self._symbols = tuple(bytes.maketrans(shuffled, PRINTABLE).decode("latin-1"))
        self.cipher = {symbol: byte for byte, symbol in enumerate(self._symbols)}
        """For each of the tasks' symbols, the byte that stands for it in the stream."""
        self._unrewarded = {symbol: (byte, 0) for symbol, byte in self.cipher.items()}

        self._repeats = []
        earlier: Counter[str] = Counter()
        for task in self.tasks:
            self._repeats.append(earlier[task.name])
            earlier[task.name] += 1
        self.position = -1
        self._listener: Listener | None = None
        self.reset()

    def reset(self) -> int:
        """Restart the same stream, and return its first byte."""
        self._schedule = Schedule.start(self.scheduler, self.success_threshold, self.seed, len(self.tasks))
        self.ended: InstanceEnd | None = None
        return self._open()

    def step(self, reply: SupportsIndex) -> tuple[int, int]:
        """Take the reply to the last byte. Returns the next byte and the reply's reward."""
        if reply is SPACE:  # Most steps: the learner listens. Other spaces get the same result below.
            for symbol in self.instance.speech:
                self.ended = None
                return self._unrewarded[symbol]
        if type(reply) is not int or reply < 0 or reply > 255:
            reply = _byte(reply)
        if self.done:
            raise RuntimeError("the last task is over: call reset() to start again")
        instance = self.instance
        symbol, reward = instance.hear(self._symbols[reply])
        if symbol:
            self.ended = None
            return self.cipher[symbol], reward
        solved = bool(instance.solved)
        passed = self._schedule.record(solved, only=instance.task.quiz is not None)
        self.ended = InstanceEnd(self.task, self.position, solved, passed, instance.questions, instance.right)
        return self._open(), reward

    def skip(self) -> int:
        """Give the current task up, and return the first byte of the next, or a space after the last."""
        if self.done:
            raise RuntimeError("the last task is over: there is none to skip")
        if self._listener and self.instance.given:
            self._listener(self.instance.question, self.instance.given, "", 0, None)
        self._schedule.skip()
        self.ended = None
        return self._open()

    def listen(self, listener: Listener) -> None:
        """Have it told of each turn from now on. One that `skip` cuts off has the verdict None."""
        self._listener = self.instance.listener = listener

    def interject(
        self, quiz: Task, step: Callable[[int, int], SupportsIndex], reward: int = 0, opening: str = ""
    ) -> Generator[bool, None, None]:
        """Put a quiz to a learner's `step`, without rewards, and yield whether each answer is right.

        `reward` is what the learner is still owed, and `opening` is said before the first question.
        Afterwards the stream goes on as if nothing had happened.
        """
        lesson = self.instance, self.done
        self.instance = instance = QuizInstance(quiz, quiz.ask(Draws(self.seed, quiz.name)))
        self.done, instance.speech = False, iter(opening + instance.question.text)
        instance.listener = self._listener
        try:
            symbol = next(instance.speech)
            while symbol != END:
                reply, marked = step(self.cipher[symbol], reward), len(instance.marks)
                (symbol, _), reward = instance.hear(self._symbols[_byte(reply)]), 0
                yield from instance.marks[marked:]
        finally:
            self.instance, self.done = lesson

    def restart_instance(self) -> int:
        """Begin the current instance again, and return its first byte."""
        return self._open()

    @property
    def waiting(self) -> bool:
        """Whether the next reply is part of an answer."""
        return not (self.done or operator.length_hint(self.instance.speech)) and self.instance.solved is None

    @property
    def questions(self) -> int:
        """The questions answered so far in the current instance."""
        return self.instance.questions

    @property
    def right(self) -> int:
        """How many of those were answered right."""
        return self.instance.right

    def get_state(self) -> dict[str, Any]:
        """A snapshot in plain data, from which an environment with the same settings goes on."""
        schedule = self._schedule
        return {
            "version": STATE_VERSION,
            "settings": self._settings(),
            "instances": list(schedule.instances),
            "successes": list(schedule.successes),
            "position": schedule.position,
            "done": schedule.done,
            "ended": self.ended and list(self.ended),
            "instance": self.instance.get_state(),
        }

    def set_state(self, state: dict[str, Any]) -> None:
        state = _upgraded(state)
        for name, value in self._settings().items():
            if state["settings"][name] != value:
                raise ValueError(f"the state was saved with {name} {state['settings'][name]}, not {value}")
        schedule = self._schedule
        schedule.instances, schedule.successes = list(state["instances"]), list(state["successes"])
        schedule.total = sum(schedule.instances)
        schedule.position, schedule.done = state["position"], state["done"]
        self.ended = state["ended"] and InstanceEnd(*state["ended"])
        self._open()
        self.instance.set_state(state["instance"])

    def __reduce__(self) -> tuple[Any, ...]:
        """For `copy` and `pickle`, which cannot take the generator of an instance's questions."""
        tasks = [task.name if is_built_in(task) else task for task in self.tasks]
        settings = tasks, self.seed, self.success_threshold, self.scramble, self.scheduler
        return type(self), (*settings, self.scramble_seed if self.scramble else None), self.get_state()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.set_state(state)

    def _settings(self) -> dict[str, Any]:
        return {
            "tasks": [task.name for task in self.tasks],
            "seed": str(self.seed),  # Numbers may be wider than 64 bits.
            "success_threshold": str(self.success_threshold),
            "scramble": self.scramble,
            "scramble_seed": str(self.scramble_seed),
            "scheduler": self.scheduler,
        }

    def _open(self) -> int:
        """Start the instance that the schedule calls for, and return its first byte."""
        schedule = self._schedule
        position = schedule.position
        task = self.tasks[position]
        if position != self.position:
            self.position, self.task = position, task.name
            self._draws = Draws(self.seed, task.name, self._repeats[position])
            self._ask = task.ask if is_built_in(task) else functools.partial(vetted_questions, task)
            self._rules = _rules(task)
        self.in_a_row = schedule.successes[position]
        self.done = schedule.done
        supply = self._ask(self._draws.start(schedule.instances[position]))
        self.instance = self._rules(task, supply)
        self.instance.listener = self._listener
        if self.done:
            self.instance.speech = iter("")
            return SPACE
        return self.cipher[next(self.instance.speech)]


def _rules(task: Task) -> type[Instance]:
    if task.quiz:
        return QuizInstance
    return MiniInstance if task.mini else SearchInstance if task.candidates else MicroInstance


def _upgraded(state: dict[str, Any]) -> dict[str, Any]:
    if "version" not in state:  # Version 1 always scrambled by the seed.
        return state | {"settings": state["settings"] | {"scramble_seed": state["settings"]["seed"]}}
    if state["version"] != STATE_VERSION:
        raise ValueError(f"the state has version {state['version']!r}, which needs a later release")
    return state


def _integer(value: Any, role: str) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{role} must be an integer, not {value!r}")
    return operator.index(value)


def _byte(reply: Any) -> int:
    try:
        byte = operator.index(reply)
    except TypeError:
        byte = None
    if byte is None or isinstance(reply, bool):
        raise IllegalReply(f"a reply must be an integer from 0 to 255, not {reply!r:.80}")
    if not 0 <= byte <= 255:
        shown = byte if byte.bit_length() < 100 else "one so large"
        raise IllegalReply(f"a reply must be an integer from 0 to 255, not {shown}")
    return byte
