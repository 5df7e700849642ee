"""What the tests of trace share."""

import collections
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import BUILD, ROOT, WARPFIT, warpfit

HERE = Path(__file__).resolve().parent
RECORDINGS = ROOT / "tests" / "data" / "traces"
STAND_INS = BUILD / "tests" / "trace"
STAND_IN = [sys.executable, HERE / "stand_in.py"]
STAND_IN_SETTINGS = {"LD_LIBRARY_PATH": str(STAND_INS), "CUDA_HOME": str(STAND_INS)}

needs_stand_in = pytest.mark.skipif(
    not (STAND_INS / "libcupti.so.13").exists(), reason="needs CUPTI's headers"
)

# The cause of each refusal in launcher.cu, in its order, by the CUDA programming guide.
CAUSES = [
    "registers_per_block",
    "threads_per_block",
    "empty_grid",
    "empty_block",
    "grid_shape",
    "block_shape",
    "launch_bound",
    "shared_memory_opt_in",
    "shared_memory",
    "cluster_grid",
    "cluster_opt_in",
    "cooperative_grid",
]


def trace(folder, *command, flags=(), status=0, **options):
    """Returns the saved trace, or None if there is none, and the finished process."""
    path = folder / "trace.json"
    result = warpfit("trace", "-o", path, *flags, "--", *command, status=status, **options)
    return json.loads(path.read_text()) if path.exists() else None, result


def stand_in_environment(**variables):
    kept = {key: os.environ[key] for key in os.environ.keys() - {"VIRTUAL_ENV", "CONDA_PREFIX"}}
    return kept | STAND_IN_SETTINGS | {key: str(value) for key, value in variables.items()}


def play(folder, code, variables=None, **options):
    """Traces the code of a stand-in program."""
    return trace(folder, *STAND_IN, code, env=stand_in_environment(**variables or {}), **options)


def start(folder, code, flags=(), env=None):
    """Returns warpfit, in a process group of its own, once the program has called wait()."""
    tracer = subprocess.Popen(
        [WARPFIT, "trace", "-o", folder / "trace.json", *flags, "--", *STAND_IN, code],
        env=env or stand_in_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert tracer.stdout.readline() == "ready\n"
    return tracer


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def counts(saved):
    return {row["name"]: row["launches"] for row in saved["kernels"]}


def build_launcher(folder):
    program = folder / "launcher"
    subprocess.run(
        ["nvcc", "-arch=native", HERE / "launcher.cu", "-lcuda", "-o", program], check=True
    )
    return program


def grid_of(row):
    sides = [int(side) for side in row["grid_shape"].split("x")]
    return sides + [1] * (3 - len(sides))


def assert_agrees_with_launcher(rows, printed):
    told = [json.loads(line) for line in printed.splitlines()]
    found = {(row["name"], row["threads"]): row for row in rows}
    assert len(rows) == len(told) == len(found)
    for launch in told:
        row = found[launch["name"], launch["threads"]]
        assert (row["launches"], grid_of(row)) == (launch["count"], launch["grid"])
        assert row["bounds_known"] and row["time_ns"] > 0
        for key in ("registers", "static_smem", "dynamic_smem", "cooperative", "api_blocks_per_sm"):
            assert row[key] == launch.get(key, row[key]), (launch["name"], key)
        assert (row["cluster"] or 0) == launch.get("cluster", 0)


def assert_explains_refusals(rows, printed):
    told = [json.loads(line) for line in printed.splitlines()][:-1]
    refused = [row for row in rows if row["refused_launches"]]
    assert [row["launch_error"] for row in refused] == CAUSES
    assert [(row["name"], row["refused_launches"], row["driver_error"]) for row in refused] == [
        (launch["name"], launch["count"], launch["error"]) for launch in told
    ]
    assert [(row["name"], row["launches"]) for row in rows if row not in refused] == [("hungry", 1)]


def tally_rows(rows):
    """Launches and nanoseconds by configuration, in the terms that a profile has too."""
    launches, times = collections.Counter(), collections.Counter()
    for row in rows:
        # A profile gives the registers that the driver allocates, which are at least 16.
        key = (*grid_of(row), row["threads"], max(row["registers"], 16))
        key += (row["static_smem"] + row["dynamic_smem"],)
        launches[key] += row["launches"]
        times[key] += row["time_ns"]
    return launches, times


def tally_profile(path):
    launches, times = collections.Counter(), collections.Counter()
    for event in json.loads(path.read_text())["traceEvents"]:
        if event.get("cat") == "kernel":
            figures = event["args"]
            x, y, z = figures["block"]
            key = (*figures["grid"], x * y * z, figures["registers per thread"])
            key += (figures["shared memory"],)
            launches[key] += 1
            times[key] += event["dur"] * 1000
    return launches, times
