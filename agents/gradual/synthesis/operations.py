"""The operations that the agent is born with. None holds a byte other than the space, or orders bytes.

All are total: where there is no result, there is an empty one.
"""

import functools
import operator
from collections.abc import Callable, Iterator
from itertools import chain, groupby, zip_longest
from typing import Any, NamedTuple

from agents.gradual.examples import SPACE, shared_start

TEXT, LIST, NUMBER, TRUTH = "text", "list", "number", "truth"
SAME = "same"  # In a signature: text and lists alike.
MOST_REPEATS = 20
_BYTES = [bytes([byte]) for byte in range(256)]


class Operation(NamedTuple):
    name: str
    function: Callable[..., Any]
    takes: tuple[str, ...]
    gives: str
    cost: int


def letters(sequence: Any) -> tuple[bytes, ...]:
    """The items of a list, or the bytes of a text as texts."""
    return sequence if type(sequence) is tuple else tuple(map(_BYTES.__getitem__, sequence))


def chunks(text: bytes, size: int) -> tuple[bytes, ...]:
    return tuple([text[start : start + size] for start in range(0, len(text), size)]) if size > 0 else ()


def item(sequence: Any, index: int) -> bytes:
    found = sequence[index : index + 1 or None]
    return b"".join(found) if type(found) is tuple else found


def split(text: bytes, separator: bytes) -> tuple[bytes, ...]:
    return tuple(filter(None, text.split(separator))) if separator else ()


@functools.lru_cache(maxsize=256)
def words(text: bytes, marks: bytes = b"") -> tuple[bytes, ...]:
    """What stands between spaces and `marks`."""
    return split(text.translate(bytes.maketrans(marks, SPACE * len(marks))) if marks else text, SPACE)


def without(sequence: Any, others: Any) -> Any:
    if type(sequence) is bytes:
        return sequence.translate(None, others)
    return tuple([each for each in sequence if each not in _listed(others)])


def weave(first: Any, second: Any) -> Any:
    return type(first)([each for each in chain(*zip_longest(first, second)) if each is not None])


def find(sequence: Any, part: bytes) -> int:
    return sequence.index(part) if part in sequence else -1


def before(sequence: Any, part: bytes) -> Any:
    return sequence[: sequence.index(part)] if part in sequence else sequence


def after(sequence: Any, part: bytes) -> Any:
    width = len(part) if type(sequence) is bytes else 1
    return sequence[sequence.index(part) + width :] if part in sequence else sequence[:0]


def covers(parts: tuple[bytes, ...], text: bytes) -> bool:
    """Whether every byte of `text` lies in an occurrence of one of the parts."""
    reach = 0
    for start in range(len(text)):
        reach = max([reach, *(start + len(part) for part in parts if text.startswith(part, start))])
        if reach <= start:
            return False
    return True


def _listed(value: Any) -> tuple[bytes, ...]:
    return value if type(value) is tuple else (value,)


# Name, function, signatures with the result last, cost.
_TABLE: list[tuple[str, Callable[..., Any], list[tuple[str, ...]], int]] = [
    ("reverse", lambda s: s[::-1], [(SAME, SAME)], 1),
    ("item", item, [(SAME, NUMBER, TEXT)], 1),
    ("take", lambda s, n: s[:n], [(SAME, NUMBER, SAME)], 1),
    ("drop", lambda s, n: s[n:], [(SAME, NUMBER, SAME)], 1),
    ("join", lambda s, joint: joint.join(letters(s)), [(SAME, TEXT, TEXT)], 1),
    ("spaced", lambda s: SPACE.join(letters(s)), [(SAME, TEXT)], 1),
    ("flatten", b"".join, [(LIST, TEXT)], 1),
    ("concatenate", operator.add, [(SAME, SAME, SAME)], 1),
    ("without", without, [(SAME, SAME, SAME), (LIST, TEXT, LIST)], 1),
    ("within", lambda s, others: without(s, without(s, others)), [(SAME, SAME, SAME)], 1),
    ("weave", weave, [(SAME, SAME, SAME)], 1),
    ("unique", lambda s: type(s)(dict.fromkeys(s)), [(SAME, SAME)], 1),
    ("squeeze", lambda s: type(s)([each for each, _ in groupby(s)]), [(SAME, SAME)], 1),
    ("longest", lambda s: max(s, key=len, default=b""), [(LIST, TEXT)], 1),
    ("shortest", lambda s: min(s, key=len, default=b""), [(LIST, TEXT)], 1),
    ("commonest", lambda s: max(letters(s), key=s.count, default=b""), [(SAME, TEXT)], 2),
    ("rarest", lambda s: min(letters(s), key=s.count, default=b""), [(SAME, TEXT)], 2),
    ("by length", lambda s: tuple(sorted(s, key=len)), [(LIST, LIST)], 2),
    ("before", before, [(SAME, TEXT, SAME)], 1),
    ("after", after, [(SAME, TEXT, SAME)], 1),
    ("shared start", shared_start, [(TEXT, TEXT, TEXT)], 2),
    ("having", lambda s, part: tuple([each for each in s if part in each]), [(LIST, TEXT, LIST)], 1),
    ("replace", lambda s, old, new: s.replace(old, new) if old else s, [(TEXT, TEXT, TEXT, TEXT)], 1),
    ("erase", lambda s, part: s.replace(part, b""), [(TEXT, TEXT, TEXT)], 2),
    ("repeat", lambda s, n: s * min(n, MOST_REPEATS), [(SAME, NUMBER, SAME)], 1),
    ("every", lambda s, n: s[::n] if n > 1 else s[:0], [(SAME, NUMBER, SAME)], 1),
    ("rotate", lambda s, n: s[n:] + s[:n], [(SAME, NUMBER, SAME)], 1),
    ("chunks", chunks, [(TEXT, NUMBER, LIST)], 1),
    ("split", split, [(TEXT, TEXT, LIST)], 2),
    ("length", len, [(SAME, NUMBER)], 1),
    ("middle", lambda s: len(s) // 2, [(SAME, NUMBER)], 1),
    ("count", lambda s, part: s.count(part), [(SAME, TEXT, NUMBER)], 1),
    ("find", find, [(SAME, TEXT, NUMBER)], 1),
    ("contains", operator.contains, [(SAME, TEXT, TRUTH)], 1),
    ("equal", operator.eq, [(SAME, SAME, TRUTH)], 1),
    ("starts with", bytes.startswith, [(TEXT, TEXT, TRUTH)], 1),
    ("ends with", bytes.endswith, [(TEXT, TEXT, TRUTH)], 1),
    ("longer", lambda a, b: len(a) > len(b), [(SAME, SAME, TRUTH)], 1),
    ("even", lambda n: n % 2 == 0, [(NUMBER, TRUTH)], 1),
]


def _typed() -> Iterator[Operation]:
    for name, function, signatures, cost in _TABLE:
        for signature in signatures:
            for kind in (TEXT, LIST) if SAME in signature else (TEXT,):
                *takes, gives = (kind if each == SAME else each for each in signature)
                yield Operation(name, function, tuple(takes), gives, cost)


def _for_each(operation: Operation) -> Operation:
    """An operation on texts, applied to every item of a list."""
    name, function, takes, _, cost = operation

    def apply(items: tuple[bytes, ...], *others: Any) -> tuple[bytes, ...]:
        return tuple([function(each, *others) for each in items])

    return Operation(f"each {name}", apply, (LIST, *takes[1:]), LIST, cost)


OPERATIONS = list(_typed())
OPERATIONS += [
    _for_each(each) for each in OPERATIONS if each.takes[0] == each.gives == TEXT and len(each.takes) < 3
]
FUNCTIONS: dict[str, Callable[..., Any]] = {each.name: each.function for each in OPERATIONS} | {
    "words": words
}
