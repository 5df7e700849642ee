"""The installed CMake package, in a project that is really built."""

import json
import re
import shutil
import subprocess

import pytest
from support import EXAMPLES, ROOT, needs

pytestmark = needs("cmake", "nvcc", "make", "ninja")

SOURCE = """
__global__ void __launch_bounds__(128) bounded(float *x) { x[threadIdx.x] *= 2; }
__global__ void tiled(float *x)
{ __shared__ float t[TILE]; t[threadIdx.x] = *x; __syncthreads(); *x = t[1]; }
"""
START = """cmake_minimum_required(VERSION 3.20)
set(CMAKE_CUDA_ARCHITECTURES 86)
project(demo CUDA)
find_package(Warpfit 0.1 REQUIRED)
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my project"
    folder.mkdir()
    return folder


def cmake(project, *args, error=None):
    result = subprocess.run(["cmake", *args], cwd=project, capture_output=True, text=True)
    output = " ".join((result.stdout + result.stderr).split())
    assert (result.returncode == 0) == (error is None), output
    assert (error or "") in output


def configure(project, prefix, text, generator="Ninja", error=None):
    (project / "CMakeLists.txt").write_text(text)
    cmake(project, "-B", "b", "-G", generator, f"-DCMAKE_PREFIX_PATH={prefix}", error=error)


def test_the_manual_s_recipe(project, prefix):
    page = (ROOT / "docs/cmake-and-ci.md").read_text()
    (recipe,) = re.findall(r"^```cmake\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    shutil.copytree(EXAMPLES, project, dirs_exist_ok=True)
    configure(project, prefix, recipe)
    cmake(project, "--build", "b")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_check_follows_the_code_and_its_files(project, prefix, generator):
    (project / "k.cu").write_text(SOURCE.replace("TILE", "256"))
    (project / "sizes.csv").write_text("name,threads\ntiled,256\n")
    (project / "policy.csv").write_text("name,max_stack,reason\n*,0,Why.\n")
    text = """add_library(k SHARED k.cu)
warpfit_check(TARGET k LAUNCHES sizes.csv POLICY policy.csv BASELINE base.json NO_SPILLS
  REPORT k.sarif)
"""
    configure(project, prefix, START + text, generator)
    cmake(project, "--build", "b", "--target", "k_warpfit_baseline")
    assert {row["file"] for row in json.loads((project / "base.json").read_text())["kernels"]} == {
        "libk.so"
    }
    assert str(project) not in (project / "base.json").read_text()
    cmake(project, "--build", "b")

    (project / "sizes.csv").write_text("name,threads\n*,256\n")
    for _ in range(2):
        cmake(project, "--build", "b", error="launch bound of 128")

    (project / "sizes.csv").write_text("name,threads\ntiled,256\n")
    (project / "k.cu").write_text(SOURCE.replace("TILE", "12000"))
    cmake(project, "--build", "b", error="tiled on sm_86: It regressed")
    assert "check/regression" in (project / "b/k.sarif").read_text()

    (project / "policy.csv").write_text("name,waive,reason\ntiled,regression,Timed.\n")
    cmake(project, "--build", "b")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_the_check_knows_the_launches_of_the_source(project, prefix, generator):
    launch = "void go(float *x) { bounded<<<1, BLOCK>>>(x); }\n"
    (project / "k.cu").write_text(SOURCE.replace("TILE", "256") + launch)
    text = """add_library(k STATIC k.cu)
target_compile_definitions(k PRIVATE BLOCK=256)
warpfit_check(k NO_SOURCE)
warpfit_check(k)
"""
    configure(project, prefix, START + text, generator)
    cmake(project, "--build", "b", "--target", "k_warpfit")
    cmake(project, "--build", "b", error="launch bound of 128")


def test_objects_and_several_checks_of_one_target(project, prefix):
    (project / "k.cu").write_text(SOURCE.replace("TILE", "12000"))
    text = """add_library(k OBJECT k.cu)
warpfit_check(k GPU "rtx 3090")
warpfit_check(k KERNELS "til*" THREADS 32 MIN_OCCUPANCY 50)
"""
    configure(project, prefix, START + text)
    cmake(project, "--build", "b", "--target", "k_warpfit")
    cmake(project, "--build", "b", error="is below 50%")


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("TARGET nothing", 'no target "nothing"'),
        ("k NO_SPILL", "unknown arguments: NO_SPILL"),
        ("k POLICY", "no value follows POLICY"),
        ("k REQUIRE_ALL", "needs a BASELINE"),
        ("k", "not built into one file"),
    ],
)
def test_a_mistake_stops_the_configuration(project, prefix, call, error):
    text = START.replace("CUDA)", "NONE)") + f"add_library(k INTERFACE)\nwarpfit_check({call})\n"
    configure(project, prefix, text, error=error)
