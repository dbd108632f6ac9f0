"""The rules of a quiz: a fixed number of examples, then of test questions, each asked once."""

from collections.abc import Iterator

from env.instances import END, Instance
from env.questions import Question, Task

NOTED = "noted"
"""Opens the teacher's reply to a test question, in place of praise or a correction."""


class QuizInstance(Instance):
    """Turn-taking is that of the micro-tasks. It is solved if every test question is answered right."""

    SAVED = (*Instance.SAVED, "marks", "last_given")

    def __init__(self, task: Task, supply: Iterator[Question]) -> None:
        super().__init__(task, supply)
        assert task.quiz
        self._quiz = task.quiz
        self.marks: list[bool] = []
        """For each test question so far, whether it was answered right."""
        self.last_given = ""
        """The latest answer that has ended."""

    def hear(self, reply: str) -> tuple[str, int]:
        reward = -(reply != " ")
        for symbol in self.speech:
            return symbol, reward
        if self.solved is not None:
            return END, reward

        question, quiz = self.question, self._quiz
        self.given = given = self.given + reply
        ended = reply == question.stop if question.stop else len(given) == len(question.answer)
        if not ended and len(given) < quiz.longest_answer:
            return " ", 0

        right = ended and question.is_right(given)
        self.given, self.last_given = "", given
        self.questions += 1
        self.right += right
        reward = 1 if right else -1
        if self.questions > quiz.examples:
            self.marks.append(right)
            reward = 0
        speech = question.praise if right else question.feedback_if_wrong()
        if self.listener:
            self.listener(question, given, speech, reward, right)
        if len(self.marks) == quiz.tests:
            self.solved = all(self.marks)
        else:
            self.question = next(self._supply)
            speech += self.question.text
        self.speech = iter(speech)
        return next(self.speech, END), reward
