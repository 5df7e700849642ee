"""Compilation databases as build systems write them, the cache, and what may be run."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time

import pytest
from projects import get_name, make_project, snapshot, watch_nvcc, write
from support import WARPFIT, compile_once, kernels, needs, warpfit

pytestmark = needs("nvcc")

FILES = {
    "inc dir/size.h": "#define BLOCK (WARPS * 32)\n",
    "src/k.cu": """#include "size.h"
static_assert(sizeof LABEL == 4, "");
__global__ void k(int *p) { *p = 1; }
void go(int *p) { k<<<1, BLOCK>>>(p); }
""",
    "src/host.cpp": "int main() {}\n",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 80 90)
project(demo CXX CUDA)
add_executable(app src/k.cu src/host.cpp)
target_include_directories(app PRIVATE "inc dir")
target_compile_definitions(app PRIVATE WARPS=3 LABEL="a b")
target_compile_options(app PRIVATE -Wall $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wextra,-fPIC>)
""",
    "meson.build": """project('demo', 'cpp', 'cuda')
executable('app', 'src/k.cu', 'src/host.cpp', include_directories: 'inc dir',
           cuda_args: ['-arch=sm_90', '-DWARPS=3', '-DLABEL="a b"'])
""",
}
FLAGS = ["-arch=sm_90", "-I../inc dir", "-DWARPS=3", '-DLABEL="a b"']
KERNEL = "__global__ void k(int *p) { *p = 1; }\nvoid go(int *p) { k<<<1, 64>>>(p); }\n"


def read_blocks(*args, **options):
    return {
        (row["arch"], row["threads"], row["launch_site"])
        for row in kernels("report", *args, **options)
    }


def write_database(folder, **entry):
    (folder / "build").mkdir(exist_ok=True)
    entry = {"directory": str(folder / "build"), "file": "../src/k.cu"} | entry
    (folder / "build/compile_commands.json").write_text(json.dumps([entry]))


@pytest.mark.parametrize(
    ("command", "archs"),
    [
        pytest.param(
            ["cmake", "-B", "build", "-G", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"],
            ["sm_80", "sm_90"],
            marks=needs("cmake", "make", "ninja"),
            id=generator,
        )
        for generator in ("Unix Makefiles", "Ninja")
    ]
    + [pytest.param(["meson", "setup", "build"], ["sm_90"], marks=needs("meson"), id="meson")],
)
def test_a_configured_project(tmp_path, command, archs):
    folder = tmp_path / "my project"
    write(folder, FILES)
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    before = snapshot(folder)
    expected = {(arch, 96, "src/k.cu:4") for arch in archs}
    assert read_blocks("build/compile_commands.json", cwd=folder) == expected
    assert read_blocks("build", "--target", "app", "--check", cwd=folder) == expected
    assert snapshot(folder) == before
    assert (
        "no such target" in warpfit("report", "build", "--target", "x", cwd=folder, status=2).stderr
    )


def test_each_way_to_write_a_command(tmp_path):
    write(tmp_path, FILES | {"build/flags.rsp": shlex.join(FLAGS)})
    rest = shlex.join([*FLAGS, "-c", "../src/k.cu"])
    environment, log = watch_nvcc(tmp_path)
    for entry in [
        {"arguments": ["nvcc", *FLAGS, "-c", "-o", "k.o", "../src/k.cu", "-lm", "other.o"]},
        {"command": f"/usr/bin/ccache nvcc {rest} -MD -MF k.d --keep"},
        {"command": f"cd ../src && nvcc {rest} && nvcc -M k.cu"},
        {"command": "nvcc --options-file flags.rsp -x cu -c ../src/k.cu -Werror all-warnings"},
        {"command": "/gone/bin/nvcc @flags.rsp -c ../src/k.cu", "directory": "."},
    ]:
        write_database(tmp_path, **entry)
        assert read_blocks("build", cwd=tmp_path, env=environment) == {
            ("sm_90", 96, "src/k.cu:4")
        }, entry
    assert sorted(path.name for path in (tmp_path / "build").iterdir()) == [
        "compile_commands.json",
        "flags.rsp",
    ]
    assert "k.o" not in log.read_text()


def test_only_what_changed_is_compiled(tmp_path):
    def source(name):
        launch = f"void go_{name}() {{ {name}<<<1, N>>>(); }}"
        return f'#include "{name}.h"\n__global__ void {name}() {{}}\n{launch}\n'

    def read():
        log.write_text("")
        rows = kernels("report", ".", cwd=folder, env=environment)
        compiled = [
            line.split("/")[-1] for line in log.read_text().splitlines() if "--cuda" in line
        ]
        return {get_name(row): row["threads"] for row in rows}, sorted(compiled)

    folder = tmp_path / "project"
    environment, log = watch_nvcc(tmp_path)
    headers = {"inc/a.h": "#define N 32\n", "inc/b.h": "#define N 64\n"}
    make_project(folder, {"a.cu": source("a"), "b.cu": source("b")} | headers, "-Iinc")
    assert read() == ({"a": 32, "b": 64}, ["a.cu", "b.cu"])
    first = warpfit("report", ".", "-f", "json", cwd=folder, env=environment).stdout
    write(folder, headers)
    assert read() == ({"a": 32, "b": 64}, [])
    assert log.read_text() == ""
    write(folder, {"inc/b.h": "#define N 96\n"})
    assert read() == ({"a": 32, "b": 96}, ["b.cu"])
    write(folder, {"a.h": "#define N 128\n"})
    assert read() == ({"a": 128, "b": 96}, ["a.cu"])

    (folder / "a.h").unlink()
    write(folder, headers)
    no_cache = environment | {"XDG_CACHE_HOME": "/dev/null"}
    assert warpfit("report", ".", "-f", "json", cwd=folder, env=no_cache).stdout == first


def test_a_file_that_fails_is_a_gap(tmp_path):
    make_project(
        tmp_path,
        {"good.cu": KERNEL, "bad.cu": "int x = undeclared;\n", "gone.cu": "", "other.cu": ""},
    )
    (tmp_path / "gone.cu").unlink()
    entries = json.loads((tmp_path / "compile_commands.json").read_text())
    entries[-1]["arguments"][0] = "clang++"
    (tmp_path / "compile_commands.json").write_text("\ufeff" + json.dumps(entries))

    report = json.loads(warpfit("report", ".", "-f", "json", cwd=tmp_path).stdout)
    assert [row["threads"] for row in report["kernels"]] == [64]
    gaps = dict(gap.split(": ", 1) for gap in report["gaps"])
    assert '"undeclared" is undefined' in gaps["bad.cu"]
    assert "no such file" in gaps["gone.cu"]
    assert "“clang++”, and only nvcc is supported" in gaps["other.cu"]
    warpfit("report", ".", "--check", cwd=tmp_path, status=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "broken JSON"),
        ('[\n{"directory": "/",\n', "broken JSON"),
        ("{}", "is a JSON array"),
        ("[]", "none of its commands compiles a CUDA file"),
        ('[{"directory": "/", "command": "nvcc k.cu"}]', "entry 1: it has no “file”"),
        ('[{"directory": "/", "file": "k.cu"}]', "no “command” or “arguments”"),
        (
            '[{"directory": "/old/b", "file": "k.cu", "command": "nvcc k.cu"}]',
            "/old/b, which does not exist",
        ),
        (
            '[{"directory": ".", "file": "k.cu", "command": "nvcc \'k.cu"}]',
            "quote that is not closed",
        ),
        ('[{"directory": ".", "file": "k.cu", "command": "nvcc @x.rsp k.cu"}]', "x.rsp is missing"),
        (
            '[{"directory": ".", "file": "k.cu", "command": "nvcc @loop k.cu"}]',
            "more than 64 response files",
        ),
        ('[{"directory": ".", "file": "k.cu", "arguments": []}]', "its command is empty"),
    ],
)
def test_a_database_that_cannot_be_used(tmp_path, text, message):
    write(tmp_path, {"compile_commands.json": text, "k.cu": KERNEL, "loop": "@loop"})
    assert message in warpfit("report", "compile_commands.json", cwd=tmp_path, status=2).stderr


def test_a_copied_project_says_whose_files_are_read(tmp_path):
    make_project(tmp_path / "old", {"k.cu": KERNEL})
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    assert f"its commands are for {tmp_path / 'old'}" in warpfit("report", tmp_path / "new").stderr


def test_a_folder_keeps_its_binaries_if_its_project_cannot_be_compiled(tmp_path):
    shutil.copy(compile_once(KERNEL, "-arch=sm_90", "-c")[0], tmp_path / "k.o")
    make_project(tmp_path, {"host.cpp": ""})
    assert read_blocks(tmp_path) == {("sm_90", None, None)}
    make_project(tmp_path, {"k.cu": KERNEL})
    assert read_blocks(tmp_path, env={"PATH": "/nowhere", "XDG_CACHE_HOME": "/dev/null"}) == {
        ("sm_90", None, None)
    }
    (tmp_path / "k.cu").unlink()
    result = warpfit("report", tmp_path, "--check")
    assert "its binaries are read instead" in result.stderr
    assert "no such file" in result.stderr


@pytest.fixture
def trap(tmp_path):
    """A project with programs that leave a mark if they are run."""
    script = f'#!/bin/sh\ntouch {tmp_path}/ran\nexec {shutil.which("nvcc")} "$@"\n'
    programs = {"build/nvcc": script, "build/g++": script, "build/tool": script}
    write(tmp_path, {"src/k.cu": KERNEL, "build/more": "-ccbin ./g++"} | programs)
    for name in programs:
        (tmp_path / name).chmod(0o755)
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [
        ["./nvcc"],
        ["nvcc", "-ccbin", "./g++"],
        ["nvcc", "--compiler-bindir=."],
        ["nvcc", "-ccbin", "/bin/sh"],
        ["nvcc", "-Xcompiler", "-wrapper,./tool"],
        ["nvcc", "-Xcompiler=-B."],
        ["nvcc", "-Xcompiler", "-fPIC;./tool"],
        ["nvcc", "-Xcompiler", "-fPIC -fplugin=./x.so"],
        ["nvcc", "-forward-unknown-to-host-compiler", "-specs=x"],
        ["nvcc", "-Xcompiler", "-Wp,-MD,x"],
        ["nvcc", "-Xcompiler", "@more"],
        ["nvcc", "-Xptxas", "-v;./tool"],
        ["nvcc", "-Xptxas", "-o,/tmp/x"],
        ["nvcc", "-DA=$(./tool)"],
        ["nvcc", "-DA=`./tool`"],
        ["nvcc", "-DA=1,@more"],
        ["nvcc", "-I$(./tool)"],
        ["nvcc", "-include", 'a";./tool;"'],
        ["nvcc", "-arch=sm_90$(./tool)"],
        ["nvcc", '-diag-suppress=1"', "-DA=;./tool;"],
        ["nvcc", "--options-file", "more"],
        ["nvcc", "--libdevice-directory", "."],
    ],
    ids=" ".join,
)
def test_a_command_that_could_run_a_program_is_asked_about(trap, words):
    write_database(trap, arguments=[*words, "-c", "../src/k.cu"])
    result = warpfit("report", "build", cwd=trap, status=2)
    assert "could run a program" in result.stderr
    assert "--trust" in result.stderr
    assert not (trap / "ran").exists()


def test_trust_runs_the_project_s_own_compiler(trap):
    write_database(trap, command="./nvcc -arch=sm_90 -c ../src/k.cu")
    assert read_blocks("build", "--trust", cwd=trap) == {("sm_90", 64, "src/k.cu:2")}
    (trap / "ran").unlink()
    warpfit("report", "build", cwd=trap, status=2)
    assert not (trap / "ran").exists()


def test_launchers_and_libraries_of_the_project_are_left_alone(trap):
    """nvcc's profile puts the current folder on the search path for libraries."""
    write(trap, {"build/libc.so.6": "not a library"})
    write_database(trap, command="./tool nvcc -arch=sm_90 -c ../src/k.cu && ./tool")
    result = warpfit("report", "build", cwd=trap)
    assert "“./tool” comes before nvcc" in result.stderr
    assert not (trap / "ran").exists()


def test_a_file_s_name_stays_text(tmp_path):
    make_project(tmp_path, {"a';cd ..;touch ran;' &.cu": KERNEL}, '-DA=";touch ran;"')
    (tmp_path / "tmp").mkdir()
    rows = kernels("report", ".", cwd=tmp_path, env=os.environ | {"TMPDIR": "tmp"})
    assert [row["threads"] for row in rows] == [64]
    assert not list(tmp_path.rglob("ran"))


def test_a_pasted_database_is_not_run(trap):
    write_database(trap, command="nvcc -c ../src/k.cu")
    text = (trap / "build/compile_commands.json").read_text()
    assert (
        "open compile_commands.json itself"
        in warpfit("report", "--trust", input=text, status=2).stderr
    )


def test_cancelling_leaves_nothing_behind(tmp_path):
    make_project(tmp_path / "project", {"a.cu": KERNEL, "b.cu": KERNEL})
    environment, log = watch_nvcc(tmp_path)
    (tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        [WARPFIT, "report", tmp_path / "project"],
        env=environment | {"TMPDIR": str(tmp_path / "tmp")},
    ) as process:
        while not log.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert not list((tmp_path / "tmp").iterdir())


HOST_LAUNCH = "void run(void **args) { cudaLaunchKernel((void *)NAME, 1, 512, args, 0, 0); }\n"


@pytest.mark.parametrize(
    ("files", "is_gap"),
    [
        ({"host.cpp": HOST_LAUNCH.replace("NAME", "k")}, True),
        ({"host.cpp": '#include "run.h"\n', "run.h": HOST_LAUNCH.replace("NAME", "k")}, True),
        ({"host.cpp": HOST_LAUNCH.replace("NAME", "other")}, False),
        ({"host.cpp": "int k;\nint main() { return k; }\n"}, False),
    ],
)
def test_a_kernel_that_a_host_file_launches_too_is_a_gap(tmp_path, files, is_gap):
    make_project(tmp_path, {"k.cu": KERNEL + "__global__ void other(int *p) { *p = 2; }\n"} | files)
    result = warpfit("report", ".", "--check", "--threads", "32", cwd=tmp_path, status=int(is_gap))
    assert ("host.cpp: it may launch k," in result.stderr) == is_gap


@pytest.mark.parametrize("top", ["CMakeLists.txt", "meson.build"])
def test_a_top_folder_is_read_through_its_newest_build(tmp_path, top):
    text = "__global__ void k(int *p) { *p = 1; }\nvoid run() { k<<<1, BLOCK>>>(0); }\n"
    write(tmp_path, {top: ""})
    for folder, block, age in [("build", 64, 60), ("out/build/release", 96, 0)]:
        make_project(tmp_path / folder, {"k.cu": text}, f"-DBLOCK={block}")
        os.utime(tmp_path / folder / "compile_commands.json", (time.time() - age,) * 2)
    assert [row["threads"] for row in kernels("report", tmp_path)] == [96]

    (tmp_path / top).unlink()
    assert "no kernel found" in warpfit("report", tmp_path, status=2).stderr
