"""Whole runs on a simulated GPU."""

import contextlib
import json
import os
import pty
import signal
import subprocess

import pytest
from validation import SIMULATED, interrupt_sweep, parse_stream, prose, simulated


def sweep(*args, status=0, **knobs):
    output = simulated("validate", "--sweep", "-f", "jsonl", *args, status=status, **knobs).stdout
    return parse_stream(output)


def test_sweep_has_both_sides_of_known_steps():
    _, rows, closing = sweep()
    assert closing["match"] == len(rows) > 10_000
    plain = [r for r in rows if r["carveout_percent"] is r["cache"] is r["cluster"] is None]
    seen = {(r["threads"], r["registers"], r["barriers"], r["dynamic_smem"]) for r in plain}
    # Worked out by hand from an H100's limits.
    assert seen >= {(256, 64, 1, 0), (256, 65, 1, 0), (1024, 32, 1, 0), (1025, 32, 1, 0)}
    assert seen >= {(32, 32, 1, size) for size in (6272, 6273, 232448, 232449)}
    assert seen >= {(32, 32, barriers, 0) for barriers in (2, 3, 16, 17)}
    assert {r["registers"] for r in rows} == set(range(24, 256))
    assert {r["cluster"] for r in rows} == {None, *range(1, 18)}
    assert {r["carveout_percent"] for r in rows} == {None, *range(101)}
    assert len({(r["registers"], r["barriers"], r["static_smem"]) for r in rows}) < 300


def test_seed_decides_the_launches():
    first, again, other = (sweep("--random", 50, "--seed", seed) for seed in (7, 7, 8))
    assert first[0]["seed"] == 7
    assert first[1] == again[1] != other[1]


# A column, a wrong value, and whether the device reports that column itself.
WRONG_CELLS = [
    ("max_warps_per_sm", 48, True),
    ("max_blocks_per_sm", 31, True),
    ("reserved_shared_per_block", 0, True),
    ("max_cluster_portable", 0, True),
    ("register_alloc_unit", 512, False),
    ("shared_alloc_unit", 256, False),
    ("barrier_slots_per_sm", 128, False),
    ("carveout_rule", "documented", False),
    ("max_cluster_blocks_per_sm", 16, False),
]


@pytest.mark.parametrize(("column", "value", "is_reported"), WRONG_CELLS)
def test_wrong_row_is_caught(tmp_path, column, value, is_reported):
    row = tmp_path / "row.csv"
    row.write_text(f"cc,{column}\n9.0,{value}\n")
    output = prose(
        simulated("validate", "--sweep", "--random", 0, "--arch-file", row, status=1).stdout
    )
    assert (f"{column} is {value} in the table" in output) == is_reported
    assert "contradicts the prediction" in output or column == "max_cluster_portable"


def test_unknown_gpu_gets_a_row_that_can_be_used(tmp_path):
    table = simulated("list", "archs", "-f", "csv").stdout.splitlines()
    blackwell = next(line for line in table if line.startswith("12.0,"))
    future = blackwell.replace("12.0,Blackwell,48,24,", "14.0,Future,40,20,").replace(
        "102400", "122880"
    )
    hardware = {"cc": 140, "row": f"{table[0]}\n{future.replace(',8,unknown,', ',8,12,')}"}

    output = simulated("validate", "--sweep", "--random", 100, **hardware).stdout
    assert "confirms the prediction" in output
    row = tmp_path / "row.csv"
    row.write_text(output.split("--arch-file:\n\n")[1])
    derived = dict(zip(*(line.split(",") for line in row.read_text().splitlines()), strict=True))
    expected = {
        "max_warps_per_sm": "40",
        "barrier_slots_per_sm": "24",
        "max_cluster_nonportable": "12",
    }
    assert derived.items() >= expected.items()

    flags = ["--arch-file", row, "--arch", "sm_140", "--threads", 32, "--registers", 32]
    (kernel,) = json.loads(simulated("calc", *flags, "-f", "json").stdout)["kernels"]
    assert kernel["blocks_per_sm"] == 20


def test_derived_row_is_not_trusted_as_measured():
    _, _, closing = sweep("--derive", "--random", 0)
    assert closing["mismatch"] == 0 < closing["above_documented"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_keeps_the_results(number):
    interrupt_sweep(SIMULATED, number=number)


def test_progress_shows_in_a_terminal():
    ours, theirs = pty.openpty()
    command = [SIMULATED, "validate", "--sweep", "--random", "0"]
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):  # How a terminal tells of its end.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert "Launching ░" in shown.decode()
    assert shown.endswith(b"\r\x1b[K")


def test_device_fault_keeps_the_results(tmp_path):
    saved = tmp_path / "sweep.json"
    assert "bus" in simulated("validate", "--sweep", "-o", saved, status=3, trouble="dies").stderr
    document = json.loads(saved.read_text())
    assert (document["summary"], len(document["kernels"])) == ("stopped", 10)


def test_latency_finds_the_knee():
    """The simulated SM saturates at 40 operations in flight, so 36 reach 90%."""
    output = prose(simulated("validate", "--latency").stdout)
    for operations, warps in [(1, 36), (2, 20), (4, 12), (8, 8)]:
        for kind, peak in [("Memory", "2,000 GB/s"), ("Arithmetic", "40,960 GFLOP/s")]:
            sentence = f"{kind}-bound, {operations} per thread: 90% of its peak of {peak}"
            assert f"{sentence} from {warps} warps" in output


@pytest.mark.parametrize("trouble", ["preempts", "jitters"])
def test_disturbed_timings_are_not_reported(tmp_path, trouble):
    saved = tmp_path / "latency.json"
    simulated("validate", "--latency", "-o", saved, trouble=trouble)
    assert [point["throughput"] for point in json.loads(saved.read_text())["points"]] == [
        None
    ] * 128
    assert "Inconclusive: 128 timings" in prose(simulated("validate", saved).stdout)


def test_devices_are_listed_and_chosen():
    devices = json.loads(simulated("list", "devices", "-f", "json").stdout)["devices"]
    assert [device["device_index"] for device in devices] == [0, 1]
    assert "1 Simulated GPU sm_90 100 1 GiB 1.2.3" in prose(simulated("list", "devices").stdout)
    assert sweep("--random", 0, "--device", 1)[0]["device_index"] == 1
