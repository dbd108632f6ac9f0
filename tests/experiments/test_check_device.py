import agents
from experiments import check_device
from experiments.benchmark.bench import Bench

QUICK = ["--device", "cpu", "--no-tests", "--steps", "30"]


def test_an_agent_whose_runs_repeat_passes(capsys):
    assert check_device.main([*QUICK, "--agents", "random"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "ok      random on the curriculum: two runs of 30 steps are the same",
        "ok      random on CartPole: two runs of 30 steps are the same",
    ]


def test_runs_that_differ_fail(capsys, monkeypatch):
    seeds, command = iter(range(2)), Bench.command

    def with_another_seed(bench, *words, **variables):
        return command(bench, *words, "--seed", next(seeds), **variables)

    monkeypatch.setattr(Bench, "command", with_another_seed)
    assert check_device.main([*QUICK, "--agents", "silent"]) == 1
    assert capsys.readouterr().out == "FAILED  silent on the curriculum: two runs of 30 steps differ\n"


def test_a_rate_below_the_aim_fails(capsys, monkeypatch):
    monkeypatch.setattr(check_device, "_repeats", lambda *arguments: (True, "the same"))
    monkeypatch.setattr(check_device, "batched_rate", lambda *arguments: 39_999)
    assert check_device.main(QUICK) == 1
    *passed, last = capsys.readouterr().out.splitlines()
    assert last.startswith("FAILED  256 seeds of controller in lockstep: 39,999 steps a second")
    assert len(passed) == len(agents.SETTINGS) + len(agents.CONTROL_SETTINGS) + 3


def test_an_unknown_agent_is_refused(capsys):
    assert check_device.main([*QUICK, "--agents", "nex"]) == 2
    assert "did you mean 'nec'" in capsys.readouterr().err
