"""A video of a run's last whole episode, made by giving a fresh environment the recorded actions."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import gymnasium
import numpy as np

from experiments.cli.errors import BadInput
from experiments.runs import environments
from experiments.runs.control import Control, recorded_actions
from experiments.settings import ControlSettings
from experiments.user_code.loading import require_extra

FORMATS = {".mp4": {}, ".gif": {"codec": "gif", "pix_fmt_out": "rgb8", "quality": None}}
"""For each suffix, the options of the writer."""
DRAWING = {"render_mode": "rgb_array", "disable_env_checker": True}
"""The checker would warn of pictures that `_enlarged` can take."""
LEAST_SIDE = 160
"""In pixels. A smaller picture is enlarged."""


def require_possible(settings: ControlSettings, path: Path) -> None:
    """Refuse before the run what would fail after it."""
    if path.suffix.lower() not in FORMATS:
        raise BadInput(f"--video takes a file that ends in {' or '.join(FORMATS)}, not {str(path)!r}")
    if os.path.lexists(path):
        raise BadInput(f"{path} exists; give --video another name")
    require_extra("imageio_ffmpeg", "video", "--video")
    with contextlib.closing(environments.make(settings)) as plain:
        if "rgb_array" not in plain.metadata.get("render_modes", ()):
            raise BadInput(f"{settings.env} draws no pictures: it has no render mode rgb_array")
    with contextlib.closing(environments.make(settings, **DRAWING)) as environment:
        environment.reset(seed=settings.seed)
        try:
            environment.render()
        except gymnasium.error.DependencyNotInstalled as error:
            raise BadInput(f"cannot draw {settings.env}: {error}") from None


def record(course: Control, path: Path) -> None:
    """Write the video. The course has stopped, and its transcript is saved."""
    if not course.lengths:
        raise BadInput("no episode has ended, so there is no video; go on with --resume and --max-steps")
    with contextlib.closing(environments.make(course.settings, **DRAWING)) as environment:
        frames = map(_enlarged, _frames(environment, course))
        first = next(frames)
        rate = environment.metadata.get("render_fps") or 30
        path.parent.mkdir(parents=True, exist_ok=True)
        # Otherwise it starts ffmpeg by a fork that runs Python, which may deadlock beside JAX's threads.
        os.environ["IMAGEIO_FFMPEG_NO_PREVENT_SIGINT"] = "1"
        writer = require_extra("imageio_ffmpeg", "video", "--video").write_frames(
            path.absolute(), first.shape[1::-1], fps=rate, macro_block_size=1, **FORMATS[path.suffix.lower()]
        )
        with contextlib.closing(writer):
            writer.send(None)
            writer.send(first)
            for frame in frames:
                writer.send(frame)


def _frames(environment: gymnasium.Env, course: Control) -> Iterator[object]:
    end = sum(course.lengths)
    start = end - course.lengths[-1]
    environment.reset(seed=course.settings.seed)
    for step, action in enumerate(recorded_actions(course.folder, end), 1):
        if step == start + 1:
            yield environment.render()
        _, _, terminated, truncated, _ = environment.step(action)
        if step > start:
            yield environment.render()
        if terminated or truncated:
            environment.reset()


def _enlarged(frame: object) -> np.ndarray:
    """Bytes, in rows and columns of even numbers, which the codec needs."""
    picture = np.asarray(frame)
    if picture.dtype.kind == "f":  # MinAtar draws in shares of 1.
        picture = picture * 255
    factor = -(-LEAST_SIDE // min(picture.shape[:2]))
    picture = picture.astype(np.uint8).repeat(factor, 0).repeat(factor, 1)
    return np.pad(picture, [(0, picture.shape[0] % 2), (0, picture.shape[1] % 2), (0, 0)], "edge")
