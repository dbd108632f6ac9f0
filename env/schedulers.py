"""Which entry of the task list supplies the next instance."""

from dataclasses import dataclass

from env.draws import Draws

SCHEDULERS = ("consecutive", "incremental", "sequential", "random")


@dataclass
class Schedule:
    """The progress through a task list.

    consecutive: `threshold` solved in a row pass a task, and passing the last one ends the run.
    incremental: they need not be in a row, and the first task follows the last.
    sequential: one instance of each task in turn.
    random: each instance is of a task drawn uniformly.
    The last three never end. Under the last two a task is passed by `threshold` of its own in a row.
    """

    kind: str
    threshold: int
    seed: int
    instances: list[int]
    """For each entry, how many of its instances are over."""
    successes: list[int]
    """For each entry, the solved instances that count toward passing it."""
    total: int = 0
    """The sum of `instances`."""
    position: int = 0
    done: bool = False

    @classmethod
    def start(cls, kind: str, threshold: int, seed: int, entries: int) -> "Schedule":
        schedule = cls(kind, threshold, seed, [0] * entries, [0] * entries)
        if kind == "random":
            schedule._move_on()
        return schedule

    def record(self, solved: bool, only: bool = False) -> bool:
        """Count an instance that ended, perhaps its task's `only` one. Returns whether it passed."""
        position = self.position
        self.instances[position] += 1
        self.total += 1
        if solved:
            self.successes[position] += 1
        elif self.kind != "incremental":
            self.successes[position] = 0
        passed = solved if only else self.successes[position] == self.threshold
        if passed or only or self.kind in ("sequential", "random"):
            self._move_on()
        return passed

    def skip(self) -> None:
        """Give up the current instance and its task."""
        self.instances[self.position] += 1
        self.total += 1
        self.successes[self.position] = 0
        self._move_on()

    def _move_on(self) -> None:
        entries = len(self.instances)
        if self.kind == "random":
            self.position = Draws(self.seed, "scheduler").start(self.total).choice(range(entries))
        elif self.kind == "consecutive" and self.position == entries - 1:
            self.done = True
        else:
            if self.kind == "incremental":
                self.successes[self.position] = 0
            self.position = (self.position + 1) % entries
