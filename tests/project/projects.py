"""Small projects for the tests to read."""

import json
import os
import shutil
from pathlib import Path
from typing import Any


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def make_project(folder: Path, files: dict[str, str], *flags: str) -> None:
    """Writes the files, and a database that compiles each source among them."""
    write(folder, files)
    entries = [
        {
            "directory": str(folder),
            "file": name,
            "arguments": ["nvcc", "-arch=sm_90", *flags, "-c", name]
            if name.endswith(".cu")
            else ["c++", "-c", name],
        }
        for name in files
        if name.endswith((".cu", ".cpp"))
    ]
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def snapshot(folder: Path) -> dict[Path, bytes | bool]:
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def get_name(row: dict[str, Any]) -> str:
    return (
        row["demangled"].removeprefix("void ").replace("(anonymous namespace)::", "").split("(")[0]
    )


def get_block(row: dict[str, Any]) -> str | int | None:
    return row["block_shape"] or row["threads"]


def find_line(text: str, part: str) -> int:
    (line,) = (i for i, line in enumerate(text.split("\n"), 1) if part in line)
    return line


def watch_nvcc(folder: Path) -> tuple[dict[str, str], Path]:
    """An environment whose nvcc records its arguments, and the file that it records them in."""
    log, program = folder / "nvcc.log", folder / "bin" / "nvcc"
    write(folder, {"bin/nvcc": f'#!/bin/sh\necho "$*" >>{log}\nexec {shutil.which("nvcc")} "$@"\n'})
    program.chmod(0o755)
    return os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}"}, log
