"""A Gymnasium environment as a course: what happens at each step, and the return of each episode."""

import array
import itertools
import math
import operator
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.cli.errors import BadInput, LearnerError
from experiments.runs import atari, environments, learners
from experiments.runs.course import Course
from experiments.settings import ControlSettings
from experiments.storage.folder import EPISODES
from experiments.storage.logs import transcript_blocks
from experiments.user_code import fingerprints

ACTION = struct.Struct("<I")
OUTCOME = struct.Struct("<Id??")  # Action, reward, terminated, truncated.


def recorded_actions(folder: Path, steps: int) -> Iterator[int]:
    for (action,) in itertools.chain.from_iterable(map(ACTION.iter_unpack, transcript_blocks(folder, steps))):
        yield action


class Control(Course[ControlSettings]):
    LOG = EPISODES, {"steps": int, "return": float}

    def __init__(self, settings: ControlSettings, folder: Path) -> None:
        super().__init__(settings, folder)
        self.environment = environments.make(settings)
        self.modules += filter(fingerprints.is_users, [type(self.environment.unwrapped).__module__])
        self._actions = int(self.environment.action_space.n)  # type: ignore[attr-defined]
        shape, dtype = self.environment.observation
        self._spaces = [list(shape) if len(shape) == 3 else [math.prod(shape)], dtype.name, self._actions]
        self.lengths, self.returns = array.array("q"), array.array("d")
        """Of each finished episode."""
        self.reached_at: int | None = None
        self._length, self._return = 0, 0.0
        self._reset(settings.seed)

    def make_agent(self) -> Any:
        return learners.make(self.settings, observation=self.environment.observation, actions=self._actions)

    @property
    def mean_return(self) -> float | None:
        """Over the last `target_episodes` episodes, or as many as there are."""
        last = self.returns[-self.settings.target_episodes :]
        return math.fsum(last) / len(last) if last else None

    def advance(self, reply: Any) -> bool:
        """The reply to an episode's last observation is no step: it only opens the next episode."""
        if self._over:
            self._reset()
            return False
        try:
            action = operator.index(reply)
        except TypeError:
            action = -1
        if not 0 <= action < self._actions:
            raise LearnerError(
                f"the learner's action at step {self.steps + 1:,} is illegal: "
                f"{reply!r:.60} is not an integer from 0 to {self._actions - 1}"
            )
        self._act(action)
        self.transcript += ACTION.pack(action)
        return self.reached_at is not None

    def apply_limits(self) -> float:
        if self.reached_at is not None:
            self.stopped = "target"
        return math.inf

    def status(self) -> str:
        line = f"{self.settings.env}: {len(self.returns):,} episodes"
        count = min(len(self.returns), self.settings.target_episodes)
        return f"{line}, mean return of the last {count:,}: {self.mean_return:,.2f}" if count else line

    def protocol(self) -> dict[str, Any] | None:
        """How an Atari game was played."""
        if not environments.is_preprocessed(self.settings):
            return None
        return atari.protocol(self.settings.arguments(), self.steps, self.settings.agent_from is not None)

    def summary(self) -> dict[str, Any]:
        episodes = zip(self.lengths, self.returns, strict=True)
        return {
            "protocol": self.protocol(),
            "left_out": self.environment.left_out,
            "mean_return": self.mean_return,
            "target_reached_at": self.reached_at,
            "episodes": ({"steps": steps, "return": total} for steps, total in episodes),
        }

    def get_state(self) -> dict[str, Any]:
        return {"spaces": self._spaces, "inputs": self.inputs, "episode_over": self._over}

    def restore(self, saved: dict[str, Any], replay: bool) -> None:
        """Environments cannot be saved in general, so a fresh one is given the recorded actions."""
        differs = BadInput(
            f"cannot resume {self.folder}: given the recorded actions, {self.settings.env} now shows other "
            "observations or rewards; it has changed, or it does not repeat from its seed"
        )
        if saved["spaces"] != self._spaces:
            raise differs

        def next_episode() -> None:
            if replay:
                self.learner.agent.step(*self.inputs)
            self._reset()

        for action in recorded_actions(self.folder, saved["steps"]):
            if self._over:
                next_episode()
            if replay:
                self.replay_step(self.inputs, action)
            if action >= self._actions:
                raise differs
            self._act(action)
        if self._over and not saved["episode_over"]:
            next_episode()
        if self.hash.hexdigest() != saved["transcript_sha256"]:
            raise differs

    def check_fit(self, saved: dict[str, Any]) -> None:
        if saved["spaces"] != self._spaces:
            theirs, ours = (
                "{1} observations of shape {0} and {2} actions".format(*each)
                for each in (saved["spaces"], self._spaces)
            )
            raise BadInput(f"the saved agent takes {theirs}, but {self.settings.env} has {ours}")

    def take_over(self, inputs: Any) -> None:
        # End the episode that it was in, or it would learn a step from there to our first observation.
        observation, reward, terminated, _ = inputs
        observation = observation.reshape(self.environment.observation.shape)
        self.learner.agent.step(observation, reward, terminated, not terminated)

    def remarks(self) -> list[str]:
        parts = self.environment.left_out
        return [f"Left out, for want of a fixed size: {', '.join(parts)}."] if parts else []

    def close(self) -> None:
        self.environment.close()

    def _reset(self, seed: int | None = None) -> None:
        observation, _ = self.environment.reset(seed=seed)
        self.hash.update(observation.data)
        self.inputs, self._over = (observation, 0.0, False, False), False

    def _act(self, action: int) -> None:
        observation, reward, terminated, truncated, info = self.environment.step(action)
        if not math.isfinite(self._return + reward):
            raise LearnerError(
                f"{self.settings.env} gave the reward {reward}, from which nothing can be learned"
            )
        self.hash.update(OUTCOME.pack(action, reward, terminated, truncated))
        self.hash.update(observation.data)
        self.inputs, self._over = (observation, reward, terminated, truncated), terminated or truncated
        self._length += 1
        self._return += reward
        self.steps += 1
        if self._over and atari.GAME_GOES_ON not in (info or ()):
            self._end_episode()

    def _end_episode(self) -> None:
        self.lengths.append(self._length)
        self.returns.append(self._return)
        self.log.add((self._length, self._return))
        self._length, self._return = 0, 0.0
        target, count = self.settings.target_return, self.settings.target_episodes
        watching = target is not None and self.reached_at is None and len(self.returns) >= count
        if watching and self.mean_return >= target:  # type: ignore[operator]
            self.reached_at = self.steps
