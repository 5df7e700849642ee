"""Many kernels: targets, flags, checks, the matrix and the recommendation."""

import json

import pytest
from regret import load_cases, regret
from support import EXAMPLES, kernels, warpfit

LOG = EXAMPLES / "kernels.log"
MULTI = EXAMPLES / "multi-arch.log"


def report(table, *flags):
    return json.loads(warpfit("report", "-f", "json", *flags, input=table).stdout)


def test_table_puts_trouble_first_and_json_keeps_order():
    table = "name,arch,threads,registers,spill_stores\n" + "".join(
        f"{name},sm_90,512,{registers},{spills}\n"
        for name, registers, spills in [
            ("fine", 32, 0),
            ("low", 100, 0),
            ("spilling", 32, 8),
            ("failing", 200, 0),
        ]
    )
    lines = warpfit("report", input=table).stdout.splitlines()
    assert [line.split()[0] for line in lines[1:5]] == ["failing", "spilling", "low", "fine"]
    assert [row["name"] for row in report(table)["kernels"]] == [
        "fine",
        "low",
        "spilling",
        "failing",
    ]


@pytest.mark.parametrize(
    ("target", "code", "warning"),
    [
        ("sm_86", "sm_86", None),
        ("sm_89", "sm_86", None),
        ("sm_121", "sm_120", None),
        ("sm_80", "sm_75", "only through embedded PTX"),
        ("sm_70", "sm_75", "cannot load on sm_70 at all"),
    ],
)
def test_target_picks_the_code_that_the_driver_would(target, code, warning):
    result = json.loads(warpfit("report", MULTI, "--arch", target, "-f", "json").stdout)
    rows = result["kernels"]
    assert len(rows) == 6
    assert {(row["arch"], row["target_arch"]) for row in rows} == {(code, target)}
    assert {row["estimated"] for row in rows} == {warning is not None}
    assert [warning in text for text in result["warnings"]] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("target", "text"), [("sm_70", "cannot load on sm_70"), ("sm_80", "only through embedded PTX")]
)
def test_an_estimate_is_explained_once(target, text):
    command = ["report", MULTI, "--arch", target, "-k", "scale"]
    result = warpfit(*command)
    assert " ".join((result.stdout + result.stderr).split()).count(text) == 1
    assert text in warpfit(*command, "-f", "header").stderr


def test_flags_fill_in_only_what_is_not_stated():
    table = "name,arch,threads,registers\na,sm_90,64,32\nb,sm_90,,32\n"
    result = report(table, "--threads", 512, "--registers", 200)
    assert [(row["threads"], row["registers"]) for row in result["kernels"]] == [
        (64, 32),
        (512, 32),
    ]
    assert result["warnings"] == ["--registers has no effect, because every kernel states its own"]


def test_kernel_without_an_architecture_is_listed_without_results():
    line = "Used 40 registers, 2304 bytes smem, 368 bytes cmem[0]\n"
    result = report(line)
    assert (result["kernels"][0]["registers"], result["kernels"][0]["blocks_per_sm"]) == (40, None)
    assert "names no architecture" in result["warnings"][0]
    assert report(line, "--arch", "sm_86", "--threads", 256)["kernels"][0]["blocks_per_sm"] == 6
    warpfit("report", "--check", input=line, status=1)


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--threads 512", 0, ""),
        ("--check --any-size *", 0, ""),
        ("--check --threads 512", 1, "attention<64> on sm_90"),
        ("--check --arch sm_86", 1, "cannot load"),
        ("--min-occupancy 18.75 --any-size *", 0, ""),
        ("--min-occupancy 19 --threads 128", 1, "18.75% is below 19%"),
        ("--no-spills", 1, "relax_chain"),
        ("--no-spills --kernel attention --threads 128", 0, ""),
        ("--kernel soft", 2, "'*soft*'"),
    ],
)
def test_check(flags, status, message):
    assert message in warpfit("report", LOG, *flags.split(), status=status).stderr


def test_matrix():
    flags = ["--archs", "70,80,86", "--threads", 512, "-k", "attention", "-k", "scale"]
    lines = warpfit("report", MULTI, *flags, "--check", status=1).stdout.splitlines()
    assert lines[0].split()[2:5] == ["sm_70", "sm_80", "sm_86"]
    assert lines[1].split()[2:6] == ["no", "code", "~fails", "fails"]
    assert lines[3].split()[2:6] == ["no", "code", "~100%", "100%"]
    assert len(kernels("report", MULTI, *flags)) == 9
    assert "| sm_120 |" in warpfit("report", MULTI, "--matrix", "-f", "markdown").stdout


def test_safe_size_launches_on_every_architecture():
    table = "name,arch,registers,dynamic_smem\nk,sm_90,32,100000\nk,sm_86,200,100000\n"
    rows = kernels("report", "--any-size", "k", input=table)
    assert rows[0]["recommended_threads"] > 256
    assert [row["safe_threads"] for row in rows] == [256, 256]


def test_regret_on_measured_times():
    cases = load_cases("h100")
    assert len(cases) == 42
    assert regret(cases, [case.shortlist[:1] for case in cases])[0] <= 1.05
    assert regret(cases, [case.shortlist for case in cases])[0] <= 1.02


def test_large_static_shared_memory_fails_unless_a_profiler_saw_it_run():
    row = {"name": "k", "arch": "sm_90", "registers": 32, "static_smem": 60000}
    table = json.dumps({"schema": 1, "kernels": [row, {**row, "name": "ran", "launches": 3}]})
    assert [row["blocks_per_sm"] > 0 for row in report(table)["kernels"]] == [False, True]


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize("name", ["kernels.log", "multi-arch.log"])
def test_a_matrix_reads_back_without_duplicates(name, form):
    def builds(rows):
        return sorted((row["name"], row["arch"]) for row in rows)

    archs = ("--archs", "75,80,86,89,90,120")
    matrix = warpfit("report", EXAMPLES / name, *archs, "-f", form).stdout
    expected = sorted(set(builds(kernels("report", EXAMPLES / name, *archs))))
    assert builds(kernels("report", input=matrix)) == expected


def test_equal_rows_of_one_architecture_read_back_as_they_were():
    table = "name,arch,registers\n" + "k,86,32\n" * 2
    matrix = warpfit("report", "--archs", "86,89", "-f", "csv", input=table).stdout
    assert len(kernels("report", input=matrix)) == 2
