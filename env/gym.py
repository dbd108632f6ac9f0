"""The curriculum as the Gymnasium environment `env:CommAI-v0`."""

from collections import deque
from collections.abc import Iterable
from typing import Any

import gymnasium

from env.catalog import TASKS
from env.dialogue import format_dialogue
from env.environment import Environment
from env.questions import Task

RENDERED_STEPS = 72


class CommAI(gymnasium.Env[int, int]):
    """Observations and actions are bytes. The episode terminates when the last task is passed.

    `info["task"]` names the task of the observation. `info["instance_result"]` is None, except on a step
    that ends an instance, where it says whether that was solved. Vector environments may turn that None
    into False, so `info["instance_ended"]` tells the two apart.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 30}  # noqa: RUF012

    def __init__(
        self,
        tasks: Iterable[str | Task] = TASKS,
        success_threshold: int = 5,
        scramble: bool = False,
        scheduler: str = "consecutive",
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"unknown render mode {render_mode!r}: the only one is 'ansi'")
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Discrete(256)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(256)  # type: ignore[assignment]
        self.teacher = Environment(tasks, 0, success_threshold, scramble, scheduler)
        self._byte: int | None = None
        self._recent: deque[tuple[int, int, int]] = deque(maxlen=RENDERED_STEPS)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """With a seed, the stream of `Environment(seed=seed)`. Without one, a new stream."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**63))
        old = self.teacher
        self.teacher = Environment(old.tasks, seed, old.success_threshold, old.scramble, old.scheduler)
        self._recent.clear()
        self._byte = self.teacher.reset()
        return self._byte, {"task": self.teacher.task, "instance_result": None, "instance_ended": False}

    def step(self, action: int) -> tuple[int, int, bool, bool, dict[str, Any]]:
        if self._byte is None:
            raise gymnasium.error.ResetNeeded("call reset() before the first step")
        teacher = self.teacher
        byte, reward = teacher.step(action)
        if self.render_mode:
            self._recent.append((self._byte, int(action), reward))
        self._byte = byte
        ended = teacher.ended
        info = {
            "task": teacher.task,
            "instance_result": ended and ended.solved,
            "instance_ended": bool(ended),
        }
        return byte, reward, teacher.done, False, info

    def render(self) -> Any:
        """The latest steps as three aligned lines, with the byte that awaits a reply."""
        if not self.render_mode or self._byte is None:
            return None
        teacher, learner, rewards = ([step[part] for step in self._recent] for part in range(3))
        return format_dialogue([*teacher, self._byte], learner, rewards)
