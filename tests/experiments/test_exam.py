import json

import pytest

import env
from experiments import records

ECHO = '''
    class Echo:
        """Repeats each input of the exam, and says so."""

        line, plan, count = b"", b"", 0

        def step(self, byte, reward):
            if not self.plan:
                self.line += bytes([byte])
                if byte == 10:
                    name, colon, given = self.line.partition(b": ")
                    self.line, self.plan = b"", given if colon and name != b"wrong" else b""
                    self.count += bool(self.plan)
            reply, self.plan = self.plan[:1] or b" ", self.plan[1:]
            return reply[0]

        def explain(self):
            return [f"echo number {self.count}"]
'''


def problem(name, *tests):
    examples = [{"input": given, "output": wanted} for given, wanted in tests]
    return json.dumps({"idx": name, "train": [{"input": "a", "output": "b"}], "test": examples}) + "\n"


@pytest.fixture(autouse=True)
def files(here, write_module):
    write_module("echo", ECHO)
    (here / "a.jsonl").write_text(problem(1, ("é", "é"), ("x", "x")) + problem(2, ("x", "y")), "utf-8")
    (here / "b.jsonl").write_text(problem(1, ("x", "x"), ("x", "y"), ("y", "z"), ("z", "")), "utf-8")


def marks(folder):
    rows = records.read(folder).result["problems"]
    return sorted((row["file"], row["name"], row["right"], row["questions"]) for row in rows)


def test_test_questions_are_counted_by_problem_and_by_file(call):
    printed = call("exam a.jsonl b.jsonl --agent echo:Echo --no-school --out run").out
    assert marks("run") == [("a.jsonl", "1", 2, 2), ("a.jsonl", "2", 0, 1), ("b.jsonl", "1", 1, 4)]
    assert "Solved 1 of 3 problems; 3 of 7 answers right." in printed
    rows = json.loads(call("measures.__main__ run --format json").out)["rows"]
    assert [(row["file"], row["solved"], row["answers_right"]) for row in rows] == [
        ("a.jsonl", 0.5, 0.5),
        ("b.jsonl", 0, 0.25),
        ("all files", 1 / 3, 1.25 / 3),
    ]
    assert all(0 <= row["cpu_seconds"] < 60 for row in rows)


def test_the_expert_passes_school_and_the_sample_even_when_scrambled(call):
    printed = call("exam --agent expert --success-threshold 1 --scramble --out run").out
    assert f"Passed {len(env.SCHOOL)} of {len(env.SCHOOL)} tasks" in printed and "Solved 12 of 12" in printed
    assert b"noted" not in records.read("run").steps().teacher


def test_a_learner_leaves_school_at_its_patience_and_problems_have_none(call):
    printed = call("exam a.jsonl --agent silent --patience 30 --out run").out
    tasks = records.read("run").result["tasks"]
    assert [task["name"] for task in tasks[:2]] == [env.SCHOOL[0], "warm-up 1"] and tasks[0]["steps"] == 30
    assert "left school at its patience" in printed and len(marks("run")) == 2


def test_explain_gives_the_rule_as_it_stood_at_each_answer(call):
    printed = call("exam b.jsonl --agent echo:Echo --no-school --explain --out run").out
    (row,) = records.read("run").result["problems"]
    assert [each["explanation"] for each in row["answers"]] == [[f"echo number {n}"] for n in range(98, 102)]
    assert "1: y -> y (wrong: z)\n  echo number 100\n" in printed


def test_an_exam_resumes_anywhere_but_not_on_edited_problems(call, here):
    flags = "exam a.jsonl b.jsonl --agent echo:Echo --no-school --explain"
    call(f"{flags} --out whole")
    whole = records.read("whole").result
    call(f"{flags} --out parts --max-steps 500")
    assert "≤ 100.0%" in call("measures.__main__ parts").out
    for step in (*range(whole["steps"] - 150, whole["steps"], 37), None):
        assert call(f"exam --resume parts --max-steps {step}").code == 0
    assert records.read("parts").result | {"cpu_seconds": 0} == whole | {"cpu_seconds": 0}
    (here / "b.jsonl").write_text(problem(1, ("x", "x")))
    assert call("exam --resume parts").refused("b.jsonl changed")


def test_a_sweep_draws_another_order_for_each_seed(call):
    outcome = call("exam --agents expert --no-school --seeds 0 1 --workers 1 --out runs --format json")
    (row,) = json.loads(outcome.out)["rows"]
    assert (row["seeds"], row["problems"], row["solved"]) == (2, 12, 1) and "12 of 12" in outcome.err
    orders = [
        [row["name"] for row in records.read(f"runs/expert/seed-{n}").result["problems"]] for n in (0, 1)
    ]
    assert orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1])


def test_an_agent_that_has_been_to_school_can_sit_many_exams(call):
    call("curriculum --agent random --tasks school --scramble --seed 4 --max-steps 9 --out school")
    assert call("exam a.jsonl --agent-from school --no-school --max-steps 9 --out run").code == 0
    assert (records.read("run").settings.agent, records.read("run").settings.scramble_seed) == ("random", 4)


@pytest.mark.parametrize("sweep", ["", "--seeds 0"])
def test_bad_files_are_refused_before_any_work(call, here, sweep):
    (here / "bad.jsonl").write_text(problem(1, ("a", "b")) + "{}\n")
    assert call(f"exam a.jsonl bad.jsonl --out run {sweep}").refused(
        "bad.jsonl, line 2: a problem needs a name"
    )
    assert call(f"exam absent.jsonl --out run {sweep}").refused("cannot read absent.jsonl")
    assert call(f"exam a.jsonl ./a.jsonl --out run {sweep}").refused("named twice")
    assert not (here / "run").exists()
