"""In CI, only the lack of a GPU may skip a test, in Python or in C."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT

NEEDS_TORCH = "@pytest.mark.skipif(True, reason='needs torch')\ndef test(): pass"

# Whether CI allows it, and a module that skips.
SKIPS = [
    (True, "def test(): pytest.skip('needs a GPU, to launch')"),
    (True, f"pytestmark = pytest.mark.skipif(True, reason='needs a GPU')\n{NEEDS_TORCH}"),
    (False, f"pytestmark = pytest.mark.skipif(False, reason='needs a GPU')\n{NEEDS_TORCH}"),
    (False, "def test(): pytest.skip('needs zsh')"),
    (False, "@pytest.mark.xfail\ndef test(): assert False"),
    (False, "pytest.importorskip('no_such_module')"),
]


def run_pytest(folder, ci, sources):
    shutil.copy(ROOT / "tests" / "conftest.py", folder)
    for index, source in enumerate(sources):
        (folder / f"test_{index}.py").write_text(f"import pytest\n{source}\n")
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT / "tests"), "CI": ci}
    command = [sys.executable, "-m", "pytest", "-q", "-rfEs", "--continue-on-collection-errors"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_python(tmp_path):
    sources = [source for _, source in SKIPS]
    result = run_pytest(tmp_path, "true", sources)
    failures = [line for line in result.stdout.splitlines() if line.startswith(("FAILED", "ERROR"))]
    assert result.returncode == 1
    assert [f"test_{index}.py" not in "".join(failures) for index in range(len(SKIPS))] == [
        is_allowed for is_allowed, _ in SKIPS
    ]

    result = run_pytest(tmp_path, "", sources)
    assert (result.returncode, "needs zsh" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("verdict", "output", "printed", "status"),
    [
        ("OK", "ok 1 /a\n", "", 0),
        ("OK", "ok 1 /a\nok 2 /b # SKIP needs a GPU\n", "unit: /b # SKIP needs a GPU\n", 0),
        ("OK", "ok 1 /a\nok 2 /b # SKIP needs a header\n", "unit: /b # SKIP needs a header\n", 1),
        ("SKIP", "1..0\n", "unit: it ran no test\n", 1),
    ],
)
def test_c(tmp_path, verdict, output, printed, status):
    log = tmp_path / "testlog.json"
    log.write_text(json.dumps({"name": "unit", "result": verdict, "stdout": output}) + "\n")
    for ci, expected in (("true", status), ("", 0)):
        command = [sys.executable, ROOT / "scripts" / "check_skips.py", log]
        result = subprocess.run(command, env={"CI": ci}, capture_output=True, text=True)
        assert (result.returncode, result.stdout) == (expected, printed)
