"""Atari games as the Atari 100k benchmark plays them (Kaiser et al. 2020; van Hasselt et al. 2019)."""

from typing import Any

import gymnasium
from gymnasium.wrappers import AtariPreprocessing, FrameStackObservation

from experiments.user_code.loading import require_extra

NAMESPACE = "ALE"
BENCHMARK = "Atari 100k"
STEPS = 100_000
ARGUMENTS = {
    "frameskip": 4,
    "repeat_action_probability": 0.0,
    "full_action_space": False,
    "max_num_frames_per_episode": 108_000,
}
"""The game's arguments. A user's own take their place."""
PREPROCESSING = {"noop_max": 30, "screen_size": 84, "grayscale_obs": True}
STACKED_FRAMES = 4
GAME_GOES_ON = "game_goes_on"
"""In the `info` of a step that ends a life, but not the game."""


def is_game(name: str) -> bool:
    return name.removeprefix("ale_py:").lower().startswith(f"{NAMESPACE.lower()}/")


def register(name: str) -> None:
    ale_py = require_extra("ale_py", "atari", name)
    ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)


def make(name: str, arguments: dict[str, Any]) -> gymnasium.Env:
    arguments = ARGUMENTS | arguments
    if arguments.get("obs_type") == "ram":
        raise ValueError("the preprocessing needs the screen; for the RAM, add --no-preprocess")
    skip, arguments["frameskip"] = arguments["frameskip"], 1  # The preprocessing must see every frame.
    game = gymnasium.make(name, **arguments)
    frames = AtariPreprocessing(game, frame_skip=skip, **PREPROCESSING)  # type: ignore[arg-type]
    return Lives(FrameStackObservation(frames, STACKED_FRAMES))


def protocol(arguments: dict[str, Any], steps: int, saved_agent: bool) -> dict[str, Any]:
    """How the game was played, for the result."""
    changed = [name for name, value in arguments.items() if ARGUMENTS.get(name) != value]
    changed += [] if steps == STEPS else ["the number of steps"]
    changed += ["an agent trained before"] if saved_agent else []
    return {
        "name": f"{BENCHMARK}, but for {', '.join(changed)}" if changed else BENCHMARK,
        **ARGUMENTS | arguments,
        **PREPROCESSING,
        "stacked_frames": STACKED_FRAMES,
        "terminal_on_life_loss": True,
        "returns": "unclipped scores of whole games",
    }


class Lives(gymnasium.Wrapper):
    """Shows a lost life as the end of an episode. The `reset` that follows leaves the game as it is."""

    _lives = 0
    _paused: tuple[Any, dict[str, Any]] | None = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        paused, self._paused = self._paused if seed is None else None, None
        observation, info = paused or self.env.reset(seed=seed, options=options)
        self._lives = info["lives"]
        return observation, info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        lost, self._lives = info["lives"] < self._lives, info["lives"]
        if lost and not (terminated or truncated):
            self._paused = observation, info
            return observation, reward, True, False, info | {GAME_GOES_ON: True}
        return observation, reward, terminated, truncated, info
