"""What the tests and benchmarks of both programs share."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("WARPFIT_BUILD", ROOT / "build")).resolve()
WARPFIT = BUILD / "app" / "warpfit"
WARPFIT_GUI = BUILD / "app" / "warpfit-gui"
EXAMPLES = ROOT / "data" / "examples"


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


def needs(*programs: str) -> pytest.MarkDecorator:
    """Skips a test, and says why, unless the programs are on PATH."""
    missing = [program for program in programs if shutil.which(program) is None]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def needs_gpu() -> pytest.MarkDecorator:
    devices = subprocess.run([WARPFIT, "list", "devices"], capture_output=True)
    return pytest.mark.skipif(devices.returncode != 0, reason="needs a GPU")
