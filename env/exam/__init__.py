"""The exam: files of few-shot problems, put to a learner as bytes and rewards. See docs/exam.md."""

from env.exam.problems import SAMPLE, Problem, read_problems
from env.exam.protocol import WARM_UP, exam_tasks

__all__ = ["SAMPLE", "WARM_UP", "Problem", "exam_tasks", "read_problems"]
