"""Runs what the manual shows.

Each `$` line of a console block is run, page by page, in a copy of the examples. The lines under it
must appear in its output in that order; `...` stands for lines left out.
"""

import os
import re
import shutil
import subprocess

import pytest
from support import EXAMPLES, NO_GPU, ROOT, WARPFIT, warpfit

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
ENVIRONMENT = {**os.environ, "PATH": f"{WARPFIT.parent}:{os.environ['PATH']}"}
UNAVAILABLE = 3


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    for block in blocks(page, "console"):
        for entry in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = entry.splitlines()
            yield command, [line for line in shown if line != "..."]


def is_reference_toolkit():
    """Register counts in the manual are those of one compiler."""
    return shutil.which("nvcc") and b"release 13.0" in subprocess.check_output(["nvcc", "-V"])


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    for command, shown in commands(page):
        if re.search(r"\bnvcc\b|warpfit .*\.cu\b", command) and not is_reference_toolkit():
            pytest.skip(f"needs nvcc 13.0, from: {command}")
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=tmp_path,
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
        )
        needs_gpu = re.search("validate|list devices", command)
        if needs_gpu and result.returncode == UNAVAILABLE:
            pytest.skip(f"{NO_GPU}, from: {command}")
        assert result.returncode == 0, f"{command}\n{result.stderr}"

        # What a GPU prints depends on which one it is.
        printed = iter(result.stdout.splitlines())
        for line in [] if needs_gpu else shown:
            assert line in printed, f"{command}\n{result.stdout}"


def anchors(page):
    """As GitHub makes them of the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_flags_exist(page):
    text = page.read_text()
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", text):
        assert anchor in anchors(page.parent / link if link else page), f"{link}#{anchor}"
    for command, rest in re.findall(
        r"warpfit (calc|report|trace|tune|diff|bounds|validate|list)([^`|\n]*)", text
    ):
        known = warpfit(command, "--help").stdout
        for flag in re.findall(r" (--[a-z-]+)", rest.split(" -- ")[0]):
            assert flag in known, f"warpfit {command} {flag}"
