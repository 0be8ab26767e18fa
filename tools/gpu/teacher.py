"""Stockfish 17.1's large network, which labels the positions."""

import io
from pathlib import Path

import numpy as np
from device import Array, Device
from network_file import L1, L2, OUTPUT_BUCKETS
from numpy.typing import NDArray
from transformer import Transformer

NAME = "Stockfish 17.1's large network"
# The format's version and the architecture's hash.
SIGNATURE = bytes.fromhex("202ff37a f220101c")
WIDTH, KING_BUCKETS, PLANES = 3072, 32, 11
STACK = np.dtype(
    [
        ("hash", "<u4"),
        ("l1_biases", "u1", 4 * L1),
        ("l1_weights", "i1", (L1, WIDTH)),
        ("later_layers", "u1", 4 * L2 + L2 * L2 + 4 + L2),
    ]
)


class Teacher:
    def __init__(self, device: Device, path: Path) -> None:
        file = io.BytesIO(path.read_bytes())
        try:
            if file.read(len(SIGNATURE)) != SIGNATURE:
                raise ValueError("another kind of file")
            # Skips the description and the feature transformer's hash.
            file.read(read_word(file) + 4)
            bias = read_leb128(file).astype(np.int16).reshape(1, WIDTH)
            weights = our_rows(read_leb128(file).astype(np.int16), WIDTH)
            psqt = our_rows(read_leb128(file), OUTPUT_BUCKETS)
            stacks = np.frombuffer(file.read(), STACK).reshape(OUTPUT_BUCKETS)
        except ValueError as error:
            raise ValueError(f"{path}: not {NAME}, or damaged") from error
        upload = device.xp.asarray
        self.device = device
        # The file clips at 127 and divides a product by 128. Doubled weights give the same under our shift of 9.
        rows, buckets = (
            np.vstack([bias, weights]) * 2,
            np.arange(KING_BUCKETS, dtype=np.uint8),
        )
        self.transformer = Transformer(
            device, upload(buckets), upload(rows), threat_row=0, ceiling=254
        )
        self.psqt = upload(np.vstack([np.zeros_like(psqt[:1]), psqt]))
        self.sparse = upload(stacks["l1_weights"].reshape(-1, WIDTH).astype(np.float32))
        self.stacks = upload(np.hstack([stacks["l1_biases"], stacks["later_layers"]]))

    def label(self, boards: Array) -> Array:
        """The engine's static evaluation of each board with this network."""
        lists = self.transformer.features(boards)
        sums = self.transformer.activations(lists) @ self.sparse.T
        labels = self.device.xp.empty(len(boards), np.int16)
        self.device.launch(
            "label", len(boards), boards, lists, sums, self.psqt, self.stacks, labels
        )
        return labels


def read_word(file: io.BytesIO) -> int:
    return int.from_bytes(file.read(4), "little")


def read_leb128(file: io.BytesIO) -> NDArray[np.int32]:
    """A compressed section: signed numbers of seven bits to a byte, the low ones first."""
    if file.read(17) != b"COMPRESSED_LEB128":
        raise ValueError("no compressed section")
    data = np.frombuffer(file.read(read_word(file)), np.uint8)
    ends = np.flatnonzero(data < 128)
    lengths = np.diff(ends, prepend=-1)
    values = (data[ends].astype(np.int32) ^ 64) - 64
    for back in range(1, min(lengths.max(), 4)):
        longer = np.flatnonzero(lengths > back)
        values[longer] = values[longer] << 7 | data[ends[longer] - back] & 127
    return values


def our_rows(
    weights: NDArray[np.signedinteger], width: int
) -> NDArray[np.signedinteger]:
    """Stockfish mirrors its king to the right, counts buckets from the far rank, and has one plane for both kings."""
    planes = np.append(np.arange(PLANES), PLANES - 1)
    order = np.ix_(np.arange(KING_BUCKETS) ^ 28, planes, np.arange(64) ^ 7)
    by_square = weights.reshape(KING_BUCKETS, PLANES, 64, width)
    return np.asarray(by_square[order]).reshape(-1, width)
