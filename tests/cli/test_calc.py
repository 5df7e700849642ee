"""One launch typed by hand, and the flags that every command shares."""

import csv
import io
import json
import os
import pty
import subprocess

import pytest
from support import WARPFIT, kernels, warpfit


def calc(flags):
    return kernels("calc", *flags.split())[0]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--arch 8.0 --threads 224 --registers 92", {"blocks_per_sm": 2}),
        ("--arch 2.0 --threads 224 --registers 48", {"blocks_per_sm": 2}),
        (
            "--arch 9.0 --threads 64 --barriers 16",
            {"occupancy_percent": 12.5, "limiters": ["barriers"]},
        ),
        (
            "--arch 8.9 --threads 512 --registers 153",
            {"blocks_per_sm": 0, "launch_error": "registers_per_block", "largest_block": 384},
        ),
        (
            "--arch 9.0 --threads 32 --dynamic-smem 232448",
            {"blocks_per_sm": 1, "findings": ["needs_opt_in"]},
        ),
        ("--arch 9.0 --threads 32 --dynamic-smem 232449", {"launch_error": "shared_memory"}),
        ("--arch sm_120 --threads 32", {"blocks_per_sm": 24, "target_arch": "sm_120"}),
        (
            "--arch 9.0 --threads 32 --carveout-percent 0",
            {"blocks_per_sm": 32, "api_blocks_per_sm": 8},
        ),
        ("--arch 9.0 --threads 32 --cluster 2", {"blocks_per_sm": 8, "api_blocks_per_sm": 32}),
        ("--arch 12.0 --threads 32 --cluster 16", {"blocks_per_sm": None}),
        ("--arch 9.0 --registers 300", {"blocks_per_sm": 0, "recommended_threads": None}),
        ("--arch 8.6 --threads 16x16", {"threads": 256, "block_shape": "16x16", "barriers": None}),
        ("--arch 9.0 --threads 64 --dynamic-smem 200K", {"occupancy_percent": 3.13}),
        ("--arch 9.0 --threads 64 --static-smem 40K --dynamic-smem 8K", {"findings": []}),
        ("--arch 9.0 --threads 64 --stack 64 --spill-stores 0", {"findings": []}),
        ("--arch 9.0 --threads 100 --spill-loads 4", {"findings": ["spills", "partial_warp"]}),
        ("--arch 9.0 --max-threads 150", {"recommended_threads": 128}),
        (
            "--arch 9.0 --required-threads 16x8",
            {"shortlist": [128], "recommended_shape_2d": "16x8"},
        ),
        (
            "--arch 9.0 --threads 256 --registers 64 --dynamic-smem 50000",
            {"next_registers": 48, "next_shared": 45568, "next_launch_bounds": None},
        ),
        (
            # 1,000 blocks, of which 108 SMs hold 8 each.
            "--gpu a100 --threads 256 --total-threads 256000",
            {"grid_blocks": 1000, "max_cooperative_blocks": 864, "waves": 2},
        ),
        ("--gpu a100 --threads 256 --total-threads 2560", {"findings": ["idle_sms"]}),
    ],
)
def test_results(flags, expected):
    row = calc(flags)
    assert {key: row[key] for key in expected} == expected


def test_recommendation_brings_in_the_opt_in_only_when_allowed():
    flags = "--arch 9.0 --smem-per-thread 256 --dynamic-smem 30K"
    assert max(calc(flags)["shortlist"]) <= 72
    assert calc(flags + " --opt-in")["recommended_threads"] > 72


def test_advice_in_words():
    text = warpfit("calc", "--arch", "sm_90", "--threads", 256, "--registers", 56).stdout
    assert "50% occupancy · 4 blocks · 32 of 64 warps · limited by registers" in text
    assert "To hold 5 (62.5% occupancy) needs 48 registers or fewer." in text
    assert "__launch_bounds__" not in text


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        # One block fits, so 1,024 threads have more warps than 896.
        ("--arch 8.6 --registers 32 --dynamic-smem 64K", 1024),
        # 72 registers allow 28 warps, and 768 threads have 24 of them.
        ("--arch 8.6 --registers 72 --dynamic-smem 64K", 768),
        # 96 registers allow 20 warps, which is a quarter more than 512 threads have.
        ("--arch 8.6 --registers 96 --dynamic-smem 64K", 640),
    ],
)
def test_an_unusual_size_must_do_clearly_better(flags, expected):
    (row,) = kernels("calc", *flags.split())
    assert row["recommended_threads"] == expected
    assert set(row["shortlist"][1:]) <= {32, 64, 96, 128, 192, 256, 384, 512, 768, 1024}
    assert (row["recommended_shape_3d"] is None) == (expected == 640)


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("--arch 8.8", "provisional"),
        ("--arch 8.6 --threads 32 --carveout-percent 0", "More blocks may fit"),
        ("--arch 10.0 --cluster 2", "Fewer blocks may fit"),
        ("--arch 9.0 --cluster 16", "NonPortableClusterSizeAllowed"),
        ("--arch 10.0 --tensor-memory 64", "documented, not measured"),
        ("--arch 9.0 --cooperative true", "not checked"),
        ("--arch 6.1 --carveout-percent 50", "no effect"),
        ("--arch 8.6 --carveout-bytes 8K --static-smem 16K", "does not fit"),
        ("--gpu h100", "SM count"),
    ],
)
def test_notes(flags, note):
    assert any(note in text for text in calc(flags)["notes"])


def test_curve_is_drawn_in_a_terminal_only():
    args = ["calc", "--arch", "sm_86", "--threads", "256"]
    leader, follower = pty.openpty()
    subprocess.run([WARPFIT, *args], stdout=follower, check=True)
    os.close(follower)
    with open(leader, "rb", buffering=0) as terminal:
        shown = b""
        while b"1024" not in shown:
            shown += terminal.read(4096)
    assert "▲" in shown.decode()
    assert "▲" not in warpfit(*args).stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("calc --arch sm_86 --threads 0", "threads is “0”"),
        ("calc --arch sm_86 --registers -4", "registers is “-4”"),
        ("calc --arch sm_86 --static-smem 2147483648", "static_smem"),
        ("calc --arch sm_86 --carveout-percent 101", "carveout_percent"),
        ("calc --arch sm_86 --cache l2", "none, shared, l1 or equal"),
        ("calc --arch sm_86 --threads=", "threads is empty"),
        ("calc --arch sm_86 --threads 64 --block-shape 16x16", "but threads is 64"),
        ("calc --arch sm_91", "Did you mean sm_90?"),
        ("calc --gpu rtx4099", "RTX 4090"),
        ("calc --gpu rtx4090 --arch sm_86", "conflict"),
        ("calc --threads 256", "--arch or --gpu"),
        ("calc --arch sm_86 build.log", "warpfit report build.log"),
        ("calc --arch sm_86 --format xml", "table|csv|json"),
        ("calc --arch sm_86 --regs 4", "--regs"),
        ("calc --arch sm_86 --min-occupancy 101", "percentage"),
        ("calc --arch sm_86 --arch-file missing.csv", "missing.csv"),
        ("clac", "Did you mean “calc”?"),
        ("list", "archs, gpus and devices"),
        ("diff only-one", "two inputs"),
    ],
)
def test_bad_usage(args, message):
    result = warpfit(*args.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("command", ["", "calc", "report", "diff", "bounds", "validate", "list"])
def test_help_has_examples(command):
    examples = warpfit(*command.split(), "--help").stdout.partition("Examples:")[2]
    assert f"warpfit {command}" in examples


def test_lists():
    archs = json.loads(warpfit("list", "archs", "--format", "json").stdout)["archs"]
    assert [archs[0]["cc"], archs[-1]["cc"], len(archs)] == ["1.0", "12.1", 32]
    assert [arch["cc"] for arch in archs if arch["provisional"] == "yes"] == ["8.8", "10.7"]
    assert warpfit("list", "archs").stdout.count("provisional") == 2

    gpus = csv.DictReader(io.StringIO(warpfit("list", "gpus", "--format", "csv").stdout))
    assert {"name": "Tesla T4", "arch": "sm_75", "cc": "7.5", "sm_count": "40"} in gpus
    assert "| Tesla T4 |" in warpfit("list", "gpus", "--format", "markdown").stdout


def test_own_architecture_from_the_listed_table(tmp_path):
    table = tmp_path / "archs.csv"
    warpfit("list", "archs", "-o", table)
    table.write_text(table.read_text().replace("12.1,Blackwell,48,24,", "13.0,Future,48,10,"))
    row = kernels("calc", "--arch-file", table, "--arch", "sm_130", "--threads", 32)[0]
    assert (row["target_arch"], row["blocks_per_sm"]) == ("sm_130", 10)


H100 = ("--gpu", "h100 80gb hbm3", "--registers", 8)


# The largest grids that an H100 accepted. With clusters of 4 or 8 it took fewer than the bound.
@pytest.mark.parametrize(
    ("launch", "largest"),
    [
        ("--threads 64", 4224),
        ("--threads 64 --cluster 2", 1056),
        ("--threads 384 --dynamic-smem 204800 --cluster 2", 132),
        ("--threads 32 --dynamic-smem 512 --carveout-percent 5", 1320),
        ("--threads 32 --dynamic-smem 512 --carveout-percent 10", 2772),
    ],
)
def test_a_cooperative_grid_must_be_resident(launch, largest):
    flags = (*H100, *launch.split(), "--cooperative", "true")
    assert kernels("calc", *flags)[0]["max_cooperative_blocks"] == largest
    for grid, status in ((largest, 0), (largest + 2, 1)):
        warpfit("calc", *flags, "--grid-shape", grid, "--check", status=status)
        threads = grid * int(launch.split()[1])
        warpfit("calc", *flags, "--total-threads", threads, "--check", status=status)


def test_a_stated_sm_count_holds():
    (row,) = kernels("calc", *H100, "--threads", 1024, "--sm-count", 16)
    assert row["max_cooperative_blocks"] == 32


def test_a_refusal_says_why_it_needs_more_registers_than_are_allocated():
    (row,) = kernels("calc", "--arch", 90, "--threads", 800, "--registers", 80)
    assert row["registers_allocated"] == 25 * 32 * 80
    assert "take 64,000 registers" in row["launch_error_text"]
    assert "these 25 count as 28 and need 71,680" in row["launch_error_text"]
