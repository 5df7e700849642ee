"""Signals at each stage, and inputs that change while they are read."""

import os
import signal
import subprocess
import threading
import time

import pytest
from support import EXAMPLES, ROOT, WARPFIT, warpfit

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
INTERRUPTED = 130


def start(*args, **options):
    def undo_nohup():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    return subprocess.Popen([WARPFIT, *args], preexec_fn=undo_nohup, **options)


@pytest.fixture
def table(tmp_path):
    rows = "".join(f"k{i},sm_90,{8 + i % 200}\n" for i in range(100_000))
    (tmp_path / "table.csv").write_text("name,arch,registers\n" + rows)
    return tmp_path / "table.csv"


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_stops_the_writing_to_a_slow_reader(number, table):
    with start("report", table, "-f", "json", stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(number)
        assert process.wait(60) == INTERRUPTED


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_during_an_export_leaves_the_old_file_and_no_other(number, table, tmp_path):
    (tmp_path / "out.json").write_text("old")
    with start("report", table, "-o", tmp_path / "out.json") as process:
        while len(os.listdir(tmp_path)) == 2:
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(number)
        process.send_signal(number)
        assert process.wait(60) == INTERRUPTED
    assert sorted(os.listdir(tmp_path)) == ["out.json", "table.csv"]
    assert (tmp_path / "out.json").read_text() == "old"


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP"])
@pytest.mark.parametrize("command", ["report", "bounds"])
def test_a_signal_while_compiling_leaves_nothing_behind(command, name, tmp_path):
    tools, scratch = tmp_path / "tools", tmp_path / "scratch"
    tools.mkdir()
    scratch.mkdir()
    # As timeout does, this sends the signal twice.
    kill = f'kill -{name} "$PPID"\n'
    script = f'#!/bin/sh\ntouch "$TMPDIR/litter"\n{kill}sleep 0.01\n{kill}exec sleep 600\n'
    (tools / "nvcc").write_text(script)
    (tools / "nvcc").chmod(0o755)
    environment = {**os.environ, "PATH": f"{tools}:{os.environ['PATH']}", "TMPDIR": str(scratch)}
    with start(command, EXAMPLES / "kernels.cu", env=environment) as process:
        assert process.wait(60) == INTERRUPTED
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    "sample", [ROOT / "tests/data/binaries/12.0-lz4.fatbin", EXAMPLES / "kernels.log"]
)
def test_a_file_that_is_cut_while_it_is_read_kills_nothing(sample, tmp_path):
    path = tmp_path / sample.name
    contents = sample.read_bytes() * (8_000_000 // sample.stat().st_size)
    path.write_bytes(contents)
    done = threading.Event()

    def rebuild():
        while not done.is_set():
            path.write_bytes(contents)
            time.sleep(0.01)

    writer = threading.Thread(target=rebuild)
    writer.start()
    try:
        results = [
            subprocess.run([WARPFIT, "report", path], capture_output=True) for _ in range(30)
        ]
    finally:
        done.set()
        writer.join()
    assert {result.returncode for result in results} <= {0, 2}
    assert all(result.stderr for result in results if result.returncode == 2)
    warpfit("report", path)
