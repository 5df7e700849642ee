"""The probes themselves, on this machine's first GPU. It needs only the warpfit program.

To check a change to the probes with compute-sanitizer, run memcheck on --sweep and --latency, and
all four tools on tests/data/recordings/edges.csv. Pass `--report-api-errors no`, or it lists the
launches that are meant to be refused. For synccheck, leave out the cluster of 16 blocks: at that
size it reports a divergent barrier even in a minimal kernel with one unconditional __syncthreads().
"""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from support import WARPFIT, needs, needs_gpu, warpfit
from validation import LAUNCH, interrupt_sweep, parse_stream

pytestmark = [needs_gpu(), pytest.mark.xdist_group("gpu")]


def validate(*args, status=0):
    return parse_stream(warpfit("validate", "-f", "jsonl", *args, status=status).stdout)


@pytest.fixture(scope="module")
def neighbour(tmp_path_factory):
    program = tmp_path_factory.mktemp("busy") / "busy"
    source = Path(__file__).with_name("busy.cu")
    subprocess.run(["nvcc", "-arch=native", source, "-o", program], check=True)

    @contextlib.contextmanager
    def start(*args):
        with subprocess.Popen([program, *args], stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout.readline() == "ready\n"
                yield
            finally:
                process.kill()

    return start


def test_probe_has_the_resources():
    _, (row,), _ = validate(*LAUNCH, "--static-smem", 101)
    assert (row["probe_registers"], row["probe_static_smem"]) == (72, 101)
    assert row["measured_blocks_per_sm"] == row["runtime_blocks_per_sm"] == row["blocks_per_sm"]


def test_sweep_finds_no_difference():
    _, rows, closing = validate("--sweep")
    assert len(rows) > 10_000
    assert closing["mismatch"] == closing["not_measured"] == 0


def test_crowded_sms_are_not_taken_for_preempted():
    """A derived row makes surprises, and those are counted again with a long hold."""
    _, rows, _ = validate("--sweep", "--derive")
    assert not [row for row in rows if "disturbed" in (row["verdict_note"] or "")]


def test_wrong_row_is_caught(tmp_path):
    opening, _, _ = validate(*LAUNCH)
    row = tmp_path / "row.csv"
    row.write_text(f"cc,register_alloc_unit\n{opening['device_arch']},512\n")
    _, (launch,), _ = validate("--threads", 128, "--registers", 72, "--arch-file", row, status=1)
    assert (launch["blocks_per_sm"], launch["measured_blocks_per_sm"]) == (6, 7)


def test_independent_work_makes_up_for_occupancy():
    _, points, _ = validate("--latency")
    assert all(point["measured_blocks_per_sm"] == point["blocks_per_sm"] for point in points)
    for workload in ("memory", "arithmetic"):
        lowest = [
            p
            for p in points
            if (p["workload"], p["warps_per_sm"]) == (workload, points[0]["warps_per_sm"])
        ]
        assert lowest[0]["throughput"] < lowest[-1]["throughput"]


def test_interrupt_keeps_the_results():
    interrupt_sweep(WARPFIT, number=signal.SIGINT)


def test_bad_devices():
    assert "no device 99" in warpfit("validate", *LAUNCH, "--device", 99, status=3).stderr
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": "99"}
    assert "names no GPU" in warpfit("validate", *LAUNCH, status=3, env=hidden).stderr


@needs("nvcc")
def test_busy_neighbour_causes_no_mismatch(neighbour):
    with neighbour("spin"):
        _, _, closing = validate("--sweep", "--random", 0)
    assert closing["mismatch"] == 0


@needs("nvcc")
def test_no_free_memory(neighbour):
    with neighbour("hog", str(16 << 20)):
        assert "too little free memory" in warpfit("validate", *LAUNCH, status=3).stderr
