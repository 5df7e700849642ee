"""--format patch: only edits that leave the results as they are."""

import difflib
import shutil
import subprocess
from pathlib import Path

import pytest
from projects import get_block, get_name, make_project, snapshot, write
from support import EXAMPLES, WARPFIT, compile_once, kernels, needs, needs_gpu, warpfit

pytestmark = needs("nvcc", "patch")

RESIZED = Path(__file__).parent / "resized.cu"
FREE = "__global__ void k(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 1; }"


def apply(folder, *args, tool=("patch", "-p1", "--binary")):
    """Returns the patch's comments as one line."""
    before = snapshot(folder)
    patch = subprocess.run(
        [WARPFIT, "report", *args, "-f", "patch"], cwd=folder, check=True, capture_output=True
    ).stdout
    assert snapshot(folder) == before
    if b"\n--- " in patch:
        subprocess.run(tool, input=patch, cwd=folder, check=True)
    return " ".join(
        word
        for line in patch.decode().splitlines()
        if line.startswith("#")
        for word in line[1:].split()
    )


def list_new_lines(old, new):
    return [
        line[2:].strip()
        for line in difflib.ndiff(old.splitlines(), new.splitlines())
        if line.startswith("+")
    ]


def patch_resized(folder):
    shutil.copy(RESIZED, folder)
    return apply(folder, "resized.cu", "--arch", "sm_90")


def test_a_constant_changes_only_if_all_its_uses_follow(tmp_path):
    comments = patch_resized(tmp_path)
    assert list_new_lines(RESIZED.read_text(), (tmp_path / "resized.cu").read_text()) == [
        "#define ALONE 256",
        "buffered<<<n / SIZES_BUFFER * 4, SIZES_BUFFER / 4>>>(data);",
        "tested<<<n / TESTED * 4, TESTED / 4>>>(data + OFFSET - OFFSET);",
        "rounded<<<(some + AT_RUN_TIME - 1) / AT_RUN_TIME * 4, AT_RUN_TIME / 4>>>(data);",
        "beside_tile<<<n / SHARED_WITH_TILE * 4, SHARED_WITH_TILE / 4>>>(data);",
        "small<<< 512 , 256 >>>(data);",
        "summed<<<(some / 1024 + 1) * 4, 256>>>(data);",
        "counted<<<dim3(grid.x * 4, grid.y, grid.z), dim3(block.x / 4, block.y, block.z)>>>(data);",
        "plane<<<dim3(2, 2048), dim3(32, 8)>>>(data);",
    ]
    left_out = comments.split("Not in the patch:")[1]
    assert "resized.cu:51: fractional at 256 threads" in left_out
    assert "not an integer" in left_out
    assert "narrow at 256 threads in place of 32. Left out because its grid is decided" in left_out
    assert "written by a macro" in left_out
    assert "its block is decided at run time. dim3 block(256);" in left_out


@needs_gpu()
def test_the_patched_program_gives_the_same_results(tmp_path):
    patch_resized(tmp_path)
    programs = [
        compile_once(source, "-arch=native")[0] for source in (RESIZED, tmp_path / "resized.cu")
    ]
    old, new = (subprocess.check_output(program) for program in programs)
    assert old == new
    warpfit("trace", "-o", tmp_path / "trace.json", "--", programs[1])
    blocks = {get_name(row): get_block(row) for row in kernels("report", tmp_path / "trace.json")}
    assert (blocks["alone"], blocks["rounded"], blocks["plane"], blocks["tile"]) == (
        256,
        256,
        "32x8",
        1024,
    )


def test_a_bound_lets_a_kernel_launch(tmp_path):
    shutil.copy(EXAMPLES / "tiled.cu", tmp_path)
    assert "It spills" in apply(tmp_path, "tiled.cu", "--arch", "sm_90")
    (line,) = list_new_lines(
        (EXAMPLES / "tiled.cu").read_text(), (tmp_path / "tiled.cu").read_text()
    )
    assert line.startswith("__global__ void __launch_bounds__(1024) product(")
    warpfit("report", "tiled.cu", "--arch", "sm_90", "--check", cwd=tmp_path)


@pytest.mark.parametrize(
    ("edits", "is_patched"),
    [
        ({}, True),
        ({"int main": "int go"}, False),
        ({"#include <cstdio>": '#include <cstdio>\n#include "tiled.h"'}, False),
        ({"int main": "int go", "__global__ void product": "static __global__ void product"}, True),
    ],
)
def test_a_lone_file_gets_no_bound_that_could_break_the_launches_of_others(
    tmp_path, edits, is_patched
):
    """With 254 registers, a block of 512 threads cannot launch."""
    text = (EXAMPLES / "tiled.cu").read_text()
    for old, new in (edits | {"dim3(TILE, TILE)": "dim3(TILE, TILE / 2)"}).items():
        assert old in text
        text = text.replace(old, new)
    declaration = "__global__ void product(const float *, const float *, float *, int);\n"
    write(tmp_path, {"tiled.cu": text, "tiled.h": declaration})
    comments = apply(tmp_path, "tiled.cu", "--arch", "sm_90")
    assert ("__launch_bounds__(512)" in (tmp_path / "tiled.cu").read_text()) == is_patched
    assert ("other files may launch it with a larger block" in comments) != is_patched


@needs("git")
def test_line_ends_and_odd_names_survive_git_apply(tmp_path):
    launch = "void go(int *p) { k<<<(1 << 20) / kBlock, kBlock>>>(p); }"
    text = f"\ufeffconst int kBlock = 1024;\r\n{FREE}\r\n{launch}"
    make_project(tmp_path, {"my src/é.cu": text})
    apply(tmp_path, ".", tool=("git", "apply"))
    assert (tmp_path / "my src/é.cu").read_bytes() == text.replace("1024", "256").encode()


def test_a_constant_that_host_code_may_include_stays(tmp_path):
    text = f'#include "size.h"\n{FREE}\nvoid go(int *p) {{ k<<<(1 << 20) / N, N>>>(p); }}\n'
    files = {"size.h": "#define N 1024\n", "k.cu": text, "host.cpp": '#include "size.h"\n'}
    make_project(tmp_path, files)
    apply(tmp_path, ".")
    assert (tmp_path / "size.h").read_text() == files["size.h"]
    assert "k<<<(1 << 20) / N * 4, N / 4>>>" in (tmp_path / "k.cu").read_text()


def test_a_site_in_a_header_needs_the_whole_project(tmp_path):
    write(
        tmp_path,
        {
            "k.cuh": f"{FREE}\nvoid go(int *p) {{ k<<<4096, 1024>>>(p); }}\n",
            "k.cu": '#include "k.cuh"\n',
        },
    )
    comments = apply(tmp_path, "k.cu", "--arch", "sm_90")
    assert comments.startswith("No edit is proved safe.")
    assert "k.cuh:2" in comments
    assert "files that were not read may include" in comments


@pytest.mark.parametrize("options", [[], ["--top", "1"]])
def test_a_log_gets_no_patch(options):
    assert (
        "patch"
        in warpfit("report", EXAMPLES / "kernels.log", "-f", "patch", *options, status=2).stderr
    )
