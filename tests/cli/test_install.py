"""What `meson install` puts in place, used from there."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from support import BUILD, ROOT, WARPFIT_GUI, needs

APP_ID = "io.github.warpfit.Warpfit"
METAINFO = ROOT / "data" / f"{APP_ID}.metainfo.xml"
STAND_IN_DRIVER = BUILD / "tests/trace/libcuda.so.1"


def run(prefix, *command):
    environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    result = subprocess.run(command, env=environment, cwd="/", capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def test_installed_program_does_the_main_job(prefix):
    log = prefix / "share/warpfit/examples/kernels.log"
    assert "WARPFIT_SCALE_THREADS" in run(prefix, "warpfit", "report", log, "-f", "header").stdout


@pytest.mark.skipif(not STAND_IN_DRIVER.exists(), reason="needs CUPTI's headers")
def test_installed_program_finds_its_library(prefix):
    command = [prefix / "bin/warpfit", "trace", "--", "printenv", "CUDA_INJECTION64_PATH"]
    environment = os.environ | {"LD_LIBRARY_PATH": str(STAND_IN_DRIVER.parent)}
    library = Path(
        subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip()
    )
    assert library.is_file() and library.is_relative_to(prefix)


@needs("man")
def test_man_page(prefix):
    page = run(
        prefix,
        "env",
        "LC_ALL=C.UTF-8",
        "man",
        "--warnings",
        "-l",
        prefix / "share/man/man1/warpfit.1",
    )
    assert page.stderr == ""
    for word in ("--smem-per-thread", "--min-occupancy", "--sweep", "EXIT STATUS"):
        assert word in page.stdout


@needs("desktop-file-validate", "appstreamcli")
@pytest.mark.skipif(not WARPFIT_GUI.exists(), reason="the window was not built")
def test_desktop_files(prefix):
    share = prefix / "share"
    assert (prefix / "bin/warpfit-gui").exists()
    assert (share / f"icons/hicolor/scalable/apps/{APP_ID}.svg").exists()
    assert (
        run(prefix, "desktop-file-validate", share / f"applications/{APP_ID}.desktop").stdout == ""
    )

    # AppStream 1.0 wants a home page, which Warpfit lacks, and 0.16 cannot be told to allow that.
    command = ["appstreamcli", "validate", "--no-net", share / f"metainfo/{APP_ID}.metainfo.xml"]
    result = subprocess.run(command, capture_output=True, text=True)
    issues = re.findall(r"^[EW]: \S+ (\S+)", result.stdout, re.MULTILINE)
    assert result.returncode == 0 or issues == ["url-homepage-missing"], result


def test_every_part_has_the_same_version(prefix):
    version = run(prefix, "warpfit", "--version").stdout.split()[1]
    assert version == re.search(r'release version="(.*?)"', METAINFO.read_text())[1]
    for name in (
        "man/man1/warpfit.1",
        "bash-completion/completions/warpfit",
        "zsh/vendor-completions/_warpfit",
        "cmake/warpfit/warpfit-config-version.cmake",
    ):
        assert version in (prefix / "share" / name).read_text(), name


COMPLETIONS = [
    ("warpfit re", "report"),
    ("warpfit calc --static", "--static-smem"),
    ("warpfit calc --arch sm_8", "sm_86"),
    ("warpfit report --format hea", "header"),
    ("warpfit list g", "gpus"),
    ("warpfit tu", "tune"),
    ("warpfit tune --tol", "--tolerance"),
]


@pytest.mark.parametrize(
    ("line", "word"), [*COMPLETIONS, ("warpfit calc --gpu rtx-40", "rtx-4090")]
)
def test_bash_completion(prefix, line, word):
    script = (
        f"source {prefix}/share/bash-completion/completions/warpfit; COMP_WORDS=({line});"
        'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _warpfit warpfit "${COMP_WORDS[-1]}" '
        '"${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"'
    )
    assert word in run(prefix, "bash", "-c", script).stdout.split()


@needs("zsh")
@pytest.mark.parametrize(("line", "word"), [*COMPLETIONS, ("warpfit trace -- printen", "printenv")])
def test_zsh_completion(prefix, line, word):
    # Completion runs only inside the line editor, so the test types into a second shell.
    setup = f"fpath=({prefix}/share/zsh/vendor-completions $fpath); autoload compinit; compinit -uD"
    script = (
        f"zmodload zsh/zpty; zpty shell zsh -f; zpty -w shell '{setup}; echo rea\"\"dy';"
        f"zpty -r shell seen '*ready*'; zpty -wn shell $'{line}\\t';"
        f"zpty -r shell seen '*{word}*'; print -r -- $seen"
    )
    assert word in run(prefix, "timeout", "20", "zsh", "-fc", script).stdout
