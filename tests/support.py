"""What the tests and benchmarks of both programs share."""

import fcntl
import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("WARPFIT_BUILD", ROOT / "build")).resolve()
WARPFIT = BUILD / "app" / "warpfit"
WARPFIT_GUI = BUILD / "app" / "warpfit-gui"
EXAMPLES = ROOT / "data" / "examples"

# PyTorch and its like live in the user's own environment, and not in the system's Python.
USER_PYTHON = shutil.which("python3") or sys.executable

# The one reason for which a test may skip in CI.
NO_GPU = "needs a GPU"


def warpfit(*args: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:  # noqa: ANN401
    """Runs the command line and checks its exit status. Options go to subprocess.run."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        [WARPFIT, *map(str, args)], capture_output=True, encoding="utf-8", timeout=600, **options
    )
    assert result.returncode == status, f"exit status {result.returncode}: {result.stderr}"
    return result


def kernels(*args: object, **options: Any) -> list[dict[str, Any]]:  # noqa: ANN401
    """The rows that a command prints as JSON."""
    command, *rest = args
    return json.loads(warpfit(command, "--format", "json", *rest, **options).stdout)["kernels"]


def compile_once(source: Path | str, *flags: str) -> tuple[Path, str]:
    """What nvcc makes of a file, or of text as k.cu, and its log. All tests share the result, so
    none may change it. A file and its headers must stay the same for the whole run."""
    key = hashlib.sha256(repr((source, flags)).encode()).hexdigest()
    folder = Path(os.environ["WARPFIT_FIXTURES"]) / key
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "log").exists():
            if isinstance(source, str):
                (folder / "k.cu").write_text(source)
            command = ["nvcc", *flags, "k.cu" if isinstance(source, str) else source, "-o", "built"]
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert result.returncode == 0, result.stderr
            (folder / "log").write_text(result.stdout + result.stderr)
    return folder / "built", (folder / "log").read_text()


def needs(*programs: str) -> pytest.MarkDecorator:
    """Skips a test, and says why, unless the programs are on PATH."""
    missing = [program for program in programs if shutil.which(program) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


@functools.cache
def needs_gpu() -> pytest.MarkDecorator:
    devices = subprocess.run([WARPFIT, "list", "devices"], capture_output=True)
    return pytest.mark.skipif(devices.returncode != 0, reason=NO_GPU)


@functools.cache
def has_module(name: str) -> bool:
    """Whether USER_PYTHON can import it."""
    probe = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec({name!r}))"
    return subprocess.run([USER_PYTHON, "-c", probe], capture_output=True).returncode == 0


def needs_module(name: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(not has_module(name), reason=f"needs {name}, in the python3 on PATH")
