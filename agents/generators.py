"""The state of an agent's `random.Random`, as plain data."""

from random import Random


def save(generator: Random) -> list[int]:
    """The generator's words and position. The spare draw that `Random.gauss` keeps is left out."""
    return list(generator.getstate()[1])


def restore(generator: Random, saved: list[int]) -> None:
    generator.setstate((Random.VERSION, tuple(saved), None))
