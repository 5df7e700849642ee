"""What -o may replace, and what it keeps of it."""

import json
import os
import shutil
import subprocess

import pytest
from support import EXAMPLES, ROOT, WARPFIT, needs, warpfit

RELEASED = ROOT / "tests" / "data" / "released" / "0.1.0"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "build").mkdir()
    shutil.copy(EXAMPLES / "kernels.log", tmp_path / "build" / "found.log")
    (tmp_path / "soft").symlink_to("kernels.log")
    os.link(tmp_path / "kernels.log", tmp_path / "hard")
    shutil.copy(RELEASED.with_name("0.2.0") / "tuned.csv", tmp_path)
    shutil.copy(ROOT / "tests/data/traces/refused.json", tmp_path)
    monkeypatch.chdir(tmp_path)


def refuses(command, victim, **options):
    with open(victim, "rb") as file:
        before = file.read()
    assert "is an input" in warpfit(*command.split(), "-o", victim, status=2, **options).stderr
    with open(victim, "rb") as file:
        assert file.read() == before


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("report kernels.cu", "kernels.cu"),
        ("report kernels.log", "./build/../kernels.log"),
        ("report kernels.log", "soft"),
        ("report kernels.log", "hard"),
        ("report build", "build/found.log"),
        ("report kernels.log launches.csv", "launches.csv"),
        ("report kernels.log --policy policy.csv", "policy.csv"),
        ("report kernels.log --arch-file archs.csv", "archs.csv"),
        ("list gpus --arch-file archs.csv", "archs.csv"),
        ("diff report.json kernels.log", "report.json"),
        ("diff multi-arch.log kernels.log", "kernels.log"),
        ("report report.json -f csv", "report.json"),
        ("report validation-kernels.json", "validation-kernels.json"),
        ("report validation-kernels.csv", "validation-kernels.csv"),
        ("report workspace.warpfit -f json", "workspace.warpfit"),
        ("validate validation-kernels.json -f table", "validation-kernels.json"),
        ("validate report.json", "report.json"),
        ("validate validation-kernels.json --again", "validation-kernels.json"),
        ("validate validation-kernels.json --curve", "validation-kernels.json"),
        ("report tuned.json --kernel scale", "tuned.json"),
        ("report report.json --try-threads 64", "report.json"),
        ("report report.json --arch sm_86", "report.json"),
        ("report report.json inputs/profile.csv", "report.json"),
        ("report tuned.json", "tuned.json"),
        ("report tuned.csv", "tuned.csv"),
        ("report refused.json", "refused.json"),
        ("report report.json --exclude softmax", "report.json"),
        ("report report.json --top 1", "report.json"),
        ("report report.csv --findings", "report.csv"),
        ("report report.json --archs 75", "report.json"),
    ],
)
def test_an_input_is_never_the_output(command, victim):
    refuses(command, victim)


def test_nor_is_stdin():
    with open("kernels.log") as log:
        refuses("report", "kernels.log", stdin=log)


@needs("nvcc")
@pytest.mark.parametrize("command", ["report k.cu", "bounds k.cu", "bounds k.cu -k k"])
def test_nor_a_header_that_the_source_includes(command, tmp_path):
    (tmp_path / "my body.cuh").write_text("__global__ void k() {}\n")
    (tmp_path / "k.cu").write_text('#include "my body.cuh"\n')
    refuses(command, "my body.cuh")


@needs("nvcc")
def test_an_included_header_of_sizes_may_be_renewed_for_some_kernels(tmp_path):
    (tmp_path / "k.cu").write_text('#include "report.h"\n__global__ void k() {}\n')
    warpfit("report", "k.cu", "--kernel", "k", "--threads", 96, "-o", "report.h")
    assert "WARPFIT_K_THREADS 96" in (tmp_path / "report.h").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "report report.json -o report.json",
        "report report.csv -o report.csv",
        "validate validation-kernels.json -o validation-kernels.json",
        "validate validation-latency.csv -o validation-latency.csv",
        "list archs --arch-file archs.csv -o archs.csv",
    ],
)
def test_an_export_may_be_renewed(command, tmp_path):
    *words, _, path = command.split()
    expected = warpfit(*words, "-f", path.split(".")[1]).stdout
    for _ in range(2):
        warpfit(*command.split())
        assert (tmp_path / path).read_text() == expected


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"])
def test_stdout_by_name_is_appended_to(name, tmp_path):
    (tmp_path / "notes").write_text("first\n")
    with open("notes", "a") as notes:
        subprocess.run([WARPFIT, "report", "kernels.log", "-o", name], stdout=notes, check=True)
    assert (tmp_path / "notes").read_text() == "first\n" + warpfit("report", "kernels.log").stdout


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_the_mode_stays_whatever_the_umask(mode, tmp_path):
    (tmp_path / "report.h").chmod(mode)
    warpfit("report", "kernels.log", "-o", "report.h", umask=0o077)
    assert (tmp_path / "report.h").stat().st_mode & 0o777 == mode


def test_a_new_file_follows_the_umask_and_a_dangling_link(tmp_path):
    (tmp_path / "link.json").symlink_to("build/new.json")
    warpfit("report", "kernels.log", "-o", "link.json", umask=0o027)
    assert (tmp_path / "link.json").is_symlink()
    assert (tmp_path / "build/new.json").stat().st_mode & 0o777 == 0o640
    assert len(json.loads((tmp_path / "build/new.json").read_text())["kernels"]) == 6


@pytest.mark.parametrize(
    ("name", "start"), [("a.cuh", "/*"), ("a.HPP", "/*"), ("a.sarif", '{"$schema"')]
)
def test_the_extension_chooses_the_format(name, start, tmp_path):
    warpfit("report", "kernels.log", "-o", name)
    assert (tmp_path / name).read_text().startswith(start)
