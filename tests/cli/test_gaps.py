"""What was not read, or not understood, never passes a check."""

import json
import shutil
import subprocess

import pytest
from support import EXAMPLES, ROOT, WARPFIT, kernels, warpfit

LOG = (EXAMPLES / "kernels.log").read_text()
FATBIN = (ROOT / "tests/data/binaries/12.0-lz4.fatbin").read_bytes()
HEADER = "name,arch,threads,registers"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "good.log").write_text(LOG)
    monkeypatch.chdir(tmp_path)


GAPS = {
    "a log that is cut": (LOG[: LOG.rindex("Used")].encode(), "a.log", "left out"),
    "a log in UTF-16": (LOG.encode("utf-16"), "a.log", "--encoding"),
    "UTF-16 without a mark": (LOG.encode("utf-16-le"), "a.log", "--encoding"),
    "UTF-16 after UTF-8": (LOG.encode() + LOG.encode("utf-16"), "a.log", "--encoding"),
    "a binary that is cut": (FATBIN[: len(FATBIN) * 3 // 4], "a.fatbin", "cut short"),
    "a binary without its code": (FATBIN[:40], "a.fatbin", "cut short"),
}


@pytest.mark.parametrize("case", GAPS)
def test_a_gap_in_a_folder_fails_and_is_named(case, tmp_path):
    contents, name, cause = GAPS[case]
    shutil.copytree("build", "old")
    (tmp_path / "build" / name).write_bytes(contents)
    assert cause in warpfit("report", "build", "-o", "saved.json").stderr

    for command in (
        ["report", "build", "--check"],
        ["report", "saved.json", "--check"],
        ["diff", "old", "build"],
        ["diff", "build", "old"],
        ["diff", "saved.json", "old"],
    ):
        result = warpfit(*command, status=1)
        assert any(name in line and cause in line for line in result.stderr.splitlines())
        assert "No regressions" not in result.stdout


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_a_named_file_in_another_encoding_is_an_error_until_that_is_named(encoding, tmp_path):
    (tmp_path / "wide.log").write_text(LOG, encoding=encoding)
    assert "--encoding" in warpfit("report", "build", "wide.log", status=2).stderr
    warpfit("report", "build", "-o", "baseline.json")
    result = warpfit("diff", "baseline.json", "wide.log", "--encoding", encoding)
    assert result.stdout == "No regressions, 6 unchanged.\n"


@pytest.mark.parametrize("command", [["report", "build", "--check"], ["diff", "build", "build"]])
def test_each_pattern_must_match(command):
    warpfit(*command, "-k", "scale", "-k", "soft*")
    assert "“sofmax”" in warpfit(*command, "-k", "scale", "-k", "sofmax", status=1).stderr
    assert "“sofmax”" in warpfit(*command, "-k", "sofmax", status=2).stderr


@pytest.mark.parametrize(
    "title", ["Shared Memory Per Block (bytes)", "smem_bytes", "dynSmemSize", "spilled bytes"]
)
@pytest.mark.parametrize("form", ["csv", "json"])
def test_a_figure_under_an_unknown_title_fails(title, form):
    row = {"name": "k", "arch": "sm_86", "threads": 256, "registers": 32, title: 48000}
    text = json.dumps([row]) if form == "json" else f"{HEADER},{title}\nk,sm_86,256,32,48000\n"
    assert f"“{title}” is not read" in warpfit("report", "--check", input=text, status=1).stderr


def test_every_other_ignored_column_is_named_and_passes():
    text = f",{HEADER},owner,,Notes\n0,k,sm_86,256,32,Team A,,none\n"
    warnings = warpfit("report", "--check", input=text).stderr
    assert "“owner”, “Notes” are not read" in warnings
    assert "column 1 has no title" in warnings
    assert "column 7" not in warnings


@pytest.mark.parametrize("form", ["csv", "json"])
def test_our_export_has_no_ignored_columns_until_one_is_added(form):
    text = warpfit("report", "build", "-f", form).stdout
    assert warpfit("report", input=text).stderr == ""
    renamed = text.replace("static_smem", "smem_bytes")
    assert "“smem_bytes” is not read" in warpfit("report", input=renamed).stderr


def cut_points(text, start):
    return [end for end in range(text.rindex(start), len(text)) if text[end - 1] != "\n"]


@pytest.mark.parametrize("form", ["log", "csv", "json"])
def test_no_cut_turns_a_figure_into_another_in_silence(form):
    first = LOG.rindex("ptxas", 0, LOG.index("Compiling entry function '_Z9histogram") + 1)
    log = LOG[first : LOG.index("\n", LOG.index("48000 bytes smem")) + 1]
    text = log if form == "log" else warpfit("report", "-f", form, input=log).stdout
    assert [row["static_smem"] for row in kernels("report", input=text)] == [48000]

    points = cut_points(text, "Used" if form == "log" else "_Z9histogram")
    for end in points[:: 1 if form != "json" else 11]:
        command = [WARPFIT, "report", "--check", "-f", "json"]
        result = subprocess.run(command, input=text[:end], capture_output=True, text=True)
        assert result.returncode in (0, 1, 2)
        if result.returncode == 0:
            (row,) = json.loads(result.stdout)["kernels"]
            assert (row["registers"], row["static_smem"]) == (14, 48000), text[:end]
        else:
            assert result.stderr


def test_a_cut_row_with_a_line_end_fails_too():
    text = warpfit("report", "build", "-f", "csv").stdout
    cut = text[: text.index("48000") + 2] + "\n"
    assert "cut short" in warpfit("report", "--check", input=cut, status=1).stderr


@pytest.mark.parametrize(
    ("stack", "spills", "message"),
    [
        ("0", "", None),
        ("64", "0", None),
        ("64", "", "stack frame of 64 bytes"),
        ("", "", "does not say whether it spills"),
        ("64", "8", "It spills"),
    ],
)
def test_no_spills_passes_only_what_is_known_not_to_spill(stack, spills, message):
    text = f"{HEADER},stack,spill_stores\nk,sm_86,256,32,{stack},{spills}\n"
    result = warpfit("report", "--no-spills", input=text, status=int(message is not None))
    assert message in result.stderr if message else result.stderr == ""
