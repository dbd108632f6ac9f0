"""Checks a transfer task against a table of its forms: a pattern for the question, and the answer."""

import re

from ..playing import questions


def check(name, forms):
    """A form's answer is a template, a function of its groups, or a compiled pattern for a hidden fact."""
    seen = set()
    for instance in range(20):
        for question in questions(name, 20, instance=instance):
            ((form, match),) = [
                (form, found) for form in forms if (found := re.fullmatch(form, question.text))
            ]
            answer = forms[form]
            if isinstance(answer, re.Pattern):
                assert answer.fullmatch(question.answer) and question.fact == question.text
            else:
                assert question.answer == (
                    match.expand(answer) if isinstance(answer, str) else answer(*match.groups())
                )
                assert question.fact is None
            seen.add(form)
    assert seen == set(forms)
