import collections
import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.cli.errors import BadInput, SaveError
from experiments.storage import checkpoint, migrations

leaves = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
keys = st.text() | st.integers() | st.tuples(st.integers(), st.binary())
plain = st.recursive(
    leaves, lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner)
)


def saved(folder, data):
    path = folder / "checkpoint.bin"
    path.write_bytes(b"".join(checkpoint.encode(data)))
    return path


def round_trip(folder, value):
    saved(folder, {"value": value})
    return checkpoint.read(folder)["value"]


@given(plain)
def test_plain_data_comes_back_as_it_was(tmp_path_factory, value):
    assert repr(round_trip(tmp_path_factory.getbasetemp(), value)) == repr(value)


def test_arrays_and_scalars_keep_their_type_and_shape(tmp_path):
    values = [
        np.array([True, False, True]),
        np.arange(12, dtype=np.float32).reshape(3, 4).T,
        np.arange(10, dtype=">i2")[::3],
        np.zeros((0, 5)),
        np.array(7),
        np.float32(0.1),
        np.float64(0.1),
    ]
    for before, after in zip(values, round_trip(tmp_path, values), strict=True):
        assert type(after) is type(before)
        np.testing.assert_array_equal(after, before, strict=True)


def test_a_restored_array_can_be_written(tmp_path):
    assert round_trip(tmp_path, np.zeros(3)).flags.writeable


def test_the_usual_generators_go_on_from_their_saved_state(tmp_path):
    first, second = random.Random(1), np.random.default_rng(1)
    one, other = random.Random(), np.random.default_rng()
    state, other.bit_generator.state = round_trip(tmp_path, [first.getstate(), second.bit_generator.state])
    one.setstate(state)
    assert (one.random(), other.random()) == (first.random(), second.random())


def test_a_counter_is_saved_as_its_table(tmp_path):
    assert round_trip(tmp_path, collections.Counter("aab")) == {"a": 2, "b": 1}


@pytest.mark.parametrize("value", [{1}, print, np.array([None]), collections.deque()])
def test_anything_but_data_is_refused_by_its_type(value):
    with pytest.raises(SaveError, match=type(value).__name__):
        checkpoint.encode({"value": value})


def test_no_cut_and_no_flipped_bit_goes_unnoticed(tmp_path):
    path = saved(tmp_path, {"a": np.arange(4), "b": [1, "two"]})
    whole = path.read_bytes()
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            path.unlink()  # Some file systems write a file out at once when it is overwritten.
            path.write_bytes(damaged)
            with pytest.raises(BadInput, match=r"damaged|newer"):
                checkpoint.read(tmp_path)


def test_a_newer_format_is_named_as_such(tmp_path):
    header = {"format": checkpoint.FORMAT, "format_version": migrations.FORMAT_VERSION + 1}
    (tmp_path / "checkpoint.bin").write_text(json.dumps(header) + "\nanything")
    with pytest.raises(BadInput, match=r"newer than this release.*upgrade"):
        checkpoint.read(tmp_path)
