"""A run on the curriculum: what happens at each step, and the tally of each task."""

import dataclasses
import struct
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import env
from experiments import learners, records, task_lists
from experiments.chance import at_chance
from experiments.errors import BadInput, LearnerError
from experiments.folder import Folder
from experiments.loading import raised_by_user
from experiments.records import NO_MODEL, STEP_BYTES, Steps
from experiments.run import Run
from experiments.settings import CurriculumSettings
from experiments.text import spreadsheet_cell

_pack_step = struct.Struct("BBbB").pack


@dataclass
class Tally:
    """One entry of the task list, up to the start of the current instance."""

    position: int
    name: str
    passed_at: int | None = None
    """The run's step when the task was first passed."""
    steps_to_pass: int | None = None
    skipped: bool = False
    steps: int = 0
    instances: int = 0
    solved: int = 0
    questions: int = 0
    right: int = 0
    patience_from: int = 0
    """Some schedulers come back to a passed task. Each instance solved there renews the patience."""
    explanation: list[str] | None = None

    @property
    def passed(self) -> bool:
        return self.passed_at is not None


def make_teacher(settings: CurriculumSettings) -> env.Environment:
    tasks = task_lists.build(settings.tasks)
    try:
        return env.Environment(
            tasks=tasks,
            seed=settings.seed,
            success_threshold=settings.success_threshold,
            scramble=settings.scramble,
            scheduler=settings.task_scheduler,
        )
    except (TypeError, ValueError) as error:
        if raised_by_user(error):
            raise
        raise BadInput(str(error)) from None


class CurriculumRun(Run[CurriculumSettings]):
    ROWS = records.INSTANCES
    COLUMNS = records.INSTANCE_COLUMNS

    def __init__(self, settings: CurriculumSettings, folder: Folder, agent: Any = None) -> None:
        super().__init__(settings, folder)
        self.teacher = make_teacher(settings)
        self.inputs = (self.teacher.reset(), 0)
        self.agent = learners.for_curriculum(settings, self.teacher) if agent is None else agent
        has_models = (
            hasattr(self.agent, "choice") and 0 < len(getattr(self.agent, "model_names", ())) <= NO_MODEL
        )
        self._chooser = self.agent if has_models else SimpleNamespace(model_names=(), choice=NO_MODEL)
        self._tallies: dict[int, Tally] = {}
        self._instance_start = 0
        self.tally = self._open_tally()
        """The task of the newest steps."""

    def advance(self, reply: Any) -> None:
        teacher, pending, byte = self.teacher, self._pending, self.inputs[0]
        try:
            self.inputs = inputs = teacher.step(reply)
        except (TypeError, ValueError) as error:
            if raised_by_user(error):
                raise
            if isinstance(error, env.TaskError):
                raise BadInput(str(error)) from None
            raise LearnerError(
                f"the learner's reply at step {self.steps + 1:,} is illegal: {error!s:.200}"
            ) from None
        pending += _pack_step(byte, reply, inputs[1], self._chooser.choice)
        if teacher.ended is not None:
            self._end_instance(teacher.ended)
        if len(pending) >= self._pause_at:
            self._pause()

    @property
    def task_steps(self) -> int:
        return self.tally.steps + self.steps - self._instance_start

    def tasks(self) -> list[dict[str, Any]]:
        """The rows of result.json: each task that has had a step, with its unfinished instance."""
        rows = []
        for tally in self._tallies.values():
            if tally is self.tally and self.steps > self._instance_start:
                tally = dataclasses.replace(tally)
                self._count(tally, self.teacher)
                if self.stopped in (*records.FINISHED, "interrupted") and not tally.passed:
                    self._explain(tally)
            if tally.steps:
                rows.append(self.row(tally))
        return rows

    @staticmethod
    def row(tally: Tally) -> dict[str, Any]:
        return {
            "name": tally.name,
            "passed": tally.passed,
            "steps": tally.steps,
            "instances": tally.instances,
            "accuracy": tally.right / max(tally.questions, 1),
            "questions": tally.questions,
            "right": tally.right,
            "solved": tally.solved,
            "skipped": tally.skipped,
            "at_chance": tally.passed and at_chance(tally.name, tally.right, tally.questions),
            "position": tally.position,
            "passed_at": tally.passed_at,
            "steps_to_pass": tally.steps_to_pass,
        } | ({} if tally.explanation is None else {"explanation": tally.explanation})

    @property
    def stage(self) -> int:
        return len(self._tallies) + (self.teacher.position not in self._tallies)

    def status(self) -> str:
        teacher = self.teacher
        return (
            f"task {teacher.position + 1}/{len(teacher.tasks)} {teacher.task}   "
            f"{teacher.in_a_row}/{self.settings.success_threshold} in a row"
        )

    def summary(self) -> dict[str, Any]:
        return {"model_names": list(map(str, self._chooser.model_names)), "tasks": iter(self.tasks())}

    def adopt(self, saved: dict[str, Any]) -> None:
        self._set_agent(saved["agent"])
        self.inputs = (self.inputs[0], saved["inputs"][1])  # The reward for its last reply is still owed.

    def _end_instance(self, ended: env.InstanceEnd) -> None:
        tally, start, now = self.tally, self._instance_start, self.steps
        name = spreadsheet_cell(ended.task)
        self._rows.add(
            (ended.position, name, start, now - start, int(ended.solved), ended.questions, ended.right)
        )
        self._count(tally, ended)
        self._instance_start = now
        tally.instances += 1
        tally.solved += ended.solved
        if ended.passed:
            if not tally.passed:
                tally.passed_at, tally.steps_to_pass = now, tally.steps
            self._explain(tally)
        if tally.passed and ended.solved:
            tally.patience_from = tally.steps
        if ended.passed or self.teacher.done or self.teacher.position != ended.position:
            self._pause_at = 0

    def _count(self, tally: Tally, instance: env.InstanceEnd | env.Environment) -> None:
        tally.steps += self.steps - self._instance_start
        tally.questions += instance.questions
        tally.right += instance.right

    def _explain(self, tally: Tally) -> None:
        if self.settings.explain:
            tally.explanation = [str(line) for line in self.agent.explain()]

    def _open_tally(self) -> Tally:
        position = self.teacher.position
        return self._tallies.setdefault(position, Tally(position, self.teacher.task))

    def _apply_limits(self) -> int:
        while not self.teacher.done:
            self.tally = tally = self._open_tally()
            left = self.settings.patience - (self.task_steps - tally.patience_from)
            if left > 0:
                return left
            if not self.settings.skip_stuck:
                self.stopped = "patience"
                return 0
            self._count(tally, self.teacher)
            self._instance_start = self.steps
            tally.skipped, tally.patience_from = True, tally.steps
            self._explain(tally)
            self.inputs = (self.teacher.skip(), self.inputs[1])
        self.stopped = "done"
        return 0

    def _hash_steps(self, block: bytes | bytearray) -> None:
        without_models = bytearray(block)
        del without_models[STEP_BYTES - 1 :: STEP_BYTES]
        self._hash.update(without_models)

    def _get_state(self) -> dict[str, Any]:
        return {
            "teacher": self.teacher.get_state(),
            "inputs": self.inputs,
            "tallies": [vars(tally) for tally in self._tallies.values()],
            "instance_start": self._instance_start,
        }

    def _restore(self, saved: dict[str, Any], replay_agent: bool) -> None:
        reward = 0
        for block in records.transcript_blocks(self.path, saved["steps"]):
            self._hash_steps(block)
            if replay_agent:
                steps = Steps.unpack(block)
                for byte, reply, earned in zip(steps.teacher, steps.learner, steps.rewards, strict=True):
                    if self.agent.step(byte, reward) != reply:
                        raise learners.does_not_repeat(self.settings)
                    reward = earned
        try:
            self.teacher.set_state(saved["teacher"])
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise BadInput(f"the saved teacher does not fit the tasks as they now are: {error!r}") from None
        self.inputs = tuple(saved["inputs"])
        self._tallies = {tally["position"]: Tally(**tally) for tally in saved["tallies"]}
        for row in records.instance_rows(self.path, sum(tally.instances for tally in self._tallies.values())):
            self._rows.add(row)
        self._instance_start = saved["instance_start"]
        self.tally = self._open_tally()
