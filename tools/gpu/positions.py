"""The positions on the device, and batches drawn from them."""

import struct
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
from device import Array, Device
from network_file import read_checked
from numpy.typing import NDArray

CHUNK_HEADER = struct.Struct("<8sIIQ")
# A Record is 16 words of 16 bits, and a Board 8 bitboards.
RECORD_WORDS, LABEL_WORD, BITBOARDS = 16, 12, 8
# The teacher's activations take 12 kB a position.
LABELLED_AT_ONCE = 65_536


class Labeller(Protocol):
    def label(self, boards: Array) -> Array: ...


def read_chunk(path: Path) -> NDArray[np.int16]:
    data = read_checked(path, b"ROOKDATA", 1, "chunk")
    _, _, provenance_bytes, count = CHUNK_HEADER.unpack_from(data)
    return np.frombuffer(
        data, "<i2", offset=CHUNK_HEADER.size + provenance_bytes
    ).reshape(count, RECORD_WORDS)


def unpack(device: Device, records: Array) -> Array:
    boards = device.xp.empty((len(records), BITBOARDS), np.uint64)
    device.launch("unpack", len(records), records, boards)
    return boards


class Positions:
    """The chunks of a folder that may still be growing, with the teacher's labels in place of their own.

    When the buffer is full, new positions replace the oldest.
    """

    def __init__(
        self, device: Device, teacher: Labeller, folder: Path, capacity: int
    ) -> None:
        self.device, self.teacher, self.folder = device, teacher, folder
        self.records = device.xp.empty((capacity, RECORD_WORDS), np.int16)
        # All that were ever added.
        self.count = 0
        self.paths_read: set[Path] = set()
        # Files are read on another thread, so that the device does not wait for the disk.
        self.reader = ThreadPoolExecutor(1)
        self.next_chunk: Future[NDArray[np.int16] | None] | None = None

    def add_existing_chunks(self) -> None:
        while (
            self.count < len(self.records)
            and (records := self.read_new_chunk()) is not None
        ):
            self.add(records[: len(self.records) - self.count])
        if not self.count:
            raise ValueError(f"{self.folder}: there are no chunks of positions in it")

    def poll(self) -> None:
        """Adds the next chunk if it has been read, and looks for another."""
        if self.next_chunk is not None:
            if not self.next_chunk.done():
                return
            if (records := self.next_chunk.result()) is not None:
                self.add(records)
        self.next_chunk = self.reader.submit(self.read_new_chunk)

    def read_new_chunk(self) -> NDArray[np.int16] | None:
        path = min(set(self.folder.glob("*.chunk")) - self.paths_read, default=None)
        if path is None:
            return None
        self.paths_read.add(path)
        return read_chunk(path)

    def add(self, records: NDArray[np.int16]) -> None:
        left = self.device.xp.asarray(records)
        while len(left):
            place = self.count % len(self.records)
            slots = self.records[place : place + min(len(left), LABELLED_AT_ONCE)]
            slots[:], left = left[: len(slots)], left[len(slots) :]
            slots[:, LABEL_WORD] = self.teacher.label(unpack(self.device, slots))
            self.count += len(slots)

    def draw(self, count: int, walks: int, seed: int) -> tuple[Array, Array]:
        """Random boards and their labels. The first `walks` are the ends of random walks, and so are new."""
        xp, stored = self.device.xp, min(self.count, len(self.records))
        boards, labels = (
            xp.empty((count, BITBOARDS), np.uint64),
            xp.empty(count, np.int16),
        )
        self.device.launch("draw", count, seed, self.records, stored, boards, labels)
        if walks:
            self.device.launch("walk", walks, seed, boards)
            labels[:walks] = self.teacher.label(boards[:walks])
        return boards, labels
