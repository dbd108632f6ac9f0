"""Draws a world, level by level, and refuses the commands that collapse."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product

from env.draws import Draws
from env.tower.language import CHAIN, CONSONANTS, KINDS, VOWELS, Function, Kind, chain, each, substitution
from env.vocabulary import WORDS

LENGTHS = range(3, 9)
"""How many items most questions have, and all the inputs on which commands are compared."""
ASKED_LENGTHS = (1, 2, *LENGTHS, *LENGTHS, 9, 10)
"""Later commands give their parts shorter and longer lists too, so lessons must show some."""
LONGEST = 24
"""Items in an answer. Sixty exchanges of that length still fit in an instance's 10,000 steps."""
LEAST_OPERATIONS = {2: 2, 3: 6, 4: 12}
LEAST_FROM_LEVEL_5 = 24
MOST_OPERATIONS, MORE_PER_LEVEL = 80, 4
"""Without a bound, the work of an answer would double with each level."""
LAST_ITEMWISE_LEVEL = 3
"""A command that treats each item alone can be memorised as a table, however it was built."""
BLOCKS, BLOCK = 8, 8
"""Commands are compared on so many blocks of so many inputs. Agreeing on one block makes them the same."""
LEAST_DISTINCT = 0.8
"""The share of those inputs that must get different answers."""
TRIES_PER_WAY = 40
"""Some ways collapse more often than others, and would be rare if each refusal drew a new one."""


@dataclass(frozen=True)
class Command:
    """A command and its hidden meaning."""

    definition: str
    function: Function = field(repr=False, compare=False)
    operations: int = 1
    """How many of the lowest operations it unfolds into."""
    parts: tuple[str, ...] = ()
    """The names of the commands that it combines."""
    name: str = ""
    level: int = 1


@dataclass(frozen=True)
class World:
    """The levels drawn so far, and what the next is drawn from."""

    kind: Kind
    alphabet: bytes
    samples: tuple[bytes, ...] = ()
    commands: tuple[Command, ...] = ()
    behaviours: frozenset[tuple[int | bytes, ...]] = frozenset()
    """A block's number and its answers, for each command and each program of up to two operations."""

    def draw_input(self, rng: Draws, lengths: Sequence[int] = ASKED_LENGTHS) -> bytes:
        return bytes([rng.choice(self.alphabet) for _ in range(rng.choice(lengths))])


def world(seed: int, kind: str, width: int, depth: int) -> World:
    """A deeper world holds the shallower one unchanged. A kind that is not in `KINDS` is left to the seed."""
    return _world(
        seed, kind if kind in KINDS else Draws(seed, "tower kind").choice(tuple(KINDS)), width, depth
    )


@functools.lru_cache(maxsize=256)
def _world(seed: int, kind: str, width: int, depth: int) -> World:
    rng = Draws(seed, "tower", kind, width).start(depth)
    below = _world(seed, kind, width, depth - 1) if depth > 1 else _empty_world(kind, rng)
    sieve = _Sieve(below)
    level = _combined(below, depth, width, sieve, rng) if depth > 1 else _lowest(below, width, sieve, rng)
    names = _names({*WORDS, *(command.name for command in below.commands)}, rng)
    named = [replace(command, name=next(names), level=depth) for command in level]
    return replace(below, commands=(*below.commands, *named), behaviours=frozenset(sieve.behaviours))


class _Sieve:
    """Lets a function through if it does not collapse, and from then on refuses its like."""

    def __init__(self, below: World) -> None:
        self.samples, self.behaviours = below.samples, set(below.behaviours)

    def admits(self, function: Function) -> bool:
        blocks: list[tuple[int | bytes, ...]] = []
        for number in range(BLOCKS):
            answers = [function(items) for items in self.samples[number::BLOCKS]]
            blocks.append((number, *answers))
            if blocks[-1] in self.behaviours or not all(0 < len(answer) <= LONGEST for answer in answers):
                return False
        if len({answer for block in blocks for answer in block[1:]}) < LEAST_DISTINCT * len(self.samples):
            return False
        self.behaviours.update(blocks)
        return True

    def alike(self, one: Function, other: Function) -> bool:
        return all(one(items) == other(items) for items in self.samples[:BLOCK])


def _empty_world(kind: str, rng: Draws) -> World:
    # Twelve letters, so that a substitution is about as much to learn in either kind of world.
    letters = "".join(sorted(rng.distinct(VOWELS, 4) + rng.distinct(CONSONANTS, 8)))
    empty = World(KINDS[kind], letters.encode() if kind == "words" else bytes(range(10)))
    return replace(empty, samples=tuple(empty.draw_input(rng, LENGTHS) for _ in range(BLOCKS * BLOCK)))


def _lowest(empty: World, width: int, sieve: _Sieve, rng: Draws) -> list[Command]:
    """One command in eight is a substitution, and more where the operations run out."""
    operations = empty.kind.operations
    sieve.admits(lambda items: items)
    singles = [Command(name, function) for name, function in operations.items() if sieve.admits(function)]
    pairs = [
        Command(CHAIN.format(first, second), function, 2)
        for first, second in rng.shuffled(list(product(operations, repeat=2)))
        if sieve.admits(function := chain(operations[first], operations[second]))
    ]
    ordinary = width - (width + 7) // 8
    level = rng.distinct(singles, min(ordinary // 2, len(singles)))
    level += pairs[: ordinary - len(level)]
    while len(level) < width:
        images = bytes(rng.shuffled(empty.alphabet))
        if sieve.admits(function := substitution(dict(zip(empty.alphabet, images, strict=True)))):
            wording = f"replace {empty.kind.write(empty.alphabet)} by {empty.kind.write(images)}"
            level.append(Command(wording, function))
    return rng.shuffled(level)


def _combined(below: World, depth: int, width: int, sieve: _Sieve, rng: Draws) -> Iterator[Command]:
    least, most = LEAST_OPERATIONS.get(depth, LEAST_FROM_LEVEL_5), MOST_OPERATIONS + MORE_PER_LEVEL * depth
    for _ in range(width):
        for wording, parts in _candidates(below, width, rng):
            if not least <= (operations := sum(part.operations for part in parts)) <= most:
                continue
            functions, names = [part.function for part in parts], tuple(part.name for part in parts)
            function = below.kind.ways[wording].combine(*functions)
            # Later candidates mostly ask a command for the samples again, and for the same short lists.
            function = _remembering(function, 2 * len(below.samples))
            if not _is_padded(function, functions, depth, sieve) and sieve.admits(function):
                yield Command(wording.format(*names), function, operations, names)
                break


def _remembering(function: Function, most: int) -> Function:
    """Keeps its first answers. The garbage collector skips a dict of bytes, but walks an `lru_cache`."""
    known: dict[bytes, bytes] = {}

    def remembered(items: bytes) -> bytes:
        if (answer := known.get(items)) is None:
            answer = function(items)
            if len(known) < most:
                known[items] = answer
        return answer

    return remembered


def _candidates(below: World, width: int, rng: Draws) -> Iterator[tuple[str, list[Command]]]:
    """Ways and parts without end. One part is from the level below, and the others from any level."""
    families: dict[object, list[str]] = {}
    for wording, way in below.kind.ways.items():
        families.setdefault((way.family, wording.count("{}")), []).append(wording)
    newest = below.commands[-width:]
    while True:
        family = rng.choice(list(families.values()))
        for _ in range(TRIES_PER_WAY):
            wording = rng.choice(family)
            others = [rng.choice(below.commands) for _ in range(wording.count("{}") - 1)]
            yield wording, rng.shuffled([rng.choice(newest), *others])


def _is_padded(function: Function, parts: Sequence[Function], depth: int, sieve: _Sieve) -> bool:
    """Whether a table of items, or two of three parts in a row, would do the same."""
    if sieve.alike(function, each(function)):
        return depth > LAST_ITEMWISE_LEVEL or all(len(function(x)) == len(x) for x in sieve.samples[:BLOCK])
    return len(parts) == 3 and any(sieve.alike(function, chain(*two)) for two in combinations(parts, 2))


def _names(taken: set[str], rng: Draws) -> Iterator[str]:
    """Of three syllables: too many of those with two are real words."""
    while True:
        name = "".join(rng.choice(CONSONANTS) + rng.choice(VOWELS) for _ in range(3))
        if name not in taken:
            taken.add(name)
            yield name
