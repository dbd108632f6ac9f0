import dataclasses

import numpy as np
import pytest

import agents

VECTOR, IMAGE = agents.Observation((4,), np.dtype("f")), agents.Observation((10, 10, 4), np.dtype(bool))


@pytest.mark.parametrize("name", ["nec", "dqn"])
def test_defaults_follow_the_kind_of_observation_and_given_settings_stay(name):
    given = agents.CONTROL_SETTINGS[name](batch_size=5, exploration_steps=0)
    vector, image = given.completed(VECTOR), given.completed(IMAGE)
    assert (vector.width, image.width) == (64, 16)
    for settings in (vector, image):
        assert (settings.batch_size, settings.exploration_steps) == (5, 0)
    for settings in (vector, image, agents.SETTINGS[name](), agents.SETTINGS["nec-controller"]()):
        assert None not in dataclasses.asdict(settings).values()


def test_the_default_replay_of_large_observations_takes_256_megabytes():
    settings = agents.CONTROL_SETTINGS["dqn"]().completed(agents.Observation((4096,), np.dtype("f")))
    assert settings.replay_capacity == 2**28 // (4 * 4096)


def test_new_keys_are_not_given_under_nearest_key_replacement():
    assert agents.SETTINGS["nec"]().rekeys and not agents.SETTINGS["nec"](replacement="nearest").rekeys


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("nec", {"kernel": "gauss"}, "did you mean 'gaussian'"),
        ("nec", {"replacement": "oldest"}, "unknown replacement 'oldest'"),
        ("nec", {"bandwidth": 0}, "bandwidth must be"),
        ("nec", {"alpha": 1.5}, "alpha must be"),
        ("nec", {"horizon": 0}, "horizon must be"),
        ("nec", {"neighbours": 2.5}, "neighbours must be"),
        ("nec", {"window": 0}, "window must be"),
        ("nec", {"capacity": 99}, "capacity must be at least 100"),
        ("nec", {"capacity": 10**9, "key_size": 256}, "would take"),
        ("nec", {"batch_size": 2 * 10**9}, "would take"),
        ("dqn", {"batch_size": 2 * 10**9}, "a batch of 2,000,000,000 would take"),
        ("dqn", {"discount": float("nan")}, "discount must be"),
        ("nec-controller", {"models": ["mop"]}, "did you mean 'map'"),
        ("nec-controller", {"reach": -1}, "reach must be"),
    ],
)
def test_bad_settings_are_refused_in_one_line_before_anything_is_built(name, settings, message):
    with pytest.raises(ValueError, match=message) as error:
        agents.make(name, **settings)
    assert "\n" not in str(error.value)


def test_the_gaussian_kernel_reaches_three_bandwidths_unless_told_otherwise():
    settings = agents.CONTROL_SETTINGS["nec"]
    assert settings(kernel="gaussian", bandwidth=0.5).completed(IMAGE).reach == 1.5
    assert settings(kernel="gaussian", reach=0).completed(IMAGE).reach == 0


def test_as_much_is_rehearsed_for_each_step_whatever_the_update_period():
    def segments(**given):
        return agents.CONTROL_SETTINGS["nec"](**given).completed(VECTOR).segments

    assert [segments(update_period=each) for each in (None, 1, 8, 10**6)] == [8, 2, 16, 256]
    assert segments(update_period=1, segments=5) == 5
