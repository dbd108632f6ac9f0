"""Open the Gymnasium environment that a run's settings name."""

import importlib
import warnings
from typing import Any

import gymnasium

import agents
from experiments.cli.errors import BadInput, raised_by_user
from experiments.runs import atari
from experiments.runs.spaces import AgentView
from experiments.settings import ControlSettings
from experiments.user_code.loading import require_extra, search_current_folder


def make(settings: ControlSettings, **arguments: Any) -> AgentView:
    """`arguments` join those of the settings. An environment that no agent can work in is refused."""
    environment = _open(settings, settings.arguments() | arguments)
    try:
        return AgentView(environment, settings.env, built_in=settings.agent in agents.CONTROL_SETTINGS)
    except BadInput:
        environment.close()
        raise


def is_preprocessed(settings: ControlSettings) -> bool:
    return settings.preprocess and atari.is_game(settings.env)


def _open(settings: ControlSettings, arguments: dict[str, Any]) -> gymnasium.Env:
    name = settings.env
    search_current_folder()
    if atari.is_game(name):
        atari.register(name)
    if name.lower().startswith("minatar/") and "MinAtar/Breakout-v1" not in gymnasium.registry:
        require_extra("minatar", "minatar", name)
        importlib.import_module("minatar.gym").register_envs()
    try:
        with warnings.catch_warnings():
            # MinAtar's v0 and v1 are two action sets, not an old and a new version.
            warnings.filterwarnings("ignore", message=".*is out of date")
            return (
                atari.make(name, arguments)
                if is_preprocessed(settings)
                else gymnasium.make(name, **arguments)
            )
    except (gymnasium.error.DependencyNotInstalled, ModuleNotFoundError) as error:
        raise BadInput(f"cannot open {name!r}, for want of a package: {error}") from None
    except gymnasium.error.Error as error:
        raise BadInput(
            f"unknown environment {name!r}: {str(error).rstrip('.')}; gymnasium.pprint_registry() lists them"
        ) from None
    except Exception as error:
        if raised_by_user(error) and not settings.env_args:
            raise
        given = f" with {' '.join(settings.env_args)}" if settings.env_args else ""
        raise BadInput(f"cannot open {name!r}{given}: {type(error).__name__}: {error}") from None
