"""micro5.1 to micro5.18: tables of digit strings, new in each instance and shown only in the feedback."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import floor
from string import digits

from env.draws import Draws
from env.questions import Question, Task

Lengths = tuple[int, int]
"""The shortest and the longest. Every length between them is equally likely."""

_SCALES = [10**length for length in range(11)]


def _numbers(rng: Draws, lengths: Lengths) -> Iterator[str]:
    """Digit strings without end. They may start with 0."""
    return rng.independently(digits) if lengths == (1, 1) else _long_numbers(rng, lengths)


def _long_numbers(rng: Draws, lengths: Lengths) -> Iterator[str]:
    uniform, scales = rng.random, _SCALES[lengths[0] : lengths[1] + 1]
    spread = len(scales)
    while True:
        scale = scales[floor(uniform() * spread)]
        yield str(scale + floor(uniform() * scale))[1:]  # Adding the scale puts a 1 before the leading zeros.


@dataclass(frozen=True)
class LookUp:
    """The question is a key, and the answer ends at its value's length. The feedback shows the value."""

    key_length: Lengths | None = None
    """Of ten random keys, among which duplicates merge. With None the keys are the ten digits."""
    value_length: Lengths | None = (1, 1)
    """With None the values are a permutation of the digits."""
    noise_length: Lengths | None = None
    """Of the digits that open each feedback."""
    question_end: str = "."
    value_end: str = "."
    feedback_end: str = ";"
    praise_drops_value_end: bool = False

    def __call__(self, rng: Draws) -> Iterator[Question]:
        keys = islice(_numbers(rng, self.key_length), 10) if self.key_length else digits
        values = _numbers(rng, self.value_length) if self.value_length else rng.shuffled(digits)
        table = dict(zip(keys, values, strict=False))
        questions, facts, end = [], len(table), self.value_end
        for key, value in table.items():
            answer = value + end
            correction = answer + self.feedback_end
            praise = value + self.feedback_end if self.praise_drops_value_end else correction
            questions.append(
                Question(key + self.question_end, answer, praise, correction, None, key, facts, None, end)
            )
        blocks = rng.in_blocks(questions)
        return _with_noise(blocks, _numbers(rng, self.noise_length)) if self.noise_length else blocks


def _with_noise(questions: Iterator[Question], noises: Iterator[str]) -> Iterator[Question]:
    for plain in questions:
        feedback = next(noises) + plain.praise
        yield Question(
            plain.text, plain.answer, feedback, feedback, None, plain.fact, plain.facts, None, plain.closing
        )


_ROWS = (
    LookUp(value_length=None, question_end="", value_end="", feedback_end=""),
    LookUp(value_length=None, question_end="", value_end=""),
    LookUp(value_length=None, value_end=""),
    LookUp(value_length=(2, 2), value_end=""),
    LookUp(),
    LookUp(praise_drops_value_end=True),
    LookUp(value_length=(1, 2)),
    LookUp(key_length=(2, 2)),
    LookUp(key_length=(1, 2)),
    LookUp(noise_length=(1, 1)),
    LookUp(noise_length=(0, 1)),
    LookUp(value_length=(3, 5)),
    LookUp(key_length=(3, 5)),
    LookUp(noise_length=(2, 4)),
    LookUp(value_length=(1, 5)),
    LookUp(key_length=(1, 5)),
    LookUp(key_length=(1, 5), value_length=(1, 5)),
    LookUp(key_length=(1, 10), value_length=(1, 10)),
)
TASKS = tuple(Task(f"micro5.{number}", row) for number, row in enumerate(_ROWS, 1))
