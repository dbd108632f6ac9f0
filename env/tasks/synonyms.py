"""micro19 and micro20: earlier commands, with other words for their keywords."""

import re
from collections.abc import Iterator

from env.draws import Draws
from env.questions import Question, Task
from env.tasks.words import Command, add_or_remove, combine_pairs, next_letter, say_each
from env.vocabulary import WORDS

SYNONYMS = {
    "say": ("say", "print", "write"),
    "after": ("after", "behind", "next"),
    "union": ("union", "consolidate", "joint"),
    "exclude": ("exclude", "prohibit", "ignore", "remove"),
}
NEVER_ASKED = ("and", "together with", "&", "also", "or", "alternative", "/")
VERBS = ("reverse", "concatenate", "interleave")

_RESERVED = re.compile("|".join([*(word for group in SYNONYMS.values() for word in group), *NEVER_ASKED]))
_FREE_WORDS = [word for word in WORDS if not _RESERVED.search(word)]
_STAND_INS = [word for word in WORDS[200:400] if not _RESERVED.search(word) and word not in VERBS]


def _command(rng: Draws) -> Command:
    """Each of the four comes once in every four instances."""
    commands = (say_each, combine_pairs, add_or_remove, next_letter)
    return rng.shared_by(4).shuffled(commands)[rng.instance % 4]


def with_synonyms(rng: Draws) -> Iterator[Question]:
    """In each question each keyword becomes one of its synonyms, itself included."""
    command, words = _command(rng), rng.independently(_FREE_WORDS)
    while True:
        text, answer = command(rng, words)
        for keyword, synonyms in SYNONYMS.items():
            if keyword in text:
                text = text.replace(keyword, rng.choice(synonyms))
        yield Question(text, answer)


def with_definitions(rng: Draws) -> Iterator[Question]:
    """Each question defines the instance's stand-in for one of its keywords, and then uses it."""
    command = _command(rng)
    stand_ins = dict(zip(SYNONYMS, rng.distinct(_STAND_INS, len(SYNONYMS)), strict=True))
    banned = stand_ins.values()
    words = (word for word in rng.independently(_FREE_WORDS) if not any(each in word for each in banned))
    while True:
        text, answer = command(rng, words)
        keyword = rng.choice([keyword for keyword in SYNONYMS if keyword in text])
        stand_in = stand_ins[keyword]
        yield Question(f"{stand_in} is as {keyword} - {text.replace(keyword, stand_in)}", answer)


TASKS = (
    Task("micro19", with_synonyms, cutoff_factor=3),
    Task("micro20", with_definitions, cutoff_factor=3),
)
