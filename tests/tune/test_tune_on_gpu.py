"""tune with a real driver, on the kernels of traps.cu and of real frameworks."""

import json
import subprocess

import pytest
from support import EXAMPLES, USER_PYTHON, kernels, needs, needs_gpu, needs_module, warpfit
from tuning import HERE, build, keeps_launch, threads, total_threads, tunings
from tuning import tune_on_gpu as tune

pytestmark = [needs_gpu(), needs("nvcc", "ptxas"), pytest.mark.xdist_group("gpu")]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    devices = json.loads(warpfit("list", "devices", "-f", "json").stdout)["devices"]
    return build(tmp_path_factory.mktemp("traps"), "-arch", devices[0]["device_arch"])


@pytest.fixture(scope="module")
def traps(program):
    return tune(program.parent, "--", program, "traps")


@pytest.fixture(scope="module")
def gains(program):
    return tune(program.parent, "--", program, "gains")


@pytest.fixture(scope="module")
def places(program):
    return tune(program.parent, "--", program, "places")


@pytest.mark.parametrize(
    "name",
    [
        "constant_size",
        "size_argument",
        "early_answer",
        "serial_maximum",
        "partial_sums",
        "small_array",
        "one_warp",
        "two_warps",
    ],
)
def test_a_kernel_that_needs_its_launch_keeps_it(traps, name):
    assert traps[name]["outcome"] != "not_tuned" and keeps_launch(traps[name])
    assert not any("PTX" in note for note in traps[name]["notes"])


def test_without_ptx_no_trap_wins_and_a_plain_kernel_does(tmp_path):
    bare = build(tmp_path, "-arch=native")
    found = tune(tmp_path, "--exclude", "fragile", "--", bare, "traps")
    changed = [name for name, t in found.items() if t["edit"] and not keeps_launch(t)]
    assert not changed and len(found) == 10
    plain = tune(tmp_path, "--kernel", "linked", "--", bare, "gains")["linked"]
    assert plain["evidence"] == "tested" and threads(plain["best"]) > 32


def test_the_last_launch_s_answer_hides_no_skipped_work(traps):
    tuning = traps["four_turns"]
    needed = total_threads(tuning["original"])
    short = [variant for variant in tuning["variants"] if total_threads(variant) < needed]
    assert short and {variant["result"] for variant in short} == {"differs"}
    assert tuning["outcome"] == "faster" and total_threads(tuning["best"]) >= needed


def test_without_a_bounds_check_the_threads_stay_the_same(traps):
    tuning = traps["unchecked"]
    assert {total_threads(variant) for variant in tuning["variants"]} == {61443 * 32}
    assert tuning["outcome"] == "faster" and "must be a multiple of 96" in tuning["edit"]


def test_a_fault_and_a_hang_cost_only_their_variants(traps):
    results = {threads(variant): variant["result"] for variant in traps["fragile"]["variants"]}
    assert (results[512], results[1024], results[32]) == ("faulted", "timed_out", "identical")


def test_float_atomics_are_close_and_never_called_identical(gains):
    tuning = gains["float_atomics"]
    others = [variant for variant in tuning["variants"] if threads(variant) != 32]
    assert others and {variant["result"] for variant in others} <= {"close", "differs"}
    assert tuning["original"]["result"] == "close" and 0 < tuning["tolerance"] <= 1e-3


def test_pointers_inside_structures_and_variables_replay(gains):
    assert (gains["linked"]["outcome"], gains["linked"]["best"]["result"]) == (
        "faster",
        "identical",
    )


def test_an_unproved_kernel_that_passes_is_labelled_tested(gains):
    assert gains["histogram"]["evidence"] == "tested"
    assert gains["histogram"]["best"]["grid_rule"] == "per_sm"


@pytest.mark.parametrize("name", ["late_work", "cached", "brief"])
def test_the_replay_takes_as_long_as_the_launches_that_matter(gains, name):
    tuning = gains[name]
    assert tuning["original"]["median_ns"] == pytest.approx(tuning["program_ns"], rel=0.2, abs=700)
    assert name != "late_work" or tuning["program_ns"] > 100000


@pytest.mark.parametrize("name", ["pitched", "managed", "pooled", "mapped", "in_graph"])
def test_each_kind_of_device_memory_is_tuned(places, name):
    assert (places[name]["outcome"], places[name]["evidence"]) == ("faster", "proved")


@pytest.mark.parametrize(
    "name", ["pinned", "small_pinned", "registered", "cooperative", "clustered"]
)
def test_host_memory_and_special_launches_replay(places, name):
    assert places[name]["original"]["result"] == "identical"
    assert not any("host's memory" in warning for warning in places[name]["warnings"])


@pytest.mark.parametrize(("name", "cause"), [("textured", "texture"), ("idle", "changes no")])
def test_what_cannot_be_tuned_says_why(places, name, cause):
    assert places[name]["outcome"] == "not_tuned" and cause in places[name]["reason"]


def test_a_kernel_is_recompiled_with_its_own_flags(tmp_path):
    starved = build(
        tmp_path, "-arch=native", "-lineinfo", "-maxrregcount", "32", "-Xptxas", "-dlcm=cg"
    )
    tuning = tune(tmp_path, "--", starved, "hungry")["hungry"]
    assert tuning["best"]["registers"] > 32 and "__launch_bounds__(256, " in tuning["edit"]


def test_a_kernel_that_is_already_best_never_wins(program, tmp_path):
    first = tune(tmp_path, "--keep", tmp_path / "kept", "--", program, "best")
    runs = [first] + [tune(tmp_path, tmp_path / "kept") for _ in range(9)]
    assert [run["already_best"]["outcome"] for run in runs] == ["no_gain"] * 10


def test_a_shared_gpu_is_reported(program, tmp_path):
    tune(tmp_path, "--keep", tmp_path / "kept", "--", program, "best")
    with subprocess.Popen([program, "busy"], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        tuning = tune(tmp_path, tmp_path / "kept")["already_best"]
        other.kill()
    assert any("Another process" in warning for warning in tuning["warnings"])


@pytest.fixture(scope="module")
def harm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harm")
    return build(folder, "-arch=native", "-lineinfo", source=HERE / "harm.cu")


@pytest.mark.parametrize("scene", ["streams", "processes"])
def test_kernels_that_wait_for_each_other_go_on(harm, tmp_path, scene):
    found = tune(tmp_path, "--", harm, scene)
    assert "given up" in found["await_flag"]["reason"] and found["bump"]["outcome"] == "faster"
    saved = json.loads((tmp_path / "tuned.json").read_text())
    assert sum(row["time_ns"] for row in saved["kernels"]) < 1e9


@pytest.mark.parametrize("scene", ["graphs", "failures"])
def test_stream_captures_are_left_alone_and_recovered_from(harm, tmp_path, scene):
    assert tune(tmp_path, "--kernel", "bump", "--", harm, scene)["bump"]["outcome"] == "faster"


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    return build(folder, "-arch=native", "-lineinfo", source=HERE / "graphs.cu")


@pytest.mark.parametrize("scene", ["destroyed", "updated", "set", "two_streams"])
def test_the_kernels_of_a_graph_are_tuned_and_its_result_stays(graphs, tmp_path, scene):
    found = tune(tmp_path, "--", graphs, scene)
    assert [tuning["outcome"] for tuning in found.values()] == ["faster"] * 4
    assert sum(row["launches"] for row in kernels("report", tmp_path / "tuned.json")) == 2 * 5 * 40


@pytest.mark.parametrize("scene", ["allocating", "disabled"])
def test_a_graph_that_cannot_be_followed_is_left_alone(graphs, tmp_path, scene):
    assert "graph that cannot be captured" in tune(tmp_path, "--", graphs, scene)["last"]["reason"]


def test_no_block_wins_that_skips_a_small_launch(harm, tmp_path):
    assert keeps_launch(tune(tmp_path, "--", harm, "sizes")["bump"])


def test_a_template_gets_one_edit_that_outlasts_an_equal_rebuild(tmp_path):
    app = build(tmp_path, "-arch=native", "-lineinfo", source=EXAMPLES / "app.cu")
    found = tune(tmp_path, "--kernel", "attention", "--", app)
    assert len(found) == 2 and len({tuning["edit"] for tuning in found.values()}) == 1
    assert tunings({"kernels": kernels("report", tmp_path / "tuned.json", app)}) == found


ASSERTING = """
#include <cassert>
extern "C" __global__ void asserting(float *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < n);
  x[i] = i;
}
int main() {
  const int n = 1 << 24;
  float *x;
  cudaMalloc(&x, n * sizeof *x);
  asserting<<<n / 32, 32>>>(x, n);
  return cudaDeviceSynchronize();
}
"""


def test_a_kernel_with_an_assertion_is_tuned(tmp_path):
    (tmp_path / "asserting.cu").write_text(ASSERTING)
    app = build(tmp_path, "-arch=native", "-lineinfo", source=tmp_path / "asserting.cu")
    tuning = tune(tmp_path, "--", app)["asserting"]
    assert tuning["outcome"] == "faster" and threads(tuning["best"]) > 32


@pytest.mark.parametrize(
    "framework",
    [pytest.param(name, marks=needs_module(name)) for name in ("cupy", "torch")],
)
def test_a_kernel_is_tuned_from_python(framework, tmp_path):
    script = [USER_PYTHON, HERE / "frameworks.py", framework]
    script += [tmp_path] if framework == "torch" else []
    tuning = tune(tmp_path, "--kernel", "add_one", "--", *script)["add_one"]
    assert tuning["outcome"] == "faster" and threads(tuning["best"]) > 32
