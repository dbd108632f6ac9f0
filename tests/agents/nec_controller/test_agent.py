import jax
import numpy as np

import agents
import env


def test_it_passes_micro1_to_micro5_2_and_goes_on_exactly_from_its_saved_state():
    teacher = env.Environment(tasks=env.TASKS[:6], seed=0)
    agent, resumed = agents.make("nec-controller", seed=0), agents.make("nec-controller", seed=1)
    byte, reward = teacher.reset(), 0
    for step in range(6000):
        if step == 1501:
            resumed.set_state(agent.get_state())
        reply = agent.step(byte, reward)
        if step >= 1501:
            assert resumed.step(byte, reward) == reply
        byte, reward = teacher.step(reply)
        if teacher.done:
            break
    assert teacher.done
    jax.tree.map(np.testing.assert_array_equal, agent.get_state(), resumed.get_state())


def test_one_score_judges_every_model_that_it_can():
    agent = agents.make("nec-controller")
    repeat = agent.model_names.index("repeat")

    def verdicts_after(reward):
        agent.perceive(ord("a"), 0)
        agent.act(np.arange(6) == repeat)
        agent.perceive(ord("b"), reward)
        return dict(zip(agent.model_names, agent.verdicts[ord("a")].tolist(), strict=True))

    wrong = verdicts_after(-1)  # That says nothing of the other bytes.
    assert (wrong["repeat"], wrong["silence"], wrong["feedback"]) == (-1, 0, 0)
    right = verdicts_after(1)
    assert (right["repeat"], right["silence"]) == (1, -1)
