"""Block freedom on generated kernels: against how they were built, and against a GPU.

WARPFIT_SEED and WARPFIT_KERNELS choose other kernels, or more.
"""

import os
import subprocess

import pytest
from generated import generate
from support import kernels, needs, needs_gpu

pytestmark = [needs("nvcc"), pytest.mark.xdist_group("gpu")]

SEED = int(os.environ.get("WARPFIT_SEED", 12))
COUNT = int(os.environ.get("WARPFIT_KERNELS", 280))
THREADS = 6144
PROBLEM = THREADS - 37


def build(folder, *flags):
    made, source = generate(SEED, COUNT)
    (folder / "generated.cu").write_text(source)
    command = ["nvcc", "-w", *flags, "generated.cu", "-o", "generated"]
    subprocess.run(command, cwd=folder, check=True)
    rows = {row["name"]: row for row in kernels("report", folder / "generated", "--read-code")}
    return [(kernel, rows[kernel.name]) for kernel in made]


@pytest.mark.parametrize("flags", [["-arch=sm_86"], ["-arch=sm_120", "-lineinfo"]], ids=" ".join)
def test_freedom_is_what_was_built_in(flags, tmp_path):
    judged = build(tmp_path, "-c", *flags)
    free = [(kernel, row["code_facts"]) for kernel, row in judged if row["block_freedom"] == "free"]

    assert sum(kernel.kind == "dependent" for kernel, _ in judged) > COUNT / 5
    assert [k.body for k, facts in free if k.kind == "dependent" and "free_x" in facts] == []
    assert [k.body for k, facts in free if k.kind == "warps" and "whole_warps" not in facts] == []
    assert [k.body for k, facts in free if not k.is_checked and "bounds_check" in facts] == []
    provable = [row["block_freedom"] for kernel, row in judged if kernel.kind in ("free", "warps")]
    assert provable.count("free") >= 0.9 * len(provable)
    assert "fixed" not in provable


def blocks_for(facts):
    """Every kind of size that the facts say is allowed, also those that advice never names."""
    sizes = [32, 64, 96, 256, 768]
    if "whole_warps" not in facts:
        sizes += [1, 24, 48]
    if "bounds_check" in facts:
        sizes += [160, 992] if "whole_warps" in facts else [100, 160, 992]
    return sizes


def launches_for(kernel, facts):
    """The first is the original, of 128 threads or 128x2. Each is a grid and a block."""
    width, height = (THREADS, 1) if kernel.is_flat else (THREADS // 4, 4)
    blocks = [(128, min(height, 2))]
    blocks += [(size, 1 if "free_y" in facts else blocks[0][1]) for size in blocks_for(facts)]
    if "free_y" in facts:
        blocks += [(32, 4), (32, 3)] if "bounds_check" in facts else [(32, 4)]
    return [(-(-width // x), -(-height // y), x, y) for x, y in blocks if x * y <= 1024]


@needs_gpu()
def test_free_kernels_give_one_output_at_every_size(tmp_path):
    judged = build(tmp_path, "-arch=native", "-lineinfo")
    plan = [
        (index, launch)
        for index, (kernel, row) in enumerate(judged)
        for launch in launches_for(kernel, row["code_facts"])
    ]
    lines = "".join(f"{i} {PROBLEM} {' '.join(map(str, launch))}\n" for i, launch in plan)
    digests = subprocess.check_output(tmp_path / "generated", input=lines, text=True).split()
    outputs = [set() for _ in judged]
    for (index, _), digest in zip(plan, digests, strict=True):
        outputs[index].add(digest)

    free = [i for i, (_, row) in enumerate(judged) if row["block_freedom"] == "free"]
    dependent = [i for i, (kernel, _) in enumerate(judged) if kernel.kind == "dependent"]
    differing = sum(len(outputs[i]) > 1 for i in dependent)
    print(f"{len(free)} of {COUNT} free; {differing} of {len(dependent)} dependent ones differ")
    assert len(free) > COUNT / 3
    assert [judged[i][0].body for i in free if len(outputs[i]) > 1] == []
    # The comparison can tell, or the line above would prove nothing.
    assert differing >= 0.95 * len(dependent)
