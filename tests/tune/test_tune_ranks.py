"""Tuning one rank of a job, while the others run on."""

import json
import sys

import mpi
import pytest
from projects_to_tune import COPY_BACK, changes, tune, write
from support import needs
from tuning import NEEDS_SIMULATION, outcomes

pytestmark = NEEDS_SIMULATION

OPEN_MPI = {"OMPI_COMM_WORLD_RANK": 1, "OMPI_COMM_WORLD_SIZE": 2}


def run_job(launcher, sim, folder, *flags):
    """Rank 0 launches flat, rank 1 nothing and rank 2 scale. All then wait for one another."""
    commands = [sim.command("flat n=1024"), ["true"], sim.command("scale")]
    code = f"""import os, subprocess
subprocess.run({[list(map(str, command)) for command in commands]}[job.rank], check=True)
job.barrier()
os.write(1, f"{{job.rank}} {{'CUDA_INJECTION64_PATH' in os.environ}}\\n".encode())
job.finalize()"""
    command = [sim.warpfit, "tune", *flags, "--", sys.executable, "-c", mpi.JOIN + code]
    return mpi.run(launcher, 3, *command, env=sim.environment(folder), cwd=folder)


@pytest.mark.parametrize("launcher", mpi.LAUNCHERS)
@pytest.mark.parametrize(
    ("flags", "rank", "kernel"), [([], 0, "flat"), (["--rank", "2"], 2, "scale")]
)
def test_only_the_chosen_rank_is_tuned(sim, tmp_path, launcher, flags, rank, kernel):
    result = run_job(launcher, sim, tmp_path, *flags, "-o", "tuned.json", "--keep", "kept-%r")
    assert result.returncode == 0, result.stderr
    assert sorted(result.stdout.splitlines()) == [f"{each} {each == rank}" for each in range(3)]
    assert {path.name for path in tmp_path.iterdir()} == {"tmp", "tuned.json", f"kept-{rank}"}
    assert list(outcomes(json.loads((tmp_path / "tuned.json").read_text()))) == [kernel]
    assert (kernel == "scale") == ("1.86×  proved    block 32 → 256" in result.stderr)


def test_a_rank_without_launches_names_the_remedy(sim, tmp_path):
    _, result = sim.run(tmp_path, "--rank", 1, "--", "true", variables=OPEN_MPI, status=2)
    assert "rank 1: true launched no kernel" in result.stderr
    assert "Choose another rank with --rank" in result.stderr


def test_another_rank_becomes_the_program(sim, tmp_path):
    (tmp_path / "work").mkdir()
    command = ["-C", tmp_path / "work", "--", "sh", "-c", "cat; echo $PWD; exit 7"]
    saved, result = sim.run(tmp_path, *command, variables=OPEN_MPI, input="in\n", status=7)
    assert (saved, result.stdout, result.stderr) == (None, f"in\n{tmp_path / 'work'}\n", "")


@pytest.mark.parametrize("flags", [["--rerun"], ["--build", "make"]])
def test_one_rank_cannot_run_again(sim, tmp_path, flags):
    _, result = sim.run(tmp_path, *flags, "--", "echo", "ran", variables=OPEN_MPI, status=2)
    assert "put the launcher after “--”" in result.stderr and not result.stdout


@needs("make", "patch", "mpiexec.hydra")
def test_a_whole_job_on_one_node_is_tuned_by_building(sim, tmp_path):
    body = "size_argument<<<N / TILE, TILE>>>({out, in, N, TILE});" + COPY_BACK
    project = write(tmp_path / "p", "#define TILE 128u", body)
    job = ("mpiexec.hydra", "-n", "2", "./app")
    tuning, _ = tune(sim, tmp_path, project, "--vary", "TILE=256", program=job)
    assert changes(tuning) == ["TILE 128 → 256 (tested)"]
