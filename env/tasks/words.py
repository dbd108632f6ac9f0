"""micro6 to micro16: commands in words, answered up to the first full stop."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase

from env.draws import Draws
from env.questions import Ask, Question, Task
from env.vocabulary import WORDS

PAIRS = ("ab", "ac", "ad", "bc", "bd", "cd")
TRIPLES = ("abc", "acd", "adc", "bcd", "bda", "cdb")
SERIES = (
    "zero one two three four five six seven eight nine",
    "first second third fourth fifth sixth seventh eighth ninth",
    "ten twenty thirty forty fifty sixty seventy eighty ninety",
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
)


def repeat(draw: Callable[[Draws], Question]) -> Ask:
    """A task without hidden facts: its questions are drawn independently."""

    def ask(rng: Draws) -> Iterator[Question]:
        while True:
            yield draw(rng)

    return ask


def _recall(rng: Draws, command: str, pairs: Sequence[tuple[str, str]]) -> Iterator[Question]:
    table = [Question(f"{command}: {key}.", f"{value}.", fact=key, facts=len(pairs)) for key, value in pairs]
    return rng.independently(table)


def random_map(rng: Draws) -> Iterator[Question]:
    """`random_map: high.` is answered by a word that each instance draws."""
    keys, values = rng.distinct(WORDS[:200], 8), rng.distinct(WORDS[:200], 8)
    return _recall(rng, "random_map", list(zip(keys, values, strict=True)))


def next_in_series(rng: Draws) -> Iterator[Question]:
    """`say next after: two.` is answered by `three.`, or by `one.` in an instance that counts down."""
    series = rng.choice(SERIES).split()
    if rng.random() < 2 / 3:
        series.reverse()
    return _recall(rng, "say next after", list(pairwise(series)))


def _say(text: str, answer: str) -> Question:
    return Question(f"say: {text}.", f"{answer}.", f"correct! {answer}.;", f"false! {answer}.;")


def say_letter(rng: Draws) -> Question:
    letter = rng.choice(ascii_lowercase)
    return _say(letter, letter)


def say_word(rng: Draws) -> Question:
    word = rng.choice(WORDS)
    return _say(word, word)


def say_two_words(rng: Draws) -> Question:
    words = f"{rng.choice(WORDS)} {rng.choice(WORDS)}"
    return _say(words, words)


def squeeze_spaces(rng: Draws) -> Question:
    """Leading spaces are dropped, and each other run is cut to one."""
    first, second = rng.choice(ascii_lowercase), rng.choice(ascii_lowercase)
    before, between, after = [" " * rng.choice(range(7)) for _ in range(3)]
    return _say(before + first + between + second + after, first + between[:1] + second + after[:1])


def _spell(word: str) -> Question:
    answer = f"{' '.join(word)} ."
    return Question(f"spell: {word}.", answer, f"good job! {answer};")


def spell_letter(rng: Draws) -> Question:
    return _spell(rng.choice(ascii_lowercase))


def spell_word(rng: Draws) -> Question:
    return _spell(rng.choice(WORDS))


def join_letters(rng: Draws) -> Question:
    word, joint = rng.choice(WORDS), rng.choice("-#,")
    answer = f"{joint.join(word)}."
    return Question(f"interleave: {word} by {joint}.", answer, f"good job! {answer};")


# micro19 and micro20 reword the next four, so these return text, and take their words from the caller.
Command = Callable[[Draws, Iterator[str]], tuple[str, str]]


def say_each(rng: Draws, words: Iterator[str]) -> tuple[str, str]:
    chosen = [next(words) for _ in range(rng.choice((2, 3)))]
    return f"say: {' say: '.join(chosen)}.", f"{' '.join(chosen)}."


def combine_pairs(rng: Draws, words: Iterator[str]) -> tuple[str, str]:
    a, b = rng.choice(PAIRS), rng.choice(PAIRS)
    verb, answer = rng.choice(
        (("reverse", f"{b} {a}"), ("concatenate", a + b), ("interleave", a[0] + b[0] + a[1] + b[1]))
    )
    return f"say: {a} say: {b} {verb}:.", f"{answer}."


def add_or_remove(rng: Draws, words: Iterator[str]) -> tuple[str, str]:
    word, letter = rng.choice(TRIPLES), rng.choice("abcd")
    if rng.random() < 0.5:
        return f"say: {word} say: {letter} union:.", f"{word if letter in word else word + letter}."
    return f"say: {word} say: {letter} exclude:.", f"{word.replace(letter, '')}."


def next_letter(rng: Draws, words: Iterator[str]) -> tuple[str, str]:
    index = rng.choice(range(25))
    return f"after {ascii_lowercase[index]} comes what:.", f"{ascii_lowercase[index + 1]}."


def _plain(command: Command) -> Ask:
    def ask(rng: Draws) -> Iterator[Question]:
        words = rng.independently(WORDS)
        while True:
            text, answer = command(rng, words)
            yield Question(text, answer)

    return ask


def logic_of_letters(rng: Draws) -> Question:
    """`and`, `or`, `anything and not` and `or ... but not`, over the letters a to e."""
    letters, form = "abcde", rng.choice(("and", "or", "not", "but not"))
    if form == "not":
        banned, other = rng.distinct(letters, 2)
        return _open_question(
            f" say: anything and not {banned}.", other, lambda given: len(given) > 1 and banned not in given
        )
    if form == "but not":
        a, b, other = rng.distinct(letters, 3)
        banned = rng.choice((a, b, other))
        allowed = [option for option in (a, b, a + b, b + a) if banned not in option]
        shown = rng.choice(allowed[:2])
        return _open_question(
            f" say: {a} or {b} but not {banned}.", shown, lambda given: given[:-1] in allowed
        )
    a, b = rng.choice(letters), rng.choice(letters)
    if form == "and":
        return Question(f" say: {a} and {b}.", f"{a}{b}.")
    answer = f"{rng.choice((a, b))}."
    return Question(f" say: {a} or {b}.", answer, accepts=lambda given: given[:-1] in (a, b, a + b, b + a))


def logic_of_groups(rng: Draws) -> Question:
    """With `and` the groups are joined; with `or` any answer that contains one of them is right."""
    count = rng.choice((2, 3, 4))
    groups = ["".join(rng.distinct(ascii_lowercase, rng.choice((1, 2, 3)))) for _ in range(count)]
    if rng.random() < 0.5:
        return Question(f"say: {' and '.join(groups)}.", f"{''.join(groups)}.")
    text = f"say: {' or '.join(groups)}."
    return _open_question(text, rng.choice(groups), lambda given: any(group in given for group in groups))


def _open_question(text: str, example: str, accepts: Callable[[str], bool]) -> Question:
    """The correction shows one right answer of many, without its full stop."""
    return Question(text, f"{example}.", correction=f"wrong! {example};", accepts=accepts)


_MIXED = (repeat(spell_word), _plain(say_each), _plain(combine_pairs), _plain(add_or_remove))


def one_of_four(rng: Draws) -> Iterator[Question]:
    """Each instance is one of micro9.2, micro10, micro11 and micro12."""
    return rng.choice(_MIXED)(rng)


TASKS = (
    Task("micro6", random_map, cutoff_factor=3),
    Task("micro7.1", repeat(say_letter)),
    Task("micro7.2", repeat(say_word)),
    Task("micro7.3", repeat(say_two_words)),
    Task("micro8", repeat(squeeze_spaces)),
    Task("micro9.1", repeat(spell_letter)),
    Task("micro9.2", repeat(spell_word)),
    Task("micro9.3", repeat(join_letters)),
    Task("micro10", _plain(say_each)),
    Task("micro11", _plain(combine_pairs)),
    Task("micro12", _plain(add_or_remove)),
    Task("micro13.1", repeat(logic_of_letters)),
    Task("micro13.2", repeat(logic_of_groups)),
    Task("micro14", _plain(next_letter)),
    Task("micro15", next_in_series, cutoff_factor=3),
    Task("micro16", one_of_four),
)
