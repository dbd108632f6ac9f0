import jax
import numpy as np

from agents.interface import Observation
from agents.values import timeline as timelines
from agents.values.learner import GOES_ON, TERMINATED, Percept

append = jax.jit(timelines.append)


def test_stacks_of_frames_are_rebuilt_from_one_frame_a_step():
    stacks = [(1, 1, 1), (1, 1, 2), (1, 2, 3), (2, 3, 4), (5, 5, 5), (5, 5, 6), (5, 6, 7)]
    timeline = timelines.init(Observation((3, 1), np.uint8), capacity=6)
    for stack in stacks:
        ending = TERMINATED if stack[-1] == 4 else GOES_ON
        timeline = append(timeline, Percept(np.uint8(stack)[:, None], 0, 0.0, ending))
    assert timeline.steps.frame.shape == (6, 1)
    first = int(timelines.oldest(timeline, 3))  # The first frame has been overwritten.
    rebuilt = jax.jit(timelines.observations, static_argnums=2)(timeline, np.arange(first, 7), (3,))
    assert list(map(tuple, rebuilt.tolist())) == stacks[3:]
