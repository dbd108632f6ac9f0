"""The command, on folders of real runs."""

import itertools
import json
import shutil
import sys

import pytest

from experiments import launch, records
from experiments.settings import ControlSettings, CurriculumSettings


class Echo:
    """Passes micro4 in 50 steps, after as many wrong answers as it is told."""

    def __init__(self, late=0):
        self.late = late

    def step(self, byte, reward):
        self.late -= 1
        return 0 if self.late >= 0 else byte


class AlwaysTrue:
    def __init__(self):
        self.heard, self.answer = b"", iter(b"")

    def step(self, byte, reward):
        self.heard = self.heard[-200:] + bytes([byte])
        if byte == ord(".") and b"verify: " in self.heard:
            self.heard, self.answer = b"", iter(b"true.")
        return next(self.answer, 32)


def run(folder, learner=None, agent="echo", tasks=("micro4",), **settings):
    return launch.run(CurriculumSettings(agent=agent, tasks=tasks, **settings), folder, learner)


def edit(folder, change):
    result = json.loads((folder / "result.json").read_text())
    change(result)
    (folder / "result.json").write_text(json.dumps(result))


@pytest.fixture
def rows(call):
    return lambda flags="r": json.loads(call(f"measures.__main__ {flags} --format json").out)["rows"]


def test_seeds_that_did_not_pass_are_censored_and_not_dropped(rows):
    for seed, late in enumerate((0, 10, 20, 900, 900)):
        run(f"r/{seed}", Echo(late), seed=seed, tasks=("micro4", "micro4", "micro6", "micro8"), patience=100)
    first, second, stuck, unreached, whole = rows()
    assert (first["share_passed"], first["median_steps"], first["median_steps_bound"]) == (0.6, 70, "exact")
    assert (first["median_steps_low"], first["median_steps_high"], first["floor"]) == (None, None, 50)
    assert first["accuracy"] == pytest.approx(150 / (50 + 60 + 70 + 100 + 100))
    assert (second["task"], second["reached"], second["median_steps"]) == ("micro4 (2)", 3, 50)
    assert (stuck["median_steps"], stuck["median_steps_bound"]) == (100, "at least")
    assert (unreached["seeds"], unreached["reached"], unreached["median_steps"]) == (5, 0, None)
    assert (whole["task"], whole["passed"], whole["median_steps"]) == ("all tasks", 0, 200)


def test_the_floor_is_what_the_expert_takes_on_the_same_draws(rows):
    for seed in range(3):
        run(
            f"r/{seed}",
            None,
            "expert",
            ("micro1", "micro5.9", "micro1", "mini2"),
            seed=seed,
            success_threshold=2,
        )
    table = rows()
    assert [row["floor"] for row in table] == [row["median_steps"] for row in table]
    assert table[0]["floor"] != table[2]["floor"]
    assert not any(row["passed_at_chance"] for row in table[:3])


def test_a_threshold_that_nobody_can_reach_has_no_floor(rows):
    run("r", Echo(), success_threshold=10**9, max_steps=10)
    assert rows()[0]["floor"] is None


def test_a_mini_task_passed_by_a_constant_answer_is_marked_and_the_experts_is_not(rows, call):
    for seed in range(5):
        run(f"r/expert/{seed}", None, "expert", ("mini1",), seed=seed)
        run(f"r/true/{seed}", AlwaysTrue(), "true", ("mini1",), seed=seed)
    assert [(row["passed"], row["at_chance"]) for row in rows()] == [(5, False)] * 2 + [(5, True)] * 2
    assert "at chance" in call("measures.__main__ r").out


def test_a_perfect_player_with_few_answers_is_not_marked_as_lucky(rows):
    run("r", None, "expert", ("mini1",), success_threshold=2)
    row = rows()[0]
    assert (row["chance"], row["at_chance"], row["passed_at_chance"]) == ("too few answers", False, 0)


def test_a_constant_answer_is_at_chance_where_it_is_the_commoner_and_its_accuracy_is_its_share(rows):
    tasks = [run(f"r/{n}", AlwaysTrue(), "true", ("mini2",), seed=n).result["tasks"][0] for n in range(30)]
    row, trues = rows()[0], sum(task["answers"]["true."] for task in tasks)
    assert (row["at_chance"], row["accuracy"]) == (True, trues / sum(task["questions"] for task in tasks))
    assert all(task["chance"] != "above chance" for task in tasks)


def test_a_result_of_version_1_gets_its_answers_counted(here):
    now = run("r", AlwaysTrue(), "true", ("mini2", "micro4", "mini2"), patience=2000, skip_stuck=True)

    def as_version_1(result):
        result["format_version"] = 1
        for task in result["tasks"]:
            del task["answers"], task["chance"]

    edit(here / "r", as_version_1)
    assert records.read("r").result["tasks"] == now.result["tasks"]


def test_a_control_run_that_was_cut_short_gives_no_final_return(rows, here):
    for seed, steps in enumerate((400, 400, 400, 60)):
        with launch.start(ControlSettings(agent="random", seed=seed, max_steps=400), f"r/{seed}") as started:
            while started.steps < steps:
                started.advance(0)
    (row,) = rows()
    assert (row["seeds"], row["steps"], row["median_return_bound"]) == (4, 400, "at most")


def test_under_an_endless_scheduler_the_steps_are_those_until_the_first_pass(rows):
    run("r", Echo(), tasks=("micro4", "micro4"), task_scheduler="sequential", max_steps=400)
    assert [row["median_steps"] for row in rows()] == [50, 50, 100]


def test_runs_are_pooled_only_if_they_differ_in_nothing_but_seed_and_limits(rows, here):
    run("r/a/0", Echo(), seed=0)
    run("r/a/1", Echo(), seed=1, max_steps=999)
    run("r/b/0", Echo(), seed=0, scramble=True)
    shutil.copytree("r/a/0", "r/copy")
    (here / "r/loop").symlink_to(here / "r")
    assert [(row["agent"], row["seeds"]) for row in rows("r r/a")][::2] == [("echo", 2), ("echo scramble", 1)]
    run("r/changed/0", Echo(5), seed=0)
    assert [row["agent"] for row in rows()][::2] == ["echo in r/a", "echo scramble", "echo in r/changed/0"]


def test_a_users_task_has_a_floor_but_a_result_file_never_causes_an_import(rows, write_module):
    write_module("mine", "both = ['micro4', 'micro4']")
    run("r", Echo(), tasks=("mine:both", "micro6"), patience=100)
    loaded = rows()
    assert [row["task"] for row in loaded] == ["micro4", "micro4 (2)", "micro6", "all tasks"]
    del sys.modules["mine"]
    assert rows() == loaded
    assert "mine" not in sys.modules


def test_control_runs_give_the_final_return_and_the_steps_to_a_target(rows, here):
    for seed, returns in enumerate(([1, 5, 9, 2], [9, 1, 1, 1], [2, 3, 5, 9])):
        launch.run(ControlSettings(agent="random", seed=seed, max_steps=40), f"r/{seed}")
        episodes = [{"steps": 10, "return": each} for each in returns]
        edit(here / f"r/{seed}", lambda result, episodes=episodes: result.update(episodes=episodes))
    final, target = rows("r --target-return 7 --target-episodes 2")
    assert (final["median_return"], final["median_return_low"], final["median_return_high"]) == (
        5.5,
        None,
        None,
    )
    assert (target["reached"], target["median_steps"], target["median_steps_bound"]) == (2, 40, "exact")
    assert final["median_last_fifth"] == 2


def test_atari_games_that_kept_to_the_protocol_are_normalised_and_taken_together(rows, here):
    scores = {"Boxing": 0.1, "Freeway": 2.96, "Breakout": 16.1, "Pong": 49.9, "Alien": 999}
    for game, score in scores.items():
        launch.run(ControlSettings(agent="random", max_steps=20), f"r/{game}")

        def change(result, game=game, score=score):
            result["settings"]["env"] = f"ALE/{game}-v5"
            result["protocol"] = {"name": "Atari 100k" + ", but for frameskip" * (game == "Alien")}
            result["episodes"] = [{"steps": 1, "return": each} for each in [-5] * 18 + [score - 1, score + 1]]

        edit(here / f"r/{game}", change)
    *_, boxing, breakout, freeway, pong, overall = rows()
    assert [row["normalised"] for row in (boxing, breakout, freeway, pong)] == pytest.approx([0, 0.5, 0.1, 2])
    figures = [overall[name] for name in ("games", "median", "interquartile_mean", "mean")]
    assert figures == pytest.approx([4, 0.3, 0.3, 0.65])


@pytest.mark.parametrize(
    ("command", "change", "cause"),
    [
        (command, *case)
        for command, case in itertools.product(
            ("measures.__main__", "report"),
            [
                (lambda result: result.update(format_version=3), "newer"),
                (lambda result: result.pop("tasks"), "damaged"),
                (lambda result: result["tasks"][0].update(steps=-1), "damaged"),
                (lambda result: result["tasks"][0].update(steps_to_pass=None), "damaged"),
                (lambda result: result["settings"].update(agent=3), "damaged"),
            ],
        )
    ],
)
def test_a_run_that_cannot_be_read_is_named_and_never_left_out(command, change, cause, call, here):
    for seed in range(2):
        run(f"r/{seed}", Echo(), seed=seed)
    edit(here / "r/1", change)
    outcome = call(f"{command} r")
    assert outcome.refused(cause)
    assert "r/1/result.json" in outcome.err


def test_folders_without_runs_are_refused(call, here):
    (here / "empty").mkdir()
    (here / "file").touch()
    run("lost/0", Echo())
    (here / "lost/0/result.json").unlink()
    causes = {"empty": "no result.json", "file": "is a file", "none": "no such folder", "lost": "has lost"}
    for folder, cause in causes.items():
        assert call(f"measures.__main__ {folder}").refused(cause)
    assert call("measures.__main__").code == 2
