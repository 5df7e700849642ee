#!/usr/bin/env python3
"""Fails if modules depend on each other in a circle, or a folder depends on one above it.

A module is a .c file and the header of the same name, perhaps with a NAME-private.h. It depends on
the modules whose headers it includes, and on those whose functions it calls, so a shared header
cannot hide a circle.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each may depend only on those before it.
LAYERS = [
    *(f"core/{name}" for name in ("base", "hardware", "kernel", "toolchain", "project")),
    *(
        f"core/{name}"
        for name in ("input", "advice", "project/patch", "gate", "job", "validate", "trace")
    ),
    *(f"core/{name}" for name in ("capture", "replay", "tune", "output")),
    "kernels/driver",
    "kernels/probe",
    "kernels/replay",
    "kernels/inject",
    *(f"ui/{name}" for name in ("document", "chart", "widgets", "jobs", "pages", "shell")),
    "app",
]
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


def get_module(path: Path) -> Path:
    return path.with_name(path.stem.removesuffix("-private"))


def find_dependencies(root: Path) -> dict[Path, set[Path]]:
    sources = {
        path.relative_to(root): COMMENT.sub("", path.read_text())
        for top in ("core", "kernels", "ui", "app")
        for path in sorted((root / top).rglob("*.[ch]"))
    }
    owners = {
        name: get_module(path)
        for path, text in sources.items()
        for name in re.findall(r"^(?!static).+\n(wf_\w+) \(", text, re.MULTILINE)
        if path.suffix == ".c"
    }
    graph: dict[Path, set[Path]] = {get_module(path): set() for path in sources}
    for path, text in sources.items():
        needs = graph[get_module(path)]
        for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            places = (folder / name for folder in (path.parent, Path("core"), Path(path.parts[0])))
            needs.update(get_module(place) for place in places if place in sources)
        if path.suffix == ".c":
            needs.update(owners[name] for name in re.findall(r"wf_\w+", text) if name in owners)
        needs.discard(get_module(path))
    return graph


def find_faults(graph: dict[Path, set[Path]]) -> Iterator[str]:
    def rank(module: Path) -> int:
        return max(
            (i for i, layer in enumerate(LAYERS) if module.is_relative_to(layer)), default=-1
        )

    for module, needs in graph.items():
        if rank(module) < 0:
            yield f"{module} is in no layer"
        for other in sorted(needs):
            if rank(other) > rank(module):
                yield f"{module} depends on {other}, which is in a layer above it"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "a circle: " + " -> ".join(map(str, reversed(error.args[1])))


if __name__ == "__main__":
    top = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    sys.exit("\n".join(find_faults(find_dependencies(top))) or None)
