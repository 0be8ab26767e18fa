"""Reads and writes version 2 of the network file, whose layout is in docs/network.md."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HEADER = struct.Struct("<8sIHH32s")
MAGIC, VERSION = b"ROOKNNUE", 2
FEATURES_PER_BUCKET = 768
THREAT_FEATURES = 9472
OUTPUT_BUCKETS = 8
L1, L2 = 16, 32
# The floats of a layer stack: the sparse layer's biases, the second layer and the output.
DENSE_WEIGHTS = L1 + L2 * L2 + L2 + (L1 + L2 + L2 + 1)


@dataclass
class Network:
    """The weights as the engine holds them."""

    scale: int
    king_buckets: bytes
    # The feature transformer's rows: the bias, the piece features, then the threat features.
    rows: NDArray[np.int16]
    # By output bucket, output and input.
    sparse: NDArray[np.int8]
    # By output bucket.
    dense: NDArray[np.float32]
    origin: str

    def encode(self) -> bytes:
        first, second = np.hsplit(self.rows[-THREAT_FEATURES:], 2)
        width = self.rows.shape[1]
        parts = [
            HEADER.pack(MAGIC, VERSION, width, self.scale, self.king_buckets),
            self.rows[:-THREAT_FEATURES].astype("<i2").tobytes(),
            (first * 256 + (second + 128)).astype("<i2").tobytes(),
        ]
        for sparse, dense in zip(self.sparse, self.dense):
            parts += [sparse.tobytes(), dense.astype("<f4").tobytes()]
        contents = b"".join(parts) + self.origin.encode()
        return contents + zlib.crc32(contents).to_bytes(4, "little")


def read_checked(path: Path, magic: bytes, version: int, kind: str) -> memoryview:
    """One of our binary files, without its checksum."""
    data = path.read_bytes()
    if not data.startswith(magic + version.to_bytes(4, "little")):
        raise ValueError(f"{path}: not a {kind} of format version {version}")
    if zlib.crc32(contents := memoryview(data)[:-4]) != int.from_bytes(
        data[-4:], "little"
    ):
        raise ValueError(f"{path}: damaged or cut short")
    return contents


def read(path: Path) -> Network:
    data = read_checked(path, MAGIC, VERSION, "Rookery network")
    _, _, width, scale, king_buckets = HEADER.unpack_from(data)
    stack = [("sparse", "i1", (L1, width)), ("dense", "<f4", DENSE_WEIGHTS)]
    piece_rows = (max(king_buckets) + 1) * FEATURES_PER_BUCKET
    layout = np.dtype(
        [
            ("rows", "<i2", (1 + piece_rows, width)),
            ("threats", "<i2", (THREAT_FEATURES, width // 2)),
            ("stacks", stack, OUTPUT_BUCKETS),
        ]
    )
    body = np.frombuffer(data, layout, 1, HEADER.size)[0]
    threats = np.hstack([body["threats"] >> 8, (body["threats"] & 255) - 128])
    return Network(
        scale,
        king_buckets,
        np.vstack([body["rows"], threats]),
        body["stacks"]["sparse"],
        body["stacks"]["dense"],
        str(data[HEADER.size + layout.itemsize :], errors="replace"),
    )
