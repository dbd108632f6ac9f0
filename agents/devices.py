"""Choosing the JAX back end, and what it must know before its first compilation."""

import contextlib
import functools
import glob
import logging
import os
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

NAMES = ("cpu", "gpu", "tpu")

COMPILER_OPTIONS: dict[str, dict[str, Any]] = {
    "cpu": {
        "xla_cpu_prefer_vector_width": 512,
        # Without this, `lax.optimization_barrier` is dropped before it can prevent a copy.
        "xla_disable_hlo_passes": "cse_barrier_expander",
        # A step's buffers then stay in the cache, and its operations on one thread.
        "xla_cpu_scheduler_type": "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED",
    },
    # Atomic additions and kernels picked by timing would make two GPU runs of one seed differ.
    "gpu": {"xla_gpu_deterministic_ops": True, "xla_gpu_autotune_level": 0},
    "tpu": {},
}

_plugin_failures: list[str] = []


def select(name: str) -> Any:
    """The first JAX device of the kind `name`. Loads JAX."""
    return available(name)[0]


def available(name: str) -> list[Any]:
    _load_jax()
    import jax

    try:
        return jax.devices(name)
    except RuntimeError as error:
        causes = [*_plugin_failures, str(error)]
    if name == "cpu":  # Another back end is broken, which is nothing to this one.
        keep_to_cpu()
        with contextlib.suppress(RuntimeError):
            return jax.devices(name)
    remedy = "" if name == "cpu" else f"; use the cpu, or in the checkout, pip install '.[{name}]'"
    raise ValueError(f"no {name} is available to JAX ({' '.join('; '.join(causes).split()):.600}){remedy}")


def keep_to_cpu() -> None:
    """Have JAX start no other back end in this process. It starts them all, and so would occupy a TPU."""
    if jax := sys.modules.get("jax"):
        jax.config.update("jax_platforms", "cpu")
    else:
        os.environ["JAX_PLATFORMS"] = "cpu"


def require_memory(needed: int, name: str, what: str) -> None:
    """Refuse `what`, which takes `needed` bytes, if a device of the kind `name` cannot hold it."""
    import psutil

    limit = (select(name).memory_stats() or {}).get("bytes_limit") or psutil.virtual_memory().total
    if needed > limit:
        raise ValueError(
            f"{what} would take {needed / 1e9:,.1f} GB, and the {name} has {limit / 1e9:,.1f} GB; "
            "choose smaller settings"
        )


@functools.cache
def _load_jax() -> None:
    # The user's own settings win. Runs side by side share a GPU, so none may claim most of it.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    # A step's operations take microseconds: handing them to other threads costs more than it saves.
    os.environ.setdefault("PJRT_NPROC", "1")
    import jax

    jax.config.update("jax_cpu_enable_async_dispatch", False)
    logging.getLogger("jax._src.xla_bridge").addFilter(_keep_plugin_failure)
    if folder := jax.config.values["jax_compilation_cache_dir"] or _cache_folder():
        jax.config.update("jax_compilation_cache_dir", folder)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        _drop_damaged_entries(Path(folder))
        # On a full disk, or with a damaged entry, JAX compiles afresh and the run loses nothing.
        warnings.filterwarnings("ignore", "Error (reading|writing) persistent compilation cache entry")


def _keep_plugin_failure(record: logging.LogRecord) -> bool:
    """JAX logs a traceback for a plug-in that does not load. Its cause goes into one line, if it matters."""
    if record.exc_info:
        _plugin_failures.append(f"{record.getMessage()}: {record.exc_info[1]}")
    return record.levelno < logging.WARNING


def _drop_damaged_entries(folder: Path) -> None:
    """JAX never replaces an entry that it cannot read, such as one cut short by a crash."""
    from jax._src import compilation_cache  # The public interface does not say which entry failed.

    read = compilation_cache.get_executable_and_time

    def read_or_drop(key: str, *arguments: Any, **keywords: Any) -> Any:
        try:
            return read(key, *arguments, **keywords)
        except Exception:
            for file in folder.glob(f"{glob.escape(key)}-*"):
                file.unlink(missing_ok=True)
            raise

    compilation_cache.get_executable_and_time = read_or_drop  # type: ignore[assignment]


def _cache_folder() -> str | None:
    """The user's folder for compiled programs, or None if it cannot be written."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "commai-curriculum", "jax")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # Path.home raises RuntimeError for a user without one.
        return None
    return str(folder)
