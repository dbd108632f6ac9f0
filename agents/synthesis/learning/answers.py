"""What the answers show before any search: what it takes to state them, and whether a program could."""

import math
from collections import Counter
from collections.abc import Sequence
from string import ascii_letters, ascii_lowercase, digits

from agents.synthesis.language import numbers
from agents.synthesis.language.library import LETTER_BITS, value_bits
from agents.synthesis.language.texts import SPACE, words
from agents.synthesis.learning import fields, notation
from agents.synthesis.learning.notation import Example

UNSEEN = 20  # Until the answers have had so many symbols, others are taken to be likely.
SAMPLE = 8  # The latest examples, by which it is judged whether answers are derived.


def answer_bits(answers: Sequence[str]) -> list[float]:
    """What it takes to state each answer: as a constant, or as one of those that come up again."""
    counts, joined = Counter(answers), "".join(answers)
    if notation.listing(answers, notation.PLAIN):
        spelled = [value_bits(numbers.numbers(each)) for each in answers]
    else:
        symbols = len(set(joined)) + max(UNSEEN - len(joined), 2)
        spelled = [1 + min(math.log2(symbols), LETTER_BITS) * len(each) for each in answers]
    return [
        min(bits, math.log2(len(answers) / counts[each]) + bits / counts[each])
        for each, bits in zip(answers, spelled, strict=True)
    ]


def is_derived(examples: Sequence[Example]) -> bool:
    """Whether the answers could be computed from the inputs. Symbols from nowhere need a table."""
    texts, answers = zip(*examples[:SAMPLE], strict=True)
    fixed, folded = fields.keywords([words(text[:-1]) for text in texts]), [each.lower() for each in answers]
    foreign = 0
    for text, answer in zip(texts, answers, strict=True):
        varying = [word for word in words(text[:-1]) if word not in fixed]
        given = "".join(varying)
        # Arithmetic makes digits, and a substitution makes letters of the case that it is given.
        substituted = len(fixed) < 2 or len(answer) in map(len, varying)
        letters = ascii_lowercase if given.islower() else ascii_letters
        own = given + given.swapcase() + SPACE + digits + letters * substituted
        foreign += any(
            each not in own and 2 * sum(each.lower() in other for other in folded) <= len(answers)
            for each in answer
        )
    return 2 * foreign <= len(answers)
