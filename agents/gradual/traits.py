"""What a question is like. A rule's condition is a trait."""

import functools
from itertools import combinations
from typing import Any

from agents.gradual.examples import SPACE, words

MOST_WORDS = 16  # Of a longer question, only so many words are traits.

Trait = tuple[Any, ...]


@functools.lru_cache(maxsize=128)
def outline(question: bytes) -> tuple[Trait, ...]:
    """Its words, their number, and how it opens and closes."""
    found = words(question)
    every: list[Trait] = [("word", word) for word in found[:MOST_WORDS]]
    return tuple(
        dict.fromkeys([*every, ("words", len(found)), ("opens", question[:3]), ("closes", question[-2:])])
    )


@functools.lru_cache(maxsize=128)
def traits(question: bytes) -> tuple[Trait, ...]:
    """Its outline, the places of its words, which of them are equal, and its bytes."""
    found = words(question)
    placed = list(enumerate(found[:MOST_WORDS]))
    every: list[Trait] = [*outline(question), *(("place", word, index, len(found)) for index, word in placed)]
    every += [("equal", i, j, len(found)) for (i, a), (j, b) in combinations(placed, 2) if a == b]
    every += [("text", bytes([byte])) for byte in question] + [("text", 2 * SPACE)] * (2 * SPACE in question)
    return tuple(dict.fromkeys(every))
