"""What keeps the core apart from its front ends, and its modules from each other."""

import re
import subprocess

import pytest
from support import ROOT, warpfit

CHECK = ROOT / "scripts" / "check_includes.py"


def test_this_tree_has_no_circle():
    subprocess.run([CHECK], check=True)


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (
            {"base/a.h": '#include "base/b.h"', "base/b.c": '#include "base/a.h"', "base/b.h": ""},
            "a circle",
        ),
        (
            {"base/a.c": "void\nwf_a (void) { wf_b (); }", "base/b.c": "void\nwf_b (void) wf_a"},
            "a circle",
        ),
        ({"base/a.c": '#include "kernel/b.h"', "kernel/b.h": ""}, "a layer above it"),
        ({"extra/a.c": ""}, "in no layer"),
    ],
)
def test_a_fault_is_found(tmp_path, files, fault):
    for name, text in files.items():
        path = tmp_path / "core" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    result = subprocess.run([CHECK, tmp_path], capture_output=True, text=True)
    assert (result.returncode, fault in result.stderr) == (1, True)


def test_the_core_names_no_flag():
    helps = "".join(warpfit(command, "--help").stdout for command in ("report", "validate"))
    # These two are also flags of nsys and make, whose commands the core does suggest.
    flags = set(re.findall(r"--[a-z-]+", helps)) - {"--format", "--output"}
    assert len(flags) > 30
    for path in [*(ROOT / "core").rglob("*.c"), *(ROOT / "kernels").rglob("*.c")]:
        texts = " ".join(re.findall(r'"(?:\\.|[^"\\\n])*"', path.read_text()))
        assert flags.isdisjoint(re.findall(r"--[a-z-]+", texts)), path


def test_the_command_line_adds_its_own_remedies():
    assert "\nhint: For text that is not UTF-8" in warpfit("report", input="x", status=2).stderr
    assert "Give --arch or --gpu." in warpfit("report", input="registers\n32\n").stderr


def test_a_command_that_compiles_nothing_says_so():
    assert "ignores it" in warpfit("list", "archs", "--", "-O3").stderr
