import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from experiments.runs.resolution import resolve
from experiments.settings import CurriculumSettings
from experiments.sweeping import jobs


def planned(seeds, *agents):
    return jobs.plan([resolve(CurriculumSettings(agent=agent)) for agent in agents], seeds, Path("s"))


@given(st.sets(st.text(min_size=1) | st.sampled_from(["..", "a/b", "a:b", "a_b", "x" * 300]), min_size=2))
def test_any_names_give_distinct_folders_inside_the_sweep(texts):
    names = {jobs.folder_name(text) for text in texts}
    assert len(names) == len(texts)
    assert all(re.fullmatch(r"[\w,=+][\w.,=+-]{0,120}", name) for name in names)


def test_a_batch_keeps_its_lanes_when_some_of_its_seeds_are_finished():
    everything = planned(range(5), "controller", "silent")
    missing = [job for job in everything if job.settings.seed in (1, 4)]
    batches = jobs.batches(everything, missing, lanes=3)
    assert [([str(job.path) for job in batch.jobs], batch.lanes) for batch in batches] == [
        (["s/controller/seed-1"], 3),
        (["s/controller/seed-4"], 2),
        (["s/silent/seed-1"], None),
        (["s/silent/seed-4"], None),
    ]
