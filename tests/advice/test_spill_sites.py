"""Spills by source line."""

import json
import subprocess

import pytest
from sources import compile_source
from support import kernels, needs, warpfit

pytestmark = needs("nvcc")

# Each kernel holds 60 values between two lines, so that they are stored on one, and loaded on the
# other. The second is far enough down for a mix-up between the kernels to show.
KERNEL = """extern "C" __global__ void __maxnreg__(32) %s(volatile float *p) {
  float v[60];
  _Pragma("unroll") for (int k = 0; k < 60; k++) v[k] = p[k];
  _Pragma("unroll") for (int k = 0; k < 60; k++) p[k] = v[59 - k];
}
"""
SOURCE = KERNEL % "first" + "\n" * 95 + KERNEL % "second"
LINES = {"first": {3, 4}, "second": {103, 104}}


def sites(*args):
    return {row["name"]: row["spill_sites"] for row in kernels("report", *args)}


@pytest.mark.parametrize(
    "flags",
    ["-arch=sm_75 -cubin", "-arch=sm_90 -c", "-arch=sm_120 -fatbin", "-arch=sm_86 -rdc=true"],
)
def test_each_spill_has_its_line_from_the_binary_alone(flags, tmp_path):
    (tmp_path / "k.cu").write_text(SOURCE + "int main() {}")
    command = ["nvcc", "-lineinfo", *flags.split(), "k.cu", "-o", "binary"]
    subprocess.run(command, cwd=tmp_path, check=True)
    (tmp_path / "k.cu").unlink()
    for row in kernels("report", tmp_path / "binary", env={"PATH": "/nonexistent"}):
        counts = [site["instructions"] for site in row["spill_sites"]]
        assert {site["line"] for site in row["spill_sites"]} == LINES[row["name"]]
        assert {site["file"] for site in row["spill_sites"]} == {str(tmp_path / "k.cu")}
        assert counts == sorted(counts, reverse=True)
        assert sum(counts) == row["spill_instructions"]


def test_findings_point_into_the_source(tmp_path):
    (tmp_path / "k.cu").write_text(SOURCE)
    assert "k.cu:103 (" in warpfit("report", "k.cu", "--arch", 90, cwd=tmp_path).stdout
    for flags, status in (([], 0), (["--no-spills"], 1)):
        command = ["report", "k.cu", "--arch", 90, "-k", "second", "-f", "sarif", *flags]
        log = json.loads(warpfit(*command, cwd=tmp_path, status=status).stdout)
        (result,) = log["runs"][0]["results"]
        place = result["locations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] == "k.cu"
        assert place["region"]["startLine"] in LINES["second"]


def test_without_line_information_the_finding_asks_for_it(tmp_path):
    compile_source(tmp_path, SOURCE, "k.o", "-arch=sm_90", "-c")
    assert sites(tmp_path / "k.o") == {"first": [], "second": []}
    assert "-lineinfo" in warpfit("report", tmp_path / "k.o").stdout


@pytest.mark.parametrize("form", ["json", "csv"])
def test_sites_survive_saving_whatever_the_path(form, tmp_path):
    (tmp_path / "k.cu").write_text('#line 1 "/a;b:1=c, d/é.cu"\n' + SOURCE)
    subprocess.run(["nvcc", "-arch=sm_90", "-lineinfo", "-cubin", "k.cu"], cwd=tmp_path, check=True)
    warpfit("report", tmp_path / "k.cubin", "-o", tmp_path / f"saved.{form}")
    saved = sites(tmp_path / f"saved.{form}")
    assert saved == sites(tmp_path / "k.cubin")
    assert saved["first"][0]["file"].startswith("/a;b:1=c, d/")
