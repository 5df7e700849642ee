"""Exports and workspaces, and what happens when they cannot be written or read."""

import json
import os
import resource
import subprocess
from xml.etree import ElementTree

import pytest
from logs import RECORDINGS, WORST_FIRST
from support import WARPFIT_GUI, warpfit


def test_every_format_is_that_of_the_command_line(launch, desktop, log, tmp_path):
    # With every size stated there is no remedy, which each program puts in its own words.
    (tmp_path / "sizes.csv").write_text("name,threads\n*,128\n")
    window = launch(log, tmp_path / "sizes.csv")
    window.expect(window.names, WORST_FIRST)
    for format in ("csv", "json", "header", "markdown", "table"):
        expected = warpfit("report", "--format", format, log, tmp_path / "sizes.csv").stdout
        window.write("export-to", format, tmp_path / format)
        window.saved(tmp_path / format)
        assert (tmp_path / format).read_text() == expected
        window.act("copy", repr(format))
        window.expect(desktop.get_clipboard, expected)


def test_only_the_selected_kernels(window, tmp_path):
    window.xdotool("keydown", "ctrl")
    window.select("light")
    window.xdotool("keyup", "ctrl")
    window.choose_from_menu("Export", 1, "Selected Kernels")
    window.choose_from_menu("Export", 3, "JSON…")
    window.choose_file("Export Kernels", tmp_path / "two.json")
    window.saved(tmp_path / "two.json")
    rows = json.loads((tmp_path / "two.json").read_text())["kernels"]
    assert [(row["registers"], row["threads"]) for row in rows] == [(24, None), (64, 256)]


def test_charts_as_svg_png_and_pdf(window, tmp_path):
    def export(name):
        window.write("export-charts-to", name.split(".")[1], tmp_path / name)
        window.saved(tmp_path / name)
        return (tmp_path / name).read_bytes()

    def png_height(name):
        return int.from_bytes(export(name)[20:24], "big")

    svg = ElementTree.fromstring(export("curves.svg"))
    # The red triangle: once on each of the three charts, and once in the legend.
    assert sum("75.294118%" in "".join(node.attrib.values()) for node in svg.iter()) == 4
    assert export("curves.pdf").startswith(b"%PDF")
    three_curves = png_height("curves.png")

    window.act("page", "'map'")
    window.chart("Occupancy")
    assert png_height("map.png") != three_curves
    window.act("page", "'architectures'")
    assert png_height("architectures.png") == three_curves


def test_a_workspace_brings_everything_back(window, launch, log, tmp_path):
    window.enter("Threads per block", "16x8")
    window.choose_target("rtx 3090")
    window.open(RECORDINGS / "h100-curve.jsonl")
    window.sees("32 launches")
    window.keys("ctrl+s")
    window.choose_file("Save Workspace", tmp_path / "tuning.warpfit")
    window.saved(tmp_path / "tuning.warpfit")
    window.keys("ctrl+q")
    window.ends()
    assert json.loads((tmp_path / "tuning.warpfit").read_text())["schema"] == 1

    log.unlink()
    again = launch("--arch", "sm_75", "tuning.warpfit")
    again.expect(again.names, WORST_FIRST)
    again.sees("66.7% occupancy · 8 blocks")
    again.find("label", ".*RTX 3090")
    assert again.value("Threads per block") == "16x8"
    assert again.rows()[1][3] == "what-if"
    assert again.find("list", "Kernels").children()[1].has("selected")
    again.keys("alt+4")
    again.sees("32 launches")


def test_closing_asks_about_unsaved_what_ifs(window, tmp_path):
    window.keys("ctrl+q")
    window.press("Cancel")
    window.lacks("Save What-Ifs?")
    window.focus("Warpfit$")
    window.keys("ctrl+q")
    window.press("Save")
    window.choose_file("Save Workspace", tmp_path / "last.warpfit", closes=True)
    window.ends()
    (what_if,) = json.loads((tmp_path / "last.warpfit").read_text())["what_ifs"]
    assert (what_if["name"], what_if["changed"], what_if["threads"]) == (
        "_Z6mediumPf",
        ["threads"],
        256,
    )


def test_opening_a_workspace_asks_too(window, tmp_path):
    window.write("save-to", "", tmp_path / "first.warpfit")
    window.saved(tmp_path / "first.warpfit")
    window.enter("Threads per block", 512)
    window.sees("66.7% occupancy · 2 blocks")
    window.open(tmp_path / "first.warpfit")
    window.press("Discard")
    window.expect(lambda: window.value("Threads per block"), "256")


def test_a_damaged_workspace_is_refused_and_loses_nothing(window, tmp_path):
    window.write("save-to", "", tmp_path / "good.warpfit")
    window.saved(tmp_path / "good.warpfit")
    text = (tmp_path / "good.warpfit").read_text()

    def changed(**members):
        return json.dumps({**json.loads(text), **members})

    for number, (contents, message) in enumerate(
        [
            ("", "damaged"),
            (text[: len(text) // 2], "damaged"),
            ("[1, 2]", "expected an object"),
            ("{}", "has no kernels"),
            (changed(schema=2), "use a newer Warpfit"),
            (changed(kernels=7), "kernels: expected an array"),
            (changed(kernels=[{"registers": -1}]), "kernels, item 1: registers"),
            (changed(what_ifs=[{"changed": ["name"]}]), "what_ifs, item 1"),
            (changed(measurements=[[]]), "measurements, item 1"),
            (changed(target_gpu="abacus"), "unknown GPU"),
        ]
    ):
        (tmp_path / f"{number}.warpfit").write_text(contents)
        window.open(tmp_path / f"{number}.warpfit")
        window.sees(f"{number}.warpfit: ", message)
    assert window.names() == WORST_FIRST
    assert window.value("Threads per block") == "256"


def test_a_full_disk_keeps_the_old_file_and_the_window(launch, log, tmp_path):
    # Python ignores SIGXFSZ. With that inherited, a write beyond the limit fails as on a full disk.
    window = launch(log, restore_signals=False)
    window.sees("heavy<64>")
    window.enter("Threads per block", 64)
    old = tmp_path / "old.warpfit"
    old.write_text("old")
    limits = resource.prlimit(window.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(window.process.pid, resource.RLIMIT_FSIZE, (500, limits[1]))
    window.write("save-to", "close", old)
    window.sees("cannot write", "old.warpfit")
    resource.prlimit(window.process.pid, resource.RLIMIT_FSIZE, limits)
    assert old.read_text() == "old"
    assert list(tmp_path.glob("old.warpfit*")) == [old]

    window.write("export-to", "csv", tmp_path / "/dev/full")
    window.sees("No space left")
    window.keys("ctrl+q")
    window.sees("Save What-Ifs?")


def test_a_read_only_folder(launch, tmp_path):
    # Root ignores permissions unless it gives up its capabilities.
    unprivileged = (
        ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    )
    if subprocess.run([*unprivileged, "true"]).returncode != 0:
        pytest.skip("cannot give up root's capabilities here")
    locked = tmp_path / "locked"
    locked.mkdir(mode=0o555)
    window = launch(command=[*unprivileged, WARPFIT_GUI], env={"XDG_CONFIG_HOME": str(locked)})
    window.write("export-to", "csv", locked / "sizes.csv")
    window.sees("sizes.csv", "Permission denied")
    window.keys("ctrl+q")
    window.ends()
    assert "the settings were not saved" in window.log.read_text()
