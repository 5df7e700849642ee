"""What tune says of the kernels of bottlenecks.cu, and finds for those of teams.cu."""

import json
import shutil

import pytest
from support import needs, needs_gpu, warpfit
from tuning import HERE, build, keeps_launch, threads, tune_on_gpu

pytestmark = [needs_gpu(), needs("nvcc", "ptxas"), pytest.mark.xdist_group("gpu")]


def tune_source(folder, name, *flags):
    program = build(folder, "-arch=native", "-lineinfo", source=HERE / name)
    return tune_on_gpu(folder, *flags, "--", program)


@pytest.fixture(scope="module")
def bottlenecks(tmp_path_factory):
    return tune_source(tmp_path_factory.mktemp("bottlenecks"), "bottlenecks.cu")


@pytest.fixture(scope="module")
def teams(tmp_path_factory):
    return tune_source(tmp_path_factory.mktemp("teams"), "teams.cu")


@pytest.mark.parametrize(
    ("name", "bottleneck"),
    [
        ("large_copy", "memory_bandwidth"),
        ("interleaved", "memory_bandwidth"),
        ("in_cache", "l2_bandwidth"),
        ("tiny_copy", "launch_overhead"),
        ("many_blocks", "block_dispatch"),
        ("by_columns", "scattered_access"),
        ("few_blocks", "small_grid"),
        ("part_of_a_wave", "small_grid"),
        ("thin_last_wave", "last_wave"),
        ("uneven_load", "last_wave"),
        ("whole_waves", "latency"),
        ("short_of_shared", "occupancy"),
        ("crowded", "too_many_warps"),
        ("multiplying", "instructions"),
        ("in_doubles", "double_precision"),
        ("taking_roots", "special_functions"),
        ("reading_shared", "shared_memory"),
        ("bank_conflicts", "shared_memory"),
        ("contending", "atomics"),
        ("alone_on_its_sm", "unknown"),
    ],
)
def test_each_kernel_gets_the_bottleneck_that_it_was_built_with(bottlenecks, name, bottleneck):
    assert bottlenecks[name]["bottleneck"] == bottleneck


def test_an_sm_really_holds_as_many_blocks_as_the_curve_says(bottlenecks):
    """Each of an SM's 12 blocks waits for 40 µs."""
    curve = bottlenecks["short_of_shared"]["metrics"]["curve"]
    assert [point["blocks_per_sm"] for point in curve] == [3, 2, 1]
    assert [point["median_ns"] for point in curve] == pytest.approx([160e3, 240e3, 480e3], rel=0.05)


def test_scattered_access_comes_with_its_share_and_its_line(bottlenecks):
    """A warp's load takes 32 sectors and its store 4, where 8 would do."""
    lines = (HERE / "bottlenecks.cu").read_text().splitlines()
    [line] = [i for i, text in enumerate(lines, 1) if "The scattered line" in text]
    tuning = bottlenecks["by_columns"]
    assert tuning["metrics"]["sector_percent"] == pytest.approx(100 * 8 / 36, abs=0.1)
    assert f"bottlenecks.cu:{line}," in tuning["diagnosis"]


def test_the_bytes_are_those_that_a_kernel_reads_and_writes(bottlenecks):
    assert bottlenecks["interleaved"]["metrics"]["moved_bytes"] == 16 << 24


@pytest.mark.parametrize(
    "name",
    ["by_shuffles", "by_tree", "rows_along_x", "rows_along_y", "rows_of_warps", "with_a_table"],
)
def test_threads_that_work_together_get_a_larger_block(teams, name):
    tuning = teams[name]
    assert (tuning["evidence"], tuning["best"]["result"]) == ("tested", "identical")
    assert threads(tuning["best"]) >= 128


def test_dynamic_shared_memory_grows_only_if_it_is_for_the_threads(teams):
    tree = teams["by_tree"]
    assert tree["best"]["dynamic_smem"] == 4 * threads(tree["best"])
    assert f"shared_bytes * {threads(tree['best']) // 32}>>>" in tree["edit"]
    assert {variant["dynamic_smem"] for variant in teams["with_a_table"]["variants"]} == {256}


def test_any_block_may_write_the_shared_memory_that_the_original_does(teams):
    variants = teams["with_a_long_table"]["variants"]
    assert {(32, "identical"), (64, "identical")} <= {(threads(v), v["result"]) for v in variants}


def test_no_block_overruns_one_shared_array_into_another(teams):
    assert threads(teams["into_its_neighbour"]["best"]) <= 64


def test_the_tolerance_that_is_named_gives_the_gain_that_is_named(teams, tmp_path):
    miss = teams["softmax"]["near_miss"]
    assert keeps_launch(teams["softmax"]) and miss["tolerance"] <= 1e-5
    flags = ["--kernel", "softmax", "--tolerance", miss["tolerance"]]
    allowed = tune_source(tmp_path, "teams.cu", *flags)["softmax"]
    assert allowed["speedup"] == pytest.approx(miss["speedup"], rel=0.05)


def test_a_patch_scales_shared_memory_and_rows(tmp_path):
    for name in ("teams.cu", "scene.h"):
        shutil.copy(HERE / name, tmp_path)
    flags = ["--kernel", "by_tree", "--kernel", "rows_along_x", "-o", "tuned.json"]
    command = "nvcc -arch=native -lineinfo teams.cu -o app"
    warpfit("tune", "--build", command, *flags, "--", "./app", cwd=tmp_path)
    tuning = json.loads((tmp_path / "tuned.json").read_text())["source_tuning"]
    print(json.dumps(tuning, indent=1))
    assert tuning["outcome"] == "faster" and "32 * sizeof (unsigned) * " in json.dumps(tuning)
