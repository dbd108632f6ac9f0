"""The checkpoint file: a line of JSON that names and checks the format, then plain data in MessagePack."""

import hashlib
import json
from pathlib import Path
from typing import Any

import msgpack

from experiments.errors import BadInput, SaveError

NAME = "checkpoint.bin"
FORMAT = "commai-checkpoint"
FORMAT_VERSION = 1
LONGEST_HEADER = 4096
ARRAY, LONG_INTEGER = 1, 2  # MessagePack extension types.


def encode(data: dict[str, Any]) -> list[bytes]:
    """The parts of the file."""
    try:
        body = msgpack.packb(data, default=_pack)
    except (TypeError, ValueError) as error:
        raise SaveError(f"cannot save a checkpoint: {error}") from None
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": hashlib.sha256(body).hexdigest()}
    return [json.dumps(header).encode() + b"\n", body]


def read(folder: Path) -> dict[str, Any]:
    path = folder / NAME
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline(LONGEST_HEADER))
            if header["format"] != FORMAT:
                raise ValueError
            require_version(path, header["format_version"], FORMAT_VERSION)
            body = file.read()
        if hashlib.sha256(body).hexdigest() != header["sha256"]:
            raise BadInput(f"{path} is damaged: its contents do not match its checksum")
        return msgpack.unpackb(body, ext_hook=_unpack, strict_map_key=False, object_pairs_hook=_table)
    except FileNotFoundError:
        cause = f"it has no {NAME}" if folder.is_dir() else "there is no such folder"
        raise BadInput(f"{folder} holds no saved run: {cause}") from None
    except NotADirectoryError:
        raise BadInput(f"{folder} is a file; give the run's folder") from None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except BadInput:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{path} is damaged, or is not a checkpoint") from None


def require_version(path: Path, version: object, newest: int) -> None:
    if type(version) is not int or version < 1:
        raise BadInput(f"{path} is damaged: its format version is {version!r}")
    if version > newest:
        raise BadInput(
            f"{path} has format version {version}, newer than this release's {newest}; "
            "upgrade commai-curriculum"
        )


def _pack(value: Any) -> Any:
    if isinstance(value, int):  # Past 64 bits, as in the state of a NumPy generator.
        return msgpack.ExtType(LONG_INTEGER, b"%x" % value)
    if hasattr(value, "__array__"):
        import numpy as np

        if isinstance(value, np.bool_ | np.integer | np.floating):
            return value.item()
        array = np.asarray(value)
        if array.dtype.kind in "biufc":
            return msgpack.ExtType(ARRAY, msgpack.packb([array.dtype.str, array.shape, array.tobytes()]))
    raise TypeError(
        f"it would hold a {type(value).__name__}; "
        "settings and get_state() may hold dicts, lists, text, bytes, numbers, None and arrays of numbers"
    )


def _unpack(kind: int, data: bytes) -> Any:
    if kind == LONG_INTEGER:
        return int(data, 16)
    if kind != ARRAY:
        raise ValueError(kind)
    import numpy as np

    dtype, shape, contents = msgpack.unpackb(data)
    return np.frombuffer(contents, dtype).reshape(shape).copy()


def _table(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    return {_key(key): value for key, value in pairs}


def _key(key: Any) -> Any:
    """MessagePack has no tuples, but a list in a key's place can only have been one."""
    return tuple(map(_key, key)) if isinstance(key, list) else key
