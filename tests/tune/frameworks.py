"""A badly launched kernel from each framework. Usage: frameworks.py cupy|torch [BUILD-FOLDER]"""

import sys

KERNEL = """
extern "C" __global__ void add_one (float *out, const float *in, int n)
{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + 1;
}
"""
LAUNCHER = """
void launch (float *out, const float *in, int n) { add_one<<<(n + 31) / 32, 32>>> (out, in, n); }
"""
OPERATOR = """
#include <ATen/core/Tensor.h>
#include <torch/library.h>

void launch (float *out, const float *in, int n);

TORCH_LIBRARY (example, library)
{
  library.def ("add_one", [] (const at::Tensor &out, const at::Tensor &in) {
    launch (out.data_ptr<float> (), in.data_ptr<float> (), in.numel ());
  });
}
"""
N = 10_000_000


def run_cupy():
    import cupy

    values = cupy.arange(N, dtype=cupy.float32)
    out = cupy.empty_like(values)
    add_one = cupy.RawKernel(KERNEL, "add_one")
    for _ in range(5):
        add_one(((N + 31) // 32,), (32,), (out, values, cupy.int32(N)))
    assert out[7] == 8


def run_torch(folder):
    import torch
    from torch.utils.cpp_extension import load_inline

    load_inline(
        "example",
        OPERATOR,
        KERNEL + LAUNCHER,
        build_directory=folder,
        is_python_module=False,
        no_implicit_headers=True,
    )
    values = torch.arange(N, dtype=torch.float32, device="cuda")
    out = torch.empty_like(values)
    for _ in range(5):
        torch.ops.example.add_one(out, values)
    assert out[7].item() == 8


{"cupy": run_cupy, "torch": run_torch}[sys.argv[1]](*sys.argv[2:])
