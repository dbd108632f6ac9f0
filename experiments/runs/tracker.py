"""What stands beside the run loop: the recorder, a display, or anything else that follows a run."""

import math


class Tracker:
    """Follows a run. It is called between steps: many times a second, and whenever a task ends."""

    def observe(self, block: bytearray) -> None:
        """`block` is the transcript since the last call."""

    def steps_ahead(self) -> float:
        """The most steps that may pass before the next call."""
        return math.inf

    def close(self, error: BaseException | None) -> None:
        """The run has stopped. After an `error` the learner may be halfway through a step."""
