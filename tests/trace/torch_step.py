"""A training step with eager kernels, a torch.compile kernel and a CUDA graph.

Usage: torch_step.py STEPS [PROFILE.json]. It prints the median seconds of a step. With a file, it
runs under torch.profiler from its first kernel on, and saves the profile there.
"""

import contextlib
import statistics
import sys
import time

import torch


def activate(x):
    return torch.nn.functional.gelu(x) * torch.sigmoid(x) + 1


def train(n_steps):
    torch.manual_seed(0)
    layers = torch.nn.Sequential(
        torch.nn.Linear(2048, 4096), torch.nn.LayerNorm(4096), torch.nn.Linear(4096, 2048)
    ).cuda()
    optimizer = torch.optim.SGD(layers.parameters(), lr=0.01, momentum=0.9)
    compiled = torch.compile(activate, options={"triton.autotune_pointwise": False})
    batch = torch.randn(1024, 2048, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        batch.mul_(0.5).cos_()

    seconds = []
    for _ in range(n_steps):
        begun = time.perf_counter()
        graph.replay()
        optimizer.zero_grad()
        compiled(layers(batch)).square().mean().backward()
        optimizer.step()
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - begun)
    return statistics.median(seconds)


if __name__ == "__main__":
    wants_profile = len(sys.argv) > 2
    # The profiler's cheapest setting: by default it records the CPU's operators too.
    only_gpu = [torch.profiler.ProfilerActivity.CUDA]
    watch = torch.profiler.profile(activities=only_gpu) if wants_profile else None
    with watch or contextlib.nullcontext():
        print(train(int(sys.argv[1])))
    if watch:
        watch.export_chrome_trace(sys.argv[2])
