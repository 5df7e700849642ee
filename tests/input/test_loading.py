"""Whether a binary loads on a GPU that none of its machine code suits."""

import json
import shutil
import struct

import pytest
from peers import BINARIES, DATA
from support import compile_once, kernels, needs, warpfit

CONCAT = DATA / "cases" / "concat.o"
PROGRAM = "__global__ void k(float *p) { *p = 1; }\nint main() {}\n"


# Each build for 90 was run on an H100. The others follow the programming guide's rules.
@needs("nvcc")
@pytest.mark.parametrize(
    ("flags", "device", "loads"),
    [
        ("-arch=sm_80", 90, True),
        ("-gencode arch=compute_80,code=sm_80", 90, False),
        ("-gencode arch=compute_80,code=[sm_100,compute_80]", 90, True),
        ("-arch=sm_100", 90, False),
        ("-rdc=true -arch=sm_80", 90, True),
        ("-rdc=true -gencode arch=compute_80,code=sm_80", 90, False),
        ("-c -gencode arch=compute_80,code=sm_80", 86, True),
        ("-c -arch=sm_90a", 100, True),
        ("-c -gencode arch=compute_90a,code=[sm_90a,compute_90a]", 100, False),
        ("-c -gencode arch=compute_100f,code=[sm_100f,compute_100f]", 120, False),
        ("-cubin -lineinfo -arch=sm_80", 90, False),
    ],
)
def test_the_embedded_ptx_decides(tmp_path, flags, device, loads):
    binary, _ = compile_once(PROGRAM, *flags.split())
    for form in ("json", "csv"):
        warpfit("report", binary, "-o", tmp_path / f"saved.{form}")
    for path in (binary, tmp_path / "saved.json", tmp_path / "saved.csv"):
        result = warpfit("report", path, "--arch", device, "--check", status=0 if loads else 1)
        assert ("cannot load" not in result.stderr) == loads


def test_a_log_takes_the_ptx_of_its_binary():
    log, binary = BINARIES / "13-zstd.o.txt", BINARIES / "13-zstd.o"
    warpfit("report", log, "--arch", 90, "--check")
    assert (
        "holds no PTX" in warpfit("report", log, binary, "--arch", 90, "--check", status=1).stderr
    )


@pytest.mark.parametrize(
    ("offset", "value", "n_kernels"),
    [
        (0x58, 0x200, 4),  # The first member is of an unknown kind.
        (0x50, 3, 8),  # The table lists one more than it has.
        (0xA0, 0xFFFF, 4),  # The second member is larger than what holds it.
    ],
)
def test_an_odd_concatenated_entry_is_a_gap(tmp_path, offset, value, n_kernels):
    data = bytearray(CONCAT.read_bytes())
    struct.pack_into("<H", data, data.index(b"\x50\xed\x55\xba") + offset, value)
    (tmp_path / "odd.o").write_bytes(data)
    report = json.loads(warpfit("report", tmp_path / "odd.o", "-f", "json").stdout)
    assert len(report["kernels"]) == n_kernels
    assert "kernels may be missing" in report["gaps"][0]


def test_pythons_infinities_in_tritons_json(tmp_path):
    shutil.copy(DATA / "cases" / "triton-tensor-memory" / "three_products.cubin", tmp_path)
    constants = {"low": float("-inf"), "more": [float("inf"), float("nan")]}
    metadata = {"constants": constants, "num_warps": 4, "shared": 2048}
    (tmp_path / "three_products.json").write_text(json.dumps(metadata))
    (row,) = kernels("report", tmp_path)
    assert (row["threads"], row["dynamic_smem"]) == (128, 2048)
