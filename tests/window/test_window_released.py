"""The workspace and the settings that 0.1.0 saved."""

import configparser
import json
import re
import subprocess

from driver import write_settings
from released import RELEASED, narrowed
from support import WARPFIT_GUI


def test_a_workspace_opens_whole(launch, tmp_path):
    window = launch(RELEASED / "workspace.warpfit")
    window.sees("25% occupancy · 2 blocks")
    window.sees("Reset What-If")
    window.find("label", "NVIDIA H100 PCIe")
    assert (window.value("Threads per block"), window.value("Registers per thread")) == (
        "16x16",
        "128",
    )
    window.wait(lambda: ["what-if"] in [row[3:] for row in window.rows() if "relax" in row])
    window.keys("alt+4")
    window.sees("each of 32 launches")

    window.write("save-to", "", tmp_path / "again.warpfit")
    window.saved(tmp_path / "again.warpfit")
    old = json.loads((RELEASED / "workspace.warpfit").read_text())
    del old["version"]
    assert [len(old[key]) for key in ("kernels", "what_ifs", "measurements")] == [8, 2, 3]
    assert narrowed(json.loads((tmp_path / "again.warpfit").read_text()), old) == old


def test_the_settings_open_whole(launch, tmp_path):
    def read(path):
        parser = configparser.ConfigParser(interpolation=None)
        parser.read(path)
        return {name: dict(group) for name, group in parser.items()}

    path = write_settings(tmp_path, (RELEASED / "settings.ini").read_text())
    window = launch()
    window.sees("31.3% occupancy · 5 blocks")
    window.find("label", "NVIDIA H100 PCIe")
    assert window.value("Threads per block") == "32x4"
    window.keys("ctrl+q")
    window.ends()
    old = read(RELEASED / "settings.ini")
    assert narrowed(read(path), old) == old


def test_no_flag_goes_away(desktop):
    flags = re.compile(r"--[a-z][a-z-]*=?").findall
    today = subprocess.check_output([WARPFIT_GUI, "--help"], env=desktop.env, text=True)
    assert set(flags((RELEASED / "help" / "gui.txt").read_text())) <= set(flags(today))
