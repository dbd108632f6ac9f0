import re

import pytest

from .answers import check

FORMS = [
    {r"repeat (\w+)!": r"\1!"},
    {"[A-Z]{2,4}=": re.compile(r"[a-z]{1,5}\$")},
    {r"what is \w+\?": re.compile(r"\w+!")},
    {r"with (.) join (\d{3,7})>": lambda joint, number: re.sub(r"\B", joint, number) + "<"},
    {r"(\w+) too, (\w+) too\?": r"\1 \2#", r"(\w+) too, (\w+) too, (\w+) too\?": r"\1 \2 \3#"},
    {
        "SWAP (...) (...):": r"\2 \1;",
        "GLUE (...) (...):": r"\1\2;",
        "ZIP (.)(.)(.) (.)(.)(.):": r"\1\4\2\5\3\6;",
    },
    {
        r"add (\d) to (\d*\1\d*)\.": r"\2.",
        r"add (\d) to (?!.*\1)(\d+)\.": r"\2\1.",
        r"take (\d) off (\d*)\1(\d*)\.": r"\2\3.",
        r"take (\d) off (?!.*\1)(\d+)\.": r"\2.",
    },
    {r"\((\w+) plus (\w+)(?: plus (\w+))?(?: plus (\w+))?\)": r"\1\2\3\4)"},
    {r"([1-9]) follows which digit\?": lambda digit: chr(ord(digit) - 1) + "?"},
    {r"(\w+) (?:split|chop|separate),": lambda word: re.sub(r"\B", "-", word) + "*"},
    {r"backwards: (\w+)\.": lambda word: "".join(reversed(word)) + "."},
    {r"how does (\w)\w+ start\?": r"\1!"},
    {r"(\w+) twice:": r"\1\1/"},
    {"trim ([A-Z]+)[A-Z]\n": "\\1\n"},
    {rf"how long is \w{{{count}}}\?": f"{count}." for count in range(2, 8)},
    {r"in (\w+) put (\w) for (\w)\.": lambda word, new, old: re.sub(old, new, word) + ","},
    {
        r"item 1 \[(\w+) \w+ \w+]": r"\1]",
        r"item 2 \[\w+ (\w+) \w+]": r"\1]",
        r"item 3 \[\w+ \w+ (\w+)]": r"\1]",
    },
    {r"is there (\w) in \w*\1\w*\?": "yes.", r"is there (\w) in (?!.*\1)\w+\?": "no."},
    {r"rotate (\d)(\d+)=": r"\2\1="},
    {
        r"(\w+) or (\w+), the longer\?": lambda a, b: (
            {1: a, -1: b}[(len(a) > len(b)) - (len(a) < len(b))] + "@"
        )
    },
]


@pytest.mark.parametrize("number", range(1, 21))
def test_the_answer_follows_from_the_question_as_documented(number):
    check(f"tuning{number}", FORMS[number - 1])
