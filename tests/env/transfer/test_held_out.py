import re

import pytest

from .answers import check

FORMS = [
    {r"(\w+ \w+) again\?": r"\1?"},
    {"[a-z]:": re.compile("[A-Z]{2}!")},
    {r"\w+ has code=": re.compile(r"\d{3}#")},
    {"LETTERS OF ([A-Z]+)!": lambda word: re.sub(r"\B", " ", word) + ";"},
    {"put (.) inside (\\w+)\n": lambda joint, word: re.sub(r"\B", joint, word) + "\n"},
    {
        r"(\d+) flip (\d+)=": r"\2 \1$",
        r"(\d+) stick (\d+)=": r"\1\2$",
        r"(\d)(\d)(\d)?(\d)? weave (\d)(\d)(\d)?(\d)?=": r"\1\5\2\6\3\7\4\8$",
    },
    {
        r"(\w*(\w)\w*) with \2\.": r"\1.",
        r"(?!\w*(\w)\w* with \1)(\w+) with (\w)\.": r"\2\3.",
        r"(\w*)(\w)(\w*) without \2\.": r"\1\3.",
        r"(?!\w*(\w)\w* without \1)(\w+) without \w\.": r"\2.",
    },
    {r"\{show (\w+) show (\w+)(?: show( \w+))?(?: show( \w+))?}": r"\1 \2\3\4}"},
    {r"\w+ then\?": re.compile(r"\w+,")},
    {r"let (\w+) mean copy, \1 (\w+)>": r"\2%"},
    {r"initials: (\w)\w* (\w)\w*(?: (\w)\w*)?(?: (\w)\w*)?\.": r"\1\2\3\4."},
    {r"ending of \w+(\w\w)\?": r"\1!"},
    {r"stutter (\w+);": lambda word: re.sub("(.)", r"\1\1", word) + "|"},
    {r"\d(\d+) beheaded:": r"\1:"},
    {r"count (\w) in (\w+)\?": lambda letter, text: f"{text.count(letter)}."},
    {r"swap the ends of (\w)(\w+)(\w)\.": r"\3\2\1+"},
    {rf"times\({count}, (\w+)\)": r"\1" * count + ")" for count in range(1, 5)},
    {r"compare (\w+) to \1\?": "same.", r"compare (\w+) to (?!\1\?)\w+\?": "different."},
    {r"mirror (\w+)\^": lambda word: word + "".join(reversed(word)) + "^"},
    {r"(?:\w+ ){1,3}(\w+), which is last\?": r"\1_"},
]


@pytest.mark.parametrize("number", range(1, 21))
def test_the_answer_follows_from_the_question_as_documented(number):
    check(f"heldout{number}", FORMS[number - 1])
