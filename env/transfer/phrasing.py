"""A transfer task's stop byte and feedback, kept apart from what it asks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from env.draws import Draws
from env.questions import Ask, Question
from env.vocabulary import WORDS

Exchange = tuple[str, ...]
"""A question, its answer without the stop byte, and anything more that the feedback quotes."""

LONG_WORDS = tuple(word for word in WORDS if len(word) >= 4)


@dataclass(frozen=True)
class Phrasing:
    """In the two templates, {0} is the answer without its stop byte, and {1} the part after that."""

    stop: str
    praise: str
    correction: str
    by_length: bool = False
    """Whether an answer ends at the right answer's length, as in micro5, in place of at the stop byte."""

    def question(self, exchange: Exchange, facts: int = 0) -> Question:
        text, *quoted = exchange
        return Question(
            text,
            quoted[0] + self.stop,
            self.praise.format(*quoted),
            self.correction.format(*quoted),
            stop=None if self.by_length else self.stop,
            fact=text if facts else None,
            facts=facts,
            closing=self.stop,
        )

    def rule(self, draw: Callable[[Draws], Exchange]) -> Ask:
        """Decorator for a task without hidden facts: `draw` makes each question."""

        def ask(rng: Draws) -> Iterator[Question]:
            while True:
                yield self.question(draw(rng))

        return ask

    def table(self, draw: Callable[[Draws], Sequence[Exchange]]) -> Ask:
        """Decorator for a task whose answers are hidden facts: `draw` makes each instance's table."""

        def ask(rng: Draws) -> Iterator[Question]:
            rows = draw(rng)
            return rng.in_blocks([self.question(row, len(rows)) for row in rows])

        return ask
