"""Looks, sizes, the keyboard, accessible names and remembered settings."""

import configparser

import pytest
from driver import DARK, HIGH_CONTRAST, write_settings
from logs import RECORDINGS, entry
from programs import start
from support import EXAMPLES, needs

PAGES = ("curves", "map", "architectures", "device")
CONTROLS = ("button", "text box", "search box", "slider", "progress bar")


@needs("import")
@pytest.mark.parametrize(
    ("env", "curve_color"),
    [({}, "1c71d8"), (DARK, "78aeed"), (HIGH_CONTRAST, "0b3f8a"), ({"GDK_SCALE": "2"}, "1c71d8")],
    ids=["light", "dark", "high-contrast", "2x"],
)
def test_charts_follow_the_style(launch, env, curve_color):
    window = launch(env=env)
    window.wait(lambda: window.count_pixels(curve_color) > 1000, "the curve")


def assert_fits(window, page, landmark):
    window.act("page", repr(page))
    window.sees(landmark)
    assert "WIDTH=900\n" in window.xdotool("getwindowgeometry", "--shell", window.id)
    controls = window.wait(
        lambda: [(n.role, n.name) for n in window.root.walk() if n.role in CONTROLS]
    )
    assert [c for c in controls if not c[1] or c[1].startswith(("Gtk", "Adw", "Wf"))] == []


def test_every_page_fits_900_pixels_and_names_its_controls(launch, tmp_path):
    write_settings(tmp_path, "[window]\nwidth=900\nheight=600\n")
    window = launch(
        "--gpu", "RTX 4090", EXAMPLES / "multi-arch.log", env={"CUDA_VISIBLE_DEVICES": ""}
    )
    window.sees("softmax")
    window.enter("Shared memory per block", "60K")
    window.press("More")
    window.open(RECORDINGS / "h100-curve.jsonl")
    window.sees("32 launches")
    for page, landmark in zip(
        PAGES, ("No size is recommended", "Limiter", "Figures", "Verdict"), strict=True
    ):
        assert_fits(window, page, landmark)

    window.act("calculator")
    window.act("example", "'tuned.json'")
    window.select("relax_chain")
    for page, landmark in {"kernels": "Tuned", "tune": "as fast", "source": "142 spills"}.items():
        assert_fits(window, page, landmark)


def test_tab_reaches_the_inputs_and_the_charts(launch):
    window = launch()
    window.tab_to("text box", "Threads per block")
    window.type("96")
    window.keys("Tab")  # Leaving a field applies it, and its slider comes next.
    window.sees("13 blocks")
    window.keys("Right")
    window.expect(lambda: window.value("Threads per block"), "128")
    window.tab_to("image", "Shared memory per block")
    window.keys("End")
    window.expect(lambda: window.value("Shared memory per block"), "227K")


def test_shortcuts_and_about(launch):
    window = launch()
    window.keys("ctrl+question")
    window.sees("Paste compiler output")
    window.sees("Ctrl+V")
    window.focus("Keyboard Shortcuts")
    window.keys("Escape")
    window.lacks("Ctrl+V")
    window.act("about")
    window.wait(lambda: window.find_windows("^About"))


def test_size_gpu_and_calculator_are_remembered(launch):
    first = launch()
    first.enter("Registers per thread", 72)
    first.choose_target("rtx 3090")
    first.sees("of 48 warps")
    first.xdotool("windowsize", "--sync", first.id, 900, 700)
    first.wait(lambda: first.find("image", "Threads per block").extents()[2] < 500)
    first.keys("ctrl+q")
    first.ends()

    second = launch()
    second.sees("RTX 3090")
    assert second.value("Registers per thread") == "72"
    assert "WIDTH=900\nHEIGHT=700\n" in second.xdotool("getwindowgeometry", "--shell", second.id)


def test_corrupt_settings_are_kept_and_give_the_defaults(launch, tmp_path):
    settings = write_settings(tmp_path, "")
    settings.write_bytes(b"\xff\x00[window\nwidth")
    window = launch()
    window.sees("saved settings could not be read")
    window.sees("62.5% occupancy")
    window.keys("ctrl+q")
    window.ends()
    assert "width=1280" in settings.read_text()
    assert settings.with_name("settings.ini.damaged").read_bytes() == b"\xff\x00[window\nwidth"


def test_absurd_settings_are_passed_over(launch, tmp_path):
    write_settings(
        tmp_path,
        "[window]\nwidth=-5\nheight=tall\nmaximized=7\n[target]\ngpu=abacus\n"
        "[calculator]\nthreads=0\nregisters=64\n[files]\nrecent=;;nonsense;\n",
    )
    window = launch()
    window.sees("50% occupancy · 4 blocks")
    assert "WIDTH=1280\nHEIGHT=800\n" in window.xdotool("getwindowgeometry", "--shell", window.id)


def test_two_windows_keep_each_others_settings(launch, tmp_path):
    path = write_settings(tmp_path, "[target]\ngpu=NVIDIA H100 PCIe\n[device]\ntimeout_s=5\n")
    windows = []
    for name, flags in (("Registers per thread", ["--arch", "sm_75"]), ("Threads per block", [])):
        window = launch(*flags)
        window.xdotool("windowraise", window.id)
        window.enter(name, 96)
        (tmp_path / f"{len(windows)}.log").write_text(entry("k", 32))
        window.open(tmp_path / f"{len(windows)}.log")
        window.sees("1 kernel")
        windows.append(window)
    windows[0].act("start", start(["first"]))
    windows[1].act("start", start(["second"]))
    path.write_text(path.read_text().replace("timeout_s=5", "timeout_s=7"))
    for window in windows:
        window.process.terminate()
    for window in windows:
        window.ends()

    saved = configparser.ConfigParser(interpolation=None)
    saved.read(path)
    assert dict(saved["target"]) == {"arch": "sm_75"}
    assert dict(saved["calculator"]) == {"registers": "96", "threads": "96"}
    assert saved["device"]["timeout_s"] == "7"
    assert {saved[f"program {i}"]["program"] for i in (1, 2)} == {"first", "second"}
    assert {*saved["files"]["recent"].split(";")} == {
        *((tmp_path / f"{i}.log").as_uri() for i in (0, 1)),
        "",
    }
