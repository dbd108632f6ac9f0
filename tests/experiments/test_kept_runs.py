"""Run folders as each format version wrote them, under kept/. Every later release must open them.

Before a release, `python tests/experiments/keep_runs.py` makes those of the newest version.
"""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import agents
from agents.schemas import Migration, Schema
from experiments import launch, records
from experiments.runs import learners
from experiments.storage import checkpoint, migrations

KEPT = Path(__file__).parent / "kept"
FOLDERS = sorted(KEPT.glob("*/*"))
each_run = pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}/{path.name}")


def test_each_format_version_has_a_run_of_each_agent():
    assert {folder.parent.name for folder in FOLDERS} == {
        f"version-{number + 1}" for number in range(migrations.FORMAT_VERSION)
    }
    wanted = {f"curriculum-{name}" for name in agents.SETTINGS}
    wanted |= {f"control-{name}" for name in agents.CONTROL_SETTINGS}
    assert wanted <= {folder.name for folder in FOLDERS}


@each_run
def test_a_kept_run_is_read_whole(folder):
    record, saved = records.read(folder), json.loads((folder / "result.json").read_text())
    for before, after in zip(saved.pop("tasks", []), record.result.get("tasks", []), strict=True):
        assert before.items() <= after.items()
    assert saved.items() <= record.result.items()
    if "tasks" in record.result:
        steps = record.steps()
        stream = zip(steps.teacher, steps.learner, steps.signed_rewards, strict=True)
        assert hashlib.sha256(b"".join(map(bytes, stream))).hexdigest() == saved["transcript_sha256"]
        assert len(list(record.instances())) == sum(task["instances"] for task in record.result["tasks"])


def test_the_kept_runs_are_measured_and_reported(call):
    rows = json.loads(call("measures.__main__ --format json", KEPT).out)["rows"]
    assert {row["agent"].split()[0] for row in rows} >= {*agents.SETTINGS, *agents.CONTROL_SETTINGS}
    assert call("report", KEPT / "version-1").code == 0


@each_run
def test_a_kept_run_goes_on_with_its_agent(folder, tmp_path):
    before, saved = records.read(folder), checkpoint.read(folder)
    schema = learners.schema(before.settings)
    translated = bool(schema.translations(saved["agent_version"]))
    shutil.copytree(folder, tmp_path / "run")
    resumed = launch.resume(tmp_path / "run", max_steps=saved["steps"] + 50)
    state = resumed.agent.get_state()
    if not translated:  # What a translation keeps is for that agent's own tests to say.
        np.testing.assert_equal(schema.upgraded(state), schema.upgraded(saved["agent"]["state"]))
    resumed.finish()
    after = records.read(tmp_path / "run")
    assert (after.result["steps"], after.result["agent_version"]) == (saved["steps"] + 50, schema.version)
    assert [(each["step"], each["cause"]) for each in after.result["changes"]] == [
        (saved["steps"], "migrated")
    ] * translated
    if not (translated or after.settings.agent_settings):  # Networks round differently on each processor.
        whole = launch.run(after.settings, tmp_path / "whole").result
        assert after.result | {"cpu_seconds": None} == whole | {"cpu_seconds": None}


@each_run
def test_a_kept_agent_starts_a_new_run(folder, call):
    assert call(f"{folder.name.split('-')[0]} --max-steps 5 --out run --agent-from", folder).code == 0


def test_a_redesigned_agent_goes_on_says_so_and_is_never_pooled(call, here, monkeypatch):
    call("sweep --agents random --seeds 0 1 --tasks micro1 --max-steps 30 --out runs")
    for path in here.glob("runs/*/*/result.json"):
        path.write_text(path.read_text().replace('"agent_settings": {}', '"agent_settings": {"gone": 1}'))
    redesigned = Schema(Migration(settings=lambda old: {}, translates="It keeps its generator."))
    monkeypatch.setattr(agents, "schema", lambda name, control: redesigned)
    assert "It keeps its generator." in call("curriculum --resume runs/random/seed-1").out
    call("curriculum --agent random --seed 2 --tasks micro1 --max-steps 30 --out runs/random/seed-2")
    rows = json.loads(call("measures.__main__ runs --format json").out)["rows"]
    assert [row["agent"] for row in rows][::2] == ["random v1", "random v2 migrated", "random v2"]
