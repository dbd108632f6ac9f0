"""What commands are made of: ordinary operations on a list of items, and the ways to combine commands.

A list is `bytes`: the numbers 0 to 9, or the codes of letters. Every function here takes any list, the
empty one too. Each row's key is the English in which a definition is printed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

Function = Callable[[bytes], bytes]
Test = Callable[[bytes], bool]

VOWELS, CONSONANTS = "aeiou", "bdfgklmnprstvz"


def substitution(table: Mapping[int, int]) -> Function:
    """Replaces each item by its entry in the table. An item without one stays."""
    translation = bytes.maketrans(bytes(table), bytes(table.values()))
    return lambda items: items.translate(translation)


def _arithmetic(rule: Callable[[int], int]) -> Function:
    return substitution({number: rule(number) % 10 for number in range(10)})


def _swap_pairs(items: bytes) -> bytes:
    swapped, end = bytearray(items), len(items) // 2 * 2
    swapped[0:end:2], swapped[1:end:2] = items[1:end:2], items[0:end:2]
    return bytes(swapped)


_OPERATIONS: dict[str, Function] = {
    "reverse": lambda x: x[::-1],
    "sort": lambda x: bytes(sorted(x)),
    "rotate left": lambda x: x[1:] + x[:1],
    "rotate right": lambda x: x[-1:] + x[:-1],
    "swap the ends": lambda x: x[1:][-1:] + x[1:-1] + x[:1],
    "swap each pair": _swap_pairs,
    "drop the first": lambda x: x[1:],
    "drop the last": lambda x: x[:-1],
    "drop the greatest": lambda x: x and x.replace(bytes([max(x)]), b"", 1),
    "drop repeats": lambda x: bytes(dict.fromkeys(x)),
    "keep every other": lambda x: x[::2],
    "keep the first three": lambda x: x[:3],
    "repeat the first": lambda x: x[:1] + x,
    "repeat the last": lambda x: x + x[-1:],
    "append the least": lambda x: x and x + bytes([min(x)]),
}
_TESTS: dict[str, Test] = {
    "the length is even": lambda x: len(x) % 2 == 0,
    "the length is over five": lambda x: len(x) > 5,
    "the first is less than the last": lambda x: x[:1] < x[-1:],
}


def chain(first: Function, second: Function, third: Function | None = None) -> Function:
    return (lambda x: third(second(first(x)))) if third else lambda x: second(first(x))


def join(left: Function, right: Function) -> Function:
    return lambda x: left(x) + right(x)


def split(count: int, head: Function, rest: Function) -> Function:
    return lambda x: head(x[:count]) + rest(x[count:])


def each(part: Function) -> Function:
    return lambda x: b"".join([part(x[at : at + 1]) for at in range(len(x))])


def choose(test: Test, yes: Function, no: Function) -> Function:
    return lambda x: yes(x) if test(x) else no(x)


class Way(NamedTuple):
    """A way to combine commands: one of the five functions above, with its count or test."""

    family: Callable[..., Function]
    settings: tuple[Any, ...] = ()

    def combine(self, *parts: Function) -> Function:
        return self.family(*self.settings, *parts)


CHAIN, EACH = "{}, then {}", "{} on each item"


@dataclass(frozen=True, eq=False)
class Kind:
    """What a world's commands work on."""

    operations: dict[str, Function]
    tests: dict[str, Test]
    write: Callable[[bytes], str]
    read: Callable[[str], bytes]

    @cached_property
    def ways(self) -> dict[str, Way]:
        """By their wording, which has `{}` for each part."""
        return {
            CHAIN: Way(chain),
            "{}, then {}, then {}": Way(chain),
            "{} joined to {}": Way(join),
            **{f"{{}} on the first {n} and {{}} on the rest": Way(split, (n,)) for n in (1, 2, 3)},
            EACH: Way(each),
            **{f"{{}} if {name}, else {{}}": Way(choose, (test,)) for name, test in self.tests.items()},
        }


KINDS = {
    "numbers": Kind(
        {
            **_OPERATIONS,
            **{f"add {step}": _arithmetic(partial(int.__add__, step)) for step in (1, 2, 5)},
            "subtract from 9": _arithmetic(lambda number: 9 - number),
            "multiply by 3": _arithmetic(lambda number: 3 * number),
            "running totals": lambda x: bytes([total % 10 for total in accumulate(x)]),
            "differences": lambda x: bytes([(after - before) % 10 for before, after in pairwise(x)]),
            "append the sum": lambda x: x + bytes([sum(x) % 10]),
            "put the even first": lambda x: bytes(sorted(x, key=lambda number: number % 2)),
        },
        {**_TESTS, "the first is even": lambda x: bool(x) and x[0] % 2 == 0},
        write=lambda items: " ".join(map(str, items)),
        read=lambda text: bytes(map(int, text.split())),
    ),
    "words": Kind(
        {
            **_OPERATIONS,
            "put the vowels first": lambda x: bytes(sorted(x, key=lambda c: chr(c) not in VOWELS)),
        },
        {**_TESTS, "the first is a vowel": lambda x: bool(x) and chr(x[0]) in VOWELS},
        write=bytes.decode,
        read=str.encode,
    ),
}
