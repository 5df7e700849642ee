"""tune --build with a real driver, on the scenes of constants.cu."""

import json
import shutil
import subprocess

import pytest
from projects_to_tune import apply, changes, snapshot, variants
from support import USER_PYTHON, needs, needs_gpu, needs_module, warpfit
from tuning import HERE, tunings

pytestmark = [needs_gpu(), needs("nvcc", "make", "patch"), pytest.mark.xdist_group("gpu")]

CMAKE = """\
cmake_minimum_required(VERSION 3.18)
project(tiles CUDA)
add_executable(app constants.cu)
target_compile_definitions(app PRIVATE SCENE=1)
"""


@pytest.fixture(scope="module")
def arch():
    return json.loads(warpfit("list", "devices", "-f", "json").stdout)["devices"][0]["device_arch"]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "p").mkdir()
    shutil.copy(HERE / "constants.cu", tmp_path / "p")
    return tmp_path / "p"


def tune(project, build, *flags, program="./app"):
    before, saved = snapshot(project), project.parent / "tuned.json"
    result = warpfit("tune", "--build", build, *flags, "-o", saved, "--", program, cwd=project)
    print(result.stderr)
    assert snapshot(project) == before and result.stdout == "PASS\n"
    return json.loads(saved.read_text())["source_tuning"]


def tune_scene(project, scene, *varied):
    flags = [f"--vary={values}" for values in varied]
    return tune(project, f"nvcc -arch=native -DSCENE={scene} constants.cu -o app", *flags)


@needs("cmake")
def test_a_cmake_project_gets_a_patch_that_builds_and_passes(project, arch):
    (project / "CMakeLists.txt").write_text(CMAKE)
    configure = ["cmake", "-B", "build", f"-DCMAKE_CUDA_ARCHITECTURES={arch.removeprefix('sm_')}"]
    subprocess.run(configure, cwd=project, check=True, capture_output=True)
    tuning = tune(project, "cmake --build build", program="build/app")
    assert [constant["name"] for constant in tuning["constants"]] == ["TILE", "ROWS"]
    assert tuning["outcome"] == "faster" and tuning["program"]["speedup_low"] > 1.1
    apply(project, tuning["patch"]["diff"])
    subprocess.run(["cmake", "--build", "build"], cwd=project, check=True, capture_output=True)
    assert subprocess.check_output(project / "build" / "app") == b"PASS\n"


@pytest.mark.parametrize("scene", [2, 3], ids=["earlier answer", "zeros"])
def test_equal_output_does_not_hide_skipped_rows(project, scene):
    tuning = tune_scene(project, scene, "TILE=64")
    skipping = variants(tuning)["TILE 16 → 64"]
    assert skipping["speedup"] > 2 and "unwritten" in skipping["detail"]
    assert "TILE" not in "".join(changes(tuning))


@pytest.mark.parametrize(
    ("values", "detail"),
    [("LENGTH=2097152", "input unread"), ("STEPS=64", "less work"), ("REPEATS=2", "2 times")],
)
def test_less_work_is_no_gain(project, values, detail):
    tuning = tune_scene(project, 4, values)
    assert detail in tuning["variants"][0]["detail"]
    assert values.split("=")[0] not in "".join(changes(tuning))


def test_an_edit_is_judged_by_every_instance(project):
    tuning = tune_scene(project, 5, "THREADS=128")
    assert tuning["variants"][0]["speedup"] < 1 and tuning["variants"][0]["result"] == "identical"
    assert "THREADS" not in "".join(changes(tuning))


def test_a_gain_of_the_replay_alone_is_dropped(project):
    tuning = tune_scene(project, 6, "UNUSED=1")
    (item,) = tuning["patch"]["items"]
    assert "did not survive the rebuild" in item["left_out"] and not tuning["patch"]["diff"]


def test_the_luckiest_of_many_is_dropped(project):
    tuning = tune_scene(project, 7, "UNUSED=" + ",".join(map(str, range(2, 10))))
    assert len(tuning["variants"]) >= 8 and not tuning["patch"]["diff"]


def test_the_block_of_the_replay_is_written_at_its_site(project):
    tuning = tune_scene(project, 8)
    assert tuning["outcome"] == "faster" and tuning["program"]["speedup_low"] > 2
    assert "\n+    scale<<<(n + " in tuning["patch"]["diff"]


@needs_module("torch")
def test_no_time_goes_to_the_kernels_of_pytorch(tmp_path):
    script = (
        "import torch; a = torch.rand(999, 999, device='cuda'); (a @ a).softmax(1).sum().item()"
    )
    result = warpfit("tune", "-o", tmp_path / "t.json", "--", USER_PYTHON, "-c", script)
    saved = json.loads((tmp_path / "t.json").read_text())
    assert len(saved["kernels"]) >= 4 and not tunings(saved)
    assert "every kernel is a library's" in result.stderr and "lineinfo" not in result.stderr
