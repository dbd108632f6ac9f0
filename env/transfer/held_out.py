"""heldout1 to heldout20: the second half of the transfer suite.

The first ten restate tasks of the curriculum. The last ten need operations that it never asks for.
"""

from collections.abc import Iterator
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase, digits

from env.draws import Draws
from env.questions import Question, Task
from env.transfer.phrasing import LONG_WORDS, Exchange, Phrasing
from env.vocabulary import WORDS

_SERIES = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "red orange yellow green blue indigo violet",
    "do re mi fa sol la ti",
)


@Phrasing("?", "perfect|", "mistake: {0}?|").rule
def echo_two(rng: Draws) -> Exchange:
    """micro7.3: `stone river again?` is answered by `stone river?`."""
    words = f"{rng.choice(WORDS)} {rng.choice(WORDS)}"
    return f"{words} again?", words


_NOISY = Phrasing("!", "{1}{0}!/", "{1}{0}!/", by_length=True)


def noisy_table(rng: Draws) -> Iterator[Question]:
    """micro5.14: `k:` is answered by two capitals that each instance draws, and `!`.

    The feedback opens with 1-3 capitals of noise.
    """
    table = [(f"{key}:", rng.string(ascii_uppercase, 2)) for key in rng.distinct(ascii_lowercase, 10)]
    for row in rng.in_blocks(table):
        yield _NOISY.question((*row, rng.string(ascii_uppercase, rng.choice((1, 2, 3)))), len(table))


@Phrasing("#", "ok;", "{0}# is the code;").table
def phone_book(rng: Draws) -> list[Exchange]:
    """micro6: `stone has code=` is answered by three digits that each instance draws, and `#`."""
    return [(f"{key} has code=", rng.string(digits, 3)) for key in rng.distinct(WORDS, 7)]


@Phrasing(";", "YES {0};.", "NO {0};.").rule
def spell_capitals(rng: Draws) -> Exchange:
    """micro9.2: `LETTERS OF CAT!` is answered by `C A T;`."""
    word = rng.choice(WORDS).upper()
    return f"LETTERS OF {word}!", " ".join(word)


@Phrasing("\n", "passed!", "failed, it was {0}\n!").rule
def thread(rng: Draws) -> Exchange:
    """micro9.3: `put / inside cat` and a line feed is answered by `c/a/t` and a line feed."""
    word, joint = rng.choice(WORDS), rng.choice("/:~^")
    return f"put {joint} inside {word}\n", joint.join(word)


@Phrasing("$", "sure.", "hmm, {0}$ instead.").rule
def combine(rng: Draws) -> Exchange:
    """micro11: `123 flip 456=` is answered by `456 123$`, `stick` by `123456$` and `weave` by `142536$`."""
    size = rng.choice((2, 3, 4))
    a, b = rng.string(digits, size), rng.string(digits, size)
    woven = "".join(x + y for x, y in zip(a, b, strict=True))
    verb, answer = rng.choice((("flip", f"{b} {a}"), ("stick", a + b), ("weave", woven)))
    return f"{a} {verb} {b}=", answer


@Phrasing(".", "so it is\n", "rather {0}.\n").rule
def with_or_without(rng: Draws) -> Exchange:
    """micro12: `KQD with Z.` is answered by `KQDZ.`, unless it has the Z; `KQD without Q.` by `KD.`."""
    letters = rng.distinct(ascii_uppercase, rng.choice((4, 5, 6)))
    word = "".join(letters[1:])
    letter = rng.choice(word) if rng.random() < 0.5 else letters[0]
    if rng.random() < 0.5:
        return f"{word} with {letter}.", word if letter in word else word + letter
    return f"{word} without {letter}.", word.replace(letter, "")


@Phrasing("}", "agreed*", "denied, use {0}*").rule
def unwrap(rng: Draws) -> Exchange:
    """micro10: `{show cat show dog}` is answered by `cat dog}`. The correction omits the stop byte."""
    words = [rng.choice(WORDS) for _ in range(rng.choice((2, 3, 4)))]
    return f"{{show {' show '.join(words)}}}", " ".join(words)


@Phrasing(",", "yep:", "nah {0},:").table
def next_in_series(rng: Draws) -> list[Exchange]:
    """micro15: `red then?` is answered by `orange,`. Each instance draws a series and its direction."""
    series = rng.choice(_SERIES).split()[:: rng.choice((1, -1))]
    return [(f"{word} then?", following) for word, following in pairwise(series)]


@Phrasing("%", "fine&", "miss <{0}%>&").rule
def defined_verb(rng: Draws) -> Exchange:
    """micro20: `let pay mean copy, pay stone>` is answered by `stone%`."""
    stand_in, word = rng.choice(WORDS[:200]), rng.choice(WORDS)
    return f"let {stand_in} mean copy, {stand_in} {word}>", word


@Phrasing(".", "good job! ;", "wrong! {0}.;").rule
def initials(rng: Draws) -> Exchange:
    """`initials: cat dog hen.` is answered by `cdh.`. There are 2-4 words."""
    words = [rng.choice(WORDS) for _ in range(rng.choice((2, 3, 4)))]
    return f"initials: {' '.join(words)}.", "".join(word[0] for word in words)


@Phrasing("!", "splendid;", "the end of {1} is {0}!;").rule
def last_two(rng: Draws) -> Exchange:
    """`ending of stone?` is answered by `ne!`. The correction quotes the word too."""
    word = rng.choice(LONG_WORDS)
    return f"ending of {word}?", word[-2:], word


@Phrasing("|", "y {0}|,", "n {0}|,").rule
def stutter(rng: Draws) -> Exchange:
    """`stutter cat;` is answered by `ccaatt|`."""
    word = rng.choice(WORDS)
    return f"stutter {word};", "".join(letter * 2 for letter in word)


@Phrasing(":", "spot on/", "way off, {0}:/").rule
def drop_first(rng: Draws) -> Exchange:
    """`38271 beheaded:` is answered by `8271:`."""
    number = rng.string(digits, rng.choice(range(3, 9)))
    return f"{number} beheaded:", number[1:]


@Phrasing(".", "well counted!", "{0}. of them!").rule
def count_letter(rng: Draws) -> Exchange:
    """`count e in qeehze?` is answered by `3.`. The letter occurs 0-4 times, among 2-4 others."""
    letter, *others = rng.distinct(ascii_lowercase, rng.choice((3, 4, 5)))
    count = rng.choice(range(5))
    return f"count {letter} in {''.join(rng.shuffled(others + [letter] * count))}?", str(count)


@Phrasing("+", "super;", "we need {0}+;").rule
def swap_ends(rng: Draws) -> Exchange:
    """`swap the ends of STONE.` is answered by `ETONS+`."""
    word = rng.choice(LONG_WORDS).upper()
    return f"swap the ends of {word}.", word[-1] + word[1:-1] + word[0]


@Phrasing(")", "done#", "fault ({0}) again#").rule
def times(rng: Draws) -> Exchange:
    """`times(3, cat)` is answered by `catcatcat)`. The count is 1-4."""
    word, count = rng.choice(WORDS[:400]), rng.choice(range(1, 5))
    return f"times({count}, {word})", word * count


@Phrasing(".", "right: {0}.~", "not right: {0}.~").rule
def same_or_not(rng: Draws) -> Exchange:
    """`compare cat to cat?` is answered by `same.`, and as often by `different.`."""
    a = rng.choice(WORDS)
    b = a if rng.random() < 0.5 else rng.choice(WORDS)
    return f"compare {a} to {b}?", "same" if a == b else "different"


@Phrasing("^", "quite so=", "you meant {0}^=").rule
def mirror(rng: Draws) -> Exchange:
    """`mirror cat^` is answered by `cattac^`."""
    word = rng.choice(WORDS)
    return f"mirror {word}^", word + word[::-1]


@Phrasing("_", "lovely! ", "sadly {0}_! ").rule
def last_word(rng: Draws) -> Exchange:
    """`cat dog hen, which is last?` is answered by `hen_`. There are 2-4 words."""
    words = [rng.choice(WORDS) for _ in range(rng.choice((2, 3, 4)))]
    return f"{' '.join(words)}, which is last?", words[-1]


_RESTATED = (
    *(echo_two, noisy_table, phone_book, spell_capitals, thread),
    *(combine, with_or_without, unwrap, next_in_series, defined_verb),
)
_NEW = (
    *(initials, last_two, stutter, drop_first, count_letter),
    *(swap_ends, times, same_or_not, mirror, last_word),
)
TASKS = tuple(Task(f"heldout{number}", ask) for number, ask in enumerate((*_RESTATED, *_NEW), 1))
