"""Several inputs at once, and our exports as inputs."""

import pytest
from peers import BINARIES, DATA, figures
from support import kernels, warpfit

LOG = DATA / "logs" / "01_basic.log"


def test_a_launch_table_adds_to_a_log_in_either_order():
    table = DATA / "tables" / "launch-rows.csv"
    rows = kernels("report", table, LOG)
    assert rows == kernels("report", LOG, table)
    assert [(row["threads"], row["block_shape"], row["dynamic_smem"]) for row in rows] == [
        (128, None, None),
        (256, "32x8", 2048),
        (128, None, None),
    ]


@pytest.mark.parametrize(
    "name", ["_Z9heat_stepPfi", "heat_step", '"heat_step(float*, int)"', "heat_*", "*9heat*"]
)
def test_a_row_names_its_kernel(name):
    rows = kernels("report", LOG, "-", input=f"name,threads\n{name},64\n")
    assert [row["threads"] for row in rows] == [None, 64, None]


def test_a_row_with_an_architecture_is_for_that_code_only():
    rows = kernels("report", BINARIES / "13-zstd.o", "-", input="name,arch,threads\nplain,8.6,64\n")
    assert [(row["name"], row["arch"]) for row in rows if row["threads"]] == [("plain", "sm_86")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("heat_stop,64", "stdin:2: this row has no registers, and “heat_stop” matches no kernel"),
        ("heat_step,64\nheat_step,128", "stdin:3: an earlier row"),
        (",64", "neither registers nor a name"),
    ],
)
def test_a_row_that_has_no_effect_warns(rows, message):
    assert message in warpfit("report", LOG, "-", input=f"name,threads\n{rows}\n").stderr


def test_a_linker_in_another_file_replaces_the_figures(tmp_path):
    whole = DATA / "logs" / "07_rdc_ptxas_then_nvlink.log"
    compiled, linked = whole.read_text().split("nvlink info", 1)
    (tmp_path / "compile.log").write_text(compiled)
    (tmp_path / "link.log").write_text(linked)
    assert figures(kernels("report", tmp_path / "compile.log", tmp_path / "link.log")) == [
        ("_Z10shift_meshPff", "sm_90", 8, 0),
        ("_Z11smooth_meshPfi", "sm_90", 164, 3584),
    ]


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize(
    "path",
    [
        "logs/05_spill_warnings.log",
        "logs/18_demangled.log",
        "logs/34_lone_used_line.log",
        "tables/launches.csv",
        "tables/ncu.csv",
        "tables/nvprof.csv",
        "binaries/13-zstd.o",
    ],
)
def test_an_export_reads_back(path, form):
    export = warpfit("report", DATA / path, "--format", form).stdout
    assert kernels("report", "-", input=export) == kernels("report", DATA / path)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["missing.log"], "missing.log: No such file"),
        (["/dev/zero"], "a device, not a file"),
        (["a.ncu-rep"], "--csv"),
        ([DATA / "logs" / "40_powershell_utf16.log"], "--encoding"),
        ([LOG, "--encoding", "no-such"], "no-such"),
        ([DATA / "logs" / "44_error_too_much_shared_only.log"], "too much shared data"),
    ],
)
def test_what_cannot_be_read_names_the_cause(args, message):
    assert message in warpfit("report", *args, status=2).stderr


def test_an_input_without_kernels_among_others_warns():
    assert "stdin: no kernel found" in warpfit("report", LOG, "-", input="hello\n").stderr
