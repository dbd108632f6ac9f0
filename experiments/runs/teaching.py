"""What the courses with a teacher share: what happens at each step, and the logs of it."""

import abc
import copy
import itertools
import struct
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import msgspec

import env
from experiments import records
from experiments.cli.errors import BadInput, LearnerError, raised_by_user
from experiments.cli.text import spreadsheet_cell
from experiments.runs import learners
from experiments.runs.abilities import Learner, track_of
from experiments.runs.course import Course
from experiments.runs.tally import Tally
from experiments.settings import TeachingSettings
from experiments.storage.folder import INSTANCES, TURNS
from experiments.storage.logs import STEP_BYTES, Lines, read_lines, transcript_blocks

T = TypeVar("T", bound=TeachingSettings)

_pack_step = struct.Struct("BBbB").pack


class Turn(msgspec.Struct):
    """A line of turns.jsonl."""

    step: int
    task: str
    question: str
    answer: str
    feedback: str
    reward: int
    right: bool | None


class Teaching(Course[T]):
    LOG = INSTANCES, records.Instance.__annotations__

    def __init__(self, settings: T, folder: Path, teacher: env.Environment) -> None:
        super().__init__(settings, folder)
        self.teacher = teacher
        self.inputs = (self.teacher.reset(), 0)
        self._tallies: dict[int, Tally] = {}
        self._turns = Lines(folder / TURNS)
        self.logs.append(self._turns)
        self._answered = 0
        """The questions before the current instance."""
        self._instance, self._began = teacher.instance, 0
        self.tally = self._current_tally()
        """The task of the next steps, as of the last `apply_limits`."""

    def make_agent(self) -> Any:
        return learners.make(self.settings, self.teacher, self.folder)

    def enrol(self, learner: Learner) -> None:
        if self.settings.explain and learner.explains is None:
            raise BadInput(
                f"--explain needs an agent with a method explain, and {self.settings.agent} has none"
            )
        super().enrol(learner)
        if track_of(learner.agent) == "turns":
            learner.stepper = env.WholeTurns(self.teacher, learner.agent, self._keep_turn)
        elif self.settings.log_turns:
            env.Turns(self.teacher, self._keep_turn)
        no_models = SimpleNamespace(model_names=(), choice=records.NO_MODEL)
        self._chooser = no_models if learner.chooses is None else learner.chooses

    def advance(self, reply: Any) -> bool:
        teacher, byte = self.teacher, self.inputs[0]
        try:
            self.inputs = inputs = teacher.step(reply)
        except env.IllegalReply as error:
            raise LearnerError(
                f"the learner's reply at step {self.steps + 1:,} is illegal: {error!s:.200}"
            ) from None
        except env.TaskError as error:
            if raised_by_user(error):
                raise
            raise BadInput(str(error)) from None
        self.transcript += _pack_step(byte, reply, inputs[1], self._chooser.choice)
        self.steps += 1
        return teacher.ended is not None and self._end_instance(teacher.ended)

    def apply_limits(self) -> float:
        ahead, last = self._apply_patience(), self.settings.max_questions
        if last is None:
            return ahead
        # An instance that ends with the last question is let finish, so that it counts.
        if (
            self.questions >= last
            and self.teacher.instance.solved is None
            and self.stopped in (None, "interrupted")
        ):
            self.stopped = "max-questions"
        return min(ahead, max(last - self.questions, 1))  # A question takes a step at least.

    @property
    def questions(self) -> int:
        return self._answered + self._instance.questions

    def _apply_patience(self) -> float:
        while not self.teacher.done:
            self.tally = tally = self._current_tally()
            left = self._patience - (tally.steps + self.steps - self._began - tally.patience_from)
            if left > 0:
                return left
            self._run_out_of_patience(tally)
            if self.stopped == "patience":
                return 0
        self.stopped = "done"
        return 0

    def take_transcript(self) -> bytearray:
        self._hash(self.transcript)
        return super().take_transcript()

    @property
    def stage(self) -> int:
        return len(self._tallies)

    @property
    def topic(self) -> str:
        return self.tally.name

    def status(self) -> str:
        teacher = self.teacher
        return (
            f"task {teacher.position + 1}/{len(teacher.tasks)} {teacher.task}   "
            f"{teacher.in_a_row}/{self.settings.success_threshold} in a row"
        )

    def tasks(self) -> list[dict[str, Any]]:
        """The rows of result.json: each task that has had a step, with its unfinished instance."""
        rows = []
        for tally in self._tallies.values():
            if tally is self.tally and self.steps > self._began:
                self._count_instance(tally := copy.deepcopy(tally))
                if self._at_rest and not tally.passed:
                    self._explain(tally)
            if tally.steps:
                rows.append(tally.row())
        return rows

    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = {"model_names": list(map(str, self._chooser.model_names))}
        summary["tasks"] = iter(self.tasks())
        summary["track"] = track_of(self.learner.agent)
        if self.learner.counts_tokens is not None:
            summary["tokens"] = dict(self.learner.counts_tokens.token_counts())
        if (builds := self.learner.builds) is None or not self._at_rest:
            return summary
        built_on = {str(name): list(map(str, parts)) for name, parts in builds.built_on().items()}
        return summary | {"built_on": built_on}

    def get_state(self) -> dict[str, Any]:
        return {
            "teacher": self.teacher.get_state(),
            "inputs": self.inputs,
            "tallies": [vars(tally) for tally in self._tallies.values()],
            "instance_start": self._began,
        }

    def restore(self, saved: dict[str, Any], replay: bool) -> None:
        for block in transcript_blocks(self.folder, saved["steps"]):
            self._hash(block)
        self.steps, self.inputs = saved["steps"], tuple(saved["inputs"])
        try:
            self.teacher.set_state(saved["teacher"])
        except (KeyError, IndexError, TypeError, ValueError) as error:
            if not (self.edited_at == self.steps and isinstance(error, env.TaskError)):
                raise BadInput(
                    f"the saved teacher does not fit the tasks as they now are: {error!r}"
                ) from None
            self.inputs = (self.teacher.restart_instance(), self.inputs[1])
        self._tallies = {tally["position"]: Tally(**tally) for tally in saved["tallies"]}
        for row in records.instance_rows(self.folder, sum(each.instances for each in self._tallies.values())):
            self.log.add(row)
        self._open_instance(saved["instance_start"])
        self._answered = sum(tally.questions for tally in self._tallies.values())
        self.tally = self._current_tally()
        if (last := self.settings.max_questions) is not None and last < self.questions:
            raise BadInput(f"--max-questions {last} is in the past: the run has had {self.questions}")
        if replay and isinstance(stepper := self.learner.stepper, env.WholeTurns):
            self._replay_turns(stepper, saved["logs"][TURNS][0])
        elif replay:
            self._replay_steps()

    def take_over(self, inputs: Any) -> None:
        self.inputs = (self.inputs[0], inputs[1])  # The reward for its last reply.

    @property
    def _patience(self) -> float:
        return self.settings.patience

    @property
    def _at_rest(self) -> bool:
        """Whether the run has stopped with its learner in a state to be asked things."""
        return self.stopped in (*records.FINISHED, "interrupted")

    @abc.abstractmethod
    def _run_out_of_patience(self, tally: Tally) -> None:
        """Stop the run, or `_give_up`."""

    def _give_up(self, tally: Tally, tasks: int = 1) -> None:
        """Record the current task as failed, and go on so many tasks later."""
        self._count_instance(tally)
        tally.skipped, tally.patience_from = True, tally.steps
        self._explain(tally)
        for _ in range(tasks):
            self.inputs = (self.teacher.skip(), self.inputs[1])
        self._open_instance(self.steps)

    def _keep_turn(self, question: str, answer: str, feedback: str, reward: int, right: bool | None) -> None:
        if self.teacher.instance is self._instance:  # And is no probe.
            step = self.steps + (right is not None)  # It is judged within a step, and cut off between two.
            self._turns.add(Turn(step, self.teacher.task, question, answer, feedback, reward, right))

    def _replay_steps(self) -> None:
        reward, made = self._replay_aside(0, 0), itertools.count(1)
        for steps in map(records.Steps.unpack, transcript_blocks(self.folder, self.steps)):
            for byte, reply, earned in zip(steps.teacher, steps.learner, steps.rewards, strict=True):
                self.replay_step((byte, reward), reply)
                reward = self._replay_aside(next(made), earned)

    def _replay_turns(self, stepper: env.WholeTurns, size: int) -> None:
        turns = (Turn(**row) for row, _ in read_lines(self._turns.path, size))
        turn = next(turns, None)
        for step in range(self.steps + 1):
            while turn and turn.step == step:
                self._require_repeated(
                    stepper.repeat(turn.question, turn.answer, turn.feedback, turn.reward), step
                )
                turn = next(turns, None)
            self._replay_aside(step, 0)
        self._require_repeated(stepper.repeat_unfinished(), self.steps)

    def _replay_aside(self, step: int, reward: int) -> int:
        """Repeat what the learner heard at this step beside the transcript. Returns the reward still owed."""
        return reward

    def _open_instance(self, step: int) -> None:
        self._answered += self._instance.questions
        self._instance, self._began = self.teacher.instance, step

    def _end_instance(self, ended: env.InstanceEnd) -> bool:
        """Returns whether the task ended with it."""
        tally, length = self.tally, self.steps - self._began
        name = spreadsheet_cell(ended.task)
        self.log.add(
            (ended.position, name, self._began, length, int(ended.solved), ended.questions, ended.right)
        )
        self._count_instance(tally)
        self._open_instance(self.steps)
        tally.instances += 1
        tally.solved += ended.solved
        if ended.passed:
            if not tally.passed:
                tally.passed_at, tally.steps_to_pass = self.steps, tally.steps
                tally.mistakes_to_pass = tally.questions - tally.right
            self._explain(tally)
        if tally.passed and ended.solved:
            tally.patience_from = tally.steps
        return ended.passed or self.teacher.done or self.teacher.position != ended.position

    def _count_instance(self, tally: Tally) -> None:
        tally.count(self._instance, self.steps - self._began)

    def _explain(self, tally: Tally) -> None:
        if self.settings.explain:
            tally.explanation = self._explanation()

    def _explanation(self) -> list[str]:
        return [] if self.learner.explains is None else list(map(str, self.learner.explains.explain()))

    def _current_tally(self) -> Tally:
        position = self.teacher.position
        return self._tallies.setdefault(position, Tally(position, self.teacher.task))

    def _hash(self, block: bytes | bytearray) -> None:
        without_models = bytearray(block)
        del without_models[STEP_BYTES - 1 :: STEP_BYTES]
        self.hash.update(without_models)
