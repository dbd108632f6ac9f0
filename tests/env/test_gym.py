import copy
import itertools
import pickle
import random
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import env

from .playing import sloppy_replies

ID = "env:CommAI-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"render_mode": "ansi", "scramble": True, "tasks": ["mini3"]}])
def test_it_passes_gymnasiums_checker_without_a_warning(options):
    gym = gymnasium.make(ID, **options)
    assert gym.observation_space == gym.action_space == gymnasium.spaces.Discrete(256)
    check_env(gym.unwrapped)


@pytest.mark.parametrize("scramble", [False, True])
def test_it_gives_the_stream_of_the_environment_with_that_seed(scramble):
    options = {"tasks": ["micro2", "micro5.7", "mini0"], "success_threshold": 2, "scramble": scramble}
    gym, teacher = gymnasium.make(ID, **options), env.Environment(seed=7, **options)
    byte, info = gym.reset(seed=7)
    assert (byte, info["task"], info["instance_result"]) == (teacher.reset(), "micro2", None)
    results = set()
    for reply in itertools.chain([0] * 200, sloppy_replies(teacher, random.Random(3))):
        byte, reward, terminated, truncated, info = gym.step(reply)
        assert (byte, reward, terminated, truncated) == (*teacher.step(reply), teacher.done, False)
        assert info["task"] == teacher.task and info["instance_ended"] == (teacher.ended is not None)
        assert info["instance_result"] is (None if teacher.ended is None else teacher.ended.solved)
        results.add(info["instance_result"])
        if terminated:
            break
    assert results == {None, True, False} and info["instance_result"] is True


def test_resets_without_a_seed_give_new_streams_that_follow_from_the_last_seed():
    def episodes():
        gym = gymnasium.make(ID, tasks=["micro4"])
        return [(gym.reset(seed=seed)[0], *(gym.step(0)[0] for _ in range(9))) for seed in (5, None, None)]

    assert episodes() == episodes() and len(set(episodes())) == 3


# Forking would be unsafe here if another test has started JAX's threads.
@pytest.mark.parametrize(("mode", "options"), [("sync", {}), ("async", {"context": "spawn"})])
def test_vector_environments_step_end_and_reset_each_copy(mode, options):
    vector = gymnasium.make_vec(ID, 2, mode, options, tasks=["micro4"], success_threshold=1)
    try:
        observed, _ = vector.reset(seed=3)
        assert list(observed) == [env.Environment(["micro4"], seed).reset() for seed in (3, 4)]
        for _ in range(10):
            observed, rewards, terminated, _, info = vector.step(observed * np.array([1, 0]))
        assert (list(rewards), list(terminated)) == ([1, -1], [True, False])
        assert list(info["instance_ended"]) == [True, False] and info["instance_result"][0]
        assert not vector.step(observed)[2].any()
    finally:
        vector.close()


def test_it_renders_the_latest_steps_as_aligned_text():
    question = env.Question("hi?", "o\n.")
    gym = gymnasium.make(
        ID, tasks=[env.Task("hi", lambda rng: itertools.repeat(question))], render_mode="ansi"
    )
    gym.reset(seed=0)
    for reply in b"x o\n. ":
        gym.step(reply)
    assert gym.render() == "teacher |hi?  go\nlearner |x o·. \nreward  |-   + \n"
    for _ in range(500):
        gym.step(0)
    assert [len(line) for line in gym.render().splitlines()] == [82, 81, 81]


def test_misuse_names_its_cause():
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make(ID).step(0)
    with pytest.raises(ValueError, match="unknown task"):
        gymnasium.make(ID, tasks=["micro17"])
    with pytest.raises(ValueError, match="render mode"), pytest.warns(UserWarning):
        gymnasium.make(ID, render_mode="human")


@pytest.mark.parametrize(
    "imports",
    [
        "import env; assert not {'gymnasium', 'numpy'} & set(sys.modules); import gymnasium",
        "import gymnasium",
    ],
)
def test_it_is_registered_whichever_is_imported_first(imports):
    code = f"import sys; {imports}; gymnasium.make({ID!r}).reset()"
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


@env.task
def own_task(rng):
    while True:
        yield env.Question(rng.choice("abc"), "a.")


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda gym: pickle.loads(pickle.dumps(gym))])
@pytest.mark.parametrize("tasks", [["curriculum"], ["micro7.2", "mini1"], [own_task]])
def test_a_copy_goes_on_as_the_original_does_and_apart_from_it(duplicate, tasks):
    def play(gym):
        return [gym.step(action)[:3] for action in b"  a.  ." * 9], gym.render(), gym.reset()

    gym = gymnasium.make("env:CommAI-v0", tasks=tasks, scramble=True, render_mode="ansi")
    duplicate(gym)
    gym.reset(seed=3)
    for action in b"   b.  ":
        gym.step(action)
    twin = duplicate(gym)
    assert play(twin) == play(gym)
