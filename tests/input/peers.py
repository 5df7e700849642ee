"""Reads the toolkit's own output, apart from the code under test, and finds its files."""

import re
import shutil
from pathlib import Path
from typing import Any

from support import ROOT

DATA = ROOT / "tests" / "data"
BINARIES = DATA / "binaries"
RESERVED = 1024

Figures = tuple[str, str, int, int]


def figures(rows: list[dict[str, Any]]) -> list[Figures]:
    """The name, architecture, registers and static shared memory of each of our rows."""
    return [(row["name"], row["arch"], row["registers"], row["static_smem"]) for row in rows]


def read_ptxas(log: str) -> dict[tuple[str, str], dict[str, int]]:
    """The figures in a clean `ptxas -v` log, by name and architecture."""
    found = {}
    for name, arch, registers, rest in re.findall(
        r"entry function '(\S+)' for '(\w+)'.*?Used (\d+) registers([^\n]*)", log, re.DOTALL
    ):
        shared = re.search(r"(\d+) bytes smem", rest)
        found[name, arch] = {
            "registers": int(registers),
            "static_smem": int(shared[1]) if shared else 0,
        }
    return found


def read_cuobjdump(listing: str, *, is_linked: bool = True) -> list[Figures]:
    """The kernels in `cuobjdump -res-usage`: no device functions, repeats or reserved bytes."""
    found: dict[tuple[str, str, int, int, str], None] = {}
    arch = ""
    for match in re.finditer(
        r"^arch = (\w+)|^ Function (\S+):\n  REG:(\d+) STACK:(\w+) SHARED:(\d+)(.*)",
        listing,
        re.MULTILINE,
    ):
        if match[1]:
            arch = match[1]
        elif "CONSTANT[0]" in match[6]:
            shared = int(match[5])
            if is_linked and int(arch[3:].rstrip("af")) >= 90 and shared >= RESERVED:
                shared -= RESERVED
            found[match[2], arch, int(match[3]), shared, match[4]] = None
    return [record[:4] for record in found]


def find_library(name: str) -> Path | None:
    """One of the libraries of the toolkit whose nvcc is on PATH."""
    nvcc = shutil.which("nvcc")
    if nvcc is None:
        return None
    toolkit = Path(nvcc).resolve().parent.parent
    return next(iter(sorted(toolkit.glob(f"lib*/**/lib{name}.so*"))), None)
