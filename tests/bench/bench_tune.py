"""How long tuning takes, and how near a replay comes to the time in the program."""

import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from support import ROOT, WARPFIT


def report(folder: Path) -> None:
    program, result = folder / "traps", folder / "tuned.json"
    source = ROOT / "tests" / "tune" / "traps.cu"
    subprocess.run(
        ["nvcc", "-arch=native", "-lineinfo", source, "-lcuda", "-o", program], check=True
    )
    command = [WARPFIT, "tune", "--top", "20", "-o", result, "--", program, "gains"]
    subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    tunings = {row["name"]: row["tuning"] for row in json.loads(result.read_text())["kernels"]}
    for name, tuning in tunings.items():
        own, replayed = tuning["program_ns"], tuning["original"]["median_ns"]
        print(
            f"{name}: {own / 1000:.1f} µs in its program, {replayed / own:.2f} times that in "
            f"replay, {tuning['speedup']:.2f} times as fast when tuned"
        )
    seconds = statistics.median(tuning["seconds"] for tuning in tunings.values())
    print(f"The median kernel took {seconds:.1f} s to tune")


if __name__ == "__main__":
    has_gpu = subprocess.run([WARPFIT, "list", "devices"], capture_output=True).returncode == 0
    if has_gpu and shutil.which("nvcc"):
        with tempfile.TemporaryDirectory() as path:
            report(Path(path))
    else:
        print("Skipped tuning: it needs a GPU and nvcc")
