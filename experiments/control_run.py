"""A run in a Gymnasium environment: what happens at each step, and the return of each episode."""

import collections
import itertools
import math
import operator
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

import agents
from experiments import learners, records, spaces
from experiments.errors import BadInput, LearnerError
from experiments.folder import Folder
from experiments.run import LONGEST_STRIDE, Run
from experiments.settings import ControlSettings

ACTION = struct.Struct("<I")
OUTCOME = struct.Struct("<Id??")  # Action, reward, terminated, truncated.


class ControlRun(Run[ControlSettings]):
    ROWS = records.EPISODES
    COLUMNS = records.EPISODE_COLUMNS

    def __init__(self, settings: ControlSettings, folder: Folder, agent: Any = None) -> None:
        super().__init__(settings, folder)
        self.environment = spaces.make_environment(settings.env)
        self._actions = spaces.actions_of(settings.env, self.environment.action_space)
        observation, self._see = spaces.observations_of(settings.env, self.environment.observation_space)
        self._spaces = [list(observation.shape), np.dtype(observation.dtype).name, len(self._actions)]
        # Our networks would go on in silence, with every weight NaN. A user's learner may know better.
        self._needs_finite = settings.agent in agents.CONTROL_SETTINGS and observation.dtype == np.float32
        self.episodes = 0
        self._returns: collections.deque[float] = collections.deque(maxlen=settings.target_episodes)
        self.reached_at: int | None = None
        self._reset(settings.seed)
        self.agent = (
            learners.for_control(settings, observation, len(self._actions)) if agent is None else agent
        )

    @property
    def mean_return(self) -> float | None:
        """Over the last `target_episodes` episodes, or as many as there are."""
        return math.fsum(self._returns) / len(self._returns) if self._returns else None

    def advance(self, reply: Any) -> None:
        """The reply to an episode's last observation is no step: it only opens the next episode."""
        if self._over:
            self._reset()
            return
        try:
            action = operator.index(reply)
        except TypeError:
            action = -1
        if not 0 <= action < len(self._actions):
            raise LearnerError(
                f"the learner's action at step {self.steps + 1:,} is illegal: "
                f"{reply!r:.60} is not an integer from 0 to {len(self._actions) - 1}"
            )
        self._act(action)
        self._pending += ACTION.pack(action)
        if self._over:
            self._end_episode(self.steps)
        if len(self._pending) >= self._pause_at:
            self._pause()

    def status(self) -> str:
        line = f"{self.settings.env}: {self.episodes:,} episodes"
        return line + (
            f", mean return of the last {len(self._returns):,}: {self.mean_return:,.2f}"
            if self._returns
            else ""
        )

    def summary(self) -> dict[str, Any]:
        return {
            "mean_return": self.mean_return,
            "target_reached_at": self.reached_at,
            "episodes": self.read_episodes(),
        }

    def read_episodes(self) -> Iterator[dict[str, Any]]:
        """The finished episodes, once they are saved."""
        for steps, total in records.rows(self._rows.path, self.COLUMNS, self.episodes):
            yield {"steps": steps, "return": total}

    def adopt(self, saved: dict[str, Any]) -> None:
        if saved["spaces"] != self._spaces:
            theirs, ours = (
                "{1} observations of shape {0} and {2} actions".format(*each)
                for each in (saved["spaces"], self._spaces)
            )
            raise BadInput(f"the saved agent takes {theirs}, but {self.settings.env} has {ours}")
        self._set_agent(saved["agent"])
        # End the episode that it was in, or it would learn a step from there to our first observation.
        observation, reward, terminated, _ = saved["inputs"]
        self.agent.step(observation, reward, terminated, not terminated)

    def release(self) -> None:
        super().release()
        self.environment.close()

    def _reset(self, seed: int | None = None) -> None:
        observation = self._see(self.environment.reset(seed=seed)[0])
        self._hash.update(observation.data)
        self.inputs = (observation, 0.0, False, False)
        self._over, self._length, self._return = False, 0, 0.0

    def _act(self, action: int) -> None:
        seen, reward, terminated, truncated, _ = self.environment.step(self._actions[action])
        observation, reward = self._see(seen), float(reward)
        if not math.isfinite(self._return + reward):
            raise LearnerError(
                f"{self.settings.env} gave the reward {reward}, from which nothing can be learned"
            )
        if self._needs_finite and not np.isfinite(observation).all():
            raise LearnerError(f"{self.settings.env} gave an observation that holds NaN or an infinity")
        self._hash.update(OUTCOME.pack(action, reward, terminated, truncated))
        self._hash.update(observation.data)
        self.inputs = (observation, reward, bool(terminated), bool(truncated))
        self._over = bool(terminated or truncated)
        self._length += 1
        self._return += reward

    def _end_episode(self, step: int) -> None:
        self.episodes += 1
        self._rows.add((self._length, self._return))
        self._returns.append(self._return)
        target, count = self.settings.target_return, self.settings.target_episodes
        watching = target is not None and self.reached_at is None and self.episodes >= count
        if watching and math.fsum(self._returns) / count >= target:  # type: ignore[operator]
            self.reached_at, self._pause_at = step, 0

    def _apply_limits(self) -> int:
        if self.reached_at is not None:
            self.stopped = "target"
        return LONGEST_STRIDE

    def _get_state(self) -> dict[str, Any]:
        return {"spaces": self._spaces, "inputs": self.inputs, "episode_over": self._over}

    def _restore(self, saved: dict[str, Any], replay_agent: bool) -> None:
        """Environments cannot be saved in general, so a fresh one is given the recorded actions."""
        differs = BadInput(
            f"cannot resume {self.path}: given the recorded actions, {self.settings.env} now shows other "
            "observations or rewards; it has changed, or it does not repeat from its seed"
        )
        if saved["spaces"] != self._spaces:
            raise differs

        def next_episode() -> None:
            if replay_agent:
                self.agent.step(*self.inputs)
            self._reset()

        blocks = records.transcript_blocks(self.path, saved["steps"])
        for step, (action,) in enumerate(itertools.chain.from_iterable(map(ACTION.iter_unpack, blocks)), 1):
            if self._over:
                next_episode()
            if replay_agent and self.agent.step(*self.inputs) != action:
                raise learners.does_not_repeat(self.settings)
            if action >= len(self._actions):
                raise differs
            self._act(action)
            if self._over:
                self._end_episode(step)
        if self._over and not saved["episode_over"]:
            next_episode()
        if self._hash.hexdigest() != saved["transcript_sha256"]:
            raise differs
