"""Make the kept runs of the newest format version: a small one of each agent. Run it before a release."""

import dataclasses
import shutil
from pathlib import Path

import agents
from experiments import launch
from experiments.settings import ControlSettings, CurriculumSettings, ExamSettings
from experiments.storage.migrations import FORMAT_VERSION

SMALL = {
    **dict.fromkeys(("width", "hidden", "key_size", "neighbours", "batch_size"), 4),
    **{"replay_capacity": 64, "capacity": 400, "warm_up": 8, "target_period": 7, "exploration_steps": 30},
}
CURRICULUM = CurriculumSettings(
    tasks=("micro4", "micro7.2", "mini1"),
    success_threshold=1,
    scramble=True,
    patience=200,
    skip_stuck=True,
    max_steps=333,
)

if __name__ == "__main__":
    folder = Path(__file__).parent / "kept" / f"version-{FORMAT_VERSION}"
    shutil.rmtree(folder, ignore_errors=True)
    for shared, kinds in (
        (CURRICULUM, agents.SETTINGS),
        (ControlSettings(max_steps=60), agents.CONTROL_SETTINGS),
    ):
        for agent, kind in kinds.items():
            own = {each.name: SMALL[each.name] for each in dataclasses.fields(kind) if each.name in SMALL}
            settings = dataclasses.replace(shared, agent=agent, agent_settings=own)
            launch.run(settings, folder / f"{shared.command}-{agent}")
    launch.run(
        dataclasses.replace(CURRICULUM, agent="expert", probe=True, max_steps=99),
        folder / "curriculum-probed",
    )
    launch.run(ExamSettings(agent="expert", school=False, max_steps=3000), folder / "exam-expert")
    for lock in folder.glob("*/.lock"):
        lock.unlink()
