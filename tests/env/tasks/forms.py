"""The answers to the word tasks that have just one, worked out from the question's text."""

import re

PAIR = "(ab|ac|ad|bc|bd|cd)"
SET = "say: (abc|acd|adc|bcd|bda|cdb) say: ([a-d])"

FORMS = {
    "micro7.1": {"say: ([a-z])": str},
    "micro7.2": {"say: ([a-z]+)": str},
    "micro7.3": {"say: ([a-z]+ [a-z]+)": str},
    "micro8": {"say:  {0,6}([a-z])( {0,6})([a-z])( {0,6})": lambda *parts: "".join(p[:1] for p in parts)},
    "micro9.1": {"spell: ([a-z])": "{} ".format},
    "micro9.2": {"spell: ([a-z]+)": lambda word: re.sub("(.)", r"\1 ", word)},
    "micro9.3": {"interleave: ([a-z]+) by ([-#,])": lambda word, joint: re.sub(r"\B", joint, word)},
    "micro10": {
        "say: ([a-z]+) say: ([a-z]+)": "{} {}".format,
        "say: ([a-z]+) say: ([a-z]+) say: ([a-z]+)": "{} {} {}".format,
    },
    "micro11": {
        f"say: {PAIR} say: {PAIR} reverse:": "{1} {0}".format,
        f"say: {PAIR} say: {PAIR} concatenate:": "{}{}".format,
        f"say: {PAIR} say: {PAIR} interleave:": "{0[0]}{1[0]}{0[1]}{1[1]}".format,
    },
    "micro12": {
        f"{SET} union:": lambda word, letter: "".join(dict.fromkeys(word + letter)),
        f"{SET} exclude:": lambda word, letter: "".join(each for each in word if each != letter),
    },
    "micro14": {"after ([a-y]) comes what:": lambda letter: chr(ord(letter) + 1)},
}


def solve(text, names):
    """The task among these that asks the question, the question's form, and its answer."""
    for name in names:
        for form, answer in FORMS[name].items():
            if match := re.fullmatch(form + r"\.", text):
                return name, form, answer(*match.groups()) + "."
    raise AssertionError(f"{text!r} is no question of {names}")


def feedback(question):
    return question.praise, question.feedback_if_wrong()


def style(name, answer):
    if name.startswith(("micro7", "micro8")):
        return f"correct! {answer};", f"false! {answer};"
    return f"good job! {answer if name.startswith('micro9') else ''};", f"wrong! {answer};"
