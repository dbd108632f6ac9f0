"""The rules of the mini-tasks: one question, and one reward at the very end."""

from collections.abc import Iterator

from env.instances import END, Instance
from env.questions import Question, Task

TIME_OUT = 3_000


class MiniInstance(Instance):
    """The teacher asks, waits for a stop byte, gives its verdict and closes with a space."""

    SAVED = (*Instance.SAVED, "phase")

    def __init__(self, task: Task, supply: Iterator[Question]) -> None:
        super().__init__(task, supply)
        self.phase = "question"

    def hear(self, reply: str) -> tuple[str, int]:
        question = self.question
        for symbol in self.speech:
            if reply == question.stop:
                self.solved = False
            return symbol, 0

        if self.phase == "closing":
            self.questions, self.right = 1, int(bool(self.solved))
            if self.listener:
                feedback = question.praise if self.solved else question.feedback_if_wrong()
                self.listener(question, self.given, feedback, self.right, self.solved)
            return END, self.right
        if self.solved is None:
            in_time = self.sent < TIME_OUT
            self.given += reply
            if in_time and reply != question.stop:
                self.sent += 1
                return " ", 0
            self.solved = in_time and self.given.endswith(question.answer)
            if self.solved:
                return self._say("praise", question.praise)
        return self._say("closing", " " if self.solved else question.feedback_if_wrong() + " ")

    def _say(self, phase: str, speech: str) -> tuple[str, int]:
        self.phase, self.speech = phase, iter(speech)
        return next(self.speech), 0
