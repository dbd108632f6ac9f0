"""The model for a teacher that shows no answers: it tries single bytes, the likeliest first."""

from collections import Counter
from dataclasses import dataclass, field

from agents.gradual.examples import Example, Proposal
from agents.schemas import Saved, Schema

SCHEMA = Schema()
KEPT = 600  # Enough trials for every byte, on two questions.
RECENT = 30  # An answer is sought first among the bytes of so many of the latest questions.
EVERY_BYTE = [bytes([byte]) for byte in range(256)]


@dataclass
class Trials:
    trials: list[Example] = field(default_factory=list)
    """Those since the last change."""
    echoed: dict[bytes, bool] = field(default_factory=dict)
    """The last bytes of all questions, the latest last, and whether each is known to be its own answer."""
    asked: list[bytes] = field(default_factory=list)

    def propose(self, question: bytes) -> Proposal | None:
        echo = question[-1:]
        refused = Counter(each.said for each in self.trials if each.question == question and not each.right)
        # How often in a row each byte has answered other questions, or failed to; under None, echoes.
        runs: dict[bytes | None, int] = {}
        for each in self.trials:
            key = None if each.said == each.question[-1:] else each.said
            run = runs.get(key, 0)
            runs[key] = max(run, 0) + 1 if each.right else min(run, 0) - 1
        echoes = {each.said for each in self.trials if each.right and each.said == each.question[-1:]}
        if len(echoes) == 1:  # A lone echo may be the answer to everything, which happened to be asked.
            runs.setdefault(echoes.pop(), 1)

        def doubt(byte: bytes) -> tuple[int, float]:
            run = runs.get(byte, 0)
            if byte == echo and self.echoed.get(echo):
                return refused[byte], -KEPT
            if run > 0 or (byte == echo and runs.get(None, 0) > -2):
                return refused[byte], -max(run, 0.5)
            remote = byte not in self.asked or self.echoed[byte]
            return refused[byte], -run + 2 * remote + 2 * (byte not in self.echoed)

        best = min([echo, *reversed(self.echoed)], key=doubt)
        if doubt(best) > (0, 4):  # Only then may a byte that the teacher never sent be likelier.
            best = min([best, *EVERY_BYTE], key=doubt)
        return Proposal(best, float(doubt(best)[1] <= -1))

    def learn(self, example: Example, proposed: bytes | None, may_search: bool) -> None:
        echo = example.question[-1:]
        before = self.echoed.pop(echo, False)
        self.echoed[echo] = example.said == echo if example.right else before and example.said != echo
        self.asked = [*self.asked[1 - RECENT :], echo]
        if example.said is not None:
            self.trials = [*self.trials[1 - KEPT :], example]

    def change(self) -> None:
        self.trials = []

    def explain(self) -> list[str]:
        return ["try the likeliest bytes until one is rewarded"]

    def get_state(self) -> Saved:
        trials = [tuple(each) for each in self.trials]
        return SCHEMA.stamped({"trials": trials, "echoed": dict(self.echoed), "asked": list(self.asked)})

    def set_state(self, state: Saved) -> None:
        state = SCHEMA.upgraded(state)
        self.trials = [Example(*each) for each in state["trials"]]
        self.echoed, self.asked = dict(state["echoed"]), list(state["asked"])
