"""The checkpoint file: a line of JSON that names and checks the rest, then plain data, then its arrays."""

import hashlib
import json
import math
import os
import sys
from pathlib import Path
from typing import Any

import msgpack

from experiments.cli.errors import BadInput, SaveError
from experiments.storage import migrations
from experiments.storage.folder import CHECKPOINT, unreadable

FORMAT = "commai-checkpoint"
LONGEST_HEADER = 4096

ARRAY, SCALAR, LONG_INTEGER, TUPLE, TENSOR = 1, 2, 3, 4, 5  # MessagePack extension types.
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
        "format_version": migrations.FORMAT_VERSION,
        "data_bytes": len(body),
        "sha256": checksum.hexdigest(),
    }
    return [json.dumps(header).encode() + b"\n", body, *packer.arrays]


def read(folder: Path, arrays: bool = True) -> dict[str, Any]:
    """The checkpoint in today's layout. Without `arrays` each is None, which saves their memory."""
    path = folder / CHECKPOINT
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline(LONGEST_HEADER))
            if header["format"] != FORMAT:
                raise ValueError
            migrations.require_version(path, version := header["format_version"])
            size = os.fstat(file.fileno()).st_size - file.tell()
            contents = bytearray(size if arrays else min(size, header["data_bytes"]))
            file.readinto(contents)
            checksum = hashlib.file_digest(file, lambda: hashlib.sha256(contents))
        if checksum.hexdigest() != header["sha256"]:
            raise BadInput(f"{path} is damaged: its contents do not match its checksum")
        saved = _decode(memoryview(contents), header["data_bytes"], arrays)
        return migrations.upgraded(saved, version) | {"format_version": version}
    except FileNotFoundError:
        cause = f"it has no {CHECKPOINT}" if folder.is_dir() else "there is no such folder"
        raise BadInput(f"{folder} holds no saved run: {cause}") from None
    except NotADirectoryError:
        raise BadInput(f"{folder} is a file; give the run's folder") from None
    except OSError as error:
        raise unreadable(path, error) from None
    except ModuleNotFoundError as error:
        raise BadInput(f"{path} holds tensors, which need the package {error.name}") from None
    except BadInput:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{path} is damaged, or is not a checkpoint") from None


class _Packer:
    """Says in MessagePack's terms what it has no type for, and sets the arrays' contents aside."""

    def __init__(self) -> None:
        self.arrays: list[Any] = []
        self._offset = 0

    def pack(self, value: Any) -> Any:
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            # As bytes, since NumPy lacks some of its types, such as bfloat16.
            contents = value.detach().cpu().contiguous().reshape(-1).view(torch.uint8).numpy()
            return self._set_aside(TENSOR, str(value.dtype).removeprefix("torch."), value.shape, contents)
        if hasattr(value, "__array__"):
            import numpy as np

            if (array := np.asarray(value)).dtype.kind in "biufc":
                kind = SCALAR if isinstance(value, np.generic) else ARRAY
                return self._set_aside(kind, array.dtype.str, array.shape, array.ravel().view(np.uint8))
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

    def _set_aside(self, kind: int, dtype: str, shape: Any, contents: Any) -> msgpack.ExtType:
        place = msgpack.packb([dtype, list(shape), self._offset])
        self.arrays.append(contents)
        self._offset += contents.nbytes
        return msgpack.ExtType(kind, place)


def _decode(contents: memoryview, data_bytes: int, arrays: bool) -> dict[str, Any]:
    def extension(kind: int, data: bytes) -> Any:
        if kind == TUPLE:
            return TUPLE_MARK
        if kind == LONG_INTEGER:
            return int(data, 16)
        if kind not in (ARRAY, SCALAR, TENSOR):
            raise ValueError(kind)
        if not arrays:
            return None
        import numpy as np

        dtype, shape, offset = msgpack.unpackb(data)
        rest, count = contents[data_bytes + offset :], math.prod(shape)
        if kind == TENSOR:
            import torch

            tensor = torch.empty(count, dtype=getattr(torch, dtype))
            tensor.view(torch.uint8).numpy()[:] = np.frombuffer(rest, np.uint8, tensor.nbytes)
            return tensor.reshape(shape)
        array = np.frombuffer(rest, dtype, count).reshape(shape)
        return array[()] if kind == SCALAR else array.copy()

    def sequence(items: list[Any]) -> Any:
        return tuple(items[1:]) if items and items[0] is TUPLE_MARK else items

    return msgpack.unpackb(
        contents[:data_bytes], ext_hook=extension, list_hook=sequence, strict_map_key=False
    )
