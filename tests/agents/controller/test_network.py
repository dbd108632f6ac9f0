"""The fast network and its gradient, against the published one written out plainly."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from agents import Observation
from agents.controller.learner import ControllerLearner
from agents.controller.network import ControllerNetwork, add_by_product, add_by_scatter
from agents.values import noise
from agents.values.qlearning import Transition

WIDTH, BATCH, RATES = 8, 5, (0.1, 0.25)
SEED = np.array([3, 4], np.uint32)


def published(network, params, rows, masks=(1, 1)):
    p, count = params["params"], network.models
    varying = [model for model in range(count) if model not in network.echoing + network.constant]
    own, *blocks = jnp.split(p["first"], 1 + len(varying), 1)
    fixed = [p["fixed"][:, i * WIDTH : (i + 1) * WIDTH] for i in range(len(network.constant))]
    order = [*varying, *network.echoing, *network.constant]
    by_model = dict(zip(order, [*blocks, *p["echoes"], *fixed], strict=True))
    small = p["small"][:-count].reshape(-1, WIDTH)
    kernel = jnp.hstack([own, *(by_model[model] for model in range(count)), small[:count].T])

    joined = jnp.hstack([p["table"][rows[:, : 1 + count]].reshape(len(rows), -1), rows[:, 1 + count :]])
    hidden = (joined @ kernel.T + small[-3]) * masks[0]
    hidden = jax.nn.relu(hidden @ p["second"].T + small[-2]) * masks[1]
    hidden = jax.nn.relu(hidden @ p["third"].T + small[-1])
    return hidden @ small[count:-3].T + p["small"][-count:]


def draw_rows(network, generator):
    codes = generator.integers(30, 36, (BATCH, 1 + network.models))  # Few bytes, so that they repeat.
    for model in network.echoing:
        codes[:, 1 + model] = codes[:, 0]
    for model in network.constant:
        codes[:, 1 + model] = 32 + model
    return np.hstack([codes, generator.integers(2, size=(BATCH, network.models))]).astype(np.uint8)


@pytest.mark.parametrize(
    ("models", "echoing", "constant", "factors", "tolerance"),
    [
        (6, (4,), (1,), jnp.float32, 1e-5),
        (6, (4,), (1,), jnp.bfloat16, 3e-2),
        (2, (), (), jnp.float32, 1e-5),
        (4, (0, 3), (1, 2), jnp.float32, 1e-5),
    ],
)
def test_values_and_gradient_are_the_published_networks(models, echoing, constant, factors, tolerance):
    network = ControllerNetwork(models, WIDTH, RATES, echoing, constant, factors)
    learner = ControllerLearner(network, Observation((1 + 2 * models,), np.uint8), 0.9, BATCH, 4, 1e-3)
    generator = np.random.default_rng(0)
    shapes = jax.eval_shape(lambda: learner.init(noise.key_from(SEED)))
    params = jax.tree.map(lambda leaf: generator.normal(0, 0.4, leaf.shape).astype("f"), shapes.params)
    before, after = draw_rows(network, generator), draw_rows(network, generator)
    chosen, rewards = generator.integers(models, size=BATCH), np.array([1, 0, -1, -1, 1], "f")
    batch = Transition(before, chosen, rewards, np.full(BATCH, 0.9, "f"), after)

    def loss(params):
        draws = [noise.bits(noise.fold(SEED, layer), (2, BATCH, WIDTH)) / 2.0**32 for layer in range(2)]
        masks = jnp.stack([(draw >= rate) / (1 - rate) for draw, rate in zip(draws, RATES, strict=True)], 1)
        target = rewards + 0.9 * jax.lax.stop_gradient(published(network, params, after, masks[1]).max(1))
        return ((published(network, params, before, masks[0])[np.arange(BATCH), chosen] - target) ** 2).mean()

    @jax.jit
    def both(params):
        state = shapes._replace(params=params, replay=shapes.replay._replace(written=jnp.uint32(1)))
        values = network.apply(params, before), published(network, params, before)
        return values, (learner.gradient(state, batch, SEED), jax.grad(loss)(params))

    with jax.default_matmul_precision("highest"):
        values, gradients = jax.device_get(both(params))
    np.testing.assert_allclose(*values, atol=1e-4)
    for name, wanted in gradients[1]["params"].items():
        error = np.linalg.norm(gradients[0]["params"][name] - wanted)
        assert error <= tolerance * np.linalg.norm(wanted), name


@pytest.mark.parametrize("add", [add_by_scatter, add_by_product])
def test_rows_for_one_place_add_up(add):
    added = jax.jit(add)(np.ones((3, 1), "f"), np.array([2, 0, 2]), np.array([[10], [20], [30]], "f"))
    assert added.ravel().tolist() == [21, 1, 41]
