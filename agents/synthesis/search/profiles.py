"""What a learned operation's results look like, from trials on random sequences.

A profile tells which lengths become which, and which items of a result fix others, of the result or of the
argument. So it says how likely an answer is to have come from the operation, and a little of what went in.
Shapes: N operations, L lengths, K trials.
"""

import functools
import zlib
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from agents.synthesis.language.sequences import like

LENGTHS = 26  # The last stands for all that are longer.
TRIALS = 24  # For each length of the argument. So many are kept for each length of the result.
OPENING = 4  # The argument's first items, which are kept with the result.
UNSEEN = 0.004  # The chance of a length that no trial gave.
LINKED, FIXED = 0.7, 0.93  # The least strength of a link to an item of the result, and of the argument.
BROKEN = 0.05  # What is added to the count of each item that a link may lead to.
NO_ITEM = bytes(1)  # The code that pads a row.

Profile = tuple[bytes, ...]
"""First the counts [L, L] of the result's lengths, by the argument's. Then for each length of the result, up
to 1 + K rows. A trial's row has a code for each item of the result and of the opening. The first row has, for
each of those places, the one that it is linked to, or itself."""


def profile(function: Callable[[Any], Any], arguments: Sequence[Any]) -> Profile:
    """The trials are made of the items of these arguments."""
    items, rng = [*dict.fromkeys(item for each in arguments for item in each)], Random(0)
    counts = np.zeros((LENGTHS, LENGTHS), np.uint8)
    trials: list[list[bytes]] = [[] for _ in range(LENGTHS)]
    for length in [*range(LENGTHS)] * TRIALS * bool(items):
        result = function(argument := like(arguments[0], rng.choices(items, k=length))) or ()
        counts[length, length_of(result)] += 1
        if 0 < len(result) < LENGTHS and len(trials[len(result)]) < TRIALS:
            trials[len(result)].append(
                bytes(map(code, result + argument[:OPENING])).ljust(len(result) + OPENING, NO_ITEM)
            )
    return counts.tobytes(), *(_links(rows) + b"".join(rows) if rows else b"" for rows in trials)


def length_of(sequence: Any) -> int:
    return min(len(sequence), LENGTHS - 1)


@functools.lru_cache(maxsize=1_024)
def code(item: Any) -> int:
    """From 1 to 255."""
    return 1 + zlib.crc32(ascii(item).encode()) % 255


def length_chances(profiles: Sequence[Profile]) -> np.ndarray:
    """[N, L, L]. An operation without a profile may give any length."""
    counts = b"".join(each[0] if each else bytes(LENGTHS**2) for each in profiles)
    chances = np.frombuffer(counts, np.uint8).reshape(-1, LENGTHS, LENGTHS) / np.float32(TRIALS)
    return chances + np.where(chances.any(2, keepdims=True), np.float32(UNSEEN), np.float32(1 / LENGTHS))


def consult(profiles: Sequence[Profile], answer: Any, kinds: int) -> tuple[np.ndarray, np.ndarray]:
    """What an answer tells of each operation, had that given it.

    That is the bits [N] by which it is likelier than from a random draw among so many kinds of item, and the
    codes [N, OPENING] with which the argument opened, or 0 where they are not known.
    """
    length = len(answer) * (len(answer) < LENGTHS)
    places = np.arange(length + OPENING, dtype=np.uint8)
    rows = (each and each[1 + length] for each in profiles)
    packed = b"".join((each or places.tobytes()).ljust((1 + TRIALS) * len(places), NO_ITEM) for each in rows)
    links, trials = np.split(np.frombuffer(packed, np.uint8).reshape(-1, 1 + TRIALS, len(places)), [1], 1)
    same = trials == [*map(code, answer[:length]), *[-1] * OPENING]
    telling = np.take_along_axis(same, links, 2) & (links != places)
    chances = ((same & telling).sum(1) + BROKEN) / (telling.sum(1) + BROKEN * kinds)
    return np.log2(kinds * chances[:, :length]).sum(1), (trials * telling).max(1)[:, length:]


def _links(rows: list[bytes]) -> bytes:
    """For each place, the earlier one of the result such that trials which agree there agree here too."""
    items = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)
    places, length = np.arange(items.shape[1]), items.shape[1] - OPENING
    agree = (items[:, None] == items).reshape(-1, len(places)).astype(np.float32)
    both = agree.T @ agree - len(rows)
    strength = np.tril(both / (both.diagonal() + 1), -1)[:, :length]
    linked = strength.max(1) > np.where(places < length, LINKED, FIXED)
    return bytes(np.where(linked, strength.argmax(1), places).tolist())
