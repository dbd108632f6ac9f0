"""Functions on texts.

Texts are in the language's own alphabet. Its digits, letters, minus and point are written as in ASCII, and
any other symbol is a mark. Which bytes stand for them is for the caller to learn.
"""

import functools
import re
from string import ascii_lowercase, ascii_uppercase, digits

from agents.synthesis.language.sequences import bounded
from agents.synthesis.language.types import LONGEST

SPACE, MINUS, POINT = " ", "-", "."
ORDERS = (digits, ascii_lowercase, ascii_uppercase)
_REFLECTED = {ord(a): b for order in ORDERS for a, b in zip(order, reversed(order), strict=True)}

Pattern = str | re.Pattern[str]
"""A literal text, or one of the classes."""

CLASSES: dict[str, re.Pattern[str]] = {
    name: re.compile(expression)
    for name, expression in {
        "a word": r"[^ ]+",
        "digits": r"[0-9]+",
        "letters": r"[A-Za-z]+",
        "letters or digits": r"[A-Za-z0-9]+",
        "a figure": r"(?:(?<![A-Za-z0-9])-)?[0-9]+(?:[^A-Za-z0-9 ][0-9]+)*",
        "a capitalised word": r"[A-Z][a-z]+",
        "capitals": r"[A-Z]+",
        "small letters": r"[a-z]+",
        "a capital": r"[A-Z]",
        "a word in capitals": r"(?<![A-Za-z0-9])[A-Z]{2,}(?![A-Za-z0-9])",
        "a phrase": r"[A-Za-z]+(?: [A-Za-z]+)*",
        "marks": r"[^A-Za-z0-9 ]+",
        "a gap": r"[^A-Za-z0-9]+",
    }.items()
}


@functools.lru_cache(maxsize=1024)
def expression(pattern: Pattern) -> re.Pattern[str]:
    return re.compile(re.escape(pattern) or "(?!)") if isinstance(pattern, str) else pattern


@functools.lru_cache(maxsize=16_384)
def _spans(text: str, pattern: Pattern) -> list[tuple[int, int]]:
    return [found.span() for found in expression(pattern).finditer(text)]


def _span(text: str, pattern: Pattern, occurrence: int) -> tuple[int, int]:
    """An occurrence that is missing lies at the end towards which it was sought."""
    spans = _spans(text, pattern)
    if occurrence > 0:
        return spans[occurrence - 1] if occurrence <= len(spans) else (len(text), len(text))
    return spans[occurrence] if 0 < -occurrence <= len(spans) else (0, 0)


def match(text: str, pattern: Pattern, occurrence: int) -> str:
    start, end = _span(text, pattern, occurrence)
    return text[start:end]


def before(text: str, pattern: Pattern, occurrence: int) -> str:
    return text[: _span(text, pattern, occurrence)[0]]


def through(text: str, pattern: Pattern, occurrence: int) -> str:
    return text[: _span(text, pattern, occurrence)[1]]


def onward(text: str, pattern: Pattern, occurrence: int) -> str:
    return text[_span(text, pattern, occurrence)[0] :]


def after(text: str, pattern: Pattern, occurrence: int) -> str:
    return text[_span(text, pattern, occurrence)[1] :]


def ends_with(text: str, pattern: Pattern) -> bool:
    return bool(match(text, pattern, -1)) and not after(text, pattern, -1)


def matches(text: str, pattern: Pattern) -> tuple[str, ...]:
    return tuple(expression(pattern).findall(text))


def split(text: str, pattern: Pattern) -> tuple[str, ...]:
    return tuple(expression(pattern).split(text))


def replace(text: str, pattern: Pattern, new: str) -> str | None:
    return bounded(new.join(split(text, pattern)))


@functools.lru_cache(maxsize=1024)
def words(text: str, marks: str = "") -> tuple[str, ...]:
    """What stands between spaces and `marks`."""
    return tuple(text.translate(dict.fromkeys(map(ord, marks), SPACE)).split())


def covered_by(text: str, parts: tuple[str, ...]) -> bool:
    """Whether every symbol lies in an occurrence of one of the parts. They may overlap."""
    reach = 0
    for start in range(len(text)):
        reach = max([reach, *(start + len(part) for part in parts if text.startswith(part, start))])
        if reach <= start:
            return False
    return True


@functools.cache
def _shifted(steps: int) -> dict[int, str]:
    return {ord(each): order[(at + steps) % len(order)] for order in ORDERS for at, each in enumerate(order)}


def shift(text: str, steps: int) -> str:
    """Each letter or digit moved on in its order, which wraps round."""
    return text.translate(_shifted(steps % (len(digits) * len(ascii_lowercase))))


def reflect(text: str) -> str:
    """Each letter or digit replaced by the one as far from the other end of its order."""
    return text.translate(_REFLECTED)


def rank(text: str) -> int | None:
    """The first letter's position in the alphabet."""
    return (ascii_lowercase.find(text[0].lower()) + 1 or None) if text else None


def pad(text: str, width: int, filler: str) -> str | None:
    return bounded(filler * (width - len(text)) + text) if width <= LONGEST else None


def pad_end(text: str, width: int, filler: str) -> str | None:
    return bounded(text + filler * (width - len(text))) if width <= LONGEST else None
