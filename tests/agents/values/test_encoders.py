import jax
import numpy as np
import pytest

from agents.values import noise
from agents.values.encoders import ByteWindow, Image

KEY = noise.key_from(np.uint32([1, 2]))


def test_a_small_image_gets_a_true_convolution():
    images = np.random.default_rng(0).integers(256, size=(2, 4, 5, 3), dtype=np.uint8)
    features, params = jax.jit(Image(2).init_with_output)(KEY, images)
    kernel = np.reshape(params["params"]["Dense_0"]["kernel"], (3, 3, 3, 2))
    windows = np.lib.stride_tricks.sliding_window_view(images / 255, (3, 3), (1, 2))
    expected = np.maximum(np.einsum("byxcij,ijcf->byxf", windows, kernel), 0)
    np.testing.assert_allclose(features, expected.reshape(2, -1), atol=1e-5)


@pytest.mark.parametrize(
    ("shape", "places"), [((10, 10, 4), 8 * 8), ((210, 160, 3), 12 * 8), ((1, 2, 1), 1), ((1, 64, 1), 14)]
)
def test_images_of_any_size_give_a_modest_number_of_features(shape, places):
    features, _ = jax.eval_shape(Image(16).init_with_output, KEY, np.zeros((1, *shape), np.uint8))
    assert features.shape == (1, 16 * places)


def test_the_newest_byte_has_full_weight_and_what_came_before_fades():
    params = {"params": {"embedding": np.arange(3 * 256, dtype=np.float32)[:, None]}}
    features = jax.jit(ByteWindow(1, 0.5).apply)(params, np.uint8([[[8, 255, 2], [4, 0, 0]]]))
    assert features.tolist() == [[8, (256 + 255) / 2, (512 + 2) / 2, 4 / 2, 256 / 4, 512 / 4]]
