"""Whether a mini-task was passed by luck. It has few answers, so repeating one passes it sooner or later."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

Verdict = Literal["above chance", "at chance", "too few answers"]

SIGNIFICANCE = 0.025
ENOUGH_QUESTIONS = 30
"""With so many, a learner that is right three times in four usually beats a coin at that level."""

NOTES = {
    "at chance": "At chance: no better than always giving the commonest answer, so the pass may be luck.",
    "too few answers": "Too few answers: they cannot tell skill from luck. More seeds can.",
}
"""The verdicts that a table marks, and what it says of them."""


def verdict(rows: Sequence[Mapping[str, Any]]) -> Verdict | None:
    """How the answers of these runs on one task compare with always giving the commonest right answer.

    A row has `passed`, `questions`, `right`, and `answers`, which counts how often each answer was the
    right one. There is no verdict on a task that none passed, nor on one without such counts.
    """
    answers = sum((Counter(row["answers"]) for row in rows), Counter[str]())
    if not answers or not any(row["passed"] for row in rows):
        return None
    questions, right = (sum(row[key] for row in rows) for key in ("questions", "right"))
    commonest = max(answers.values())
    if right > commonest and _chance_of(right, questions, commonest / questions) <= SIGNIFICANCE:
        return "above chance"
    if right < questions and (right <= commonest or questions >= ENOUGH_QUESTIONS):
        return "at chance"
    return "too few answers"


def fields(*rows: Mapping[str, Any]) -> dict[str, Any]:
    """The verdict, as results and tables give it."""
    found = verdict(rows)
    return {"chance": found, "at_chance": found == "at chance"}


def _chance_of(successes: int, trials: int, share: float) -> float:
    """Of that many successes or more: the binomial distribution's upper tail."""
    return sum(
        math.exp(
            math.lgamma(trials + 1)
            - math.lgamma(count + 1)
            - math.lgamma(trials - count + 1)
            + count * math.log(share)
            + (trials - count) * math.log1p(-share)
        )
        for count in range(successes, trials + 1)
    )
