import jax
import numpy as np
import pytest

from agents.interface import FrameStack, Observation
from agents.values import noise
from agents.values.encoders import ByteWindow, Picture
from agents.values.layout import Layout

KEY = noise.key_from(np.uint32([1, 2]))
BYTE = np.dtype(np.uint8)


@pytest.mark.parametrize(
    ("observation", "kind", "arranged"),
    [
        (FrameStack((4, 84, 84), BYTE), "screens", (4, 42, 42, 1)),
        (Observation((4, 84, 84), BYTE), "screens", (1, 42, 42, 4)),
        (Observation((84, 84), BYTE), "screens", (1, 42, 42, 1)),
        (Observation((210, 160, 3), BYTE), "screens", (1, 42, 32, 3)),
        (FrameStack((4, 96, 96, 3), BYTE), "screens", (4, 48, 48, 3)),
        (Observation((4, 96, 96, 3), BYTE), "screens", (1, 48, 48, 12)),
        (Observation((8, 8, 12), BYTE), "images", (1, 8, 8, 12)),
        (Observation((12, 8, 8), BYTE), "images", (1, 8, 8, 12)),
        (Observation((5, 5), BYTE), "vectors", (1, 25)),
        (FrameStack((3, 4), BYTE), "vectors", (3, 4)),
    ],
)
def test_a_picture_is_known_by_its_shape_wherever_its_channels_are(observation, kind, arranged):
    layout = Layout.of(observation, 48)
    assert (layout.kind, layout.arranged.shape) == (kind, arranged)


def test_arranging_keeps_each_pixel_in_its_place_and_a_single_one_in_sight():
    picture = np.zeros((3, 64, 64), BYTE)
    picture[2, 10, 21] = 1
    arranged = Layout.of(Observation(picture.shape, BYTE), 48).arrange(picture)
    assert np.argwhere(arranged).tolist() == [[0, 5, 10, 2]]


@pytest.mark.parametrize(("shape", "places"), [((10, 10, 4), 100), ((42, 42, 4), 7 * 7), ((1, 2, 1), 2)])
def test_pictures_of_any_size_give_a_modest_number_of_features(shape, places):
    features, _ = jax.eval_shape(Picture(16, 3).init_with_output, KEY, np.zeros((1, *shape), np.float32))
    assert features.shape == (1, 16 * (1 + places))


def test_the_newest_byte_has_full_weight_and_what_came_before_fades():
    params = {"params": {"embedding": np.arange(3 * 256, dtype=np.float32)[:, None]}}
    features = jax.jit(ByteWindow(1, 0.5).apply)(params, np.uint8([[[8, 255, 2], [4, 0, 0]]]))
    assert features.tolist() == [[8, (256 + 255) / 2, (512 + 2) / 2, 4 / 2, 256 / 4, 512 / 4]]
