"""Spills as binaries record them."""

import re
import shutil

import pytest
from peers import BINARIES
from support import EXAMPLES, compile_once, kernels, needs, warpfit

SOURCE = EXAMPLES / "kernels.cu"
CALLEE = """
__device__ __noinline__ float mix(const float *x, int n) {
  float a[48];
  _Pragma("unroll") for (int i = 0; i < 48; i++) a[i] = x[i];
  for (int j = 0; j < n; j++)
    _Pragma("unroll") for (int i = 0; i < 48; i++) a[i] = a[i] * x[j] + a[(i + 1) % 48];
  float sum = 0;
  _Pragma("unroll") for (int i = 0; i < 48; i++) sum += a[i];
  return sum;
}
__global__ void caller(float *x, int n) { x[threadIdx.x] = mix(x + threadIdx.x, n); }
"""


def build(source, output, *flags):
    built, log = compile_once(source, "-Xptxas=-v", *flags)
    shutil.copy(built, output)
    return log


@needs("nvcc")
@pytest.mark.parametrize("arch", ["sm_75", "sm_90"])
def test_a_binary_spills_where_ptxas_says_so(arch, tmp_path):
    log = build(SOURCE, tmp_path / "a.o", "-c", f"-arch={arch}", "-maxrregcount=64")
    logged = dict(re.findall(r"properties for (\S+)\n.* (\d+) bytes spill stores", log))
    rows = kernels("report", tmp_path / "a.o")
    assert {row["name"]: "spills" in row["findings"] for row in rows} == {
        name: stores != "0" for name, stores in logged.items()
    }
    assert sum(stores != "0" for stores in logged.values()) >= 2


@needs("nvcc")
@pytest.mark.parametrize(
    "flags",
    [["-cubin"], ["-cubin", "-G"], ["-cubin", "-Xptxas=-O0"], ["-rdc=true", "-dlink", "-cubin"]],
    ids=" ".join,
)
def test_the_spills_of_a_called_function_never_pass(flags, tmp_path):
    build(CALLEE, tmp_path / "a.cubin", "-arch=sm_86", "-maxrregcount=24", *flags)
    assert "caller" in warpfit("report", tmp_path / "a.cubin", "--no-spills", status=1).stderr


@needs("nvcc")
def test_a_cap_that_buys_blocks_with_spills_is_a_regression(tmp_path):
    build(SOURCE, tmp_path / "old", "-cubin", "-arch=sm_86")
    build(SOURCE, tmp_path / "new", "-cubin", "-arch=sm_86", "-maxrregcount=32")
    output = warpfit("diff", "old", "new", "-k", "attention", cwd=tmp_path, status=1).stdout
    assert output.startswith("2 regressions.")


@pytest.mark.parametrize(("name", "is_recorded"), [("12.0-sm_90a", False), ("13-sm_90a", True)])
def test_a_frame_passes_only_where_the_toolkit_records_spills(name, is_recorded):
    log = (BINARIES / f"{name}.cubin.txt").read_text()
    framed = re.findall(r"for (\S+)\n +[1-9]\d* bytes stack frame, 0 bytes spill stores", log)
    rows = [row for row in kernels("report", BINARIES / f"{name}.cubin") if row["name"] in framed]
    assert rows
    for row in rows:
        assert (row["spill_instructions"] is not None) == is_recorded
        if not is_recorded:
            command = ("report", BINARIES / f"{name}.cubin", "--no-spills", "-k", row["name"])
            result = warpfit(*command, status=1)
            assert f"stack frame of {row['stack']} bytes" in result.stderr
