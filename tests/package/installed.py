"""The packages in WARPFIT_PACKAGES, installed and used as their users would.

They take minutes to make, so pytest collects this file only when scripts/test-packages names it.
"""

import email
import json
import os
import platform
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest
from support import BUILD, EXAMPLES, ROOT

PACKAGES = Path(os.environ["WARPFIT_PACKAGES"])
MACHINE = platform.machine()
STAND_INS = BUILD / "tests" / "trace"

# What a log of the examples must give. 167 registers allow 3 blocks of 128 threads on sm_90.
REPORTED = re.compile(r"^attention<64> +sm_90 +167 .* 18\.8% +registers", re.MULTILINE)
EXPORTED = "WARPFIT_SCALE_THREADS"

LGPL_SOURCES = {"elfutils", "glib2.0", "libcsv", "libiberty"}

Test = Callable[..., None]


def each(pattern: str) -> Callable[[Test], Test | None]:
    """Runs a test on each package that matches. Where none was made, there is no such test."""
    packages = sorted(PACKAGES.glob(pattern))
    mark = pytest.mark.parametrize("package", packages, ids=lambda path: path.name)
    return lambda test: mark(test) if packages else None


def get_machine(package: Path) -> str:
    return "aarch64" if "aarch64" in package.name else "x86_64"


def run(*command: object, text: str = "", **variables: object) -> str:
    environment = os.environ | {key: str(value) for key, value in variables.items()}
    result = subprocess.run(
        list(map(str, command)),
        cwd="/",
        env=environment,
        input=text,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def on_glibc_2_28(machine: str) -> list[object]:
    """What runs a program on the glibc that its package was built against."""
    folder = ROOT / "build-tools" / f"sysroot-{machine}"
    if machine != MACHINE:
        return [f"qemu-{machine}", "-L", folder / "qemu"]
    libraries = folder / "conda" / f"{machine}-conda-linux-gnu" / "sysroot" / "lib64"
    return [libraries / "ld-2.28.so", "--library-path", libraries]


def check_main_job(folder: Path, *warpfit: object) -> None:
    log = (EXAMPLES / "kernels.log").read_text()
    assert REPORTED.search(run(*warpfit, "report", "-", text=log, LD_BIND_NOW=1))
    run(*warpfit, "report", "-", "-o", folder / "sizes.h", text=log)
    assert EXPORTED in (folder / "sizes.h").read_text()


def check_tracing(folder: Path, warpfit: Path) -> None:
    """The library that is loaded must be the one installed under the folder."""
    if not STAND_INS.joinpath("libcupti.so.13").exists():
        pytest.skip("needs CUPTI's headers")
    code = "launch('k', count=3); print(os.environ['CUDA_INJECTION64_PATH'])"
    program = [sys.executable, ROOT / "tests/trace/stand_in.py", code]
    command = [warpfit, "trace", "-o", folder / "trace.json", "--", *program]
    printed = run(*command, LD_LIBRARY_PATH=STAND_INS, WARPFIT_CUPTI=STAND_INS)
    assert Path(printed.splitlines()[0]).is_relative_to(folder)
    [kernel] = json.loads((folder / "trace.json").read_text())["kernels"]
    assert (kernel["name"], kernel["launches"]) == ("k", 3)


def check_notices(folder: Path, source: Path, package: Path) -> None:
    notices = (folder / "NOTICES").read_text()
    libraries = ["csv", "dw", "elf", "glib2.0", "iberty", "jansson", "lz4", "pcre2", "yajl", "zstd"]
    expected = {*(f"lib{name}-dev" for name in libraries), "zlib1g-dev"}
    assert set(re.findall(r"==== Linked in: (\S+)", notices)) == expected
    assert "NVIDIA" in (folder / "CUDA-EULA").read_text()
    # The GFDL covers only their manuals.
    for name in set(re.findall(r"common-licenses/((?!GFDL)[\w.-]*\w)", notices)):
        assert (folder / "common-licenses" / name).is_file(), name

    with tarfile.open(source) as archive:
        assert any(name.endswith("/app/cli/wf-main.c") for name in archive.getnames())
    [name] = re.findall(r"\S+-lgpl-sources\.tar", notices)
    assert get_machine(package) in name
    with tarfile.open(PACKAGES / name) as archive:
        found = {Path(path).name.split("_")[0] for path in archive.getnames() if ".orig." in path}
    assert found == LGPL_SOURCES


def make_venv(folder: Path) -> list[object]:
    """The command that installs into it."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install"]


def test_there_are_packages() -> None:
    assert [*PACKAGES.glob("*.whl"), *PACKAGES.glob("*.deb")]
    assert len([*PACKAGES.glob("*.whl")]) == len([*PACKAGES.glob("*.tar.xz")])


def test_git_url(tmp_path: Path) -> None:
    quickly = [
        f"--config-settings=setup-args=-D{flag}" for flag in ("optimization=0", "b_pch=true")
    ]
    run(*make_venv(tmp_path), *quickly, f"git+{ROOT.as_uri()}")
    check_main_job(tmp_path, tmp_path / "bin/warpfit")
    check_tracing(tmp_path, tmp_path / "bin/warpfit")


@each("*.tar.xz")
def test_tarball(package: Path, tmp_path: Path) -> None:
    run("tar", "-xf", package, "-C", tmp_path)
    [folder] = tmp_path.iterdir()
    check_notices(folder, folder / "source.tar.gz", package)
    check_main_job(tmp_path, *on_glibc_2_28(get_machine(package)), folder / "warpfit")
    if get_machine(package) == MACHINE:
        check_tracing(tmp_path, folder / "warpfit")


@each("*.whl")
def test_wheel_on_old_glibc(package: Path, tmp_path: Path) -> None:
    machine = get_machine(package)
    flags = ["--platform", f"manylinux_2_28_{machine}", "--only-binary=:all:"]
    run(sys.executable, "-m", "pip", "install", *flags, "--target", tmp_path, package)
    check_main_job(tmp_path, *on_glibc_2_28(machine), tmp_path / "bin/warpfit")

    [info] = tmp_path.glob("*.dist-info")
    check_notices(info / "licenses", tmp_path / "share/doc/warpfit/source.tar.gz", package)
    metadata = email.message_from_string((info / "METADATA").read_text())
    assert "LGPL" in metadata["License-Expression"]
    with zipfile.ZipFile(package) as wheel:
        files = {name.partition("/licenses/")[2] for name in wheel.namelist()} - {""}
    assert set(metadata.get_all("License-File", [])) == files


@each(f"*{MACHINE}.whl")
@pytest.mark.parametrize("way", ["venv", "user", "pipx"])
def test_wheel(package: Path, way: str, tmp_path: Path) -> None:
    if way == "venv":
        run(*make_venv(tmp_path), package)
    elif way == "user":
        command = [sys.executable, "-m", "pip", "install", "--user", package]
        run(*command, PYTHONUSERBASE=tmp_path, PIP_BREAK_SYSTEM_PACKAGES=1)
    else:
        run("pipx", "install", package, PIPX_HOME=tmp_path, PIPX_BIN_DIR=tmp_path / "bin")
    check_main_job(tmp_path, tmp_path / "bin/warpfit")
    check_tracing(tmp_path, tmp_path / "bin/warpfit")


@each("*.deb")
def test_deb(package: Path, tmp_path: Path) -> None:
    run("dpkg-deb", "--extract", package, tmp_path)
    assert (tmp_path / "usr/bin/warpfit-gui").is_file()
    assert "libiberty" in (tmp_path / "usr/share/doc/warpfit/copyright").read_text()
    check_main_job(tmp_path, tmp_path / "usr/bin/warpfit")
    check_tracing(tmp_path, tmp_path / "usr/bin/warpfit")
