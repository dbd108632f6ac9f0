"""Small languages, in which some words are operators and the others stand for something.

A sentence is split by the first rule that applies, and means a pattern over the meanings of the operands.
"""

from typing import NamedTuple

from agents.synthesis.language import terms
from agents.synthesis.language.terms import INDEX, ITEM, Term, constant

Words = tuple[str, ...]
Pattern = tuple[int | str, ...]
"""Literal words, and LEFT and RIGHT for the meanings of the operands."""

LEFT, RIGHT = 0, 1
WHOLE, NEAR, NONE, ONE, END = range(5)
"""An operand is all of its side, or the next word alone, or there is none. ONE and END are as NEAR and NONE,
but the rule applies only where the side holds nothing more."""
WIDTHS = {END: 0, ONE: 1}
LONGEST_MEANING = 200


class Rule(NamedTuple):
    word: str
    left: int
    right: int
    last: bool
    """Whether a sentence is split at the word's last occurrence, and not at its first."""
    pattern: Pattern = ()

    @property
    def sides(self) -> list[int]:
        """Those that have an operand."""
        return [side for side, kind in enumerate((self.left, self.right)) if kind not in (NONE, END)]

    def split(self, words: Words) -> tuple[Words, Words, Words, Words] | None:
        """What comes before the operands, the two operands, and what comes after them."""
        word, left, right, last, _ = self
        if word not in words:
            return None
        if left in WIDTHS or right in WIDTHS:
            at = WIDTHS[left] if left in WIDTHS else len(words) - 1 - WIDTHS[right]
            fits = words[at : at + 1] == (word,) and WIDTHS.get(right) in (None, len(words) - 1 - at)
            return ((), words[:at], words[at + 1 :], ()) if fits else None
        at = len(words) - 1 - words[::-1].index(word) if last else words.index(word)
        start, end = (0, max(at - 1, 0), at)[left], (len(words), at + 2, at + 1)[right]
        return words[:start], words[start:at], words[at + 1 : end], words[end:]

    def terms(self) -> tuple[Term, tuple[Term | None, ...]]:
        """The test of whether it applies to ITEM, and the parts that `split` gives."""
        word, one, back = constant(self.word), constant(1), ("reverse", ITEM)
        before, after = WIDTHS.get(self.left), WIDTHS.get(self.right)
        if before is not None:
            test: Term = ("equal", ("item", ITEM, constant(before + 1)), word)
            if after is not None:
                test = ("and", test, ("equal", ("length", ITEM), constant(before + 1 + after)))
            return test, (None, ("take", ITEM, constant(before)), ("drop", ITEM, constant(before + 1)), None)
        if after is not None:
            operands = ("drop last", ITEM, constant(after + 1)), ("take last", ITEM, constant(after))
            return ("equal", ("item", ITEM, constant(-after - 1)), word), (None, *operands, None)
        left: Term = ("reverse", ("past", back, word)) if self.last else ("up to", ITEM, word)
        right: Term = ("reverse", ("up to", back, word)) if self.last else ("past", ITEM, word)
        lefts = (None, left), (("drop last", left, one), ("take last", left, one)), (left, None)
        rights = (right, None), (("take", right, one), ("drop", right, one)), (None, right)
        return ("contains", ITEM, word), (*lefts[self.left], *rights[self.right])


class Grammar(NamedTuple):
    rules: tuple[Rule, ...]
    """The loosest first."""
    table: dict[str, Words]

    def meaning(self, words: Words) -> Words:
        """Raises LookupError if the words are no sentence of the language."""
        for rule in self.rules:
            if split := rule.split(words):
                if not all(split[1 + side] for side in rule.sides):
                    raise LookupError(rule.word)
                before, *operands, after = [each and self.meaning(each) for each in split]
                parts = [(each,) if isinstance(each, str) else operands[each] for each in rule.pattern]
                return sum([*parts, after], before)[: LONGEST_MEANING + 1]
        return sum([self.table[word] for word in words], ())

    def oddity(self) -> float:
        """Languages tend to take whole sides as operands, and to bind unary operators tightest."""
        total = 0.0
        for at, rule in enumerate(self.rules):
            total += sum({NEAR: 1, ONE: 0.4, NONE: 0.3}.get(kind, 0) for kind in (rule.left, rule.right))
            total += 0.1 * rule.last + sum(9 if isinstance(each, str) else 0.2 for each in rule.pattern)
            total += sum(len(rule.sides) < len(later.sides) for later in self.rules[at:]) / 2
        return total

    def term(self, words: Term, joint: str) -> Term:
        entries = {key: joint.join(each) for key, each in self.table.items()}
        body: Term = ("translate", ITEM, terms.table(entries))
        for rule in reversed(self.rules):
            test, (before, *operands, after) = rule.terms()
            parts = [
                before,
                *(each if isinstance(each, str) else operands[each] for each in rule.pattern),
                after,
            ]
            pieces = [constant((p,)) if isinstance(p, str) else ("again", p, INDEX) for p in parts if p]
            body = (terms.IF, test, terms.sequence(pieces or [constant(())]), body)
        return ("join", ("recurse", words, (terms.FUNCTION, body)), constant(joint))
