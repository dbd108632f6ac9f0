"""Choosing the JAX back end, and what it must know before its first compilation."""

import functools
import logging
import os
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


def select(name: str) -> Any:
    """The first JAX device of the kind `name`. Loads JAX."""
    _load_jax()
    import jax

    try:
        return jax.devices(name)[0]
    except RuntimeError:
        raise ValueError(
            f"no {name} is available to JAX; use the cpu, or in the checkout, pip install '.[{name}]'"
        ) from None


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
    # JAX logs a traceback for a plug-in whose device is absent, where `select` has one line to say.
    logging.getLogger("jax._src.xla_bridge").setLevel(logging.CRITICAL)
    if folder := jax.config.values["jax_compilation_cache_dir"] or _cache_folder():
        jax.config.update("jax_compilation_cache_dir", folder)
        jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
        # On a full disk, or with a damaged entry, JAX compiles afresh and the run loses nothing.
        warnings.filterwarnings("ignore", "Error (reading|writing) persistent compilation cache entry")


def _cache_folder() -> str | None:
    """The user's folder for compiled programs, or None if it cannot be written."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "commai-curriculum", "jax")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # Path.home raises RuntimeError for a user without one.
        return None
    return str(folder)
