#!/usr/bin/env python3
"""Usage: tidy.py BUILD FILE...

Runs clang-tidy on every core. A file that several targets compile is checked once for each set of
macros, and the headers of GTK and GLib are parsed once for all the files that include them. A file
that does not include such a header gets none, so a missing include is found even where the build's
precompiled headers hide it.

.clang-tidy stops the static analyzer after 75,000 steps in a function, a third of its default. Of
null dereferences planted before each of 152 jumps in six complex files, it finds the same 147 at
both limits, and 143 at 30,000. A fault that needs a rare combination of branches in a large
function can still lie beyond the limit.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# The largest comes first.
PRECOMPILED = ["adwaita.h", "glib.h"]

# What gcc writes, and the build's own precompiled header, which would hide a missing include.
UNWANTED = re.compile(r" (-(MQ|MF|o|c|include) \S+|-MD|-fpch-preprocess)(?= |$)")

TOOLKIT_HEADER = re.compile(r"(cuda|cupti).*\.h")


@dataclass(frozen=True)
class Job:
    source: Path
    flags: tuple[str, ...]


def read_flags(build: Path) -> dict[Path, list[tuple[str, ...]]]:
    """The ways in which the build compiles each file."""
    ways: dict[Path, dict[tuple[str, ...], tuple[str, ...]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(UNWANTED.sub("", entry["command"]))
        first = next(i for i, word in enumerate(words) if word.startswith("-"))
        flags = (*words[first:], "-Wno-unknown-warning-option")
        macros = tuple(flag for flag in flags if flag.startswith(("-D", "-U")))
        ways.setdefault((build / entry["file"]).resolve(), {}).setdefault(macros, flags)
    return {source: list(by_macros.values()) for source, by_macros in ways.items()}


@functools.cache
def read_includes(path: Path) -> list[tuple[str, str]]:
    return re.findall(r'^#include ([<"])(.*)[>"]', path.read_text(), re.MULTILINE)


def find_system_headers(job: Job, build: Path) -> set[str]:
    """Those that the file includes, itself or through the project's headers."""
    folders = [build / flag[2:] for flag in job.flags if flag.startswith("-I")]
    found, seen, pending = set(), set(), [job.source]
    while pending:
        path = pending.pop()
        for mark, name in read_includes(path):
            if mark == "<":
                found.add(name)
            elif name not in seen:
                seen.add(name)
                places = (folder / name for folder in (path.parent, *folders))
                pending += [place for place in places if place.exists()][:1]
    return found


def main(build: Path, sources: list[Path], scratch: Path) -> bool:
    ways = read_flags(build)

    # A file that this build leaves out borrows the flags of its nearest neighbour.
    def choose_flags(source: Path) -> list[tuple[str, ...]]:
        return ways[max(ways, key=lambda other: len(os.path.commonpath([source, other])))]

    jobs = [Job(source, flags) for source in sources for flags in choose_flags(source)]
    headers = {job: find_system_headers(job, build) for job in jobs}
    if "libwarpfit-inject.so" not in (build / "build.ninja").read_text():
        print("Skipping the files that need the CUDA toolkit's headers, or CUPTI's")
        if os.environ.get("CI") == "true":
            return False
        jobs = [job for job in jobs if not any(map(TOOLKIT_HEADER.fullmatch, headers[job]))]

    def choose_header(job: Job) -> tuple[str | None, tuple[str, ...]]:
        return next((name for name in PRECOMPILED if name in headers[job]), None), job.flags

    precompiled = {}
    for index, ((name, flags), n_jobs) in enumerate(Counter(map(choose_header, jobs)).items()):
        if name is not None and n_jobs > 3:
            header = scratch / f"{index}.h"
            header.write_text(f"#include <{name}>\n")
            subprocess.run(["clang", *flags, header, "-o", f"{header}.pch"], cwd=build, check=True)
            precompiled[name, flags] = ["-include-pch", f"{header}.pch"]

    def check(job: Job) -> bool:
        flags = [*job.flags, *precompiled.get(choose_header(job), [])]
        command = ["clang-tidy", "--quiet", job.source, "--", *flags]
        result = subprocess.run(command, cwd=build, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, end="", flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(check, jobs)))


if __name__ == "__main__":
    folder, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not main(folder, files, Path(temporary)))
