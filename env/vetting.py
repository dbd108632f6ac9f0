"""Checks each question of a user's task as it is drawn. The built-in tasks are checked by the tests."""

from collections.abc import Iterator

from env.draws import Draws
from env.questions import Question, Task


class TaskError(ValueError):
    """A task produced something that the teacher cannot ask."""


def vetted_questions(task: Task, draws: Draws) -> Iterator[Question]:
    supply = task.ask(draws)
    if not isinstance(supply, Iterator):
        raise TaskError(f"task {task.name} must yield its questions, but it returned {supply!r:.80}")
    for question in supply:
        if fault := _fault(question, task.mini):
            raise TaskError(f"task {task.name}: {fault}")
        yield question
    raise TaskError(f"task {task.name} ran out of questions: yield them in a `while True` loop")


def _fault(question: object, mini: bool) -> str | None:
    if not isinstance(question, Question):
        return f"it yielded {question!r:.80}, which is not an env.Question"
    text, answer, stop = question.text, question.answer, question.stop
    for part in (text, answer, question.praise, question.feedback_if_wrong()):
        if not isinstance(part, str):
            return f"a question's parts must be of type str, not {part!r:.80}"
        if not part.isascii() and max(part) > "\xff":
            return f"{max(part)!r} in {part!r:.80} is not one byte: use Latin-1 only"
    if not (text and answer):
        return f"neither a question nor its answer may be empty: got {text!r:.80} and {answer!r:.80}"
    if stop is not None and (stop != answer[-1] or stop in answer[:-1]):
        return (
            f"the answer {answer!r:.80} must end at its first {stop!r}: "
            "add that stop byte, name another with stop=, or pass stop=None to end answers by length"
        )
    if not isinstance(question.fact, str | None) or type(question.facts) is not int:
        return f"fact must be a str and facts an int, not {question.fact!r:.80} and {question.facts!r:.80}"
    if question.fact is not None and question.facts < 1:
        return f"the question {text!r:.80} names a fact: give the instance's number of them as facts="
    if mini and (stop is None or question.accepts or not question.praise):
        return "a mini-task's question needs a stop byte and some praise, and takes no accepts="
    return None
