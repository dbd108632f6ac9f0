"""The floor: the steps that a player who is told the rules takes on the same draws."""

import functools

import env

LONGEST = 1_000_000
"""A user's task may be one that even this player cannot pass."""


@functools.lru_cache(maxsize=1 << 16)
def steps(task: str | env.Task, earlier: int, seed: int, threshold: int) -> int | None:
    """For the entry that comes after `earlier` others of the same task. None if it is never passed."""
    teacher = env.Environment([task] * (earlier + 1), seed, threshold)
    byte, reward = teacher.reset(), 0
    for _ in range(earlier):
        byte = teacher.skip()
    reply, step = env.Expert(teacher).step, teacher.step
    for count in range(1, LONGEST + 1):
        byte, reward = step(reply(byte, reward))
        if teacher.done:
            return count
    return None
