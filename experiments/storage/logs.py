"""The files of a run that only grow. A resumed run cuts them back to its checkpoint."""

import csv
import gzip
import itertools
import math
import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec

from experiments.cli.errors import BadInput
from experiments.storage.folder import TRANSCRIPT, saving, unreadable, write_atomically

BUFFER_BYTES = 1 << 18
STEP_BYTES = 4
BLOCK_STEPS = 1 << 16

_encode_into = msgspec.json.Encoder().encode_into


class Log:
    """Bytes on their way to a file, of which the first `size` are sound and have the CRC `checksum`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = self.checksum = 0
        self.buffer = bytearray()

    def reopen(self, size: int, checksum: int) -> None:
        """Go on after the first bytes of the file, if they are still the same."""
        if size and self.path.is_file():
            with self.path.open("rb") as file:
                while block := file.read(min(size - self.size, BUFFER_BYTES)):
                    self._count(block)
        if (self.size, self.checksum) != (size, checksum):
            raise BadInput(f"{self.path} is damaged or lost: it is not the file that the checkpoint names")

    def spill(self) -> None:
        """Keep the buffer small."""
        if len(self.buffer) >= BUFFER_BYTES:
            self.flush(durable=False)

    def flush(self, durable: bool = True) -> None:
        data: bytes | bytearray = self.buffer
        if data and self.path.suffix == ".gz":  # Members that follow each other read as one gzip file.
            data = gzip.compress(data, compresslevel=1, mtime=0)
        with saving(self.path), self.path.open("ab") as file:
            file.truncate(self.size)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        self._count(data)
        self.buffer.clear()

    def _count(self, data: bytes | bytearray) -> None:
        self.size += len(data)
        self.checksum = zlib.crc32(data, self.checksum)


class Rows(Log):
    """A CSV file."""

    def __init__(self, path: Path, columns: Iterable[str]) -> None:
        super().__init__(path)
        lines = SimpleNamespace(write=lambda line: self.buffer.extend(line.encode()))
        self.add = csv.writer(lines, lineterminator="\n").writerow
        self.add(columns)

    def reopen(self, size: int, checksum: int) -> None:
        """Replace the file, which an editor may have saved in its own way, by the rows added so far."""
        if size and zlib.crc32(self.buffer) != checksum:
            raise BadInput(f"{self.path} is damaged: its rows are not those that the checkpoint names")
        write_atomically(self.path, [self.buffer])
        self._count(self.buffer)
        self.buffer.clear()


class Lines(Log):
    """A file of JSON Lines, which is made only when there is a line for it."""

    def add(self, row: object) -> None:
        _encode_into(row, self.buffer, -1)
        self.buffer += b"\n"

    def flush(self, durable: bool = True) -> None:
        if self.buffer or self.path.exists():
            super().flush(durable)

    def take_up(self) -> Iterator[dict[str, Any]]:
        """The rows that the file has, for a log that is never cut back. New ones then follow them."""
        for row, end in read_lines(self.path):
            self.size = end
            yield row


def read_lines(path: Path, size: float = math.inf) -> Iterator[tuple[dict[str, Any], int]]:
    """The rows in so many bytes of JSON Lines, each with its end. A line torn off by a crash is left out."""
    end = 0
    try:
        with path.open("rb") as file:
            for line in file:
                if (end := end + len(line)) > size or not line.endswith(b"\n"):
                    return
                yield msgspec.json.decode(line, type=dict[str, Any]), end
    except FileNotFoundError:
        return
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise unreadable(path, error) from None


def read_rows(path: Path, columns: dict[str, type], count: int) -> Iterator[list[Any]]:
    """The first rows of a CSV log. Later ones were written after the result or the checkpoint."""
    if not count:
        return
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = filter(any, csv.reader(file))
            if [name.strip().lower() for name in next(lines, [])] != list(columns):
                raise ValueError(f"its first line is not {','.join(columns)}")
            for cells in itertools.islice(lines, count):
                if len(cells) != len(columns):
                    raise ValueError(f"a row has {len(cells)} cells, not {len(columns)}")
                yield [kind(cell) for kind, cell in zip(columns.values(), cells, strict=True)]
                count -= 1
    except (OSError, ValueError, csv.Error) as error:
        raise unreadable(path, error) from None
    if count:
        raise BadInput(f"{path} is damaged: its last {count:,} rows are missing")


def transcript_blocks(folder: Path, stop: int, start: int = 0) -> Iterator[bytes]:
    """The transcript's bytes for these steps. A tail that a crash tore off later is never read."""
    path = folder / TRANSCRIPT
    left = (stop - start) * STEP_BYTES
    if left <= 0:
        return
    try:
        with gzip.open(path) as file:
            file.seek(start * STEP_BYTES)
            while left:
                block = file.read(size := min(left, BLOCK_STEPS * STEP_BYTES))
                if len(block) < size:
                    raise EOFError("it ends early")
                left -= size
                yield block
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(path, error) from None
