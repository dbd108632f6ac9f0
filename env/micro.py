"""The rules of the micro-tasks: turn-taking, streaks, deadlines, cut-offs and the time-out."""

from env.draws import Draws
from env.instances import END, Instance
from env.questions import SPACE, Question, Task

STREAK = 10
ALLOWANCE = 50
TIME_OUT = 10_000


class MicroInstance(Instance):
    """Question, answer and feedback in a loop, until ten answers in a row are right."""

    SAVED = (*Instance.SAVED, "streak", "deadline", "cutoff", "known", "misses")

    def __init__(self, task: Task, draws: Draws) -> None:
        super().__init__(task, draws)
        self.streak = 0
        self.deadline = self.cutoff = 0
        """Question numbers, both 0 until the learner is informed."""
        self.known: dict[str, bool] = {}
        """The hidden facts that the learner could know by now, as an ordered set."""
        self.misses: dict[str, int] = {}
        """Wrong answers by hidden fact, where the facts have to be searched for."""

    def hear(self, reply: int) -> tuple[int, int]:
        for byte in self.speech:
            if reply == SPACE:
                return byte, 0
            self.streak = 0
            return byte, -1
        if self.solved is not None:
            return END, 0

        question, given = self.question, self.given
        waited = len(given)
        if self.sent + waited >= TIME_OUT:
            self.questions += 1
            self.solved = False
            return END, 0
        given.append(reply)
        if reply != question.stop and waited + 1 != question.length:
            return SPACE, 0

        right = given == question.answer or (
            question.accepts is not None and question.accepts(given.decode("latin-1"))
        )
        given.clear()
        self.questions += 1
        if right:
            self.right += 1
            self.streak += 1
            speech, reward = question.praise, 1
        else:
            self.streak = 0
            speech, reward = question.correction, -1

        if not self.deadline and self._informs(question, right):
            self.deadline = self.questions + ALLOWANCE
            self.cutoff = self.task.cutoff_factor * (self.deadline + 1) + 1
        if self.streak == STREAK:
            self.solved = not self.deadline or self.questions <= self.deadline
        elif self.questions == self.cutoff:
            self.solved = False
        else:
            self.question = question = self._draw()
            speech += question.text
        self.sent += waited + len(speech)
        self.speech = rest = iter(speech)
        return next(rest, END), reward

    def _informs(self, question: Question, right: bool) -> bool:
        """Whether, with this answer and its feedback, the learner could know every hidden fact."""
        if question.fact is not None:
            self.known[question.fact] = True
        return len(self.known) >= question.facts


class SearchInstance(MicroInstance):
    """No feedback shows the hidden facts: a right answer finds one, and enough wrong ones leave no doubt."""

    def _informs(self, question: Question, right: bool) -> bool:
        candidates, fact = len(self.task.candidates), question.fact
        if fact is not None:
            if not right:
                self.misses[fact] = self.misses.get(fact, 0) + 1
            if right or (question.facts > 1 and self.misses[fact] == candidates - 1):
                self.known[fact] = True
        # A lone fact counts as found once there was time to try every candidate, on any question.
        wrong_before = self.questions - self.right - (not right)
        return len(self.known) == question.facts or (question.facts == 1 and wrong_before == candidates)
