"""What the tuner finds and refuses on a simulated GPU, whose times kernels.h states."""

import shutil

import pytest
from tuning import (
    NEEDS_SIMULATION,
    Simulation,
    keeps_launch,
    launch_of,
    threads,
    total_threads,
    tunings,
)

pytestmark = NEEDS_SIMULATION


def results(tuning):
    return {
        threads(variant): variant
        for variant in tuning["variants"]
        if variant["launch_bounds"] is None and variant["carveout_percent"] is None
    }


def test_a_free_kernel_gets_the_best_block_and_nothing_else(sim, tmp_path):
    tuning = sim.tune(tmp_path, "scale n=16000")
    best = tuning["best"]
    assert (tuning["outcome"], tuning["evidence"], best["result"]) == (
        "faster",
        "tested",
        "identical",
    )
    assert launch_of(best) == ("63x1", "256x1")
    assert (best["launch_bounds"], best["carveout_percent"]) == (None, None)
    assert tuning["speedup"] == pytest.approx((18000 + 40 * 500) / (18000 + 40 * 63), abs=1e-3)
    assert tuning["edit"].endswith("scale<<<(n + 255) / 256, 256>>>(...);")


def test_only_the_same_total_of_threads_is_proved(sim, tmp_path):
    tuning = sim.tune(tmp_path, "scale n=16384")
    assert (tuning["evidence"], tuning["best"]["grid_rule"]) == ("proved", "divided")
    assert total_threads(tuning["best"]) == total_threads(tuning["original"])
    assert "It must be a multiple of 256" in tuning["edit"]
    assert tuning["edit"].endswith("scale<<<(n + 255) / 256, 256>>>(...);")


def test_noise_makes_no_winner(sim, tmp_path):
    sim.tune(tmp_path, "flat n=1024", "--keep", tmp_path / "kept")
    for _ in range(10):
        saved, _ = sim.run(tmp_path, tmp_path / "kept", variables={"SIM_NOISE": 8})
        tuning = tunings(saved)["flat"]
        assert (tuning["outcome"], tuning["edit"]) == ("no_gain", None)
        assert tuning["best"] == tuning["original"]


def test_a_gain_shows_through_noise_with_its_interval(sim, tmp_path):
    tuning = sim.tune(tmp_path, "scale", variables={"SIM_NOISE": 5})
    assert 1.7 < tuning["speedup_low"] < tuning["speedup"] < tuning["speedup_high"] < 2


def test_without_a_bounds_check_the_threads_stay_the_same(sim, tmp_path):
    tuning = sim.tune(tmp_path, "unchecked n=12384")
    assert {total_threads(variant) for variant in tuning["variants"]} == {12384}
    assert "multiple of 96" in tuning["edit"] and "<<<n / 96, 96>>>" in tuning["edit"]


@pytest.mark.parametrize("name", ["strided", "synced"])
def test_a_grid_stride_loop_gets_blocks_per_sm(sim, tmp_path, name):
    tuning = sim.tune(tmp_path, name)
    best = tuning["best"]
    assert (tuning["evidence"], best["grid_rule"]) == ("tested", "per_sm")
    assert best["grid_shape"] == f"{4 * best['grid_per_sm']}x1"
    assert f"<<<{best['grid_per_sm']} * sm_count, 256>>>" in tuning["edit"]


def test_zeros_hide_no_skipped_work(sim, tmp_path):
    tuning = sim.tune(tmp_path, "two_turns sparse grid=256")
    short = [variant for variant in tuning["variants"] if total_threads(variant) < 8192]
    assert short and {(v["result"], v["median_ns"]) for v in short} == {("differs", None)}
    assert total_threads(tuning["best"]) >= 8192


@pytest.mark.parametrize(
    "launch",
    [
        "size_argument sparse block=64",
        "size_argument block=64 count=3",
        "early_answer block=64",
        "serial_maximum sparse grid=1 block=1",
        "strided grid=1 block=1",
        "strided grid=1 block=32",
    ],
)
def test_a_kernel_that_needs_its_launch_keeps_it(sim, tmp_path, launch):
    tuning = sim.tune(tmp_path, launch)
    assert tuning["outcome"] == "no_gain" and keeps_launch(tuning)
    assert all(
        v["result"] == "differs"
        for v in tuning["variants"]
        if launch_of(v) != launch_of(tuning["best"])
    )


def test_a_repeated_launch_is_poisoned_and_typical(sim, tmp_path):
    tuning = sim.tune(tmp_path, "scale count=2000 small=1000 n=4096")
    assert tuning["program_ns"] == tuning["original"]["median_ns"] == 2000 + 4096 + 40 * 128
    assert tuning["outcome"] == "faster"


def test_a_fault_a_hang_and_a_stray_write_cost_only_their_variants(sim, tmp_path):
    tuning = sim.tune(tmp_path, "fragile")
    found = results(tuning)
    assert [found[size]["result"] for size in (128, 512, 256)] == [
        "faulted",
        "timed_out",
        "differs",
    ]
    assert "outside its allocations" in found[256]["detail"]
    assert (threads(tuning["best"]), tuning["evidence"]) == (64, "tested")


def test_pointers_inside_data_stay_valid(sim, tmp_path):
    assert sim.tune(tmp_path, "indirect")["outcome"] == "faster"


def test_an_original_that_varies_brings_its_own_tolerance(sim, tmp_path):
    tuning = sim.tune(tmp_path, "sums")
    assert tuning["outcome"] == "faster" and 0 < tuning["tolerance"] <= 1e-4


def test_rounding_differs_unless_the_user_allows_it(sim, tmp_path):
    saved, result = sim.run(tmp_path, "--", *sim.command("rounding"))
    strict = tunings(saved)["rounding"]
    miss = strict["near_miss"]
    assert keeps_launch(strict) and (threads(miss["variant"]), miss["tolerance"]) == (256, 1e-5)
    assert miss["difference"] == pytest.approx((256 - 32) * 1e-8, rel=0.1)
    text = " ".join(result.stderr.split())
    assert f"block 32 → 256 it is {miss['speedup']:.2f}× as fast" in text
    assert f"none, but {miss['speedup']:.2f}× with a tolerance of 1e-05" in text
    assert "1e-05 would accept that. Give it with --tolerance." in text
    allowed = sim.tune(tmp_path, "rounding", "--tolerance", "1e-5")
    assert allowed["near_miss"] is None and allowed["speedup"] == miss["speedup"]
    assert (threads(allowed["best"]), allowed["best"]["result"]) == (256, "close")
    assert allowed["tolerance"] == 1e-5 and "within 1e-05" in allowed["reason"]


@pytest.mark.parametrize(
    ("launch", "cause"),
    [
        ("racy", "does not give what the program got"),
        ("idle", "changes no memory"),
        ("scale graph", "runs in a graph"),
        ("scale device=1", "another GPU"),
    ],
)
def test_what_cannot_be_tuned_says_why(sim, tmp_path, launch, cause):
    tuning = sim.tune(tmp_path, launch)
    assert (tuning["outcome"], tuning["edit"]) == ("not_tuned", None) and cause in tuning["reason"]


def test_the_cache_is_as_the_program_had_it(sim, tmp_path):
    tuning = sim.tune(tmp_path, "scale cold")
    assert tuning["original"]["median_ns"] == tuning["program_ns"] and not tuning["warnings"]


@pytest.mark.parametrize(
    ("launch", "variables", "warning"),
    [
        ("scale slowdown=5", {}, "in the program and"),
        ("scale", {"SIM_SHARED": 1}, "Another process"),
    ],
)
def test_doubtful_times_get_a_warning(sim, tmp_path, launch, variables, warning):
    (found,) = sim.tune(tmp_path, launch, variables=variables)["warnings"]
    assert warning in found


def test_a_starved_fixed_kernel_gets_more_registers(tmp_path):
    starved = Simulation(tmp_path, "-maxrregcount", "32")
    tuning = starved.tune(tmp_path, "hungry block=256 n=1024")
    assert {launch_of(variant) for variant in tuning["variants"]} == {("4x1", "256x1")}
    assert tuning["best"]["registers"] >= 64 and not tuning["best"]["smem_spilling"]
    assert "__global__ void __launch_bounds__(256, " in tuning["edit"]


def test_a_register_cap_is_found_without_a_record_of_the_flags(tmp_path):
    """As before CUDA 13."""
    starved = Simulation(tmp_path, "-maxrregcount", "32")
    cubin = tmp_path / "cubin"
    cubin.write_bytes(cubin.read_bytes().replace(b"-maxrregcount 32", b" " * 16))
    assert starved.tune(tmp_path, "hungry block=256 n=1024")["best"]["registers"] >= 64


def test_a_control_that_is_faster_stops_recompiling(tmp_path):
    """These flags are not passed on, so the PTX alone gives more registers."""
    starved = Simulation(tmp_path, "-Xptxas", "-maxntid=256,-minnctapersm=8")
    tuning = starved.tune(tmp_path, "hungry block=256 n=1024")
    assert tuning["outcome"] == "no_gain"
    assert any("runs at another speed" in note for note in tuning["notes"])


def test_a_bound_leaves_room_for_larger_launches(sim, tmp_path):
    launches = sim.command("hungry block=128 n=1024 grid=4 count=9", "hungry block=256 n=1024")
    tuning = tunings(sim.run(tmp_path, "--", *launches)[0])["hungry"]
    assert {v["launch_bounds"][0] for v in tuning["variants"] if v["launch_bounds"]} == {256}


def test_without_a_compiler_the_rest_is_tuned(sim, tmp_path):
    (tmp_path / "cat").symlink_to(shutil.which("cat"))
    tuning = sim.tune(tmp_path, "scale count=2", variables={"PATH": tmp_path})
    assert tuning["outcome"] == "faster" and "ptxas is not on the PATH" in tuning["notes"][0]


def test_without_ptx_a_size_changes_only_where_a_test_can_fail(tmp_path):
    bare = Simulation(tmp_path, has_ptx=False)
    traps = ["size_argument block=64", "strided sparse", "synced", "early_answer block=64"]
    saved, _ = bare.run(tmp_path, "--", *bare.command("scale count=3", *traps))
    found = tunings(saved)
    plain = found.pop("scale")
    assert (plain["evidence"], threads(plain["best"])) == ("tested", 256)
    assert any("holds no PTX" in note for note in plain["notes"])
    assert len(found) == len(traps)
    for tuning in found.values():
        assert {launch_of(variant) for variant in tuning["variants"]} == {
            launch_of(tuning["original"])
        }


def test_the_ptx_inside_a_cubin_serves_too(tmp_path):
    lined = Simulation(tmp_path, "-lineinfo", has_ptx=False)
    assert lined.tune(tmp_path, "synced count=2")["best"]["grid_rule"] == "per_sm"
