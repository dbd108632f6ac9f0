"""Where the right answer stands in a correction: hypotheses, and the choice among them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from agents.gradual.examples import SPACE, quote
from agents.synthesis.learning.fields import shared_start

LONGEST = 120  # How far into a correction an answer may start, or before its end finish.
ALIGNED = 5  # How many corrections are compared.


class Correction(NamedTuple):
    """A wrong answer and what the teacher made of it."""

    question: bytes
    given: bytes
    """Every byte of the answer as the teacher took it, silence too."""
    feedback: bytes


class Reader(NamedTuple):
    """The answer stands between `head` and `tail`. The head opens the feedback, or is the last of its kind.

    It ends at `stop`. Without one it is as long as the teacher waited, and `head` or `tail` may be None.
    """

    head: bytes | None = None
    tail: bytes | None = b""
    stop: bytes = b""

    def read(self, correction: Correction) -> bytes | None:
        span = self.span(correction)
        return span and correction.feedback[slice(*span)]

    def span(self, correction: Correction) -> tuple[int, int] | None:
        text, length = correction.feedback, len(correction.given)
        head, tail = self.head or b"", self.tail or b""
        end = len(text) - len(tail)
        start = len(head) + (0 if text.startswith(head) else text.rfind(head, 0, end))
        if head not in text[:end] or not text.endswith(tail):
            return None
        if self.stop:
            if correction.given.find(self.stop) != length - 1:
                return None
            return start, stop if (stop := text.find(self.stop, start, end)) >= 0 else end
        if end - start < length:
            return None
        return (end - length, end) if self.head is None else (start, start + length)

    def refuted_by(self, correction: Correction) -> bool:
        """Whether it reads the very answer that was refused."""
        return self.read(correction) == correction.given.removesuffix(self.stop)

    def contradictions(self, corrections: Sequence[Correction]) -> int:
        """How often it reads another answer to a question that was asked before."""
        read = {(each.question, self.read(each)) for each in corrections}
        return len(read) - len({question for question, _ in read})

    def __str__(self) -> str:
        sides = [
            f"{name} {quote(side)}" for name, side in (("after", self.head), ("before", self.tail)) if side
        ]
        ending = f"ends at {quote(self.stop)}" if self.stop else "is as long as the teacher waits"
        return f"an answer {ending}; corrections show it {' and '.join(sides) or 'alone'}"


def stop_byte(corrections: Sequence[Correction], assumed: bytes) -> bytes:
    """The byte that ends answers, or none if they end by their length."""
    last = corrections[-1].given[-1:]
    lengths = []
    for each in reversed(corrections[-ALIGNED:]):
        if last == SPACE or each.given.find(last) != len(each.given) - 1:
            break
        lengths.append(len(each.given))
    varied = any(a != b for a, b in pairwise(lengths))
    return last if varied or (lengths and last == assumed) else b""


def fit(corrections: Sequence[Correction], stop: bytes, trusted: Sequence[Reader]) -> Reader | None:
    """The reader that leaves least of the corrections unexplained, and puts least fixed text in answers."""
    recent = corrections[-ALIGNED:]
    texts = [each.feedback for each in recent]
    opening = len(shared_start(*texts))
    closing = len(shared_start(*(text[::-1] for text in texts)))
    wordings = dict.fromkeys(each.feedback for each in corrections)
    counts = Counter(word for text in wordings for word in dict.fromkeys(text.split(SPACE)))
    fixed = [word for word, count in counts.items() if count >= min(len(wordings), max(2, len(wordings) / 6))]

    mid_word = 1.5 if len(set(texts)) < 3 else 0.1  # A few answers may well start alike.

    def misfit(reader: Reader) -> float:
        head, tail = reader.head or SPACE, reader.tail or b""
        total = 0 if reader in trusted else 1 + mid_word * (not head.endswith(SPACE)) + 0.01 * len(tail)
        total += 4 * (tail.find(stop) > 0)  # The answer would lack its stop byte, which follows further on.
        total += 4 * (len(head) < 3 and not head.endswith(SPACE) and not texts[-1].startswith(head))
        for age, each in enumerate(reversed(recent)):
            span, text = reader.span(each), each.feedback
            if span is None:
                total += 0.7**age * (len(text) + 10)
                continue
            start, end = span
            outside = [*text[opening:start].split(SPACE), *text[end : len(text) - closing].split(SPACE)]
            total += sum(len(word) for word in outside if not _accounted(word, fixed, each))
            total += (
                1.5 * any(word and word not in fixed for word in outside) / len(recent)
            )  # An echo is rare.
            total += 0.5 * (head[-1:] != SPACE and head[-1:] in text[start:end])  # It may be the answer's.
            inside = max(min(opening, end) - start, 0) + max(
                end - max(len(text) - closing, start, opening), 0
            )
            inside += sum(
                len(word) for word in text[max(start, opening) : end].split(SPACE)[:-1] if word in fixed
            )
            total += (min(0.3 * inside, 3) + 0.01 * inside) / len(recent) + 4 * (start == end)
            if stop and text.startswith(
                stop, end
            ):  # The tail is all that follows, should the stop be left out.
                total += 0.2 * (end + 1 + len(tail) != len(text))
        total += 5 * (len(set(texts)) > 2 and len(set(map(reader.read, recent))) == 1)
        if not stop:  # The length leaves little to choose by, but a question asked twice has one answer.
            total += 2 * reader.contradictions(corrections)
        return total

    candidates = [reader for reader in trusted if reader.stop == stop]
    candidates += _readers(texts, closing, stop)
    for reader in sorted(dict.fromkeys(candidates), key=misfit):
        if reader.span(recent[-1]) and not any(map(reader.refuted_by, corrections)):
            return reader
    return None


def _accounted(word: bytes, fixed: list[bytes], correction: Correction) -> bool:
    """Whether it is fixed wording, or echoes the exchange, a mark at its end aside."""
    echoed = word[:-1] if len(word) > 3 else word
    return word in fixed or (len(word) > 1 and (echoed in correction.question or echoed in correction.given))


def _readers(texts: list[bytes], closing: int, stop: bytes) -> Iterator[Reader]:
    text = texts[-1]
    heads = [b""]
    for place in range(1, min(len(text), LONGEST)):
        # The longest text before this place that every correction has, as the last head grown by a byte.
        head = text[place - 1 - len(heads[-1]) : place]
        while not all(head in other for other in texts):
            head = head[1:]
        heads.append(head)
    tails = [text[len(text) - size :] for size in range(min(closing, LONGEST) + 1)]
    if not stop:
        yield from (Reader(None, tail) for tail in tails)
        yield from (Reader(head, None) for head in heads)
        return
    # Only bytes next to a space, the stop byte or an end of the fixed text are worth a hypothesis each.
    longest = [head for head, after in zip(heads, [*heads[1:], b""], strict=True) if len(after) <= len(head)]
    heads = [
        head
        for head in heads
        if head.endswith(SPACE)
        or any(0 <= len(full) - len(head) <= 2 and full.startswith(head) for full in longest)
    ]
    tails = [
        tail for tail in tails if len(tail) <= 3 or len(tail) >= closing - 2 or tail[:1] in (SPACE, stop)
    ]
    yield from (Reader(head, tail, stop) for head in dict.fromkeys([b"", *heads]) for tail in tails)
