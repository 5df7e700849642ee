"""tune and the user's project: its copies, build systems and patch, and what stays untouched."""

import json
import os
import re
import signal
import subprocess
import time

import jsonschema
import pytest
from projects_to_tune import (
    COPY_BACK,
    FLAGS,
    LIBRARIES,
    MAKEFILE,
    apply,
    changes,
    snapshot,
    trace,
    tune,
    write,
)
from ssh_server import serve, write_program
from support import ROOT, needs
from tuning import BUILT, NEEDS_SIMULATION, SETTINGS, STAND_INS

pytestmark = [*NEEDS_SIMULATION, needs("make", "patch")]

TILE = "#define TILE 128"
TILED = "size_argument<<<N / TILE, TILE>>>({out, in, N, TILE});" + COPY_BACK
ONE_VALUE = ("--vary", "TILE=256")

# The kernel is in a library, which the program finds by the path that it was linked with.
CMAKE = f"""\
cmake_minimum_required(VERSION 3.18)
project(tiles C CUDA)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
add_library(tiles SHARED app.cu)
target_compile_options(tiles PRIVATE -no-compress)
target_link_libraries(tiles PRIVATE {BUILT}/libstand-in-runtime.so {STAND_INS}/libcuda.so)
add_executable(app empty.c)
target_link_libraries(app tiles)
"""


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)


@needs("cmake", "ninja")
@pytest.mark.parametrize(("generator", "place"), [("Unix Makefiles", "../b"), ("Ninja", "build")])
def test_a_built_cmake_project_is_tuned_from_its_build_folder(sim, tmp_path, generator, place):
    project = write(tmp_path / "my project", TILE, TILED, None)
    (project / "CMakeLists.txt").write_text(CMAKE)
    (project / "empty.c").write_text("int unused;\n")
    run("cmake", "-G", generator, "-B", place, "-DCMAKE_CUDA_ARCHITECTURES=90", cwd=project)
    run("cmake", "--build", place, cwd=project)
    before, folder = snapshot(project), (project / place).resolve()
    flags = {"build": f"cmake --build '{folder}'", "program": [folder / "app"]}
    tuning, _ = tune(sim, tmp_path, folder, *ONE_VALUE, **flags)
    assert snapshot(project) == before and changes(tuning) == ["TILE 128 → 256 (tested)"]
    assert tuning["patch"]["folder"] == str(project)


def test_what_the_build_names_outside_its_folder_is_copied_too(sim, tmp_path):
    makefile = MAKEFILE.replace("-o app", "-I../common -o ../bin/app && cp app.cu out/seen")
    project = write(tmp_path / "top" / "p", TILE, TILED + 'fopen("log", "w");', makefile)
    for name in ("common", "bin", "elsewhere"):
        (project.parent / name).mkdir()
    (project / "tile.h").rename(project.parent / "common" / "tile.h")
    (project / "out").symlink_to(project.parent / "elsewhere")
    before = snapshot(project.parent)
    tuning, _ = tune(sim, tmp_path, project, *ONE_VALUE, program=["../bin/app"])
    assert snapshot(project.parent) == before and tuning["outcome"] == "faster"
    assert tuning["patch"]["folder"] == str(project.parent / "common")


def test_no_variant_is_built_where_no_copy_can_take_its_place(sim, tmp_path):
    outside = tmp_path / "installed"
    project = write(tmp_path / "p", TILE, TILED, MAKEFILE + f"\tcp app {outside}\n")
    _, result = tune(sim, tmp_path, project, program=[outside], status=2)
    assert f"the build writes {outside}, outside the project" in result.stderr


def test_what_is_written_outside_the_project_is_the_originals_in_the_end(sim, tmp_path):
    installed, results = tmp_path / "installed", tmp_path / "results"
    body = TILED + 'fprintf(fopen(argv[1], "w"), "%d", TILE); return TILE != 128;'
    project = write(tmp_path / "p", TILE, body, MAKEFILE + f"\tcp tile.h {installed}\n")
    flags = (*ONE_VALUE, "--kernel", "size_argument")
    tuning, _ = tune(sim, tmp_path, project, *flags, program=["./app", results])
    assert tuning["variants"][0]["detail"] == "it exited with status 1"
    assert results.read_text() == "128" and installed.read_text().startswith(TILE)


def test_every_run_gets_the_same_input_and_the_file_keeps_its_bytes(sim, tmp_path):
    body = 'scanf("%f", host); cudaMemcpy(in, host, 4, cudaMemcpyHostToDevice);' + TILED
    project = write(tmp_path / "p", TILE, body)
    header = b"// Gr\xf6\xdfe\r\n#define TILE 1024\r\n#define N 16384"
    (project / "tile.h").write_bytes(header)
    patch = tmp_path / "faster.patch"
    _, result = tune(sim, tmp_path, project, *ONE_VALUE, "-o", patch, input="42")
    assert "--- a/" not in result.stderr and b"GPU time goes from" in patch.read_bytes()
    run("git", "apply", patch, cwd=project)
    assert (project / "tile.h").read_bytes() == header.replace(b"1024", b"256")


def test_the_saved_result_follows_the_schema_and_opens(sim, tmp_path):
    tune(sim, tmp_path, write(tmp_path / "p", TILE, TILED), "--vary", "TILE=256,2048")
    saved = tmp_path / "tuned.json"
    schema = json.loads((ROOT / "data" / "report.schema.json").read_text())
    jsonschema.validate(json.loads(saved.read_text()), schema)
    assert b"size_argument" in subprocess.check_output([sim.warpfit, "report", saved])


def test_a_budget_that_cannot_confirm_anything_says_so(sim, tmp_path):
    project = write(tmp_path / "p", TILE, TILED)
    program = ["sh", "-c", "sleep 2; ./app"]
    tuning, _ = tune(sim, tmp_path, project, "--budget", "45", program=program)
    assert "The budget is too short" in tuning["reason"] and tuning["builds"] == 1


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_tuning_that_is_ended_leaves_nothing_behind(sim, tmp_path, number):
    project, mark = write(tmp_path / "p", TILE, TILED), tmp_path / "mark"
    build = f"make && if grep -q 256 tile.h; then touch {mark}; sleep 3; fi"
    before = snapshot(project)
    tuner = subprocess.Popen(
        [sim.warpfit, "tune", "--build", build, *ONE_VALUE, "--", "./app"],
        cwd=project,
        env=sim.environment(tmp_path),
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    while not mark.exists() and tuner.poll() is None:
        time.sleep(0.05)
    tuner.send_signal(number)
    errors = tuner.communicate()[1]
    for _ in range(300):
        time.sleep(0.1 if list((tmp_path / "tmp").iterdir()) else 0)
    assert mark.exists() and snapshot(project) == before and not list((tmp_path / "tmp").iterdir())
    assert number == signal.SIGKILL or (tuner.returncode == 130 and b"was stopped" in errors)
    assert number == signal.SIGKILL or b"may be a variant's" in errors


@pytest.mark.parametrize(
    ("build", "flags", "message"),
    [
        ("echo 'no rule'; false", (), "Its output ends:\n  no rule"),
        ("true", (), "the build ran no nvcc"),
        ("make", ("--vary", "TILES"), "has a constant “TILES”"),
        ("make", ("--vary", "TILE=;"), "--vary: “TILE=;”: expected a name"),
        ("make", ("--duration", "5"), "takes no --duration"),
        ("make", ("--keep", "kept"), "takes no --keep"),
        (" ", (), "--build is empty"),
        ("make", ("all",), "Put the command in quotes"),
    ],
)
def test_a_mistake_is_named(sim, tmp_path, build, flags, message):
    project = write(tmp_path / "p", TILE, TILED)
    _, result = tune(sim, tmp_path, project, *flags, build=build, status=2)
    assert message in result.stderr


class TestOnAServer:
    def test_the_project_there_is_tuned_and_the_patch_comes_here(self, sim, tmp_path):
        home = tmp_path / "home"
        project = write(home / "p", TILE, TILED)
        kept = {key: os.environ[key] for key in ("PATH", "NVCC_APPEND_FLAGS")}
        words = " ".join(f"{key}='{value}'" for key, value in (SETTINGS | kept).items())
        program = write_program(home / "warpfit", f'{words} exec "{sim.warpfit}" "$@"')
        before, patch = snapshot(project), tmp_path / "faster.patch"
        flags = ["--host", "server", "--remote-program", program, "-C", "~/p", "-o", patch]
        for environment in serve(home):
            args = [*flags, "--build", "make -C ~/p", *ONE_VALUE, "--", "./app"]
            _, result = sim.run(tmp_path, *args, variables={"PATH": environment["PATH"]})
        assert snapshot(project) == before and "tile.h:1: TILE 128 → 256 (tested)" in result.stderr
        apply(project, patch.read_text())
        assert "TILE 256" in (project / "tile.h").read_text()


def patch_without_building(sim, tmp_path, body, edit=None, kernel="scale"):
    project, patch = write(tmp_path / "p", "", body), tmp_path / "faster.patch"
    command = f"nvcc {FLAGS} -cudart none app.cu {LIBRARIES} -o app"
    entry = {"directory": str(project), "file": "app.cu", "command": f"nvcc {FLAGS} -c app.cu"}
    (project / "compile_commands.json").write_text(json.dumps([entry]))
    run("sh", "-c", command, cwd=project)
    if edit:
        (project / "app.cu").write_text((project / "app.cu").read_text().replace(*edit))
    variables = {"STAND_IN_REGISTERS": sim.registers[kernel]}
    sim.run(tmp_path, "-o", patch, ".", "--", "./app", cwd=project, variables=variables)
    return project, " ".join(patch.read_text().replace("\n#", "").split()), patch.read_text()


def test_a_grid_stride_loop_gets_its_blocks_for_each_sm(sim, tmp_path):
    body = "dim3 grid(N / 32 * argc); strided<<<grid, 32>>>({out, in, N});"
    _, _, patch = patch_without_building(sim, tmp_path, body, kernel="strided")
    assert re.search(r"strided<<<dim3\(\d+ \* 4 /\* SMs \*/, grid.y, grid.z\), \d+>>>", patch)


def test_without_a_build_the_patch_is_not_yet_confirmed(sim, tmp_path):
    body = "int n = N * argc; scale<<<(n + 31) / 32, 32>>>({out, in, n});"
    project, text, patch = patch_without_building(sim, tmp_path, body)
    assert "Not yet confirmed" in text and "block 32 → 256 (tested)" in text
    assert "scale<<<(n + 255) / 256, 256>>>" in patch
    apply(project, patch)
    run("make", cwd=project)
    assert [(row["threads"], row["grid_shape"]) for row in trace(sim, project)] == [(256, "64x1")]


@pytest.mark.parametrize(
    ("body", "edit", "reason"),
    [
        ("unchecked<<<N * argc / 32, 32>>>({out, in, N});", None, "may not divide"),
        ("scale<<<N / 32, 32 * argc>>>({out, in, N});", None, "decided at run time"),
        (
            "scale<<<N / 32, 32>>>({out, in, N});\nif (argc > 1) scale<<<1, 2>>>({out, in, 2});",
            None,
            "a block that did not run",
        ),
        ("scale<<<N / 32, 32>>>({out, in, N});", ("factor * a", "5 * a"), "from other source"),
    ],
)
def test_an_edit_that_may_not_hold_is_left_out(sim, tmp_path, body, edit, reason):
    _, text, patch = patch_without_building(sim, tmp_path, body, edit)
    assert reason in text and "--- a/" not in patch and "256>>>" in text


def test_a_block_that_was_timed_with_a_carveout_is_not_patched_alone(sim, tmp_path):
    body = "cached<<<N / 32, 32>>>({out, in, N});"
    _, text, patch = patch_without_building(sim, tmp_path, body, kernel="cached")
    assert "timed only with a carve-out" in text and "--- a/" not in patch
    code = [line.removeprefix("#").strip() for line in patch.splitlines()]
    assert "cached<<<(n + 255) / 256, 256>>>(...);" in code
    assert any(re.fullmatch(r"cudaFuncSetAttribute\(cached, \w+, \d+\);", line) for line in code)


def test_a_site_in_a_header_that_other_files_may_include_is_left_out(sim, tmp_path):
    project = write(tmp_path / "p", "", "scale<<<N / 32, 32>>>({out, in, N});")
    start, rest = (project / "app.cu").read_text().split("int main")
    (project / "main.h").write_text("int main" + rest)
    (project / "app.cu").write_text(start + '#include "main.h"\n')
    run("make", cwd=project)
    patch = tmp_path / "faster.patch"
    sim.run(tmp_path, "-o", patch, "app.cu", "--", "./app", cwd=project)
    text = " ".join(patch.read_text().replace("\n#", "").split())
    assert "files that were not read may include" in text and "--- a/" not in text


def test_a_patch_needs_the_source(sim, tmp_path):
    _, result = sim.run(tmp_path, "-o", tmp_path / "a.patch", "--", "true", status=2)
    assert "a patch needs the source" in result.stderr


def test_the_kernels_of_a_library_are_tuned_only_by_name(sim, tmp_path):
    body = "flat<<<N / 32, 32>>>({out, in, N}); scale<<<N / 32, 32>>>({out, in, N});"
    project = write(tmp_path / "p", "", body)
    runtime = (BUILT / "libstand-in-runtime.so").read_bytes()
    (project / "libcublas.so.0").write_bytes(runtime)
    run("make", cwd=project)
    command = ["--", "env", f"LD_PRELOAD={project}/libcublas.so.0", "./app"]
    saved, result = sim.run(tmp_path, *command, cwd=project)
    assert not any(row["tuning"] for row in saved["kernels"])
    assert "every kernel is a library's" in result.stderr
    saved, _ = sim.run(tmp_path, "--kernel", "scale", *command, cwd=project)
    assert [row["name"] for row in saved["kernels"] if row["tuning"]] == ["scale"]
