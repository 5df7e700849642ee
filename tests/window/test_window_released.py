"""The workspaces and the settings that releases saved."""

import configparser
import json
import re
import subprocess

import pytest
from driver import write_settings
from released import RELEASED, RELEASED_0_2, assert_keeps_tuned_example, narrowed
from support import WARPFIT_GUI

# Today's version reads the values of variables, but never saves them.
VARIABLES, WITHHELD = "OMP_NUM_THREADS=4 MESH='fine grid'", "OMP_NUM_THREADS=<value> MESH=<value>"


def load(path):
    workspace = json.loads(path.read_text())
    assert workspace.pop("version") == path.parent.name
    return workspace


def save_again(window, tmp_path):
    window.write("save-to", "", tmp_path / "again.warpfit")
    window.saved(tmp_path / "again.warpfit")
    return json.loads((tmp_path / "again.warpfit").read_text())


def read_settings(path):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path)
    return {name: dict(group) for name, group in parser.items()}


def assert_dialog_shows(window, program):
    for key in ("program", "arguments", "folder", "environment"):
        window.expect(lambda key=key: window.value(f"_?{key.title()}"), program[key])


@pytest.mark.parametrize(
    ("path", "lengths", "other"),
    [
        (RELEASED / "workspace.warpfit", [8, 2, 3], "relax"),
        (RELEASED_0_2 / "files.warpfit", [10, 2, 2], "stage"),
    ],
    ids=["0.1.0", "0.2.0"],
)
def test_a_workspace_of_files_opens_whole(launch, tmp_path, path, lengths, other):
    window = launch(path)
    window.sees("25% occupancy · 2 blocks")
    window.sees("Reset What-If")
    window.find("label", "NVIDIA H100 PCIe")
    assert (window.value("Threads per block"), window.value("Registers per thread")) == (
        "16x16",
        "128",
    )
    window.wait(lambda: ["what-if"] in [row[3:] for row in window.rows() if other in row])
    window.keys("alt+4")
    window.sees("each of 32 launches")

    old = load(path)
    assert [len(old[key]) for key in ("kernels", "what_ifs", "measurements")] == lengths
    assert narrowed(save_again(window, tmp_path), old) == old


def test_a_workspace_of_a_trace_opens_whole(launch, tmp_path):
    old = load(RELEASED_0_2 / "trace.warpfit")
    window = launch(RELEASED_0_2 / "trace.warpfit")
    total_ns = sum(row["time_ns"] or 0 for row in old["kernels"])
    window.sees("from an earlier run", f"took {total_ns / 1e6:.2f} ms")
    window.sees("The driver refused 2 launches")
    window.sees("The trace is partial")
    assert narrowed(save_again(window, tmp_path), old) == old


def test_a_workspace_of_a_tuned_program_opens_whole(launch, tmp_path):
    old = load(RELEASED_0_2 / "run.warpfit")
    tuning = old["kernels"][0]["tuning"]
    window = launch(RELEASED_0_2 / "run.warpfit")
    window.keys("alt+5")
    window.sees(f"{tuning['speedup']:.2f}× as fast with block 32 → 256")
    window.sees(tuning["edit"])
    new = save_again(window, tmp_path)
    window.press("Run Again")
    assert old["run"]["environment"] == VARIABLES
    assert_dialog_shows(window, old["run"])

    old["run"]["environment"] = WITHHELD
    # The edit launches 16,128 threads instead of 16,000, which no longer counts as proved.
    measured, _ = tuning.pop("reason").split("Its code")
    assert new["kernels"][0]["tuning"]["reason"].startswith(measured)
    tuning["evidence"] = "tested"
    assert narrowed(new, old) == old


def test_a_workspace_of_a_real_gpus_tuning_opens_whole(launch, tmp_path):
    old = load(RELEASED_0_2 / "tuned.warpfit")
    window = launch(RELEASED_0_2 / "tuned.warpfit")
    window.keys("alt+5")
    window.sees(f"{old['kernels'][0]['tuning']['speedup']:.2f}× as fast with block 8x8 → 128x2")
    new = save_again(window, tmp_path)
    assert_keeps_tuned_example(new["kernels"], old.pop("kernels"))
    assert narrowed(new, old) == old


@pytest.mark.parametrize("folder", [RELEASED, RELEASED_0_2], ids=lambda path: path.name)
def test_the_settings_open_whole(launch, tmp_path, folder):
    old = read_settings(folder / "settings.ini")
    path = write_settings(tmp_path, (folder / "settings.ini").read_text())
    window = launch()
    window.sees("31.3% occupancy · 5 blocks")
    window.find("label", old["target"]["gpu"])
    assert window.value("Threads per block") == old["calculator"]["block_shape"]
    assert window.value("Registers per thread") == old["calculator"]["registers"]
    if "dynamic_smem" in old["calculator"]:
        kib = int(old["calculator"]["dynamic_smem"]) // 1024
        assert window.value("Shared memory per block") == f"{kib}K"
    assert "warps" in window.chart("Threads per block")
    size = window.xdotool("getwindowgeometry", window.id).split()[-1]
    assert size == f"{old['window']['width']}x{old['window']['height']}"
    if "program 1" in old:
        window.act("run")
        assert_dialog_shows(window, old["program 1"])
        window.sees(old["program 2"]["arguments"], old["program 2"]["folder"])
        old["program 1"]["environment"] = WITHHELD
    window.act("finish")
    window.ends()
    assert narrowed(read_settings(path), old) == old


def test_no_flag_goes_away(desktop):
    flags = re.compile(r"--[a-z][a-z-]*=?").findall
    today = subprocess.check_output([WARPFIT_GUI, "--help"], env=desktop.env, text=True)
    assert set(flags((RELEASED / "help" / "gui.txt").read_text())) <= set(flags(today))
