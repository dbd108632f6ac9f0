"""The checkpoint file: a line of JSON that names and checks the rest, then plain data, then its arrays."""

import hashlib
import json
import math
import os
from pathlib import Path
from typing import Any

import msgpack

from experiments.errors import BadInput, NewerFormat, SaveError

NAME = "checkpoint.bin"
FORMAT = "commai-checkpoint"
FORMAT_VERSION = 1
LONGEST_HEADER = 4096

ARRAY, SCALAR, LONG_INTEGER, TUPLE = 1, 2, 3, 4  # MessagePack extension types.
TUPLE_MARK = msgpack.ExtType(TUPLE, b"")
"""The first item of a list that stands for a tuple."""


def encode(data: dict[str, Any]) -> list[Any]:
    """The parts of the file, as buffers. An agent's memory may be large, so arrays are not copied."""
    packer = _Packer()
    try:
        body = msgpack.packb(data, default=packer.pack, strict_types=True)
    except (TypeError, ValueError) as error:
        raise SaveError(f"cannot save a checkpoint: {error}") from None
    checksum = hashlib.sha256(body)
    for array in packer.arrays:
        checksum.update(array)
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "data_bytes": len(body),
        "sha256": checksum.hexdigest(),
    }
    return [json.dumps(header).encode() + b"\n", body, *packer.arrays]


def read(folder: Path) -> dict[str, Any]:
    path = folder / NAME
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline(LONGEST_HEADER))
            if header["format"] != FORMAT:
                raise ValueError
            require_version(path, header["format_version"], FORMAT_VERSION)
            rest = bytearray(os.fstat(file.fileno()).st_size - file.tell())
            file.readinto(rest)
        if hashlib.sha256(rest).hexdigest() != header["sha256"]:
            raise BadInput(f"{path} is damaged: its contents do not match its checksum")
        return _decode(memoryview(rest), header["data_bytes"])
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
        raise BadInput(f"{path} is damaged: its format version is {version!r:.40}")
    if version > newest:
        raise NewerFormat(
            f"{path} has format version {version}, newer than this release's {newest}; "
            "upgrade commai-curriculum"
        )


class _Packer:
    """Says in MessagePack's terms what it has no type for, and sets the arrays' contents aside."""

    def __init__(self) -> None:
        self.arrays: list[Any] = []
        self._offset = 0

    def pack(self, value: Any) -> Any:
        if hasattr(value, "__array__"):
            import numpy as np

            array = np.asarray(value)
            if array.dtype.kind in "biufc":
                place = msgpack.packb([array.dtype.str, array.shape, self._offset])
                self.arrays.append(array.ravel().view(np.uint8))
                self._offset += array.nbytes
                return msgpack.ExtType(SCALAR if isinstance(value, np.generic) else ARRAY, place)
        if type(value) is int:  # Past 64 bits, as in the state of a NumPy generator.
            return msgpack.ExtType(LONG_INTEGER, b"%x" % value)
        if isinstance(value, tuple):
            return [TUPLE_MARK, *value]
        for plain in (dict, list, int, float):  # Such as a Counter or an IntEnum.
            if isinstance(value, plain):
                return plain(value)  # type: ignore[arg-type]
        raise TypeError(
            f"it would hold a {type(value).__name__}; get_state() may return dicts, lists, tuples, "
            "text, bytes, numbers, None and arrays of numbers"
        )


def _decode(contents: memoryview, data_bytes: int) -> dict[str, Any]:
    def extension(kind: int, data: bytes) -> Any:
        if kind == TUPLE:
            return TUPLE_MARK
        if kind == LONG_INTEGER:
            return int(data, 16)
        if kind not in (ARRAY, SCALAR):
            raise ValueError(kind)
        import numpy as np

        dtype, shape, offset = msgpack.unpackb(data)
        array = np.frombuffer(contents, dtype, math.prod(shape), data_bytes + offset).reshape(shape)
        return array[()] if kind == SCALAR else array.copy()

    def sequence(items: list[Any]) -> Any:
        return tuple(items[1:]) if items and items[0] is TUPLE_MARK else items

    return msgpack.unpackb(
        contents[:data_bytes], ext_hook=extension, list_hook=sequence, strict_map_key=False
    )
