"""The floor: the steps that a player who is told the rules takes on the same draws."""

import functools

import env


@functools.lru_cache(maxsize=1 << 16)
def steps(task: str | env.Task, earlier: int, seed: int, threshold: int, limit: int) -> int | None:
    """For the entry that comes after `earlier` others of the same task. None if not passed by `limit`."""
    teacher = env.Environment([task] * (earlier + 1), seed, threshold)
    byte, reward = teacher.reset(), 0
    for _ in range(earlier):
        byte = teacher.skip()
    reply, step = env.Expert(teacher).step, teacher.step
    for count in range(1, limit + 1):
        byte, reward = step(reply(byte, reward))
        if teacher.done:
            return count
    return None
