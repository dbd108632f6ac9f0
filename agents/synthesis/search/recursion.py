"""The inverse of recursion, for inputs that are sentences of a small language.

The hypothesis is that some words are operators, and that the others stand for something. A sentence is
split at its loosest operator, and means a pattern over the meanings of the operands.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from agents.synthesis.language import terms
from agents.synthesis.language.terms import INDEX, ITEM, Term, constant

Words = tuple[str, ...]
Pattern = tuple[int | str, ...]
"""Literal words, and LEFT and RIGHT for the meanings of the operands."""

LEFT, RIGHT = 0, 1
WHOLE, NEAR, NONE = range(3)  # An operand is all of its side, or the next word alone, or there is none.
MOST_WORDS, LONGEST_SENTENCE, LONGEST_MEANING = 24, 24, 200
MOST_PATTERNS, GUESSED_LENGTH = 6, 5
MOST_GRAMMARS = 200
WORK = 30  # To interpret a sentence.


class Rule(NamedTuple):
    word: str
    left: int
    right: int
    last: bool
    """Whether a sentence is split at the word's last occurrence, and not at its first."""
    pattern: Pattern = ()

    @property
    def unary(self) -> bool:
        return NONE in (self.left, self.right)

    def split(self, words: Words) -> tuple[Words, Words, Words, Words]:
        """What comes before the operands, the two operands, and what comes after them."""
        at = len(words) - 1 - words[::-1].index(self.word) if self.last else words.index(self.word)
        start, end = (0, max(at - 1, 0), at)[self.left], (len(words), at + 2, at + 1)[self.right]
        return words[:start], words[start:at], words[at + 1 : end], words[end:]


class Grammar(NamedTuple):
    rules: tuple[Rule, ...]
    """The loosest first."""
    table: dict[str, Words]

    def meaning(self, words: Words) -> Words:
        for rule in self.rules:
            if rule.word in words:
                before, *operands, after = map(self.meaning, rule.split(words))
                parts = [(each,) if isinstance(each, str) else operands[each] for each in rule.pattern]
                return sum([*parts, after], before)[: LONGEST_MEANING + 1]
        return sum([self.table[word] for word in words], ())

    def oddity(self) -> float:
        """Languages tend to take whole sides as operands, and to bind unary operators tightest."""
        total = sum(
            (rule.left == NEAR) + (rule.right == NEAR) + 0.1 * rule.last + 0.2 * len(rule.pattern)
            + 9 * sum(isinstance(each, str) for each in rule.pattern)
            for rule in self.rules
        )  # fmt: skip
        return total + sum(a.unary > b.unary for at, a in enumerate(self.rules) for b in self.rules[at:])

    def term(self, words: Term, joint: str) -> Term:
        body: Term = (
            "translate",
            ITEM,
            terms.table({key: joint.join(each) for key, each in self.table.items()}),
        )
        for rule in reversed(self.rules):
            word, back = constant(rule.word), ("reverse", ITEM)
            left: Term = ("reverse", ("past", back, word)) if rule.last else ("up to", ITEM, word)
            right: Term = ("reverse", ("up to", back, word)) if rule.last else ("past", ITEM, word)
            one = constant(1)
            before, first = (
                (None, left),
                (("drop last", left, one), ("take last", left, one)),
                (left, None),
            )[rule.left]
            second, after = ((right, None), (("take", right, one), ("drop", right, one)), (None, right))[
                rule.right
            ]
            parts = [
                before,
                *(each if isinstance(each, str) else (first, second)[each] for each in rule.pattern),
                after,
            ]
            pieces = [constant((p,)) if isinstance(p, str) else ("again", p, INDEX) for p in parts if p]
            body = (terms.IF, ("contains", ITEM, word), terms.sequence(pieces or [constant(())]), body)
        return ("join", ("recurse", words, (terms.FUNCTION, body)), constant(joint))


class GrammarSearch:
    """Gives each word a role in turn, backtracking when a sentence of known words comes out wrong."""

    def __init__(self, sentences: Sequence[Words], meanings: Sequence[Words], budget: int) -> None:
        self._examples = sorted(
            dict.fromkeys(zip(sentences, meanings, strict=True)), key=lambda each: len(each[0])
        )
        self._budget, self.work = budget, 0

    def grammars(self) -> list[Grammar]:
        """Those that give every meaning, the least odd first."""
        words = [word for sentence, _ in self._examples for word in sentence]
        longest = max(map(len, self._examples[-1]))
        if (
            len(set(words)) > min(MOST_WORDS, 0.7 * len(words))
            or len(self._examples[-1][0]) > LONGEST_SENTENCE
        ):
            return []
        found = (
            islice(self._extend(Grammar((), {}), set()), MOST_GRAMMARS) if longest <= LONGEST_MEANING else ()
        )
        return sorted((each for each in found if each.rules), key=Grammar.oddity)

    def _extend(self, grammar: Grammar, known: set[str]) -> Iterator[Grammar]:
        open_ = [each for each in self._examples if not known.issuperset(each[0])]
        if not open_:
            yield grammar
            return
        sentence, meaning = min(open_, key=lambda each: len(set(each[0]) - known))
        word = next(word for word in sentence if word not in known)
        known = known | {word}
        settled = [each for each in open_ if known.issuperset(each[0])]
        for option in self._options(grammar, word, sentence, meaning, bool(settled)):
            if self.work > self._budget:
                return
            for words, wanted in settled:
                self.work += WORK
                if option.meaning(words) != wanted:
                    break
            else:
                yield from self._extend(option, known)

    def _options(
        self, grammar: Grammar, word: str, sentence: Words, meaning: Words, last_unknown: bool
    ) -> Iterator[Grammar]:
        rules, table = grammar
        for entry in [meaning] if len(sentence) == 1 else [(each,) for each in dict.fromkeys(meaning)]:
            yield Grammar(rules, table | {word: entry})
        if len(sentence) == 1:
            return
        having = [words for words, _ in self._examples if word in words]
        alone = (
            last_unknown and sentence.count(word) == 1 and not any(rule.word in sentence for rule in rules)
        )
        # A word that opens or closes a sentence has no operand on that side.
        lefts, rights = (
            [NONE] if any(words[end] == word for words in having) else range(3) for end in (0, -1)
        )
        lasts = [False, True][: 1 + any(words.count(word) > 1 for words in having)]
        for left, right, last in product(lefts, rights, lasts):
            rule = Rule(word, left, right, last or (right == NONE and len(lasts) == 1))
            sides = [side for side, kind in ((LEFT, left), (RIGHT, right)) if kind != NONE]
            patterns = (
                list(_aligned(grammar, rule, sentence, meaning))
                if last_unknown and sentence.count(word) == 1
                else []
            )
            if not alone:
                patterns += [
                    each for length in range(1, GUESSED_LENGTH + 1) for each in product(sides, repeat=length)
                ]
            for pattern in dict.fromkeys(patterns) if sides else ():
                for at in range(len(rules), -1, -1) if rule.unary else range(len(rules) + 1):
                    yield Grammar((*rules[:at], rule._replace(pattern=pattern), *rules[at:]), table)


def _aligned(grammar: Grammar, rule: Rule, sentence: Words, meaning: Words) -> Iterator[Pattern]:
    """The patterns that give the meaning, if the rule is the sentence's loosest."""
    before, *operands, after = map(grammar.meaning, rule.split(sentence))
    middle = meaning[len(before) : len(meaning) - len(after)]

    def from_place(at: int) -> Iterator[Pattern]:
        if at == len(middle):
            yield ()
            return
        fitting = [side for side, part in enumerate(operands) if part and middle[at : at + len(part)] == part]
        for side in fitting:
            yield from ((side, *rest) for rest in from_place(at + len(operands[side])))
        if not fitting:
            yield from ((middle[at], *rest) for rest in from_place(at + 1))

    if before + middle + after == meaning:
        yield from islice(from_place(0), MOST_PATTERNS)
