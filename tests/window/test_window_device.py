"""The Device page, with recordings of a real H100 standing in for the GPU."""

import json
import os
import shutil

import pytest
from desktop import wait_for
from driver import write_settings
from logs import RECORDINGS, entry
from mock_server import HEADER, SUMMARY, decode, event, released, results
from support import BUILD, WARPFIT_GUI

CURVE = RECORDINGS / "h100-curve.jsonl"
CONFIRMED = "confirms the prediction in each of 32 launches"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def write_script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def device_list():
    first = json.loads(CURVE.read_text().splitlines()[0])
    devices = [event("device", **first | {"device_index": index}) for index in (0, 3)]
    return "; ".join([HEADER, *devices, SUMMARY])


def serve(validate):
    """Shell code that lists the devices, or runs `validate`. The request is its last word."""
    return (
        'request=$(echo "$*" | sed "s/.* //")\n'
        f"echo $request | base64 -d | grep -q devices && {{ {device_list()}; exit; }}\n"
        f"echo $$ >pid; echo $request >request; cat >input\n{validate}"
    )


@pytest.fixture
def with_validate(launch, tmp_path):
    """Starts a window beside a stand-in warpfit, whose `validate` runs the given shell code."""

    def start(validate):
        write_script(tmp_path / "bin" / "warpfit", serve(validate))
        window = launch("--arch", "sm_90", command=[shutil.copy(WARPFIT_GUI, tmp_path / "bin")])
        window.keys("alt+4")
        window.sees("0: NVIDIA H100")
        return window

    return start


def assert_stopped(tmp_path):
    pid = int((tmp_path / "pid").read_text())
    wait_for(lambda: not os.path.exists(f"/proc/{pid}"), "the stand-in to end")


def test_validate_draws_the_counts_over_the_curve(with_validate, tmp_path):
    window = with_validate(results(CURVE))
    window.press("Validate")
    window.sees(CONFIRMED)
    window.sees("Measured on NVIDIA H100 80GB HBM3")
    assert window.table()[0][1:6] == ["32", "11", "11", "11", "match"]
    assert "Measured at 256: 3 blocks." in window.chart(".*72 registers, 20,000 bytes shared")
    request = decode((tmp_path / "request").read_text())
    assert (request["job"], request["mode"], request["device"]) == ("validate", "curve", 0)
    assert json.loads((tmp_path / "input").read_text())["kernels"][0]["registers"] == 48

    # On the Curves page, they appear only for the very launch that was measured.
    window.keys("alt+1")
    window.enter("Registers per thread", 72)
    window.sees("37.5% occupancy")
    assert "Measured" not in window.chart("Threads per block")
    window.enter("Shared memory per block", 20000)
    window.wait(lambda: "Measured at 256: 3 blocks." in window.chart("Threads per block"))


def test_all_kernels_go_with_their_what_ifs(with_validate, tmp_path):
    window = with_validate(results(RECORDINGS / "h100-kernels.jsonl"))
    window.paste(entry("_Z1av", 32, arch="sm_90") + entry("_Z1bv", 128, arch="sm_90"))
    window.sees("2 kernels")
    window.keys("alt+1")
    window.enter("Threads per block", 96)
    window.sees("Reset What-If")
    window.keys("alt+4")
    window.press("All Kernels")
    window.sees("each kernel’s resources")
    window.keys("ctrl+Return")
    window.sees("each of 6 launches")
    sent = json.loads((tmp_path / "input").read_text())["kernels"]
    assert [(row["name"], row["threads"]) for row in sent] == [("_Z1av", None), ("_Z1bv", 96)]


def test_the_windows_own_architectures_reach_a_real_server(launch, tmp_path):
    (tmp_path / "row.csv").write_text("cc,registers_per_sm\n9.0,32768\n")
    (tmp_path / "bin").mkdir()
    shutil.copy(BUILD / "tests/device/warpfit-simulated", tmp_path / "bin" / "warpfit")
    gui = shutil.copy(WARPFIT_GUI, tmp_path / "bin")
    window = launch("--arch", "sm_90", "--arch-file", "row.csv", command=[gui])
    window.keys("alt+4")
    window.sees("0: Simulated GPU")
    window.press("All Kernels")
    window.press("Validate")
    window.sees("The device contradicts the prediction.")
    # 256 threads of 48 registers fit twice into 32,768, and five times into the device's 65,536.
    assert window.table()[0][1:6] == ["256", "2", "5", "5", "mismatch"]


def test_progress_and_cancel_keep_what_was_measured(with_validate, tmp_path):
    window = with_validate(f"{results(CURVE, 6)}; exec sleep 600")
    window.press("Validate")
    window.sees("Measured 5 of 32")
    window.press("Cancel")
    window.sees("after 5 of 32 results")
    assert len(window.table()) == 5
    assert_stopped(tmp_path)


def test_unsaved_results_outlast_new_kernels_and_ask_before_others(with_validate, tmp_path):
    window = with_validate(results(CURVE))
    window.press("Validate")
    window.sees(CONFIRMED)
    window.paste(entry("_Z1av", 32) + entry("_Z1bv", 128))
    window.sees("2 kernels")
    window.sees(CONFIRMED)
    for action in (lambda: window.open(CURVE), lambda: window.act("close")):
        action()
        window.answer("Save the Validation?", "Cancel")
        window.lacks("Save the Validation?")
    window.write("export-results-to", "curve", tmp_path / "saved.jsonl")
    window.sees("Saved saved.jsonl")
    window.focus("Warpfit$")
    window.keys("ctrl+q")
    window.ends()


def test_closing_the_window_stops_the_run_and_can_save_it(with_validate, tmp_path):
    window = with_validate(f"{results(CURVE, 2)}; exec sleep 600")
    window.press("Validate")
    window.sees("Measured 1 of 32")
    window.keys("ctrl+q")
    window.sees("The validation is still running")
    window.answer("Save the Validation?", "Save")
    window.choose_file("Save Workspace", tmp_path / "a.warpfit", closes=True)
    window.ends()
    [lines] = json.loads((tmp_path / "a.warpfit").read_text())["measurements"]
    assert lines[1]["measured_blocks_per_sm"] == 11
    pid = (tmp_path / "pid").read_text().strip()
    wait_for(lambda: "sleep" not in window.desktop.run("cat", f"/proc/{pid}/cmdline"), "its end")


@pytest.mark.parametrize(
    ("validate", "message"),
    [
        (f"{results(CURVE, 4)}; kill -KILL $$", "crashed: Killed"),
        (f"{results(CURVE, 4)}; echo 'warpfit:result {{'; exec sleep 600", "cannot be read"),
        (f"{HEADER}; {event('summary', fault='the <GPU> fell off')}", "The <GPU> fell off"),
        ("echo 'a library is missing' >&2; exit 127", "a library is missing"),
        (f"{HEADER}; {SUMMARY}", "ended without sending all its results"),
        (released("0.1.0"), "is warpfit 0.1.0, and this is"),
    ],
    ids=["crash", "garbage", "error", "stderr", "silence", "version"],
)
def test_a_failed_run_becomes_a_message(with_validate, validate, message):
    window = with_validate(validate)
    window.press("Validate")
    window.sees(message)
    window.lacks("Cancel")


def test_a_hung_run_is_killed(with_validate, tmp_path):
    write_settings(tmp_path, "[device]\ntimeout_s=3\n")
    window = with_validate("trap '' TERM; exec sleep 600")
    window.press("Validate")
    window.sees("no answer for 3 seconds")
    assert_stopped(tmp_path)


def test_without_a_gpu_it_offers_ssh(launch, tmp_path):
    """The real warpfit runs here; only ssh is a stand-in, and it connects to nothing."""
    write_script(tmp_path / "bin" / "ssh", 'echo "$@" >>ssh-arguments\n' + serve(results(CURVE)))
    window = launch(env={**NO_GPU, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    window.keys("alt+4")
    window.sees("No GPU to Measure On")
    window.sees("counts the blocks", "ssh host")

    window.enter("SSH Host", "server.invalid")
    window.sees("0: NVIDIA H100")
    window.enter("Remote Program", "/opt/warpfit")
    window.sees("0: NVIDIA H100")
    window.press("Validate")
    window.sees(CONFIRMED)
    last = (tmp_path / "ssh-arguments").read_text().splitlines()[-1]
    assert "server.invalid" in last and "/opt/warpfit" in last


def test_saved_results_open_with_no_gpu(launch, tmp_path):
    window = launch(RECORDINGS / "h100-latency.jsonl", env=NO_GPU)
    assert "Measured. Memory-bound, 1 per thread" in window.chart("Memory-bound")
    assert "8 per thread" in window.chart("Arithmetic-bound")

    window.press("Save Results…")
    window.choose_file("Save Results", tmp_path / "saved.jsonl")
    window.saved(tmp_path / "saved.jsonl")
    assert len((tmp_path / "saved.jsonl").read_text().splitlines()) == 130


def test_a_mismatch_is_shown_as_one(launch, tmp_path):
    first, row, *rest = CURVE.read_text().splitlines()
    wrong = {**json.loads(row), "measured_blocks_per_sm": 9, "verdict": "mismatch"}
    (tmp_path / "wrong.jsonl").write_text("\n".join([first, json.dumps(wrong), *rest[:-1]]))
    window = launch("wrong.jsonl", env=NO_GPU)
    assert window.wait(window.table)[0][1:6] == ["32", "11", "11", "9", "mismatch"]
    window.lacks(CONFIRMED)
