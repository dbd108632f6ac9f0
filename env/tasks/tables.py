"""micro5.1 to micro5.18: tables of digit strings, new in each instance and shown only in the feedback."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import digits

from env.draws import Draws
from env.questions import Question, Task

Lengths = tuple[int, int]
"""The shortest and the longest. Every length between them is equally likely."""

_SCALES = [10**length for length in range(11)]


def _numbers(rng: Draws, lengths: Lengths, count: int = 10) -> list[str]:
    """Digit strings, which may start with 0."""
    uniform, scales = rng.random, _SCALES[lengths[0] : lengths[1] + 1]
    spread = len(scales)
    # Adding the scale puts a 1 before the leading zeros.
    return [
        str((scale := scales[int(uniform() * spread)]) + int(uniform() * scale))[1:] for _ in range(count)
    ]


@lru_cache(maxsize=4096)
def _question(text: str, value: str, praise: str, correction: str, facts: int) -> Question:
    return Question(text, value, praise, correction, None, text, facts)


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
        keys: Sequence[str] = _numbers(rng, self.key_length) if self.key_length else digits
        values = _numbers(rng, self.value_length) if self.value_length else rng.shuffled(digits)
        table = dict(zip(keys, values, strict=True))
        for key, value in rng.in_blocks(list(table.items())):
            noise = _numbers(rng, self.noise_length, 1)[0] if self.noise_length else ""
            answer = value + self.value_end
            correction = noise + answer + self.feedback_end
            praise = value + self.feedback_end if self.praise_drops_value_end else correction
            yield _question(key + self.question_end, answer, praise, correction, len(table))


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
