"""Against the toolkit: source files, and what cuobjdump says of real binaries.

WARPFIT_TOOLKITS may list the folders of other toolkits, separated by colons.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from peers import BINARIES, figures, find_library, read_cuobjdump, read_ptxas
from support import kernels, needs, warpfit

SOURCE = BINARIES / "kernels.cu"
TOOLKITS = [""] + [path for path in os.environ.get("WARPFIT_TOOLKITS", "").split(":") if path]
BUILDS = {
    "plain": ["-c"],
    "compressed": ["-c", "-Xfatbin", "-compress-all"],
    "debug": ["-c", "-G"],
    "unlinked": ["-dc"],
    "linked": ["-rdc=true", "-shared", "-cudart", "shared", "-Xcompiler", "-fPIC"],
}
SHAPED = """.version 7.0
.target sm_75
.address_size 64
.visible .entry shaped() .reqntid 16, 8, 2 { ret; }
"""


def run(*args):
    return subprocess.run(args, capture_output=True, text=True, check=True)


@needs("nvcc", "cuobjdump")
@pytest.mark.parametrize("name", ["curand", "cublas", "cusparse"])
def test_a_library_reads_as_cuobjdump_lists_it(name):
    library = find_library(name)
    if library is None:
        pytest.skip(f"needs lib{name}")
    listing = run("cuobjdump", "-res-usage", library).stdout
    wanted = read_cuobjdump(listing)
    assert len(wanted) > 1000
    assert sorted(figures(kernels("report", library))) == sorted(wanted)
    assert figures(kernels("report", "-", input=listing)) == wanted


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_build_reads_as_cuobjdump_lists_it(toolkit, build, tmp_path):
    path = str(Path(toolkit) / "bin") if toolkit else None
    nvcc, cuobjdump = shutil.which("nvcc", path=path), shutil.which("cuobjdump", path=path)
    if nvcc is None or cuobjdump is None:
        pytest.skip("needs nvcc, cuobjdump")
    known = run(nvcc, "--list-gpu-code").stdout.split()
    targets = [cc for cc in ("75", "86", "90", "100", "120") if f"sm_{cc}" in known]
    codes = [f"-gencode=arch=compute_{cc},code=sm_{cc}" for cc in targets]
    run(nvcc, "-ccbin", "g++", *BUILDS[build], *codes, SOURCE, "-o", tmp_path / "out")
    listing = run(cuobjdump, "-res-usage", tmp_path / "out").stdout
    wanted = read_cuobjdump(listing, is_linked=build != "unlinked")
    assert len(wanted) == 5 * len(targets)
    if build == "unlinked":  # cuobjdump leaves out a template's array, which the linker places.
        wanted = [(*row[:3], 32 * 4) if "caller" in row[0] else row for row in wanted]
    assert sorted(figures(kernels("report", tmp_path / "out"))) == sorted(wanted)


@needs("nvcc")
def test_a_source_is_compiled_for_the_target_with_the_flags(tmp_path):
    flags = ["-maxrregcount=24", "-Xptxas", "-warn-spills"]
    log = run("nvcc", "-cubin", "-arch=sm_90a", "-Xptxas=-v", *flags, SOURCE, "-o", tmp_path / "a")
    (tmp_path / "a").unlink()
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    rows = kernels(
        "report", SOURCE, "--arch", "sm_90a", "--", "-c", *flags, cwd=tmp_path, env=environment
    )
    assert {
        (row["name"], row["arch"]): {key: row[key] for key in ("registers", "static_smem")}
        for row in rows
    } == read_ptxas(log.stdout + log.stderr)
    assert {row["file"] for row in rows} == {str(SOURCE)}
    assert None not in {row["spill_stores"] for row in rows}
    assert [row["max_threads"] for row in rows if row["name"] == "bounded"] == [192]
    assert not list(tmp_path.iterdir())


@needs("nvcc")
def test_the_flags_may_name_the_architectures():
    codes = [f"-gencode=arch=compute_{cc},code=sm_{cc}" for cc in (80, 86)]
    assert {row["arch"] for row in kernels("report", SOURCE, "--", *codes)} == {"sm_80", "sm_86"}


@needs("ptxas")
@pytest.mark.parametrize(("args", "arch"), [([], "sm_75"), (["--gpu", "rtx 4090"], "sm_89")])
def test_ptx_is_assembled(args, arch, tmp_path):
    (tmp_path / "a.ptx").write_text(SHAPED)
    (row,) = kernels("report", tmp_path / "a.ptx", *args)
    assert (row["arch"], row["required_threads"], row["required_shape"]) == (arch, 256, "16x8x2")


@needs("nvcc")
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.cu", "__global__ void f() { oops; }", 'a.cu(1): error: identifier "oops" is undefined'),
        ("a.ptx", "oops", "{folder}/a.ptx, line 1"),
        ("a.cu", "template <int N> __global__ void f() {}", "has to be instantiated"),
        ("$HOME.cu", "__global__ void f() {}", "to a shell"),
    ],
)
def test_a_source_that_gives_no_kernel_says_why(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    result = warpfit("report", tmp_path / name, "--arch", "sm_80", status=2)
    assert message.format(folder=tmp_path) in result.stderr


def test_a_source_without_a_toolkit(tmp_path):
    assert "needs nvcc" in warpfit("report", SOURCE, status=3, env={"PATH": str(tmp_path)}).stderr
