"""Block freedom on generated kernels: against how they were built, and against a GPU.

WARPFIT_SEED and WARPFIT_KERNELS choose other kernels, or more. The figures in docs/block-size.md
are from seeds 1 to 4 with WARPFIT_KERNELS=1200.

A trap is a free kernel with a bounds check or a stride loop that is right only at its own total of
threads. In those runs, a recommended block broke none of 2,400 traps, and a grid that was rounded
up or shrunk broke 2,392. That is why a recommendation keeps the total.
"""

import os
import subprocess

import pytest
from generated import TRAPS, generate, make_kernel, make_trap
from support import kernels, needs, needs_gpu

pytestmark = [needs("nvcc"), pytest.mark.xdist_group("gpu")]

SEED = int(os.environ.get("WARPFIT_SEED", 12))
COUNT = int(os.environ.get("WARPFIT_KERNELS", 280))
THREADS = 6144
PROBLEM = THREADS - 37


def compile_generated(folder, count, make, *flags):
    made, source = generate(SEED, count, make)
    (folder / "generated.cu").write_text(source)
    command = ["nvcc", "-w", *flags, "generated.cu", "-o", "generated"]
    subprocess.run(command, cwd=folder, check=True)
    return made


def run(folder, plan):
    """The digest of each launch, which is a kernel's index, its n, a grid and a block."""
    lines = "".join(" ".join(map(str, launch)) + "\n" for launch in plan)
    return subprocess.check_output(folder / "generated", input=lines, text=True).split()


def build(folder, *flags):
    made = compile_generated(folder, COUNT, make_kernel, *flags)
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
    return sizes


def launches_for(kernel, facts):
    """The first is the original, of 128 threads or 128x2. Each is a grid and a block."""
    width, height = (THREADS, 1) if kernel.is_flat else (THREADS // 4, 4)
    blocks = [(128, min(height, 2))]
    blocks += [(size, 1 if "free_y" in facts else blocks[0][1]) for size in blocks_for(facts)]
    if "free_y" in facts:
        blocks += [(32, 4)]
    return [(-(-width // x), -(-height // y), x, y) for x, y in blocks if x * y <= 1024]


@needs_gpu()
def test_free_kernels_give_one_output_at_every_size(tmp_path):
    judged = build(tmp_path, "-arch=native", "-lineinfo")
    plan = [
        (index, launch)
        for index, (kernel, row) in enumerate(judged)
        for launch in launches_for(kernel, row["code_facts"])
    ]
    digests = run(tmp_path, [(i, PROBLEM, *launch) for i, launch in plan])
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


def advise_traps(folder, *flags):
    """Each trap, with the blocks that are recommended for its own launch."""
    traps = compile_generated(folder, COUNT // 2, make_trap, *flags)
    table = "name,threads,grid_shape\n" + "".join(
        "{},{}x{},{}x{}\n".format(trap.name, *trap.block, *trap.grid) for trap in traps
    )
    rows = kernels("report", folder / "generated", "-", "--read-code", input=table)
    advised = {}
    for row in rows:
        assert row["block_freedom"] == "free"
        shape = row["recommended_shape_2d"]
        flat = [(size, 1) for size in row["shortlist"]]
        advised[row["name"]] = [tuple(map(int, shape.split("x")))] if shape else flat
    return [(trap, advised[trap.name]) for trap in traps]


def totals(trap):
    return trap.block[0] * trap.grid[0], trap.block[1] * trap.grid[1]


def test_a_recommended_block_keeps_the_total_along_each_axis(tmp_path):
    advised = advise_traps(tmp_path, "-c", "-arch=sm_90")
    for trap, blocks in advised:
        width, height = totals(trap)
        assert blocks and all(width % x == 0 and height % y == 0 for x, y in blocks), trap
    assert {trap.kind for trap, blocks in advised if blocks[0] != trap.block} == set(TRAPS) - {
        "serial"
    }


@needs_gpu()
def test_traps_keep_their_output_at_every_recommended_block(tmp_path):
    advised = advise_traps(tmp_path, "-arch=native", "-lineinfo")

    def launch(index, trap, block):
        width, height = totals(trap)
        return index, width, -(-width // block[0]), -(-height // block[1]), *block

    plan, roles = [], []
    for index, (trap, blocks) in enumerate(advised):
        # What a bounds check or a stride loop seems to allow: a grid rounded up, or a smaller one.
        naive = launch(index, trap, (992, 1) if trap.block[1] == 1 else (56, 8))
        plan += [launch(index, trap, block) for block in [trap.block, *blocks]]
        plan += [naive, (*naive[:2], 1, naive[3], 32, naive[5])]
        roles += ["own"] + ["advised"] * len(blocks) + ["naive"] * 2

    own, broken = {}, {"advised": set(), "naive": set()}
    for (index, *_), role, digest in zip(plan, roles, run(tmp_path, plan), strict=True):
        if own.setdefault(index, digest) != digest:
            broken[role].add(index)
    print(
        f"{len(advised)} traps, {roles.count('advised')} advised launches; "
        f"naive ones broke {len(broken['naive'])}"
    )
    assert [advised[index][0] for index in broken["advised"]] == []
    assert len(broken["naive"]) >= 0.9 * len(advised)
