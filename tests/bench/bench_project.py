"""Reading a project, beside the project's own parallel build of its CUDA files.

With a folder that has a compile_commands.json as its argument, it measures that project.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import EXAMPLES, WARPFIT

N_FILES = 16


def make_project(folder: Path) -> None:
    """Copies of the example program, each with a header of its own."""
    entries = []
    for i in range(N_FILES):
        (folder / f"part{i}.h").write_text(f"#define PART {i}\n")
        (folder / f"part{i}.cu").write_text(
            f'#include "part{i}.h"\n' + (EXAMPLES / "app.cu").read_text()
        )
        command = f"nvcc -O2 -arch=sm_90 -I{EXAMPLES} -c part{i}.cu -o part{i}.o"
        entries.append({"directory": str(folder), "file": f"part{i}.cu", "command": command})
    (folder / "compile_commands.json").write_text(json.dumps(entries))


def measure_s(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def build(folder: Path) -> None:
    def run(entry: dict[str, str]) -> None:
        command = entry.get("arguments") or shlex.split(entry["command"])
        subprocess.run(command, cwd=entry["directory"], check=True, capture_output=True)

    entries = json.loads((folder / "compile_commands.json").read_text())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, (entry for entry in entries if entry["file"].endswith(".cu"))))


def compare(folder: Path, cache: Path, header: Path | None) -> bool:
    def read() -> None:
        environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
        subprocess.run(
            [WARPFIT, "report", folder], env=environment, check=True, capture_output=True
        )

    build_s, first_s, again_s = measure_s(lambda: build(folder)), measure_s(read), measure_s(read)
    print(f"The project's own build: {build_s:.1f} s")
    print(f"A first read: {first_s / build_s:.2f} of that (target 1.5)")
    print(f"An unchanged read: {again_s / build_s:.4f} of that (target 0.02)")
    is_met = first_s <= 1.5 * build_s and again_s <= 0.02 * build_s
    if header is None:
        return is_met

    inodes = {path: path.stat().st_ino for path in cache.rglob("*")}
    header.write_text("#define PART 99\n")
    edited_s = measure_s(read)
    n_compiled = sum(path.stat().st_ino != inodes.get(path) for path in cache.rglob("*"))
    print(
        f"After one edit: {edited_s / build_s:.2f} of that, "
        f"compiling {n_compiled} of {N_FILES} files (target 1)"
    )
    return is_met and n_compiled == 1


def main() -> None:
    if shutil.which("nvcc") is None:
        print("Skipped reading a project: it needs nvcc")
        return
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if len(sys.argv) > 1:
            sys.exit(not compare(Path(sys.argv[1]), scratch / "cache", None))
        make_project(scratch)
        sys.exit(not compare(scratch, scratch / "cache", scratch / "part0.h"))


if __name__ == "__main__":
    main()
