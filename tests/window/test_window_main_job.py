"""The daily loop: paste, select, change a value, export."""

import csv

from logs import BUILD, WORST_FIRST


def test_paste_select_change_export(launch, desktop, tmp_path):
    window = launch()
    desktop.set_clipboard(BUILD)
    window.keys("ctrl+v")
    window.expect(window.names, WORST_FIRST)
    window.sees("25% occupancy", "12 of 48 warps", "limited by registers")

    window.select("medium")
    window.enter("Threads per block", 256)
    window.sees("66.7% occupancy · 4 blocks · 32 of 48 warps")
    window.enter("Registers per thread", 72)
    window.sees("50% occupancy · 3 blocks · 24 of 48 warps")

    window.keys("ctrl+e")
    window.choose_file("Export Kernels", tmp_path / "sizes.csv")
    window.saved(tmp_path / "sizes.csv")
    with (tmp_path / "sizes.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["registers"] for row in rows] == ["24", "64", "168"]
    assert (rows[1]["threads"], rows[1]["blocks_per_sm"]) == ("256", "4")
    window.sees("What-ifs were left out")


def test_opens_as_a_calculator_with_an_example_one_click_away(launch):
    window = launch("--arch", "sm_86")
    window.sees("-Xptxas")
    window.enter("Threads per block", "16x8")
    window.enter("Registers per thread", 32)
    window.enter("Shared memory per block", "19K")
    # With the reserved 1 KiB, five blocks fill the SM's 100 KiB.
    window.sees("41.7% occupancy · 5 blocks", "limited by shared memory")

    window.press("Try an Example")
    window.wait(lambda: "softmax" in window.names())
    window.keys("ctrl+n")
    window.sees("41.7% occupancy · 5 blocks")
