"""A saved tuning as an input. The results are from real GPUs, for kernels of traps.cu."""

import json

import jsonschema
import pytest
from released import narrowed
from support import EXAMPLES, ROOT, compile_once, kernels, needs, warpfit
from tuning import HERE, assemble, print_footprint, tunings

TUNED = ROOT / "tests" / "data" / "tunings" / "gains.json"
STARVED = TUNED.with_name("hungry.json")


def by_name(rows):
    return {row["name"]: row for row in rows}


@pytest.mark.parametrize("path", [TUNED, STARVED], ids=lambda path: path.name)
def test_it_fits_the_schema_and_survives_csv(path, tmp_path):
    saved = json.loads(path.read_text())
    jsonschema.validate(saved, json.loads((ROOT / "data" / "report.schema.json").read_text()))
    result = warpfit("report", path, "-o", tmp_path / "tuned.csv")
    assert "warning" not in result.stderr
    read = tunings({"kernels": kernels("report", tmp_path / "tuned.csv")})
    assert narrowed(read, tunings(saved)) == tunings(saved)


def test_the_recommended_size_is_the_measured_one():
    rows = by_name(kernels("report", TUNED))
    best = rows["histogram"]["tuning"]["best"]
    assert rows["histogram"]["size_basis"] == "measured"
    assert f"{rows['histogram']['recommended_threads']}x1" == best["block_shape"]
    assert (rows["late_work"]["size_basis"], rows["late_work"]["recommended_threads"]) == (
        "measured",
        256,
    )


def test_a_timing_says_nothing_of_another_architecture():
    row = by_name(kernels("report", TUNED, "--arch", "sm_120"))["histogram"]
    assert (row["size_basis"], row["recommended_threads"]) == ("stated", 256)


@needs("nvcc")
def test_the_header_has_sizes_grids_and_bounds_that_compile(tmp_path):
    warpfit("report", TUNED, STARVED, "-o", tmp_path / "sizes.h")
    best = {
        name: t["best"]
        for path in (TUNED, STARVED)
        for name, t in tunings(json.loads(path.read_text())).items()
    }
    block = int(best["linked"]["block_shape"].split("x")[0])
    (tmp_path / "use.cu").write_text(f"""
        #include "sizes.h"
        static_assert (WARPFIT_LINKED_THREADS == {block} && WARPFIT_LINKED_BLOCK_X == {block});
        static_assert (WARPFIT_LINKED_GRID_X_FOR (1 << 22) == (1 << 22) / {block});
        static_assert (WARPFIT_HISTOGRAM_GRID_PER_SM * 132 == WARPFIT_HISTOGRAM_GRID_X);
        __global__ void WARPFIT_HUNGRY_LAUNCH_BOUNDS hungry () {{}}
    """)
    (row,) = kernels("report", tmp_path / "use.cu", "--arch", "sm_90")
    assert row["max_threads"] == best["hungry"]["launch_bounds"][0]
    assert "tested on one input only" in (tmp_path / "sizes.h").read_text()


def test_the_text_shows_the_edit_and_no_untimed_guess():
    text = warpfit("report", STARVED).stdout
    assert "__global__ void __launch_bounds__(256, " in text and "Try " not in text


@pytest.mark.parametrize(
    ("key", "value"), [("outcome", "great"), ("best", None), ("speedup", 0), ("evidence", None)]
)
def test_a_damaged_tuning_is_refused(key, value):
    saved = json.loads(STARVED.read_text())
    saved["kernels"][0]["tuning"][key] = value
    assert "kernel 1: tuning: " in warpfit("report", input=json.dumps(saved), status=2).stderr


@needs("nvcc", "ptxas")
@pytest.mark.parametrize(
    ("name", "traits"),
    [
        ("constant_size", "single block_size grid_size"),
        ("serial_maximum", "single block_size grid_size scales"),
        ("partial_sums", "single block_size grid_size"),
        ("four_turns", "single block_size grid_size scales"),
        ("early_answer", "block_size grid_size"),
        ("textured", "single textures block_size scales"),
    ],
)
def test_a_kernel_is_read_alone_and_its_recording_twin_compiles(tmp_path, name, traits):
    ptx, _ = compile_once(HERE / "traps.cu", "-arch=sm_90", "-ptx")
    assert print_footprint(ptx, name, "traits").split() == traits.split()
    assemble(tmp_path, print_footprint(ptx, name))


def test_a_refused_launch_does_not_hide_the_tuning_from_the_header():
    saved = json.loads((EXAMPLES / "tuned.json").read_text())
    expected = warpfit("report", "-f", "header", input=json.dumps(saved)).stdout
    refusal = {"refused_launches": 1, "driver_error": 9, "refusal_cause": "threads_per_block"}
    launch = {"threads": 2048, "block_shape": None, "tuning": None, "launches": 0, "time_ns": None}
    saved["kernels"].append(saved["kernels"][0] | refusal | launch | {"time_percent": None})
    header = warpfit("report", "-f", "header", input=json.dumps(saved)).stdout
    assert "WARPFIT_DIFFUSE_BLOCK_X" in header
    assert header == expected


BOTTLENECKS = ROOT / "tests" / "data" / "tunings" / "bottlenecks.json"


@pytest.mark.parametrize(("bottleneck", "is_advised"), [("occupancy", True), ("latency", False)])
def test_the_next_step_is_advised_only_where_occupancy_was_measured_to_matter(
    bottleneck, is_advised
):
    saved = BOTTLENECKS.read_text().replace('"occupancy"', f'"{bottleneck}"')
    told = warpfit("report", "--kernel", "short_of_shared", input=saved).stdout
    assert ("To hold 4 (50% occupancy) needs" in told) == is_advised


@pytest.mark.parametrize(
    "damage",
    [
        {"curve": 3, "busy_percent": []},
        {"curve": [{"blocks_per_sm": 1}] * 99, "trend": "flat", "flat_from_blocks": 99},
        {"moved_bytes": -1, "copy_ns": 0, "trend": "odd"},
    ],
)
def test_damaged_metrics_count_as_not_measured(damage):
    saved = json.loads(BOTTLENECKS.read_text())
    for row in saved["kernels"]:
        row["tuning"]["metrics"] |= damage
    told = " ".join(warpfit("report", input=json.dumps(saved)).stdout.split())
    assert "Its instructions hold it back" in told and "can afford" not in told
