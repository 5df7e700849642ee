"""Launch bounds, held to what ptxas makes of them."""

import json
import os
import shutil

import pytest
from support import EXAMPLES, kernels, needs, warpfit

SOURCE = EXAMPLES / "kernels.cu"


def hungry_ptx(arch, directives):
    """A kernel that wants more than 255 registers."""
    loads = [f"ld.volatile.global.u32 %r{i}, [%p+{4 * i}];" for i in range(280)]
    stores = [f"st.volatile.global.u32 [%p+{4 * i}], %r{i};" for i in range(280)]
    return (
        f".version 8.7\n.target {arch}\n.address_size 64\n"
        f".visible .entry hungry(.param .u64 p) // a comment; with {{\n{directives}\n"
        "{\n.reg .u32 %r<280>;\n.reg .u64 %p;\nld.param.u64 %p, [p];\n"
        + "\n".join(loads + stores)
        + "\nret;\n}\n"
    )


def sweep(*args, **options):
    return json.loads(warpfit("bounds", "-f", "json", *args, **options).stdout)["steps"]


@needs("ptxas")
@pytest.mark.parametrize("arch", ["sm_75", "sm_86", "sm_90", "sm_120"])
def test_ptxas_honours_every_suggestion(tmp_path, arch):
    (tmp_path / "k.ptx").write_text(hungry_ptx(arch, ""))
    for threads in (100, 224, 384):
        steps = sweep(tmp_path / "k.ptx", "--threads", threads)[1:]
        assert steps
        # The kernel wants more than any cap, so ptxas gives it all that the bounds allow.
        assert [step["registers"] for step in steps] == [step["register_cap"] for step in steps]
        assert all(step["blocks_per_sm"] >= step["min_blocks"] for step in steps)


@needs("ptxas")
@pytest.mark.parametrize(
    "directives", ["", ".maxntid 256, 1, 1\n.minnctapersm 1", ".reqntid 256", ".maxnreg 200"]
)
def test_sweep_replaces_a_kernels_own_cap(tmp_path, directives):
    (tmp_path / "k.ptx").write_text(hungry_ptx("sm_90", directives))
    steps = sweep(tmp_path / "k.ptx", "--threads", 256)
    capped = {step["min_blocks"]: step["registers"] for step in steps[1:]}
    assert capped.items() >= {3: 80, 4: 64, 5: 48, 6: 40, 8: 32}.items()
    assert not any(step["free"] for step in steps)


@needs("nvcc")
def test_sweep_agrees_with_editing_the_source(tmp_path):
    flags = ["--arch", "sm_90", "--threads", 256, "--kernel", "relax_chain"]
    source = shutil.copy(SOURCE, tmp_path)
    steps = sweep(source, *flags)
    assert os.listdir(tmp_path) == ["kernels.cu"]
    assert (tmp_path / "kernels.cu").read_bytes() == SOURCE.read_bytes()

    edited = tmp_path / "edited.cu"
    edited.write_text(SOURCE.read_text().replace("(256, 8)", "(256, 4)"))
    (by_hand,) = kernels("report", edited, *flags)
    (step,) = (step for step in steps if step["min_blocks"] == 4)
    for key in ("registers", "spill_stores", "spill_loads", "blocks_per_sm"):
        assert step[key] == by_hand[key]


@needs("nvcc")
def test_table_marks_the_steps_that_cost_no_spills():
    flags = ["--arch", "sm_90", "--threads", 128]
    free = [step for step in sweep(SOURCE, *flags) if step["free"]]
    assert free
    assert all(step["spill_stores"] == 0 for step in free)
    assert warpfit("bounds", SOURCE, *flags).stdout.count("no new spills") == len(free)


def test_refusals():
    assert ".cu or .ptx" in warpfit("bounds", EXAMPLES / "kernels.log", status=2).stderr
    without_toolkit = {"PATH": "/nonexistent"}
    assert "nvcc" in warpfit("bounds", SOURCE, env=without_toolkit, status=3).stderr


@needs("nvcc")
def test_one_kernel_is_assembled_alone_and_gets_the_same_figures(tmp_path):
    (tmp_path / "nvcc").write_text(
        f'#!/bin/sh\necho "$*" >>{tmp_path}/calls\nexec {shutil.which("nvcc")} "$@"\n'
    )
    (tmp_path / "nvcc").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    command = ("bounds", EXAMPLES / "kernels.cu", "--arch", "sm_86", "-f", "json")
    alone = json.loads(warpfit(*command, "-k", "attention<32>", env=environment).stdout)["steps"]
    whole = json.loads(warpfit(*command).stdout)["steps"]

    symbol = alone[0]["name"]
    assert len(alone) > 2
    assert alone == [step for step in whole if step["name"] == symbol]
    calls = [
        call for call in (tmp_path / "calls").read_text().splitlines() if call.endswith(".ptx")
    ]
    assert [f" -e {symbol} " in call for call in calls] == [True] * (len(alone) - 1)


@needs("nvcc")
def test_a_sweep_is_for_the_block_of_the_source():
    result = warpfit(
        "bounds",
        EXAMPLES / "tiled.cu",
        "--arch",
        "sm_90",
        "-k",
        "product",
        "-f",
        "json",
        "--",
        "-DTILE=8",
    )
    assert {step["threads"] for step in json.loads(result.stdout)["steps"]} == {64}
