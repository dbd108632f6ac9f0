"""Puts probes to a course's learner, and leaves it as it was wherever that can be done."""

import contextlib
import copy
from collections.abc import Iterable, Iterator
from typing import Any

import agents
import env
from experiments.cli import signals
from experiments.cli.errors import BadInput, LearnerError, as_bad_input
from experiments.runs.teaching import Teaching
from experiments.settings import CurriculumSettings
from experiments.user_code import generators


class Prober:
    def __init__(self, course: Teaching[CurriculumSettings]) -> None:
        self._course, self._count = course, course.settings.probe_questions
        with as_bad_input():
            self.probes = env.Probes(course.teacher.tasks, course.settings.seed, self._count)
        self.asked: dict[str, None] = {}
        """The questions of the instances that are over, as an ordered set."""

    def note(self, questions: Iterable[env.Question]) -> None:
        self.asked |= dict.fromkeys(question.text for question in questions)

    def probe(self, when: dict[str, Any], reward: int) -> tuple[dict[str, Any], int]:
        """The probe's row of result.json, and the reward that the learner is still owed afterwards.

        `when` has its `step`, the task that it comes `after`, and whether an exchange was `cut` off.
        """
        teacher, learner, cut = self._course.teacher, self._course.learner, when["cut"]
        lately = {question.text for question in teacher.instance.answered()}
        right, new, new_right = ([0] * len(self.probes.tasks) for _ in range(3))
        with self._failing_clearly():
            for each in self.probes.rounds(when["step"]):
                opening = each.questions[0].praise if cut else ""
                marks = teacher.interject(each.quiz, learner.stepper.step, reward, opening)
                with self._undisturbed(), contextlib.closing(marks):
                    for mark, question, column in zip(marks, each.questions, each.columns, strict=True):
                        signals.check()
                        is_new = question.text not in self.asked and question.text not in lately
                        right[column] += mark
                        new[column] += is_new
                        new_right[column] += is_new and mark
                if learner.saves is None:  # It has now had its reward, and has heard an exchange end.
                    reward, cut = 0, False
        accuracy = [count / self._count for count in right]
        return when | {"accuracy": accuracy, "new_questions": new, "new_right": new_right}, reward

    @contextlib.contextmanager
    def _undisturbed(self) -> Iterator[None]:
        saves, freezes = self._course.learner.saves, self._course.learner.freezes
        state, draws = None if saves is None else saves.get_state(), generators.get_state()
        if self._course.settings.agent not in agents.SETTINGS:
            state = copy.deepcopy(state)  # A user's get_state may hand out what the learner goes on changing.
        if freezes is not None:
            frozen, freezes.frozen = freezes.frozen, True
        yield
        if saves is not None:
            saves.set_state(state)
        if freezes is not None:
            freezes.frozen = frozen
        generators.set_state(draws)

    @contextlib.contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            yield
        except env.IllegalReply as error:
            raise LearnerError(f"the learner's reply in a probe is illegal: {error!s:.200}") from None
        except env.TaskError as error:
            raise BadInput(str(error)) from None
