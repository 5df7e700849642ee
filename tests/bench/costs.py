"""What a command costs, under a cap on its memory, and how that compares."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from support import WARPFIT

RUNS = 5
CAP_BYTES = 2 * 10**9


@dataclass
class Cost:
    seconds: float
    kib: int
    status: int


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))


def measure(command: list[object], source: Path | None = None, runs: int = RUNS) -> Cost:
    """The shortest of several runs, and the peak memory as GNU time reports it."""
    seconds = []
    with tempfile.NamedTemporaryFile("r") as memory:
        for _ in range(runs):
            with open(source or os.devnull, "rb") as stdin:
                start = time.perf_counter()
                result = subprocess.run(
                    ["time", "-q", "-f", "%M", "-o", memory.name, *map(str, command)],
                    stdin=stdin,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    preexec_fn=cap_memory if WARPFIT in command else None,
                )
                seconds.append(time.perf_counter() - start)
            if result.returncode not in (0, 2):
                sys.exit(f"{command} failed with status {result.returncode}")
        return Cost(min(seconds), int(memory.read()), result.returncode)


def report(*args: object, runs: int = RUNS) -> Cost:
    return measure([WARPFIT, "report", "--format", "csv", *args], runs=runs)


def show(what: str, ours: float, theirs: float, unit: str, peer: str, target: float) -> bool:
    ratio = ours / theirs
    print(
        f"{what}: {ours:.3g} {unit}, {ratio:.2f}x {peer} ({theirs:.3g} {unit}); "
        f"target at most {target:g}x: {'met' if ratio <= target else 'MISSED'}",
        flush=True,
    )
    return ratio <= target
