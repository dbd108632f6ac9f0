"""No run is dropped, unlike runs are never pooled, and the order of the runs changes nothing."""

import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.measures.groups import group
from experiments.records import Record
from experiments.settings import ControlSettings, CurriculumSettings


def run(path, seed, transcript="a", stopped="max-steps", version=None, kind=CurriculumSettings, **limits):
    result = {"stopped": stopped, "transcript_sha256": transcript, "tasks": [], "changes": []}
    result |= {"agent_version": 1, "fingerprint": {"mine.py": version} if version else {}}
    return Record(Path(path), result, kind(seed=seed, **limits))


def seeds(runs):
    return {each.label: [run.settings.seed for run in each.runs] for each in group(runs)}


@st.composite
def mixtures(draw):
    def one(number):
        return run(
            f"{draw(st.sampled_from('abc'))}/{number}",
            seed=draw(st.integers(0, 3)),
            transcript=draw(st.sampled_from("aab")),
            stopped=draw(st.sampled_from(["max-steps", "max-steps", "done", "interrupted"])),
            version=draw(st.sampled_from([None, "1", "1", "2"])),
            max_steps=draw(st.sampled_from([100, 100, 200])),
            scramble=draw(st.sampled_from([False, False, True])),
        )

    return [one(number) for number in range(draw(st.integers(1, 12)))]


@settings(max_examples=150)
@given(mixtures(), st.randoms(use_true_random=False))
def test_any_mixture_of_runs_is_grouped_whole_alike_and_in_any_order(runs, generator):
    def figures(groups):
        return {each.label: [run.path for run in each.runs] for each in groups}

    groups = group(runs)
    assert len(figures(groups)) == len(groups)
    assert figures(groups) == figures(group(generator.sample(runs, len(runs))))
    assert sum(len(each.runs) + each.copies for each in groups) == len(runs)
    kept = [run for each in groups for run in each.runs]
    assert set(map(outcome, kept)) == set(map(outcome, runs))
    for each in groups:
        assert len({run.settings.seed for run in each.runs}) == len(each.runs)
        assert len({run.settings.scramble for run in each.runs}) == 1
        assert len({run.result["fingerprint"].get("mine.py") for run in each.runs} - {None}) <= 1
        assert len({run.settings.max_steps for run in each.runs if run.result["stopped"] == "max-steps"}) <= 1


def outcome(run):
    return run.settings.seed, run.result["transcript_sha256"], run.settings.scramble


def test_control_runs_of_different_lengths_are_kept_apart():
    runs = [run(f"r/{n}", n, kind=ControlSettings, max_steps=300 if n < 2 else 6000) for n in range(4)]
    assert seeds(runs) == {"nec max_steps=300": [0, 1], "nec max_steps=6000": [2, 3]}


def test_a_repeated_seed_stands_apart_and_splits_no_group():
    for layout in ("r/{}", "r/{}/run"):
        runs = [run(layout.format(seed), seed) for seed in range(4)]
        runs.append(run(layout.format("-again"), 2, "b", "interrupted"))
        assert list(seeds(runs).values()) == [[0, 1, 2, 3], [2]]


def test_two_sweeps_that_agree_on_some_seeds_each_keep_all_of_theirs():
    runs = [run(f"{name}/{seed}", seed, name if seed else "same") for name in "ab" for seed in range(3)]
    assert seeds(runs) == {"gradual in a": [0, 1, 2], "gradual in b": [0, 1, 2]}


def test_a_sweep_with_a_short_patience_takes_no_run_from_one_with_a_long(call):
    def table(line):
        rows = json.loads(call(f"{line} --format json").out)["rows"]
        return {row["agent"]: (row["passed"], row["seeds"], row["median_steps"]) for row in rows[::2]}

    sweep = "sweep --agents expert --tasks micro1 --seeds 0..9 --workers 1"
    (short,) = table(f"{sweep} --patience 200 --out short").values()
    assert (short[:2], table(f"{sweep} --out long")) == ((5, 10), {"expert": (10, 10, 196.5)})
    for order in ("short long", "long short"):
        assert table(f"measures.__main__ {order}") == {
            "expert patience=200": short,
            "expert": (10, 10, 196.5),
        }
    # The five runs that passed are not touched, so they still name the old patience.
    assert (
        table(f"{sweep} --out short") == table("measures.__main__ short long") == {"expert": (10, 10, 196.5)}
    )


def test_a_whole_number_is_one_setting_however_it_was_written():
    runs = [run(f"r/{seed}", seed, agent_settings={"rate": rate}) for seed, rate in enumerate((1, 1.0, 1.5))]
    assert list(seeds(runs).values()) == [[0, 1], [2]]
