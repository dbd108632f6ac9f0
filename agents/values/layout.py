"""How an observation is arranged for an encoder: as frames, each a vector or a picture of modest size."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from agents.interface import FrameStack, Observation

LEAST_GREY_SIDE = 8
"""An array of two axes is a picture if both are this long. A smaller one is a table of numbers."""
SMALL_SIDE = 16
"""A picture with a longer side is a screen, which the encoder first brings down to this size."""


class Layout(NamedTuple):
    """Arranges observations as [frames, features] or as [frames, rows, columns, channels]."""

    given: Observation
    frames: int
    """Successive frames in an observation, the oldest first."""
    axes: tuple[int, ...] = ()
    """For a picture, the order that puts the axes of the rows and columns first, after that of the frames."""
    factor: int = 1
    """A picture's pixels are averaged in squares of this side."""

    @classmethod
    def of(cls, observation: Observation, resolution: int, as_given: bool = False) -> Self:
        """`resolution` is the longest side to keep. `as_given` takes three axes alone for a picture."""
        stacked = isinstance(observation, FrameStack) and not as_given
        frames, *shape = observation.shape if stacked else (1, *observation.shape)
        if as_given:
            return cls(observation, 1, (0, 1, 2) if len(shape) == 3 else ())
        if len(shape) < 2 or (len(shape) == 2 and min(shape) < LEAST_GREY_SIDE):
            return cls(observation, frames)
        # The rows and columns are the two neighbouring axes that are long and nearest to a square.
        row = max(range(len(shape) - 1), key=lambda i: min(shape[i : i + 2]) ** 2 / max(shape[i : i + 2]))
        axes = (row, row + 1, *range(row), *range(row + 2, len(shape)))
        return cls(observation, frames, axes, math.ceil(max(shape[row : row + 2]) / resolution))

    @property
    def arranged(self) -> Observation:
        example = self.arrange(np.zeros(self.given.shape, self.given.dtype))
        return Observation(example.shape, example.dtype)

    @property
    def kind(self) -> str:
        if not self.axes:
            return "vectors"
        return "screens" if max(self.arranged.shape[1:3]) > SMALL_SIDE else "images"

    def arrange(self, observation: Any) -> np.ndarray:
        array = np.asarray(observation, self.given.dtype)
        if not self.axes:
            return array.reshape(self.frames, -1)
        array = array.reshape(self.frames, *self.given.shape[-len(self.axes) :])
        array = array.transpose(0, *(1 + axis for axis in self.axes))
        array = array.reshape(*array.shape[:3], -1)
        return array if self.factor == 1 else _averaged(array, self.factor)


def _averaged(frames: np.ndarray, factor: int) -> np.ndarray:
    """Whole numbers are rounded up, so that a single lit pixel stays in sight."""
    spare = [-side % factor for side in frames.shape[1:3]]
    if any(spare):
        frames = np.pad(frames, [(0, 0), (0, spare[0]), (0, spare[1]), (0, 0)], "edge")
    rows = sum((frames[:, i::factor] for i in range(1, factor)), frames[:, ::factor].astype(np.float32))
    means = sum((rows[:, :, i::factor] for i in range(1, factor)), rows[:, :, ::factor]) / factor**2
    return (means if frames.dtype.kind == "f" else np.ceil(means)).astype(frames.dtype)
