"""The feature transformer's forward pass, which teacher and student share."""

from dataclasses import dataclass

import numpy as np
from device import Array, Device

# The 16-bit words of a FeatureList.
LIST_WORDS = 128
# The neurons, or pairs of neurons, of one thread.
LANES = 8


@dataclass
class Transformer:
    device: Device
    king_buckets: Array
    # The quantised weights of the bias and of each feature.
    rows: Array
    # The first row of the threat features, or 0 if there are none.
    threat_row: int
    # Where the accumulators are clipped.
    ceiling: int

    def features(self, boards: Array) -> Array:
        """A FeatureList for each accumulator."""
        lists = self.device.xp.empty((2 * len(boards), LIST_WORDS), np.uint16)
        self.device.launch(
            "list_features",
            len(boards),
            boards,
            self.king_buckets,
            self.threat_row,
            lists,
        )
        return lists

    def activations(self, lists: Array, clipped: Array | None = None) -> Array:
        """A row for each board. `clipped` receives the accumulators."""
        width = self.rows.shape[1]
        activations = self.device.xp.empty((len(lists) // 2, width), np.float32)
        threads = activations.size // LANES
        self.device.launch(
            "transform",
            threads,
            lists,
            self.rows,
            width,
            self.ceiling,
            activations,
            clipped,
        )
        return activations
