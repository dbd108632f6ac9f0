"""A stretch of the stream as text."""

from collections.abc import Iterable


def printable(stream: Iterable[int]) -> str:
    """One character for each byte, with a middle dot for any that is not printable ASCII."""
    return "".join(chr(byte) if 32 <= byte < 127 else "·" for byte in stream)


def format_dialogue(teacher: Iterable[int], learner: Iterable[int], rewards: Iterable[int]) -> str:
    """Three aligned lines: each reply stands under the byte it answers, and its reward under it."""
    marks = "".join(" +-"[reward] for reward in rewards)
    return f"teacher |{printable(teacher)}\nlearner |{printable(learner)}\nreward  |{marks}\n"
