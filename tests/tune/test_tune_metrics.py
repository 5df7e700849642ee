"""The measured curve and the diagnosis, on the simulated GPU of four SMs."""

import json

import pytest
from support import compile_once, warpfit
from tuning import HERE, NEEDS_SIMULATION, assemble, print_footprint, tunings

pytestmark = NEEDS_SIMULATION


def curve(tuning):
    return [(point["blocks_per_sm"], point["median_ns"]) for point in tuning["metrics"]["curve"]]


def words(text):
    return " ".join(text.split())


def test_the_curve_of_a_kernel_that_waits_is_that_of_its_waves(sim, tmp_path):
    tuning = sim.tune(tmp_path, f"waiting block=256 n={4 * 24 * 256}")
    assert curve(tuning) == [(8, 300000), (6, 400000), (4, 600000)]
    assert (tuning["metrics"]["trend"], tuning["bottleneck"]) == ("rising", "latency")
    assert "still rising at 100% occupancy" in tuning["diagnosis"]


@pytest.mark.parametrize(
    ("blocks", "bottleneck", "headroom"),
    [(2, "small_grid", 16), (8, "small_grid", 4), (40, "last_wave", 1.6), (64, "latency", None)],
)
def test_a_grid_that_leaves_room_is_named(sim, tmp_path, blocks, bottleneck, headroom):
    tuning = sim.tune(tmp_path, f"waiting block=256 n={blocks * 256}")
    assert tuning["bottleneck"] == bottleneck
    assert headroom is None or tuning["headroom"] == headroom


def test_a_flat_curve_gives_the_registers_that_a_kernel_can_afford(sim, tmp_path):
    saved, result = sim.run(tmp_path, "--", *sim.command("flat block=512 n=65536"))
    metrics = tunings(saved)["flat"]["metrics"]
    assert (metrics["trend"], metrics["flat_from_blocks"]) == ("flat", 1)
    said = "It is as fast at 25% occupancy as at 100%, so it can afford 128 registers."
    assert said in words(result.stderr)
    told = words(warpfit("report", tmp_path / "tuned.json", "--kernel", "flat").stdout)
    assert told.count(said) == 1 and "loses no speed up to 128 registers" in told


def test_a_flat_curve_spares_the_search_its_tighter_caps(sim, tmp_path):
    tuning = sim.tune(tmp_path, "hungry block=256")
    assert tuning["metrics"]["trend"] == "flat" and tuning["variants"]
    own = tuning["original"]["occupancy_percent"]
    assert all(variant["occupancy_percent"] <= own for variant in tuning["variants"])


def test_bandwidth_is_the_footprint_over_the_time_against_a_copy(sim, tmp_path):
    """It reads and writes n floats, and reads one more. The copy moves 40 bytes in a ns."""
    tuning = sim.tune(tmp_path, "flat block=256 n=262144")
    metrics = tuning["metrics"]
    assert (metrics["moved_bytes"], metrics["fits_l2"]) == (8 * 262144 + 4, False)
    assert metrics["bandwidth_percent"] == pytest.approx(100 * 8 * 262144 / 40 / 50000, abs=0.1)
    assert (
        tuning["bottleneck"] == "memory_bandwidth" and "at least 41.9 GB/s" in tuning["diagnosis"]
    )


def test_a_saved_result_tells_and_keeps_it_all(sim, tmp_path):
    saved, result = sim.run(tmp_path, "--", *sim.command("rounding", "waiting block=256", "scale"))
    again = json.loads(warpfit("report", tmp_path / "tuned.json", "-f", "json").stdout)
    assert tunings(again) == tunings(saved) and all(t["diagnosis"] for t in tunings(saved).values())
    told = words(warpfit("report", tmp_path / "tuned.json").stdout)
    assert words(result.stderr[result.stderr.index("In program") :]) in told


@pytest.mark.parametrize(
    ("name", "traits"),
    [
        ("by_shuffles", "block_size scales warps"),
        ("rows_along_x", "rows_x"),
        ("rows_along_y", "rows_y"),
        ("rows_of_warps", "block_size scales warps"),
        ("by_tree", "block_size scales"),
    ],
)
def test_kernels_that_work_in_teams_are_told_apart(tmp_path, name, traits):
    ptx, _ = compile_once(HERE / "teams.cu", "-arch=sm_90", "-ptx")
    assert print_footprint(ptx, name, "traits").split() == traits.split()
    assemble(tmp_path, print_footprint(ptx, name))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("by_columns", "The scattered line"),
        ("contending", "atomicAdd"),
        ("bank_conflicts", "= in[i]"),
    ],
)
def test_the_meter_compiles_and_knows_the_user_s_lines(tmp_path, name, code):
    source = HERE / "bottlenecks.cu"
    cubin, _ = compile_once(source, "-arch=sm_90", "-cubin", "-lineinfo")
    ptx = print_footprint(cubin, name, "meter")
    [line] = [i for i, text in enumerate(source.read_text().splitlines(), 1) if code in text]
    assert f"// line bottlenecks.cu:{line}\n" in ptx
    assemble(tmp_path, ptx)


def test_a_shared_address_may_be_in_a_register_of_any_name(tmp_path):
    (tmp_path / "k.ptx").write_text(
        ".version 8.0\n.target sm_90\n.address_size 64\n.entry k ()\n{\n"
        ".shared .align 4 .b8 words[8]; .reg .b32 place, ret;\n"
        "mov.u32 place, words; ld.shared.b32 ret, [place+4]; st.shared.b32 [words], ret; ret;\n}\n"
    )
    assemble(tmp_path, print_footprint(tmp_path / "k.ptx", "k"))
