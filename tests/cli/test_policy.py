"""Limits and waivers from a file."""

import json

import pytest
from support import warpfit

# An sm_90 SM holds 64 warps, and 65,536 registers.
KERNELS = """name,arch,threads,registers,static_smem,stack,spill_stores
_Z4gemmILi64EEvPf,sm_90,256,128,32768,0,0
_Z4gemmILi32EEvPf,sm_90,256,64,8192,0,0
_Z4scanPf,sm_90,256,32,0,64,48
_Z4scanPf,sm_80,256,32,0,0,0
"""
GEMM_64, GEMM_32, SCAN = "_Z4gemmILi64EEvPf", "_Z4gemmILi32EEvPf", "_Z4scanPf"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "old.csv").write_text(KERNELS)

    def run(policy, *command, status):
        (tmp_path / "policy.csv").write_text(policy)
        command = command or ("report", "old.csv")
        return warpfit(*command, "--policy", "policy.csv", cwd=tmp_path, status=status)

    return run


@pytest.mark.parametrize(
    ("columns", "rows", "failed"),
    [
        ("min_occupancy", ["*,50"], [(GEMM_64, "occupancy")]),
        ("min_occupancy", ["*,25%"], []),
        ("min_occupancy", ["*,100", "gemm,25"], []),
        ("min_occupancy", ["g*,25", "*,100"], []),
        ("min_occupancy", ["gemm<64>,25", "gemm,75"], [(GEMM_32, "occupancy")]),
        ("max_registers", ["gemm,127"], [(GEMM_64, "registers")]),
        ("max_registers", ["gemm,128"], []),
        ("max_shared", ["*,8K"], [(GEMM_64, "shared")]),
        ("max_stack", ["*,63"], [(SCAN, "stack")]),
        ("no_spills", ["*,yes"], [(SCAN, "spills")]),
        ("no_spills", ["*,TRUE", "scan,no"], []),
        ("no_spills,arch", ["*,yes,sm_80"], []),
        ("no_spills,waive", ["*,yes,", "scan,,spills"], []),
        ("no_spills,waive", ["*,yes,", "scan,,occupancy stack"], [(SCAN, "spills")]),
        ("no_spills,waive,arch", ["*,yes,,", "scan,,spills,8.0"], [(SCAN, "spills")]),
    ],
)
def test_limits_and_waivers(run, columns, rows, failed):
    policy = f"name,{columns},reason\n" + "".join(f"{row},Measured.\n" for row in rows)
    result = run(policy, "report", "old.csv", "-f", "json", status=int(bool(failed)))
    violations = json.loads(result.stdout)["violations"]
    assert [(v["name"], v["check"]) for v in violations if v["waiver"] is None] == failed
    assert all("Measured." in line for line in result.stderr.splitlines() if " on sm_" in line)


def test_flags_hold_beside_the_policy_and_can_be_waived(run):
    flags = ("report", "old.csv", "--no-spills")
    run("name,no_spills,reason\nscan,no,Known.\n", *flags, status=1)
    assert (
        "Waived: Known." in run("name,waive,reason\nscan,spills,Known.\n", *flags, status=0).stderr
    )


def test_a_limit_on_a_figure_that_is_not_stated_fails(run, tmp_path):
    (tmp_path / "old.csv").write_text("name,arch,registers\nk,sm_90,32\n")
    assert "does not state its stack" in run("name,max_stack,reason\n*,0,Why.\n", status=1).stderr


def test_a_row_that_matches_nothing_is_named(run):
    result = run("name,max_registers,reason\ngem,32,Why.\n", status=0)
    assert "policy.csv:2: no kernel matches “gem”" in result.stderr


@pytest.mark.parametrize(
    ("new_scan", "waive", "status", "label"),
    [
        ("64,0,0,0", "stack", 1, "1 trade"),
        ("64,0,0,0", "trade", 0, "1 waived"),
        ("64,0,0,0", "regression", 0, "1 waived"),
        ("64,0,64,48", "trade", 1, "1 regression"),
        ("32,0,96,80", "trade", 1, "1 regression"),
        ("32,0,96,80", "regression", 0, "1 waived"),
    ],
)
def test_a_trade_is_told_from_a_regression(run, tmp_path, new_scan, waive, status, label):
    (tmp_path / "new.csv").write_text(KERNELS.replace("32,0,64,48", new_scan))
    policy = f"name,waive,reason\nscan,{waive},Timed.\n"
    assert label in run(policy, "diff", "old.csv", "new.csv", status=status).stdout
    output = run(policy, "diff", "old.csv", "new.csv", "-f", "json", status=status).stdout
    (change,) = json.loads(output)["changes"]
    assert change["trade"] == (new_scan == "64,0,0,0")
    assert change["waiver"] == (None if status else "Timed.")


def test_a_removal_can_be_waived(run, tmp_path):
    (tmp_path / "new.csv").write_text(KERNELS.replace(GEMM_32, "other"))
    command = ("diff", "old.csv", "new.csv", "--require-all")
    run("name,waive,reason\ngemm<64>,removed,Gone.\n", *command, status=1)
    assert (
        "no kernel"
        not in run("name,waive,reason\ngemm<32>,removed,Gone.\n", *command, status=0).stderr
    )


def test_a_policy_as_a_spreadsheet_saves_it(run):
    policy = (
        "\ufeffOur limits;;\r\n;;\r\nKernel;Min Occupancy;Reason\r\n# Tiles\r\ngemm;37,5 %;Why.\r\n"
    )
    assert "25% is below 37.5%" in run(policy, status=1).stderr


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("", "a policy is a CSV file"),
        ("name,max_registers\nk,32\n", "needs the columns name and reason"),
        ("name,max_regs,reason\nk,32,Why.\n", "line 1: a policy has no column “max_regs”"),
        ("name,waive,Waive,reason\n", "stands twice"),
        ("name,max_registers,reason\nk,32,\n", "line 2: the reason is missing"),
        ("name,max_registers,reason\n,32,Why.\n", "the name is missing"),
        ("name,max_registers,reason\nk,,Why.\n", "neither a limit nor a waiver"),
        ("name,max_registers,reason\nk,many,Why.\n", "max_registers is “many”"),
        ("name,min_occupancy,reason\nk,0.5,Why.\n", "percent sign"),
        ("name,min_occupancy,reason\nk,101,Why.\n", "from 0 to 100"),
        ("name,waive,reason\nk,complete,Why.\n", "expected some of occupancy"),
        ("name,waive,arch,reason\nk,spills,sm_99,Why.\n", "sm_99"),
        ("name,waive,reason\nk,spills,Why, indeed.\n", "needs quotes"),
        ('name,waive,reason\nk,spills,"Why.\n', "quote"),
    ],
)
def test_a_policy_that_is_not_understood_is_refused(run, policy, message):
    result = run(policy, status=2)
    assert "policy.csv: " in result.stderr
    assert message in result.stderr
