"""Where arrays live and kernels run: a GPU, or the CPU for tests."""

import ctypes
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

KERNELS = Path(__file__).with_name("kernels")
# Each file may use those before it.
SOURCES = "portable board positions features transformer head teacher optimiser"
BLOCK_THREADS = 128

# An array on the device.
Array = Any
# An array is passed as a pointer, and None as a null pointer.
Argument = Array | int | float | None


class Device(Protocol):
    # CuPy or NumPy.
    xp: Any

    def launch(self, kernel: str, threads: int, *arguments: Argument) -> None:
        """Runs a kernel, whose first parameter is `threads`."""

    def download(self, array: Array) -> NDArray[Any]: ...


def source() -> str:
    return "".join((KERNELS / f"{name}.cuh").read_text() for name in SOURCES.split())


class Gpu:
    def __init__(self) -> None:
        # TF32 is several times faster, and exact for our quantised activations and weights.
        os.environ["CUPY_TF32"] = "1"
        import cupy

        self.xp = cupy
        self.module = cupy.RawModule(code=source(), options=("--std=c++17",))

    def launch(self, kernel: str, threads: int, *arguments: Argument) -> None:
        values = tuple(self.parameter(value) for value in (threads, *arguments))
        blocks = -(-threads // BLOCK_THREADS)
        self.module.get_function(kernel)((blocks,), (BLOCK_THREADS,), values)

    @staticmethod
    def parameter(value: Argument) -> Any:
        if isinstance(value, int):
            return np.int32(value)
        if isinstance(value, float):
            return np.float32(value)
        return np.uint64(0 if value is None else value.data.ptr)

    def download(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.get())


class Cpu:
    """Compiles the kernels as C++, and runs their threads one after another."""

    def __init__(self) -> None:
        self.xp: Any = np
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, "kernels.so")
            flags = [
                "-x",
                "c++",
                "-std=c++17",
                "-O2",
                "-fno-strict-aliasing",
                "-shared",
                "-fPIC",
            ]
            command = ["c++", *flags, "-", "-o", str(library)]
            subprocess.run(command, input=source(), text=True, check=True)
            self.library = ctypes.CDLL(str(library))

    def launch(self, kernel: str, threads: int, *arguments: Argument) -> None:
        self.library[kernel](*map(self.parameter, (threads, *arguments)))

    @staticmethod
    def parameter(value: Argument) -> Any:
        if isinstance(value, int):
            return ctypes.c_int(value)
        if isinstance(value, float):
            return ctypes.c_float(value)
        return ctypes.c_void_p(None if value is None else value.ctypes.data)

    def download(self, array: Array) -> NDArray[Any]:
        return np.array(array)
