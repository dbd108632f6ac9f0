"""The rules of the mini-tasks: one question, and one reward at the very end."""

from env.draws import Draws
from env.instances import END, Instance
from env.questions import SPACE, Task

TIME_OUT = 3_000


class MiniInstance(Instance):
    """The teacher asks, waits for a stop byte, gives its verdict and closes with a space."""

    SAVED = (*Instance.SAVED, "phase")

    def __init__(self, task: Task, draws: Draws) -> None:
        super().__init__(task, draws)
        self.phase = "question"

    def hear(self, reply: int) -> tuple[int, int]:
        question = self.question
        for byte in self.speech:
            if reply == question.stop:
                self.solved = False
            return byte, 0

        if self.phase == "closing":
            self.questions, self.right = 1, int(bool(self.solved))
            return END, self.right
        if self.phase == "question" and self.solved is None:
            in_time = self.sent + len(self.given) < TIME_OUT
            self.given.append(reply)
            if in_time and reply != question.stop:
                return SPACE, 0
            self.solved = in_time and self.given.endswith(question.answer)
            if self.solved:
                return self._say("praise", question.praise)
        return self._say("closing", b" " if self.solved else question.correction + b" ")

    def _say(self, phase: str, speech: bytes) -> tuple[int, int]:
        self.phase, self.speech = phase, iter(speech)
        return next(self.speech), 0
