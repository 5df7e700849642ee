"""What the tests of tune share."""

import json
import math
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BUILD, compile_once, kernels, needs, warpfit

HERE = Path(__file__).resolve().parent
BUILT = BUILD / "tests" / "tune"
STAND_INS = BUILD / "tests" / "trace"
SETTINGS = {"LD_LIBRARY_PATH": str(STAND_INS), "CUDA_HOME": str(STAND_INS)}

NEEDS_SIMULATION = [
    needs("nvcc", "ptxas"),
    pytest.mark.skipif(not (BUILT / "warpfit-simulated").exists(), reason="needs CUPTI's headers"),
]


class Simulation:
    """kernels.c as a program for the stand-in driver, and a warpfit with a simulated GPU."""

    def __init__(self, folder, *flags, has_ptx=True):
        self.warpfit = shutil.copy(BUILT / "warpfit-simulated", folder)
        shutil.copy(BUILD / "app" / "libwarpfit-inject.so", folder)
        for kind in ("cubin", "fatbin") if has_ptx else ("cubin",):
            built, _ = compile_once(HERE / "kernels.c", "-arch=sm_90", "--x=cu", f"-{kind}", *flags)
            shutil.copy(built, folder / kind)
        self.program = [BUILT / "simulated-program", folder / kind, folder / "cubin"]
        self.registers = {
            row["name"]: row["registers"] for row in kernels("report", folder / "cubin")
        }

    def command(self, *launches):
        """The program, for launches in the words of simulated-program.c."""
        return self.program + [
            f"{words} registers={self.registers.get(words.split()[0], 0)}" for words in launches
        ]

    def environment(self, folder, **variables):
        (folder / "tmp").mkdir(exist_ok=True)
        kept = {key: os.environ[key] for key in os.environ.keys() - {"VIRTUAL_ENV", "CONDA_PREFIX"}}
        own = {"TMPDIR": folder / "tmp"} | variables
        return kept | SETTINGS | {key: str(value) for key, value in own.items()}

    def run(self, folder, *args, status=0, variables=None, **options):
        """Returns the saved result, or None if there is none, and the finished process."""
        path = folder / "tuned.json"
        path.unlink(missing_ok=True)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(
            [self.warpfit, "tune", "-o", path, *map(str, args)],
            env=self.environment(folder, **variables or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=600,
            **options,
        )
        assert result.returncode == status, result.stderr
        assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr
        assert not list((folder / "tmp").iterdir())
        return json.loads(path.read_text()) if path.exists() else None, result

    def tune(self, folder, launch, *flags, **options):
        """The tuning of one launch."""
        saved, _ = self.run(folder, *flags, "--", *self.command(launch), **options)
        return tunings(saved)[launch.split()[0]]


def tunings(saved):
    return {row["name"]: row["tuning"] for row in saved["kernels"] if row["tuning"]}


def outcomes(saved):
    return {name: tuning["outcome"] for name, tuning in tunings(saved).items()}


def in_shell(sim, script, *launches):
    """A command whose script runs the program with RUN."""
    return ["sh", "-c", script.replace("RUN", shlex.join(map(str, sim.command(*launches))))]


def volume(shape):
    return math.prod(int(side) for side in shape.split("x"))


def threads(variant):
    return volume(variant["block_shape"])


def total_threads(variant):
    return threads(variant) * volume(variant["grid_shape"])


def launch_of(variant):
    return variant["grid_shape"], variant["block_shape"]


def keeps_launch(tuning):
    return launch_of(tuning["best"]) == launch_of(tuning["original"])


def build(folder, *flags, source=HERE / "traps.cu"):
    program = folder / source.stem
    subprocess.run(["nvcc", *flags, source, "-lcuda", "-o", program], check=True)
    return program


def tune_on_gpu(folder, *args):
    warpfit("tune", "--top", 32, "-o", folder / "tuned.json", *args)
    return tunings(json.loads((folder / "tuned.json").read_text()))


def print_footprint(*arguments):
    return subprocess.check_output([BUILT / "print-footprint", *arguments], text=True)


def assemble(folder, ptx):
    (folder / "twin.ptx").write_text(ptx)
    subprocess.run(["ptxas", "-arch=sm_90", "twin.ptx"], cwd=folder, check=True)
