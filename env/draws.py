"""The teacher's random generator."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from math import floor
from typing import Any, TypeVar

T = TypeVar("T")


class Draws(random.Random):
    """A `random.Random` that starts afresh for each instance, from its labels and the instance's number.

    The methods below rest on `random()` alone, the one method whose stream Python promises to keep.
    """

    def __init__(self, *labels: Any) -> None:
        self._labels = labels
        self.root: Any = labels[0] if labels else None
        """The first label. For a task's generator that is the run's seed."""
        self._key = int.from_bytes(hashlib.sha256(ascii(labels).encode()).digest()[:12])
        self.start(0)

    def start(self, instance: int) -> "Draws":
        """Go to the first draw of an instance, counted from 0."""
        self.instance = instance
        self.seed(self._key << 64 | instance)
        return self

    def shared_by(self, instances: int) -> "Draws":
        """A generator that draws the same throughout each group of that many successive instances."""
        return Draws(*self._labels, "shared by", instances).start(self.instance // instances)

    def choice(self, seq: Sequence[T]) -> T:  # type: ignore[override]
        return seq[floor(self.random() * len(seq))]

    def distinct(self, items: Sequence[T], count: int) -> list[T]:
        """That many of the items, in random order."""
        pool, uniform = list(items), self.random
        if not 0 <= count <= len(pool):
            raise ValueError(f"cannot draw {count} distinct items from {len(pool)}")
        return [pool.pop(floor(uniform() * left)) for left in range(len(pool), len(pool) - count, -1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.distinct(items, len(items))

    def string(self, alphabet: str, length: int) -> str:
        """Symbols drawn independently."""
        uniform, size = self.random, len(alphabet)
        return "".join([alphabet[floor(uniform() * size)] for _ in range(length)])

    def independently(self, items: Sequence[T]) -> Iterator[T]:
        """The items without end, each equally likely each time."""
        uniform, size = self.random, len(items)
        while True:
            yield items[floor(uniform() * size)]

    def in_rounds(self, items: Sequence[T]) -> Iterator[T]:
        """The items without end, in shuffled rounds that hold each once. Unlike blocks, it suits millions."""
        while items:
            moved: dict[int, int] = {}  # Fisher and Yates's shuffle, keeping only the places that changed.
            for last in reversed(range(len(items))):
                at = floor(self.random() * (last + 1))
                yield items[moved.get(at, at)]
                moved[at] = moved.get(last, last)

    def in_blocks(self, items: Sequence[T]) -> Iterator[T]:
        """n items without end, in shuffled blocks of n² that hold each item n times."""
        if not items:
            raise ValueError("there is nothing to draw from: give at least one item")
        uniform = self.random
        while True:
            block = list(items) * len(items)
            for left in range(len(block), 0, -1):
                yield block.pop(floor(uniform() * left))
