"""Traces of launcher.cu on a real GPU, as inputs on a machine without one."""

import json
import re

import pytest
from support import kernels, warpfit
from tracing import RECORDINGS, assert_agrees_with_launcher, assert_explains_refusals

EVERYTHING, REFUSED = RECORDINGS / "everything.json", RECORDINGS / "refused.json"


def by_name(*arguments):
    return {row["name"]: row for row in kernels("report", *arguments)}


def test_the_report_has_what_the_program_launched():
    printed = EVERYTHING.with_suffix(".out").read_text()
    assert_agrees_with_launcher(kernels("report", EVERYTHING), printed)


def test_the_report_explains_each_refusal():
    assert_explains_refusals(kernels("report", REFUSED), REFUSED.with_suffix(".out").read_text())
    text = warpfit("report", REFUSED, "--check", status=1).stdout
    assert text.count("! The driver refused 2 launches") == 12
    assert "too many resources requested for launch" in text and "__launch_bounds__(1024)" in text


def test_the_code_is_that_of_the_source():
    rows = by_name(EVERYTHING)
    assert (rows["tiled"]["barriers"], rows["bounded"]["max_threads"]) == (4, 128)
    assert (rows["late"]["max_threads"], rows["late"]["block_freedom"]) == (512, "free")
    assert (rows["scale"]["block_freedom"], rows["tiled"]["block_freedom"]) == ("free", "fixed")
    assert [name for name, row in rows.items() if "spills" in row["findings"]] == ["spilling"]


def test_the_table_is_in_order_of_time():
    times = {}
    for row in json.loads(EVERYTHING.read_text())["kernels"]:
        times[row["name"]] = times.get(row["name"], 0) + row["time_ns"]
    listed = re.findall(r"^(\w+) +<?[\d.]+%", warpfit("report", EVERYTHING).stdout, re.MULTILINE)
    assert listed == sorted(times, key=times.get, reverse=True)


@pytest.mark.parametrize("path", [EVERYTHING, REFUSED], ids=lambda path: path.stem)
@pytest.mark.parametrize("extension", ["json", "csv"])
def test_an_export_reads_back_the_same(path, extension, tmp_path):
    warpfit("report", path, "-o", copy := tmp_path / f"copy.{extension}")
    assert kernels("report", copy) == kernels("report", path)


def test_another_gpu_brings_its_own_sm_count():
    assert by_name(EVERYTHING)["tiled"]["max_cooperative_blocks"] == 8 * 132
    assert by_name(EVERYTHING, "--gpu", "h100 pcie")["tiled"]["max_cooperative_blocks"] == 8 * 114


def test_a_what_if_ends_the_refusal_that_it_mends():
    causes = [row["launch_error"] for row in kernels("report", REFUSED, "--try-threads", 128)]
    assert causes[:2] == [None, None]
    assert "shared_memory_opt_in" in causes


@pytest.mark.parametrize(
    ("blocks", "is_thin"),
    [(100, False), (101, True), (150, True), (151, False), (301, True), (321, False), (402, False)],
)
def test_a_thin_last_wave(blocks, is_thin):
    launch = ("--arch", "sm_90", "--sm-count", 50, "--threads", 1024, "--grid-shape", blocks)
    assert ("thin_wave" in kernels("calc", *launch)[0]["findings"]) == is_thin
