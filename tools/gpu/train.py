"""Trains a network of format version 2 on a GPU, to give a teacher's static evaluation. See docs/network.md."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import network_file
import numpy as np
import teacher
from device import Cpu, Device, Gpu
from positions import Positions
from student import Student, random_network

# The engine's value for an output of one, which is the label's.
SCALE = 140
# The king bucket of each square of the left half of the first six ranks, as `rookery-tools distil` has them.
KING_BUCKETS = {8: "0123 4455 6666 6666 7777 7777", 16: "0123 4567 8899 aabb ccdd eeff"}
WARM_UP_STEPS = 500
# The sparse layer's weights are coarse. They settle early, so that the others can make up for their rounding.
SPARSE_END = 0.95
POLL_STEPS = 20
SAVE_SECONDS = 60
MAX_VALIDATION_POSITIONS = 1 << 20


def number(
    kind: type[int] | type[float], least: float, most: float
) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"expected {least} to {most}")
        return value

    return number


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    flag = parser.add_argument
    flag("--teacher", type=Path, required=True, help=teacher.NAME)
    flag(
        "--data",
        type=Path,
        required=True,
        help="a folder of chunks, which datagen may still be adding to",
    )
    flag(
        "--output",
        type=Path,
        required=True,
        help="the network to write, which must not exist",
    )
    flag(
        "--minutes",
        type=number(float, 0, 1e6),
        required=True,
        help="the length of the run",
    )
    flag(
        "--start", type=Path, help="go on from this network of version 2, in its shape"
    )
    flag(
        "--width",
        type=int,
        choices=range(128, 4097, 128),
        default=640,
        metavar="N",
        help="a multiple of 128",
    )
    flag(
        "--king-buckets",
        type=int,
        choices=KING_BUCKETS,
        default=16,
        help="sets of piece weights",
    )
    flag(
        "--rate",
        type=number(float, 0, 0.1),
        default=0.001,
        help="the learning rate, which falls linearly to zero",
    )
    flag(
        "--batch",
        type=number(int, 256, 1 << 18),
        default=65_536,
        help="the positions in a step",
    )
    flag(
        "--walk-share",
        type=number(float, 0, 1),
        default=0.5,
        help="the part of a batch that random walks make",
    )
    flag(
        "--sparsity-penalty",
        type=number(float, 0, 1),
        default=0.003,
        help="more makes the sparse layer faster",
    )
    flag(
        "--buffer",
        type=number(int, 1, 2**31 - 1),
        default=200_000_000,
        help="positions on the GPU, at 32 bytes each",
    )
    flag(
        "--validation",
        type=Path,
        help="a folder of chunks that is not trained on, and whose loss is shown",
    )
    flag(
        "--seed",
        type=number(int, 0, 2**31 - 1),
        default=1,
        help="decides the first weights and the batches",
    )
    flag(
        "--cpu", action="store_true", help="run the kernels on one CPU core, for tests"
    )
    return parser.parse_args(arguments)


def king_buckets(count: int) -> bytes:
    ranks = KING_BUCKETS[count].split()
    return bytes(
        int(digit, 16) for rank in (0, 1, 2, 3, 4, 4, 5, 5) for digit in ranks[rank]
    )


class Training:
    def __init__(self, device: Device, options: argparse.Namespace) -> None:
        self.device, self.options = device, options
        if options.start:
            start = network_file.read(options.start)
        else:
            start = random_network(
                options.width, king_buckets(options.king_buckets), SCALE, options.seed
            )
        self.student, labeller = (
            Student(device, start),
            teacher.Teacher(device, options.teacher),
        )
        self.positions = Positions(device, labeller, options.data, options.buffer)
        self.positions.add_existing_chunks()
        self.validation = None
        if options.validation:
            self.validation = Positions(
                device, labeller, options.validation, MAX_VALIDATION_POSITIONS
            )
            self.validation.add_existing_chunks()
        self.walks = round(options.batch * options.walk_share)
        self.rng = np.random.default_rng(options.seed)

    def run(self) -> None:
        start = saved = time.monotonic()
        while (elapsed := time.monotonic() - start) < self.options.minutes * 60:
            self.step(elapsed / (self.options.minutes * 60))
            if self.student.steps % POLL_STEPS == 0:
                self.positions.poll()
            if time.monotonic() - saved > SAVE_SECONDS:
                self.save()
                saved = time.monotonic()

    def step(self, progress: float) -> None:
        options, student = self.options, self.student
        batch = self.positions.draw(
            options.batch, self.walks, int(self.rng.integers(2**31))
        )
        gradient = student.backward(student.forward(*batch), options.sparsity_penalty)
        rate = options.rate * min(1, (student.steps + 1) / WARM_UP_STEPS)
        student.descend(
            gradient, rate * (1 - progress), rate * max(0, 1 - progress / SPARSE_END)
        )

    def loss(self, positions: Positions) -> str:
        """On the same sample each time, as long as no positions are added."""
        passes = (
            self.student.forward(*positions.draw(self.options.batch, 0, seed))
            for seed in range(8)
        )
        figures = [
            (
                float(batch.losses.mean()),
                float(batch.activations[:4096].reshape(-1, 4).any(axis=1).mean()),
            )
            for batch in passes
        ]
        loss, density = np.mean(figures, axis=0)
        return f"{loss:.6f} with {density:.0%} of input groups active"

    def save(self) -> None:
        steps, earlier = self.student.steps, self.student.start.origin
        origin = f"{self.positions.count} positions and {steps * self.walks} random walks labelled by {teacher.NAME}"
        network = self.student.network(
            f"{earlier}, then {origin}" if earlier else origin
        )
        with tempfile.NamedTemporaryFile(
            dir=self.options.output.parent, delete=False
        ) as file:
            file.write(network.encode())
        os.replace(file.name, self.options.output)
        report = f"{steps * self.options.batch} samples, {self.positions.count} positions, loss {self.loss(self.positions)}"
        print(
            report
            + (f", validation {self.loss(self.validation)}" if self.validation else ""),
            flush=True,
        )


def main() -> None:
    options = parse_options(sys.argv[1:])
    try:
        if options.output.exists():
            raise ValueError(
                f"{options.output} exists. To go on from it, give it as --start, with another --output"
            )
        training = Training(Cpu() if options.cpu else Gpu(), options)
        # Finds an output that cannot be written before any time is spent.
        training.save()
        try:
            training.run()
        finally:
            training.save()
    except (ImportError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped.")


if __name__ == "__main__":
    main()
