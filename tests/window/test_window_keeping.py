"""A workspace and its inputs stay in step, and neither is lost."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from logs import BUILD, HEAVY, LIGHT, WORST_FIRST, entry
from support import ROOT, needs

REBUILD = BUILD.replace(LIGHT, entry("_Z5lightPf", 80))
SOURCE = """
__global__ void k(float *x)
{ __shared__ float t[TILE]; t[threadIdx.x] = *x; __syncthreads(); *x = t[1]; }
"""


def save_and_close(window, path):
    window.write("save-to", "", path)
    window.saved(path)
    window.act("discard", "'close'")
    window.ends()


def test_save_asks_anew_after_other_inputs(window, log, tmp_path):
    first = tmp_path / "first.warpfit"
    window.write("save-to", "", first)
    window.saved(first)

    # The same inputs, and more of them, are still that workspace.
    (tmp_path / "more.log").write_text(entry("more", 16))
    window.act("add-paths", f"[b'{tmp_path}/more.log']")
    window.sees("4 kernels")
    window.keys("ctrl+s")
    window.wait(lambda: "more.log" in first.read_text(), "the second save")
    kept = first.read_text()

    window.open(tmp_path / "more.log")
    window.expect(window.names, ["more"])
    window.keys("ctrl+s")
    window.choose_file("Save Workspace", tmp_path / "second.warpfit")
    window.saved(tmp_path / "second.warpfit")
    assert first.read_text() == kept


@pytest.mark.parametrize(("action", "detail"), [("export-to", "csv"), ("save-to", "")])
def test_an_input_is_never_written_over(window, log, action, detail):
    window.write(action, detail, log)
    window.sees("is an input")
    assert log.read_text() == BUILD


@pytest.mark.parametrize(
    ("source", "sign", "action", "detail"),
    [
        ("data/examples/tuned.json", "7 kernels", "export-to", "json"),
        ("tests/data/released/0.1.0/workspace.warpfit", "relax_chain", "export-to", "json"),
        ("tests/data/recordings/h100-curve.jsonl", "Measured on", "save-to", ""),
    ],
)
def test_nor_are_saved_measurements(launch, tmp_path, source, sign, action, detail):
    path = Path(shutil.copy(ROOT / source, tmp_path))
    window = launch(path)
    window.sees(sign)
    window.write(action, detail, path)
    window.sees("is an input")
    assert path.read_bytes() == (ROOT / source).read_bytes()


@pytest.mark.parametrize("is_released", [False, True])
def test_a_change_while_it_was_closed_shows(window, launch, log, tmp_path, is_released):
    path = tmp_path / "a.warpfit"
    save_and_close(window, path)
    if is_released:
        members = json.loads(path.read_text())
        later = {"gaps", "compiler_flags", "encoding", "stamp", "read_files"}
        path.write_text(json.dumps({key: members[key] for key in members if key not in later}))
        os.utime(path, (1e9, 1e9))
    log.write_text(REBUILD)
    window = launch(path)
    window.select("light")
    window.sees("Worse than the build before", "24 → 80")


def test_an_input_that_is_gone_leaves_the_saved_figures(window, launch, log, tmp_path):
    save_and_close(window, tmp_path / "a.warpfit")
    log.unlink()
    window = launch(tmp_path / "a.warpfit")
    window.sees("last good figures", "No such file")
    assert window.names() == WORST_FIRST


@needs("nvcc")
def test_a_workspace_keeps_its_flags_and_follows_a_header(launch, tmp_path):
    (tmp_path / "k.cu").write_text('#include "tile.h"\n' + SOURCE)
    (tmp_path / "tile.h").write_text("#define TILE (4 * N)\n")
    window = launch("k.cu", "--arch", "sm_86", "--", "-DN=50")
    window.expect(lambda: window.value("Shared memory per block"), "800")
    save_and_close(window, tmp_path / "a.warpfit")

    (tmp_path / "tile.h").write_text("#define TILE (2 * N)\n")
    window = launch("a.warpfit")
    window.expect(lambda: window.value("Shared memory per block"), "400")
    (tmp_path / "tile.h").write_text("#define TILE N\n")
    window.expect(lambda: window.value("Shared memory per block"), "200")


@needs("nvcc")
def test_flags_that_could_run_a_program_wait_for_the_user(launch, tmp_path):
    (tmp_path / "k.cu").write_text(SOURCE)
    window = launch("k.cu", "--arch", "sm_86", "--", "-DTILE=100", "-Xcompiler", "-B/usr/bin")
    window.expect(lambda: window.value("Shared memory per block"), "400")
    save_and_close(window, tmp_path / "a.warpfit")

    (tmp_path / "k.cu").write_text(SOURCE.replace("TILE", "2 * TILE"))
    window = launch("a.warpfit")
    window.sees("out of date", "-Xcompiler -B/usr/bin")
    assert window.value("Shared memory per block") == "400"
    window.press("Compile")
    window.expect(lambda: window.value("Shared memory per block"), "800")


@needs("nvcc")
def test_a_sweep_waits_until_a_workspaces_flags_are_confirmed(launch, tmp_path):
    (tmp_path / "k.cu").write_text(SOURCE)
    compiler, ran = tmp_path / "host-g++", tmp_path / "ran"
    compiler.write_text(f'#!/bin/sh\ntouch "{ran}"\nexec g++ "$@"\n')
    compiler.chmod(0o755)
    window = launch("k.cu", "--arch", "sm_86", "--", "-DTILE=100", "-ccbin", compiler)
    window.expect(lambda: window.value("Shared memory per block"), "400")
    save_and_close(window, tmp_path / "a.warpfit")
    ran.unlink()

    window = launch("a.warpfit")
    window.press("Sweep Bounds")
    window.sees("Confirm its flags")
    assert not ran.exists()

    (tmp_path / "k.cu").write_text(SOURCE + "// This version is not in the cache.\n")
    window.act("edit-flags")
    window.focus("Compiler Flags")
    window.keys("Return")
    window.wait(ran.exists, "a build with the confirmed flags")
    window.lacks("Confirm its flags")
    window.press("Sweep Bounds")
    assert "0 bytes spilled" in window.chart("Spills against occupancy")


def test_subfolders_are_watched_also_new_ones(launch, tmp_path):
    (tmp_path / "build/src").mkdir(parents=True)
    (tmp_path / "build/src/a.log").write_text(LIGHT)
    window = launch(tmp_path / "build")
    window.expect(window.names, ["light"])
    (tmp_path / "build/src/new").mkdir()
    (tmp_path / "build/src/new/b.log").write_text(HEAVY)
    window.expect(window.names, ["heavy<64>", "light"])
    (tmp_path / "build/src/new/b.log").write_text(BUILD)
    window.expect(window.names, WORST_FIRST)


def test_the_end_of_a_chain_of_links_is_watched(launch, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.1.2").write_text(LIGHT)
    (tmp_path / "lib/a.1").symlink_to("a.1.2")
    (tmp_path / "a").symlink_to("lib/a.1")
    window = launch(tmp_path / "a")
    window.expect(window.names, ["light"])
    (tmp_path / "lib/a.1.2").write_text(LIGHT + HEAVY)
    window.expect(window.names, ["heavy<64>", "light"])

    (tmp_path / "lib/a.1.3").write_text(BUILD)
    (tmp_path / "lib/a.1").unlink()
    (tmp_path / "lib/a.1").symlink_to("a.1.3")
    window.expect(window.names, WORST_FIRST)


def test_a_watched_binary_that_is_cut_leaves_its_figures(launch, tmp_path):
    contents = (ROOT / "tests/data/binaries/12.0-lz4.fatbin").read_bytes() * 500
    (tmp_path / "a.fatbin").write_bytes(contents)
    window = launch("a.fatbin")
    window.sees("10 kernels")
    for size in (len(contents), 10) * 5:
        window.act("reload")
        (tmp_path / "a.fatbin").write_bytes(contents[:size])
    window.sees("last good figures")
    window.sees("10 kernels")


def test_an_encoding_is_chosen_and_kept(launch, log, tmp_path):
    log.write_text(BUILD, encoding="utf-16")
    window = launch(log)
    window.sees("not UTF-8", "choose its encoding")
    window.press("Choose Encoding…")
    window.sees("For build.log")
    window.act("set-encoding", "'UTF-16'")
    window.expect(window.names, WORST_FIRST)
    save_and_close(window, tmp_path / "a.warpfit")

    log.write_text(REBUILD, encoding="utf-16")
    launch("a.warpfit").sees("0 better, 1 worse")


def test_the_encoding_flag(launch, log):
    log.write_text(BUILD, encoding="utf-16")
    window = launch(log, "--encoding", "UTF-16")
    window.expect(window.names, WORST_FIRST)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_while_compiling_leaves_nothing_behind(launch, tmp_path, number):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "k.cu").touch()
    (tmp_path / "nvcc").write_text('#!/bin/sh\ntouch "$TMPDIR/litter"\nexec sleep 600\n')
    (tmp_path / "nvcc").chmod(0o755)
    path = f"{tmp_path}:{os.environ['PATH']}"
    window = launch("k.cu", env={"PATH": path, "TMPDIR": str(tmp_path / "scratch")})
    window.wait(lambda: list(tmp_path.glob("scratch/*/litter")), "the compiler")
    window.process.send_signal(number)
    window.ends()
    assert not list(tmp_path.glob("scratch/warpfit*"))
