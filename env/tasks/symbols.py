"""micro1 to micro4: one byte asked, one byte answered, and no feedback but the reward."""

from collections.abc import Iterator
from functools import cache
from string import ascii_letters, ascii_lowercase, digits

from env.draws import Draws
from env.questions import Question, Task

SYMBOLS = ascii_letters + digits + " ,.!;?-"
PUNCTUATION = ' !":?.,;'


@cache
def _question(symbol: str, answer: str, fact: str | None, facts: int) -> Question:
    return Question(symbol, answer, praise="", correction="", stop=None, fact=fact, facts=facts)


@cache
def _echoes(facts: int) -> list[Question]:
    return [_question(mark, mark, None, facts) for mark in PUNCTUATION]


def constant(rng: Draws) -> Iterator[Question]:
    """One of the instance's ten symbols answers them all."""
    symbols = rng.distinct(SYMBOLS, 10)
    answer = rng.choice(symbols)
    return rng.independently([_question(symbol, answer, "answer", 1) for symbol in symbols])


def constant_or_echo(rng: Draws) -> Iterator[Question]:
    """One of four letters answers all four; punctuation is echoed."""
    letters = rng.distinct(ascii_lowercase, 4)
    answer = rng.choice(letters)
    return rng.in_blocks([_question(letter, answer, "answer", 1) for letter in letters] + _echoes(1))


def permute_or_echo(rng: Draws) -> Iterator[Question]:
    """Four letters are permuted; punctuation is echoed."""
    letters = rng.distinct(ascii_lowercase, 4)
    pairs = zip(letters, rng.shuffled(letters), strict=True)
    return rng.in_blocks([_question(letter, image, letter, 4) for letter, image in pairs] + _echoes(4))


def echo(rng: Draws) -> Iterator[Question]:
    """Four symbols are echoed."""
    symbols = rng.distinct(ascii_lowercase + PUNCTUATION, 4)
    return rng.in_blocks([_question(symbol, symbol, None, 0) for symbol in symbols])


TASKS = (
    Task("micro1", constant, candidates=SYMBOLS),
    Task("micro2", constant_or_echo, candidates=ascii_lowercase),
    Task("micro3", permute_or_echo, candidates=ascii_lowercase),
    Task("micro4", echo),
)
