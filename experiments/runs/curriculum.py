"""A list of tasks as a course: the patience for each, and when the learner is probed."""

from pathlib import Path
from typing import Any

import env
from experiments import records
from experiments.runs import probe_measures
from experiments.runs.probing import Prober
from experiments.runs.tally import Tally
from experiments.runs.tasks import make_teacher
from experiments.runs.teaching import Teaching
from experiments.settings import CurriculumSettings


class Curriculum(Teaching[CurriculumSettings]):
    def __init__(self, settings: CurriculumSettings, folder: Path) -> None:
        super().__init__(settings, folder, make_teacher(settings))
        self._prober = Prober(self) if settings.probed else None
        self._probes: dict[int, dict[str, Any]] = {}
        """By step: the probes on the way. The one that closes a run is not, since the run may be resumed."""
        self._closing: dict[str, Any] | None = None
        self._due: dict[str, Any] | None = None
        """When and where the next `apply_limits` probes."""

    def apply_limits(self) -> float:
        if self.steps == 0 and (self.settings.probe or self.settings.probe_every) and not self._probes:
            self._probe_next(None)
        ahead = super().apply_limits()
        if self._prober is None:
            return ahead
        if due := self._due:
            row, reward = self._prober.probe(due, self.inputs[1])
            self._probes[self.steps], self._due, self.inputs = row, None, (self.inputs[0], reward)
        ending = self.stopped in records.FINISHED or self.steps == self.settings.max_steps
        if ending and self.steps not in self._probes:
            cut = self.steps > self._began or (self.tally.skipped and self.teacher.done)
            self._closing, _ = self._prober.probe(
                {"step": self.steps, "after": None, "cut": cut}, self.inputs[1]
            )
        return ahead

    def summary(self) -> dict[str, Any]:
        if self._prober is None:
            return super().summary()
        rows = [*self._probes.values(), *filter(None, [self._closing])]
        finished = self.stopped in records.FINISHED and bool(rows) and rows[-1]["step"] == self.steps
        in_order = self.settings.probe and self.settings.task_scheduler == "consecutive"
        columns = self._prober.probes.columns
        return super().summary() | {
            "probe_columns": columns,
            "probes": iter(rows),
            **probe_measures.measures(rows if finished else [], columns if in_order else []),
        }

    def get_state(self) -> dict[str, Any]:
        probes = (
            {"probes": list(self._probes.values()), "asked": list(self._prober.asked)} if self._prober else {}
        )
        return super().get_state() | probes

    def restore(self, saved: dict[str, Any], replay: bool) -> None:
        if self._prober is not None:
            self._probes = {row["step"]: row for row in saved["probes"]}
            self._prober.asked = dict.fromkeys(saved["asked"])
        super().restore(saved, replay)

    def _replay_aside(self, step: int, reward: int) -> int:
        return (
            self._prober.probe(self._probes[step], reward)[1]
            if self._prober and step in self._probes
            else reward
        )

    def _run_out_of_patience(self, tally: Tally) -> None:
        if not self.settings.skip_stuck:
            self.stopped = "patience"
            return
        self._note_instance(tally.position, task_ended=True, cut=self.steps > self._began)
        self._give_up(tally)

    def _end_instance(self, ended: env.InstanceEnd) -> bool:
        self._note_instance(ended.position, ended.passed)
        return super()._end_instance(ended) or self._due is not None

    def _note_instance(self, position: int, task_ended: bool, cut: bool = False) -> None:
        if self._prober is None:
            return
        self._prober.note(self._instance.answered())
        every = self.settings.probe_every
        if task_ended and self.settings.probe:
            self._probe_next(position, cut)
        elif every and self.steps // every > self._began // every:
            self._probe_next(None, cut)

    def _probe_next(self, after: int | None, cut: bool = False) -> None:
        self._due = {"step": self.steps, "after": after, "cut": cut}
