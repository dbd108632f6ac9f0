"""The inverse of recursion: the grammar of a small language, from sentences and their meanings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from agents.synthesis.search.grammars import (
    END,
    LONGEST_MEANING,
    NEAR,
    NONE,
    ONE,
    WHOLE,
    WIDTHS,
    Grammar,
    Pattern,
    Rule,
    Words,
)

FAMILIES = (((WHOLE, ONE), END), ((WHOLE, NEAR), NONE))
"""Rewrite rules, which match a whole phrase, and operators that bind by precedence: the kinds of operand
that each has, and its kind for none."""
MOST_WORDS, LONGEST_SENTENCE = 24, 24
MOST_PATTERNS, GUESSED_LENGTH = 6, 5
MOST_GRAMMARS = 300  # Of each family.
WORK = 30  # To interpret a sentence.


class GrammarSearch:
    """Gives each word a role in turn, backtracking when a sentence of known words comes out wrong."""

    def __init__(self, sentences: Sequence[Words], meanings: Sequence[Words]) -> None:
        examples = dict.fromkeys(zip(sentences, meanings, strict=True))
        self._examples = sorted(examples, key=lambda each: len(each[0]))
        self.work = self._limit = 0
        self._family = FAMILIES[0]

    def best(self, budget: int) -> Grammar | None:
        """The least odd of those that give every meaning."""
        words = [word for sentence, _ in self._examples for word in sentence]
        sentence, meaning = self._examples[-1]
        if len(set(words)) > min(MOST_WORDS, 0.8 * len(words)) or len(sentence) > LONGEST_SENTENCE:
            return None
        found: list[Grammar] = []
        for number, self._family in enumerate(FAMILIES if len(meaning) <= LONGEST_MEANING else (), 1):
            self._limit = budget * number // len(FAMILIES)
            found += islice(self._extend(Grammar((), {}), set()), MOST_GRAMMARS)
        best = min((each for each in found if each.rules), key=Grammar.oddity, default=None)
        if not best or not any(rule.last and len(rule.sides) == 2 for rule in best.rules):
            return best
        # Operators that no sentence has twice are taken to associate as the others do.
        rules = (rule if self._repeats(rule.word) else rule._replace(last=True) for rule in best.rules)
        return Grammar(tuple(rules), best.table)

    def _repeats(self, word: str) -> bool:
        return any(words.count(word) > 1 for words, _ in self._examples)

    def _extend(self, grammar: Grammar, known: set[str]) -> Iterator[Grammar]:
        open_ = [each for each in self._examples if not known.issuperset(each[0])]
        if not open_:
            yield grammar
            return
        sentence, meaning = min(open_, key=lambda each: len(set(each[0]) - known))
        word = next(word for word in sentence if word not in known)
        known = known | {word}
        settled = [each for each in open_ if known.issuperset(each[0])]
        self.work += WORK * len(self._examples) // 3
        for option in self._options(grammar, word, sentence, meaning, bool(settled)):
            if self.work > self._limit:
                return
            if self._gives(option, settled):
                yield from self._extend(option, known)

    def _gives(self, grammar: Grammar, examples: list[tuple[Words, Words]]) -> bool:
        """Moves the first example that it fails on to the front, as the likeliest to refute the next."""
        for at, (sentence, meaning) in enumerate(examples):
            self.work += WORK
            with suppress(LookupError):
                if grammar.meaning(sentence) == meaning:
                    continue
            examples.insert(0, examples.pop(at))
            return False
        return True

    def _options(
        self, grammar: Grammar, word: str, sentence: Words, meaning: Words, last_unknown: bool
    ) -> Iterator[Grammar]:
        rules, table = grammar
        for entry in [meaning] if len(sentence) == 1 else [(each,) for each in dict.fromkeys(meaning)]:
            yield Grammar(rules, table | {word: entry})
        if len(sentence) == 1:
            return
        once = last_unknown and sentence.count(word) == 1
        alone = once and not any(rule.word in sentence for rule in rules)
        for rule in self._shapes(word):
            patterns: list[Pattern] = []
            with suppress(LookupError):
                patterns += _aligned(grammar, rule, sentence, meaning) if once else ()
            for length in range(1, 1 if alone else GUESSED_LENGTH + 1):
                patterns += product(rule.sides, repeat=length)
            for pattern in dict.fromkeys(patterns):
                for at in range(len(rules), -1, -1) if len(rule.sides) == 1 else range(len(rules) + 1):
                    yield Grammar((*rules[:at], rule._replace(pattern=pattern), *rules[at:]), table)

    def _shapes(self, word: str) -> Iterator[Rule]:
        """The rules that the word could have, without their patterns."""
        (kinds, none), having = self._family, [words for words, _ in self._examples if word in words]
        # A word that opens or closes a sentence has no operand on that side.
        lefts, rights = ([none] if any(s[end] == word for s in having) else [*kinds, none] for end in (0, -1))
        repeats = self._repeats(word)
        for left, right in product(lefts, rights):
            placed = left in WIDTHS or right in WIDTHS
            for last in (False, True) if repeats and not placed else (right == NONE,):
                if (rule := Rule(word, left, right, last)).sides:
                    yield rule


def _aligned(grammar: Grammar, rule: Rule, sentence: Words, meaning: Words) -> Iterator[Pattern]:
    """The patterns that give the meaning, if the rule is the first that applies to the sentence."""
    if not (split := rule.split(sentence)):
        return
    before, *operands, after = map(grammar.meaning, split)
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
