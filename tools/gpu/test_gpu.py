"""Tests of the GPU trainer. They run its kernels on the CPU, or on the GPU if ROOKERY_TEST_GPU is set.

ROOKERY_TOOLS names the rookery-tools binary, whose labels are the engine's own evaluations.
"""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import network_file
import numpy as np
import pytest
import student as student_module
import teacher
from device import Cpu, Gpu
from network_file import L1, L2
from positions import LABEL_WORD, Positions, read_chunk, unpack
from student import Student, random_network
from train import king_buckets

HERE = Path(__file__).parent
NETWORK = HERE / "../../src/eval/nnue/default.nnue"
ON_GPU = "ROOKERY_TEST_GPU" in os.environ
POSITIONS = 2048


@pytest.fixture(scope="module")
def device():
    return Gpu() if ON_GPU else Cpu()


def labelled_by(network, folder):
    """Records from games, and the engine's evaluation of each for the side to move."""
    flags = [
        "--effort",
        "narrow",
        "--branches",
        "0",
        "--positions",
        "1",
        "--concurrency",
        "1",
    ]
    tools = os.environ["ROOKERY_TOOLS"]
    subprocess.run(
        [tools, "datagen", "--teacher", network, "--output", folder, *flags], check=True
    )
    records = read_chunk(next(folder.iterdir()))[:POSITIONS].copy()
    return records, np.where(records.view(np.uint8)[:, 29], -1, 1) * records[
        :, LABEL_WORD
    ]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def batch(device, data):
    records, labels = labelled_by(NETWORK, data)
    return unpack(device, device.xp.asarray(records)), device.xp.asarray(
        labels.astype(np.int16)
    )


@pytest.fixture(scope="module")
def random_teacher(tmp_path_factory):
    rng, features = np.random.default_rng(1), teacher.KING_BUCKETS * teacher.PLANES * 64

    def section(count, bytes_each, most):
        groups = (
            rng.integers(-most, most, (count, bytes_each), np.int8).view(np.uint8) & 127
        )
        groups[:, :-1] |= 128
        return (
            b"COMPRESSED_LEB128" + groups.size.to_bytes(4, "little") + groups.tobytes()
        )

    def layer(outputs, inputs, most):
        biases = rng.integers(-2000, 2000, outputs).astype("<i4")
        return (
            biases.tobytes()
            + rng.integers(-most, most + 1, (outputs, inputs), np.int8).tobytes()
        )

    parts = [
        teacher.SIGNATURE,
        bytes(4),
        bytes.fromhex("b854237f"),
        section(teacher.WIDTH, 1, 60),
    ]
    parts += [section(features * teacher.WIDTH, 1, 20), section(features * 8, 2, 8)]
    for _ in range(8):
        parts += [
            bytes.fromhex("4a743363"),
            layer(L1, teacher.WIDTH, 9),
            layer(L2, L2, 60),
            layer(1, L2, 60),
        ]
    path = tmp_path_factory.mktemp("teacher") / "teacher.nnue"
    path.write_bytes(b"".join(parts))
    return path


def test_a_network_is_exported_as_it_was_read(device):
    network = network_file.read(NETWORK)
    assert (
        Student(device, network).network(network.origin).encode()
        == NETWORK.read_bytes()
    )


def test_the_student_computes_the_engines_values(device, batch):
    network = network_file.read(NETWORK)
    outputs = device.download(Student(device, network).forward(*batch).outputs)
    # The engine rounds towards zero.
    assert np.abs(outputs * network.scale - device.download(batch[1])).max() < 1.01


def test_the_teacher_computes_the_engines_values(device, random_teacher, tmp_path):
    records, labels = labelled_by(random_teacher, tmp_path)
    boards = unpack(device, device.xp.asarray(records))
    assert labels.std() > 50
    assert (
        device.download(teacher.Teacher(device, random_teacher).label(boards)) == labels
    ).all()


def exact_loss(rows, sparse, dense, lists, buckets, labels, rounding):
    """The total loss in double precision, and the activations. `rounding` is added to them."""
    sums = np.array(
        [rows[features[1 : 1 + features[0]]].sum(axis=0) for features in lists]
    )
    first, second = np.hsplit(sums.clip(0, 1), 2)
    activations = (first * second).reshape(len(labels), -1) + rounding
    dense = dense[buckets]
    l1 = (
        np.einsum("pi,poi->po", activations, sparse.reshape(8, L1, -1)[buckets])
        + dense[:, :L1]
    )
    activated = np.hstack([l1, l1 * l1]).clip(0, 1)
    l2_weights, l2_biases, output_weights = np.hsplit(
        dense[:, L1:], [L2 * L2, L2 * L2 + L2]
    )
    l2 = (
        np.einsum("pi,pio->po", activated, l2_weights.reshape(-1, L2, L2)) + l2_biases
    ).clip(0, 1)
    outputs = (
        np.hstack([l1, activated, l2, np.ones((len(l1), 1))]) * output_weights
    ).sum(axis=1)
    errors = [
        1 / (1 + np.exp(-outputs * k)) - 1 / (1 + np.exp(-labels / 140 * k))
        for k in (1, 0.25)
    ]
    return (errors[0] ** 2 + 0.1 * errors[1] ** 2).sum(), activations


@pytest.mark.parametrize("layer", range(3))
def test_the_gradient_is_the_slope_of_the_loss(device, batch, layer, monkeypatch):
    monkeypatch.setattr(student_module, "GROUP_ACCUMULATORS", 100)
    download, (boards, labels) = device.download, (array[::8].copy() for array in batch)
    student = Student(device, random_network(256, king_buckets(8), 140, seed=1))
    forward = student.forward(boards, labels)
    gradient = download(
        list(vars(student.backward(forward, 0.0)).values())[layer]
    ).astype(float)

    weights = [
        download(array).astype(float)
        for array in (student.transformer.rows, student.sparse, student.dense)
    ]
    weights[0] /= 255
    pieces = np.bitwise_count(download(boards)[:, 6:]).sum(axis=1, dtype=int)
    inputs = (
        download(forward.lists),
        np.minimum((pieces - 2) // 4, 7),
        download(labels),
    )
    rounding = (
        download(forward.activations) * (128 * 512 / 255**2)
        - exact_loss(*weights, *inputs, 0)[1]
    )
    assert exact_loss(*weights, *inputs, rounding)[0] == pytest.approx(
        float(forward.losses.sum()), rel=1e-4
    )

    # Every weight counts alike in this direction, so an error in a small part of the gradient shows too.
    direction = np.sign(gradient)
    losses = []
    for step in (1e-7, -1e-7):
        moved = [
            values + step * direction if index == layer else values
            for index, values in enumerate(weights)
        ]
        losses.append(exact_loss(*moved, *inputs, rounding)[0])
    assert (losses[0] - losses[1]) / 2e-7 == pytest.approx(
        np.abs(gradient).sum(), rel=0.02
    )


def test_training_lowers_the_loss_and_the_engine_agrees_with_the_result(
    device, batch, tmp_path
):
    student = Student(device, random_network(128, king_buckets(16), 140, seed=1))
    before = float(student.forward(*batch).losses.mean())
    for _ in range(40):
        student.descend(student.backward(student.forward(*batch), 0.003), 0.003, 0.003)
    assert float(student.forward(*batch).losses.mean()) < before / 3

    (path := tmp_path / "new.nnue").write_bytes(student.network("a test").encode())
    records, labels = labelled_by(path, tmp_path / "data")
    boards = unpack(device, device.xp.asarray(records))
    outputs = student.forward(boards, device.xp.zeros(len(boards), np.int16)).outputs
    assert np.abs(device.download(outputs) * 140 - labels).max() < 1.01


def test_walks_end_in_other_legal_positions_with_nothing_hanging(device, batch):
    chess = pytest.importorskip("chess")
    walked = batch[0].copy()
    device.launch("walk", len(walked), 1, walked)
    moved = device.download(walked)[
        (device.download(walked) != device.download(batch[0])).any(axis=1)
    ]
    assert len(moved) > 0.8 * len(walked)
    for bitboards in moved.tolist():
        board = chess.Board.empty()
        for kind, squares in zip(chess.PIECE_TYPES, bitboards):
            for square in chess.scan_forward(squares):
                board.set_piece_at(
                    square, chess.Piece(kind, bool(bitboards[6] >> square & 1))
                )
        assert board.occupied_co == [bitboards[7], bitboards[6]]
        assert board.is_valid() and not board.is_check(), board.fen()
        for capture in board.generate_legal_captures():
            assert board.is_attacked_by(chess.BLACK, capture.to_square), board.fen()


class PieceCounter:
    def __init__(self, device):
        self.device = device

    def label(self, boards):
        return self.device.xp.asarray(
            np.bitwise_count(self.device.download(boards)[:, 6:]).sum(
                axis=1, dtype=np.int16
            )
        )


def test_chunks_that_arrive_later_replace_the_oldest_and_labels_stay_with_their_boards(
    device, batch, data, tmp_path
):
    chunk, labeller = next(data.iterdir()), PieceCounter(device)
    (tmp_path / "1.chunk").write_bytes(chunk.read_bytes())
    size = len(read_chunk(chunk))
    positions = Positions(device, labeller, tmp_path, capacity=size + 100)
    positions.add_existing_chunks()
    (tmp_path / "2.chunk").write_bytes(chunk.read_bytes())
    for _ in range(3):
        positions.poll()
        positions.next_chunk.result()
    assert positions.count == 2 * size
    assert (
        device.download(positions.records)[: size - 100, :12]
        == read_chunk(chunk)[100:, :12]
    ).all()
    boards, labels = positions.draw(1000, 500, seed=1)
    assert (labels == labeller.label(boards)).all()


def train(*arguments):
    flags = [
        "--minutes",
        "0.01",
        "--batch",
        "256",
        "--width",
        "128",
        "--buffer",
        "1000",
        *([] if ON_GPU else ["--cpu"]),
    ]
    command = [sys.executable, "-B", HERE / "train.py", *flags, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_run_goes_on_from_a_network_and_overwrites_none(
    batch, data, random_teacher, tmp_path
):
    start, output = tmp_path / "start.nnue", tmp_path / "new.nnue"
    start.write_bytes(
        replace(
            random_network(256, king_buckets(8), 150, seed=1), origin="noise"
        ).encode()
    )
    flags = [
        "--teacher",
        random_teacher,
        "--data",
        data,
        "--start",
        start,
        "--output",
        output,
    ]
    assert train(*flags).stderr == ""
    network = network_file.read(output)
    assert (network.scale, network.rows.shape[1]) == (150, 256)
    assert network.origin.startswith("noise, then ") and network.origin.endswith(
        teacher.NAME
    )
    assert "new.nnue exists" in train(*flags).stderr
    assert network_file.read(output).origin == network.origin


def test_bad_files_are_named(batch, data, tmp_path):
    (cut := tmp_path / "cut.nnue").write_bytes(NETWORK.read_bytes()[:-1])
    flags = ["--teacher", NETWORK, "--data", data, "--output", tmp_path / "new.nnue"]
    assert train(*flags).stderr.endswith(
        f"default.nnue: not {teacher.NAME}, or damaged\n"
    )
    assert train(*flags, "--start", cut).stderr.endswith(
        "cut.nnue: damaged or cut short\n"
    )
