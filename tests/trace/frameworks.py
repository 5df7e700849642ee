"""Launches one kernel three times from the framework that is named, and checks its result."""

import sys

SIZE = 1 << 16


def run_triton():
    import torch
    import triton
    import triton.language as tl

    globals()["tl"] = tl

    @triton.jit
    def add_one(x, width: tl.constexpr):
        places = x + tl.program_id(0) * width + tl.arange(0, width)
        tl.store(places, tl.load(places) + 1)

    x = torch.zeros(SIZE, device="cuda")
    for _ in range(3):
        add_one[(SIZE // 512,)](x, 512, num_warps=8)
    return x[-1].item()


def run_cupy():
    import cupy

    add_one = cupy.RawKernel(
        'extern "C" __global__ void __launch_bounds__(256) add_one(float *x)'
        "{ x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }",
        "add_one",
    )
    x = cupy.zeros(SIZE, dtype=cupy.float32)
    for _ in range(3):
        add_one((SIZE // 256,), (256,), (x,))
    return x[-1].item()


def run_numba():
    import numpy

    # Some versions of numba-cuda still ask for this, which NumPy has dropped.
    vars(numpy).setdefault("row_stack", numpy.vstack)
    from numba import cuda

    @cuda.jit
    def add_one(x):
        x[cuda.grid(1)] += 1

    x = cuda.to_device(numpy.zeros(SIZE, dtype=numpy.float32))
    for _ in range(3):
        add_one[SIZE // 256, 256](x)
    return x.copy_to_host()[-1]


def run_jax():
    import jax

    add_one = jax.jit(lambda x: x + 1)
    x = jax.numpy.zeros(SIZE)
    for _ in range(3):
        x = add_one(x)
    return jax.device_get(x)[-1]


if __name__ == "__main__":
    sys.exit(0 if globals()[f"run_{sys.argv[1]}"]() == 3 else 1)
