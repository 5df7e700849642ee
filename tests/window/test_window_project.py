"""A project in the window."""

import json
import shutil

from support import EXAMPLES, needs

pytestmark = needs("nvcc")


def make_project(folder, compiler):
    shutil.copy(EXAMPLES / "tiled.cu", folder)
    entry = {
        "directory": str(folder),
        "file": "tiled.cu",
        "command": f"{compiler} -arch=sm_90 -c tiled.cu",
    }
    (folder / "compile_commands.json").write_text(json.dumps([entry]))


def test_a_project_shows_its_launches_and_follows_its_source(launch, tmp_path):
    make_project(tmp_path, "nvcc")
    window = launch()
    window.open(tmp_path / "compile_commands.json")
    window.sees("At tiled.cu:42, its block is 32x32, from TILE at tiled.cu:5.")
    source = tmp_path / "tiled.cu"
    source.write_text(source.read_text().replace("TILE 32", "TILE 8"))
    window.sees("its block is 8x8")


def test_a_project_s_own_compiler_waits_for_the_user(launch, tmp_path):
    compiler, ran = tmp_path / "nvcc", tmp_path / "ran"
    compiler.write_text(f'#!/bin/sh\ntouch "{ran}"\nexec nvcc "$@"\n')
    compiler.chmod(0o755)
    make_project(tmp_path, "./nvcc")
    window = launch(".")
    window.sees("could run a program", str(compiler))
    assert not ran.exists()
    window.press("Trust and Compile")
    window.sees("its block is 32x32")
    assert ran.exists()
