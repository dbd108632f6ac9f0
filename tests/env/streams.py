"""Prints a hash of each task's stream. It needs nothing but `env`, so that any Python can run it."""

import hashlib
import json

import env


def stream_hash(tasks, **options):
    """The expert plays, but for every 401st reply. It is the full stop, so corrections are covered too."""
    teacher = env.Environment(tasks, seed=2017, success_threshold=10**9, **options)
    expert, stream = env.Expert(teacher), bytearray([teacher.reset()])
    for step in range(1, 8_000):
        byte, reward = teacher.step(46 if step % 401 == 0 else expert.step(0, 0))
        stream += bytes([byte, reward + 1])
    return hashlib.sha256(stream).hexdigest()[:16]


if __name__ == "__main__":
    hashes = {name: stream_hash([name]) for name in env.task_names()}
    hashes["scrambled, at random"] = stream_hash(env.TASKS, scramble=True, scheduler="random")
    print(json.dumps(hashes, indent=1))
