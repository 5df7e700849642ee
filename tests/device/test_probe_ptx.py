"""The generated PTX, assembled by the toolkit's ptxas."""

import re
import shutil
import subprocess

import pytest
from support import ROOT, needs
from validation import TOOLS

pytestmark = needs("ptxas")

OLD_PTXAS = ROOT / "build-tools/old-ptxas/nvidia/cuda_nvcc/bin/ptxas"


def assemble(tmp_path, target="sm_90", **options):
    """The registers, barriers and shared bytes that ptxas reports; barriers only if it does."""
    cc = re.sub(r"\D", "", target)
    flags = [f"--{name}={value}" for name, value in options.items()]
    ptx = tmp_path / "probe.ptx"
    ptx.write_bytes(subprocess.check_output([TOOLS / "print-ptx", f"--cc={cc}", *flags]))
    for ptxas in filter(shutil.which, ["ptxas", OLD_PTXAS]):
        command = [ptxas, "-v", f"-arch={target}", ptx, "-o", tmp_path / "probe.cubin"]
        result = subprocess.run(command, capture_output=True, text=True)
        if "is not defined for option 'gpu-name'" not in result.stderr:
            break
    else:
        pytest.skip(f"needs a ptxas that knows {target}; try scripts/install-tools old-ptxas")
    assert result.returncode == 0, result.stderr
    figures = {
        unit: int(n)
        for n, unit in re.findall(r"(\d+) (registers|barriers|bytes smem)", result.stderr)
    }
    return figures["registers"], figures.get("barriers"), figures.get("bytes smem", 0)


def check(tmp_path, target, registers, barriers, smem):
    built = assemble(tmp_path, target, registers=registers, barriers=barriers, smem=smem)
    # The ptxas of CUDA 12.0 prints no barriers.
    assert built in [(registers, barriers, smem), (registers, None, smem)]


def test_every_register_count_is_exact(tmp_path):
    for registers in range(24, 256):
        check(tmp_path, "sm_90", registers, 1 + registers % 16, registers % 3 * registers * 47)


@pytest.mark.parametrize("target", [f"sm_{cc}" for cc in (52, 61, 70, 75, 80, 86, 89, 100, 120)])
def test_other_targets(tmp_path, target):
    for resources in [(24, 1, 0), (33, 2, 1), (72, 7, 20001), (255, 16, 49152)]:
        check(tmp_path, target, *resources)


def test_own_target_takes_more_static_memory(tmp_path):
    if b"release 12." in subprocess.check_output(["ptxas", "--version"]):
        pytest.skip("needs CUDA 13: early releases of 12 hold sm_90a to 48 KiB")
    check(tmp_path, "sm_90a", 32, 1, 100_000)


@pytest.mark.parametrize(("option", "directive"), [("bound", "maxntid"), ("required", "reqntid")])
def test_bounds_keep_the_registers(tmp_path, option, directive):
    assert assemble(tmp_path, registers=128, **{option: 1024})[0] == 128
    assert f".{directive} 1024, 1, 1" in (tmp_path / "probe.ptx").read_text()


@pytest.mark.parametrize("target", ["sm_75", "sm_90", "sm_120"])
def test_workloads_allow_full_occupancy(tmp_path, target):
    for arithmetic in (0, 1):
        for operations in (1, 2, 4, 8):
            registers, _, smem = assemble(
                tmp_path, target, arithmetic=arithmetic, operations=operations
            )
            assert operations < registers <= 32 and smem == 0
