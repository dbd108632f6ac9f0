"""Working back from the answer through inverses, as FlashMeta does (Polozov and Gulwani 2015)."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from agents.synthesis.language import numbers, sequences, texts
from agents.synthesis.language.operations import FUNCTIONS
from agents.synthesis.language.terms import Term, constant
from agents.synthesis.language.texts import SPACE
from agents.synthesis.language.types import ITEM_OF, NUMBER, NUMBERS, TEXT, TEXTS

Values = tuple[Any, ...]


class Inverse(NamedTuple):
    """If terms are found for all the goals, `build` makes of them a term for the answer."""

    goals: list[tuple[str, Values]]
    build: Callable[..., Term]
    doubt: float
    """In bits. It is low where the answers' shape would be a coincidence otherwise."""


def inverses(kind: str, targets: Values) -> Iterator[Inverse]:
    if kind not in (TEXT, NUMBERS, TEXTS):
        return
    longest, shortest = max(map(len, targets)), min(map(len, targets))

    def undone(
        name: str, guess: Callable[[Any], Any], doubt: float, *sides: Any, of: str = kind
    ) -> Iterator[Inverse]:
        """The guess at the operation's subject counts if the operation gives the answer back."""
        values = []
        for target in targets:
            if (value := guess(target)) is None or FUNCTIONS[name](value, *sides) != target:
                return
            values.append(value)
        yield Inverse([(of, tuple(values))], lambda term: (name, term, *map(constant, sides)), doubt)

    if kind == TEXT:
        yield from undone("numeral", lambda y: (numbers.numbers(y) or [None])[0], 0, of=NUMBER)
        joints = [symbol for symbol in dict.fromkeys(targets[0]) if not symbol.isalnum()]
        for joint in [each for each in joints if all(each in y for y in targets if len(y) == longest)][:3]:
            for separator in dict.fromkeys((joint, joint + SPACE)):
                if separator in targets[0]:
                    yield from undone("join", partial(texts.split, pattern=separator), 2, separator, of=TEXTS)
    elif longest == shortest == 1:
        yield from undone("only", lambda y: y[0], 0, of=ITEM_OF[kind])
    if longest < 2:
        return
    yield from undone("reverse", lambda y: y[::-1], 4)
    for steps in (1, -1):
        yield from undone("rotate", partial(sequences.rotate, steps=-steps), 7, steps)
    yield from undone("mirror", lambda y: y[: len(y) // 2], 0)
    yield from undone("reverse chunks", lambda y: sequences.reverse_chunks(y, 2), 8, 2)
    for times in (2, 3, 4):
        yield from undone("repeat", partial(_first_part, times), 0, times)
        yield from undone("stretch", itemgetter(slice(None, None, times)), 0, times)

    def both(name: str, doubt: float, *goals: tuple[str, Callable[[Any], Any]]) -> Inverse:
        values = [(of, tuple(map(guess, targets))) for of, guess in goals]
        return Inverse(values, lambda *parts: (name, *parts), doubt)

    if longest > 3:
        even = all(len(y) % 2 == 0 for y in targets)
        yield both("weave", 3 if even else 6, (kind, lambda y: y[::2]), (kind, lambda y: y[1::2]))
    if shortest and kind != TEXTS:
        item = ITEM_OF[kind]
        alike = [len({y[end] for y in targets}) == 1 < len(targets) for end in (0, -1)]
        yield both("prepend", 3 if alike[0] else 7, (kind, lambda y: y[1:]), (item, lambda y: y[0]))
        yield both("append", 3 if alike[1] else 7, (kind, lambda y: y[:-1]), (item, lambda y: y[-1]))
    if kind != NUMBERS:
        return
    rising = all(list(y) == sorted(y) for y in targets)
    yield from undone("running totals", lambda y: tuple(map(int.__sub__, y, (0, *y))), 1 if rising else 12)
    if shortest and all(len(set(y)) == 1 for y in targets):
        yield both("copies", 0, (NUMBER, lambda y: y[0]), (NUMBER, len))
    elif shortest and all(y == numbers.span(y[0], y[-1]) for y in targets):
        yield both("span", 0, (NUMBER, lambda y: y[0]), (NUMBER, lambda y: y[-1]))


def _first_part(parts: int, sequence: Any) -> Any:
    return sequence[: len(sequence) // parts]


def cuts(subject: Term, values: Values, targets: Values) -> Iterator[Inverse]:
    """Where each answer is a stretch of a value, the numbers that would cut it out."""
    starts = []
    for value, target in zip(values, targets, strict=True):
        last = len(value) - len(target)
        starts.append(next((at for at in range(last + 1) if value[at : at + len(target)] == target), None))
        if starts[-1] is None:
            return
    lengths = (NUMBER, tuple(map(len, targets)))
    removed = (NUMBER, tuple(len(value) - len(y) for value, y in zip(values, targets, strict=True)))

    def cut(name: str, goal: tuple[str, Values]) -> Inverse:
        return Inverse([goal], lambda count: (name, subject, count), 2)

    if not any(starts):
        yield from (cut("take", lengths), cut("drop last", removed))
    elif all(value[len(value) - len(y) :] == y for value, y in zip(values, targets, strict=True)):
        yield from (cut("take last", lengths), cut("drop", removed))
    elif all(targets):
        skipped = (NUMBER, tuple(starts))
        ends = (NUMBER, tuple(map(int.__add__, starts, lengths[1])))  # type: ignore[arg-type]
        yield Inverse([skipped, lengths], lambda start, count: ("take", ("drop", subject, start), count), 3)
        yield Inverse([skipped, ends], lambda start, end: ("drop", ("take", subject, end), start), 3)
