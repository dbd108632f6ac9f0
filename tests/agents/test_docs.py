"""docs/agents.md, against the code."""

import dataclasses
import re
import shlex
from pathlib import Path

import agents
from experiments import curriculum

PAGE = (Path(__file__).parents[2] / "docs" / "agents.md").read_text(encoding="utf-8")
LOOP, MODEL = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_every_agent_model_and_setting_of_the_controller_is_named():
    settings = agents.SETTINGS["controller"]()
    for name in (*agents.SETTINGS, *settings.models, *dataclasses.asdict(settings)):
        assert f"`{name}`" in PAGE


def test_the_loop_passes_its_task():
    names = {}
    exec(LOOP, names)
    assert names["teacher"].ended.passed


def test_the_users_model_takes_part_in_a_run(tmp_path, monkeypatch, capsys):
    (tmp_path / "my_model.py").write_text(MODEL)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert curriculum.main(shlex.split(re.findall(r"python .*my_model:Shift.*", PAGE)[0])[3:]) == 0
    assert "Passed 1 of 1" in capsys.readouterr().out
    assert "my_model:Shift" in next(tmp_path.rglob("result.json")).read_text()
