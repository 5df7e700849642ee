"""--vary compiles each value in a copy."""

import json

import pytest
from projects import get_block, get_name, make_project, snapshot, write
from support import EXAMPLES, kernels, needs, warpfit

pytestmark = needs("nvcc")

FILES = {
    "inc/tile.h": "\ufeff#pragma once\r\n#define TILE \\\r\n  16 // Threads a side.\r\n",
    "src/k.cu": """#include "../inc/tile.h"
constexpr int kRows = 1;
static_assert(TILE <= 32, "too wide");
template <int DEPTH> __global__ void tiled(float *p) {
  __shared__ float s[TILE * DEPTH * SCALE];
  s[threadIdx.x] = *p; __syncthreads(); *p = s[1];
}
__global__ void apart(float *p) { *p = 1; }
void go(float *p) {
  tiled<2><<<64 / TILE, dim3(TILE, kRows)>>>(p);
  apart<<<1, 32>>>(p);
}
""",
    "src/other.cu": "__global__ void other() {}\n",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vary")
    make_project(folder, FILES, "-DSCALE=1")
    return folder


def summarise(rows):
    return [
        (row["constants"], get_block(row), row["static_smem"])
        for row in rows
        if get_name(row).startswith("tiled")
    ]


def test_every_combination_of_a_macro_and_a_constexpr(project, tmp_path):
    before = snapshot(project)
    options = ["--vary", "TILE=8,64", "--vary", "kRows=2, 4"]
    result = warpfit("report", ".", *options, "-o", tmp_path / "v.json", cwd=project)
    rows = json.loads((tmp_path / "v.json").read_text())["kernels"]
    assert summarise(rows) == [
        ({"TILE": 8, "kRows": 2}, "8x2", 64),
        ({"TILE": 8, "kRows": 4}, "8x4", 64),
    ]
    assert {row["launch_site"] for row in rows} == {"src/k.cu:10", "src/k.cu:11"}
    assert "refuses TILE=64, kRows=4" in result.stderr
    assert "too wide" in result.stderr
    assert snapshot(project) == before

    warpfit("report", tmp_path / "v.json", "-o", tmp_path / "v.csv")
    assert summarise(kernels("report", tmp_path / "v.csv")) == summarise(rows)
    text = warpfit("report", tmp_path / "v.json").stdout
    assert "8x4" in text
    assert "1 kernel that no value changes" in text
    assert "compiled, not run" in text


def test_a_flag_and_a_template_argument(project):
    rows = kernels("report", ".", "--vary", "SCALE=3", "--vary", "DEPTH=5", cwd=project)
    assert summarise(rows) == [({"SCALE": 3, "DEPTH": 5}, 16, 4 * 16 * 5 * 3)]


def test_a_header_that_the_copy_cannot_replace_is_refused(tmp_path):
    text = f'#include "{tmp_path}/n.h"\n__global__ void k() {{}}\nvoid go() {{ k<<<1, N>>>(); }}\n'
    write(tmp_path, {"n.h": "#define N 32\n", "k.cu": text})
    result = warpfit("report", "k.cu", "--arch", "sm_90", "--vary", "N=64", cwd=tmp_path, status=2)
    assert "does not reach a copy" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vary", "TILE"], "expected a name and its values"),
        (["--vary", "TILE="], "expected a name and its values"),
        (["--vary", "TILE=$(id)"], "expected a name and its values"),
        (["--vary", "TILES=8"], "has a constant “TILES”"),
        ([f"--vary={name}=1,2,3,4,5,6,7" for name in "ABC"], "limit of 256"),
        (["--vary", "TILE=8", "-f", "header"], "no room"),
    ],
)
def test_a_mistake(project, options, message):
    assert message in warpfit("report", ".", *options, cwd=project, status=2).stderr


def test_a_log_has_no_constants():
    assert (
        "needs the source"
        in warpfit("report", EXAMPLES / "kernels.log", "--vary", "N=1", status=2).stderr
    )
