"""Jobs of many processes: a file for each rank, and one report of them all."""

import json
import os
import pty
import re
import subprocess

import jsonschema
import mpi
import pytest
from support import ROOT, WARPFIT, kernels, warpfit
from tracing import STAND_IN, needs_stand_in, stand_in_environment

pytestmark = needs_stand_in

SCHEMA = json.loads((ROOT / "data/report.schema.json").read_text())


def run_job(launcher, folder, n_ranks, flags, code):
    command = [WARPFIT, "trace", *flags, "--", *STAND_IN, mpi.JOIN + code]
    return mpi.run(launcher, n_ranks, *command, env=stand_in_environment(), cwd=folder)


def run_rank(folder, variables, flags, code="launch()", **options):
    environment = stand_in_environment(**variables)
    return warpfit("trace", *flags, "--", *STAND_IN, code, env=environment, cwd=folder, **options)


def save_ranks(folder, *codes, name="t", flags=()):
    """The traces of a job whose ranks run these codes."""
    for rank, code in enumerate(codes):
        variables = {"PMI_RANK": rank, "PMI_SIZE": len(codes)}
        run_rank(folder, variables, ["-o", f"{name}-%r.json", *flags], code)
    return [folder / f"{name}-{rank}.json" for rank in range(len(codes))]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def load(path):
    return json.loads(path.read_text())


@pytest.mark.parametrize("launcher", mpi.LAUNCHERS)
class TestRealLauncher:
    @pytest.mark.parametrize(
        ("output", "expected"), [("t-%r.json", "t-{}.json"), ("t.json", "t.rank{}.json")]
    )
    def test_each_rank_writes_its_own_file(self, tmp_path, launcher, output, expected):
        code = "launch(count=job.rank + 1); job.barrier(); job.finalize()"
        result = run_job(launcher, tmp_path, 3, ["-o", output], code)
        assert result.returncode == 0, result.stderr
        assert names(tmp_path) == [expected.format(rank) for rank in range(3)]
        for rank in range(3):
            saved = load(tmp_path / expected.format(rank))
            (row,) = saved["kernels"]
            assert (row["rank"], row["rank_count"], row["launches"]) == (rank, 3, rank + 1)
            assert (saved["rank"], saved["partial"]) == (rank, False)
            jsonschema.validate(saved, SCHEMA)
        assert re.findall(r"in rank \d of 3", result.stderr) == ["in rank 0 of 3"]
        assert f"saved {expected.format(0)}" in result.stderr

    def test_a_job_of_one_keeps_the_name(self, tmp_path, launcher):
        result = run_job(launcher, tmp_path, 1, ["-o", "t.json"], "launch(); job.finalize()")
        assert result.returncode == 0, result.stderr
        assert load(tmp_path / "t.json")["rank"] is None

    def test_a_rank_without_launches_does_not_end_the_job(self, tmp_path, launcher):
        code = "job.finalize()\nif job.rank > 0: time.sleep(2); launch()"
        result = run_job(launcher, tmp_path, 3, ["-o", "t-%r.json"], code)
        assert result.returncode == 0, result.stderr
        merged = warpfit("report", *sorted(tmp_path.iterdir()), "--check")
        assert "2 launches took 10 µs" in merged.stdout and "imbalance" not in merged.stdout
        assert "rank 0 launched no kernel" in merged.stderr

    def test_ranks_that_the_launcher_kills_keep_their_traces(self, tmp_path, launcher):
        code = """launch(count=7)
while not os.path.exists(f"t-{job.rank}.json"): time.sleep(0.05)
job.barrier()
if job.rank == 1: sys.exit(3)
time.sleep(600)"""
        assert run_job(launcher, tmp_path, 3, ["-o", "t-%r.json"], code).returncode != 0
        paths = [tmp_path / f"t-{rank}.json" for rank in range(3)]
        assert [row["launches"] for row in kernels("report", *paths)] == [7, 7, 7]
        assert [load(path)["partial"] for path in paths] == [True, False, True]
        warpfit("report", paths[0], "--check", status=1)

    def test_duration_stops_every_rank(self, tmp_path, launcher):
        code = "job.barrier(); time.sleep(0.3 * job.rank); launch(); time.sleep(600)"
        run_job(launcher, tmp_path, 3, ["-o", "t-%r.json", "--duration", "1"], code)
        for rank in range(3):
            saved = load(tmp_path / f"t-{rank}.json")
            assert saved["warnings"] == ["the trace is partial: the program was stopped after 1 s"]

    def test_one_chosen_rank_is_traced_while_the_others_run(self, tmp_path, launcher):
        code = """launch(count=job.rank + 1); job.barrier(); job.finalize()
os.write(1, f"{job.rank} {'CUDA_INJECTION64_PATH' in os.environ}\\n".encode())"""
        result = run_job(launcher, tmp_path, 3, ["-o", "t.json", "--rank", "2"], code)
        assert result.returncode == 0, result.stderr
        assert sorted(result.stdout.splitlines()) == ["0 False", "1 False", "2 True"]
        assert names(tmp_path) == ["t.json"]
        (row,) = load(tmp_path / "t.json")["kernels"]
        assert (row["rank"], row["launches"]) == (2, 3)


# Slurm's are what its 22.05 gave the tasks of a step, a batch script and mpirun's ranks.
STEP = {"SLURM_JOB_ID": 7, "SLURM_PROCID": 0, "SLURM_NTASKS": 4, "SLURM_STEP_NUM_TASKS": 4}
BATCH = {"SLURM_JOB_ID": 7, "SLURM_PROCID": 0, "SLURM_NTASKS": 4}
OPEN_MPI = {"OMPI_COMM_WORLD_RANK": 5, "OMPI_COMM_WORLD_SIZE": 8, "PMIX_RANK": 5}
ENVIRONMENTS = {
    "srun": (STEP, 0, 4),
    "srun-later-task": (STEP | {"SLURM_PROCID": 3}, 3, 4),
    "srun-preserve-env": (STEP | {"SLURM_STEP_NUM_TASKS": 2}, 0, 2),
    "srun-pmix": (STEP | {"SLURM_PROCID": 3, "PMIX_RANK": 3}, 3, 4),
    "srun-from-a-shell": (STEP | {"SLURM_PTY_PORT": 40000}, 0, 4),
    "srun-one-task": (STEP | {"SLURM_NTASKS": 1, "SLURM_STEP_NUM_TASKS": 1}, None, None),
    "batch-script": (BATCH, None, None),
    "mpirun-in-slurm": (STEP | {"SLURM_PROCID": 1} | OPEN_MPI, 5, 8),
    "job-of-one-in-a-step": (STEP | {"SLURM_PROCID": 2, "PMI_RANK": 0, "PMI_SIZE": 1}, 2, 4),
    "torchrun": (STEP | {"RANK": 9, "WORLD_SIZE": 16, "TORCHELASTIC_RUN_ID": "none"}, 9, 16),
    "another-meaning-of-RANK": ({"RANK": 2, "WORLD_SIZE": 4}, None, None),
    "mvapich": ({"MV2_COMM_WORLD_RANK": 1, "MV2_COMM_WORLD_SIZE": 2}, 1, 2),
    "pals": ({"PALS_RANKID": 0}, 0, None),
    "by-hand": ({"WARPFIT_RANK": 12} | OPEN_MPI, 12, None),
    "not-a-number": ({"PMI_RANK": "../x", "PMI_SIZE": 2}, None, None),
}


@pytest.mark.parametrize(("variables", "rank", "count"), ENVIRONMENTS.values(), ids=ENVIRONMENTS)
def test_launchers_variables(tmp_path, variables, rank, count):
    run_rank(tmp_path, variables, ["-o", "t.json"])
    assert names(tmp_path) == ["t.json" if rank is None else f"t.rank{rank}.json"]
    saved = load(tmp_path / names(tmp_path)[0])
    assert (saved["rank"], saved["rank_count"]) == (rank, count)


def test_the_shell_of_srun_is_no_job(tmp_path):
    terminal, own_end = pty.openpty()
    subprocess.run(
        [WARPFIT, "trace", "-o", tmp_path / "t.json", "--", *STAND_IN, "launch()"],
        env=stand_in_environment(**STEP, SLURM_PTY_PORT=40000),
        stdin=own_end,
        capture_output=True,
        check=True,
    )
    os.close(terminal)
    os.close(own_end)
    assert names(tmp_path) == ["t.json"]


@pytest.mark.parametrize(
    ("output", "written"),
    [("trace", "trace.rank5"), ("a.b/.t", "a.b/.t.rank5"), ("a.b/%r-%r.csv", "a.b/5-5.csv")],
)
def test_where_the_rank_goes(tmp_path, output, written):
    (tmp_path / "a.b").mkdir()
    run_rank(tmp_path, OPEN_MPI, ["-o", output])
    assert [row["rank"] for row in kernels("report", tmp_path / written)] == [5]


def test_a_stream_is_shared_and_written_once(tmp_path):
    result = run_rank(tmp_path, OPEN_MPI, ["-o", "/dev/stdout"], "launch(); time.sleep(1.5)")
    assert json.loads(result.stdout)["rank"] == 5
    assert not names(tmp_path)


@pytest.mark.parametrize(
    ("variables", "flags", "message"),
    [
        ({}, ["-o", "t-%r.json"], "no launcher has given this process a rank"),
        ({}, ["--rank", "0"], "Put warpfit after mpirun"),
        (OPEN_MPI, ["--rank", "8"], "--rank: "),
        (OPEN_MPI, ["--host", "gpu1"], "out of its job"),
    ],
)
def test_refusals_come_before_the_run(tmp_path, variables, flags, message):
    result = run_rank(tmp_path, variables, flags, "open('ran', 'w')", status=2)
    assert message in result.stderr
    assert not names(tmp_path)


EVEN = "launch('even', count=10, duration_ns=100000)\n"


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Rank 2 has twice the work in flux. The ranks take 3, 3, 5 and 3 ms."""
    usual = EVEN + "launch('flux', 1000, count=10, duration_ns=200000)"
    loaded = EVEN + "launch('flux', 2000, count=10, duration_ns=400000)"
    return save_ranks(tmp_path_factory.mktemp("job"), usual, usual, loaded, usual)


def test_report_merges_the_ranks(job):
    text = warpfit("report", *job).stdout
    assert "80 launches took 14 ms" in text and "summed over 4 ranks" in text
    assert re.search(r"^flux +71.4% +10 ms +2 ms – 4 ms +40 .* rank imbalance$", text, re.M)
    assert re.search(r"^even +28.6% +4 ms +1 ms – 1 ms +40 +100 µs +1,000 .*\d$", text, re.M)
    assert "Rank 2 takes 2× as long as rank 0: 4 ms against 2 ms. Its launches have 2×" in text


@pytest.mark.parametrize("name", ["merged.json", "merged.csv"])
def test_a_merged_report_reads_back_the_same(job, tmp_path, name):
    warpfit("report", *job, "-o", tmp_path / name)
    assert warpfit("report", tmp_path / name).stdout == warpfit("report", *job).stdout
    rows = kernels("report", tmp_path / name)
    assert [(row["rank"], row["time_percent"]) for row in rows if row["name"] == "flux"] == [
        (rank, pytest.approx(100 * ms / 14, abs=1e-3)) for rank, ms in enumerate((2, 2, 4, 2))
    ]


def test_shares_stay_those_of_the_whole_job(tmp_path):
    codes = [EVEN + f"launch('rest', duration_ns={ms}_000_000)" for ms in (1, 5)]
    rows = kernels("report", *save_ranks(tmp_path, *codes, flags=["--kernel", "even"]))
    assert [row["time_percent"] for row in rows] == [pytest.approx(100 / 8, abs=1e-3)] * 2


def launching(**figures):
    return EVEN + f"launch(**{ {'count': 10, 'duration_ns': 100000} | figures })"


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (launching(duration_ns=109000), None),
        (launching(duration_ns=111000), "Rank 1 takes 1.11× as long as rank 0"),
        (launching(duration_ns=50000), "Rank 0 takes 2× as long as rank 1: 1 ms against 500 µs"),
        (launching(duration_ns=200000), "Its launches are no larger"),
        (launching(count=30), "It launches the kernel 30 times, against 10."),
        (EVEN, "It runs on only 1 of the 2 ranks that use a GPU. Rank 0 spends 1 ms"),
    ],
    ids=["within", "beyond", "faster", "slower", "more-often", "absent"],
)
def test_which_times_differ(tmp_path, other, words):
    rows = kernels("report", *save_ranks(tmp_path, launching(), other))
    uneven = [row for row in rows if "rank_imbalance" in row["findings"]]
    assert {row["name"] for row in uneven} == ({"k"} if words else set())
    assert all(words in " ".join(row["notes"]) for row in uneven)


def test_a_difference_that_holds_nobody_up_is_no_finding(tmp_path):
    paths = save_ranks(tmp_path, *(launching(count=1, duration_ns=ns) for ns in (2000, 8000)))
    assert "imbalance" not in warpfit("report", *paths).stdout


def test_stopped_ranks_compare_by_the_launch(tmp_path):
    codes = [
        f"launch('a', count={count}); launch('b', duration_ns={ns}); time.sleep(600)"
        for count, ns in ((10, 50000), (20, 100000))
    ]
    rows = kernels("report", *save_ranks(tmp_path, *codes, flags=["--duration", "0.5"]))
    assert {row["name"] for row in rows if "rank_imbalance" in row["findings"]} == {"b"}


def test_missing_ranks_fail_a_check(job):
    warpfit("report", job[1], "--check")
    result = warpfit("report", job[0], job[2], "--check", status=1)
    assert "there is no trace of ranks 1, 3" in result.stderr


def test_files_of_two_runs_are_refused(job, tmp_path):
    smaller = save_ranks(tmp_path, EVEN, EVEN)
    assert "both have rank 0" in warpfit("report", *job, smaller[0], status=2).stderr
    stale = warpfit("report", *smaller, *job[2:], status=2).stderr
    assert re.search("t-1.json is of a job of 2 ranks, and .*t-2.json of a job of 4", stale)


def test_two_jobs_compare(job, tmp_path):
    faster = save_ranks(tmp_path, *[EVEN + "launch('flux', count=10, duration_ns=125000)"] * 4)
    assert "one report of each job" in warpfit("diff", *job, *faster, status=2).stderr
    warpfit("report", *job, "-o", tmp_path / "old.json")
    warpfit("report", *faster, "-o", tmp_path / "new.json")
    text = warpfit("diff", tmp_path / "old.json", tmp_path / "new.json").stdout
    assert re.search(r"^flux +250 µs +125 µs +-50.0% .* faster$", text, re.M)
