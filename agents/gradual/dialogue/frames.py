"""Where feedback and questions end: hypotheses, and the choice among them.

Between two answers the teacher sends the feedback on the first and then a question, with no gap.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agents.gradual.examples import quote

LONGEST = 160  # Likeness is judged on so many bytes of a question, and cuts are sought in twice as many.
FADE = 0.7  # The weight that a turn keeps with each newer one.


class Cut(NamedTuple):
    """The place after the `count`-th of the `markers`; with no markers, after `count` bytes."""

    markers: tuple[bytes, ...]
    count: int  # type: ignore[assignment]
    before: bool = False
    """The marker opens what follows, so the cut stands in front of it."""

    def find(self, text: bytes | bytearray, start: int = 0) -> int | None:
        match = _pattern(self).match(text, start)
        return match and match.end()

    def __str__(self) -> str:
        if not self.markers:
            return f"after {self.count} byte{'s' * (self.count != 1)}"
        which = f" number {self.count}" * (self.count > 1)
        return f"{'before' if self.before else 'at'} {' or '.join(map(quote, self.markers))}{which}"


@functools.lru_cache(maxsize=4096)
def _pattern(cut: Cut) -> re.Pattern[bytes]:
    marker = b"|".join(map(re.escape, cut.markers))
    step = (b"(?>.*?(?=%b))" if cut.before else b"(?>.*?(?:%b))") % marker if marker else b"."
    return re.compile(b"%b{%d}" % (step, cut.count), re.DOTALL)


AT_ONCE = Cut((), 0)


class Frame(NamedTuple):
    """How the teacher's speech divides."""

    correction: Cut = AT_ONCE
    praise: Cut = AT_ONCE
    question: Cut = AT_ONCE

    def split(self, speech: bytes | bytearray, praised: bool, known: int | None) -> int | None:
        """Where the question starts, unless that is `known` already."""
        return known if known is not None else self[praised].find(speech)


class Speech(NamedTuple):
    """All that the teacher sent between two answers."""

    text: bytes
    praised: bool
    start: int | None
    """Where the question starts, if that is beyond doubt."""


def fit(frame: Frame, sample: bytes, speeches: Sequence[Speech], trusted: Sequence[Cut]) -> Frame:
    """The frame that ends the `speeches` where they ended, with questions most like the `sample` question.

    The newest speech comes last and counts most. Cuts that have served before are preferred.
    """
    weighted = [
        (FADE**age, speech, _unlikeness(speech.text, sample)) for age, speech in enumerate(speeches[::-1])
    ]

    def oddity(cut: Cut) -> float:
        if cut in trusted:
            return 0
        if not cut.markers:
            return 1 + 0.75 * cut.count
        return 2 * len(cut.markers) + 0.1 * len(cut.markers[0]) + 1.5 * (cut.count - 1) + cut.before

    def misfit(cut: Cut, ending: Cut, praised: bool) -> float:
        # A byte that questions contain is an unlikely end of feedback.
        total, doubt = oddity(cut), 3 * (not cut.before and any(each in sample[:-1] for each in cut.markers))
        for weight, speech, unlikeness in weighted:
            if speech.praised == praised:
                start = cut.find(speech.text) if speech.start is None else speech.start
                if start is not None and start < len(unlikeness) and _ends(ending, speech.text, start):
                    total += weight * (unlikeness[start] + doubt)
                else:
                    total += weight * (1.5 * (len(speech.text) + len(sample)) + 20)
        return total

    candidates: list[list[Cut]] = []
    for praised in (False, True):
        texts = [each.text for each in speeches if each.praised == praised and each.start is None]
        candidates.append(_distinct(frame[praised], *trusted, *_starts(texts[-1], sample)) if texts else [])

    scored = []
    for ending in _distinct(frame.question, *_endings(sample, [each.text for each in speeches])):
        total = oddity(ending) + 10 * FADE ** len(speeches) * (not _ends(ending, sample, 0))
        cuts: list[Cut] = []
        for praised in (False, True):
            # Until praise is heard, it is taken to end as corrections do.
            default = cuts[0] if praised and cuts[0] != frame.correction else frame[praised]
            options = [(misfit(cut, ending, praised), cut) for cut in candidates[praised] or [default]]
            cost, cut = min(options, key=lambda option: option[0])
            total += cost
            cuts.append(cut)
        scored.append((total, Frame(*cuts, question=ending)))  # type: ignore[misc]
    return min(scored, key=lambda option: option[0])[1]


def _distinct(*cuts: Cut) -> list[Cut]:
    return list(dict.fromkeys(cuts))


def _ends(ending: Cut, text: bytes, start: int) -> bool:
    return start < len(text) == ending.find(text, start)


def _endings(sample: bytes, texts: list[bytes]) -> Iterator[Cut]:
    newest = texts[-1] if texts else sample
    for size in range(1, 5):
        yield Cut((newest[-size:],), 1)
    yield from (Cut((newest[-1:],), count) for count in range(2, 5))
    yield from (Cut((), length) for length in (1, len(sample)))
    if len(lasts := tuple(dict.fromkeys(text[-1:] for text in [sample, *texts]))) <= 3:
        yield Cut(lasts, 1)


def _starts(text: bytes, sample: bytes) -> Iterator[Cut]:
    """Every simple way to cut `text`, the latest places first."""
    for place in range(min(len(text), 2 * LONGEST) - 1, 0, -1):
        for marker in (text[place - 1 : place], text[max(place - 2, 0) : place]):
            if (count := text.count(marker, 0, place)) <= 3:
                yield Cut((marker,), count)
    yield from (Cut((), length) for length in range(min(len(text), 12)))
    if len(sample) > 4:
        yield Cut((sample[:4],), 1, before=True)


def _unlikeness(text: bytes, sample: bytes) -> list[float]:
    """For each place in `text`, the edit distance from the rest of it to `sample`, less a shared opening."""
    sample, text = sample[:LONGEST], text[: 2 * LONGEST]
    row: list[float] = list(range(len(sample) + 1))
    distances = []
    for byte in reversed(text):
        above, row = row, [row[0] + 1]
        for other, diagonal, up in zip(reversed(sample), above, above[1:], strict=False):
            row.append(min(diagonal + 1.5 * (byte != other), up + 1, row[-1] + 1))
        distances.append(row[-1])
    return [
        distance - sum(text.startswith(sample[:size], place) for size in range(2, min(len(sample), 6)))
        for place, distance in enumerate(reversed(distances))
    ]
