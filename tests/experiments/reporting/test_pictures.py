import itertools
import re

import pytest

from experiments import records
from experiments.measures.groups import Group
from experiments.reporting import exam_bars, heat_map, lineage, ratios

SWEEP = "--agents tower-keeper --seeds 0 --workers 1 --success-threshold 1 --search 500 --patience 900"


def test_the_heat_map_is_the_mean_over_seeds_of_the_probes_after_each_task(call):
    for seed, agent in enumerate(("expert", "silent")):
        flags = "--tasks micro7.1 micro1 micro14 --patience 40 --skip-stuck --probe --probe-every 30"
        call(f"curriculum --agent {agent} {flags} --probe-questions 1 --seed {seed} --out {agent}")
    axes = heat_map.draw(Group("both", [records.read("expert"), records.read("silent")])).axes[0]
    assert axes.images[0].get_array().tolist() == [[0.5, 0.5]] * 4
    assert [label.get_text() for label in axes.get_xticklabels()] == ["micro7.1", "micro14"]
    assert [label.get_text() for label in axes.get_yticklabels()][::2] == ["step 0", "after micro1"]
    assert axes.lines[0].get_xydata().tolist() == [[0, 1], [1, 3]]
    assert "(not probed: micro1)" in page(call, "expert")


def test_an_operation_stands_to_the_right_of_all_that_it_calls():
    built_on = {"alone": [], "a": [], "b": ["a", "b"], "c": ["a", "b", "inborn"], "x": ["y"], "y": ["x"]}
    assert list(map(sorted, lineage.layers(built_on))) == [["a", "inborn"], ["b"], ["c"], ["x"], ["y"]]
    texts = [text.get_text() for text in lineage.draw(built_on).axes[0].texts]
    assert sorted(texts) == [*[""] * 6, "a", "b", "c", "inborn", "x", "y"]  # An arrow is an empty text.
    assert lineage.draw({"alone": []}) is None


def test_of_very_many_operations_the_newest_are_drawn_with_what_they_rest_on():
    layers = lineage.layers({f"n{n}": [f"n{n // 2}", f"n{n // 3}"] for n in range(5000)})
    assert sum(map(len, layers)) <= 90 and {"n4999", "n2499", "n1666"} <= {*itertools.chain(*layers)}


def test_graduality_and_forgetting_are_drawn_from_their_tables(call, here):
    tasks = "--tasks tower1.1(width=4) tower1.2(width=4)"
    call(f"graduality {SWEEP} {tasks} --out runs/g")
    call(f"forgetting {SWEEP} {tasks} --out runs/f")
    html = page(call, "runs")
    assert re.findall('<h2 id="(graduality|forgetting|tower)"', html) == ["tower", "graduality", "forgetting"]
    _, forgetting = ratios.find([here])
    steps, mistakes = (axes.lines[0].get_ydata() for axes in ratios.draw(forgetting).axes)
    first, _, second, _ = records.read("runs/f/tower-keeper,search=500/seed-0").result["tasks"]
    assert steps[0] == pytest.approx(second["steps"] / first["steps"])
    assert mistakes[0] == pytest.approx((second["mistakes_to_pass"] + 1) / (first["mistakes_to_pass"] + 1))
    assert mistakes[0] < 1


def test_the_exam_has_bars_a_table_and_its_exchanges(call):
    call("exam --agent expert --no-school --out whole")
    call("exam --agent expert --no-school --out cut --max-steps 10")
    html = page(call, "whole")
    assert '<h2 id="exam"' in html and "<td>100.0%" in html and "edit-capitalise" in html
    figure = exam_bars.draw([Group(name, [records.read(name)]) for name in ("whole", "cut")])
    assert [bar.get_width() for bar in figure.axes[0].patches] == [1, 0]
    assert call("report whole --figure exam.png").code == 0


def page(call, folder):
    assert call(f"report {folder} --out page.html").code == 0
    with open("page.html", encoding="utf-8") as file:
        return file.read()
