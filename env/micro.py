"""The rules of the micro-tasks: turn-taking, streaks, deadlines, cut-offs and the time-out."""

from collections.abc import Iterator

from env.instances import END, Instance
from env.questions import Question, Task

STREAK = 10
ALLOWANCE = 50
TIME_OUT = Task.time_out


class MicroInstance(Instance):
    """Question, answer and feedback in a loop, until ten answers in a row are right."""

    SAVED = (*Instance.SAVED, "streak", "deadline", "cutoff", "known", "misses")

    def __init__(self, task: Task, supply: Iterator[Question]) -> None:
        Instance.__init__(self, task, supply)
        self.streak = 0
        self.deadline = self.cutoff = 0
        """Question numbers, both 0 until the learner is informed."""
        self.known: dict[str, bool] = {}
        """The hidden facts that the learner could know by now, as an ordered set."""
        self.misses: dict[str, int] = {}
        """Wrong answers by hidden fact, where the facts have to be searched for."""

    def hear(self, reply: str) -> tuple[str, int]:
        for symbol in self.speech:
            if reply == " ":
                return symbol, 0
            self.streak = 0
            return symbol, -1
        if self.solved is not None:
            return END, 0
        if self.sent >= self.task.time_out:
            self.questions += 1
            self.solved = False
            if self.listener:
                self.listener(self.question, self.given, "", 0, False)
            return END, 0

        question, given = self.question, self.given + reply
        stop = question.stop
        if reply != stop if stop else len(given) < len(question.answer):
            self.given = given
            self.sent += 1
            return " ", 0

        self.given = ""
        self.questions = number = self.questions + 1
        if question.is_right(given):
            self.right += 1
            self.streak += 1
            speech, reward = question.praise, 1
        else:
            self.streak = 0
            speech, reward = question.feedback_if_wrong(), -1
        if self.listener:
            self.listener(question, given, speech, reward, reward > 0)

        if not self.deadline and self._informs(question, reward > 0):
            self.deadline = number + ALLOWANCE
            self.cutoff = self.task.cutoff_factor * (self.deadline + 1) + 1
        if self.streak == STREAK:
            self.solved = not self.deadline or number <= self.deadline
        elif number == self.cutoff:
            self.solved = False
        else:
            self.question = question = next(self._supply)
            speech += question.text
        self.sent += len(speech)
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
        fact = question.fact
        if fact is not None:
            if not right:
                self.misses[fact] = self.misses.get(fact, 0) + 1
            if right or (question.facts > 1 and self.misses[fact] == len(self.task.candidates) - 1):
                self.known[fact] = True
        if len(self.known) >= question.facts:
            return True
        # A lone fact counts as found once there was time to try every candidate, on any question.
        return question.facts == 1 and self.questions - self.right - (not right) == len(self.task.candidates)
