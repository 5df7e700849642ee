"""Programs for the window to run: over the stand-in driver, and on the simulated GPU."""

import shlex
import sys

import pytest
from support import BUILD, ROOT

STAND_INS = BUILD / "tests" / "trace"
STAND_IN = ROOT / "tests" / "trace" / "stand_in.py"
SETTINGS = {"LD_LIBRARY_PATH": str(STAND_INS), "CUDA_HOME": str(STAND_INS)}
TRACE, TUNE_CURRENT, TUNE_HOTTEST = range(3)

needs_stand_in = pytest.mark.skipif(
    not (STAND_INS / "libcupti.so.13").exists(), reason="needs CUPTI's headers"
)


def stand_in(code: str) -> list[str]:
    return [sys.executable, str(STAND_IN), code]


def start(
    command: list[object],
    task: int = TRACE,
    host: str = "",
    warpfit: object = "",
    variables: str = "",
) -> str:
    """The parameter of the action that the Run dialog answers with."""
    from gi.repository import GLib  # Without python3-gi, the tests are skipped.

    words = list(map(str, command))
    parts = [words[0], shlex.join(words[1:]), "", variables, host, str(warpfit), "", "", ""]
    return GLib.Variant("(uas)", (task, parts)).print_(True)
