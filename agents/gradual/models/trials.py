"""The model for a teacher that shows no answers: it tries single bytes, the likeliest first."""

from collections import Counter
from dataclasses import dataclass, field

from agents.gradual.examples import Example, Proposal

KEPT = 600  # Enough trials for every byte, on two questions.
RECENT = 40


@dataclass
class Trials:
    trials: list[Example] = field(default_factory=list)
    """Those since the last change."""
    seen: dict[bytes, bool] = field(default_factory=dict)
    """The bytes of all questions, the latest last, and whether echoing each was right when last tried."""
    asked: list[bytes] = field(default_factory=list)
    """The last bytes of the latest questions."""

    def propose(self, question: bytes) -> Proposal | None:
        echo = question[-1:]
        refused = Counter(each.said for each in self.trials if each.question == question and not each.right)
        if self.seen.get(echo) and not refused[echo]:
            return Proposal(echo, 1)
        # Where one byte answered other questions, and failed on none since, it may answer them all.
        record: dict[bytes | None, int] = {}
        for each in self.trials:
            if each.said != each.question[-1:]:
                record[each.said] = (
                    max(record.get(each.said, 0), 0) + 1
                    if each.right
                    else min(record.get(each.said, 0), 0) - 1
                )
        echoes = sum(
            1 if each.right else -1 for each in self.trials[-RECENT:] if each.said == each.question[-1:]
        )

        def doubt(byte: bytes) -> tuple[int, int, int]:
            if byte == echo and not record.get(byte, 0) > 0:
                return refused[byte], 0, 0 if echoes < 0 else -1
            likely = byte in self.asked and not self.seen[byte]
            rank = 0 if likely else 1 if byte in self.asked else 2 if byte in self.seen else 3
            if record.get(byte, 0) > 0:
                return refused[byte], 0, -1 - record[byte]
            return refused[byte], rank - record.get(byte, 0) // 2 * (rank > 0), -record.get(byte, 0)

        best = min([*reversed(self.seen), echo, *(bytes([byte]) for byte in range(256))], key=doubt)
        return Proposal(best, 0.5 * (record.get(best, 0) > 0))

    def learn(self, example: Example) -> None:
        echo = example.question[-1:]
        before = self.seen.pop(echo, False)
        self.seen[echo] = example.said == echo if example.right else before and example.said != echo
        self.asked = [*self.asked[-RECENT:], echo]
        if example.said is not None:
            self.trials = [*self.trials[-KEPT:], example]

    def change(self) -> None:
        self.trials = []

    def explain(self) -> list[str]:
        return ["try the likeliest bytes until one is rewarded"]
