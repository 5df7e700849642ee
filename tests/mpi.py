"""Real MPI launchers, and their libraries for a program in Python."""

import ctypes
import os
import shutil
import subprocess
from pathlib import Path

LAUNCHERS = {
    "openmpi": ["mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"],
    "mpich": ["mpiexec.hydra"],
}

# What such a program starts with. It then has `job`, whose rank is the library's own word.
JOIN = "import mpi; job = mpi.Job()\n"


class Job:
    """This process in MPI_COMM_WORLD."""

    def __init__(self) -> None:
        is_open_mpi = "OMPI_COMM_WORLD_SIZE" in os.environ
        self.library = ctypes.CDLL(
            "libmpi.so.40" if is_open_mpi else "libmpich.so.12", ctypes.RTLD_GLOBAL
        )
        self.world = (
            ctypes.byref(ctypes.c_char.in_dll(self.library, "ompi_mpi_comm_world"))
            if is_open_mpi
            else 0x44000000
        )
        rank = ctypes.c_int()
        assert self.library.MPI_Init(None, None) == 0
        assert self.library.MPI_Comm_rank(self.world, ctypes.byref(rank)) == 0
        self.rank = rank.value

    def barrier(self) -> None:
        assert self.library.MPI_Barrier(self.world) == 0

    def finalize(self) -> None:
        assert self.library.MPI_Finalize() == 0


def run(
    launcher: str, n_ranks: int, *command: object, env: dict[str, str], cwd: Path
) -> subprocess.CompletedProcess[str]:
    """Runs a job on this machine, through shared memory alone."""
    if shutil.which(LAUNCHERS[launcher][0]) is None:
        import pytest  # Each rank imports this file too, and should start quickly.

        pytest.skip(f"needs {LAUNCHERS[launcher][0]}")
    local = {"OMPI_MCA_btl": "self,vader", "OMPI_MCA_pml": "ob1", "UCX_TLS": "self,sm"}
    return subprocess.run(
        [*LAUNCHERS[launcher], "-n", str(n_ranks), *map(str, command)],
        env=env
        | local
        | {"OMPI_MCA_mpi_yield_when_idle": "1", "PYTHONPATH": str(Path(__file__).parent)},
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
