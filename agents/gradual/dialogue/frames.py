"""Where feedback and questions end: hypotheses, and the choice among them.

Between two answers the teacher sends the feedback on the first and then a question, with no gap.
"""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from agents.gradual.examples import SPACE, quote

LONGEST = 300  # How far into a speech the end of its feedback is sought.
FADE = 0.8  # The weight that a speech keeps with each newer one.
UNEXPLAINED = 12  # The cost of a speech that a frame does not end. It is bounded, since one may be garbled.
FLAW = 3.5  # The cost of each way in which a frame's questions are unlike the sample.
LETTER = 20  # A byte that came or went so often is one that questions are made of.
MANY = 4  # Fewer speeches share such bytes by chance.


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

    def divides(self, speech: "Speech") -> bool:
        """Whether it finds a question that ends where the speech did."""
        return bool(_question(speech, self[speech.praised], self.question))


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
    changes: Mapping[int, int]
    """For each byte that questions have had inside them, how often it came or went from one to the next."""
    trusted: Sequence[Cut]
    """Cuts that have served before."""

    def is_letter(self, byte: int) -> bool:
        return self.changes.get(byte, 0) >= LETTER

    def has_letters(self, cut: Cut) -> bool:
        return not cut.before and any(map(self.is_letter, b"".join(cut.markers)))


def fit(frame: Frame, speeches: Sequence[Speech], clues: Clues) -> Frame:
    """The simplest frame that ends the speeches where they ended, with questions like the sample.

    The newest speech comes last, and counts most.
    """
    if (
        clues.whole
        and len(speeches) > 2
        and all(each.text[-1:] != clues.sample[-1:] for each in speeches[-3:])
        and len(clues.sample) > 2
    ):
        clues = clues._replace(sample=b"")  # It is from an earlier task.
    sample = clues.sample if clues.whole else b""
    sides = [_Side(frame[praised], praised, speeches, clues) for praised in (False, True)]
    scored = []
    for ending in dict.fromkeys([frame.question, *_endings(sample, [each.text for each in speeches])]):
        total = _oddity(ending, clues)
        if sample and not _ends(ending, sample, 0):
            total += UNEXPLAINED * FADE ** len(speeches)
        cuts: list[Cut] = []
        for side in sides:
            # Until praise is heard, it is taken to end as corrections do.
            default = cuts[0] if cuts and cuts[0] != frame.correction else frame[len(cuts)]
            options = (
                cuts if cuts and side.cuts and side.is_ended(cuts[0], ending) else side.cuts or [default]
            )
            costs = {
                cut: side.misfit(cut, ending) + (0 if cut in cuts else side.oddity(cut)) for cut in options
            }
            cuts.append(min(costs, key=costs.__getitem__))
            total += costs[cuts[-1]]
        scored.append((total, Frame(cuts[0], cuts[1], ending)))
    return min(scored, key=lambda option: option[0])[1]


class _Side:
    """The speeches that open with praise, or with a correction, and the cuts to try on them."""

    def __init__(self, cut: Cut, praised: bool, speeches: Sequence[Speech], clues: Clues) -> None:
        self.clues, sample = clues, clues.sample
        self.speeches = [
            (FADE**age, each) for age, each in enumerate(reversed(speeches)) if each.praised == praised
        ]
        texts = [each.text for _, each in self.speeches] or [b""]

        def steady(byte: int, texts: list[bytes]) -> bool:
            return all(byte in text for text in texts) and (len(texts) >= MANY or not clues.is_letter(byte))

        self.marks = {
            byte
            for byte in texts[0]
            if steady(byte, texts) and len({text.count(byte) for text in texts}) == 1
        }
        """Bytes that stand in every speech equally often: those of the teacher's fixed wording."""
        every = [each.text for each in speeches]
        known = sample[:-1] if clues.whole and sample else clues.changes
        self.foreign = {
            byte for byte in self.marks if clues.whole and byte not in known and not clues.is_letter(byte)
        }
        self.needed = {
            byte: min(sample[:-1].count(byte), texts[0][:-1].count(byte)) if byte in self.marks else 1
            for byte in sample[:-1]
            if steady(byte, every) and not clues.is_letter(byte)
        }
        """How often a question should have each mark that the sample shares with the speeches."""
        self.opening = (
            sample[:4]
            if len(sample) > 4 and sum(sample[:4] in text for text in every) == len(every) > 1
            else b""
        )
        uncut = [each.text for _, each in self.speeches if each.start is None]
        self.cuts = (
            list(dict.fromkeys([cut, *clues.trusted, *_starts(uncut[0], self.opening)])) if uncut else []
        )

    def oddity(self, cut: Cut) -> float:
        cost = _oddity(cut, self.clues)
        if cut.markers and not cut.before and cut not in self.clues.trusted:
            marker = cut.markers[0].replace(SPACE, b"")
            cost += 4 * (not marker or not self.marks.issuperset(marker)) + 2 * self.clues.has_letters(cut)
        return cost + 2.5 * (not cut.markers and len(self.clues.sample) > 2)

    def is_ended(self, cut: Cut, ending: Cut) -> bool:
        """Whether a cut that has a marker serves for all the speeches."""
        return bool(cut.markers) and all(_question(speech, cut, ending) for _, speech in self.speeches)

    def misfit(self, cut: Cut, ending: Cut) -> float:
        total, questions = 0.0, []
        for weight, speech in self.speeches:
            if question := _question(speech, cut, ending):
                questions.append(question)
            else:
                total += weight * UNEXPLAINED
        if not questions:
            return total
        sample, kinds = self.clues.sample, len(set(questions))
        shared = set(questions[0][:-1]).intersection(*(each[:-1] for each in questions))
        lacking = sum(
            any(each[:-1].count(byte) < count for each in questions) for byte, count in self.needed.items()
        )
        opener = questions[0][:1] if all(each[0] == questions[0][0] for each in questions) else sample[:1]
        strange = opener == SPACE or (bool(opener) and kinds > 2 and not self.clues.is_letter(opener[0]))
        flaws = [
            min(len(self.foreign & shared), 3) * min(kinds**2 / 9, 1),  # The questions would hold feedback,
            min(lacking, 2),  # or lack what the sample shares with the speeches,
            not all(each.startswith(self.opening) for each in questions),
            2 * (strange and bool(sample) and opener != sample[:1]),  # or open otherwise,
            len(sample) > 2 and min(map(len, questions)) == 1,  # or be a mere end,
            len(questions) > 2 and kinds == 1,  # or be all the same.
        ]
        most = 0.8 * UNEXPLAINED * sum(weight for weight, _ in self.speeches)  # Any fit is better than none.
        return max(min(total + FLAW * sum(flaws), most), total)


def _oddity(cut: Cut, clues: Clues) -> float:
    if not cut.markers:
        return min(0.5 + 0.6 * cut.count + 0.4 * cut.count**2, 3.3 if cut.count == len(clues.sample) else 8)
    if cut in clues.trusted:
        return 0
    return 2 * len(cut.markers) + 0.1 * len(cut.markers[0]) + 1.5 * (cut.count - 1) + 3 * cut.before


def _question(speech: Speech, cut: Cut, ending: Cut) -> bytes:
    """The speech's question, or nothing if the cuts do not end it where it ended."""
    start = cut.find(speech.text) if speech.start is None else speech.start
    return speech.text[start:] if start is not None and _ends(ending, speech.text, start) else b""


def _ends(ending: Cut, text: bytes, start: int) -> bool:
    return start < len(text) == ending.find(text, start)


def _endings(sample: bytes, texts: list[bytes]) -> Iterator[Cut]:
    newest = texts[-1] if texts else sample
    yield from (Cut((newest[-size:],), 1) for size in range(1, 9))
    yield from (Cut((newest[-1:],), count) for count in range(2, 5))
    yield from (Cut((), length) for length in (1, len(sample) or 2))
    lasts = [text[-1:] for text in [sample, *texts] if text]
    if sum(a != b for a, b in pairwise(lasts)) > 1 and len(set(lasts)) <= len(texts) / 2:
        yield Cut(tuple(dict.fromkeys(lasts)), 1)


def _starts(text: bytes, opening: bytes) -> Iterator[Cut]:
    """Every simple way to cut `text`, the latest places first."""
    for place in range(min(len(text), LONGEST) - 1, 0, -1):
        for marker in (text[place - 1 : place], text[max(place - 2, 0) : place]):
            if (count := text.count(marker, 0, place)) <= 3:
                yield Cut((marker,), count)
    yield from (Cut((), length) for length in range(min(len(text), 12)))
    if opening:
        yield Cut((opening,), 1, before=True)
