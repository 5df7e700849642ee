"""Every format, with ordinary and with hostile names."""

import csv
import io
import json
import re
import subprocess

import jsonschema
import pytest
from support import EXAMPLES, NO_GPU, ROOT, kernels, needs, warpfit

HOSTILE = [
    "a */ #error out /* b",
    "two\nlines \\",
    "x|y <b>`*",
    "=SUM(A1)",
    "+1",
    "-1",
    "@at",
    "'=quoted",
    'say "a,b"',
    "ядро\u202e??/",
    "\x1b[31mred",
]
OVERLOADS = ["_Z1kPf", "_Z1kPd", "_Z1kILi1EEvv", "_Z1kILin1EEvv", "K", "k_1"]


def as_input(names):
    rows = [{"name": name, "arch": "sm_90", "registers": 32} for name in names]
    return json.dumps({"schema": 1, "kernels": rows})


def export(names, file_format):
    return warpfit("report", "--any-size", "*", "-f", file_format, input=as_input(names)).stdout


def test_json_follows_the_schema_and_csv_has_its_keys():
    schema = json.loads((ROOT / "data/report.schema.json").read_text())
    inputs = [EXAMPLES / "multi-arch.log", EXAMPLES / "launches.csv", "-"]
    unjudged = "Used 40 registers, 368 bytes cmem[0]\n"
    jsonschema.validate(
        json.loads(warpfit("report", *inputs, "-f", "json", input=unjudged).stdout), schema
    )
    header = warpfit("report", inputs[0], "-f", "csv").stdout.splitlines()[0]
    assert header.split(",") == list(schema["$defs"]["row"]["properties"])


def test_the_schema_is_that_of_the_table_of_columns():
    subprocess.run([ROOT / "scripts" / "write_schema.py", "--check"], check=True)


@pytest.mark.parametrize("file_format", ["csv", "json"])
def test_exports_read_back_unchanged(file_format):
    inputs = [EXAMPLES / "multi-arch.log", EXAMPLES / "launches.csv", "-"]
    saved = warpfit("report", *inputs, "-f", file_format, input=as_input(HOSTILE)).stdout
    original = kernels("report", *inputs, input=as_input(HOSTILE))
    assert kernels("report", input=saved) == original
    assert [row["name"] for row in original[-len(HOSTILE) :]] == HOSTILE


def test_csv_holds_no_formula():
    rows = list(csv.reader(io.StringIO(export(HOSTILE, "csv"))))
    assert len(rows) == 1 + len(HOSTILE)
    assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_markdown_keeps_its_columns_and_holds_no_markup():
    table = [line for line in export(HOSTILE, "markdown").splitlines() if line.startswith("|")]
    plain = [re.sub(r"\\.", "", line) for line in table]
    assert len(table) == 2 + len(HOSTILE)
    assert len({line.count("|") for line in plain}) == 1
    assert not re.search("[<`*]", "".join(plain))


def test_table_holds_no_terminal_codes():
    assert "\x1b" not in export(HOSTILE, "table")


def identifiers(names):
    return re.findall(r"#define (\w+_THREADS)_SM90 ", export(names, "header"))


def test_identifiers_are_readable_unique_and_stable():
    names = identifiers(OVERLOADS + HOSTILE)
    assert len(set(names)) == len(OVERLOADS + HOSTILE)
    assert "WARPFIT_K_M1_THREADS" in names
    assert identifiers((OVERLOADS + HOSTILE)[::-1]) == names[::-1]
    assert identifiers(["k", "k"]) == ["WARPFIT_K_THREADS", "WARPFIT_K_v2_THREADS"]


def test_a_kernels_limit_never_has_the_name_of_another_kernels_size():
    defined = re.findall(r"#define (\w+_THREADS) (\d+)", export(["sum", "sum_max"], "header"))
    assert len(dict(defined)) == 4
    assert dict(defined)["WARPFIT_SUM_MAX_THREADS"] == "256"


@pytest.mark.parametrize(("compiler", "standard"), [("gcc", "c89"), ("g++", "c++11")])
def test_header_compiles(tmp_path, compiler, standard):
    table = "name,arch,registers,dynamic_smem,any_size\nk,90,32,100000,yes\nk,86,200,100000,yes\n"
    wide, narrow = (row["recommended_threads"] for row in kernels("report", input=table))
    warpfit("report", "-o", tmp_path / "sizes.h", input=table)
    (tmp_path / "hostile.h").write_text(export(HOSTILE + OVERLOADS, "header"))
    (tmp_path / "use.c").write_text(
        '#include "sizes.h"\n#include "hostile.h"\n#include "sizes.h"\n'
        f"typedef char a[WARPFIT_K_THREADS_FOR(90) == {wide} ? 1 : -1];\n"
        f"typedef char b[WARPFIT_K_THREADS_SM86 == {narrow} ? 1 : -1];\n"
        f"typedef char c[WARPFIT_K_THREADS_FOR(WARPFIT_CC) == {narrow} ? 1 : -1];\n"
    )
    flags = [f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"]
    subprocess.run([compiler, *flags, "use.c"], cwd=tmp_path, check=True)


@needs("nvcc")
def test_header_sets_launch_bounds_and_launches(tmp_path):
    log = [EXAMPLES / "multi-arch.log", "--any-size", "histogram"]
    warpfit("report", *log, "-o", tmp_path / "block_sizes.h")
    program = tmp_path / "launch"
    source = ROOT / "tests/cli/launch-from-header.cu"
    subprocess.run(["nvcc", "-arch=sm_75", "-I", tmp_path, source, "-o", program], check=True)
    (row,) = kernels("report", program)
    (advised,) = kernels("report", *log, "--arch", 7.5, "-k", "histogram")
    assert row["max_threads"] == advised["recommended_threads"]

    status = subprocess.run([program], check=False).returncode
    if status == 77:
        pytest.skip(f"{NO_GPU} to launch what nvcc has compiled")
    assert status == 0
