"""The model for questions with two answers: a decision list over tests of one word against the others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

from agents.gradual.examples import Example, Pair, Proposal, quote
from agents.gradual.synthesis import fields
from agents.gradual.synthesis.operations import covers, words

KEPT, FITTED, LEAST = 600, 400, 4  # Examples.
MOST_KEYWORDS, MOST_CLAUSES, LONGEST = 8, 8, 300
PLACES = (-1, 0, 1, -2, 2, -3)  # Where the word under test may stand.

Test = tuple[Any, ...]
Clause = tuple[tuple[tuple[Test, bool], ...], bytes]
"""Tests with the outcomes that they must have, and the answer then."""


class Layout(NamedTuple):
    """A question is a subject, keywords, and terms: the other words."""

    marks: bytes
    place: int
    keywords: tuple[bytes, ...]

    def tests(self, question: bytes) -> dict[Test, bool]:
        found = list(words(question[:-1], self.marks))
        subject = found.pop(self.place) if -len(found) <= self.place < len(found) else b""
        terms = [pair for pair in zip([b"", *found], found, strict=False) if pair[1] not in self.keywords]
        parts = tuple(term for _, term in terms)
        outcomes: dict[Test, bool] = {("the terms cover the subject",): covers(parts, subject)}
        groups: dict[Test, list[bool]] = {(): [part in subject for part in parts]}
        for keyword in self.keywords:
            outcomes["there is the word", keyword] = keyword in found
            for name, follows in (("after", True), ("not after", False)):
                groups[name, keyword] = [
                    term in subject for last, term in terms if (last == keyword) == follows
                ]
        for group, occur in groups.items():
            outcomes["the subject has every term", *group] = all(occur)
            outcomes["the subject has some term", *group] = any(occur)
        outcomes["the subject starts with a term",] = subject.startswith(parts)
        outcomes["the subject ends with a term",] = subject.endswith(parts)
        return outcomes


@dataclass
class Verdicts:
    examples: list[Pair] = field(default_factory=list)
    layout: Layout | None = None
    clauses: list[Clause] = field(default_factory=list)
    evidence: float = 0
    rest: int = 0
    """Mistakes to let pass before the next fit. A list that fitted badly is seldom fitted again."""

    def propose(self, question: bytes) -> Proposal | None:
        answers = [answer for _, answer in self.clauses]
        if (
            not self.layout
            or len(question) > LONGEST
            or any(each not in answers for _, each in self.examples[-3:])
        ):
            return None
        outcomes = self.layout.tests(question)
        answer = next(
            answer for tests, answer in self.clauses if all(outcomes[test] == way for test, way in tests)
        )
        return Proposal(answer, self.evidence)

    def learn(self, example: Example, proposed: bytes | None) -> None:
        if example.answer is None or len(example.question) > LONGEST:
            return
        self.examples = [*self.examples[-KEPT:], (example.question, example.answer)]
        latest = [answer for _, answer in dict.fromkeys(reversed(self.examples[-FITTED // 10 :]))]
        answers = list(dict.fromkeys(latest[:LEAST]))
        if proposed == example.answer or len(answers) > 2 or len(latest) < LEAST:
            return
        self.rest -= 1
        if self.rest < 0:
            counts = Counter(latest)
            answers += [answer for answer in counts if answer not in answers and counts[answer] > 1]
            self._fit([pair for pair in dict.fromkeys(self.examples) if pair[1] in answers[:2]][-FITTED:])

    def _fit(self, examples: list[Pair]) -> None:
        fits = [
            (*_decision_list(layout, examples), layout) for layout in _layouts([pair[0] for pair in examples])
        ]
        if fits:
            self.clauses, self.rest, self.layout = min(fits, key=lambda fit: 3 * fit[1] + len(fit[0]))
            self.evidence = len(examples) / (len(examples) + 3 * len(self.clauses) + 10 * self.rest)

    def explain(self) -> list[str]:
        assert self.layout is not None
        lines = [
            f"the subject is words(question)[{self.layout.place}]; the terms are its other words but keywords"
        ]
        for tests, answer in self.clauses:
            conditions = [f"{'' if way else 'not '}({_show(test)})" for test, way in tests]
            lines.append(
                f"{'if ' + ' and '.join(conditions) if tests else 'otherwise'}, answer {quote(answer)}"
            )
        return lines


def _show(test: Test) -> str:
    return " ".join(quote(part) if isinstance(part, bytes) else part for part in test)


def _layouts(questions: list[bytes]) -> Iterator[Layout]:
    bodies = [question[:-1] for question in questions]
    tried = []
    for place in PLACES:
        if not all(-len(each) <= place < len(each) > 1 for each in map(words, bodies)):
            continue
        inside = b"".join(words(body)[place] for body in bodies)
        marks = bytes(
            byte
            for byte in fields.separators(bodies, {})
            if byte not in inside or len({body.count(byte) for body in bodies}) == 1
        )
        lists = [words(body, marks) for body in bodies]
        subjects = [b"".join(each[place:][:1]) for each in lists]
        if len(set(subjects)) > 1 and subjects not in tried:
            tried.append(subjects)
            # A keyword comes up again and again, and is not made of what subjects are made of.
            alphabet = set(b"".join(subjects))
            counts = Counter(word for each in lists for word in dict.fromkeys(each))
            common = [
                word
                for word, count in counts.most_common()
                if (count > 1 and alphabet.isdisjoint(word))
                or (count > max(3, len(lists) / 10) and not any(word in each for each in subjects))
            ]
            yield Layout(marks, place, tuple(common[:MOST_KEYWORDS]))


def _decision_list(layout: Layout, examples: list[Pair]) -> tuple[list[Clause], int]:
    """Clauses of at most two tests, chosen greedily (Rivest 1987), and how many examples they get wrong."""
    everything = left = (1 << len(examples)) - 1
    passing: dict[Test, int] = {}
    having: dict[bytes, int] = {}
    for index, (question, answer) in enumerate(examples):
        having[answer] = having.get(answer, 0) | 1 << index
        for test, outcome in layout.tests(question).items():
            passing[test] = passing.get(test, 0) | outcome << index
    single: dict[int, tuple[tuple[Test, bool], ...]] = {}
    for test, members in passing.items():
        single.setdefault(members, ((test, True),))
        single.setdefault(everything & ~members, ((test, False),))
    conditions = single | {everything: ()}
    for (first, a), (second, b) in combinations(single.items(), 2):
        conditions.setdefault(first & second, a + b)

    clauses: list[Clause] = []
    errors = 0
    while not clauses or clauses[-1][0]:
        # A wrong example outweighs several right ones, and so does a second test.
        options = conditions.items() if len(clauses) < MOST_CLAUSES and left else [(everything, ())]
        _, members, answer = max(
            (
                (
                    (members & left & own).bit_count()
                    - 8 * (members & left & ~own).bit_count()
                    - 1.1 * len(tests),
                    members,
                    answer,
                )
                for members, tests in options
                if members & left or not tests
                for answer, own in having.items()
            ),
            key=lambda option: option[0],
        )
        clauses.append((conditions[members], answer))
        errors += (members & left & ~having[answer]).bit_count()
        left &= ~members
    return clauses, errors
