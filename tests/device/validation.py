"""What the tests of validation share."""

import json
import os
import signal
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from support import BUILD, ROOT

TOOLS = BUILD / "tests" / "device"
SIMULATED = TOOLS / "warpfit-simulated"

# Each recording is the -o file of one `warpfit validate` on an H100: with --latency, with --curve
# for LAUNCH, on data/examples/kernels.log, and on the launches in edges.csv.
RECORDINGS = ROOT / "tests" / "data" / "recordings"

# 72 registers and 256 threads leave room for three blocks on an H100.
LAUNCH = ("--threads", "256", "--registers", "72", "--dynamic-smem", "20000")

Record = dict[str, Any]


def simulated(
    *args: object, status: int = 0, text: str = "", **knobs: object
) -> subprocess.CompletedProcess[str]:
    """Runs the command line on a simulated GPU. simulated-gpu.c explains the knobs."""
    env = os.environ | {f"SIMULATED_{name.upper()}": str(value) for name, value in knobs.items()}
    result = subprocess.run(
        [SIMULATED, *map(str, args)],
        input=text,
        env=env,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert result.returncode == status, f"exit status {result.returncode}: {result.stderr}"
    return result


def parse_stream(text: str) -> tuple[Record, list[Record], Record]:
    """The first line, the rows and the closing line."""
    opening, *rows, closing = map(json.loads, text.splitlines())
    assert "schema" in opening and "summary" in closing
    return opening, rows, closing


def prose(text: str) -> str:
    """Text without its wrapping and alignment."""
    return " ".join(text.split())


def interrupt_sweep(
    program: Path, *args: str, number: signal.Signals, env: Mapping[str, str] = os.environ
) -> None:
    """Signals a sweep, which a full pipe keeps from ending, and checks what it leaves."""
    with subprocess.Popen(
        [program, "validate", "--sweep", "--format", "jsonl", *args],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=env,
        start_new_session=True,
    ) as process:
        assert process.stdout is not None
        start = "".join(process.stdout.readline() for _ in range(20))
        # A terminal sends Ctrl+C to the whole group; the window ends only its own child.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        opening, rows, closing = parse_stream(start + process.stdout.read())
    assert process.returncode == 130
    assert closing["summary"] == "stopped"
    assert 19 <= closing["match"] == len(rows) < opening["expected"]
