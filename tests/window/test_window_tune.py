"""The Tune page: on recordings of real GPUs, and live on the simulated GPU."""

import json
import shutil
import subprocess

import pytest
from programs import SETTINGS, TUNE_HOTTEST, start
from support import EXAMPLES, ROOT, needs
from tune.tuning import NEEDS_SIMULATION

TRAPS = ROOT / "tests" / "data" / "tunings" / "traps.json"
SIZES, REGISTERS = "Time against block size", "Time against register cap"


def recorded(name, path=EXAMPLES / "tuned.json"):
    rows = json.loads(path.read_text())["kernels"]
    return next(row["tuning"] for row in rows if name in row["name"] and row["tuning"])


def micros(ns):
    return f"{ns / 1000:.3g} µs"


@pytest.fixture
def example(launch):
    window = launch(env={"CUDA_VISIBLE_DEVICES": ""})
    window.keys("alt+5")
    window.press("See a Recorded Example")
    window.sees("7 kernels")
    return window


def test_the_answer_comes_first_with_its_evidence_and_copy(example, desktop):
    tuning = recorded("diffuse")
    shape = tuning["best"]["block_shape"]
    example.sees(f"{tuning['speedup']:.2f}× as fast with block 8x8 → {shape}")
    example.find("label", "proved")
    example.sees(tuning["reason"])
    example.keys("alt+c")
    example.expect(desktop.get_clipboard, tuning["edit"])

    example.select("histogram")
    example.find("label", "tested")
    example.select("softmax")
    example.sees("No gain: held back by latency")
    example.sees(recorded("softmax")["diagnosis"])
    example.lacks("<<<")


def test_each_chart_says_its_times(example):
    tuning = recorded("diffuse")
    assert f"As launched: 64 threads, {micros(tuning['original']['median_ns'])}." in example.chart(
        SIZES
    )
    shapes = example.chart("Time by block shape, in µs")
    for variant in tuning["variants"]:
        if variant["block_shape"] in ("32x4", "8x32", "1024x1"):
            assert f" {variant['block_shape']}: {micros(variant['median_ns'])}." in shapes

    example.select("relax_chain")
    tuning = recorded("relax_chain")
    assert f"Tuned: 150 registers, {micros(tuning['best']['median_ns'])}." in example.chart(
        REGISTERS
    )
    assert not [node for node in example.root.walk() if "block shape" in node.name]
    example.keys("alt+f")
    example.sees(f"Table of {len(tuning['variants'])} Replayed Variants")
    times = [micros(each["median_ns"]) for each in [tuning["original"], *tuning["variants"][:5]]]
    example.expect(lambda: [row[0] for row in example.table()[:6]], times)


def test_the_measured_curve_says_its_times_and_where_it_flattens(example):
    metrics = recorded("diffuse")["metrics"]
    words = example.chart("Time against resident warps")
    for point in metrics["curve"]:
        assert f" {point['warps_per_sm']} warps: {micros(point['median_ns'])}." in words
    assert f"Still as fast, {2 * metrics['flat_from_blocks']} warps" in words
    example.sees("it is as fast at")


def test_failures_are_marked_as_what_they_are(launch, tmp_path):
    saved = json.loads(TRAPS.read_text())
    [fragile] = [row["tuning"] for row in saved["kernels"] if row["name"] == "fragile"]
    [refused] = [v for v in fragile["variants"] if v["block_shape"] == "256x1"]
    refused.update(result="refused", median_ns=None)
    (tmp_path / "traps.json").write_text(json.dumps(saved))

    window = launch("traps.json")
    window.select("fragile")
    window.keys("alt+5")
    words = window.chart(SIZES)
    assert "256 threads: refused. 512 threads: faulted. 1,024 threads: timed out." in words
    window.select("small_array")
    window.wait(lambda: window.chart(SIZES).count("output differs") == 5)


def test_a_tuning_survives_a_workspace_and_its_charts_export(example, tmp_path):
    example.write("export-charts-to", "svg", tmp_path / "tuning.svg")
    example.saved(tmp_path / "tuning.svg")
    # A heading, two charts and a map.
    assert 'height="1180' in (tmp_path / "tuning.svg").read_text()
    example.write("save-to", "", tmp_path / "tuned.warpfit")
    example.saved(tmp_path / "tuned.warpfit")
    example.act("calculator")
    example.sees("Find a Faster Launch")
    example.open(tmp_path / "tuned.warpfit")
    example.sees(f"as fast with block 8x8 → {recorded('diffuse')['best']['block_shape']}")


def test_without_a_program_it_asks_for_one(example):
    example.press("Tune This Kernel")
    example.sees("Tune runs the program once")


def simulated(test):
    for mark in NEEDS_SIMULATION:
        test = mark(test)
    return test


@simulated
def test_tune_one_kernel_and_then_another(launch, sim):
    window = launch(command=[sim.window], env=SETTINGS)
    window.act("start", start(sim.command("scale n=16000 count=9", "flat n=1024")))
    window.sees("exited with status 0")
    window.keys("ctrl+t")
    # On the simulated GPU a launch takes 2,000 ns, 1 more for each value and 40 for each block.
    window.sees(f"{(18000 + 40 * 500) / (18000 + 40 * 63):.2f}× as fast with block 32 → 256")
    window.sees("The tuning is done.")

    window.select("flat")
    window.sees("This Kernel Has Not Been Tuned")
    window.press("Tune This Kernel")
    window.sees("No gain: keep it as it is")
    window.select("scale")
    window.sees("scale<<<(n + 255) / 256, 256>>>")
    window.sees("from an earlier run")

    for action in (("calculator",), ("start", start(["true"]))):
        window.act(*action)
        window.answer("Save the Tuning?", "Cancel")
        window.lacks("Save the Tuning?")
    window.sees("scale<<<(n + 255) / 256, 256>>>")


@simulated
def test_a_tuning_does_not_outlast_its_code(launch, sim, tmp_path):
    program, _, cubin, words = sim.command("unchecked")
    built = shutil.copy(cubin, tmp_path)
    window = launch(command=[sim.window], env=SETTINGS)
    window.act("start", start([program, sim.program[1], built, words], TUNE_HOTTEST))
    window.sees("The tuning is done.")
    window.sees("if tuned")
    source = ROOT / "tests" / "tune" / "kernels.c"
    (tmp_path / "k.cu").write_text(
        source.read_text().replace("[PLACE]) + 1); }", "[PLACE]) + 5); }")
    )
    command = [
        "nvcc",
        "-arch=sm_90",
        "-cubin",
        f"-I{source.parent}",
        tmp_path / "k.cu",
        "-o",
        built,
    ]
    subprocess.run(command, check=True)
    window.press("Run Again")
    window.sees("exited with status 0")
    window.lacks("if tuned")


@simulated
@needs("ptxas")
def test_times_fill_in_live_and_stop_keeps_them(launch, sim, tmp_path, desktop):
    (tmp_path / "bin").mkdir()
    stuck = tmp_path / "bin" / "ptxas"
    stuck.write_text("#!/bin/sh\nexec sleep 600\n")
    stuck.chmod(0o755)
    path = f"{stuck.parent}:{desktop.env['PATH']}"
    window = launch(command=[sim.window], env={**SETTINGS, "PATH": path})
    window.act("start", start(sim.command("scale count=9", "flat count=3"), TUNE_HOTTEST))
    window.sees("Tuning scale (1 of 2)")
    window.wait(lambda: " 256 threads: 20.9 µs." in window.chart(SIZES), "a measured time")
    window.sees("variants so far")
    assert [row[-1] for row in window.rows()] == ["tuning…", "waiting"]

    window.press("Stop")
    window.sees("The tuning was stopped.")
    window.sees("stopped before it had a result")
    window.expect(lambda: [row[-1] for row in window.rows()], ["not tuned", "not tuned"])
    assert " 256 threads: 20.9 µs." in window.chart(SIZES)
