"""The stream as whole turns of text: for a log, and for learners that take them. See docs/turns.md."""

from collections.abc import Callable
from operator import length_hint
from typing import Any

from env.environment import SPACE, Environment, IllegalReply
from env.questions import Question

Keep = Callable[[str, str, str, int, bool | None], None]
"""Takes a turn's question, answer, feedback and reward, and whether it was right: None if it was cut off."""


class Turns:
    """Tells `keep` of each turn as it ends, in the words that the learner saw and sent."""

    def __init__(self, teacher: Environment, keep: Keep) -> None:
        self._teacher, self._keep = teacher, keep
        self._cipher = bytes(teacher.cipher[chr(byte)] for byte in range(256))
        teacher.listen(self._end)

    def _end(self, question: Question, given: str, feedback: str, reward: int, right: bool | None) -> None:
        texts = question.text, given.removesuffix(question.stop or ""), feedback
        asked, answer, told = (self._as_sent(text, question) for text in texts)
        self._keep(asked, answer, told, reward, right)

    def _as_sent(self, symbols: str, question: Question) -> str:
        if symbols.isascii() and not self._teacher.scramble:
            return symbols
        return symbols.encode("latin-1").translate(self._cipher).decode(question.encoding, "replace")


class WholeTurns(Turns):
    """Steps for a learner that has `answer(question)`, and perhaps `feedback(text, reward)`.

    It reads from the teacher when to speak. An answer under way is part of the teacher's state, so the
    learner's own is all that there is to save beside that.
    """

    def __init__(self, teacher: Environment, learner: Any, keep: Keep = lambda *turn: None) -> None:
        super().__init__(teacher, keep)
        self._answer = learner.answer
        self._feedback = getattr(learner, "feedback", lambda text, reward: None)

    def step(self, byte: int, reward: int) -> int:
        instance = self._teacher.instance
        if length_hint(instance.speech) or instance.solved is not None:
            return SPACE
        if not instance.given:
            question = instance.question
            answer = self._ask(self._as_sent(question.text, question))
            instance.prepared = answer, self._spelt(answer, question)
        return instance.prepared[1][len(instance.given)]

    def repeat(self, question: str, answer: str, feedback: str, reward: int) -> bool:
        """Put a recorded turn to the learner again. Returns whether it answers as it did."""
        same = self._ask(question) == answer
        self._feedback(feedback, reward)
        return same

    def repeat_unfinished(self) -> bool:
        """The same for the question that is being answered, if there is one."""
        instance = self._teacher.instance
        asked = self._as_sent(instance.question.text, instance.question)
        return not instance.given or self._ask(asked) == instance.prepared[0]

    def _ask(self, question: str) -> str:
        if type(answer := self._answer(question)) is str and answer.isascii():
            return answer
        if not isinstance(answer, str):
            raise IllegalReply(f"answer() must return a str, not {answer!r:.80}")
        return answer.encode(errors="backslashreplace").decode()  # Half of a character could not be saved.

    def _spelt(self, answer: str, question: Question) -> bytes:
        """The replies that give this answer. The teacher takes them as far as the first stop byte."""
        replies = answer.encode(question.encoding, "backslashreplace")
        if end := question.stop or question.closing:
            stop = bytes([self._cipher[ord(end)]])
            replies = replies.removesuffix(stop) + stop
        if question.stop:
            return replies
        length = len(question.answer)
        if len(replies) > length:  # The teacher would judge its beginning, which must not pass for the whole.
            return replies[: length - 1] + (b"\1" if question.answer[-1] == "\0" else b"\0")
        return replies.ljust(length)

    def _end(self, question: Question, given: str, feedback: str, reward: int, right: bool | None) -> None:
        told, answer = self._as_sent(feedback, question), self._teacher.instance.prepared[0]
        self._keep(self._as_sent(question.text, question), answer, told, reward, right)
        self._feedback(told, reward)
