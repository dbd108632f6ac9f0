"""Run folders as earlier releases wrote them, under kept/. Every later release must open them as they are."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest

import agents
from experiments import checkpoint, launch, records

KEPT = Path(__file__).parent / "kept"
FOLDERS = sorted(KEPT.glob("*/*"))


def label(folder):
    return f"{folder.parent.name}/{folder.name}"


def test_each_format_version_has_its_runs():
    assert checkpoint.FORMAT_VERSION == records.FORMAT_VERSION
    assert all(any(KEPT.glob(f"version-{number + 1}/*")) for number in range(records.FORMAT_VERSION))


def test_each_agent_has_a_kept_run():
    wanted = {f"curriculum-{name}" for name in agents.SETTINGS} | {
        f"control-{name}" for name in agents.CONTROL_SETTINGS
    }
    assert wanted <= {folder.name for folder in FOLDERS}


@pytest.mark.parametrize("folder", [each for each in FOLDERS if "curriculum" in each.name], ids=label)
def test_a_kept_run_is_read(folder):
    record = records.read(folder)
    steps = record.steps()
    stream = zip(steps.teacher, steps.learner, steps.signed_rewards, strict=True)
    assert hashlib.sha256(b"".join(map(bytes, stream))).hexdigest() == record.result["transcript_sha256"]
    assert len(list(record.instances())) == sum(task["instances"] for task in record.result["tasks"])


@pytest.mark.parametrize("folder", FOLDERS, ids=label)
def test_a_kept_run_goes_on_with_its_agent(folder, tmp_path):
    before = records.read(folder)
    shutil.copytree(folder, tmp_path / "run")
    resumed = launch.resume(tmp_path / "run", max_steps=before.result["steps"] + 50)
    np.testing.assert_equal(resumed.agent.get_state(), checkpoint.read(folder)["agent"]["state"])
    resumed.finish()
    after = records.read(tmp_path / "run")
    assert after.result["steps"] == before.result["steps"] + 50
    if not after.settings.agent_settings:  # Networks round differently from one processor to another.
        whole = launch.run(after.settings, tmp_path / "whole")
        assert after.result == whole.result
