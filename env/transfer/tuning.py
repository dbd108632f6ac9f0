"""tuning1 to tuning20: the first half of the transfer suite.

The first ten restate tasks of the curriculum. The last ten need operations that it never asks for.
"""

from string import ascii_lowercase, ascii_uppercase, digits

from env.draws import Draws
from env.questions import Task
from env.transfer.phrasing import LONG_WORDS, Exchange, Phrasing
from env.vocabulary import WORDS


@Phrasing("!", "yes, well done/", "no, {0}!/").rule
def echo(rng: Draws) -> Exchange:
    """micro7.2: `repeat stone!` is answered by `stone!`."""
    word = rng.choice(WORDS)
    return f"repeat {word}!", word


@Phrasing("$", "{0}$,", "{0}$,", by_length=True).table
def code_book(rng: Draws) -> list[Exchange]:
    """micro5.17: `KQD=` is answered by 1-5 letters that each instance draws, and `$`."""
    keys = dict.fromkeys(rng.string(ascii_uppercase, rng.choice((2, 3, 4))) for _ in range(10))
    return [(f"{key}=", rng.string(ascii_lowercase, rng.choice(range(1, 6)))) for key in keys]


@Phrasing("!", "right\n", "it is {0}!\n").table
def dictionary(rng: Draws) -> list[Exchange]:
    """micro6: `what is high?` is answered by a word that each instance draws."""
    return [(f"what is {key}?", rng.choice(WORDS)) for key in rng.distinct(WORDS, 6)]


@Phrasing("<", "fine {0}<|", "bad {0}<|").rule
def join_digits(rng: Draws) -> Exchange:
    """micro9.3: `with + join 382>` is answered by `3+8+2<`."""
    number, joint = rng.string(digits, rng.choice(range(3, 8))), rng.choice("+*=_")
    return f"with {joint} join {number}>", joint.join(number)


@Phrasing("#", "ok.", "{0}# was expected.").rule
def collect(rng: Draws) -> Exchange:
    """micro10: `cat too, dog too?` is answered by `cat dog#`. There are 2 or 3 words."""
    words = [rng.choice(WORDS) for _ in range(rng.choice((2, 3)))]
    return f"{' too, '.join(words)} too?", " ".join(words)


@Phrasing(";", "GOOD.", "NOT SO, {0}; IS RIGHT.").rule
def combine(rng: Draws) -> Exchange:
    """micro11: `SWAP ABC XYZ:` is answered by `XYZ ABC;`, `GLUE` by `ABCXYZ;` and `ZIP` by `AXBYCZ;`."""
    a, b = rng.string(ascii_uppercase, 3), rng.string(ascii_uppercase, 3)
    zipped = "".join(x + y for x, y in zip(a, b, strict=True))
    verb, answer = rng.choice((("SWAP", f"{b} {a}"), ("GLUE", a + b), ("ZIP", zipped)))
    return f"{verb} {a} {b}:", answer


@Phrasing(".", "that is it!", "oops: {0}.!").rule
def add_or_take(rng: Draws) -> Exchange:
    """micro12: `add 7 to 391.` is answered by `3917.`, unless it has the 7; `take 9 off 391.` by `31.`."""
    number, digit = "".join(rng.distinct(digits, rng.choice((3, 4, 5)))), rng.choice(digits)
    if rng.random() < 0.5:
        return f"add {digit} to {number}.", number if digit in number else number + digit
    return f"take {digit} off {number}.", number.replace(digit, "")


@Phrasing(")", "true~", "false, try {0}~").rule
def chain(rng: Draws) -> Exchange:
    """micro13.2: `(cat plus dog)` is answered by `catdog)`. The correction omits the stop byte."""
    words = [rng.choice(WORDS[:400]) for _ in range(rng.choice((2, 3, 4)))]
    return f"({' plus '.join(words)})", "".join(words)


@Phrasing("?", "indeed;", "not quite: {0}?;").rule
def previous_digit(rng: Draws) -> Exchange:
    """micro14: `7 follows which digit?` is answered by `6?`."""
    digit = rng.choice(range(1, 10))
    return f"{digit} follows which digit?", str(digit - 1)


@Phrasing("*", "nice%", "nope [{0}*]%").rule
def spell_by_any_name(rng: Draws) -> Exchange:
    """micro9.2 with the synonyms of micro19: `cat split,` is answered by `c-a-t*`."""
    word = rng.choice(WORDS)
    return f"{word} {rng.choice(('split', 'chop', 'separate'))},", "-".join(word)


@Phrasing(".", "good job! ;", "wrong! {0}.;").rule
def backwards(rng: Draws) -> Exchange:
    """`backwards: stone.` is answered by `enots.`."""
    word = rng.choice(WORDS)
    return f"backwards: {word}.", word[::-1]


@Phrasing("!", "exactly.", "no, {1} starts with {0}!.").rule
def first_letter(rng: Draws) -> Exchange:
    """`how does stone start?` is answered by `s!`. The correction quotes the word too."""
    word = rng.choice(LONG_WORDS)
    return f"how does {word} start?", word[0], word


@Phrasing("/", "+{0}/|", "-{0}/|").rule
def twice(rng: Draws) -> Exchange:
    """`stone twice:` is answered by `stonestone/`."""
    word = rng.choice(WORDS)
    return f"{word} twice:", word * 2


@Phrasing("\n", "accepted;", "rejected, want {0}\n;").rule
def drop_last(rng: Draws) -> Exchange:
    """`trim STONE` and a line feed is answered by `STON` and a line feed."""
    word = rng.choice(LONG_WORDS).upper()
    return f"trim {word}\n", word[:-1]


@Phrasing(".", "very good!", "{0}. is the answer!").rule
def length(rng: Draws) -> Exchange:
    """`how long is qwhzt?` is answered by `5.`. There are 2-7 letters."""
    text = rng.string(ascii_lowercase, rng.choice(range(2, 8)))
    return f"how long is {text}?", str(len(text))


@Phrasing(",", "great;", "should be {0},;").rule
def replace_letter(rng: Draws) -> Exchange:
    """`in level put o for e.` is answered by `lovol,`."""
    word = rng.choice(LONG_WORDS)
    old, new = rng.choice(word), rng.choice(ascii_lowercase)
    return f"in {word} put {new} for {old}.", word.replace(old, new)


@Phrasing("]", "ok&", "error [{0}] sorry&").rule
def nth_word(rng: Draws) -> Exchange:
    """`item 2 [cat dog hen]` is answered by `dog]`."""
    words, place = [rng.choice(WORDS) for _ in range(3)], rng.choice(range(3))
    return f"item {place + 1} [{' '.join(words)}]", words[place]


@Phrasing(".", "correct, {0}./", "incorrect, {0}./").rule
def has_letter(rng: Draws) -> Exchange:
    """`is there t in stone?` is answered by `yes.`, and as often by `no.`."""
    word = rng.choice(LONG_WORDS)
    absent = [letter for letter in ascii_lowercase if letter not in word]
    letter = rng.choice(word) if rng.random() < 0.5 else rng.choice(absent)
    return f"is there {letter} in {word}?", "yes" if letter in word else "no"


@Phrasing("=", "all right:", "it makes {0}=:").rule
def rotate(rng: Draws) -> Exchange:
    """`rotate 38271=` is answered by `82713=`."""
    number = rng.string(digits, rng.choice(range(3, 9)))
    return f"rotate {number}=", number[1:] + number[0]


@Phrasing("@", "bravo. ", "alas, {0}@. ").rule
def longer(rng: Draws) -> Exchange:
    """`cat or stone, the longer?` is answered by `stone@`. The feedback ends with a space."""
    while True:
        a, b = rng.choice(WORDS), rng.choice(WORDS)
        if len(a) != len(b):
            return f"{a} or {b}, the longer?", max(a, b, key=len)


_RESTATED = (
    *(echo, code_book, dictionary, join_digits, collect),
    *(combine, add_or_take, chain, previous_digit, spell_by_any_name),
)
_NEW = (
    *(backwards, first_letter, twice, drop_last, length),
    *(replace_letter, nth_word, has_letter, rotate, longer),
)
TASKS = tuple(Task(f"tuning{number}", ask) for number, ask in enumerate((*_RESTATED, *_NEW), 1))
