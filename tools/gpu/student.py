"""The network in training."""

import math
from dataclasses import dataclass

import numpy as np
from device import Array, Device
from network_file import (
    DENSE_WEIGHTS,
    FEATURES_PER_BUCKET,
    L1,
    L2,
    OUTPUT_BUCKETS,
    THREAT_FEATURES,
    Network,
)
from numpy.typing import NDArray
from transformer import LANES, LIST_WORDS, Transformer

# The quantised values of 1.0.
ACCUMULATOR_ONE, SPARSE_ONE = 255, 64
# With these limits no sum of features overflows 16 bits, and a threat's weight fits a byte.
MAX_PIECE_WEIGHT, MAX_THREAT_WEIGHT = 505, 127
# The floats of the kernels' HeadValues and HeadDerivatives.
HEAD_VALUES, HEAD_DERIVATIVES = L1 + 2 * L2 + 4, L2 + 4
# One slice of the derivatives of so many accumulators takes 16 MB, which fits a GPU's cache.
GROUP_ACCUMULATORS = 65_536


def random_network(width: int, king_buckets: bytes, scale: int, seed: int) -> Network:
    """All buckets start alike, so that neurons come to mean the same in each. Most start unclipped."""
    uniform = np.random.default_rng(seed).uniform
    pieces = np.tile(
        uniform(-0.06, 0.06, (FEATURES_PER_BUCKET, width)), (max(king_buckets) + 1, 1)
    )
    rows = np.vstack([np.full(width, 0.2), pieces, np.zeros((THREAT_FEATURES, width))])
    sparse = uniform(-3, 3, (L1, width)) / math.sqrt(width)
    dense = uniform(-0.2, 0.2, DENSE_WEIGHTS)
    dense[:L1] = dense[L1 + L2 * L2 :][:L2] = 0.2
    return Network(
        scale,
        king_buckets,
        np.rint(rows * ACCUMULATOR_ONE).astype(np.int16),
        np.stack([np.rint(sparse * SPARSE_ONE).astype(np.int8)] * OUTPUT_BUCKETS),
        np.stack([dense.astype(np.float32)] * OUTPUT_BUCKETS),
        origin="",
    )


@dataclass
class ForwardPass:
    """A batch's values, and the loss's derivatives as far back as the sparse layer's outputs."""

    lists: Array
    clipped: Array
    activations: Array
    outputs: Array
    losses: Array
    head_values: Array
    by_sparse: Array
    by_head: Array


@dataclass
class Gradient:
    rows: Array
    sparse: Array
    dense: Array


class Student:
    """The forward pass uses the quantised weights, so the engine computes exactly what was trained."""

    def __init__(self, device: Device, start: Network) -> None:
        self.device, self.start, self.steps = device, start, 0
        xp, threat_row = device.xp, len(start.rows) - THREAT_FEATURES
        self.width = start.rows.shape[1]
        king_buckets = xp.asarray(np.frombuffer(start.king_buckets, np.uint8))
        self.transformer = Transformer(
            device, king_buckets, xp.array(start.rows), threat_row, ACCUMULATOR_ONE
        )
        sparse = start.sparse.reshape(-1, self.width) / np.float32(SPARSE_ONE)
        self.sparse, self.dense = (
            xp.array(sparse),
            xp.array(np.ascontiguousarray(start.dense)),
        )
        # Kept between steps, since the optimiser clears it.
        self.row_gradient = xp.zeros(start.rows.shape, np.float32)

        rows = start.rows / np.float32(ACCUMULATOR_ONE)
        buckets = rows[1:threat_row].reshape(-1, FEATURES_PER_BUCKET, self.width)
        factoriser = buckets.mean(axis=0)
        buckets -= factoriser
        self.factoriser, self.row_state = (
            self.adam_state(factoriser),
            self.adam_state(rows),
        )
        self.sparse_state, self.dense_state = (
            self.adam_state(sparse),
            self.adam_state(start.dense),
        )

    def adam_state(self, weights: NDArray[np.floating]) -> Array:
        """Each weight, with its two moments after it."""
        state = self.device.xp.zeros((*weights.shape, 3), np.float32)
        state[..., 0] = self.device.xp.asarray(weights)
        return state

    def forward(self, boards: Array, labels: Array) -> ForwardPass:
        xp, count = self.device.xp, len(boards)
        lists, clipped = (
            self.transformer.features(boards),
            xp.empty((2 * count, self.width), np.uint8),
        )
        activations = self.transformer.activations(lists, clipped)
        results = [
            xp.empty(count, np.float32),
            xp.empty(count, np.float32),
            xp.empty((count, HEAD_VALUES), np.float32),
            xp.zeros((count, OUTPUT_BUCKETS * L1), np.float32),
            xp.zeros((count, OUTPUT_BUCKETS * HEAD_DERIVATIVES), np.float32),
        ]
        self.device.launch(
            "run_head",
            count,
            boards,
            labels,
            activations @ self.sparse.T,
            self.dense,
            *results,
        )
        return ForwardPass(lists, clipped, activations, *results)

    def backward(self, forward: ForwardPass, sparsity_penalty: float) -> Gradient:
        """The gradient of the batch's total loss."""
        by_accumulator = self.device.xp.empty(forward.clipped.shape, np.uint16)
        self.device.launch(
            "backpropagate_pairs",
            forward.activations.size // LANES,
            forward.clipped,
            forward.by_sparse @ self.sparse,
            self.width,
            sparsity_penalty / self.width,
            by_accumulator,
        )
        self.sum_row_gradient(forward.lists, by_accumulator)
        return Gradient(
            self.row_gradient,
            forward.by_sparse.T @ forward.activations,
            self.dense_gradient(forward),
        )

    def sum_row_gradient(self, lists: Array, by_accumulator: Array) -> None:
        xp, launch, rows = self.device.xp, self.device.launch, len(self.row_gradient)
        counts = xp.zeros(math.ceil(len(lists) / GROUP_ACCUMULATORS) * rows, np.int32)
        sorting = (16 * len(lists), lists, GROUP_ACCUMULATORS, rows)
        launch("sort_uses", *sorting, counts, None)
        ends, uses = (
            counts.cumsum(dtype=np.int32),
            xp.empty((len(lists) * LIST_WORDS, 2), np.int32),
        )
        total = ends[-1:].copy()
        launch("sort_uses", *sorting, ends, uses)
        # Only the device knows the total. This many threads cover 64 features an accumulator, and loop if there are more.
        threads = by_accumulator.size // LANES // 2
        launch(
            "sum_gradient",
            threads,
            uses,
            total,
            by_accumulator,
            self.width,
            self.row_gradient,
        )

    def dense_gradient(self, forward: ForwardPass) -> Array:
        """By output bucket, in the order of the file."""
        one = L1 + 2 * L2
        products = (forward.by_head.T @ forward.head_values).reshape(
            OUTPUT_BUCKETS, HEAD_DERIVATIVES, HEAD_VALUES
        )
        l1_biases = (forward.by_sparse.T @ forward.head_values)[:, one].reshape(
            OUTPUT_BUCKETS, L1
        )
        l2_weights = (
            products[:, :L2, L1 : L1 + L2]
            .transpose(0, 2, 1)
            .reshape(OUTPUT_BUCKETS, -1)
        )
        return self.device.xp.concatenate(
            [l1_biases, l2_weights, products[:, :L2, one], products[:, L2, : one + 1]],
            axis=1,
        )

    def descend(self, gradient: Gradient, rate: float, sparse_rate: float) -> None:
        self.steps += 1
        launch, correction = self.device.launch, 1 / (1 - 0.999**self.steps)
        threat_row = self.transformer.threat_row

        def part(first: int, end: int | None) -> tuple[Array | float, ...]:
            arrays = (self.row_state, gradient.rows, self.transformer.rows)
            return (*(array[first:end] for array in arrays), rate, correction)

        launch("update_rows", self.width, *part(0, 1), MAX_PIECE_WEIGHT)
        launch(
            "update_rows",
            THREAT_FEATURES * self.width,
            *part(threat_row, None),
            MAX_THREAT_WEIGHT,
        )
        bucketed = (
            *part(1, threat_row),
            MAX_PIECE_WEIGHT,
            threat_row // FEATURES_PER_BUCKET,
            self.factoriser,
        )
        launch("update_bucketed_rows", FEATURES_PER_BUCKET * self.width, *bucketed)
        sparse = (self.sparse_state, gradient.sparse, self.sparse)
        launch("update_sparse", self.sparse.size, *sparse, sparse_rate, correction)
        launch(
            "update_dense",
            self.dense.size,
            self.dense_state,
            gradient.dense,
            self.dense,
            rate,
            correction,
        )

    def network(self, origin: str) -> Network:
        download = self.device.download
        sparse = (
            (download(self.sparse) * SPARSE_ONE)
            .astype(np.int8)
            .reshape(self.start.sparse.shape)
        )
        rows, dense = download(self.transformer.rows), download(self.dense)
        return Network(
            self.start.scale, self.start.king_buckets, rows, sparse, dense, origin
        )
