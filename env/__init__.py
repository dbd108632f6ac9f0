"""The teacher: the CommAI curriculum's tasks, their scoring, and the byte stream."""

from env import chance, exam, registration
from env.catalog import (
    GROUPS,
    SCHOOL,
    TASKS,
    TRANSFER_HELD_OUT,
    TRANSFER_TUNING,
    find_group,
    find_task,
    find_tasks,
    task_names,
)
from env.dialogue import format_dialogue, printable
from env.draws import Draws
from env.environment import SPACE, Environment, IllegalReply, InstanceEnd
from env.expert import Expert
from env.probes import Probes
from env.question_files import is_question_file
from env.questions import Question, Task, task, text_question
from env.schedulers import SCHEDULERS
from env.tower.tasks import Tower, tower_level
from env.tower_player import TowerPlayer
from env.turns import Turns, WholeTurns
from env.vetting import TaskError
from env.vocabulary import WORDS

__all__ = [
    "GROUPS",
    "SCHEDULERS",
    "SCHOOL",
    "SPACE",
    "TASKS",
    "TRANSFER_HELD_OUT",
    "TRANSFER_TUNING",
    "WORDS",
    "Draws",
    "Environment",
    "Expert",
    "IllegalReply",
    "InstanceEnd",
    "Probes",
    "Question",
    "Task",
    "TaskError",
    "Tower",
    "TowerPlayer",
    "Turns",
    "WholeTurns",
    "chance",
    "exam",
    "find_group",
    "find_task",
    "find_tasks",
    "format_dialogue",
    "is_question_file",
    "printable",
    "task",
    "task_names",
    "text_question",
    "tower_level",
]

registration.register()
