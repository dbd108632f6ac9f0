"""Where feedback and questions end: hypotheses, and the choice among them.

Between two answers the teacher sends the feedback on the first and then a question, with no gap.
"""

import functools
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from agents.gradual.examples import quote

LONGEST = 160  # Likeness is judged on so many bytes of a question, and cuts are sought in twice as many.
UNEXPLAINED = 14  # The cost of a speech that a frame does not end. One may be garbled, so it is bounded.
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


class Clues(NamedTuple):
    """What is known of questions, apart from the speeches to be divided."""

    sample: bytes
    """A question of the present kind. It may be empty."""
    whole: bool
    """False if the sample may be only a question's start."""
    spoken: Collection[int]
    """Bytes that questions have had inside them."""
    trusted: Sequence[Cut]
    """Cuts that have served before."""


def fit(frame: Frame, speeches: Sequence[Speech], clues: Clues) -> Frame:
    """The simplest frame that ends the speeches where they ended, with questions most like the sample.

    The newest speech comes last, and counts most.
    """
    sample = clues.sample if clues.whole else b""
    sides = [_Side(frame[praised], praised, speeches, clues) for praised in (False, True)]
    scored = []
    for ending in _distinct(frame.question, *_endings(sample, [each.text for each in speeches])):
        total = _oddity(ending, clues) + 10 * FADE ** len(speeches) * bool(
            sample and not _ends(ending, sample, 0)
        )
        cuts: list[Cut] = []
        for side in sides:
            # Until praise is heard, it is taken to end as corrections do.
            default = cuts[0] if cuts and cuts[0] != frame.correction else frame[len(cuts)]
            options = [
                (side.misfit(cut, ending) + _oddity(cut, clues) * (cut not in cuts), cut)
                for cut in side.cuts or [default]
            ]
            cost, cut = min(options, key=lambda option: option[0])
            total += cost
            cuts.append(cut)
        scored.append((total, Frame(cuts[0], cuts[1], ending)))
    return min(scored, key=lambda option: option[0])[1]


class _Side:
    """The speeches that open with praise, or those that open with a correction, and the cuts to try on them."""

    def __init__(self, cut: Cut, praised: bool, speeches: Sequence[Speech], clues: Clues) -> None:
        self.clues = clues
        sample = clues.sample if clues.whole else b""
        self.speeches = [
            (FADE**age, speech, _unlikeness(speech.text, sample))
            for age, speech in enumerate(reversed(speeches))
            if speech.praised == praised
        ]
        uncut = [speech.text for _, speech, _ in self.speeches if speech.start is None]
        self.cuts = _distinct(cut, *clues.trusted, *_starts(uncut[0], sample)) if uncut else []

    def misfit(self, cut: Cut, ending: Cut) -> float:
        sample, whole, spoken, _ = self.clues
        total, questions = 0.0, []
        for weight, speech, unlikeness in self.speeches:
            start = cut.find(speech.text) if speech.start is None else speech.start
            if start is not None and start < len(unlikeness) and _ends(ending, speech.text, start):
                total += weight * (unlikeness[start] - 0.02 * start)
                questions.append(speech.text[start:])
            else:
                total += weight * UNEXPLAINED
        if not questions:
            return total
        # What questions contain is an unlikely end of feedback.
        markers = () if cut.before else cut.markers
        doubt = 1.5 * sum(
            all(byte in known for byte in each) for each in markers for known in (sample[:-1], spoken)
        )
        if len(questions) > 2:
            # Bytes that every question would have, and the sample lacks, are the end of the feedback.
            fixed = set(questions[0]).intersection(*questions) - set(sample) if whole and sample else set()
            openers = {question[0] for question in questions}
            if sample and len(openers) == 1 and sample[0] not in openers:
                fixed |= openers
            doubt += 2 * len(fixed) + 2 * (len(set(questions)) == 1)
        return total + min(doubt, UNEXPLAINED / 3) * min(len(questions), 3)


def _oddity(cut: Cut, clues: Clues) -> float:
    if not cut.markers:
        return min(0.5 + 0.6 * cut.count + 0.4 * cut.count**2, 2.5 if cut.count == len(clues.sample) else 8)
    if cut in clues.trusted:
        return 0
    return 2 * len(cut.markers) + 0.1 * len(cut.markers[0]) + 1.5 * (cut.count - 1) + cut.before


def _distinct(*cuts: Cut) -> list[Cut]:
    return list(dict.fromkeys(cuts))


def _ends(ending: Cut, text: bytes, start: int) -> bool:
    return start < len(text) == ending.find(text, start)


def _endings(sample: bytes, texts: list[bytes]) -> Iterator[Cut]:
    newest = texts[-1] if texts else sample
    for size in range(1, 5):
        yield Cut((newest[-size:],), 1)
    yield from (Cut((newest[-1:],), count) for count in range(2, 5))
    yield from (Cut((), length) for length in (1, len(sample) or 2))
    if len(lasts := tuple(dict.fromkeys(text[-1:] for text in [sample, *texts] if text))) <= len(texts) / 2:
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
    """For each place in `text`, a cost: up to 4 for the edit distance from there on to `sample`, less a shared opening."""
    sample, text = sample[:LONGEST], text[: 2 * LONGEST]
    if not sample:
        return [0] * len(text)
    row: list[float] = list(range(len(sample) + 1))
    distances = []
    for byte in reversed(text):
        above, row = row, [row[0] + 1]
        for other, diagonal, up in zip(reversed(sample), above, above[1:], strict=False):
            row.append(min(diagonal + 1.5 * (byte != other), up + 1, row[-1] + 1))
        distances.append(row[-1])
    least = min(distances)
    return [
        min(0.5 * (distance - least), 4)
        - sum(text.startswith(sample[:size], place) for size in range(2, min(len(sample), 6)))
        for place, distance in enumerate(reversed(distances))
    ]
