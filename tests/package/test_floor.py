"""The check that a package needs nothing newer than glibc 2.28, on libraries made to need more."""

import subprocess
from pathlib import Path

import pytest
from support import ROOT


def link(folder: Path, name: str, code: str, *flags: object) -> Path:
    command = ["gcc", "-shared", "-fPIC", "-nostdlib", "-o", name, "-xc", "-", "-xnone", *flags]
    subprocess.run(list(map(str, command)), cwd=folder, input=code, text=True, check=True)
    return folder / name


@pytest.mark.parametrize(
    ("needed", "version", "flags", "complaint"),
    [
        ("libc.so.6", "GLIBC_2.28", [], ""),
        ("libm.so.6", "GLIBC_2.3.4", [], ""),
        ("libc.so.6", "GLIBC_2.29", [], "needs GLIBC_2.29, for: used"),
        ("libc.so.6", "GLIBC_2.100", [], "needs GLIBC_2.100"),
        ("libc.so.6", "GLIBC_PRIVATE", [], "needs GLIBC_PRIVATE"),
        ("libz.so.1", "ZLIB_1.2", [], "needs libz.so.1"),
        ("libc.so.6", "GLIBC_2.17", ["-Wl,-rpath,/opt/conda/lib"], "looks for libraries"),
    ],
)
def test_floor(tmp_path: Path, needed: str, version: str, flags: list[str], complaint: str) -> None:
    (tmp_path / "versions").write_text(f"{version} {{ used; }};")
    library = link(
        tmp_path, needed, "void used (void) {}", f"-Wl,-soname,{needed},--version-script,versions"
    )
    user = link(
        tmp_path, "user.so", "void used (void); void f (void) { used (); }", library, *flags
    )

    command = [ROOT / "scripts/portable/check-floor", user]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == (1 if complaint else 0), result.stderr
    assert complaint in result.stderr
