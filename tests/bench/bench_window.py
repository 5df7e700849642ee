"""The window's start beside an empty one's, and its speed and size with a large library loaded."""

import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from support import BUILD
from window.desktop import Desktop, missing

OURS = BUILD / "tests" / "window" / "time-window"
PEER = BUILD / "tests" / "window" / "empty-window"
STARTS = 21


def first_frame_ms(program: Path, env: dict[str, str]) -> float:
    start = time.perf_counter()
    with subprocess.Popen([program], env=env, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"first frame\n"
        return (time.perf_counter() - start) * 1000


def time_start(env: dict[str, str]) -> None:
    runs = [(first_frame_ms(OURS, env), first_frame_ms(PEER, env)) for _ in range(STARTS)]
    ours, peer = (statistics.median(times) for times in zip(*runs, strict=True))
    print(
        f"Window, first frame: {ours:.0f} ms, an empty libadwaita window {peer:.0f} ms: "
        f"{ours / peer:.2f} times (target 1.5 at most)"
    )


def time_library(library: Path, env: dict[str, str]) -> None:
    output = subprocess.check_output([OURS, library], env=env, text=True, timeout=600)
    figures = defaultdict(list)
    for name, value, *_ in (
        words for line in output.splitlines() if len(words := line.split()) > 1
    ):
        figures[name].append(value)

    lead = f"Window with {int(figures['kernels'][0]):,} kernels"
    for name, label, target in (("slider", "slider step", 16), ("search", "keystroke", 100)):
        times = sorted(map(float, figures[name]))
        print(
            f"{lead}, {label}: median {statistics.median(times):.1f} ms, "
            f"95th percentile {times[len(times) * 95 // 100]:.1f} ms (target under {target})"
        )
    resident, peak = (int(figures[key][0]) * 1024 / 1e6 for key in ("VmRSS:", "VmHWM:"))
    print(f"{lead}, memory: {resident:.0f} MB, at its peak {peak:.0f} MB (target under 250)")


def main() -> None:
    if lacking := missing():
        print(f"Window: skipped, needs {', '.join(lacking)}")
        return
    toolkit = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parent.parent
    library = next(toolkit.glob("lib*/libcusparse.so*"), None)

    with tempfile.TemporaryDirectory() as folder, Desktop(Path(folder)) as desktop:
        env = {**desktop.env, "HOME": folder}
        time_start(env)
        if library is None:
            print("Window with a large library: skipped, needs the toolkit's libcusparse")
        else:
            time_library(library, env)


if __name__ == "__main__":
    main()
